"""Projects' files, and their records as they are stored."""

import contextlib
import sqlite3
import time

from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database, rows, stored
from vrcanvas.document.codec import Codec
from vrcanvas.document.project_file import ProjectFile
from vrcanvas.document.store import Store
from vrcanvas.document.tables import Change
from vrcanvas.instruments.canvas.elements import Note
from vrcanvas.instruments.canvas.records import NOTES


def store_of(path, schema=SCHEMA):
    """Saves the project as a studio does."""
    return contextlib.closing(Store(ProjectFile(path), database.load(path, schema, on_demand=True)))


def note(key):
    """A small edit."""
    return [NOTES.change(key, Note(0, 0, f"note {key}")), Change("state", "edited", True)]


def up_to_date(old, path):
    """Write an older project again, in the present format."""
    database.create(path, database.read(old, SCHEMA).contents(), SCHEMA)
    return path


def encoded(address, value):
    row = Codec(SCHEMA).row_of(address, value)
    return row.text, b"".join(row.data)


def stored_and_read(address, value):
    codec = Codec(SCHEMA)
    return codec.decode(address, stored.parse(codec.row_of(address, value)), {})


def version_of(path):
    with rows.reading(path) as connection:
        return rows.version_of(connection)


def records_in(path):
    """As the file has them, with no migration."""
    with rows.reading(path) as connection:
        found = rows.addresses(connection)[0].items()
        return {address: stored.parse(rows.get(connection, address, row)) for address, row in found}


def comparable(records):
    def described(record):
        arrays = {
            name: (array.dtype, array.shape, array.tobytes())
            for name, array in record.arrays.items()
        }
        return record.value, arrays, record.rest, record.beside

    return {address: described(record) for address, record in records.items()}


@contextlib.contextmanager
def editing(path):
    """Change a project's stored records, as another release would."""
    yield (records := records_in(path))
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE IF NOT EXISTS pieces (kind, key, number, data)")
        connection.execute("DELETE FROM records")
        for address, record in records.items():
            rows.put(connection, stored.as_row(address, record))


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
