"""Earlier versions of projects, in one SQLite file in the user's data folder.

A record is stored once, compressed, however many versions and projects have it. A version is
only a number: each entry of a project says from which version until which it held a record.
"""

import contextlib
import datetime
import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.document import rows
from vrcanvas.document.rows import Address, StoredRow
from vrcanvas.errors import UserError, reason

APPLICATION_ID, FORMAT = int.from_bytes(b"VRCH"), 2
HOUR, DAY = 3600, 86400  # seconds
EVERYTHING = "everything"  # what Save as deletes from a project that it replaces
LATER_WORK = "later work"  # and what restoring a version in the studio deletes
RECENT, BEFORE_DELETIONS = 20, 50  # how many of each are kept, whatever their spacing
HOURLY_FOR, KEPT_FOR = 2 * DAY, 60 * DAY
LARGEST_PAST = 250_000_000  # bytes of a project's records that only its earlier versions have
ALWAYS_KEPT = 3  # the latest versions, however large they are
_SCHEMA = f"""
    PRAGMA auto_vacuum = FULL;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE IF NOT EXISTS versions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        path BLOB, identity TEXT, time REAL, holdings TEXT, deleted TEXT, format INTEGER);
    CREATE TABLE IF NOT EXISTS entries (path BLOB, kind TEXT, key, checksum BLOB, since, until);
    CREATE INDEX IF NOT EXISTS entries_by_record ON entries (path, until, kind, key);
    CREATE INDEX IF NOT EXISTS entries_by_checksum ON entries (checksum);
    CREATE TABLE IF NOT EXISTS contents (
        checksum BLOB, number INTEGER, data BLOB, PRIMARY KEY (checksum, number));
"""
_FIRST_RECORDS = 2  # the project format of every version in a store of format 1, which names none


class Version(NamedTuple):
    """A project as it was at one moment."""

    number: int
    path: Path  # where the project then was
    identity: str
    time: float  # seconds since 1970
    holdings: str
    deleted: str  # what the next edit took out, if anything
    format: int = rows.VERSION  # of its records

    @property
    def moment(self) -> datetime.datetime:
        """In local time."""
        return datetime.datetime.fromtimestamp(self.time).astimezone()

    @property
    def when(self) -> str:
        return f"{self.moment:%a %d %b, %H:%M:%S}"

    @property
    def sequel(self) -> str:
        """What became of it, if that lost anything."""
        if self.deleted == EVERYTHING:
            return "then replaced by Save as"
        if self.deleted == LATER_WORK:
            return "then replaced by an earlier version"
        return f"then {self.deleted} deleted" if self.deleted else ""


def store_path() -> Path:
    return files.data_folder() / "versions.sqlite"


def _name(path: Path) -> bytes:
    return os.fsencode(os.path.realpath(path))


@contextlib.contextmanager
def _opened(begin: str = "BEGIN IMMEDIATE") -> Iterator[sqlite3.Connection]:
    """One transaction."""
    path = store_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # it holds projects that others may not be allowed to read
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise UserError(f"{path}: it is from a newer vrcanvas; update this one")
            made = "SELECT 1 FROM sqlite_master WHERE name = 'contents'"
            if not connection.execute(made).fetchone():
                connection.executescript(_SCHEMA)
            connection.execute(begin)
            yield connection
            connection.commit()
    except (sqlite3.Error, zlib.error, OSError) as error:
        remedy = "make room on its disk, or move it away if it is damaged"
        raise UserError(f"{path}: cannot use it ({reason(error)}); {remedy}") from error


def _store(connection: sqlite3.Connection, row: StoredRow) -> bytes:
    """Returns its checksum. Its first piece is its JSON."""
    text, hasher = row.text.encode(), hashlib.sha256()
    for part in (text, b"\0", *row.data):
        hasher.update(part)
    checksum = hasher.digest()[:16]
    if not connection.execute("SELECT 1 FROM contents WHERE checksum = ?", (checksum,)).fetchone():
        insert = "INSERT INTO contents VALUES (?, ?, ?)"
        connection.execute(insert, (checksum, 0, zlib.compress(text)))
        for number, piece in enumerate(rows.pieces(row.data), start=1):
            connection.execute(insert, (checksum, number, zlib.compress(piece, 1)))
    return checksum


def _latest(connection: sqlite3.Connection, name: bytes) -> int | None:
    query = "SELECT max(number) FROM versions WHERE path = ?"
    return connection.execute(query, (name,)).fetchone()[0]


def _upgrade(connection: sqlite3.Connection) -> None:
    if rows.version_of(connection) < FORMAT:
        column = f"format INTEGER DEFAULT {_FIRST_RECORDS}"
        connection.execute(f"ALTER TABLE versions ADD COLUMN {column}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")


def _format_of(connection: sqlite3.Connection, number: int) -> int:
    query = "SELECT format FROM versions WHERE number = ?"
    return connection.execute(query, (number,)).fetchone()[0]


class Outdated(Exception):
    """The version that some changes follow is no longer the project's latest."""


