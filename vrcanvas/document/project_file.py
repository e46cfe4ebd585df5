"""A project's file while a studio has it open."""

import contextlib
import datetime
import os
import shutil
import sqlite3
import uuid
from pathlib import Path

from vrcanvas import files, writing
from vrcanvas.document import database, rows
from vrcanvas.document.claim import Claim
from vrcanvas.document.codec import Codec, Records
from vrcanvas.document.rows import About
from vrcanvas.errors import UserError

PATIENCE = 2.0  # seconds that a commit waits for a program that is reading the file
LONGEST_STEM = 60  # letters; most disks allow 255 bytes in a name


class Replaced(Exception):
    """The file is no longer the one that we last read or wrote."""


def labelled(path: Path, label: str) -> Path:
    """A free name beside a project, such as "play (conflict 2031-05-02 14.30).vrcanvas"."""
    name = path.stem.partition(f" ({label} ")[0]
    stem = f"{name[:LONGEST_STEM]} ({label} {datetime.datetime.now():%Y-%m-%d %H.%M})"
    taken = {other.name for other in path.parent.glob(f"*{writing.PROJECT}")}
    return path.with_name(files.unused(stem, taken, writing.PROJECT) + writing.PROJECT)


def _signature(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


class ProjectFile:
    """Holds the claim on a file, and writes to it only while nobody else has."""

    def __init__(self, path: Path) -> None:
        """Claim it before it is read; then set `about` to what was read."""
        self.path, self.about = path, About()
        self.problems: list[str] = []  # records that could not be stored
        self._first_identity = uuid.uuid4().hex  # for a file of version 1, which has none
        self._claim, self._written = Claim(path), False
        try:
            self._signature = _signature(path)
        except OSError:
            raise UserError(f"{path}: no such project; check the name") from None

    @staticmethod
    def create(
        path: Path,
        contents: Records,
        codec: Codec,
        identity: str = "",
        *,
        like: Path | None = None,
        confirmed: bool = False,
    ) -> "ProjectFile":
        """`like` and `confirmed` are as in `writing.replacing`."""
        Claim(path).release()
        if confirmed and os.path.exists(path) and not os.access(path, os.W_OK):  # noqa: PTH110
            raise UserError(f"{path}: it is read-only; choose another name")
        problems: list[str] = []
        about = rows.create(
            path,
            lambda connection: problems.extend(database.write(connection, contents, codec)),
            identity,
            like=like,
            confirmed=confirmed,
        )
        made = ProjectFile(path)
        made.about, made.problems = about, problems
        return made

    @property
    def identity(self) -> str:
        return self.about.identity or self._first_identity

    def is_at(self, path: Path) -> bool:
        try:
            return path.samefile(self.path)
        except OSError:
            return False

    def check(self) -> None:
        """Raises Replaced, or else whatever keeps us from telling, as when the file has gone."""
        signature = _signature(self.path)
        if signature == self._signature:
            return
        try:
            with rows.reading(self.path) as connection:
                same = self.about.stamp and rows.about(connection) == self.about
                whole = same and connection.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except UserError as error:
            if error.__cause__ and rows.is_busy(error.__cause__):
                raise error.__cause__ from None
            raise Replaced from None
        if not whole:
            raise Replaced
        # It was only touched, or an exact copy was put in its place, which we have not claimed.
        self.release()
        self._signature = signature
        self._claim_again()

    def _claim_again(self) -> None:
        try:
            self._claim = Claim(self.path)
        except UserError:
            raise Replaced from None

    def commit(
        self, changed: Records, contents: Records | None, codec: Codec, patience: float
    ) -> None:
        """All of the changes, or none. Given the whole `contents`, unused models are dropped.

        A file of an older format must be given them: they take the place of all that it has.
        """
        self.check()
        if not self._claim.held:
            self._claim_again()
        try:
            with contextlib.closing(rows.connect(self.path, patience)) as connection:
                connection.execute("PRAGMA secure_delete = ON")
                connection.execute("BEGIN IMMEDIATE")
                if rows.about(connection) != self.about:
                    raise Replaced
                if rows.version_of(connection) < rows.VERSION:
                    assert contents is not None
                    changed = {**dict.fromkeys(rows.addresses(connection)[0]), **contents}
                    changed |= codec.models_in(contents)
                about = rows.stamp(connection, self.identity)
                problems = database.write(connection, changed, codec)
                if contents is not None:
                    database.drop_unused_models(connection, contents, codec)
                connection.commit()
        except sqlite3.Error:
            # A commit that was rolled back has touched the file, and a version 1 has no stamp.
            if not self.about.stamp and _signature(self.path)[:3] == self._signature[:3]:
                self._signature = _signature(self.path)
            raise
        self.about, self._written = about, True
        self.problems += problems
        # The stamp is read again, in case the file was replaced just as the commit ended.
        signature = _signature(self.path)
        with contextlib.suppress(UserError), rows.reading(self.path) as connection:
            if signature[:2] == self._signature[:2] and rows.about(connection) == about:
                self._signature = signature

    def copy_to(self, copy: Path) -> None:
        with writing.replacing(copy, like=self.path) as new:
            shutil.copyfile(self.path, new)

    def release(self) -> None:
        self._claim.release()

    def close(self) -> None:
        if self._written:
            with contextlib.suppress(Replaced, UserError, OSError, sqlite3.Error):
                self.check()
                with contextlib.closing(rows.connect(self.path, 0)) as connection:
                    rows.compact(connection)
        self.release()

    def delete(self) -> None:
        """Unless something else has taken its place."""
        with contextlib.suppress(Replaced, OSError, sqlite3.Error):
            self.check()
            self.release()
            self.path.unlink()
        self.release()
