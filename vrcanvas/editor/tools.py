"""What one seat works an instrument with."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.actions import Action
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.form import Form
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.overlay import Caption, Double, StandingPicture
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.wires import Wire

# At a desk the stage moves aside, and things stand on the floor beside its middle. Both are metres.
ASIDE, BESIDE = 0.5, (-1.3, -0.75, 0.0)


class Tab(NamedTuple):
    """One of the tabs along the top of the board."""

    name: str
    hint: str
    key: str = ""  # tabs are in the order of their keys, and those with none come last


class ToolInput(NamedTuple):
    """What tools are given in a frame."""

    pointers: Mapping[str, Pointer]
    pointer: Pointer  # the one that last pressed
    floor: Placement  # from the stage's coordinates to the room
    stage: Placement
    space: Placement  # within reach of the hand, in VR
    head: Placement
    notches: float
    seconds: float
    free: bool  # nothing else has the hands


class Tools:
    """The base of each instrument's tools. A seat has one of each, and every part is optional."""

    tabs: tuple[Tab, ...] = ()
    works_on_every_tab = False  # it is given the hands even while another's tab shows
    has_whole_board = False  # `draw_board` gets all that is under the tabs
    can_be_cued = False  # on the Show tab, it has the hands once a cue hands it the performer

    def __init__(self) -> None:
        # What it shows in the room. These are cleared before each frame.
        self.wires: list[Wire] = []
        self.doubles: list[Double] = []
        self.captions: list[Caption] = []
        self.backdrop: StandingPicture | None = None
        self.hidden: set[int] = set()  # performers that this seat is not to see
        self.preview: Playhead | None = None  # stands in for the chosen performer

    def begin_frame(self) -> None:
        self.wires, self.doubles, self.captions, self.hidden = [], [], [], set()
        self.backdrop = self.preview = None

    # The hands

    def handle_input(self, given: ToolInput) -> bool:
        """Act on the hands. Returns whether it has used the wheel."""
        return False

    def posed(self, floor: Placement) -> None:
        """Add any wires that follow the performers' poses, now that the frame has them."""

    def cancel(self) -> None:
        """Drop any gesture."""

    def escape(self) -> None:
        """The Escape key has been pressed. Every gesture is cancelled next."""

    def tab_chosen(self, name: str) -> None:
        """Its own, or another's."""

    def pan(self, across: float, down: float) -> None:
        """The other hand's stick has been pushed, by so many millimetres."""

    def holds(self, hand: Hand) -> bool:
        """Whether a hand is among its things, and so does not point at the board."""
        return False

    def bindings(self, main: bool) -> dict[str, str]:
        """What it makes of the main hand's, or the other's, Trigger, Grip or Stick."""
        return {}

    @property
    def busy(self) -> bool:
        """Whether a hand is in the middle of a gesture in the room. The floor then holds still."""
        return False

    @property
    def has_pointer(self) -> bool:
        """Whether a drag of its own keeps the pointer from the other hand, and from other tools."""
        return False

    @property
    def has_hands(self) -> bool:
        """Whether it has the grips, the sticks and the mouse's right button."""
        return False

    @property
    def allows_placing(self) -> bool:
        """Whether performers and props can be dragged about meanwhile."""
        return self.works_on_every_tab

    # The stage

    @property
    def draws_back(self) -> bool:
        """Whether a desk's view of the stage draws back, to show more of it."""
        return False

    @property
    def stage_aside(self) -> float:
        """Metres that the stage moves over at a desk, to make room for it."""
        return 0.0

    @property
    def floor_rule(self) -> str:
        """ "still" keeps the floor from drifting, and "home" from following the performer."""
        return ""

    @property
    def onion_centre(self) -> Playhead | None:
        """The moment that onion skins are shown around, if it is not the one playing."""
        return self.preview

    # The board

    @property
    def shows_sheet(self) -> bool:
        """Whether its board shows the canvas's sheet, whose tools then work there."""
        return False

    @property
    def offer(self) -> Action | None:
        """While the chosen performer plays something else, what gives them to this instrument."""
        return None

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        """Those that it adds to the common ones, or puts in their place, while it has the hands."""
        return {}

    def draw_sidebar(self, ui: Ui, area: Rect, pager: Row, scroll: float) -> bool:
        """In the place of its form. Returns whether it has drawn anything."""
        return False

    def draw_form(self, form: Form) -> str:
        """Six rows, beside the board's main area or under the stage. Returns their title."""
        return ""

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        """The main area, and a row of buttons under it."""

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        """Whatever changes in every frame. The rest is drawn again only if `cache_key` changes."""

    def draw_overlay(self, ui: Ui) -> None:
        """What goes on last, over the rest."""

    def cache_key(self) -> object:
        """All that its form and board follow from, apart from the project and the pointer.

        With None they are laid out in every frame.
        """
        return None

    def hint(self) -> str:
        """What the hands can do, when they point at nothing with a hint of its own."""
        return ""

    def readout(self) -> tuple[str, str] | None:
        """Two lines about what the chosen performer is doing, in place of their clip's name."""
        return None

    # From outside

    def endpoints(self) -> Iterable[Endpoint]:
        """What it adds for OSC and mappings to work."""
        return ()

    def page_commands(self) -> Mapping[str, Callable[[str], str]]:
        """What the operator's page may ask of it, by address. Each says what it has done."""
        return {}
