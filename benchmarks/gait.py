"""A herd of 100, all different, beside 100 animals who play clips; and frames."""

from collections.abc import Iterator

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, best_times, versus
from tools import riding
from tools.scripted import Hands
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.instruments.gait import blend, herd, jobs
from vrcanvas.instruments.gait.blend import Settings
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.shape import PRESETS
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance

ANIMALS, FRAMES = 100, 30


def _herd() -> Result:
    """Each side ends with every joint's place in the world."""
    horse, table = jobs.animal(PRESETS["horse"]), blend.table(Library().twelve())
    rows = np.random.default_rng(0).uniform(
        (0, -50, -50, -50, 0.3, -1), (20, 50, 50, 50, 2, 1), (ANIMALS, 6)
    )
    settings = [Settings(*row) for row in rows.tolist()]
    animals, casts = herd.Herd(horse.build, settings), (Cast(), Cast())
    live, *played = (
        Act(clip, horse.act.body, (0.0, 0.0, 0.0), 0.0, grounded=True)
        for clip in (
            animals.poses,
            *(herd.cycles(horse.build, table, setting, 1, 60, False) for setting in settings),
        )
    )

    def ours() -> None:
        for _ in range(FRAMES):
            animals.advance(table, 1 / 90)
            casts[0].pose([Showing(live, one, Stance(one)) for one in range(ANIMALS)])

    def clips() -> None:
        for frame in range(FRAMES):
            casts[1].pose([Showing(act, frame / 90, Stance(i)) for i, act in enumerate(played)])

    times = best_times(ours, clips, rounds=7)
    return versus("herd_of_100", times[0] / FRAMES, times[1] / FRAMES, 0.1)


def _gather(hands: Hands) -> None:
    hands.use("gait")
    while not riding.gait_of(hands).can_keep:
        hands.wait(0.1)
    for _ in range(5):
        hands.click("add-herd")
    hands.click("/gait/by-speed")
    hands.click("reins")


def _ride(hands: Hands) -> None:
    hands.target = None
    for side in (1, -1):
        riding.rein(hands, "right", [((0.07 * side, 0.1 * side, 0), 2.0), ((0, 0, 0), 6.0)])


def run() -> Iterator[Result]:
    yield _herd()
    contents = [CLIPS.change(1, prepare(builtin.clips()[0])), PERFORMERS.change(2, Stance())]
    yield from frames.measure("gait", contents, _ride, before=_gather)
