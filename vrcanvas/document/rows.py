"""The tables of a .vrcanvas file, and their rows. Nothing here knows what a record means."""

import contextlib
import os
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from vrcanvas import scratch, writing
from vrcanvas.errors import UserError, reason

APPLICATION_ID = int.from_bytes(writing.PROJECT_MARK)
VERSION = 4  # raise it with each change of meaning, and give the schema a migration
# Bytes of a record's data in one row. SQLite holds at most 10⁹ there, and Python keeps the GIL,
# and so holds up frames, while it copies a row.
PIECE = 2**20
PATIENCE = 5.0  # seconds to wait for another program that is using the file
_COLUMNS = {
    "records": "kind TEXT NOT NULL, key NOT NULL, json TEXT NOT NULL, data BLOB NOT NULL,"
    " PRIMARY KEY (kind, key)",
    "pieces": "kind TEXT NOT NULL, key NOT NULL, number INTEGER NOT NULL, data BLOB NOT NULL,"
    " PRIMARY KEY (kind, key, number)",
    "about": "identity TEXT NOT NULL, stamp TEXT NOT NULL",
}
Address = tuple[str, int | str]  # a record's kind and key


class StoredRow(NamedTuple):
    """A record as it is stored: JSON, and data that is in any number of parts."""

    kind: str
    key: int | str
    text: str
    data: Iterable[bytes | memoryview]


class About(NamedTuple):
    """What tells one file from another. Version 1 has neither."""

    identity: str = ""  # stays with a project when it is moved or copied
    stamp: str = ""  # is new after each commit


def pieces(data: Iterable[bytes | memoryview]) -> Iterator[bytearray]:
    """The same bytes, in at least one piece. All but the last are PIECE long."""
    piece = bytearray()
    for given in data:
        part = memoryview(given)
        while len(piece) + len(part) > PIECE:
            room = PIECE - len(piece)
            piece += part[:room]
            yield piece
            piece, part = bytearray(), part[room:]
        piece += part
    yield piece


def connect(path: Path, patience: float = PATIENCE) -> sqlite3.Connection:
    """Open a file that exists. The default journal keeps a closed project one file."""
    if not os.path.isfile(path):  # noqa: PTH113 (it raises nothing, whatever the name is)
        raise UserError(f"{path}: no such project; check the name")
    return sqlite3.connect(path, patience)


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


def version_of(connection: sqlite3.Connection) -> int:
    return _pragma(connection, "user_version")


