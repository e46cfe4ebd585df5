"""The tables that the puppet keeps in a project."""

from collections.abc import Iterator

from vrcanvas.document.tables import Repair, Table, TableLookup
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.puppet import links
from vrcanvas.instruments.puppet.links import Wiring

SOURCE = "puppet"


def _checked(wiring: Wiring) -> Wiring:
    """As a mapping's own file is."""
    return links.from_table(links.to_table(wiring))


def _mend(document: TableLookup) -> Iterator[Repair]:
    """The track keeps its takes, and its links can be made again."""
    for key, track in document[LANES].items():
        if track.source == SOURCE and key not in document[WIRINGS]:
            yield Repair(f"the mapping of track {key}", WIRINGS.change(key, Wiring(track.name, ())))


WIRINGS = Table("wirings", int, Wiring, checked=_checked, mend=_mend)  # by their track's key
TABLES = (WIRINGS,)
