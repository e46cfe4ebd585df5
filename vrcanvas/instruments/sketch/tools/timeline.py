"""The sketch's side of the board: a lane for each slot, and a list of the marks."""

import math

from vrcanvas.editor.old_panels import BUTTON, GAP, Widget
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch import operations
from vrcanvas.instruments.sketch.marks import TimeSpan
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.instruments.sketch.score import length_of
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.tools.drafting import Drafting

LANES, COLUMNS, LINES, PITCH = 4, 3, 3, BUTTON + GAP
MUTE, EDGE = 120.0, 30.0  # millimetres: the button, and the part of a slot that stretches it
STEP, SHORTEST = 0.1, 0.2  # seconds
_GUIDE = (
    "An arrow from a bone turns it, and one from a hand or a foot is followed. Two heads "
    "repeat it. A ring round arrows groups them; ticks across it put the groups in order here."
)


class SlotsBoard:
    """Draws the sketch's time slots as lanes that can be dragged, above a list of its marks."""

    def __init__(
        self, workspace: Workspace, seat: Seat, scores: Scores, drafting: Drafting
    ) -> None:
        self._workspace, self._seat = workspace, seat
        self._scores, self._drafting = scores, drafting
        self._page, self._seconds = 0, 10.0
        # Where a slot was taken, how it was then, and whether by its end.
        self._held: tuple[float, TimeSpan, bool] | None = None

    def draw(self, ui: Ui, area: Rect, tools: Row) -> int | None:
        """Returns the mark that is pointed at on the list."""
        scores, drafting, performer = self._scores, self._drafting, self._seat.performer
        pointed = None
        if not ui.held:  # the scale holds still under a drag
            self._seconds = max(1.3 * (length_of(scores.all) or 0.0), 8.0)
        listed, per_page = list(scores.glyphs(performer).items()), COLUMNS * LINES
        pages = max(math.ceil(len(scores.spans) / LANES), math.ceil(len(listed) / per_page), 1)
        self._page = ui.pager("sketches", tools, 200, min(self._page, pages - 1), pages)
        if ui.button(
            "clear-sketch",
            tools.take(160),
            "Clear",
            "Delete all of this performer's sketches",
            enabled=bool(listed),
        ):
            marks = scores.marks(performer)
            operations.delete_marks(self._workspace.project, marks, "clear a sketch")
        if not scores.spans:
            ui.show("report", Rect(area.x + 10, area.y + 30, area.width - 20, 3 * PITCH), _GUIDE)
        for lane, number in enumerate(list(scores.spans)[self._page * LANES :][:LANES]):
            self._lane(ui, Row(area.x, area.y + lane * PITCH), area.width, number)
        top, pitch = area.y + area.height - LINES * PITCH + GAP, (area.width + GAP) / COLUMNS
        for place, (key, glyph) in enumerate(listed[self._page * per_page :][:per_page]):
            rect = Rect(
                area.x + place % COLUMNS * pitch,
                top + place // COLUMNS * PITCH,
                pitch - GAP,
                BUTTON,
            )
            chip = Widget("chip", rect, glyph.meaning, f"mark:{key}", on=key == drafting.chosen)
            if ui.control(chip, "Choose this sketch"):
                drafting.chosen = key
            if ui.hovered == chip.name:
                pointed = key
        return pointed

    def _lane(self, ui: Ui, row: Row, width: float, number: int) -> None:
        scores, project = self._scores, self._workspace.project
        span, glyphs = scores.spans[number], scores.glyphs(self._seat.performer)
        if ui.button(
            f"mute:{number}",
            row.take(MUTE),
            f"{number}: mute",
            "Leave this slot out",
            on=span.muted,
        ):
            operations.mute_slot(project, number, not span.muted)
        rect, marks = row.take(width - MUTE - GAP), self._workspace.document[MARKS]
        names = [
            glyphs[key].subject if key in glyphs else marks[key].joint or "path"
            for key, slot in scores.numbers.items()
            if slot == number and key in marks and marks[key].kind != "group"
        ]
        ends = (span.start / self._seconds, min(span.end / self._seconds, 1.0))
        text = f"{span.seconds:.1f} s: {', '.join(names)}"
        lane = Widget("lane", rect, text, f"slot:{number}", on=not span.muted, values=ends)
        pressed, spot = (
            ui.control(lane, "Drag the slot to move it, or its end to stretch it"),
            ui.pointer.spot,
        )
        if spot is None or ui.held != lane.name:
            return
        at = (spot[0] - rect.x) / rect.width * self._seconds
        if pressed:
            edge = min(EDGE / rect.width * self._seconds, span.seconds / 2)
            self._held = (at, span, at > span.end - edge)
        elif self._held:
            began, was, stretching = self._held
            by = round((at - began) / STEP) * STEP
            if not by and span == was:
                return
            if stretching:
                seconds = round(max(was.seconds + by, SHORTEST), 3)
                operations.stretch_slot(project, number, seconds, ui.press)
            else:
                operations.move_slot(project, number, round(max(was.start + by, 0.0), 3), ui.press)

    def draw_playhead(self, ui: Ui, area: Rect, time: float) -> None:
        lanes = min(len(self._scores.spans) - self._page * LANES, LANES)
        if lanes > 0 and (share := time / self._seconds) <= 1:
            x = area.x + MUTE + GAP + share * (area.width - MUTE - GAP)
            ui.panel.overlay.append(Widget("playhead", Rect(x, area.y, 0, lanes * PITCH - GAP)))
