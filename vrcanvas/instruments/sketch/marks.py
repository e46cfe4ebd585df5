"""What a project keeps of a sketch, and when each part of it plays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from vrcanvas.kernels import Array

ARROWS = ("turn", "follow")
KINDS = (*ARROWS, "path", "group")
MOST_NUMBERS = 12


@dataclass(frozen=True, eq=False)
class Mark:
    """Its places are in metres round the still character, who stands at the origin facing −Y."""

    performer: int
    kind: str
    points: Array  # (n, 3): an arrow's shaft from tail to tip, a path, or a group's outline
    normal: Array  # (3,) of the plane that it was drawn in
    joint: str = ""  # that an arrow turns, or whose bone follows it
    repeats: bool = False  # an arrow swings, and a path is closed
    flipped: bool = False  # a swing starts away from its tip, and a path runs backwards
    members: tuple[int, ...] = ()  # of a group
    number: int = 0  # its ticks
    walk: int | None = None  # the clip that a path is walked with


class Slot(NamedTuple):
    """What its user has changed about the time of the groups that share a number."""

    start: float | None = None  # seconds; with none, as the one before it ends
    seconds: float | None = None
    muted: bool = False


class TimeSpan(NamedTuple):
    """When a part of a sketch plays, and for how long."""

    start: float
    seconds: float
    muted: bool = False

    @property
    def end(self) -> float:
        return self.start + self.seconds


def numbers(marks: Mapping[int, Mark]) -> dict[int, int]:
    """Each mark's place in the order. A swing or a path in no group plays throughout."""
    found = {key: 1 for key, mark in marks.items() if mark.kind in ARROWS and not mark.repeats}
    for key, group in sorted(marks.items()):
        if members := [member for member in group.members if member in marks]:
            found |= dict.fromkeys((key, *members), max(group.number, 1))
    return found


def spans(used: Iterable[int], slots: Mapping[int, Slot], usual: float) -> dict[int, TimeSpan]:
    found, end = {}, 0.0
    for number in sorted({*used}):
        start, seconds, muted = slots.get(number, Slot())
        found[number] = TimeSpan(end if start is None else start, seconds or usual, muted)
        end = found[number].end
    return found
