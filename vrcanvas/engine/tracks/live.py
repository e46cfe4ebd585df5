"""What every armed track is given in a frame, and how it is punched into an older take."""

from typing import NamedTuple

from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import Rig, Track
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

MOST_PROPS = 12  # that one take can move


class LiveInput(NamedTuple):
    """What an armed track is given in one frame."""

    track: Track
    time: float  # of its take
    seconds: float  # since the last frame
    beneath: Array  # the mix of the performer's other tracks, as slots
    mark: Stance
    waiting: bool  # for a take to begin, which it must do from a known place
    over: Take | None = None  # the take that it is punched into
    share: float = 1.0  # its own, against that take's


def punched(rig: Rig, cue: LiveInput, pose: Array, morphs: Array) -> None:
    if cue.over and cue.share < 1:
        old = Track(0, "", "", 0, weight=1 - cue.share)
        mix.TakeLayer(rig, old, cue.over).lay(cue.time, pose, morphs)