def is_busy(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def _require_plain_tables(connection: sqlite3.Connection, version: int) -> None:
    """A view, a virtual table or a computed column is a program, and might never end."""
    stored = "SELECT 1 FROM sqlite_master WHERE name = ? AND type = 'table' AND rootpage > 0"
    computed = "SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden"
    for name in _COLUMNS if version > 1 else ["records"]:
        if (
            not connection.execute(stored, (name,)).fetchone()
            or connection.execute(computed, (name,)).fetchone()
        ):
            raise sqlite3.DatabaseError(f"it has no plain table '{name}'")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One unchanging view of a project's file. Raises UserError, with the cause, if it is none."""
    try:
        with contextlib.closing(connect(path)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # to read a file that is cut short
            connection.execute("BEGIN")
            if not _pragma(connection, "page_count"):
                raise sqlite3.DatabaseError("it is empty")
            if _pragma(connection, "application_id") != APPLICATION_ID:
                raise UserError(f"{path}: not a vrcanvas project; choose another file")
            if (version := _pragma(connection, "user_version")) > VERSION:
                problem = (
                    f"project format {version} is newer than this vrcanvas, which reads {VERSION}"
                )
                raise UserError(f"{path}: {problem}; update vrcanvas")
            _require_plain_tables(connection, version)
            yield connection
    except sqlite3.Error as error:
        if is_busy(error):
            problem = "another program has it locked; close that program, and try again"
        elif not os.access(path, os.R_OK):
            problem = "you are not allowed to read it; ask its owner"
        else:
            problem = (
                f"cannot read it as a project ({reason(error)}); "
                "`vrcanvas versions` lists any earlier versions of it"
            )
        raise UserError(f"{path}: {problem}") from error


def about(connection: sqlite3.Connection) -> About:
    if _pragma(connection, "user_version") < 2:
        return About()
    found = connection.execute("SELECT identity, stamp FROM about").fetchone()
    return About(*map(str, found or ()))


def has_triggers(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE type = 'trigger'").fetchone())


def addresses(connection: sqlite3.Connection) -> tuple[dict[Address, int], bool]:
    """Each record's rowid, and whether that is all of them.

    The table and its index each list them, so one damaged page seldom hides any.
    """
    found: dict[Address, int] = {}
    whole, fault = False, None
    for source in ("records ORDER BY kind, key", "records NOT INDEXED"):
        try:
            for kind, key, rowid in connection.execute(f"SELECT kind, key, rowid FROM {source}"):
                found[kind, key] = rowid
            whole = True
        except sqlite3.DatabaseError as error:
            fault = error
    if fault and not found:
        raise fault
    return found, whole


def get(connection: sqlite3.Connection, address: Address, rowid: int) -> StoredRow:
    found = connection.execute("SELECT json, data FROM records WHERE rowid = ?", (rowid,))
    text, first = found.fetchone()
    later = []
    if len(first) == PIECE and _pragma(connection, "user_version") > 1:
        query = "SELECT data FROM pieces WHERE kind = ? AND key = ? ORDER BY number"
        later = [data for (data,) in connection.execute(query, address)]
    return StoredRow(*address, text, [first, *later])


def keys(connection: sqlite3.Connection, kind: str) -> set[int | str]:
    return {key for (key,) in connection.execute("SELECT key FROM records WHERE kind = ?", (kind,))}


def delete(connection: sqlite3.Connection, address: Address) -> None:
    for table in ("records", "pieces"):
        connection.execute(f"DELETE FROM {table} WHERE kind = ? AND key = ?", address)


def put(connection: sqlite3.Connection, row: StoredRow) -> None:
    address, data = (row.kind, row.key), pieces(row.data)
    delete(connection, address)
    connection.execute("INSERT INTO records VALUES (?, ?, ?, ?)", (*address, row.text, next(data)))
    for number, piece in enumerate(data, start=1):
        connection.execute("INSERT INTO pieces VALUES (?, ?, ?, ?)", (*address, number, piece))


def stamp(connection: sqlite3.Connection, identity: str) -> About:
    """Begin a commit: bring the file to this version, and give it a new stamp."""
    if _pragma(connection, "user_version") < VERSION:
        for name, columns in _COLUMNS.items():
            connection.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
        connection.execute(f"PRAGMA user_version = {VERSION}")
    new = About(identity or uuid.uuid4().hex, uuid.uuid4().hex)
    connection.execute("DELETE FROM about")
    connection.execute("INSERT INTO about VALUES (?, ?)", new)
    return new


def compact(connection: sqlite3.Connection) -> None:
    """Have a file that was made as version 1 give back its free pages, as later ones do."""
    if not _pragma(connection, "auto_vacuum") and _pragma(connection, "freelist_count"):
        connection.execute("PRAGMA auto_vacuum = FULL")
        connection.execute("VACUUM")


@contextlib.contextmanager
def _building(new: Path, folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection whose database ends up in the scratch file `new`."""
    if not scratch.is_nameless(new):
        with contextlib.closing(sqlite3.connect(new)) as connection:
            yield connection
        return
    # SQLite opens only what has a name, so it gets a file that then loses its name.
    name = scratch.hidden_name(folder)
    with name.open("xb+", buffering=0) as built, new.open("wb") as copy:
        try:
            connection = sqlite3.connect(name)
        finally:
            name.unlink()
        with contextlib.closing(connection):
            yield connection
        # From the end, giving back each piece, so that the disk needs room for only one copy.
        for start in reversed(range(0, built.seek(0, os.SEEK_END), PIECE)):
            built.seek(start)
            copy.seek(start)
            copy.write(built.read())
            built.truncate(start)


def create(
    path: Path,
    fill: Callable[[sqlite3.Connection], object],
    identity: str = "",
    *,
    like: Path | None = None,
    confirmed: bool = False,
) -> About:
    """Write a whole file. `like` and `confirmed` are as in `writing.replacing`."""
    target = Path(os.path.realpath(path))
    with writing.replacing(path, like=like, confirmed=confirmed) as new:
        try:
            with _building(new, target.parent) as connection:
                connection.executescript(f"""
                    PRAGMA journal_mode = OFF;
                    PRAGMA synchronous = OFF;
                    PRAGMA auto_vacuum = FULL;
                    PRAGMA application_id = {APPLICATION_ID};
                    BEGIN;
                """)
                written = stamp(connection, identity)
                fill(connection)
                connection.commit()
        except sqlite3.Error as error:
            raise OSError(reason(error)) from error
        # SQLite would play the journal of an older, killed project here back over the new one.
        # Reading that project first puts it right, in case we are killed before it is replaced.
        with contextlib.suppress(UserError), reading(target):
            pass
        for suffix in ("-journal", "-wal", "-shm"):
            Path(f"{target}{suffix}").unlink(missing_ok=True)
    return written


def write_rows(path: Path, rows: Iterable[StoredRow], version: int, like: Path) -> None:
    """`version` is the format that the rows are in, from 2 on."""

    def fill(connection: sqlite3.Connection) -> None:
        connection.execute(f"PRAGMA user_version = {version:d}")
        for row in rows:
            put(connection, row)

    create(path, fill, like=like)
