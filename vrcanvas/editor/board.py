"""The layout of the board: the tabs, the tools' own areas, the transport and the hint line."""

from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.editor import dialog
from vrcanvas.editor.actions import Action
from vrcanvas.editor.dialog import HINT_TOP, LAST_ROW, RIGHT_EDGE, STRIP_HEIGHT, WIDTH
from vrcanvas.editor.form import Form
from vrcanvas.editor.importer import Importer
from vrcanvas.editor.layout_keeper import LayoutKeeper
from vrcanvas.editor.palette import PAGER
from vrcanvas.editor.timings import Timings
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import TRACKS_TAB
from vrcanvas.editor.tools import Tools
from vrcanvas.editor.tour import Tour
from vrcanvas.editor.widgets import Row, Ui, shortened
from vrcanvas.engine.panels import BUTTON, GAP, MARGIN, Rect, Widget
from vrcanvas.engine.records import CHUNKS
from vrcanvas.engine.stopwatch import Stopwatch
from vrcanvas.motion.clip import Clip

TOOLS_ROW = LAST_ROW - BUTTON - GAP
_TOP = MARGIN + 2 * (BUTTON + GAP) + 4
SHEET = Rect(MARGIN + 334, _TOP, RIGHT_EDGE - MARGIN - 334, TOOLS_ROW - 10 - _TOP)
SIDEBAR = Rect(MARGIN, _TOP, 324, SHEET.height)
FORM_ROWS = 6
_READOUT = 748.0  # where it begins, after the transport
_OFFER_WIDTH = 380.0
LETTERS_IN_A_NOTICE = 58  # on one line, allowing for wrapping


def frame_text(clip: Clip, time: float) -> str:
    return f"frame {round(time * clip.fps) + 1} / {clip.frames} · {time:.2f} s"


