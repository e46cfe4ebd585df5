"""The .vrcanvas file: one SQLite table of records."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from vrcanvas import files
from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.project import records, track_records
from vrcanvas.project.document import Change, Document
from vrcanvas.stage import take

APPLICATION_ID = 0x56524356  # "VRCV"
VERSION = 1
MODELS = "models"  # a kind of record that the document holds only through its clips


def connect(path: Path) -> sqlite3.Connection:
    """Open a file that exists. The default journal keeps a closed or killed project one file."""
    if not path.is_file():
        raise UserError(f"{path}: no such project; check the name")
    return sqlite3.connect(path)


def commit(connection: sqlite3.Connection, changes: Iterable[Change]) -> None:
    """All of the changes, or none."""
    latest = {(change.table, change.key): change.value for change in changes}
    with connection:
        for (table, key), value in latest.items():
            if value is None:
                connection.execute("DELETE FROM records WHERE kind = ? AND key = ?", (table, key))
            else:
                row = (table, key, *records.encode(table, value))
                connection.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", row)
        for model in {m.key: m for m in map(records.model_in, latest.values()) if m}.values():
            if not connection.execute(
                "SELECT 1 FROM records WHERE kind = ? AND key = ?", (MODELS, model.key)
            ).fetchone():
                row = (MODELS, model.key, *records.encode_model(model))
                connection.execute("INSERT INTO records VALUES (?, ?, ?, ?)", row)


def create(path: Path, changes: Iterable[Change]) -> None:
    with files.replacing(path) as scratch:
        try:
            with contextlib.closing(sqlite3.connect(scratch)) as connection:
                connection.executescript(f"""
                    PRAGMA application_id = {APPLICATION_ID};
                    PRAGMA user_version = {VERSION};
                    CREATE TABLE records (
                        kind TEXT NOT NULL, key NOT NULL, json TEXT NOT NULL, data BLOB NOT NULL,
                        PRIMARY KEY (kind, key));
                """)
                commit(connection, changes)
        except sqlite3.Error as error:
            raise OSError(reason(error)) from error
        # SQLite would play the journal of an older, killed project here back over the new one.
        Path(f"{path}-journal").unlink(missing_ok=True)


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with contextlib.closing(connect(path)) as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise UserError(f"{path}: not a vrcanvas project; choose another file")
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                problem = (
                    f"project format {version} is newer than this vrcanvas, which reads {VERSION}"
                )
                raise UserError(f"{path}: {problem}; update vrcanvas")
            yield connection
    except sqlite3.Error as error:
        problem = f"cannot read it as a project ({reason(error)})"
        raise UserError(f"{path}: {problem}; open a copy or a backup") from error


def read(path: Path) -> Document:
    document, models = Document(), {}
    with _reading(path) as connection:
        for table, key, text, data in connection.execute(
            "SELECT * FROM records ORDER BY kind != ?, kind, key", (MODELS,)
        ):
            try:
                if table == MODELS:
                    models[key] = records.decode_model(key, text, data)
                else:
                    document.apply(
                        Change(table, key, records.decode(table, key, text, data, models))
                    )
            except MALFORMED as error:
                problem = f"record {key} of {table} is damaged ({reason(error)})"
                raise UserError(f"{path}: {problem}; open a backup") from error
    for missing in _missing(document):
        raise UserError(f"{path}: {missing} is missing; open a backup")
    return document


def _missing(document: Document) -> Iterator[str]:
    for key, curve in document.curves.items():
        if curve.clip not in document.clips and curve.clip not in document.motions:
            yield f"the clip of curve {key}"
        if curve.layer and curve.layer.over not in document.curves:
            yield f"the curve under layer {key}"
    for key, figure in document.figures.items():
        if figure.pin and figure.pin.curve not in document.curves:
            yield f"the curve of key {key}"
    for key, chunk in document.chunks.items():
        like = document.takes.get(chunk.take)
        if like and (chunk.rows.shape[1:] != (take.width(like),) or not len(chunk.rows)):
            yield f"part of chunk {key}"
    yield from track_records.missing(document)


def count_records(path: Path) -> dict[str, int]:
    """Records in each table, and 1 for "edited" if the user did anything. Reads no clip."""
    query = """
        SELECT CASE WHEN key = 'edited' THEN key ELSE kind END AS name, count(*)
        FROM records GROUP BY name
    """
    with _reading(path) as connection:
        return dict(connection.execute(query))
