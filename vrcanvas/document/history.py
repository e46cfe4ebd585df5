"""The only way to edit a document, and the undo that follows from it."""

from collections import Counter, defaultdict, deque
from typing import Any, NamedTuple

from vrcanvas.document.document import Document
from vrcanvas.document.tables import Change, MinorChange

REMEMBERED = 200  # changes to each table


class _Step(NamedTuple):
    label: str
    changes: list[Change]  # that reverse it, in the order to make them
    group: object


class Project:
    """A document with its undo history; every edit goes through it."""

    def __init__(self, document: Document | None = None) -> None:
        self.document = document or Document()
        self.revisions: Counter[str] = Counter()  # how often each table has changed
        self._recent: dict[str, deque[Any]] = defaultdict(lambda: deque(maxlen=REMEMBERED))
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._unsaved: list[Change] = []
        self._owned: dict[tuple[Any, ...], Change] = {}  # as saved, where something else is lent
        self.locked = False  # then commands are only lent
        keys = [change.key for change in self.document.contents() if isinstance(change.key, int)]
        self._last_id = max([self.document.highest_used_id, *keys])

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def command(self, label: str, changes: list[Change], group: object = None) -> None:
        """One undo step. Commands of one `group` that follow each other share a step."""
        if self.locked:
            self.lend(*changes)
            return
        reverse = self.note(*changes)
        if group is not None and self._undo and self._undo[-1].group == group:
            # Only each record's first state matters, however long a drag goes on.
            label, before, _ = self._undo.pop()  # it is named for how it began
            earliest = {change[:2]: change for change in reverse + before}
            reverse = list(earliest.values())
        self._undo.append(_Step(label, reverse, group))
        self._redo.clear()
        if not all(isinstance(change, MinorChange) for change in changes):
            self.set_state("edited", True)

    def abandon(self, group: object) -> None:
        """Take back the last step, with no redo, if it is this group's."""
        if self._undo and self._undo[-1].group == group:
            self.note(*self._undo.pop().changes)

    def note(self, *changes: Change) -> list[Change]:
        """Make changes that are saved but not undone. Returns those that would reverse them."""
        self._unsaved += changes
        return [self._owned.pop(back[:2], back) for back in self._apply(*changes)][::-1]

    def lend(self, *changes: Change) -> None:
        """Make changes that are neither saved nor undone, as a cue does, until `reclaim`."""
        for back in self._apply(*changes):
            self._owned.setdefault(back[:2], back)

    def reclaim(self, table: str | None = None) -> None:
        lent = [key for key in self._owned if table in (None, key[0])]
        self._apply(*map(self._owned.pop, lent))

    def owned(self, table: str) -> dict[Any, Any]:
        """A table as it is saved."""
        saved = {
            change.key: change.value for change in self._owned.values() if change.table == table
        }
        every = self.document.tables[table] | saved
        return {key: value for key, value in every.items() if value is not None}

    def contents(self) -> list[Change]:
        """The changes that would build the project, as it is saved."""
        tables = ((name, self.owned(name)) for name in self.document.tables)
        return [Change(name, *record) for name, table in tables for record in table.items()]

    def _apply(self, *changes: Change) -> list[Change]:
        for table, key, _ in changes:
            self.revisions[table] += 1
            self._recent[table].append(key)
        return [self.document.apply(change) for change in changes]

    def changed_since(self, table: str, revision: int) -> list[Any] | None:
        """The keys that have changed, so that a drag costs no more on a full canvas.

        None if that is too long ago, as revision −1 always is.
        """
        count, recent = self.revisions[table] - revision, self._recent[table]
        return (
            list(dict.fromkeys(list(recent)[len(recent) - count :]))
            if count <= len(recent)
            else None
        )

    def set_state(self, key: str, value: object) -> None:
        if self.document.state.get(key) != value:
            self.note(Change("state", key, value))

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> None:
        self._move(self._undo, self._redo)

    def redo(self) -> None:
        self._move(self._redo, self._undo)

    def _move(self, source: list[_Step], target: list[_Step]) -> None:
        if source and not self.locked:
            step = source.pop()
            target.append(_Step(step.label, self.note(*step.changes), None))

    def take_unsaved(self) -> list[Change]:
        unsaved, self._unsaved = self._unsaved, []
        return unsaved
