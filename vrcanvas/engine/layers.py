"""Layers, and the one function that stacks them into a performer's pose."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.playhead import AT_THE_MARK
from vrcanvas.motion import blending
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance


class ClipLayer(NamedTuple):
    """A pose for the whole body: one moment of a clip."""

    act: Act
    time: float = 0.0  # seconds into the clip
    shift: Stance = AT_THE_MARK  # of the clip, from the performer's mark
    weight: float = 1.0  # below 1, what lies beneath shows through

    def pose(self) -> Clip:
        """As a clip of one frame, seen from the performer's mark."""
        act = self.act
        sampled = act.clip.sampled(np.array([self.time * act.clip.fps]))
        return sampled.carried(self.shift.then(act.origin), -act.centre[2])


Layer = ClipLayer


def stack(layers: Sequence[Layer]) -> ClipLayer:
    """Lay each over those before it.

    A layer that is for another body than the one beneath it replaces that body.
    """
    if (top := layers[-1]).weight >= 1:
        return top
    return functools.reduce(_over, layers)


def _over(beneath: ClipLayer, layer: ClipLayer) -> ClipLayer:
    if layer.weight >= 1 or layer.act.body is not beneath.act.body:
        return layer
    under, over, weight = beneath.pose(), layer.pose(), np.float32(layer.weight)
    rotations = under.rotations.copy()
    blending.blend_rotations(under.rotations, over.rotations, np.array([layer.weight]), rotations)
    blended = replace(
        under,
        root=under.root + weight * (over.root - under.root),
        rotations=rotations,
        offsets=under.offsets + weight * (over.offsets - under.offsets),
        morphs=under.morphs + weight * (over.morphs - under.morphs),
    )
    return ClipLayer(replace(beneath.act, clip=blended, centre=(0.0, 0.0, 0.0), heading=0.0))
