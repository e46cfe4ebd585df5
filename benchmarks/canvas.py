"""Picking and labelling among many curves, and the frame budget with poses and a live region."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, best_times, within
from tools.scripted import Hands, loop
from vrcanvas.document.tables import Change
from vrcanvas.engine.drawing import DrawList, InkLayer
from vrcanvas.engine.figure import Figure, pose_of
from vrcanvas.engine.overlay import CanvasPicture
from vrcanvas.engine.panels import SHEET
from vrcanvas.instruments.canvas.elements import Region
from vrcanvas.instruments.canvas.graph import CurveGraph
from vrcanvas.instruments.canvas.records import FIGURES, REGIONS
from vrcanvas.instruments.canvas.tools import art
from vrcanvas.instruments.canvas.tools.draw_lists import DrawListKeeper
from vrcanvas.instruments.canvas.tools.joins import Badge, Signs
from vrcanvas.render.labels import LabelPlacer
from vrcanvas.render.lettering import Lettering
from vrcanvas.render.shapes import Inker

PICKS, MOVES = 2000, 200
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


def _labels() -> Iterator[Result]:
    """What placing them adds to a frame in which the view, or a curve, moves."""
    graph, letters = frames.curves(500), Lettering()
    keeper = DrawListKeeper((InkLayer.LINES, InkLayer.ENDS), art.named_curve, most=len(graph))
    signs = Signs((Badge(0, "good"),), 0.5)
    keeper.show({key: art.CurveLook(curve, "left kick", signs) for key, curve in graph.items()})
    still, dragged = keeper.next_list(), []
    curve = graph[key := frames.FIRST_CURVE + 2 * 52]
    for step in range(MOVES):
        moved = replace(curve, points=curve.points + step / 10)
        keeper.change({key: art.CurveLook(moved, "left kick", signs)})
        dragged.append(keeper.next_list())

    def cost(zoom: float, pan: float, lists: list[DrawList]) -> float:
        placer = LabelPlacer(letters, Inker(letters))
        pans = ((SHEET.x - pan * step, SHEET.y - 250 * zoom - pan * step) for step in range(MOVES))
        pictures = [
            CanvasPicture(at, zoom, zoom**0.6, {"curves": each})
            for at, each in zip(pans, lists, strict=True)
        ]

        def move() -> None:
            for picture in pictures:
                placer.update(SHEET, picture)

        return 1e3 * best_times(move, rounds=7)[0] / MOVES

    yield within("labels_panning", cost(1.0, 2.0, [still] * MOVES), 0.5, "ms")
    yield within("labels_panning_far", cost(0.6, 2.0, [still] * MOVES), 1, "ms")
    yield within("labels_dragging", cost(1.0, 0.0, dragged), 0.5, "ms")


def run() -> Iterator[Result]:
    yield _picking()
    yield from _labels()
    yield from frames.measure("region", _with_poses(), _performing)
