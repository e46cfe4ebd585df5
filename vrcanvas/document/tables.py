"""Tables and views, by which each part of vrcanvas says what it keeps in a project.

The functions that they are given must have names in a module, not be lambdas: a project is read in
another process. For a damaged record they raise one of `errors.MALFORMED`, as `require` does.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from vrcanvas.controls.parameters import Parameter
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Model

RecordKey = TypeVar("RecordKey", int, str)
Record = TypeVar("Record")
Arrays = Mapping[str, Array]


class Change(NamedTuple):
    """Put a record in a table, or take it out if `value` is None."""

    table: str
    key: int | str
    value: Any


class MinorChange(Change):
    """A change that is saved and undone, but is not by itself work that a user would miss."""


class Repair(NamedTuple):
    """What a record has lost, in words, and the change that does without it."""

    missing: str
    change: Change


class NotKnown(Exception):
    """Raised for a record that is sound but means nothing to this release. It is kept untouched."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def usable(array: Array) -> Array:
    """A stored array, which is read-only and unchecked, as one that kernels can be given."""
    require(array.dtype.kind in "biuf" and array.dtype.isnative, "an array has a bad type")
    require(np.isfinite(array).all(), "an array holds NaN")
    return array.copy()


class Attachments(NamedTuple):
    """What a record is restored from, besides its JSON."""

    table: str
    key: int | str
    arrays: Arrays  # as they are stored; see `usable`
    models: Mapping[str, Model]  # of the project, by their keys
    find_parameter: Callable[[str], Parameter]  # by address; raises KeyError
    # If this is a list, slow checks may wait for a record's first use, and add their findings.
    late_damage: list[str] | None = None

    def array(self, name: str) -> Array:
        return usable(self.arrays[name])


@dataclass(frozen=True)
class StoredForm(Generic[Record]):
    """How a record is stored, where that is not simply field by field."""

    stored: Any  # the type of its JSON
    store: Callable[[Record], tuple[Any, Arrays]]  # gives a value of that type, and arrays
    restore: Callable[[Any, Attachments], Record]
    model: Callable[[Record], Model | None] | None = None  # which is stored once, by itself
    # Does the slow work that `restore` put off. Records that others use get it as a project opens.
    prepare: Callable[[Record], object] | None = None


class TableLookup(Protocol):
    """A document, as a mending rule sees it."""

    def __getitem__(self, table: "Table[RecordKey, Record]") -> dict[RecordKey, Record]: ...


@dataclass(frozen=True, eq=False)
class Table(Generic[RecordKey, Record]):
    """One kind of record. `document[table]` gives those that a project has, by their keys.

    `Table("notes", int, Note)` is enough for a NamedTuple or a dataclass. It is stored by its
    fields' annotations: `Array` fields as raw arrays, and the rest as JSON. A field that is added
    later needs a default.
    """

    name: str
    key_type: type[RecordKey]
    record_type: type[Record]
    _: KW_ONLY
    form: StoredForm[Record] | None = None
    checked: Callable[[Record], Record] | None = None  # returns a record that was read, fit for use
    noun: str = ""  # in the singular; lists of versions count the tables that have one
    # The ids that a record names. They are never given out again, and clips among them are
    # prepared as a project opens and go with an export of the stage.
    uses: Callable[[Record], Iterable[int]] | None = None
    mend: Callable[[TableLookup], Iterable[Repair]] | None = None  # for records that lost another
    # A change to it is the user's work: worth a version, and an offer at the next start.
    is_edit: bool = True
    is_unfinished: bool = False  # a recording under way, which versions leave out
    moved_from: str = ""  # a table whose records come to this one under the same key

    def change(self, key: RecordKey, record: Record | None) -> Change:
        """None takes the record out."""
        kind = Change if self.is_edit else MinorChange
        return kind(self.name, key, record)


@dataclass(frozen=True, eq=False)
class View:
    """An entry of `document.state`, which is saved but not undone, and is held as plain JSON.

    It is not the user's work, so one that does not fit `value_type` is left out in silence.
    """

    name: str
    value_type: Any
    _: KW_ONLY
    checked: Callable[[Any], Any] | None = None  # as for a table
    uses: Callable[[Any], Iterable[int]] | None = None
