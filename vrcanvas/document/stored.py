"""A record as the file has it: JSON, and raw little-endian arrays. Migrations work on these."""

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vrcanvas.document.rows import Address, StoredRow
from vrcanvas.document.tables import require
from vrcanvas.errors import MALFORMED, flaw, reason
from vrcanvas.kernels import Array

MODELS = "models"  # a kind of record that the document holds only through those that use it
STATE, PARAMETERS = "state", "parameters"


@dataclass
class StoredRecord:
    """A record's JSON and arrays, before any table has given them a meaning."""

    value: Any
    arrays: dict[str, Array] = field(default_factory=dict)  # read-only, if they came from a file
    rest: bytes = b""  # data that follows the arrays, as a model's GLB does
    beside: dict[str, Any] = field(default_factory=dict)  # JSON other than "value" and "arrays"


StoredRecords = dict[Address, StoredRecord]
# Changes all of a project's records in place, from one version of the format to the next.
Migration = Callable[[StoredRecords], None]


def parse(row: StoredRow) -> StoredRecord:
    """Its arrays are not copied. Raises one of `errors.MALFORMED` if it is damaged."""
    fields, data = json.loads(row.text), b"".join(row.data)
    value, arrays, start = fields.pop("value"), {}, 0
    for name, kind, shape in fields.pop("arrays"):
        dtype = np.dtype(str(kind))
        is_plain = dtype.itemsize and not dtype.hasobject
        require(is_plain and min(shape, default=0) >= 0, "an array has a bad type")
        try:
            arrays[name] = np.ndarray(shape, dtype, data, start)
        except TypeError:
            raise ValueError("its arrays do not fit its data") from None
        start += arrays[name].nbytes
    return StoredRecord(value, arrays, data[start:], fields)


def as_row(address: Address, record: StoredRecord) -> StoredRow:
    """Its arrays are not copied."""
    arrays = record.arrays
    layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    data = [
        np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays.values()
    ]
    # Not msgspec's encoder, which refuses the names of files that are not valid Unicode.
    text = json.dumps({"value": record.value, "arrays": layout, **record.beside})
    return StoredRow(*address, text, [*data, record.rest])


def update_each(records: StoredRecords, table: str, update: Callable[[Any, Any], None]) -> None:
    """For a migration: call `update(key, value)` with the JSON of each record in a table.

    A record that it fails on is damaged. It stops no other, and is named when it is decoded.
    """
    for (kind, key), record in list(records.items()):
        if kind == table:
            with contextlib.suppress(*MALFORMED):
                update(key, record.value)


def name_in(text: object) -> str:
    """A record's name, if it has survived in JSON that is broken."""
    found = re.search(r'"name": "([^"]{1,60})"', str(text))
    return found[1] if found else ""


def damaged(address: Address, error: Exception, name: str = "") -> str:
    """What is wrong with a record, in words for its user."""
    kind, key = address
    if kind == MODELS:
        return f"a character's model is damaged ({reason(error)}), so it plays on the mannequin"
    record = f"'{name[:60]}', record {key} of {kind}," if name else f"record {key} of {kind}"
    cause = "its JSON is broken" if isinstance(error, json.JSONDecodeError) else flaw(error)
    return f"{record} is damaged ({cause})"
