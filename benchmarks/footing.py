"""What fitting feet to scenery adds to a frame, beside the same walkers on a bare floor."""

import time
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.measure import Result, within
from vrcanvas.engine import scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.stage import Stage
from vrcanvas.motion import builtin, footfalls, splice
from vrcanvas.motion.stance import Stance

WALKERS, FRAMES, ROUNDS = 10, 120, 7


def _frame_time(with_steps: bool) -> float:
    """CPU seconds, at best. Each walker climbs a flight of their own."""
    act, stage = prepare(builtin.clips()[0]), Stage()
    stage.marks = {key: Stance(2.0 * key, 0.0) for key in range(WALKERS)}
    if with_steps:
        steps = scenery.built_in("steps")
        flights = [scenery.Prop(steps, Stance(mark.x, 0.0, 3.14)) for mark in stage.marks.values()]
        stage.props = {WALKERS: flights[0]}  # posing the others is no part of the feet's cost
        stage.ground = scenery.Ground(flights)
    best = float("inf")
    for _ in range(ROUNDS):
        began = time.thread_time()
        for frame in range(FRAMES):
            layer = ClipLayer(act, frame / 60)
            stage.pose(dict.fromkeys(stage.marks, layer), {}, 1 / 60, 1 / 60)
        best = min(best, (time.thread_time() - began) / FRAMES)
    return best


def run() -> Iterator[Result]:
    bare, on_steps = _frame_time(False), _frame_time(True)
    added = within("feet_of_10_on_steps", 1e3 * (on_steps - bare), 1.0, "ms")
    yield added._replace(detail=f"{added.detail}, beside {1e3 * bare:.3g} ms on a bare floor")
    walk = builtin.clips()[0]
    minute = splice.repeated(walk, round(60 / walk.duration))
    times = []
    for clip in (replace(minute) for _ in range(ROUNDS)):
        began = time.thread_time()
        footfalls.of(clip, 0, clip.frames - 1)
        times.append(time.thread_time() - began)
    yield within("footfalls_of_a_minute", 1e3 * min(times), 8.0, "ms")
