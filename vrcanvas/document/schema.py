"""All that one release knows how to keep in a project."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from vrcanvas.controls.parameters import Parameter
from vrcanvas.document import rows
from vrcanvas.document.stored import MODELS, PARAMETERS, STATE, Migration, StoredRecords
from vrcanvas.document.tables import Table, View

Declaration = Table[Any, Any] | View


class Schema:
    """The tables, views and parameters that a project is read by, and its migrations."""

    def __init__(
        self,
        declarations: Iterable[Declaration],
        find_parameter: Callable[[str], Parameter],
        migrations: Mapping[int, Migration],
    ) -> None:
        """`find_parameter` takes an address, and raises KeyError for one that is unknown.

        `migrations` are by the version that each starts from. One that changed no record has none.
        """
        self.tables: dict[str, Table[Any, Any]] = {}
        self.views: dict[str, View] = {}
        self.find_parameter, self._migrations = find_parameter, dict(migrations)
        for declared in declarations:
            named: dict[str, Any] = self.views if isinstance(declared, View) else self.tables
            if declared.name in (*named, MODELS, PARAMETERS, STATE):
                raise ValueError(f"the name '{declared.name}' is taken; give the new one another")
            named[declared.name] = declared

    def migrate(self, records: StoredRecords, version: int) -> None:
        """Bring the records of a file of that version to the present one, in place."""
        for older in range(max(version, 1), rows.VERSION):
            if older in self._migrations:
                self._migrations[older](records)

    def is_unfinished(self, kind: str) -> bool:
        return kind in self.tables and self.tables[kind].is_unfinished

    def is_edit(self, kind: str) -> bool:
        if table := self.tables.get(kind):
            return table.is_edit and not table.is_unfinished
        return kind != STATE

    def holdings(self, counts: Mapping[str, int]) -> str:
        """Counts by table in words, such as "23 clips, 1 curve"."""
        named = sorted(
            (table.noun, counts[kind])
            for kind, table in self.tables.items()
            if table.noun and counts.get(kind)
        )
        return ", ".join(f"{count} {noun}{'' if count == 1 else 's'}" for noun, count in named)
