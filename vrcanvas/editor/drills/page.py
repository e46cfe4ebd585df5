"""The Drills page: the list, and then one drill's instructions, meters and score."""

from collections.abc import Sequence
from functools import partial

from imgui_bundle import imgui

from vrcanvas.controls.space import clamp
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.drills import wording
from vrcanvas.editor.drills.attempt import Attempt, DrillPhase
from vrcanvas.editor.drills.drill import GAMEPAD, MOUSE, Drill
from vrcanvas.editor.drills.lesson import Lesson
from vrcanvas.editor.drills.scoring import Verdict
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect

LARGE = 3.0  # times other text, of the count and the score
_GRADES = {"good": theme.GOOD_HOVER, "fair": theme.SELECTION, "poor": theme.PLAYHEAD}
_SIDES = {"left": theme.LEFT, "right": theme.RIGHT, "centre": theme.GOOD_HOVER}
_INPUTS = {MOUSE: "Play it with the mouse", GAMEPAD: "Play it with the gamepad"}


def _large(ui: Ui, kind: str, text: str, colour: int) -> None:
    rect = ui.reserve(height=1.1 * LARGE * ui.metrics.font)
    ui.list_item(kind, text)
    imgui.push_font(None, LARGE * ui.metrics.font)
    Painter().text(rect, text, colour, 0.5)
    imgui.pop_font()


def _labelled_well(ui: Ui, label: str, colour: int = theme.QUIET) -> Rect:
    line, painter = ui.reserve(height=1.2 * ui.metrics.font), Painter()
    words = 7 * ui.metrics.font
    painter.text(line._replace(width=words), label, colour)
    well = Rect(line.x + words, line.y, line.width - words, line.height)
    painter.box(well, theme.WELL, well.height / 2)
    return well


def _bar(ui: Ui, label: str, share: float, colour: int) -> None:
    well = _labelled_well(ui, label).inset(3, 3)
    width = well.height + clamp(share, 0, 1) * (well.width - well.height)
    Painter().box(well._replace(width=width), colour, well.height / 2)


def _draw_aspects(ui: Ui, attempt: Attempt) -> None:
    """For each, the ghost as a pale band, and the user as a dot to keep inside it."""
    painter, every = Painter(), attempt.shown.frames.values * attempt.rubric.weights
    lows, highs = every.min(axis=0), every.max(axis=0)
    span, worst = 1.5 * float((highs - lows).max()), attempt.meter.worst
    for index, aspect in enumerate(attempt.drill.aspects):
        is_off = (
            worst is not None
            and aspect.label == worst.label
            and attempt.phase is DrillPhase.PLAYING
        )
        well = _labelled_well(ui, aspect.label, theme.SELECTION if is_off else theme.QUIET)
        radius, middle = well.height / 2, float(lows[index] + highs[index]) / 2
        ghost, own = (
            clamp((float(frame.values[index]) * aspect.weight - middle) / span, -0.5, 0.5)
            * (well.width - 4 * radius)
            + well.centre[0]
            for frame in (attempt.ghost, attempt.own)
        )
        band = Rect(ghost - 2 * radius, well.y, 4 * radius, well.height)
        painter.box(band, theme.faded(theme.TEXT, 0.35), radius)
        painter.dot((own, well.centre[1]), 0.7 * radius, _SIDES[aspect.side])


