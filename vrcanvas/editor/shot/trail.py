"""The way that one point of a performer goes, round the playhead."""

import numpy as np

from vrcanvas.controls.space import Vector
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.performance import Performance
from vrcanvas.kernels import Array

SPAN = 1.5  # seconds on each side
MOST_SAMPLES = 45  # on each side
AT_ONCE = 3  # poses in a frame; more would make it late


class PointTrail:
    """After an edit its points are made again a few at a time, from the playhead outwards."""

    def __init__(self) -> None:
        self._of: object = None
        self._performance: Performance | None = None
        self._places: dict[float, Vector] = {}  # by time, as seen from the performer's mark
        self._fresh: set[float] = set()

    def follow(
        self, performance: Performance, point: int, now: float, fps: float, key_times: list[float]
    ) -> tuple[Array, dict[float, Vector]]:
        """Returns its line (n, 3), and where it is at each of the keys that are near."""
        if (performance.rig, point) != self._of:
            self._of, self._places = (performance.rig, point), {}
        if performance != self._performance:
            self._performance, self._fresh = performance, set()
        step = -(-SPAN * fps // MOST_SAMPLES) / fps
        first, last = (round(max(now + way * SPAN, 0.0) / step) for way in (-1, 1))
        keyed = [time for time in key_times if abs(time - now) <= SPAN]
        times = sorted({*(round(index * step, 6) for index in range(first, last + 1)), *keyed})
        stale = sorted({*times} - self._fresh, key=lambda time: abs(time - now))
        for time in stale[:AT_ONCE]:
            world = limbs.world_of(performance.rig, performance.beneath(time)[0])
            self._places[time] = limbs.point_in(performance.rig, world, point).position
            self._fresh.add(time)
        self._places = {time: self._places[time] for time in times if time in self._places}
        self._fresh &= self._places.keys()
        beads = {time: self._places[time] for time in keyed if time in self._places}
        return np.array(list(self._places.values())).reshape(-1, 3), beads
