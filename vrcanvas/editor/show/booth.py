"""The Show tab: the cue list, the look of the stage, and the screens."""

from collections.abc import Iterable, Mapping, Sequence

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.actions import Action
from vrcanvas.editor.arrangement import SHOW
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.show import actions, endpoints
from vrcanvas.editor.show.cue_editing import CueEditing
from vrcanvas.editor.show.cue_list import CueList
from vrcanvas.editor.show.cue_words import CueWords
from vrcanvas.editor.show.go_bar import GoBar
from vrcanvas.editor.show.inspector import ShowInspector
from vrcanvas.editor.show.pages import ShowPages
from vrcanvas.editor.show.volume import Volume
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOW_TAB
from vrcanvas.editor.tools import Tab, ToolInput, Tools
from vrcanvas.editor.tracks.actions import playing_actions
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.show import Show


class Booth(Tools):
    """The Show tab's tools. They pass the hands on to the instrument that a cue has chosen."""

    tabs = (Tab(SHOW_TAB, "Cues, lights, cameras and screens", "8", "masks-theater"),)
    layout = SHOW

    def __init__(self, context: ToolContext, show: Show) -> None:
        super().__init__()
        self._seat, self._toolbox = context.seat, context.toolbox
        self._seat_tracks, self._faults = context.seat_tracks, context.engine.faults
        self._show, self._runner, workspace = show, show.runner, context.engine.workspace
        self._stage, self._actions = context.engine.stage, context.actions
        capture, words = StageCapture(context.engine, show.runner.staging), CueWords(show)
        self.volume = Volume(context)
        self._editing = CueEditing(workspace, show.runner, capture)
        self.pages = ShowPages(context, show, self._editing, capture, words)
        self._go_bar = GoBar(show, words, context.actions)
        self._cue_list = CueList(workspace, show, words, self._editing, self.pages.edit_cue)
        self._inspector = ShowInspector(context, show, capture, words)

    @property
    def played(self) -> Tools | None:
        """Of the instrument that a cue has put in the performer's hands."""
        role = self._runner.staging.roles.get(self._seat.performer or 0)
        tools = self._toolbox.all.get(role.source) if role and not self._moving_volume else None
        return tools if tools and tools.can_be_cued else None

    @property
    def _moving_volume(self) -> bool:
        return self.volume.is_in_hand and not self._show.locked

    @property
    def draws_back(self) -> bool:
        return True

    @property
    def floor_rule(self) -> str:
        """A camera that stays put is set up on a floor that does too."""
        return "" if self._stage.is_followed else "home"

    @property
    def has_hands(self) -> bool:
        return bool(self.played and self.played.has_hands)

    @property
    def busy(self) -> bool:
        return bool(self.played and self.played.busy)

    @property
    def allows_placing(self) -> bool:
        return not (self._show.locked or self.played or self._moving_volume)

    def bindings(self, main: bool) -> dict[str, str]:
        return self.played.bindings(main) if self.played else {}

    def holds(self, hand: Hand) -> bool:
        return bool(self.played and self.played.holds(hand))

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        playing = playing_actions(self._toolbox, self._seat_tracks)
        running = actions.running_actions(self._runner)
        making = actions.making_actions(self._show, self._editing, self.pages, self.volume)
        allowed = actions.restricted({**common, **making}, self._show.locked)
        return running | making | allowed | playing

    def endpoints(self) -> Iterable[Endpoint]:
        return endpoints.of(self._runner)

    def escape(self) -> None:
        if self._runner.running:
            self._runner.panic()

    def begin_frame(self) -> None:
        super().begin_frame()
        self.volume.listen()

    def handle_input(self, given: ToolInput) -> bool:
        if self._moving_volume and not self._toolbox.page:
            self.wires += self.volume.handle_input(given)
        if (played := self.played) is None:
            return False
        name = self._runner.staging.roles[self._seat.performer or 0].source
        return bool(self._faults.run(name, played.handle_input, given))

    def posed(self, floor: Placement) -> None:
        if self.played:
            self.played.posed(floor)

    def tab_chosen(self, name: str) -> None:
        self.volume.is_in_hand = False

    def draw_board(self, ui: Ui) -> None:
        self._go_bar.draw(ui)
        self._cue_list.draw(ui)

    def board_buttons(self) -> Sequence[Button]:
        return self._actions.buttons("capture", "add-cue", "reset-show", "lock")

    def draw_inspector(self, ui: Ui) -> None:
        self._inspector.draw(ui)

    def hint(self) -> str:
        if self.played:
            return self.played.hint()
        is_locked, in_air = self._show.locked, self._seat.in_air
        if self._moving_volume:
            return "Drag on the floor to move the volume."
        if is_locked and in_air:
            return "The show is locked, so a touch does nothing. Point, and pull the trigger."
        running = "Space is GO, and Esc a panic. The arrows choose the cue that stands by."
        if in_air:
            running = "Point at GO, and pull the trigger."
        if is_locked:
            return running
        return f"{running} Set the stage, then press Capture to make a cue of it."

    def readout(self) -> tuple[str, str]:
        return self._go_bar.readout()
