"""The sketch's board: a lane for each slot, a list of the marks, and how to draw them."""

import math
from functools import partial

from vrcanvas.editor.panels.timeline import TICK_SPACE, tick_step
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.source_tools import draw_tips
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Area, Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch import operations
from vrcanvas.instruments.sketch.marks import Mark, TimeSpan
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.instruments.sketch.score import length_of
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.tools.commands import SketchCommands
from vrcanvas.instruments.sketch.tools.drafting import Drafting

EDGE = 1.2  # lines' heights: the part of a slot that stretches it
STEP, SHORTEST, LEAST_SHOWN = 0.1, 0.2, 8.0  # seconds
_LANGUAGE = (
    ("arrow-rotate-right", "An arrow from a bone turns it."),
    ("arrow-right-long", "An arrow from a hand or a foot is followed."),
    ("left-right", "An arrow with two heads swings to and fro."),
    ("route", "A ring round the whole character opens a map, to draw a path on."),
    (
        "object-group",
        "A ring round arrows groups them. Ticks across it give its place in the order.",
    ),
    ("hand-pointer", "A tap on a sketch reads it another way."),
    ("eraser", "A scribble deletes what it covers."),
)
_ICONS = {
    "turn": "arrow-rotate-right",
    "follow": "arrow-right-long",
    "path": "route",
    "group": "object-group",
}


def _icon(mark: Mark) -> str:
    return "left-right" if mark.repeats and mark.kind != "path" else _ICONS[mark.kind]


