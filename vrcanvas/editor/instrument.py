"""An instrument with a tab of its own, which takes over the chosen performer while it shows."""

from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.casting import Part
from vrcanvas.engine.overlay import Caption, Double, StandingPicture
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.tools.easel import Easel

# At a desk the stage moves aside, and things stand on the floor beside its middle. Both are metres.
ASIDE, BESIDE = 0.5, (-1.3, -0.75, 0.0)


class ToolInput(NamedTuple):
    """What an instrument's tools are given in a frame."""

    pointers: Mapping[str, Pointer]
    pointer: Pointer  # the one that last pressed
    floor: Placement  # from the performers' coordinates to the room
    stage: Placement
    space: Placement  # within reach of the hand, in VR
    head: Placement
    notches: float
    seconds: float
    free: bool  # nothing else has the hands


class Instrument:
    """The base of every tool that has a tab of its own and can drive performers."""

    name: str  # of its tab
    wide = False  # whether the stage draws back for it, at a desk

    def __init__(self, easel: Easel, filing: Filing) -> None:
        self.filing = filing
        self.easel, self.workspace, self.stage = easel, easel.workspace, easel.stage
        self.expected: list[int] = []  # performers whom a cue will hand to it, so it gets ready
        # These five are cleared before each frame.
        self.wires: list[Wire] = []
        self.doubles: list[Double] = []
        self.captions: list[Caption] = []
        self.backdrop: StandingPicture | None = None
        self.preview: Playhead | None = None  # stands in for the chosen performer

    @property
    def has_hands(self) -> bool:
        """Whether it has the grips, the sticks and the mouse's right button."""
        return False

    @property
    def treadmill(self) -> bool:
        """Whether the floor scrolls under the chosen performer, in VR too."""
        return False

    @property
    def stage_aside(self) -> float:
        """Metres that the stage moves over at a desk, to make room for it."""
        return 0.0

    @property
    def places(self) -> bool:
        """Whether performers and props can be dragged about while it shows."""
        return False

    @property
    def prepared(self) -> list[Act]:
        """Bodies of its own that it has made for them."""
        return []

    def hand_over(self, performer: int) -> None:
        """A cue has given it a performer, who starts from their mark."""

    @property
    def showing(self) -> bool:
        return self.easel.tab == self.name

    @property
    def performers(self) -> list[int]:
        """Those that it has, until they are given something else to play."""
        return [
            key for key, part in self.easel.casting.parts.items() if part.instrument == self.name
        ]

    def begin_frame(self, chosen: bool) -> None:
        self.wires, self.doubles, self.captions = [], [], []
        self.backdrop = self.preview = None
        part = self.easel.casting.part
        if chosen and part and part.instrument != self.name:
            self.easel.casting.assign(Part(part.clip, instrument=self.name))
            self.stage.playing = True

    @property
    def busy(self) -> bool:
        """Whether a hand is in the middle of a gesture. The floor then holds still."""
        return False

    def holds(self, hand: Hand) -> bool:
        """Whether a hand is among its things, and so does not point at the board."""
        return False

    def bindings(self, main: bool) -> dict[str, str]:
        """What it makes of the main hand's, or the other's, Trigger, Grip or Stick."""
        return {}

    def cancel(self) -> None:
        """Drop any gesture."""

    def delete(self) -> None:
        """What the Delete key does."""

    def next_performer(self) -> Button:
        cast = list(self.stage.performers)
        number = cast.index(self.stage.active) + 1 if self.stage.active in cast else 0
        return Button(
            "next-performer",
            f"Cast {number} / {len(cast)}",
            "Turn to the next performer",
            lambda: self.easel.casting.activate(cast[number % len(cast)]),
            enabled=len(cast) > 1,
        )

    def draw_form(self, form: Form) -> str:
        """Six rows, beside the sheet or under the stage. Returns their title."""
        raise NotImplementedError

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        """In the place of the sheet and its tools."""
        raise NotImplementedError

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        """Whatever changes in every frame. The rest is drawn again only if `look` has changed."""

    def look(self) -> object:
        """All that its form and its board follow from, apart from the project and the pointer."""
        raise NotImplementedError

    def feel(self, scene: ToolInput) -> bool:
        """Act on the hands, while its tab shows. Returns whether it has used the wheel."""
        raise NotImplementedError

    def drive(self, seconds: float) -> None:
        """Put its performers in `stage.driven`, unless something else has."""
        raise NotImplementedError

    def posed(self, floor: Placement) -> None:
        """Add any wires that follow the stage's poses, now that it has them."""

    def hint(self) -> str:
        raise NotImplementedError

    def readout(self) -> tuple[str, str]:
        """Two lines about what the chosen performer is doing."""
        raise NotImplementedError

    @property
    def can_keep(self) -> bool:
        return False

    def keep(self) -> None:
        """Put what it has made on the palette."""
