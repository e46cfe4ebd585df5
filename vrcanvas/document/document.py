"""Everything that a project holds, as tables of records that are replaced but never changed."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from vrcanvas.controls.parameters import Value
from vrcanvas.document.tables import Change, Record, RecordKey, Table


class Document:
    """A project's records, in tables that it knows only by name."""

    def __init__(self) -> None:
        self.tables: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        self.parameters: Mapping[str, Value] = self.tables["parameters"]
        self.state: Mapping[str, Any] = self.tables["state"]  # views, as JSON; outside undo
        self.highest_used_id = 0  # of those that are not keys here, such as the nodes of curves
        self.late_damage: list[str] = []  # found at a record's first use, and not yet reported

    def __getitem__(self, table: Table[RecordKey, Record]) -> dict[RecordKey, Record]:
        return self.tables[table.name]

    def apply(self, change: Change) -> Change:
        """Make a change, and return the one that would reverse it."""
        table = self.tables[change.table]
        before = table.get(change.key)
        if change.value is None:
            table.pop(change.key, None)
        else:
            table[change.key] = change.value
        return change._replace(value=before)

    def copy(self) -> "Document":
        """It shares the records, and so is quick however many there are."""
        copy = Document()
        for name, table in self.tables.items():
            copy.tables[name].update(table)
        copy.highest_used_id = self.highest_used_id
        return copy

    def contents(self) -> list[Change]:
        """The changes that would build this document from an empty one."""
        tables = self.tables.items()
        return [Change(name, key, value) for name, table in tables for key, value in table.items()]