class Board:
    """Lays out one seat's board in each frame; or at a desk, the strip under the stage."""

    def __init__(self, context: ToolContext, importer: Importer) -> None:
        self._seat, self._toolbox, self._actions = context.seat, context.toolbox, context.actions
        self._filing, self._recording, self._importer = context.filing, context.recording, importer
        self._workspace, self._stage, self._casting, self._transport = context.engine.scene
        self._tracks = context.engine.tracks
        self._keeper, self._timings = LayoutKeeper(), Timings()

    def draw(self, ui: Ui, scroll: float) -> None:
        tools, is_strip = self._toolbox.current, ui.panel.height == STRIP_HEIGHT
        lay_out = self._draw_strip if is_strip else self._draw_board
        if (own_key := tools.cache_key()) is None:
            lay_out(ui, scroll)
        elif not self._keeper.restore(ui, self._cache_key(is_strip, own_key)):
            lay_out(ui, scroll)
            self._keeper.keep(ui, self._cache_key(is_strip, own_key))
        if tools is not self._toolbox.current:  # another has just been chosen
            return
        if tools.has_whole_board or not (is_strip or tools.offer):
            tools.draw_moving(ui, SHEET)
        if not tools.has_whole_board and (words := self._readout(tools)):
            row = Row(_READOUT, ui.panel.height - dialog.HEIGHT + LAST_ROW)
            ui.show("readout", row.until(RIGHT_EDGE), *words)

    def _cache_key(self, is_strip: bool, own_key: object) -> object:
        workspace, seat, revisions = self._workspace, self._seat, self._workspace.project.revisions
        edits = (revisions.total() - revisions[CHUNKS.name], workspace.jobs_ended)
        return (
            (
                edits,
                self._casting.revision,
                workspace.name,
                workspace.saved,
                workspace.project.locked,
            ),
            (self._transport.playing, self._importer.progress, self._recording.is_on),
            (is_strip, seat.tab, seat.in_vr, seat.performer, own_key, self._toolbox.current.offer),
        )

    def _readout(self, tools: Tools) -> tuple[str, str] | None:
        stage, take, performer = self._stage, self._recording.clips.take, self._seat.performer
        if not tools.offer and (words := tools.readout()):
            return (words[0], f"recording {take.seconds:.1f} s") if take else words
        if self._tracks.recording:
            return self._toolbox.all[TRACKS_TAB].readout()
        if (showing := stage.shown.get(performer or 0)) is None:
            return None
        name = f"Recording {take.seconds:.1f} s" if take else showing.act.clip.name
        if performer not in stage.driven:
            return name, frame_text(showing.act.clip, showing.time)
        if self._tracks.plays_takes(performer) and not take:
            return self._toolbox.all[TRACKS_TAB].readout()
        return name, "live"

    def _draw_top(self, ui: Ui) -> None:
        workspace, top, buttons = self._workspace, dialog.row(0), self._actions.buttons
        buttons(ui, top, {"open": 96, "save-as": 112, "export": 104})
        buttons(ui, top, {"undo": 70, "redo": 70}, space=4)
        buttons(ui, top, {"zoom-out": 60, "zoom-in": 60, "fit": 60})
        middle = top.until(RIGHT_EDGE - 198 - 2 * GAP)
        if progress := self._importer.progress:
            text, share = f"{progress[0]} of {progress[1]} ×", progress[0] / max(progress[1], 1)
            if ui.control(
                Widget("slider", middle, text, "cancel", value=share), "Stop opening files"
            ):
                self._importer.cancel()
        elif not workspace.saved:
            ui.panel.widgets.append(Widget("notice", middle, "Not saved", on=True))
        else:
            ui.show("caption", middle, workspace.name or "Untitled")
        buttons(ui, top, {"recentre" if self._seat.in_vr else "view": 102, "settings": 96})
        tabs = [f"tab:{tab.name}" for tab in self._toolbox.tabs]
        width = (RIGHT_EDGE - MARGIN + GAP) / len(tabs) - GAP
        buttons(ui, dialog.row(1), dict.fromkeys(tabs, width))

    def _draw_board(self, ui: Ui, scroll: float) -> None:
        self._draw_top(ui)
        tools = self._toolbox.current  # a tab may just have been pressed
        if tools.has_whole_board:
            tools.draw_board(ui, SHEET, Row(SHEET.x, TOOLS_ROW), scroll)
            return
        if not (tools.offer or tools.draw_sidebar(ui, SIDEBAR, Row(MARGIN, TOOLS_ROW), scroll)):
            x, y, width, _ = SIDEBAR
            slots = (
                Rect(x, y + 30 + row * (BUTTON + 5), width, BUTTON) for row in range(FORM_ROWS)
            )
            ui.show(
                "label", Rect(x, y, width, 26), tools.draw_form(Form(self._workspace, ui, slots))
            )
        keep = Row(MARGIN + PAGER + GAP, TOOLS_ROW)
        self._actions.buttons(ui, keep, {"keep": SIDEBAR.width - PAGER - GAP})
        self._draw_transport(ui, Row(MARGIN, LAST_ROW), {})
        if offer := tools.offer:
            self._draw_offer(ui, offer, SHEET.centre[1] - 1.5 * BUTTON)
        else:
            tools.draw_board(ui, SHEET, Row(SHEET.x, TOOLS_ROW), scroll)

    def _draw_strip(self, ui: Ui, scroll: float) -> None:
        tools = self._toolbox.current
        if tools.has_whole_board:
            tools.draw_board(ui, SHEET, Row(SHEET.x, TOOLS_ROW), scroll)
            return
        if offer := tools.offer:
            self._draw_offer(ui, offer, MARGIN)
        else:
            width = (RIGHT_EDGE - MARGIN - 4 * GAP) / 3
            places = (divmod(index, 3) for index in range(FORM_ROWS))
            slots = (
                Rect(MARGIN + column * (width + 2 * GAP), dialog.row(line).y, width, BUTTON)
                for line, column in places
            )
            tools.draw_form(Form(self._workspace, ui, slots))
        places_performers = tools.works_on_every_tab and tools.allows_placing
        edits = {} if places_performers else {"undo": 94.0, "redo": 94.0, "keep": 124.0}
        self._draw_transport(ui, dialog.row(2), edits)

    def _draw_offer(self, ui: Ui, offer: Action, top: float) -> None:
        """Opening a tab changes nothing on the stage: that takes a press."""
        stage, performer = self._stage, self._seat.performer
        if performer is None:
            return
        source, number = self._casting.source_of(performer), stage.number(performer)
        playing = source.label or stage.performers[performer].act.clip.name
        playing = "their tracks" if self._tracks.plays_takes(performer) else playing
        words = f"Performer {number} is playing {shortened(playing, 40)}."
        ui.show("caption", Row(MARGIN, top).until(RIGHT_EDGE), words)
        count = len(stage.performers)
        width = _OFFER_WIDTH + (GAP + 140 if count > 1 else 0)
        row = Row((WIDTH - width) / 2, top + BUTTON + GAP)
        if ui.button("use", row.take(_OFFER_WIDTH), str(offer.label), offer.hint, kind="action"):
            offer.do()
        label, hint = f"Cast {number} / {count}", "Turn to the next performer"
        if count > 1 and ui.button("next-performer", row.take(140), label, hint):
            self._seat.choose_next()

    def _draw_transport(self, ui: Ui, row: Row, first: dict[str, float]) -> None:
        placing = {"add-performer": 142.0, "turn-performer": 72.0, "remove-performer": 98.0}
        self._actions.buttons(ui, row, first or placing)
        playing = {"step-back": 60, "play": 88, "step-on": 60, "loop": 72, "record": 92}
        self._actions.buttons(ui, row, playing, space=4)

    def draw_overlay(self, ui: Ui, tour: Tour | None, stopwatch: Stopwatch) -> None:
        """What goes on last: the hint, notices and the cursors."""
        panel, workspace = ui.panel, self._workspace
        hint = Rect(MARGIN, panel.height - (dialog.HEIGHT - HINT_TOP), WIDTH - 2 * MARGIN, 52)
        if not (tour and tour.draw(ui, hint)):
            ui.show("hint", hint, self._seat.hint)
        if workspace.value(TIMINGS):
            bottom = 0.0 if panel.height == STRIP_HEIGHT else SHEET.y + SHEET.height
            panel.overlay.append(
                self._timings.widget(stopwatch, workspace.time, RIGHT_EDGE, bottom)
            )
        for tools in self._toolbox.working.values():
            tools.draw_overlay(ui)
        if panel.sheet:
            bottom = SHEET.y + SHEET.height
            for notice, _ in reversed(workspace.notices):
                height = 14 + 24 * min(len(notice.text) // LETTERS_IN_A_NOTICE + 1, 5)
                bottom -= height + GAP
                rect = Rect(SHEET.x + GAP, bottom, SHEET.width - 2 * GAP, height)
                panel.overlay.append(Widget("notice", rect, notice.text, on=notice.is_error))
        elif workspace.notices:  # a page has no room to spare, so the newest covers the hint
            notice = workspace.notices[-1][0]
            panel.overlay.append(Widget("notice", hint, notice.text, on=notice.is_error))
        for pointer in self._seat.pointers.values():
            if (self._seat.in_vr or pointer.hand.in_air) and pointer.on_panel and pointer.spot:
                panel.overlay.append(Widget("cursor", Rect(*pointer.spot, 0, 0), on=pointer.down))
