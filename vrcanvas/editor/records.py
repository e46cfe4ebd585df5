"""The tables and views that the editor keeps in a project."""

from typing import NamedTuple

from vrcanvas.controls.mapping import Mapping
from vrcanvas.document.tables import Table, View, require
from vrcanvas.engine.records import itself

_Place = tuple[float, float, float, float, float, float, float, float]  # position, turn and scale


class _RoomPlaces(NamedTuple):
    board: _Place | None = None
    stage: _Place | None = None


def _checked_mapping(mapping: Mapping) -> Mapping:
    require(mapping.curve > 0 and mapping.smoothing >= 0, "its curve is wrong")
    return mapping


def _checked_room(places: dict[str, list[float]]) -> dict[str, list[float]]:
    known = {name: place for name, place in places.items() if name in _RoomPlaces._fields}
    require(all(0.01 < place[-1] < 100 for place in known.values()), "a scale is out of range")
    return known


MAPPINGS = Table("mappings", int, Mapping, checked=_checked_mapping)

TABLES = (MAPPINGS,)
VIEWS = (
    View("brush", int, uses=itself),  # the chosen clip
    View("room", _RoomPlaces, checked=_checked_room),
)
