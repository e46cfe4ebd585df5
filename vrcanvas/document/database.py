"""Read a document from its file, and write records to it."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.document import mending, records, rows
from vrcanvas.document.document import Document
from vrcanvas.document.rows import About, Address, StoredRow
from vrcanvas.document.tables import Change
from vrcanvas.errors import MALFORMED, UserError, flaw, reason
from vrcanvas.motion.skeleton import Model

MODELS = "models"  # a kind of record that the document holds only through its clips
Records = Mapping[Address, Any]  # None, for a value, takes the record out
MOST_NAMED = 3  # problems in one message


class Loaded(NamedTuple):
    """All that could be read from a project's file."""

    document: Document
    damage: list[str]  # what was left out, and why
    about: About


def by_address(changes: Iterable[Change]) -> dict[Address, Any]:
    return {(change.table, change.key): change.value for change in changes}


def models_in(contents: Records) -> dict[Address, Model]:
    used = filter(None, map(records.model_in, contents.values()))
    return {(MODELS, model.key): model for model in used}


def row_of(address: Address, value: Any) -> StoredRow:
    if address[0] == MODELS:
        text, data = records.encode_model(value)
        return StoredRow(*address, text, [data])
    return StoredRow(*address, *records.encode(address[0], value))


def write(connection: sqlite3.Connection, changed: Records) -> list[str]:
    """Returns what could not be stored. A record that a fault of ours has spoilt stops no other."""
    problems, stored = [], rows.keys(connection, MODELS)
    models = {at: model for at, model in models_in(changed).items() if model.key not in stored}
    for address, value in (*changed.items(), *models.items()):
        try:
            if value is None:
                rows.delete(connection, address)
            else:
                rows.put(connection, row_of(address, value))
        except MALFORMED as error:
            kind, key = address
            problems.append(f"record {key} of {kind} cannot be stored ({reason(error)})")
    return problems


def drop_unused_models(connection: sqlite3.Connection, contents: Records) -> None:
    for key in rows.keys(connection, MODELS) - {key for _, key in models_in(contents)}:
        rows.delete(connection, (MODELS, key))


def create(path: Path, changes: Iterable[Change]) -> None:
    """Write a new project. It never replaces another."""

    def fill(connection: sqlite3.Connection) -> None:
        if problems := write(connection, by_address(changes)):
            raise UserError(f"{path}: {summary(problems)}")

    rows.create(path, fill)


def _damaged(address: Address, error: Exception, text: object = "") -> str:
    """`text` is the record's JSON, in which its name may have survived."""
    kind, key = address
    if kind == MODELS:
        return f"a character's model is damaged ({reason(error)}), so it plays on the mannequin"
    name = re.search(r'"name": "([^"]{1,60})"', str(text))
    record = f"'{name[1]}', record {key} of {kind}," if name else f"record {key} of {kind}"
    cause = "its JSON is broken" if isinstance(error, json.JSONDecodeError) else flaw(error)
    return f"{record} is damaged ({cause})"


def _fetch(path: Path, damage: list[str]) -> tuple[list[StoredRow], About]:
    """With no decoding, which would keep a studio that has the file open from saving."""
    found = []
    with rows.reading(path) as connection:
        addresses, whole = rows.addresses(connection)
        if not whole:
            damage.append("its list of records is damaged")
        if rows.has_triggers(connection):
            damage.append("another program has put a trigger in it")
        for address, rowid in addresses.items():
            try:
                found.append(rows.get(connection, address, rowid))
            except (sqlite3.DatabaseError, TypeError) as error:
                damage.append(_damaged(address, error))
        try:
            return found, rows.about(connection)
        except sqlite3.DatabaseError:
            damage.append("its stamp is damaged")
            return found, About()


def load(path: Path) -> Loaded:
    """A damaged record is left out, with whatever cannot do without it."""
    document, models = Document(), dict[str, Model]()
    damage: list[str] = []
    waiting, about = _fetch(path, damage)
    waiting.sort(key=lambda row: row.kind != MODELS)
    waiting.reverse()
    while waiting:  # each row's memory is let go as it is decoded
        kind, key, text, parts = waiting.pop()
        try:
            data = b"".join(parts)
            if kind == MODELS:
                models[str(key)] = records.decode_model(key, text, data)
            else:
                document.apply(Change(kind, key, records.decode(kind, key, text, data, models)))
        except MALFORMED as error:
            if kind != "state":  # which is only a view
                damage.append(_damaged((kind, key), error, text))
    return Loaded(document, damage + mending.mend(document), about)


def summary(problems: list[str]) -> str:
    more = len(problems) - MOST_NAMED
    return ", ".join(problems[:MOST_NAMED]) + (f", and {more} more" if more > 0 else "")


def read(path: Path, warn: Callable[[str], object] | None = None) -> Document:
    """`warn` is told of any damage. With nobody to tell, a damaged project is refused."""
    document, damage, _ = load(path)
    if damage and warn is None:
        raise UserError(f"{path}: {summary(damage)}")
    if damage and warn:
        warn(f"{path}: {summary(damage)}; the rest was read")
    return document


def count_records(path: Path) -> dict[str, int]:
    """Records in each table, and 1 for "edited" if the user did anything. Reads no clip."""
    counts: dict[str, int] = {}
    with rows.reading(path) as connection:
        for kind, key in rows.addresses(connection)[0]:
            name = "edited" if key == "edited" else kind
            counts[name] = counts.get(name, 0) + 1
    return counts
