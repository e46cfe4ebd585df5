"""A lane, and the strips that lie on it."""

from typing import NamedTuple

from vrcanvas.controls.space import Vector
from vrcanvas.engine.choice import CLIP, Span
from vrcanvas.motion import layering
from vrcanvas.motion.plants import FootBar

FIRST_SHOT = 0  # the key of the shot that every project has
LONGEST = 24 * 3600.0  # seconds, of a shot
SLACK = 1e-5  # seconds by which a time that is on a frame may fall short of it
RECORD_A_TAKE = "record a take"  # the undo step of all that one recording puts on lanes
USUAL_FADE = 0.3  # seconds

# What a lane is for. Any other `source` is an instrument's, and makes the lane a track.
MOTION = CLIP  # strips of a performer's motion
STAGE = "stage"  # a track that records whatever else moves the performer
VOICE = "voice"  # a track that records only a voice
KEYS, AIMS = "keys", "aims"  # a performer's poses; and what they look at, reach for, hold or plant
PROP, CAMERA, LIGHT, CUTS = "prop", "camera", "light", "cuts"
OF_THINGS = (PROP, CAMERA, LIGHT, CUTS)  # the lanes that are no performer's

# What a strip is. Any other `kind` is the name of the source that makes its motion.
TAKE, CUT = "take", "cut"
LOOK, REACH, HOLD, PLANT = "look", "reach", "hold", "plant"
REACTION = "reaction"
AIM_KINDS = (LOOK, REACH, HOLD, PLANT, REACTION)

WHOLE = "whole body"
PARTS = (WHOLE, *layering.PARTS)
LIMBS = ("left hand", "right hand", "left foot", "right foot")  # an animal's hands are its forefeet
FloorPoint = tuple[float, float]


class ShotLane(NamedTuple):
    """One row of a shot's timeline, and how it is mixed with its owner's others."""

    owner: int  # a performer or a prop; a camera is its own lane's key; 0 for the light and cuts
    name: str
    source: str
    order: float  # later ones lie over earlier ones
    shot: int = FIRST_SHOT
    mute: bool = False
    solo: bool = False
    weight: float = 1.0  # unless it is keyed
    additive: bool = False
    part: str = WHOLE
    follows_sound: bool = False  # its keys were made from the shot's sound, and move with that
    speaks_for: int = 0  # the track from whose voice they were made, with whose takes they play

    @property
    def is_a_performers(self) -> bool:
        return self.source not in OF_THINGS

    @property
    def holds_motion(self) -> bool:
        return self.is_a_performers and self.source not in (KEYS, AIMS)


class Route(NamedTuple):
    """Where a strip's walk is to go: along a path, or else beside another performer."""

    seconds: float  # that the whole path takes
    points: tuple[FloorPoint, ...] = ()  # on the stage, which its curve goes through
    leader: int = 0
    offset: FloorPoint = (0.9, 0.0)  # metres to the leader's left, and behind them
    from_standing: bool = True
    to_standing: bool = True
    facing: float | None = None  # as they begin, if they do not carry on from another strip


class AimPoint(NamedTuple):
    """What is looked at or reached for."""

    key: int = 0  # of a performer, a prop or a camera; or 0 for a spot of the stage
    part: str = ""  # of a performer: "head", "chest", "hips" or one of the LIMBS
    place: Vector = (0.0, 0.0, 0.0)  # that spot; or else metres from the thing, along the stage


class Strip(NamedTuple):
    """A stretch of a lane that refers to a motion, an aim or a camera. Times are in seconds."""

    lane: int
    kind: str
    start: float
    seconds: float
    key: int = 0  # of what it refers to: a clip, a take, a gait's design, a prop, a reaction…
    spans: tuple[Span, ...] = ()  # of a selection
    name: str = ""  # if that is not its source's
    slip: float = 0.0  # how far into its source it begins
    speed: float = 1.0  # 0 holds one frame
    to_end: bool = False  # it ends with its source or its leader, however long that becomes
    repeats: bool = False  # past its source's end, where it would otherwise hold the last pose
    holds: bool = False  # its last pose until the next strip, as all do on the lowest lane
    mirrored: bool = False
    mute: bool = False
    carries_on: bool = True  # from where the last one ended, and not where its source has it
    in_step: bool = True  # edits slip a repeating one, so that it steps with the one before
    fade_in: float = USUAL_FADE
    fade_out: float = USUAL_FADE
    route: Route | None = None
    bars: tuple[FootBar, ...] | None = None  # when feet are down, if the user has corrected that
    limb: str = ""  # that reaches, holds or is planted
    target: AimPoint | None = None
    grips: bool = True  # a held prop goes into the fist, and does not stay as it was picked up
    speaks: bool = True  # its take's voice moves the mouth, as it does until that becomes keys

    @property
    def end(self) -> float:
        return self.start + self.seconds

    @property
    def is_motion(self) -> bool:
        return self.kind not in (*AIM_KINDS, CUT)

    @property
    def leader(self) -> int:
        """Whom it keeps beside, or 0."""
        return self.route.leader if self.route else 0

    def from_time(self, time: float) -> "Strip":
        """With its start moved, and its source and its end left where they are."""
        slip = self.slip + (time - self.start) * self.speed
        return self._replace(start=time, seconds=self.end - time, slip=slip)
