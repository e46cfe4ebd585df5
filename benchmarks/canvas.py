"""Picking among many curves, and the frame budget with poses and a live region."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, best_times
from tools.scripted import Hands, loop
from vrcanvas.document.tables import Change
from vrcanvas.engine.figure import Figure, pose_of
from vrcanvas.instruments.canvas.elements import Region
from vrcanvas.instruments.canvas.graph import CurveGraph
from vrcanvas.instruments.canvas.records import FIGURES, REGIONS

PICKS = 2000
MIDDLE = (350.0, 120.0)  # of the region, on the canvas


def _picking() -> Result:
    def picker(count: int) -> Callable[[], None]:
        graph = CurveGraph(frames.curves(count))
        corners = np.array([curve.box for curve in graph.curves.values()])
        low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
        points = np.random.default_rng(1).uniform(low, high, (PICKS, 2)).tolist()

        def pick() -> None:
            for x, y in points:
                graph.pick((x, y), 18.0)
                graph.node((x, y), 26.0)

        return pick

    few, many = (1e6 * time / PICKS for time in best_times(picker(500), picker(5000), rounds=9))
    detail = f"{many:.1f} µs with 5,000 curves against {few:.1f} µs with 500"
    return Result("pick_5000_curves", few / many, 0.5, detail)


def _with_poses() -> list[Change]:
    changes = frames.crowded()
    acts = [change.value for change in changes if change.table == "clips"]
    changes.append(REGIONS.change(100, Region(np.array(loop(MIDDLE, 330, 110, 200)))))
    for index in range(50):
        at = (MIDDLE[0] + (index % 10 - 4.5) * 50, MIDDLE[1] + (index // 10 - 2) * 30)
        changes.append(
            FIGURES.change(200 + index, Figure(pose_of(acts[index % 6], index / 30), at))
        )
    return changes


def _performing(hands: Hands) -> None:
    """Perform in the region, carry a pose about in it, and move a joined curve, while recording."""
    middle = hands.canvas.easel.viewport.to_sheet(MIDDLE)
    hands.click("record")
    for _ in range(4):
        hands.click("region")
        hands.glide(loop(middle, 200, 70, 90))
        hands.drag(loop(middle, 230, 60, 270))
        hands.click("move")
        hands.drag(loop((middle[0] - 35, middle[1]), 60, 40, 60))
        x, y = hands.on_curve(frames.FIRST_CURVE + 2, 0.5)
        hands.drag(loop((x - 30, y), 30, 20, 60))
    hands.click("record")


def run() -> Iterator[Result]:
    yield _picking()
    yield from frames.measure("region", _with_poses(), _performing)
