"""The stretch of time that one seat's timeline shows, and what a drag along it snaps to."""

import bisect
import math
from collections.abc import Collection

from vrcanvas.controls.parameters import METRONOME, SNAP
from vrcanvas.controls.space import clamp
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.shots.records import lanes_in

LEAST_SHOWN, GROWTH = 8.0, 1.25  # seconds; and the steps by which that grows
SPARE = 1.04  # times the shot's length, so that its end can be taken hold of
FEWEST_FRAMES = 8
ZOOM = 1.5  # for each press or notch
PULL = 0.5  # lines' heights within which a time snaps


class TimeAxis:
    """It shows the whole shot, until the user zooms in. Then it turns like a page."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.rect = Rect(0, 0, 1, 1)  # the ruler's place; every lane is as wide
        self.start, self.length = 0.0, LEAST_SHOWN
        self.whole = LEAST_SHOWN
        self._is_fitted = True
        self._time = 0.0  # the playhead's, when it was last followed
        self._content: tuple[object, float] = (None, 0.0)

    def _end_of_content(self) -> float:
        """Muted strips count, and so do those of performers who play something else."""
        mixer = self._bench.mixer
        if self._content[0] != mixer.revision:
            lanes = [key for owner in mixer.lanes for key in mixer.of(owner)]
            unheard = (key for key in lanes if key not in mixer.heard)
            ends = [strip.end for key in unheard for strip in mixer.strips_on(key).values()]
            self._content = (mixer.revision, max([mixer.end_of(lanes), *ends]))
        return self._content[1]

    def follow(self) -> None:
        """While nothing is pressed."""
        bench = self._bench
        time, span = max(bench.transport.time, 0.0), bench.transport.span or (0.0, 0.0)
        needed = max(SPARE * max(self._end_of_content(), bench.tracks.seconds, span[1]), time)
        steps = math.ceil(math.log(max(needed / LEAST_SHOWN, 1.0), GROWTH))
        self.whole = LEAST_SHOWN * GROWTH**steps
        if self._is_fitted:
            self.start, self.length = 0.0, self.whole
        elif time != self._time and not self.start <= time <= self.end:
            self.start = max(time - 0.05 * self.length, 0.0)
        self._time = time

    @property
    def end(self) -> float:
        return self.start + self.length

    @property
    def scale(self) -> float:
        """Units of the surface in a second."""
        return self.rect.width / self.length

    def across(self, time: float) -> float:
        """It may be beyond either end."""
        return self.rect.x + (time - self.start) * self.scale

    def time_at(self, across: float) -> float:
        return self.start + (across - self.rect.x) / self.scale

    def between(self, first: float, last: float, line: Rect) -> Rect:
        """As much of it as shows."""
        left, right = (clamp(self.across(t), self.rect.x, self.rect.right) for t in (first, last))
        return Rect(left, line.y, right - left, line.height)

    def magnify(self, factor: float, about: float | None = None) -> None:
        """About a time, which is the playhead's unless told. A factor of 0 shows everything."""
        if not factor:
            self._is_fitted = True
            return
        about = clamp(self._time if about is None else about, self.start, self.end)
        length = clamp(self.length / factor, FEWEST_FRAMES / self._bench.mixer.fps, 8 * self.whole)
        self.start = max(about - (about - self.start) * length / self.length, 0.0)
        self.length, self._is_fitted = length, False

    def show(self, first: float, last: float) -> None:
        """With a margin on each side."""
        margin = max(0.15 * (last - first), FEWEST_FRAMES / self._bench.mixer.fps)
        self.start = max(first - margin, 0.0)
        self.length, self._is_fitted = last + margin - self.start, False

    def pan(self, seconds: float) -> None:
        self.start = clamp(
            self.start + seconds, 0.0, max(self.whole - 0.1 * self.length, self.start)
        )
        self._is_fitted = False


class Snapping:
    """Brings a drag to whole frames, and to the playhead, markers and other strips' ends."""

    def __init__(
        self, bench: Bench, axis: TimeAxis, font: float, dragged: Collection[int] = ()
    ) -> None:
        mixer, value = bench.mixer, bench.workspace.value
        self._bench, self._pull, self._times = bench, PULL * font / axis.scale, []
        self._beat = bench.transport.beat if value(SNAP) and value(METRONOME) else 0.0
        self.held_at: float | None = None  # the time that it has snapped to
        if value(SNAP):
            lanes, shot = lanes_in(bench.workspace.document), mixer.shot
            strips = (
                s for key, s in mixer.strips.items() if key not in dragged and s.lane in lanes
            )
            ends = [time for strip in strips for time in (strip.start, strip.end)]
            marks = [marker.time for marker in shot.markers]
            self._times = sorted({bench.now, shot.first, shot.last or 0.0, *marks, *ends})

    def _nearest(self, time: float) -> float:
        index = bisect.bisect(self._times, time)
        near = self._times[max(index - 1, 0) : index + 1]
        near += [round(time / self._beat) * self._beat] if self._beat else []
        return min(near, key=lambda other: abs(other - time), default=math.inf)

    def shift(self, edges: Collection[float], seconds: float) -> float:
        """How far some edges go that have been dragged by so much. The first lands on a frame."""
        pulls = [(self._nearest(edge + seconds), edge) for edge in edges]
        goal, edge = min(pulls, key=lambda pull: abs(pull[0] - pull[1] - seconds))
        self.held_at = goal if abs(goal - edge - seconds) < self._pull else None
        if self.held_at is not None:
            return goal - edge
        first = next(iter(edges))
        return self._bench.mixer.on_frame(first + seconds) - first
