"""How good each join is, and where another motion would join well."""

from typing import NamedTuple

from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.motion.matching import grade
from vrcanvas.stage.act import Act
from vrcanvas.studio.canvas import jobs
from vrcanvas.studio.canvas.motions import Motions
from vrcanvas.studio.derived import Memo
from vrcanvas.studio.workspace import Workspace


class Badge(NamedTuple):
    """It sits near the start of the incoming curve."""

    outgoing: int
    grade: str  # "good", "fair", "poor", or "" until it is known


class Signs(NamedTuple):
    badges: tuple[Badge, ...] = ()
    chance: float | None = None  # where it is a branch of a fork


def badge_share(curve: Curve, index: int) -> float:
    return min((44 + 30 * index) / curve.length, 0.3 + 0.1 * index, 0.9)


class Joins:
    def __init__(self, workspace: Workspace, motions: Motions) -> None:
        self._motions = motions
        self._mismatches = Memo(workspace, jobs.mismatch, 20_000)
        self._places = Memo(workspace, jobs.good_places, 2000)
        self.signs: dict[int, Signs] = {}
        self.revision = 0
        self._seen: object = None

    def sync(self) -> None:
        motions, graph = self._motions, self._motions.graph
        if (seen := (motions.revision, self._mismatches.revision)) != self._seen:
            self._seen, self.signs, self.revision = seen, {}, self.revision + 1
            acts = {key: motions.played(key) for key in graph.curves}
            for key, curve in graph.curves.items():
                if arriving := graph.arriving(curve.start):
                    badges = [Badge(one, self._grade(acts[one], acts[key])) for one in arriving]
                    forks = len(graph.leaving(curve.start)) > 1
                    chance = graph.chances(curve.start)[key] if forks else None
                    self.signs[key] = Signs(tuple(badges), chance)
        self._mismatches.work()
        self._places.work()

    def _grade(self, outgoing: Act, incoming: Act) -> str:
        if (mismatch := self._mismatches.get(outgoing, incoming)) is None:
            return ""
        return grade(mismatch)

    def describe(self, outgoing: int, incoming: int) -> str:
        a, b = self._motions.played(outgoing), self._motions.played(incoming)
        if (mismatch := self._mismatches.get(a, b)) is None:
            return "Join: being measured"
        apart = mismatch * a.clip.skeleton.size * 100
        return f"{self._grade(a, b).title()} join: mismatch {apart:.0f} cm"

    def places(self, curve: int, other: Act, arriving: bool) -> list[tuple[Spot, str]]:
        """Where `other` could leave a curve well, or arrive on it, and how well."""
        if curve in self._motions.graph.layers:
            return []
        found = self._places.get(self._motions.played(curve), other)
        return [(Spot(curve, share), how) for share, how in found[arriving]] if found else []
