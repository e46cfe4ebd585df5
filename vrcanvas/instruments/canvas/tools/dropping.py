"""A clip that is dragged from the library, and becomes a curve where it is dropped."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.canvas.curve import Point, box_of, respaced
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.graph import Node
from vrcanvas.instruments.canvas.operations.curves import add_curve
from vrcanvas.instruments.canvas.records import CURVES, REGIONS
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.kernels import Array
from vrcanvas.motion import titles

# Millimetres on the sheet.
ONE_SECOND, LENGTHS = 130.0, (110.0, 420.0)  # a clip four times as long is drawn twice as long
MARGIN, CLEARANCE = 24.0, 30.0  # from the paper's edge, and from other curves
SWAY = 0.3  # radians by which it waves, as a drawn line does
TURNS = tuple(map(math.radians, (0, 50, -50, 100, -100, 150, -150, 200, -200)))  # in order of trial
_SHARES = np.linspace(0, 1, 25)
_EASED_OUT = 1 - (1 - _SHARES) ** 3  # a branch parts from its neighbours early


class _Plan(NamedTuple):
    points: Array
    start: Node | None  # the arrowhead that it joins


def _path(start: Point, heading: float, turn: float, length: float) -> Array:
    headings = (heading + turn * _EASED_OUT - SWAY * np.sin(math.tau * _SHARES))[:-1]
    steps = np.column_stack([np.cos(headings), np.sin(headings)]) * length / len(headings)
    return np.cumsum([start, *steps], axis=0)


def _into_view(easel: Easel, points: Array) -> Point:
    """The shift that brings a line onto the paper."""
    (left, top, right, bottom), margin = easel.viewport.visible, easel.reach(MARGIN)
    box = box_of(points)
    return (
        max(min(0.0, right - margin - box[2]), left + margin - box[0]),
        max(min(0.0, bottom - margin - box[3]), top + margin - box[1]),
    )


def _onward(easel: Easel, node: Node, length: float) -> Array:
    """From an arrowhead, turning as little as keeps it on the paper and clear of the rest."""
    dx, dy = easel.document[CURVES][node.spot.curve].at(1.0)[1]
    paths = [_path(node.at, math.atan2(dy, dx), turn, length) for turn in TURNS]
    regions = easel.document[REGIONS].values()

    def faults(points: Array) -> tuple[int, int]:
        beyond = math.hypot(*_into_view(easel, points[6:])) / easel.reach(MARGIN)
        near = [easel.graph.pick((x, y), easel.reach(CLEARANCE)) for x, y in points[12::4].tolist()]
        inside = sum(int(region.holds(points[12::4]).sum()) for region in regions)
        return math.ceil(beyond), len(list(filter(None, near))) + inside

    return min(paths, key=faults)


class ClipDrop:
    """Shows the curve that a carried clip would make, and makes it when the clip is let go."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self._plan: _Plan | None = None

    def forget(self) -> None:
        self._plan = None

    def carry(self, clip: int) -> None:
        """The hand is at `easel.at`."""
        easel, act, plan = self._easel, self._easel.document[CLIPS][clip], self._plan
        size = clamp(ONE_SECOND * math.sqrt(act.summary.seconds), *LENGTHS)
        length, node = size * easel.viewport.sign_size, easel.node_under()
        if node is None or node.spot.share != 1:
            points = _path(easel.at, 0.0, 0.0, length)
            plan = _Plan(respaced(points + _into_view(easel, points), easel.viewport.zoom), None)
        elif plan is None or plan.start != node:
            plan = _Plan(respaced(_onward(easel, node, length), easel.viewport.zoom), node)
        self._plan, name = plan, titles.short(act.name)
        easel.marks.stroke, easel.marks.lit = ("curve", plan.points), [*filter(None, [plan.start])]
        if plan.start:
            easel.say(f"Let go to join {name} to this arrowhead.")
        else:
            easel.say(
                f"Let go to make {name} a curve here, or carry it to an arrowhead to join it."
            )

    def drop(self, clip: int) -> None:
        """Where it was last shown, since letting go of a trigger jerks the ray."""
        easel, plan, self._plan = self._easel, self._plan, None
        if plan is None:
            return
        points, start = plan
        if start and start.spot.curve not in easel.document[CURVES]:
            start = None
        act = easel.document[CLIPS][clip]
        if start is None or easel.fit(easel.motions.plain(start.spot.curve), act):
            key = add_curve(easel.motions, clip, points, start.id if start else None)
            easel.attend(Thing("curves", key))
