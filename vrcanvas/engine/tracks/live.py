"""What every armed track is given in a frame, and how it is punched into an older take."""

from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.engine.props.hands import Grasp
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.player_talk import PlayerTalk
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout, LiveSample, Take
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance


class LiveInput(NamedTuple):
    """What an armed track is given in one frame."""

    track: ShotLane
    time: float  # of its take
    seconds: float  # since the last frame
    beneath: Array  # the mix of the performer's other tracks, as slots
    mark: Stance
    waiting: bool  # for a take to begin, which it must do from a known place
    over: Take | None = None  # the take that it is punched into
    share: float = 1.0  # its own, against that take's
    stance: Stance | None = None  # where the lane that they stand on has them, if that is another
    is_recorded: bool = False


def punched(rig: Rig, given: LiveInput, pose: Array, morphs: Array) -> None:
    if given.over and given.share < 1:
        mix.MixedTake(rig, given.over).lay(given.time, pose, morphs, 1 - given.share)


class ArmedLane:
    """The base of everything that can be recorded."""

    takes_hands = True  # whether it has its seat's grips, sticks and mouse

    def __init__(self) -> None:
        self.seat = 0  # that plays it

    @property
    def layout(self) -> Layout:
        """What its takes hold."""
        raise NotImplementedError

    @property
    def grips(self) -> set[str]:
        """Which of "left", "right" and "head" play it."""
        return set()

    @property
    def plays_itself(self) -> bool:
        """Whether it only follows the other tracks, and so ends with them."""
        return False

    def excludes(self, other: "ArmedLane") -> bool:
        """Whether arming it must disarm another."""
        return self.seat == other.seat and bool(self.grips & other.grips)

    def problem(self) -> str | None:
        """What its player should know as it is armed."""
        return None


class LiveThing(ArmedLane):
    """An armed camera or prop. A seat's tools move it."""

    takes_hands = False

    def __init__(self, place: Placement) -> None:
        super().__init__()
        self.place = place  # on the stage

    @property
    def layout(self) -> Layout:
        return Layout(camera=True)


class LiveTrack(ArmedLane):
    """The base of every armed track of a performer."""

    def __init__(self, rig: Rig) -> None:
        super().__init__()
        self.rig = rig
        self.grasps: list[Grasp] = []  # that have yet to be carried out
        self.talk = PlayerTalk()  # of a player on another machine
        self.delay = 0.0  # seconds since they did what it is now playing

    def play(self, given: LiveInput, beneath: Beneath) -> LiveSample:
        """`beneath` gives what a performer would show with no tracks."""
        raise NotImplementedError
