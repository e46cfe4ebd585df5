"""What every armed track is given in a frame, and how it is punched into an older take."""

from typing import NamedTuple

from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.stage.tracks import mix
from vrcanvas.stage.tracks.reel import Reel
from vrcanvas.stage.tracks.track import Rig, Track

MOST_PROPS = 12  # that one take can move


class Cue(NamedTuple):
    """What an armed track is given in one frame."""

    track: Track
    time: float  # of its take
    seconds: float  # since the last frame
    beneath: Array  # the mix of the performer's other tracks, as slots
    mark: Stance
    waiting: bool  # for a take to begin, which it must do from a known place
    over: Reel | None = None  # the take that it is punched into
    share: float = 1.0  # its own, against that take's


def punched(rig: Rig, cue: Cue, pose: Array, dials: Array) -> None:
    if cue.over and cue.share < 1:
        old = Track(0, "", "", 0, weight=1 - cue.share)
        mix.Layer(rig, old, cue.over).lay(cue.time, pose, dials)
