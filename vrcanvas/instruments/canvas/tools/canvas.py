"""The canvas in the studio: the Canvas and Stage tabs, and the sheet that both show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from vrcanvas.controls.state import Hand
from vrcanvas.editor.actions import Action
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.palette import DraggedClip
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.tools import Tab, ToolInput, Tools
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import SHEET_NAME, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.parameters import FALLOFF
from vrcanvas.instruments.canvas.tools import deleting, over_the_sheet, stage_tab, windows
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.inspector import CanvasInspector
from vrcanvas.instruments.canvas.tools.retiming import Nudging
from vrcanvas.instruments.canvas.tools.room_tools import RoomTools
from vrcanvas.instruments.canvas.tools.sheet import TOOLS, Sheet
from vrcanvas.instruments.canvas.tools.viewport import Viewport

_TOOL_ICONS = {
    "draw": "pen",
    "move": "up-down-left-right",
    "shape": "bezier-curve",
    "cut": "scissors",
    "layer": "layer-group",
    "pose": "person-walking",
    "region": "draw-polygon",
    "ink": "signature",
    "note": "note-sticky",
    "erase": "eraser",
}


def _is_over(sheet: Rect, pointer: Pointer) -> bool:
    """And not over another window that lies on the sheet."""
    covers = pointer.panel.covers if pointer.panel else ()
    corners = (sheet[:2], (sheet.right, sheet.bottom))
    others = (cover for cover in covers if not all(map(cover.holds, corners)))
    return sheet.holds(pointer.spot) and not any(cover.holds(pointer.spot) for cover in others)


class CanvasTools(Tools):
    """Draws, scrubs and selects on the sheet, and poses the performer in the room."""

    tabs = (
        Tab("clips", "Draw motions as curves, and join them", "1", "pen-nib", "Canvas"),
        Tab("stage", "Posing, trails, hung poses, and how performers play", "3", "person"),
    )
    works_on_every_tab = True  # the guide may show the sheet, and tracks may record hung poses

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._seat, self._palette = context.seat, context.palette
        self._around, self._toolbox = context.surroundings, context.toolbox
        self._actions, self._recording = context.actions, context.recording
        self._workspace = context.engine.workspace
        self.easel = Easel(context, Viewport(self._workspace.project))
        self.sheet, self.room_tools = Sheet(self.easel), RoomTools(self.easel, context.placing)
        self._inspector = CanvasInspector(self.easel, self.sheet, self.room_tools, context.filing)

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
        hanging, frame = self.room_tools.hanging, self._around.space
        if self.room_tools.mode != "space":
            return False
        return hanging.among(hand, frame) or (self._seat.in_vr and hanging.is_aimed_at(hand, frame))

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
        keeps_hung_poses = name == SHOT_TAB and self.room_tools.mode == "space"
        if self._toolbox.current is not self and not keeps_hung_poses:
            self.room_tools.choose("place")

    def handle_input(self, given: ToolInput) -> bool:
        easel, sheet, tools, place = self.easel, self.sheet, self.room_tools, self._around.sheet
        spot = given.pointer.spot and place and place.to_sheet(given.pointer.spot)
        easel.viewport.sheet = place.visible if place else easel.viewport.sheet
        on_sheet = given.free and given.hovered == SHEET_NAME
        on_sheet = on_sheet and not (tools.busy or tools.placing.busy)
        if isinstance(clip := given.carried or given.dropped, DraggedClip):
            is_over = place and _is_over(place.rect, given.pointer)
            sheet.take_clip(clip.key, spot if is_over else None, given.dropped is not None)
        else:
            sheet.update(given.pointer, spot, given.notches, on_sheet)
        easel.casting.sync()  # the tools in the room work on what it has selected
        is_free = given.free and not sheet.busy
        tools.update(given.pointer, given.floor, given.space, given.notches, is_free)
        easel.fields.sync()
        easel.joins.work()
        self.wires, self.preview = tools.wires, self._scrubbed() or tools.preview
        return tools.busy

    def _scrubbed(self) -> Playhead | None:
        # The pointer crosses the library on its way to Stop, which must not spoil a take.
        preview = self.sheet.preview or (None if self._recording.is_on else self._palette.preview)
        if preview is None or preview.act.clip.frames == 1:
            return preview
        dressed = self.easel.casting.dressed(preview.act, self._seat.performer)
        return Playhead(dressed or preview.act, preview.time)

    def clip_chosen(self) -> None:
        self.sheet.choose("layer" if self.easel.mode == "layer" else "draw")
        self.easel.attend(None)

    @property
    def offers_actions(self) -> bool:
        return self._toolbox.current.shows_sheet

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        easel, viewport = self.easel, self.easel.viewport

        def tool(mode: str) -> Action:
            label, key, summary, *_ = TOOLS[mode]
            choose = partial(self.sheet.choose, mode)
            icon = _TOOL_ICONS[mode]
            return Action(label, summary, choose, (key,), on=lambda: easel.mode == mode, icon=icon)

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
            **{mode: tool(mode) for mode in _TOOL_ICONS},
            "window": Action(
                "Viewing window",
                "Open a viewing window on the sheet",
                partial(windows.add, easel),
                ("w",),
                icon="window-restore",
            ),
            **stage_tab.actions(easel),
            "keep": common["keep"]._replace(do=self._keep, enabled=lambda: self._selected_motion),
        }

    @property
    def _selected_motion(self) -> Act | None:
        return self.easel.casting.motion(self._seat.performer) if self.easel.spans else None

    def _keep(self) -> None:
        if act := self._selected_motion:
            self._palette.add(act, "add to the library")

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

    def draw_inspector(self, ui: Ui) -> None:
        if self._seat.tab == "stage":
            stage_tab.draw(ui, self.easel, self.room_tools, self._actions)
        else:
            self._inspector.draw(ui)

    def draw_board(self, ui: Ui) -> None:
        ui.tools(*self._actions.buttons(*_TOOL_ICONS))
        place = ui.show_sheet()
        ui.context_menu(SHEET_NAME, self._menu, by_long_press=False)
        over_the_sheet.draw(ui, place, self.easel, self.sheet.busy)

    def _menu(self) -> list[Button | None]:
        (keep, delete), thing = self._actions.buttons("keep", "delete"), self.sheet.right_clicked
        delete = delete._replace(
            label=f"Delete this {deleting.NOUNS[thing.table]}"
            if thing
            else "Delete what is chosen",
            do=partial(self.sheet.delete, thing),
            enabled=bool(thing or self.sheet.chosen),
            kind="danger",
        )
        return [keep, delete, None, *self._actions.buttons("roam", "window", "fit")]

    def board_buttons(self) -> Sequence[Button]:
        keep, *views = self._actions.buttons("keep", "zoom-out", "zoom-in", "fit")
        keep = keep._replace(kind="primary" if keep.enabled else "button")
        return [
            keep,
            self._actions.button("to-shot"),
            views[0].as_icon(),
            views[1].as_icon(),
            views[2],
        ]

    def hint(self) -> str:
        if self._seat.in_vr:
            return (
                "Pull the trigger, or touch a panel. Grip carries a panel or the stage. "
                "Raise your other hand and look at it, for its menu."
            )
        if self._seat.in_air:
            click = self.easel.verbs.click
            return f"{click}, or touch a panel. Choose a motion, and draw it on the sheet."
        if self._around.sheet is None:
            return (
                "Drag a performer to place them. Right-drag orbits, with Shift it pans, "
                "and the wheel zooms. Tab changes the view."
            )
        return (
            "Draw a motion on the sheet, or drag it there. Right-drag pans or orbits, the wheel "
            "zooms, and Space plays."
        )
