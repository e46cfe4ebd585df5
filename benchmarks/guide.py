"""Building a motion graph beside a bare all-pairs product, its memory, and choosing an action."""

import multiprocessing
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, best_times, versus, within
from tools import guiding
from tools.scripted import Hands
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.instruments.guide.choosing import Manner, Pull, choose
from vrcanvas.instruments.guide.repertoire import LIMBS, repertoire
from vrcanvas.motion import builtin
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.graph import building, distance
from vrcanvas.motion.graph.study import MOST_POINTS
from vrcanvas.motion.stance import Stance


def _takes(total: int) -> list[Clip]:
    """Walks, runs and turns, each at its own uneven pace. Steps are the shortest actions."""
    dice, stock = np.random.default_rng(0), builtin.clips()[1:4]
    takes: list[Clip] = []
    while (left := total - sum(take.frames for take in takes)) > 0:
        clip = stock[len(takes) % 3]
        frames = np.cumsum(dice.uniform(0.8, 1.2) + dice.normal(0, 0.03, 2 * clip.frames))
        take = clip.sampled(frames[frames < clip.frames - 1][:left])
        takes.append(replace(take, name=f"take {len(takes)}"))
    return takes


def _large() -> tuple[float, float, float]:
    """In a process of its own: its peak MB, and the build's and the slowest choice's ms."""
    import resource  # which Windows does not have

    takes, began = _takes(60_000), time.perf_counter()
    graph = building.build(takes)
    seconds, peak = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    moves, dice, times = repertoire(graph, graph.clip), np.random.default_rng(1), []
    firsts = max(graph.leaving.values(), key=len)
    for round_ in range(60):
        pulls = [Pull(limb, np.cumsum(dice.normal(0, 0.1, (30, 3)), axis=0)) for limb in (0, 3)]
        manner = Manner(depth=4, curved=round_ % 2 == 1)
        times += best_times(partial(choose, moves, firsts, pulls, manner), rounds=3)
    return peak / 1024, 1e3 * seconds, 1e3 * max(times)


def _pulls(hands: Hands) -> None:
    dice = np.random.default_rng(2)
    hands.click("record")
    for round_ in range(14):
        x, y, z = dice.uniform((-0.6, -0.6, 0), (0.6, 0.6, 0.7)).tolist()
        guiding.pinch(hands, LIMBS[round_ % 4])
        guiding.draw_out(hands, [(x, y, z)], frames=45)
        guiding.let_go(hands)
        hands.wait(0.4)
    hands.click("record")


def run() -> Iterator[Result]:
    takes = _takes(6000)
    bare = np.random.default_rng(0).random((6000, distance.SAMPLES * MOST_POINTS * 3), np.float32)
    other = bare.T.copy()
    ours, product = best_times(lambda: building.build(takes), lambda: bare @ other, rounds=4)
    yield versus("graph_build", ours, product, round(1 / 3, 2))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        megabytes, built, chosen = pool.apply(_large)
    memory = within("graph_memory", megabytes, 2000, "MB")
    yield memory._replace(detail=f"{memory.detail}, built in {built / 1e3:.2g} s")
    yield within("graph_choice", chosen, 1, "ms")
    contents = [CLIPS.change(key, prepare(clip)) for key, clip in enumerate(builtin.clips(), 1)]
    contents.append(PERFORMERS.change(100, Stance()))
    yield from frames.measure("guide", contents, _pulls, before=lambda hands: hands.use("guide"))
