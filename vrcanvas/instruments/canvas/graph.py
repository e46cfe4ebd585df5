"""All the curves on the canvas: what lies under a point, and what joins what."""

import math
from collections import deque
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from vrcanvas.instruments.canvas.boxes import BoxIndex, around
from vrcanvas.instruments.canvas.curve import Curve, Point, nearest


class Spot(NamedTuple):
    """A position on a curve, as a share of the way along it."""

    curve: int
    share: float


class Node(NamedTuple):
    """A point on the canvas where curves end and can join."""

    id: int
    at: Point
    spot: Spot  # the end of a curve that it was found on


def _wiring(curve: Curve) -> object:
    return curve.clip, curve.start, curve.end, curve.chance, curve.layer


class CurveGraph:
    """Later curves lie on top."""

    def __init__(self, curves: Mapping[int, Curve]) -> None:
        self.curves: dict[int, Curve] = {}
        self.index = BoxIndex()
        self.rewirings = 0  # changes other than to shape and place
        self.layers: dict[int, Curve] = {}
        self._rewired: set[int] = set()
        self._leaving: dict[int, list[int]] = {}
        self._arriving: dict[int, list[int]] = {}
        self.update(curves)

    def update(self, curves: Mapping[int, Curve], changed: Iterable[int] | None = None) -> None:
        known = self.curves
        for key in known.keys() | curves.keys() if changed is None else changed:
            if known.get(key) is curves.get(key):
                continue
            old, new = known.pop(key, None), curves.get(key)
            if not (old and new and _wiring(old) == _wiring(new)):
                self.rewirings += 1
                self._rewired.update(n for c in (old, new) if c for n in (c.start, c.end))
            if old:
                self.index.remove(key)
                self.layers.pop(key, None)
                self._leaving[old.start].remove(key)
                self._arriving[old.end].remove(key)
            if new:
                known[key] = new
                self.index.add(key, new.box)
                self._leaving.setdefault(new.start, []).append(key)
                self._arriving.setdefault(new.end, []).append(key)
                if new.layer:
                    self.layers[key] = new

    def take_rewired(self) -> set[int]:
        """The nodes whose curves have changed since this was last called."""
        nodes, self._rewired = self._rewired, set()
        return nodes

    def pick(self, point: Point, reach: float) -> Spot | None:
        best, least = None, reach
        for key in self.index.touching(around(point, reach)):
            share, distance = nearest(self.curves[key].points, *point, 0.0, 0.0)
            if distance < least:
                best, least = Spot(key, share), distance
        return best

    def node(self, point: Point, reach: float, but: Container[int] = ()) -> Node | None:
        """The nearest end of a curve. Where several meet, an arrowhead stands for them."""
        found = [
            (math.dist(at, point), -side, -key, Node(node, at, Spot(key, float(side))))
            for key in self.index.touching(around(point, reach))
            for side, (node, at) in enumerate(self.curves[key].ends)
            if node not in but and math.dist(at, point) < reach and key not in self.layers
        ]
        return min(found)[-1] if found else None

    def leaving(self, node: int) -> list[int]:
        return sorted(self._leaving.get(node, ()))

    def arriving(self, node: int) -> list[int]:
        return sorted(self._arriving.get(node, ()))

    def meeting(self, node: int) -> set[int]:
        return {*self.leaving(node), *self.arriving(node)}

    def neighbours(self, key: int, forwards: bool) -> list[int]:
        """The curves that follow this one, or those that lead to it."""
        curve = self.curves[key]
        return self.leaving(curve.end) if forwards else self.arriving(curve.start)

    def chances(self, node: int) -> dict[int, float]:
        """The probability of each curve that leaves a node."""
        weights = {key: self.curves[key].chance for key in self.leaving(node)}
        total = sum(weights.values())
        return {key: w / total if total else 1 / len(weights) for key, w in weights.items()}

    def first_step(self, start: int, goal: int) -> int | None:
        """The curve after `start` on the shortest way to `goal`, if there is a way."""
        firsts = {key: key for key in self.neighbours(start, True)}
        waiting = deque(firsts)
        while waiting and goal not in firsts:
            key = waiting.popleft()
            for following in self.neighbours(key, True):
                if following not in firsts:
                    firsts[following] = firsts[key]
                    waiting.append(following)
        return firsts.get(goal)
