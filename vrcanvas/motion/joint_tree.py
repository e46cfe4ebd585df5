"""A skeleton at rest as a tree of points, with the questions that finding a body asks of it."""

from collections.abc import Mapping

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import naming
from vrcanvas.motion.skin_samples import SkinSamples

TRACE = 1e-5  # a smaller share of the skin is an exporter's rounding

Chain = tuple[int, ...]


class JointTree:
    """Its points are the joints followed by the tips. A parent may come after its child."""

    def __init__(
        self,
        names: list[str],
        parents: list[int],
        points: Array,
        samples: SkinSamples | None = None,
    ) -> None:
        self.count, self.parents, self.points, self.samples = len(names), parents, points, samples
        self.names = names + [""] * (len(parents) - len(names))
        self._own_parents = parents
        self.links: dict[int, int] = {}  # the parents that are not the skeleton's own
        self.parsed = naming.parse_all(self.names)
        self.lengths = np.linalg.norm(points - points[np.maximum(parents, 0)], axis=1)
        self.children: list[list[int]] = [[] for _ in parents]
        for point in range(len(parents) - 1, 0, -1):
            self.children[parents[point]].append(point)
        self.shares = np.zeros(len(parents))  # of the skin, on each point
        if samples:
            self.shares[: self.count] = np.where(samples.shares > TRACE, samples.shares, 0)
        self.borne = self.shares.copy()  # and on all that hangs from it as well
        self.reach = self.lengths.copy()  # from a point's parent to the farthest tip beyond it
        for point in self.below(0)[:0:-1]:
            parent = parents[point]
            self.borne[parent] += self.borne[point]
            self.reach[parent] = max(self.reach[parent], self.lengths[parent] + self.reach[point])

    def rehung(self, links: Mapping[int, int]) -> "JointTree":
        """With other parents for some joints. A link that would close a loop is left out."""
        kept: dict[int, int] = {}
        for joint, leader in links.items():
            if not self.needs(leader, joint, kept):
                kept[joint] = leader
        if not kept:
            return self
        parents = [kept.get(point, parent) for point, parent in enumerate(self.parents)]
        tree = JointTree(self.names[: self.count], parents, self.points, self.samples)
        tree.links, tree._own_parents = self.links | kept, self._own_parents
        return tree

    def needs(self, point: int, other: int, more_links: Mapping[int, int]) -> bool:
        """Whether a point cannot be posed before another is, by its own parent or by its link."""
        seen, waiting = set(), [point]
        while waiting:
            if (point := waiting.pop()) >= 0 and point not in seen:
                seen.add(point)
                waiting += self._own_parents[point], self.parents[point], more_links.get(point, -1)
        return other in seen

    def below(self, point: int) -> list[int]:
        """The point and all that hangs from it, parents first."""
        found = [point]
        for parent in found:
            found += self.children[parent]
        return found

    def longest_from(self, point: int) -> Chain:
        """Down to a tip, by joints that carry skin where any do."""
        chain = [point]
        while children := self.children[chain[-1]]:
            chain.append(
                max(children, key=lambda child: (self.borne[child] > 0, self.reach[child]))
            )
        return tuple(chain)

    def ancestry(self, point: int) -> list[int]:
        """The point, its parent, and so on to the root."""
        line = [point]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line

    def hangs_from(self, point: int, above: int) -> bool:
        """Also true of a point and itself."""
        return above in self.ancestry(point)

    def fork(self, first: int, second: int) -> int:
        """The last point from which both hang."""
        line = self.ancestry(second)
        return next(point for point in self.ancestry(first) if point in line)

    def path(self, start: int, end: int) -> Chain:
        up, down, fork = self.ancestry(start), self.ancestry(end), self.fork(start, end)
        return (*up[: up.index(fork) + 1], *reversed(down[: down.index(fork)]))

    def tip_of(self, joint: int) -> int | None:
        return next((child for child in self.children[joint] if child >= self.count), None)

    def skin_on(self, joint: int) -> Array:
        """Points (n, 3) of the skin that a joint owns."""
        return (
            self.samples.points[self.samples.owners == joint] if self.samples else np.zeros((0, 3))
        )

    def skin_below(self, joint: int) -> Array:
        """Points (n, 3) of all the skin that moves with a joint."""
        return self.samples.on(self.below(joint)) if self.samples else np.zeros((0, 3))

    def skin_centre(self, joint: int) -> Array:
        """The middle of the skin that a joint owns, or its own place if there is none."""
        skin = self.skin_on(joint)
        return skin.mean(axis=0) if len(skin) else self.points[joint]

    def distance(self, first: int, second: int) -> float:
        return float(np.linalg.norm(self.points[first] - self.points[second]))


def against_bones(points: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """How far along each bone each point is, as a share, and how far from it: (points, bones)."""
    bones, offsets = ends - starts, points[:, None] - starts
    along = (offsets * bones).sum(axis=2) / np.maximum((bones * bones).sum(axis=1), 1e-18)
    return along, np.linalg.norm(offsets - along.clip(0, 1)[..., None] * bones, axis=2)