class SlotsBoard:
    """Draws the sketch's time slots as lanes that can be dragged, above a list of its marks."""

    def __init__(
        self,
        workspace: Workspace,
        seat: Seat,
        scores: Scores,
        drafting: Drafting,
        commands: SketchCommands,
    ) -> None:
        self._workspace, self._seat = workspace, seat
        self._scores, self._drafting, self._commands = scores, drafting, commands
        self._seconds = LEAST_SHOWN  # across a lane
        # Where a slot was taken, how it was then, and whether by its end.
        self._held: tuple[float, TimeSpan, bool] | None = None

    def draw(self, ui: Ui, time: float) -> int | None:
        """Returns the mark that is pointed at on the list."""
        if self._scores.spans:
            self._draw_slots(ui, time)
        if not self._scores.glyphs(self._seat.performer):
            ui.heading("Draw on the still copy")
            ui.space()
            draw_tips(ui, _LANGUAGE)
            return None
        pointed = self._draw_marks(ui)
        ui.space()
        if ui.section("sketch-language", "What you can draw", icon="paintbrush"):
            draw_tips(ui, _LANGUAGE)
        return pointed

    def _draw_marks(self, ui: Ui) -> int | None:
        scores, marks, pointed = self._scores, self._workspace.document[MARKS], None
        glyphs = scores.glyphs(self._seat.performer)
        ui.heading("Sketches")
        for key in ui.lines(
            [key for key in glyphs if key in marks], "mark:{}".format, ui.row_height()
        ):
            name, slot = f"mark:{key}", scores.numbers.get(key)
            if ui.row(
                name,
                glyphs[key].meaning,
                "Choose this sketch",
                icon=_icon(marks[key]),
                detail=f"slot {slot}" if slot else "throughout",
                on=key == self._drafting.chosen,
            ):
                self._drafting.chosen = key
            if ui.hovered == name:
                pointed = key
            ui.context_menu(name, partial(self._commands.menu_of, key))
        return pointed

    def _draw_slots(self, ui: Ui, time: float) -> None:
        if not ui.held:  # the scale holds still under a drag
            self._seconds = max(1.3 * (length_of(self._scores.all) or 0.0), LEAST_SHOWN)
        painter, font = Painter(), ui.metrics.font
        ui.heading("Slots")
        mute_width = ui.width_for("12", "volume-xmark")
        ui.reserve(mute_width, font)
        ui.beside()
        ruler = lane = ui.reserve(height=font)
        step = tick_step(self._seconds, ruler.width / (TICK_SPACE * font / 1.5))
        for tick in range(math.ceil(self._seconds / step)):
            x = round(ruler.x + ruler.width * tick * step / self._seconds)
            painter.box(Rect(x, ruler.y, 1, font), theme.EDGE)
            if x + 2.5 * font < ruler.right:
                painter.text(
                    Rect(x + 4, ruler.y, 4 * font, font), f"{tick * step:g} s", theme.FAINT
                )
        for number, span in list(self._scores.spans.items()):
            icon, hint = (
                ("eye-slash", "Play this slot again") if span.muted else ("eye", "Mute this slot")
            )
            if ui.button(
                f"mute:{number}", str(number), hint, icon=icon, on=span.muted, width=mute_width
            ):
                operations.mute_slot(self._workspace.project, number, not span.muted)
            ui.beside()
            lane = self._draw_lane(ui, number, span)
        if time <= self._seconds:
            now = ruler.x + ruler.width * time / self._seconds
            painter.box(Rect(now - 1, ruler.y, 2, lane.bottom - ruler.y), theme.PLAYHEAD)

    def _draw_lane(self, ui: Ui, number: int, span: TimeSpan) -> Rect:
        scores, marks = self._scores, self._workspace.document[MARKS]
        glyphs, painter, font = scores.glyphs(self._seat.performer), Painter(), ui.metrics.font
        names = [
            glyphs[key].subject if key in glyphs else marks[key].joint or "path"
            for key, slot in scores.numbers.items()
            if slot == number and key in marks and marks[key].kind != "group"
        ]
        text = ", ".join(names)
        hint = f"{text}, for {span.seconds:.1f} s. Drag to move it, or its end to stretch it."
        lane = ui.area(f"slot:{number}", hint=hint, text=text, on=not span.muted, kind="lane")
        rect, per_second = lane.rect, lane.rect.width / self._seconds
        left, right = (min(rect.x + at * per_second, rect.right) for at in (span.start, span.end))
        block = Rect(left, rect.y, max(right - left, 2), rect.height)
        face = theme.BUTTON if span.muted else theme.CHOSEN_HOVER if lane.spot else theme.CHOSEN
        painter.box(rect, theme.WELL, ui.metrics.rounding)
        painter.box(block, face, ui.metrics.rounding)
        painter.box(
            Rect(right - 5, rect.y + rect.height / 4, 2, rect.height / 2),
            theme.faded(theme.WHITE, 0.6),
        )
        # The words go wherever there is most room: on the slot, after it or before it.
        after, before = (
            rect._replace(x=right, width=rect.right - right),
            rect._replace(width=left - rect.x),
        )
        is_roomy = block.width > fonts.width_of(text) + font
        room = block if is_roomy else max(block, after, before, key=lambda part: part.width)
        colour = theme.QUIET if span.muted else theme.TEXT
        painter.text(room.inset(font / 2, 0), text, colour, float(room is before))
        if lane.is_held:
            self._drag(lane, number, span, EDGE * font / per_second, ui.press)
        return rect

    def _drag(self, lane: Area, number: int, span: TimeSpan, edge: float, group: object) -> None:
        """`edge` is the seconds at its end that stretch it."""
        if lane.spot is None:
            return
        project, at = (
            self._workspace.project,
            (lane.spot[0] - lane.rect.x) / lane.rect.width * self._seconds,
        )
        if lane.is_pressed:
            self._held = (at, span, at > span.end - min(edge, span.seconds / 2))
        elif self._held:
            began, was, is_stretching = self._held
            by = round((at - began) / STEP) * STEP
            if not by and span == was:
                return
            if is_stretching:
                operations.stretch_slot(
                    project, number, round(max(was.seconds + by, SHORTEST), 3), group
                )
            else:
                operations.move_slot(project, number, round(max(was.start + by, 0.0), 3), group)
