"""Read a document from its file, and write records to it."""

import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.document import rows, stored
from vrcanvas.document.codec import Codec, Records
from vrcanvas.document.document import Document
from vrcanvas.document.rows import About, Address
from vrcanvas.document.schema import Schema
from vrcanvas.document.stored import MODELS, STATE, StoredRecords, damaged
from vrcanvas.document.tables import Change
from vrcanvas.document.unknown import UnknownRecord
from vrcanvas.errors import MALFORMED, UserError, flaw, reason
from vrcanvas.jobs import counted
from vrcanvas.motion.skeleton import Model

MOST_NAMED = 3  # problems in one message


class Loaded(NamedTuple):
    """All that could be read from a project's file."""

    document: Document
    damage: list[str]  # what was left out, and why
    about: About
    codec: Codec  # by which it must be saved, to keep the fields that this release does not know
    unknown: Records  # whole records that it does not know
    version: int  # of the file; the document is always of the present one

    def contents(self) -> dict[Address, Any]:
        """Everything that its file should hold, but for the models."""
        return {**self.unknown, **by_address(self.document.contents())}


def by_address(changes: Iterable[Change]) -> dict[Address, Any]:
    return {(change.table, change.key): change.value for change in changes}


def write(connection: sqlite3.Connection, changed: Records, codec: Codec) -> list[str]:
    """Returns what could not be stored. A record that a fault of ours has spoilt stops no other."""
    problems, present = [], rows.keys(connection, MODELS)
    used = codec.models_in(changed)
    models = {address: model for address, model in used.items() if model.key not in present}
    for address, value in {**changed, **models}.items():
        try:
            if value is None:
                rows.delete(connection, address)
            else:
                rows.put(connection, codec.row_of(address, value))
        except MALFORMED as error:
            kind, key = address
            problems.append(f"record {key} of {kind} cannot be stored ({reason(error)})")
    return problems


def drop_unused_models(connection: sqlite3.Connection, contents: Records, codec: Codec) -> None:
    for key in rows.keys(connection, MODELS) - {key for _, key in codec.models_in(contents)}:
        rows.delete(connection, (MODELS, key))


def create(path: Path, changes: Iterable[Change], schema: Schema) -> None:
    """Write a new project. It never replaces another."""

    def fill(connection: sqlite3.Connection) -> None:
        if problems := write(connection, by_address(changes), Codec(schema)):
            raise UserError(f"{path}: {summary(problems)}")

    rows.create(path, fill)


def _fetch(path: Path, damage: list[str]) -> tuple[StoredRecords, About, int]:
    """Every record's bytes are read now, so that nothing that befalls the file can lose any."""
    found, about = [], About()
    # Nothing is parsed here, which would keep a studio that has the file open from saving.
    with rows.reading(path) as connection:
        version = rows.version_of(connection)
        addresses, whole = rows.addresses(connection)
        if not whole:
            damage.append("its list of records is damaged")
        if rows.has_triggers(connection):
            damage.append("another program has put a trigger in it")
        for address, rowid in counted(addresses.items(), end=0.5):
            try:
                found.append(rows.get(connection, address, rowid))
            except (sqlite3.DatabaseError, TypeError) as error:
                damage.append(damaged(address, error))
        try:
            about = rows.about(connection)
        except sqlite3.DatabaseError:
            damage.append("its stamp is damaged")
    records: StoredRecords = {}
    found.reverse()
    while found:  # each row's pieces are let go as they are joined
        row = found.pop()
        try:
            records[row.kind, row.key] = stored.parse(row)
        except MALFORMED as error:
            if row.kind != STATE:  # which is only a view
                damage.append(damaged((row.kind, row.key), error, stored.name_in(row.text)))
    return records, about, version


def _mend(document: Document, schema: Schema) -> list[str]:
    """Take out whatever cannot be used without a record that it has lost. Returns what was lost.

    One repair may call for another, as a lost curve's layers do.
    """
    problems, rules = [], [table.mend for table in schema.tables.values() if table.mend]
    while repairs := [repair for rule in rules for repair in rule(document)]:
        for missing, change in repairs:
            problems.append(f"{missing} is missing")
            document.apply(change)
    return problems


def ids_in_use(document: Document, schema: Schema) -> set[int]:
    """Those that records and views name, as their `uses` say."""
    used: set[int] = set()
    for table in schema.tables.values():
        if table.uses:
            used.update(*map(table.uses, document[table].values()))
    for name, view in schema.views.items():
        if view.uses and name in document.state:
            used.update(view.uses(document.state[name]))
    return used


def _prepare(document: Document, schema: Schema, keys: set[int]) -> None:
    """So that no frame waits for what a curve or a cue plays."""
    for table in schema.tables.values():
        if table.form and table.form.prepare:
            for key in document[table].keys() & keys:
                table.form.prepare(document[table][key])


def load(path: Path, schema: Schema, *, on_demand: bool = False) -> Loaded:
    """A damaged record is left out, with whatever cannot do without it. Nothing is written.

    `on_demand` is for a studio. Then a clip that nothing uses is decoded at its first use, and
    damage to its numbers is reported in `Document.late_damage`.
    """
    damage: list[str] = []
    records, about, version = _fetch(path, damage)
    try:
        schema.migrate(records, version)
    except MALFORMED as error:
        problem = f"cannot bring it from format {version} to {rows.VERSION} ({flaw(error)})"
        raise UserError(f"{path}: {problem}; `vrcanvas versions` may have a sound one") from error

    document, codec = Document(), Codec(schema)
    late_damage = document.late_damage if on_demand else None
    models: dict[str, Model] = {}
    unknown: dict[Address, UnknownRecord] = {}
    for address in counted(sorted(records, key=lambda address: address[0] != MODELS), start=0.5):
        (kind, key), record = address, records.pop(address)
        try:
            value = codec.decode(address, record, models, late_damage)
        except MALFORMED as error:
            if kind != STATE:
                name = record.value.get("name") if isinstance(record.value, dict) else ""
                damage.append(damaged(address, error, name if isinstance(name, str) else ""))
            continue
        if isinstance(value, UnknownRecord):
            unknown[address] = value
        elif kind == MODELS:
            models[str(key)] = value
        else:
            document.apply(Change(kind, key, value))

    damage += _mend(document, schema)
    used = ids_in_use(document, schema)
    unknown_keys = [key for _, key in unknown if isinstance(key, int)]
    document.highest_used_id = max([0, *used, *unknown_keys])
    if on_demand:
        _prepare(document, schema, used)
    return Loaded(document, damage, about, codec, unknown, version)


def summary(problems: list[str]) -> str:
    more = len(problems) - MOST_NAMED
    return ", ".join(problems[:MOST_NAMED]) + (f", and {more} more" if more > 0 else "")


def read(path: Path, schema: Schema, warn: Callable[[str], object] | None = None) -> Document:
    """`warn` is told of any damage. With nobody to tell, a damaged project is refused."""
    loaded = load(path, schema)
    if loaded.damage and warn is None:
        raise UserError(f"{path}: {summary(loaded.damage)}")
    if loaded.damage and warn:
        warn(f"{path}: {summary(loaded.damage)}; the rest was read")
    return loaded.document


def count_records(path: Path) -> dict[str, int]:
    """Records in each table, and 1 for "edited" if the user did anything. Reads no clip."""
    counts: dict[str, int] = {}
    with rows.reading(path) as connection:
        for kind, key in rows.addresses(connection)[0]:
            name = "edited" if key == "edited" else kind
            counts[name] = counts.get(name, 0) + 1
    return counts
