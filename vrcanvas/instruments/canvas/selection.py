"""A path along joined curves: dragging one out, and the motion that it stands for."""

import bisect
import functools
from collections.abc import Iterator, Mapping, Sequence

from vrcanvas.engine.choice import Span
from vrcanvas.instruments.canvas.curve import Curve, Point, nearest
from vrcanvas.instruments.canvas.graph import CurveGraph, Spot
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.splice import Entry

# A millimetre along the path costs this much against one of distance from the pointer, so the
# drag stays on its own strand where a curve crosses itself, yet keeps up with a fast hand.
STICKINESS = 0.06
LOOK_AHEAD = 3  # curves that the pointer may skip between two frames


def frame_at(clip: Clip, share: float) -> int:
    return round(share * (clip.frames - 1))


class SelectionDrag:
    """A selection being dragged from an anchor, with or against the arrows."""

    def __init__(self, graph: CurveGraph, anchor: Spot) -> None:
        self._curves, self._anchor = graph.curves, anchor
        self._neighbours = functools.cache(graph.neighbours)
        self._path: tuple[int, ...] = (anchor.curve,)
        self._forwards = True
        self._along = 0.0  # millimetres from the anchor to the head; negative against the arrows
        self.head = anchor

    def follow(self, point: Point) -> None:
        def cost(route: tuple[tuple[int, ...], bool]) -> tuple[float, float, float]:
            path, forwards = route
            curve, origin = self._curves[path[-1]], self._origin(path, forwards)
            home = (self._along - origin) / curve.length
            share, value = nearest(curve.points, *point, home, STICKINESS * curve.length)
            return value, share, origin + share * curve.length

        self._path, self._forwards = route = min(self._routes(), key=cost)
        _, share, self._along = cost(route)
        self.head = Spot(self._path[-1], share)
        if len(self._path) == 1:
            self._forwards = share >= self._anchor.share

    def _origin(self, path: tuple[int, ...], forwards: bool) -> float:
        """Where the last curve of a path begins, measured like `_along`."""
        lengths = [self._curves[key].length for key in path]
        beyond = sum(lengths[:-1]) if forwards else -sum(lengths[1:])
        return beyond - self._anchor.share * lengths[0]

    def _routes(self) -> Iterator[tuple[tuple[int, ...], bool]]:
        """The path itself, each way of backing up along it, and each way of going on."""
        for count in range(len(self._path), 0, -1):
            yield self._path[:count], self._forwards
        forks = [(self._path[:count], self._forwards) for count in range(1, len(self._path) + 1)]
        frontier = [*forks[-2:], (self._path[:1], not self._forwards)]
        for _ in range(LOOK_AHEAD):
            frontier = [
                ((*path, key), forwards)
                for path, forwards in frontier
                for key in self._neighbours(path[-1], forwards)
                # Only the first curve may come again, which closes a cycle and ends the path.
                if key not in path[1:] and path[0] not in path[1:]
            ][:32]
            yield from frontier

    def spans(self, snap: float) -> tuple[Span, ...]:
        """The selection in playing order. Ends within `snap` millimetres of a curve's go to it."""
        path, ends = self._path, (self._anchor.share, self.head.share)
        if not self._forwards:
            path, ends = path[::-1], ends[::-1]
        again = len(path) > 1 and path[0] == path[-1]
        if again and (ends[0] - ends[1]) * self._curves[path[0]].length < 2 * snap:
            return tuple(Span(key, 0.0, 1.0) for key in path[:-1])
        spans = []
        for index, key in enumerate(path):
            near = min(snap / self._curves[key].length, 0.1)
            first = ends[0] if index == 0 and ends[0] > near else 0.0
            last = ends[1] if index == len(path) - 1 and ends[1] < 1 - near else 1.0
            if last - first > near or len(path) == 1:
                spans.append(Span(key, first, last))
        return tuple(spans)


def is_cycle(curves: Mapping[int, Curve], spans: Sequence[Span]) -> bool:
    whole = all(span[1:] == (0, 1) for span in spans)
    return whole and curves[spans[-1].curve].end == curves[spans[0].curve].start


def spot_at(
    spans: Sequence[Span], durations: Sequence[float], entries: Sequence[Entry], time: float
) -> Spot:
    """Where on the canvas a time in the spliced selection comes from."""
    index = max(bisect.bisect_right(entries, time, key=lambda entry: entry.at) - 1, 0)
    part = index % len(spans)  # a cycle comes back to its first
    span, entry, duration = spans[part], entries[index], durations[part]
    share = span.first + (entry.in_part + time - entry.at) / duration if duration else span.first
    return Spot(span.curve, min(share, span.last))
