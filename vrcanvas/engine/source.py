"""Whatever moves a performer is a source."""

import enum
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.document.tables import Table
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.shots.strip_maker import StripMaker
from vrcanvas.engine.springs.replay import Replay
from vrcanvas.engine.wires import Wire

Beneath = Callable[[int], ClipLayer]  # a performer's pose, as stacked so far


class Level(enum.IntEnum):
    """Where a source's layers go in a performer's stack, from the bottom."""

    STAND_IN = enum.auto()  # their clip, until their chosen source has something to give
    CHOSEN = enum.auto()
    BODY = enum.auto()  # a live motion-capture body
    ON_TOP = enum.auto()  # of whatever else moves them
    PREVIEW = enum.auto()  # what a hand is pointing at
    TRACKS = enum.auto()
    CUES = enum.auto()


class TimeStep(NamedTuple):
    """How far time has moved since the last frame, in seconds."""

    played: float  # by the transport: none while it is paused
    live: float  # for what hands play, which goes on during a pause


class Source:
    """The base of everything that gives layers. Most sources need only `advance` and `layers`."""

    name: str  # as projects and cues store it
    level = Level.CHOSEN
    drives = True  # its layers are made in each frame, and are not moments of an ordinary clip
    label = ""  # as a cue's list words it, such as "the gait"; without one, no cue offers it
    take_name = "take"  # what a recording of it is called, after its performer's name
    tables: tuple[Table[Any, Any], ...] = ()  # that `can_play` and `lacks` read
    is_catching = False  # a performer who is added beside one of its own gets it too
    cued_parameters: tuple[Parameter, ...] = ()  # that a captured cue sets, if it uses the source
    rests_unchosen = False  # it is not played in frames in which it has no performers
    timed_as = "instruments"  # the line of the stopwatch that its work counts towards
    strips: StripMaker | None = None  # if a shot's strips can refer to its motions

    def __init__(self) -> None:
        self.performers: list[int] = []  # who have it as their choice
        self.expected: list[int] = []  # whom a cue will hand to it, so that it can get ready
        self.strings: dict[int, Sequence[Wire]] = {}  # by performer, in the stage's coordinates

    def advance(self, step: TimeStep) -> None:
        """Move on by one frame."""

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        """This frame's layers, each with its performer."""
        return ()

    def sync(self) -> None:
        """The document has been edited, or a job has ended."""

    def seek(self, time: float, longest: float = math.inf) -> None:
        """The transport has jumped. Motions of more than `longest` seconds play on undisturbed."""

    def restart(self, performer: int, time: float = 0.0) -> None:
        """A performer has just been given to it, and begins afresh at a time."""

    def hand_over(self, performer: int) -> None:
        """As `restart`, when it is a cue that gives it the performer."""
        self.restart(performer)

    def notice_choice(self, performer: int) -> None:
        """A user has just chosen some source, this or another, for a performer."""

    def can_play(self, choice: SourceChoice) -> bool:
        """If not, the performer plays their clip until it can."""
        return True

    def keeps_clip(self, clip: int) -> bool:
        """Whether its records go on playing a clip once that has left the library."""
        return False

    def cued_choice(self, clip: int, key: int) -> SourceChoice:
        """What a cue's hand-over amounts to. `key` is the record that the cue names, if any."""
        return SourceChoice(self.name, clip)

    def cue_key(self, choice: SourceChoice) -> int | None:
        """The record that a cue should name for a performer; None if it cannot have them."""
        return 0

    def lacks(self, performer: int, key: int) -> str:
        """What a cue that hands a performer to it needs, if that is gone: "the sketch", say."""
        return ""

    def length(self, performer: int) -> float | None:
        """Seconds until their motion ends or repeats. None if it has no end."""
        return None

    def elapsed(self, performer: int) -> float | None:
        """Seconds of that length that have gone, if it does not keep to the transport's time."""
        return None

    def motion(self, performer: int) -> Act | None:
        """Their whole motion, if it is a clip already."""
        return None

    def replay(self, performer: int) -> Replay | None:
        """If the layers that it makes follow from time alone, so that their springs can too."""
        return None

    def is_on_treadmill(self, performer: int) -> bool:
        """Whether they may go as far as they like, because the floor scrolls under them."""
        return False

    @property
    def prepared(self) -> list[Act]:
        """Bodies of its own that it has made for those who are expected."""
        return []
