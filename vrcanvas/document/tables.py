"""Tables, by which the parts of vrcanvas name their records, and changes to them."""

from typing import Any, Generic, NamedTuple, TypeVar

RecordKey = TypeVar("RecordKey", int, str)
Record = TypeVar("Record")


class Change(NamedTuple):
    """Put a record in a table, or take it out if `value` is None."""

    table: str
    key: int | str
    value: Any


class Table(Generic[RecordKey, Record]):
    """One kind of record. `document[table]` gives those that a project has, by their keys."""

    def __init__(self, name: str) -> None:
        self.name = name

    def change(self, key: RecordKey, record: Record | None) -> Change:
        """None takes the record out."""
        return Change(self.name, key, record)
