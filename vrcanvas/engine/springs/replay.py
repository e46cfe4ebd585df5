"""How a source tells springs what a performer has been doing."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from vrcanvas.engine.act import Act


class Replay(NamedTuple):
    """A performer's whole motion, as a job is to make it, and how far into that they are."""

    make: Callable[..., Act] | None  # None if `given` is the act alone
    given: tuple[Hashable, ...]  # equal for as long as the motion is the same
    time: float  # seconds, which may be past its end
