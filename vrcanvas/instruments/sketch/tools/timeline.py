"""The sketch's side of the board: a lane for each slot, and a list of the marks."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import BUTTON, GAP, Rect, Widget
from vrcanvas.instruments.sketch.marks import Slot, TimeSpan
from vrcanvas.instruments.sketch.records import MARKS, SLOTS
from vrcanvas.instruments.sketch.score import length_of

if TYPE_CHECKING:
    from vrcanvas.instruments.sketch.tools.sketch import SketchTools

LANES, COLUMNS, LINES, PITCH = 4, 3, 3, BUTTON + GAP
MUTE, EDGE = 120.0, 30.0  # millimetres: the button, and the part of a slot that stretches it
STEP, SHORTEST = 0.1, 0.2  # seconds
_GUIDE = (
    "An arrow from a bone turns it, and one from a hand or a foot is followed. Two heads "
    "repeat it. A ring round arrows groups them; ticks across it put the groups in order here."
)


class SlotsBoard:
    """Draws the sketch's time slots as lanes that can be dragged, above a list of its marks."""

    def __init__(self, sketch: SketchTools) -> None:
        self._sketch, self._workspace = sketch, sketch.workspace
        self._page, self._seconds = 0, 10.0
        self._held: tuple[float, TimeSpan, bool] | None = (
            None  # where, what, and whether by its end
        )

    def draw(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        scores, drafting = self._sketch.scores, self._sketch.drafting
        if not ui.held:  # the scale holds still under a drag
            self._seconds = max(1.3 * (length_of(scores.all) or 0.0), 8.0)
        listed, per_page = list(self._sketch.glyphs.items()), COLUMNS * LINES
        pages = max(math.ceil(len(scores.spans) / LANES), math.ceil(len(listed) / per_page), 1)
        self._page = ui.pager("sketches", tools, 200, min(self._page, pages - 1), pages)
        if ui.button(
            "clear-sketch",
            tools.take(160),
            "Clear",
            "Delete all of this performer's sketches",
            enabled=bool(listed),
        ):
            drafting.edit(
                "clear a sketch", dict.fromkeys(scores.marks(self._sketch.seat.performer))
            )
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
                self._sketch.pointed = key

    def _lane(self, ui: Ui, row: Row, width: float, number: int) -> None:
        scores, project = self._sketch.scores, self._workspace.project
        span, slot = scores.spans[number], self._workspace.document[SLOTS].get(number, Slot())
        if ui.button(
            f"mute:{number}",
            row.take(MUTE),
            f"{number}: mute",
            "Leave this slot out",
            on=span.muted,
        ):
            project.command(
                "mute a slot", [SLOTS.change(number, slot._replace(muted=not span.muted))]
            )
        rect, marks = row.take(width - MUTE - GAP), self._workspace.document[MARKS]
        names = [
            self._sketch.glyphs[k].subject if k in self._sketch.glyphs else marks[k].joint or "path"
            for k, slot_number in scores.numbers.items()
            if slot_number == number and k in marks and marks[k].kind != "group"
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
            if stretching:
                new = slot._replace(seconds=round(max(was.seconds + by, SHORTEST), 3))
            else:
                new = slot._replace(start=round(max(was.start + by, 0.0), 3))
            if new != slot and (by or span != was):
                project.command("retime a slot", [SLOTS.change(number, new)], ui.press)

    def draw_playhead(self, ui: Ui, area: Rect) -> None:
        lanes = min(len(self._sketch.scores.spans) - self._page * LANES, LANES)
        if lanes > 0 and (share := self._sketch.source.time / self._seconds) <= 1:
            x = area.x + MUTE + GAP + share * (area.width - MUTE - GAP)
            ui.panel.overlay.append(Widget("playhead", Rect(x, area.y, 0, lanes * PITCH - GAP)))
