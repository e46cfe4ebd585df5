"""Paths on the floor: drawing one for a strip, and dragging its points afterwards."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Placement, clamp
from vrcanvas.editor.floor_line import FloorLine
from vrcanvas.editor.reaching import Reach, floor_spot
from vrcanvas.editor.shot.bench import ARRANGE, PATH, Bench
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine import RADIUS
from vrcanvas.engine.shots.lanes import FloorPoint
from vrcanvas.engine.shots.operations import routes
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion.routes import FAITHFUL, control_points, curve_through

A_SPOT = 0.3  # metres: a stroke that is shorter is a click
LINE, BEAD = 0.016, 0.06  # radii, in metres
MOST_PATHS = 3  # that show besides the chosen one: those nearest the playhead
SHAKE = {False: 0.02, True: 0.06}  # metres that a press may wander; by `in_air`
RAY_SHAKE = 0.007  # radians, of a controller's aim
COARSEST = 6.0  # times a mouse's stroke
FARTHEST = 4 * RADIUS  # metres from the middle, to which a point can be dragged


class _Held(NamedTuple):
    strip: int
    points: tuple[FloorPoint, ...]
    point: int  # its index
    offset: complex  # from where the ray meets the floor, to the point
    group: object


def _on_floor(points: Array) -> Array:
    return np.column_stack([points, np.full(len(points), 0.01)])


@functools.lru_cache(maxsize=256)
def _curve(points: tuple[FloorPoint, ...]) -> Array:
    return _on_floor(curve_through(np.array(points)))


def _coarseness(stroke: Array, given: ToolInput) -> float:
    """How many times less exact than a mouse's it is. A long, low ray magnifies a hand's shake."""
    x, y, height = given.floor.inward(given.pointer.hand.aim.position)
    squared = float(np.square(stroke - (x, y)).sum(axis=1).max()) + height * height
    return clamp(RAY_SHAKE * squared / max(height, 0.1) / FAITHFUL, 1.0, COARSEST)


class PathTool:
    """It shows the chosen performer's paths, and the chosen strip's points."""

    def __init__(self, bench: Bench, surroundings: Surroundings) -> None:
        self._bench, self._line = bench, FloorLine(surroundings)
        self._held: _Held | None = None
        self._has_moved = False
        self._curves: tuple[object, dict[int, tuple[tuple[FloorPoint, ...], Array]]] = (None, {})
        self._shown: tuple[object, list[Wire]] = (None, [])
        self._drawn: list[Wire] = []
        self.pointed: tuple[int, int] | None = None  # a strip, and the index of one of its points
        self.has_pointer = False

    @property
    def busy(self) -> bool:
        return self._held is not None or self._line.drawing

    def cancel(self) -> None:
        if self._held:
            self._bench.project.abandon(self._held.group)
        self._held = None
        self._line.cancel()

    def _paths(self) -> dict[int, tuple[tuple[FloorPoint, ...], Array]]:
        """By strip: its points, and its curve (n, 3)."""
        bench, mixer = self._bench, self._bench.mixer
        chosen, now = bench.strip_key, bench.now
        state = (mixer.revision, bench.seat.performer, chosen, now // 2)
        if state != self._curves[0] and not mixer.holding_walks:
            own = (
                item
                for lane in mixer.of(bench.seat.performer)
                for item in mixer.strips_on(lane).items()
            )
            near = sorted(
                (key != chosen, abs(strip.start + strip.seconds / 2 - now), key)
                for key, strip in own
                if strip.route and not strip.leader
            )
            points = {key: routes.points_of(mixer, key) for *_, key in near[: MOST_PATHS + 1]}
            self._curves = (state, {key: (at, _curve(at)) for key, at in points.items()})
        return self._curves[1]

    def handle_input(self, given: ToolInput) -> None:
        bench, self.pointed, self._drawn = self._bench, None, []
        self.has_pointer = self.busy or bench.mode == PATH
        if bench.mode == PATH:
            self._draw(given)
        elif self._held:
            self._drag(given, self._held)
        elif (
            given.free
            and given.pointer.hand.tracked
            and not given.pointer.on_panel
            and not bench.thing
        ):
            self._point_at(given)

    def _draw(self, given: ToolInput) -> None:
        bench, key = self._bench, self._bench.strip_key
        if key is None:
            bench.mode = ARRANGE
            return
        if not given.pointer.on_panel:
            when = f" at {bench.time_text(bench.arrives_at)}" if bench.arrives_at else ""
            bench.seat.hint = (
                f"Draw their path on the floor, or click the spot that they are to reach{when}."
            )
        is_finished = self._line.handle_input(given)
        self._drawn = self._line.wires(given)
        if is_finished:
            stroke, self._line.points = np.array(self._line.points), []
            is_spot = np.ptp(stroke, axis=0).max() < A_SPOT
            coarseness = _coarseness(stroke, given) if bench.seat.in_air else 1.0
            kept = stroke[:1] if is_spot else control_points(stroke / coarseness) * coarseness
            points = [(x, y) for x, y in kept.tolist()]
            bench.mode = ARRANGE
            with bench.telling():
                routes.set_path(bench.mixer, key, points, bench.arrives_at, bench.reach)

    def _spot(self, given: ToolInput) -> complex | None:
        aim = given.floor.relative(given.pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if given.pointer.hand.tracked else None
        return complex(*spot) if spot and math.hypot(*spot) < FARTHEST else None

    def _point_at(self, given: ToolInput) -> None:
        bench, reach = self._bench, Reach(given.pointer, given.floor, self._bench.seat.in_air)
        for key, (points, curve) in self._paths().items():
            first = 1 if bench.mixer.start_of(key) else 0  # it begins where the last strip ends
            index = reach.pick(_on_floor(np.array(points[first:])), BEAD)
            along = reach.pick(curve, 2 * LINE) if index is None else None
            if index is None and along is None:
                continue
            self.has_pointer, bench.seat.hint = True, "Drag to bend the path here."
            if index is not None:
                self.pointed = (key, index := index + first)
                bench.seat.hint = (
                    "Drag this point of the path. Dropped on the next, or with Delete, it goes."
                )
            elif given.pointer.pressed:
                passed = [
                    int(np.linalg.norm(curve[:, :2] - point, axis=1).argmin())
                    for point in points[1:-1]
                ]
                index = 1 + sum(at <= (along or 0) for at in passed)
                x, y, _ = curve[along].tolist()
                points = (*points[:index], (x, y), *points[index:])
            if (
                given.pointer.pressed
                and index is not None
                and (spot := self._spot(given)) is not None
            ):
                bench.choose_strips([key])
                self._held = _Held(key, points, index, complex(*points[index]) - spot, object())
                self._has_moved = False
            return

    def _drag(self, given: ToolInput, held: _Held) -> None:
        bench, (key, points, index, offset, group) = self._bench, held
        if key not in bench.mixer.strips or not given.pointer.down:
            self._held = None
            if key in bench.mixer.strips and self._has_moved:
                now = routes.points_of(bench.mixer, key)
                neighbours = (*now[max(index - 1, 0) : index], *now[index + 1 : index + 2])
                if any(math.dist(now[index], other) < 2 * BEAD for other in neighbours):
                    self.remove_point(key, index, group)
        elif (spot := self._spot(given)) is not None:
            spot += offset
            self._has_moved = (
                self._has_moved or abs(spot - complex(*points[index])) > SHAKE[bench.seat.in_air]
            )
            moved = (*points[:index], (spot.real, spot.imag), *points[index + 1 :])
            if self._has_moved and routes.length_of(moved) > routes.SHORTEST_PATH:
                routes.change_route(bench.mixer, key, group, points=moved)

    def remove_point(self, key: int, index: int, group: object = None) -> None:
        """A path keeps its two ends."""
        points = routes.points_of(self._bench.mixer, key)
        if len(points) > 2:
            routes.change_route(
                self._bench.mixer, key, group, points=points[:index] + points[index + 1 :]
            )

    def _wires_of_paths(self, floor: Placement, chosen: int | None) -> Iterator[Wire]:
        for key, (points, curve) in self._paths().items():
            beads = _on_floor(np.array(points))
            yield Wire(floor, curve, LINE, "guide" if key == chosen else "left faint", True)
            yield Wire(floor, beads, BEAD if key == chosen else BEAD / 2, "handle")
            if self.pointed and self.pointed[0] == key:
                yield Wire(floor, beads[self.pointed[1] :][:1], 1.2 * BEAD, "chosen")

    def wires(self, floor: Placement) -> list[Wire]:
        self._paths()
        chosen = self._bench.strip_key
        if (state := (self._curves[0], floor, chosen, self.pointed)) != self._shown[0]:
            self._shown = (state, list(self._wires_of_paths(floor, chosen)))
        return self._drawn + self._shown[1]
