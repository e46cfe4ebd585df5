"""Keep a project's file up to date from a thread of its own. SQLite works without the GIL."""

import contextlib
import hashlib
import os
import queue
import threading
import time
from pathlib import Path
from typing import NamedTuple

import filelock

from vrcanvas import files
from vrcanvas.errors import UserError, reason
from vrcanvas.project import database
from vrcanvas.project.document import Change

GATHER = 0.1  # seconds between commits, so that a drag is not a commit a frame
Lock = filelock.BaseFileLock


class _Move(NamedTuple):
    path: Path
    contents: list[Change]


def claim(path: Path) -> Lock:
    """Mark a project as open. The system drops the mark if the process dies."""
    name = hashlib.sha1(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()
    lock = filelock.FileLock(files.data_folder() / "locks" / name, timeout=0, thread_local=False)
    try:
        Path(lock.lock_file).parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise UserError(f"{path}: it is open in another vrcanvas; close that one first") from None
    except OSError as error:
        problem = f"cannot write there ({reason(error)})"
        raise UserError(f"{files.data_folder()}: {problem}; vrcanvas keeps work in it") from error
    return lock


class Store:
    """Owns a claimed project file. An `untitled` one is removed once the work has another home."""

    def __init__(self, path: Path, lock: Lock, untitled: bool) -> None:
        self.path, self._lock, self._untitled = path, lock, untitled
        self._inbox: queue.SimpleQueue[list[Change] | _Move | None] = queue.SimpleQueue()
        self._news: queue.SimpleQueue[Path | str] = queue.SimpleQueue()
        self._waiting: list[Change] = []
        self._failing = False
        self._thread = threading.Thread(target=self._run, name="store", daemon=True)
        self._thread.start()

    def write(self, changes: list[Change]) -> None:
        if changes:
            self._inbox.put(changes)

    def move(self, path: Path, contents: list[Change]) -> None:
        """Save the whole document as another file, and carry on in that one."""
        self._inbox.put(_Move(path, contents))

    def news(self) -> list[Path | str]:
        """Each path that the project has moved to, and each message about trouble."""
        return [self._news.get() for _ in range(self._news.qsize())]

    @property
    def failing(self) -> bool:
        return self._failing

    def finish(self) -> None:
        """Write what is left and let the file go, without waiting for it."""
        self._inbox.put(None)

    def close(self) -> None:
        self.finish()
        self._thread.join()

    def _run(self) -> None:
        running = True
        while running:
            time.sleep(GATHER)
            for _ in range(self._inbox.qsize()):
                order = self._inbox.get()
                if isinstance(order, _Move):
                    self._commit()
                    self._move(*order)
                elif order is None:
                    running = False
                else:
                    self._waiting += order
            self._commit()
        with contextlib.suppress(UserError, OSError):
            if self._untitled and "edited" not in database.count_records(self.path):
                self.path.unlink()
        self._lock.release()

    def _commit(self) -> None:
        if not self._waiting:
            return
        try:
            with contextlib.closing(database.connect(self.path)) as connection:
                database.commit(connection, self._waiting)
        except Exception as error:  # whatever it was, the user hears and the changes are kept
            if not self._failing:
                cause = "it is gone" if isinstance(error, UserError) else reason(error)
                problem = f"{self.path}: your changes are not being saved ({cause})"
                self._news.put(f"{problem}; use Save as to keep them elsewhere")
            self._failing = True
        else:
            self._waiting, self._failing = [], False

    def _move(self, path: Path, contents: list[Change]) -> None:
        same = path.resolve() == self.path.resolve()
        try:
            with contextlib.ExitStack() as on_failure:
                lock = self._lock if same else claim(path)
                if not same:
                    on_failure.callback(lock.release)
                database.create(path, contents)
                on_failure.pop_all()
        except Exception as error:
            known = isinstance(error, UserError)
            self._news.put(str(error) if known else f"{path}: cannot save it ({reason(error)})")
            return
        if not same:
            if self._untitled:
                with contextlib.suppress(OSError):
                    self.path.unlink()
            self._lock.release()
        self.path, self._lock, self._untitled = path, lock, False
        self._waiting, self._failing = [], False
        self._news.put(path)
