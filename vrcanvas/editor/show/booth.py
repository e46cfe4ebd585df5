"""The Show tab: the cue list, the look of the stage, and the screens."""

from collections.abc import Iterable, Mapping

from vrcanvas.controls import parameters
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.actions import Action
from vrcanvas.editor.arrangement import SHOW
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.old_form import Form
from vrcanvas.editor.old_widgets import Row, Ui, shortened
from vrcanvas.editor.show import actions, endpoints
from vrcanvas.editor.show.pages import ShowPages
from vrcanvas.editor.show.volume import Volume
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOW_TAB
from vrcanvas.editor.tools import Tab, ToolInput, Tools
from vrcanvas.editor.tracks.actions import playing_actions
from vrcanvas.engine.panels import Rect
from vrcanvas.show.show import Show


class Booth(Tools):
    """The Show tab's tools. They pass the hands on to the instrument that a cue has chosen."""

    tabs = (Tab(SHOW_TAB, "Cues, lights, cameras and screens", "8", "masks-theater"),)
    layout = SHOW

    def __init__(self, context: ToolContext, show: Show) -> None:
        super().__init__()
        self._seat, self._toolbox = context.seat, context.toolbox
        self._seat_tracks, self._faults = context.seat_tracks, context.engine.faults
        self._show, self._runner, self._workspace = show, show.runner, context.engine.workspace
        self._stage = context.engine.stage
        self.volume = Volume(context)
        self.pages = ShowPages(context, show)

    @property
    def played(self) -> Tools | None:
        """Of the instrument that a cue has put in the performer's hands."""
        role = self._runner.staging.roles.get(self._seat.performer or 0)
        tools = self._toolbox.all.get(role.source) if role and not self._moving_volume else None
        return tools if tools and tools.can_be_cued else None

    @property
    def _moving_volume(self) -> bool:
        return self.pages.page == "volume" and not self._show.locked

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
        return actions.restricted(common, self._show.locked) | running | playing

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

    def draw_form(self, form: Form) -> str:
        self.pages.draw_form(form)
        standby = self._runner.conductor.standby
        return shortened(f"Standing by: {standby.title}", 36) if standby else "No cue stands by"

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        self.pages.draw(ui, area, tools, scroll)

    def cache_key(self) -> object:
        runner, conductor = self._runner, self._runner.conductor
        sliding = self.pages.page != "cues" and not self._show.locked
        return (
            (conductor.current, conductor.standby, len(conductor.pending), self.pages.page),
            (runner.blackout, runner.frozen, runner.panicking, runner.running),
            sliding and (*map(self._workspace.value, parameters.SHOWING), self._stage.offstage),
        )

    def hint(self) -> str:
        if self.played:
            return self.played.hint()
        if self._show.locked and self._seat.in_air:
            return "The show is locked, so a touch does nothing. Point, and pull the trigger."
        more = (
            "" if self._show.locked else " Set the stage, then press Capture to make a cue of it."
        )
        return f"Space is GO, and Esc a panic. The arrows choose the cue that stands by.{more}"

    def readout(self) -> tuple[str, str]:
        conductor = self._runner.conductor
        current = conductor.find(conductor.current)
        title = f"Cue {current.title}" if current else "Before the first cue"
        return shortened(title, 30), self._show.doing
