"""The tables and views that the editor keeps in a project."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vrcanvas.controls.mapping import Mapping
from vrcanvas.document.tables import Table, View, require
from vrcanvas.engine.records import itself

_Place = tuple[float, float, float, float, float, float, float, float]  # position, turn and scale


class _RoomPlaces(NamedTuple):
    board: _Place | None = None
    stage: _Place | None = None
    library: _Place | None = None
    inspector: _Place | None = None
    scene: _Place | None = None
    timeline: _Place | None = None
    monitor: _Place | None = None
    versions: _Place | None = None
    activity: _Place | None = None
    timings: _Place | None = None
    controls: _Place | None = None


SORTS = {
    "own": "In your own order",
    "name": "By name",
    "length": "Shortest first",
    "newest": "Newest first",
}
GROUPINGS = {"character": "Group by character", "file": "Group by file", "none": "No groups"}


class ClipOrder(NamedTuple):
    """The order that the user has put the library in. It may name clips that have gone."""

    clips: tuple[int, ...]


class LibraryView(NamedTuple):
    """How the library is shown."""

    sort: str = "own"
    group: str = "character"
    folded: Sequence[str] = ()  # groups, by their titles


def _checked_library(view: dict[str, Any]) -> dict[str, Any]:
    known = LibraryView(**{name: view[name] for name in LibraryView._fields if name in view})
    require(known.sort in SORTS and known.group in GROUPINGS, "it is sorted in an unknown way")
    return known._asdict()


def _checked_mapping(mapping: Mapping) -> Mapping:
    require(mapping.curve > 0 and mapping.smoothing >= 0, "its curve is wrong")
    return mapping


def _checked_sizes(sizes: list[list[Any]]) -> list[list[Any]]:
    require(
        all(0 < side < 10_000 for _, *sides in sizes for side in sides), "a size is out of range"
    )
    return sizes


def _checked_room(places: dict[str, list[float]]) -> dict[str, list[float]]:
    known = {name: place for name, place in places.items() if name in _RoomPlaces._fields}
    require(all(0.01 < place[-1] < 100 for place in known.values()), "a scale is out of range")
    return known


MAPPINGS = Table("mappings", int, Mapping, checked=_checked_mapping)
LIBRARY_ORDER = Table("library_order", int, ClipOrder)
ONLY = 0  # the key of its one record

TABLES = (MAPPINGS, LIBRARY_ORDER)
VIEWS = (
    View("brush", int, uses=itself),  # the chosen clip
    View("library", LibraryView, checked=_checked_library),
    View("room", _RoomPlaces, checked=_checked_room),
    # Of floating panels that have been resized: a name, and millimetres across and down.
    View("panel_sizes", list[tuple[str, float, float]], checked=_checked_sizes),
)