def add(
    version: Version, changed: Iterable[StoredRow], removed: Iterable[Address], after: int | None
) -> int:
    """Keep a version, unless it is the same as the latest. Returns its number.

    It is given as changes to the version numbered `after`, or with None as all of its rows.
    """
    name = _name(version.path)
    current = "path = ? AND until IS NULL"
    with _opened() as connection:
        _upgrade(connection)
        latest = _latest(connection, name)
        if after not in (None, latest):
            raise Outdated
        checksums = {(row.kind, row.key): _store(connection, row) for row in changed}
        if after is None:
            query = f"SELECT kind, key, checksum FROM entries WHERE {current}"
            held = {(kind, key): sum_ for kind, key, sum_ in connection.execute(query, (name,))}
            removed = held.keys() - checksums.keys()
            checksums = {at: new for at, new in checksums.items() if held.get(at) != new}
        ended = [*removed, *checksums]
        if latest is not None and not ended and _format_of(connection, latest) == version.format:
            if version.deleted:
                update = "UPDATE versions SET deleted = ? WHERE number = ?"
                connection.execute(update, (version.deleted, latest))
            return latest
        insert = "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        number = connection.execute(insert, (name, *version[2:])).lastrowid
        assert number
        connection.executemany(
            f"UPDATE entries SET until = ? WHERE {current} AND kind = ? AND key = ?",
            [(number, name, *address) for address in ended],
        )
        connection.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, NULL)",
            [(name, *address, checksum, number) for address, checksum in checksums.items()],
        )
        _thin(connection, name, version.time)
    return number


def _listed(connection: sqlite3.Connection, name: bytes | None = None) -> list[Version]:
    columns = "*" if rows.version_of(connection) == FORMAT else f"*, {_FIRST_RECORDS}"
    query = f"SELECT {columns} FROM versions WHERE ?1 IS NULL OR path = ?1 ORDER BY number"
    found = connection.execute(query, (name,))
    return [Version(number, Path(os.fsdecode(path)), *rest) for number, path, *rest in found]


def worth_keeping(history: list[Version], now: float) -> set[int]:
    """Of one project's versions, oldest first. The older they are, the further apart."""
    young = [version for version in history if now - version.time < KEPT_FOR]
    last_of_period = {}
    for version in young:
        period = HOUR if now - version.time < HOURLY_FOR else DAY
        last_of_period[period, version.time // period] = version
    deletions = [version for version in young if version.deleted]
    kept = [*young[-RECENT:], *deletions[-BEFORE_DELETIONS:], *last_of_period.values()]
    return {version.number for version in kept}


def _drop(connection: sqlite3.Connection, name: bytes, numbers: Iterable[int]) -> None:
    connection.executemany("DELETE FROM versions WHERE number = ?", [(n,) for n in numbers])
    # While a project has any version it has its latest, which holds every entry that has no end.
    ended = "AND until IS NOT NULL" if _latest(connection, name) else ""
    unused = f"""
        FROM entries WHERE path = ?1 {ended} AND NOT EXISTS (
            SELECT 1 FROM versions WHERE path = ?1 AND number >= since AND number < until)
    """
    checksums = connection.execute(f"SELECT checksum {unused}", (name,)).fetchall()
    connection.execute(f"DELETE {unused}", (name,))
    connection.executemany(
        "DELETE FROM contents WHERE checksum = ?1"
        " AND NOT EXISTS (SELECT 1 FROM entries WHERE checksum = ?1)",
        checksums,
    )


def _thin(connection: sqlite3.Connection, name: bytes, now: float) -> None:
    history = _listed(connection, name)
    kept = sorted(worth_keeping(history, now))
    _drop(connection, name, {version.number for version in history} - set(kept))
    size_of_past = """
        SELECT total(length(data)) FROM contents WHERE checksum IN (
            SELECT checksum FROM entries WHERE path = ? AND until IS NOT NULL)
    """
    for oldest in kept[:-ALWAYS_KEPT]:
        if connection.execute(size_of_past, (name,)).fetchone()[0] <= LARGEST_PAST:
            break
        _drop(connection, name, [oldest])
    stale = "SELECT path FROM versions GROUP BY path HAVING max(time) < ?"
    for (other,) in connection.execute(stale, (now - KEPT_FOR,)).fetchall():
        _drop(connection, other, [version.number for version in _listed(connection, other)])


def forget(path: Path) -> None:
    if store_path().exists():
        with _opened() as connection:
            numbers = [version.number for version in _listed(connection, _name(path))]
            _drop(connection, _name(path), numbers)


def every() -> list[Version]:
    """Of all projects, oldest first."""
    if not store_path().exists():
        return []
    with _opened("BEGIN") as connection:
        return _listed(connection)


def of_project(path: Path) -> list[Version]:
    """Those kept at its path, and at any that it has been moved from. It need not exist."""
    identity = ""
    with contextlib.suppress(UserError), rows.reading(path) as connection:
        identity = rows.about(connection).identity
    return [
        version
        for version in every()
        if os.fsencode(version.path) == _name(path)
        or (identity and version.identity == identity and not os.path.exists(version.path))  # noqa: PTH110
    ]


def restore(version: Version, output: Path, project: Path | None = None) -> None:
    """Write it as a new project. It has the permissions of `project`, or else is private.

    It is in the format that it was kept in, and is migrated on opening as any older project is.
    """
    like = project if project and project.exists() else store_path()
    held = """
        SELECT kind, key, checksum FROM entries
        WHERE path = ?1 AND since <= ?2 AND (until IS NULL OR until > ?2)
    """

    def stored(connection: sqlite3.Connection) -> Iterator[StoredRow]:
        name = os.fsencode(version.path)
        for kind, key, checksum in connection.execute(held, (name, version.number)).fetchall():
            query = "SELECT data FROM contents WHERE checksum = ? ORDER BY number"
            parts = (zlib.decompress(data) for (data,) in connection.execute(query, (checksum,)))
            yield StoredRow(kind, key, next(parts).decode(), parts)

    with _opened("BEGIN") as connection:
        rows.write_rows(output, stored(connection), version.format, like)
