"""How good each join is, and where another motion would join well."""

import functools
from typing import NamedTuple

from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.curve import Curve, Point
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.jobs import Lane
from vrcanvas.motion.matching import grade

MOST_BADGES = 5  # where more curves arrive, their badges would hide those that leave


class Badge(NamedTuple):
    """It sits near the start of the incoming curve."""

    outgoing: int
    grade: str  # "good", "fair", "poor", or "" until it is known


class Place(NamedTuple):
    """A spot on a curve where another motion could join, and how well."""

    spot: Spot
    grade: str
    at: Point


class Signs(NamedTuple):
    """What is shown at a curve's start: its joins' grades and its chance at a fork."""

    badges: tuple[Badge, ...] = ()
    chance: float | None = None  # where it is a branch of a fork


def badge_share(curve: Curve, index: int) -> float:
    return min((44 + 30 * index) / curve.length, 0.3 + 0.1 * index, 0.9)


class Joins:
    """Grades the joins between curves, and finds good places for new ones."""

    def __init__(self, workspace: Workspace, motions: Motions) -> None:
        self._motions = motions
        self._mismatches = Memo(workspace, jobs.mismatch, 20_000, lane=Lane.QUICK)
        self._places = Memo(workspace, jobs.good_places, 2000, lane=Lane.QUICK)
        self._signs: dict[int, Signs] = {}
        self._acts: dict[int, Act] = {}  # what each curve played when its signs were made
        self._unknown: set[int] = set()  # nodes with a join still to be measured
        self._seen: object = None
        self.revision = 0

    @property
    def signs(self) -> dict[int, Signs]:
        motions, graph = self._motions, self._motions.graph
        if (seen := (motions.revision, self._mismatches.revision)) == self._seen:
            return self._signs
        self._seen, self.revision = seen, self.revision + 1
        acts, known = motions.all_played(), self._acts
        changed = [graph.curves[key] for key, act in acts.items() if known.get(key) is not act]
        nodes = {node for curve in changed for node in (curve.start, curve.end)}
        nodes, self._unknown = nodes | self._unknown | graph.take_rewired(), set()
        self._acts = acts
        for key in self._signs.keys() - acts.keys():
            del self._signs[key]
        for node in sorted(nodes):
            self._sign(node)
        return self._signs

    def _sign(self, node: int) -> None:
        graph = self._motions.graph
        arriving, chances = graph.arriving(node), graph.chances(node)
        graded = arriving if len(arriving) <= MOST_BADGES else []
        for key, chance in chances.items():
            measured = [self._mismatches.get(self._acts[one], self._acts[key]) for one in graded]
            grades = ["" if mismatch is None else grade(mismatch) for mismatch in measured]
            if "" in grades:
                self._unknown.add(node)
            forks = arriving and len(chances) > 1 and (graded or len(set(chances.values())) > 1)
            self._signs[key] = Signs(tuple(map(Badge, graded, grades)), chance if forks else None)

    def work(self) -> None:
        """Call once a frame."""
        if self.signs:
            self._mismatches.work()
        self._places.work()

    def describe(self, outgoing: int, incoming: int) -> str:
        a, b = self._motions.played(outgoing), self._motions.played(incoming)
        if (mismatch := self._mismatches.get(a, b)) is None:
            return "Join: being measured"
        apart = mismatch * a.clip.skeleton.size * 100
        return f"{grade(mismatch).title()} join: mismatch {apart:.0f} cm"

    def places(self, key: int, other: Act, arriving: bool) -> list[Place]:
        """Where `other` could leave a curve well, or arrive on it."""
        curve = self._motions.graph.curves[key]
        found = None if curve.layer else self._places.get(self._motions.played(key), other)
        if not found:
            return []
        departures, arrivals = found
        return _located(key, curve, tuple(arrivals if arriving else departures))


@functools.lru_cache(maxsize=128)
def _located(key: int, curve: Curve, found: tuple[tuple[float, str], ...]) -> list[Place]:
    return [Place(Spot(key, share), how, curve.at(share)[0]) for share, how in found]
