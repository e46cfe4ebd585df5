"""The first-run tour. Each step ends when the user has done it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from vrcanvas.controls.parameters import TOUR
from vrcanvas.editor.widgets import Ui
from vrcanvas.engine.panels import BUTTON, GAP, Rect, Widget
from vrcanvas.engine.records import CLIPS, TAKES, TRACKS
from vrcanvas.instruments.canvas.records import CURVES

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

SKIP, LINGER = 130.0, 1.2  # the button's width; seconds for which a step shows at least


class TourStep(NamedTuple):
    """One instruction of the tour, and how to tell that it has been followed."""

    text: str
    tally: Callable[[Studio], float]  # it is done when this has grown
    widgets: tuple[str, ...] = ()  # the last of these that shows is ringed
    in_vr: str = ""  # other words, for controllers


def _joins(studio: Studio) -> int:
    curves = studio.workspace.document[CURVES].values()
    starts = {curve.start for curve in curves}
    return sum(curve.end in starts for curve in curves)


def _played(studio: Studio) -> bool:
    moved = any(
        pointer.gripping or (pointer.down and not pointer.on_panel)
        for pointer in studio.pointers.values()
    )
    return moved and studio.tracks.has_hands


TOUR_STEPS = (
    TourStep(
        "Click a motion on the left, then drag a line on the sheet. That line is the motion.",
        lambda s: len(s.workspace.document[CURVES]),
        ("tab:clips", "clip:walk"),
        "Point at a motion and pull the trigger. Then hold the trigger and draw on the sheet.",
    ),
    TourStep(
        "Move along your line, without pressing. The performer follows you, frame by frame.",
        lambda s: bool(s.easel.marks.hover and 0.2 < s.easel.marks.hover.share < 0.8),
        ("tab:clips",),
    ),
    TourStep(
        "Choose another motion, and draw on from the first line's arrowhead.",
        _joins,
        ("tab:clips", "clip:jump"),
    ),
    TourStep(
        "Drag along both lines. They play as one motion.",
        lambda s: len(s.casting.spans) > 1,
        ("tab:clips",),
    ),
    TourStep(
        "Press To palette to keep it. Every other instrument can then use it.",
        lambda s: len(s.workspace.document[CLIPS]),
        ("keep",),
    ),
    TourStep(
        "Now be a puppeteer: open Tracks, press + Track, and choose Arms.",
        lambda s: len(s.workspace.document[TRACKS]),
        ("tab:tracks", "add-track", "pick:puppet:Arms"),
    ),
    TourStep(
        "Drag on the stage, and the arms follow.",
        _played,
        ("tab:tracks",),
        "Grip, and move your hands. Raise a controller and look at it to see its buttons.",
    ),
    TourStep(
        "Press Record, perform after the count, and press Stop.",
        lambda s: len(s.workspace.document[TAKES]),
        ("tab:tracks", "record"),
    ),
    TourStep(
        "That is the tour. Try Guide, Sketch, Gait and Show: this line always says what to do.",
        lambda s: s.tab in s.instruments,
        ("tab:guide",),
    ),
)


class Tour:
    """Leads a new user through the studio, one instruction at a time."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._workspace = studio, studio.workspace
        self.number: int | None = None  # of its step, from 0
        self._least, self._began, self._done = 0.0, 0.0, False

    def start(self) -> None:
        self._studio.dialog = None
        self._studio.choose_tab("clips")
        self._turn_to(0)

    def _turn_to(self, number: int | None) -> None:
        self.number = None if number == len(TOUR_STEPS) else number
        if self.number is None:
            self._workspace.set_value(TOUR, False)
        else:
            self._least = TOUR_STEPS[self.number].tally(self._studio)
            self._began, self._done = self._workspace.time, False

    def draw(self, ui: Ui, line: Rect) -> bool:
        """In the place of the hint `line`. Returns whether it is showing."""
        if self.number is None or self._studio.booth.locked:
            return False
        step, workspace = TOUR_STEPS[self.number], self._workspace
        count = step.tally(self._studio)
        self._done, self._least = self._done or count > self._least, min(count, self._least)
        words = (workspace.in_air and step.in_vr) or step.text
        text = line._replace(width=line.width - SKIP - GAP)
        ui.show("tour", text, f"{self.number + 1} of {len(TOUR_STEPS)}. {words}")
        places = {widget.name: widget.rect for widget in ui.panel.widgets if not widget.on}
        if ringed := [places[name] for name in step.widgets if name in places]:
            ui.panel.overlay.append(Widget("ring", ringed[-1]))
        skip = Rect(line.x + line.width - SKIP, line.y + line.height - BUTTON + 4, SKIP, BUTTON - 4)
        if ui.button("end-tour", skip, "End tour"):
            self._turn_to(None)
        elif self._done and workspace.time > self._began + LINGER and not ui.pointer.down:
            self._turn_to(self.number + 1)
        return True
