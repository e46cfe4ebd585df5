"""The canvas in the studio: the Clips, Edit and Stage tabs, and the sheet beside them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from vrcanvas.controls.space import clamp
from vrcanvas.controls.state import Hand
from vrcanvas.editor.actions import Action
from vrcanvas.editor.board import SHEET, frame_text
from vrcanvas.editor.dialog import STRIP_HEIGHT
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.form import Form
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import TRACKS_TAB
from vrcanvas.editor.tools import Tab, ToolInput, Tools
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.panels import BUTTON, GAP, Panel, Rect, Widget
from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.parameters import FALLOFF
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools import stage_tab, windows
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.inspector import Inspector
from vrcanvas.instruments.canvas.tools.retiming import Nudging
from vrcanvas.instruments.canvas.tools.room_tools import RoomTools
from vrcanvas.instruments.canvas.tools.sheet import TOOLS, Sheet
from vrcanvas.instruments.canvas.tools.viewport import Viewport

_TOOL_WIDTHS = {"draw": 64.0, "move": 64, "shape": 70, "cut": 60, "layer": 64, "pose": 62}
_TOOL_WIDTHS |= {"region": 76, "ink": 60, "note": 62, "erase": 66}
TOOLTIP_WIDTH, TOOLTIP_ABOVE, TOOLTIP_BELOW = 330.0, 96.0, 40.0  # millimetres


class CanvasTools(Tools):
    """Draws, scrubs and selects on the sheet, and poses the performer in the room."""

    tabs = (
        Tab("clips", "The palette", "1"),
        Tab("edit", "What can be done to the thing you last touched", "2"),
        Tab("stage", "Posing, trails, hung poses, and how performers play", "3"),
    )
    works_on_every_tab = True  # the guide may show the sheet, and tracks may record hung poses

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._seat, self._palette = context.seat, context.palette
        self._around, self._toolbox = context.surroundings, context.toolbox
        self._actions, self._recording = context.actions, context.recording
        self._workspace = context.engine.workspace
        self.easel = Easel(context, Viewport(self._workspace.project, SHEET))
        self.sheet, self.room_tools = Sheet(self.easel), RoomTools(self.easel, context.placing)
        self._inspector = Inspector(self.easel, self.sheet, self.room_tools, context.filing)

    @property
    def shows_sheet(self) -> bool:
        return True

    @property
    def busy(self) -> bool:
        return self.room_tools.posing.busy

    @property
    def has_pointer(self) -> bool:
        return self.sheet.busy or self.room_tools.busy

    @property
    def allows_placing(self) -> bool:
        return self.room_tools.mode == "place"

    @property
    def floor_rule(self) -> str:
        """Trails and joints hold still for the hand."""
        return {"body": "still", "trail": "home"}.get(self.room_tools.mode, "")

    @property
    def onion_centre(self) -> Playhead | None:
        is_posing = self.room_tools.mode == "body" and not self.easel.marks.preview
        return self.room_tools.posing.backdrop if is_posing else self.preview

    def holds(self, hand: Hand) -> bool:
        tools = self.room_tools
        return tools.mode == "space" and tools.hanging.among(hand, self._around.space)

    def bindings(self, main: bool) -> dict[str, str]:
        return {"Lower button": "tap the beat"} if self.sheet.tapping and main else {}

    def pan(self, across: float, down: float) -> None:
        self.easel.viewport.slide(across, down)

    def cancel(self) -> None:
        self.sheet.cancel()
        self.room_tools.cancel()

    def escape(self) -> None:
        is_busy = self.has_pointer or self.sheet.tapping or self.room_tools.placing.busy
        if self._toolbox.current.shows_sheet and not is_busy:
            self.easel.deselect()

    def tab_chosen(self, name: str) -> None:
        keeps_hung_poses = name == TRACKS_TAB and self.room_tools.mode == "space"
        if self._toolbox.current is not self and not keeps_hung_poses:
            self.room_tools.choose("place")

    def handle_input(self, given: ToolInput) -> bool:
        easel, sheet, tools, panel = self.easel, self.sheet, self.room_tools, self._around.panel
        if self._toolbox.page or self._seat.tab != "clips" or panel.height == STRIP_HEIGHT:
            self._palette.hide()
        on_sheet = given.free and panel.sheet is not None and not (tools.busy or tools.placing.busy)
        sheet.update(given.pointer, given.notches, on_sheet)
        easel.casting.sync()  # the tools in the room work on what it has selected
        is_free = given.free and not sheet.busy
        tools.update(given.pointer, given.floor, given.space, given.notches, is_free)
        easel.fields.sync()
        easel.joins.work()
        self.wires, self.preview = tools.wires, self._scrubbed() or tools.preview
        return tools.busy

    def _scrubbed(self) -> Playhead | None:
        # The pointer crosses the palette on its way to Stop, which must not spoil a take.
        preview = self.sheet.preview or (None if self._recording.is_on else self._palette.preview)
        if preview is None or preview.act.clip.frames == 1:
            return preview
        dressed = self.easel.casting.dressed(preview.act, self._seat.performer)
        return Playhead(dressed or preview.act, preview.time)

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        if not self._toolbox.current.shows_sheet:
            return {}
        easel, viewport = self.easel, self.easel.viewport

        def tool(mode: str) -> Action:
            label, key, summary, *_ = TOOLS[mode]
            choose = partial(self.sheet.choose, mode)
            return Action(label, summary, choose, (key,), on=lambda: easel.mode == mode)

        doing: dict[str, Callable[[], object]] = {
            "zoom-out": partial(viewport.magnify, 0.8),
            "zoom-in": partial(viewport.magnify, 1.25),
            "fit": viewport.fit,
            "delete": self._delete,
            "play": partial(self._tap_or, common["play"].do),
            "step-back": partial(self._nudge_or, -1, common["step-back"].do),
            "step-on": partial(self._nudge_or, 1, common["step-on"].do),
        }
        return {
            **{
                name: common[name]._replace(do=do, enabled=lambda: True)
                for name, do in doing.items()
            },
            **{mode: tool(mode) for mode in TOOLS if TOOLS[mode].key},
            "window": Action(
                "Window", "Open a viewing window", partial(windows.add, easel), ("w",)
            ),
            "keep": common["keep"]._replace(do=self._keep, enabled=lambda: self._selected_motion),
        }

    @property
    def _selected_motion(self) -> Act | None:
        return self.easel.casting.motion(self._seat.performer) if self.easel.spans else None

    def _keep(self) -> None:
        if act := self._selected_motion:
            self._palette.add(act, "add to the palette")

    def _delete(self) -> None:
        if self._palette.hovered is not None:
            self._palette.delete(self._palette.hovered)
        else:
            self.room_tools.cancel()
            self.sheet.delete()

    def _tap_or(self, play: Callable[[], object]) -> None:
        (self.sheet.tapping.tap if self.sheet.tapping else play)()

    def _nudge_or(self, frames: int, step: Callable[[], object]) -> None:
        if isinstance(self.sheet.tapping, Nudging):
            self.sheet.tapping.nudge(frames)
        else:
            step()

    def endpoints(self) -> Iterable[Endpoint]:
        return [Endpoint.of(self._workspace, FALLOFF, public=False)]

    def cache_key(self) -> object:
        """Its forms show too much to say what they follow from."""
        if self._seat.tab != "clips" or self._around.panel.height == STRIP_HEIGHT:
            return None
        return self._palette.page, self._palette.pictures_made, self.easel.mode

    def draw_sidebar(self, ui: Ui, area: Rect, pager: Row, scroll: float) -> bool:
        if self._seat.tab != "clips":
            return False
        if self._palette.draw(ui, area, pager, scroll):
            self.sheet.choose("layer" if self.easel.mode == "layer" else "draw")
            self.easel.attend(None)
        return True

    def draw_form(self, form: Form) -> str:
        if self._seat.tab == "edit" and form.ui.panel.height != STRIP_HEIGHT:
            return self._inspector.draw(form)
        return stage_tab.draw(form, self.easel, self.room_tools)

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        self._actions.buttons(ui, tools, _TOOL_WIDTHS)
        ui.panel.sheet = area

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        document = self._workspace.document
        tables = (CURVES, FIGURES, REGIONS, INKS, NOTES, WINDOWS)
        if not (self.sheet.busy or any(document.tables[table.name] for table in tables)):
            prompt = "Choose a motion on the left, then draw a line here."
            ui.panel.overlay.append(Widget("prompt", area, prompt))

    def draw_overlay(self, ui: Ui) -> None:
        if ui.panel.sheet:
            self._draw_windows(ui.panel)
            self._draw_tooltip(ui)

    def _draw_windows(self, panel: Panel) -> None:
        for key, window in sorted(self._workspace.document[WINDOWS].items()):
            title, detail = "", ""
            if showing := windows.showing(self.easel, window):
                clip = showing.act.clip
                title = clip.name if window.curve is None else f"Pinned: {clip.name}"
                detail = f"{round(showing.time * clip.fps) + 1} / {clip.frames}"
            chosen = self.easel.focus == ("windows", key)
            panel.frames.append(
                Widget("window", Rect(*window[:4]), title, on=chosen, detail=detail)
            )

    def _draw_tooltip(self, ui: Ui) -> None:
        """The frame that is pointed at."""
        marks, spot = self.easel.marks, ui.pointer.spot
        if not (spot and marks.hover and marks.preview) or marks.beats:
            return
        clip, right = marks.preview.act.clip, SHEET.x + SHEET.width - TOOLTIP_WIDTH - GAP
        x, y = clamp(spot[0] - TOOLTIP_WIDTH / 2, SHEET.x + GAP, right), spot[1] - TOOLTIP_ABOVE
        y = min(y if y > SHEET.y else spot[1] + TOOLTIP_BELOW, SHEET.y + SHEET.height - BUTTON)
        rect, detail = Rect(x, y, TOOLTIP_WIDTH, BUTTON), frame_text(clip, marks.preview.time)
        ui.panel.overlay.append(Widget("tooltip", rect, clip.name, detail=detail))

    def hint(self) -> str:
        if self._seat.in_vr:
            return (
                "Point and pull the trigger, or touch the board. Grip carries the canvas or the "
                "stage; two grips turn and resize it. Raise a controller and look at it to see its "
                "buttons."
            )
        if self._around.desk.view == "stage":
            return (
                "Drag a performer to place them. Right-drag orbits, the wheel zooms, "
                "Tab returns to the room."
            )
        return (
            "Choose a motion and draw it on the sheet. Right-drag pans the sheet or turns the "
            "stage, the wheel zooms, Space plays, Tab changes the view."
        )
