"""What one seat works an instrument with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.actions import Action
from vrcanvas.editor.arrangement import ANIMATE
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.bounds import Bounds
from vrcanvas.engine.overlay import Caption, Double, StandingPicture
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.wires import Wire


class Tab(NamedTuple):
    """One of the tabs that turn between instruments."""

    name: str
    hint: str
    key: str = ""  # tabs are in the order of their keys, and those with none come last
    icon: str = "puzzle-piece"  # its name in Font Awesome 6
    label: str = ""  # if that is not its name

    @property
    def title(self) -> str:
        return self.label or self.name.title()


class ToolFraming(NamedTuple):
    """What a desk's view of the stage takes in while a tool is in hand, in place of the cast."""

    purpose: str  # a new one takes the camera back, even from a user who has moved it
    box: Bounds
    from_above: bool = False  # the floor is to be drawn on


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
    hovered: str | None = None  # the widget that the pointer is on
    carried: object = None  # what is being dragged from a list, such as a clip from the library
    dropped: object = None  # and the same, in the frame in which it is let go


class Tools:
    """The base of each instrument's tools. A seat has one of each, and every part is optional."""

    tabs: tuple[Tab, ...] = ()
    works_on_every_tab = False  # it is given the hands even while another's tab shows
    layout = ANIMATE  # that its tabs turn to
    works_while_offering = False  # it is given the hands even while it has an `offer`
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

    def clip_chosen(self) -> None:
        """In the library."""

    def pan(self, across: float, down: float) -> None:
        """The other hand's stick has been pushed, by so many millimetres."""

    def holds(self, hand: Hand) -> bool:
        """Whether a hand is among its things, and so does not point at a panel."""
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
    def needs_the_floor(self) -> bool:
        """Whether floating panels are to get out of the way, for a line to be drawn on it."""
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
    def framing(self) -> ToolFraming | None:
        """It should hold still between strokes, since the camera follows it."""
        return None

    @property
    def floor_rule(self) -> str:
        """ "still" keeps the floor from drifting, and "home" from following the performer."""
        return ""

    @property
    def onion_centre(self) -> Playhead | None:
        """The moment that onion skins are shown around, if it is not the one playing."""
        return self.preview

    # The panels

    @property
    def shows_sheet(self) -> bool:
        """Whether its board shows the canvas's sheet, whose tools then work there."""
        return False

    @property
    def offer(self) -> Action | None:
        """While the chosen performer plays something else, what gives them to this instrument."""
        return None

    @property
    def offers_actions(self) -> bool:
        """Whether its `actions` hold just now, if it has the hands."""
        return True

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        """Those that it adds to the common ones, or puts in their place, while it has the hands.

        Each one with a label is in the Tools menu, and the search finds it from any tab.
        """
        return {}

    def draw_board(self, ui: Ui) -> None:
        """Its tab's own panel. That shows the `offer` instead, while there is one."""

    def board_buttons(self) -> Sequence[Button]:
        """A few that stay in sight at the edge of that panel."""
        return ()

    def draw_inspector(self, ui: Ui) -> None:
        """Its controls for whatever is chosen."""

    def draw_keyable(self, ui: Ui, prop: int | None) -> bool:
        """In a prop's Inspector, or else the light's. Returns whether that is all it needs."""
        return False

    def draw_performer(self, ui: Ui) -> None:
        """Among the chosen performer's own controls."""

    def draw_timeline(self, ui: Ui) -> bool:
        """In the place of the Timeline's plain ruler. Returns whether it has drawn anything."""
        return False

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
