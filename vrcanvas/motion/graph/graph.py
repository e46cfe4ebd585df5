"""Actions, and the nodes at which one can follow another. It is the canvas's kind of graph."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vrcanvas.motion.clip import Clip


class GraphAction(NamedTuple):
    """A stretch of motion that leads from one node of a motion graph to another."""

    name: str
    source: int  # its index among the graph's sources
    first: int  # frames of the graph's clip
    last: int
    start: int  # nodes
    end: int
    chance: float = 1.0


class SourceClip(NamedTuple):
    """One clip that a graph was built from."""

    key: int  # the caller's
    name: str
    first: int = 0  # frames of the graph's clip, if it is in it
    last: int = -1
    cuts: tuple[float, ...] = ()  # seconds of the clip as it was given
    mirrored: bool = False
    left_out: str = ""  # why


@dataclass(frozen=True, eq=False)
class Graph:
    """A motion graph: actions cut from clips, and which can follow which."""

    clip: Clip  # every source, end to end
    sources: tuple[SourceClip, ...]
    actions: tuple[GraphAction, ...]  # from each of which every other can be reached
    spare: tuple[GraphAction, ...] = ()  # in cycles that never meet those; a path may use them
    joints: tuple[int, ...] = ()  # of its part of the body, or none for the whole
    notes: tuple[str, ...] = ()

    @cached_property
    def leaving(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for index, action in enumerate(self.actions):
            found.setdefault(action.start, []).append(index)
        return found

    @cached_property
    def by_name(self) -> dict[str, int]:
        return {action.name: index for index, action in enumerate(self.actions)}

    def after(self, action: int) -> list[int]:
        return self.leaving[self.actions[action].end]

    def route(self, start: int, goal: int) -> list[int]:
        """The fewest actions after `start` that end with `goal`."""
        ways, wanted = {self.actions[start].end: [start]}, self.actions[goal].start
        waiting = deque(ways)
        while wanted not in ways:
            node = waiting.popleft()
            for index in self.leaving[node]:
                if (end := self.actions[index].end) not in ways:
                    ways[end] = [*ways[node], index]
                    waiting.append(end)
        return [*ways[wanted][1:], goal]

    def report(self, most: int = 1000) -> list[str]:
        """Which clips were left out and why, and whatever else its user should know."""
        reasons: dict[str, list[str]] = {}
        for source in self.sources:
            if source.left_out and not source.mirrored:
                reasons.setdefault(source.left_out, []).append(source.name)
        return [*self.notes, *(f"Left out {listed(n, most)}: {why}." for why, n in reasons.items())]


def listed(names: list[str], most: int) -> str:
    first = ", ".join(names[:most])
    return f"{first} and {len(names) - most} more" if len(names) > most else first


def cycles(actions: Sequence[GraphAction]) -> list[list[GraphAction]]:
    """The strongly connected sets of actions, longest in time first. Dead ends are in none."""
    from scipy.sparse import coo_array, csgraph  # on demand: it takes a fifth of a second

    if not actions:
        return []
    nodes = {node: i for i, node in enumerate({n for a in actions for n in (a.start, a.end)})}
    ends = ([nodes[a.start] for a in actions], [nodes[a.end] for a in actions])
    links = coo_array(([1] * len(actions), ends), shape=(len(nodes),) * 2)
    labels = csgraph.connected_components(links, connection="strong")[1].tolist()
    found: dict[int, list[GraphAction]] = {}
    for action, start, end in zip(actions, *ends, strict=True):
        if labels[start] == labels[end]:
            found.setdefault(labels[start], []).append(action)
    return sorted(found.values(), key=lambda group: -frames_in(group))


def frames_in(actions: Sequence[GraphAction]) -> int:
    return sum(action.last - action.first for action in actions)
