"""The meshes and skeletons that frames name by key."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vrcanvas.engine.body import Body
from vrcanvas.motion.skeleton import Skeleton


class Wardrobe(NamedTuple):
    """The body and skeleton of everyone on stage, by the keys that frames use.

    It is large and seldom changes, so it travels apart from frames. It is replaced when it does.
    """

    bodies: Mapping[bytes, Body] = {}
    skeletons: Mapping[bytes, Skeleton] = {}
    expected: Sequence[Body] = ()  # that cues may bring on, to be sent to the GPU beforehand