class DrillsPage(Dialog):
    """It has the stage to itself while it is open."""

    title, icon = "Drills", "graduation-cap"

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson

    @property
    def size(self) -> tuple[float, float]:  # type: ignore[override]
        return 27, 4.8 if self.lesson.drill else 5.6

    def key(self, name: str) -> None:
        attempt = self.lesson.attempt
        if name in ("space", "enter") or (name == "escape" and attempt and attempt.is_under_way):
            self.lesson.go()
        elif name == "escape":
            self.close()
        elif attempt:
            attempt.practice.press(name)

    def buttons(self) -> Sequence[Button]:
        return ()

    def draw(self, ui: Ui) -> None:
        if drill := self.lesson.drill:
            self._draw_drill(ui, drill)
        else:
            self._draw_list(ui)

    def _draw_list(self, ui: Ui) -> None:
        lesson = self.lesson
        if lesson.problem:
            ui.warning(lesson.problem)
        elif not ui.is_floating:
            ui.note(
                "Follow a ghost for twenty seconds, and get a score. Your project is left as it is."
            )
        with ui.table("courses", (1,) * (len(lesson.courses) if ui.is_floating else 1)):
            for course in lesson.courses:
                ui.cell()
                ui.heading(course.title)
                for drill in course.drills:
                    best = lesson.bests.get(drill.name)
                    if ui.row(
                        f"drill:{drill.name}",
                        drill.title,
                        drill.about,
                        icon=course.icon,
                        detail="" if best is None else f"Best {best}",
                        below="" if ui.is_floating else drill.about,
                    ):
                        lesson.choose(drill)

    def _draw_drill(self, ui: Ui, drill: Drill) -> None:
        lesson, attempt = self.lesson, self.lesson.attempt
        course = next(course for course in lesson.courses if drill in course.drills)
        number = f"{course.drills.index(drill) + 1} of {len(course.drills)}"
        ui.title(drill.title, course.icon, f"{course.title}, {number}")
        if lesson.problem:
            ui.warning(f"{lesson.problem} Try another drill, or another performer.")
        elif attempt and attempt.verdict:
            self._draw_verdict(ui, attempt.verdict)
        else:
            ui.text(drill.instructions[lesson.device], kind="instructions")
        ui.space()
        self._draw_buttons(ui, attempt)
        if attempt is None and not lesson.problem:
            ui.note("Getting the ghost ready…")
        elif attempt and not ui.is_floating:
            self._draw_meters(ui, attempt)

    def _draw_verdict(self, ui: Ui, verdict: Verdict) -> None:
        lesson, colour = self.lesson, _GRADES[wording.grade(verdict.score / 100)]
        _large(ui, "score", str(verdict.score), colour)
        words = wording.against_the_best(verdict.score, lesson.best_before, lesson.is_slow)
        Painter().text(ui.reserve(height=ui.metrics.font), words, theme.QUIET, 0.5)
        ui.list_item("best", words)
        ui.text(verdict.advice, kind="advice")

    def _draw_buttons(self, ui: Ui, attempt: Attempt | None) -> None:
        lesson = self.lesson
        if attempt and attempt.is_under_way:
            ui.buttons(Button("drill-stop", "Stop", "Give up this try", lesson.go, icon="stop"))
            return
        start = Button("drill-start", "Start", "Count in, and be scored", lesson.go, icon="play")
        if attempt and attempt.verdict:
            start = start._replace(label="Again", icon="rotate-right")
        speed = Button("drill-speed", "Slower", "Slow the ghost down", lesson.change_speed)
        if lesson.is_slow:
            speed = speed._replace(label="Full speed", hint="Put the ghost back to its own pace")
        following = lesson.following
        go_on = partial(lesson.choose, following)
        hint = f"Go on to {following.title}" if following else "This is the last"
        ui.buttons(
            start._replace(kind="primary", enabled=attempt is not None),
            speed._replace(enabled=attempt is not None),
            Button("drill-next", "Next", hint, go_on, enabled=following is not None),
            Button("drill-list", "All drills", "Choose another", partial(lesson.choose, None)),
        )
        if lesson.has_a_gamepad and (chosen := ui.options("input", _INPUTS, lesson.device)):
            lesson.prefers_gamepad = chosen == GAMEPAD

    def _draw_meters(self, ui: Ui, attempt: Attempt) -> None:
        ui.space()
        ui.heading("Keep each dot in the ghost's band")
        _draw_aspects(ui, attempt)
        ui.space()
        if attempt.phase is DrillPhase.COUNTING:
            _large(ui, "count", str(attempt.count), theme.SELECTION)
        elif attempt.phase is DrillPhase.PLAYING:
            nearness = attempt.meter.nearness
            _bar(ui, "How near", nearness, _GRADES[wording.grade(nearness)])
            _bar(ui, "Time", attempt.time / attempt.seconds, theme.CHOSEN)
