"""Keep a project's file up to date from a thread of its own. SQLite works without the GIL."""

import contextlib
import os
import queue
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.document import database, rows, untitled
from vrcanvas.document.codec import Codec, Records
from vrcanvas.document.database import Loaded
from vrcanvas.document.project_file import PATIENCE, ProjectFile, Replaced, labelled
from vrcanvas.document.rows import Address
from vrcanvas.document.tables import Change
from vrcanvas.document.version_keeper import VersionKeeper
from vrcanvas.errors import UserError, reason

GATHER = 0.1  # seconds between commits, so that a drag is not a commit a frame
RETRY = 1.0  # seconds between tries at a file that cannot be written


class Remark(NamedTuple):
    """News of saving that is no trouble."""

    text: str


class _Destination:
    """A file, and the changes that it does not have yet."""

    def __init__(self, file: ProjectFile) -> None:
        self.file = file
        self.waiting: dict[Address, Any] = {}
        self.may_have_unused_models = True

    def save(self, contents: dict[Address, Any], codec: Codec, patience: float) -> None:
        if not self.waiting:
            self.file.check()
            return
        whole = contents if self.may_have_unused_models else None  # always, at the first commit
        self.file.commit(self.waiting, whole, codec, patience)
        self.may_have_unused_models = False
        while self.waiting:  # one at a time, as freeing a long take at once would hold up a frame
            self.waiting.popitem()


class Store:
    """Saves an open project. While its file cannot be written, the work goes to a rescue file."""

    def __init__(self, file: ProjectFile, loaded: Loaded) -> None:
        file.about = loaded.about
        self.failing = False  # changes do not reach the project's file
        self.at_risk = False  # nor a rescue file
        self._home = _Destination(file)
        self._rescue: _Destination | None = None
        self._contents = loaded.contents()
        self._codec = loaded.codec
        # The format of the project's file, if that is an older one and no copy has been kept yet.
        self._older_format = loaded.version if loaded.version < rows.VERSION else None
        self._damage = loaded.damage
        # What restored versions have replaced. The file is left alone until that has been kept.
        self._replaced: list[tuple[Records, Codec]] = []
        self._inbox: queue.SimpleQueue[list[Change] | Path | Loaded] = queue.SimpleQueue()
        self._news: queue.SimpleQueue[Path | Remark | str] = queue.SimpleQueue()
        self._versions = VersionKeeper(self._codec, self._news.put)
        self._cause = self._said = ""
        self._next_try = 0.0
        self._finishing = self._closing = False
        self._thread = threading.Thread(target=self._run, name="store", daemon=True)
        self._thread.start()

    @property
    def file(self) -> ProjectFile:
        return self._home.file

    @property
    def finished(self) -> bool:
        return not self._thread.is_alive()

    @property
    def versions_kept(self) -> int:
        return self._versions.count

    def write(self, changes: list[Change]) -> None:
        if changes:
            self._inbox.put(changes)

    def move(self, path: Path) -> None:
        """Save the whole document as another file, and carry on in that one."""
        self._inbox.put(path)

    def restore(self, version: Loaded) -> None:
        """Carry on from an earlier version. The project as it is becomes a version too."""
        self._inbox.put(version._replace(document=version.document.copy()))

    def news(self) -> list[Path | Remark | str]:
        """Each path that the project has moved to, each remark, and each message about trouble."""
        return [self._news.get() for _ in range(self._news.qsize())]

    def finish(self) -> None:
        """Let the file go as soon as all the work is on a disk, without waiting for that."""
        self._finishing = True

    def close(self) -> None:
        self._finishing = self._closing = True
        self._thread.join()

    def _run(self) -> None:
        while True:
            time.sleep(GATHER)
            finishing, closing = self._finishing, self._closing  # read before the last changes
            for _ in range(self._inbox.qsize()):
                order = self._inbox.get()
                if isinstance(order, Path):
                    self._save_as(order)
                elif isinstance(order, Loaded):
                    self._restore(order)
                else:
                    self._edit(database.by_address(order))
            self._save(last_chance=closing)
            if closing or (finishing and not self.at_risk):
                break
        self._end()

    def _restore(self, version: Loaded) -> None:
        self._save(last_chance=False)
        self._replaced.append((dict(self._contents), self._codec))
        for destination in filter(None, (self._home, self._rescue)):
            destination.may_have_unused_models = True
        self._codec = version.codec
        self._versions.restart(version.codec)
        self._take({**dict.fromkeys(self._contents), **version.contents()})

    def _keep_replaced_work(self) -> None:
        while self._replaced:
            self._versions.keep_before_restoring(self.file, *self._replaced[0])
            del self._replaced[0]

    def _edit(self, changed: dict[Address, Any]) -> None:
        self._versions.before(changed, self.file, self._contents)
        self._take(changed)

    def _take(self, changed: dict[Address, Any]) -> None:
        freed_a_model = False
        for address, value in changed.items():
            replaced = self._contents.pop(address, None)
            if self._codec.models_in({address: replaced}):
                freed_a_model = True
            if value is not None:
                self._contents[address] = value
        for destination in filter(None, (self._home, self._rescue)):
            destination.waiting |= changed
            if freed_a_model:
                destination.may_have_unused_models = True

    def _save(self, last_chance: bool) -> None:
        due = last_chance or time.monotonic() >= self._next_try
        if due:
            try:
                self._save_at_home()
            except Exception as error:  # whatever it was, the user hears and the work is kept
                self._cause = reason(error) if os.path.exists(self.file.path) else "it is gone"  # noqa: PTH110
                self._next_try, self.failing = time.monotonic() + RETRY, True
            else:
                self._recover()
        if self.failing and (due or not self.at_risk):
            self._save_in_rescue_file()
        for destination in filter(None, (self._home, self._rescue)):
            if problems := destination.file.problems:
                self._news.put(f"{self.file.path}: {database.summary(problems)}; the rest is saved")
                problems.clear()

    def _save_at_home(self) -> None:
        self._keep_replaced_work()
        try:
            if self._damage:
                self._rewrite_without_damage()
            if self._home.waiting:
                self._keep_original()
            self._home.save(self._contents, self._codec, 0 if self.failing else PATIENCE)
        except Replaced:
            old = self.file
            copy = labelled(old.path, "conflict")
            self._carry_on_in(ProjectFile.create(copy, self._contents, self._codec, like=old.path))
            self._news.put(copy)
            self._news.put(
                f"{old.path.name} was replaced by another copy while it was open. Both are kept: "
                f"that one as it came, and your work in {copy.name}, beside it."
            )

    def _keep_original(self) -> None:
        """Copy a file of an older format before it is first written to, which migrates it."""
        if self._older_format is None:
            return
        old, label = self.file, f"format {self._older_format}"
        old.check()
        if not os.access(old.path, os.W_OK):
            raise PermissionError("it is read-only")
        if untitled.is_untitled(old.path):
            copy = untitled.original_of(old.path)
            copy.parent.mkdir(0o700, exist_ok=True)
            copy = labelled(copy, label) if copy.exists() else copy
            place = f"as {copy}"
        else:
            copy = labelled(old.path, label)
            place = f"beside it as {copy.name}"
        old.copy_to(copy)
        self._older_format = None
        upgrade = f"This project is saved in format {rows.VERSION} from now on."
        self._news.put(Remark(f"{upgrade} The original, in {label}, is kept {place}."))

    def _rewrite_without_damage(self) -> None:
        old = self.file
        old.check()
        copy = labelled(old.path, "damaged")
        old.copy_to(copy)
        try:
            self._carry_on_in(self._written_over(old.path))
        except UserError:
            copy.unlink()
            raise
        self._news.put(f"The project as it was, damage and all, is kept beside it as {copy.name}.")

    def _written_over(self, path: Path) -> ProjectFile:
        old = self.file
        if old.is_at(path):
            old.release()  # a commit claims it again, should this fail
        if untitled.is_untitled(old.path):  # it moves, and takes its versions with it
            return ProjectFile.create(
                path, self._contents, self._codec, old.identity, confirmed=True
            )
        identity = old.identity if old.is_at(path) else ""
        return ProjectFile.create(
            path, self._contents, self._codec, identity, like=old.path, confirmed=True
        )

    def _carry_on_in(self, file: ProjectFile) -> None:
        self.file.release()
        self._home, self._damage = _Destination(file), []
        self._older_format = None
        self._recover()

    def _recover(self) -> None:
        """The project's own file has everything."""
        if self._rescue:
            self._rescue.file.delete()
        self._rescue, self._said, self._next_try = None, "", 0.0
        self.failing = self.at_risk = False

    def _save_in_rescue_file(self) -> None:
        # A read-only project that is only looked at has nothing to rescue.
        only_views = all(kind == "state" for kind, _ in self._home.waiting)
        outcome = "use Save as to keep them elsewhere"
        try:
            if self._rescue:
                self._rescue.save(self._contents, self._codec, PATIENCE)
            elif not (only_views and self.file.path.exists()):
                self._rescue = _Destination(untitled.rescue(self.file, self._contents, self._codec))
        except Exception as error:
            if self._rescue and isinstance(error, Replaced | FileNotFoundError):
                self._rescue.file.release()
                self._rescue = None  # the next try makes another
            self.at_risk = True
            outcome = f"there is no room for a rescue file either, so {outcome} before you quit"
        else:
            self.at_risk = False
            if self._rescue:
                outcome = "they go to a rescue file until it is back, or you use Save as"
        if outcome != self._said:
            self._said = outcome
            problem = f"your changes are not being saved ({self._cause})"
            self._news.put(f"{self.file.path}: {problem}; {outcome}")

    def _save_as(self, path: Path) -> None:
        if not self.failing:
            self._save(last_chance=False)
        old = self.file
        same = old.is_at(path)
        try:
            if same:
                self._keep_replaced_work()
            if self.failing or not same:
                self._versions.keep_replaced(path)
            if same:
                with contextlib.suppress(Replaced):  # then it is no longer the original
                    self._keep_original()
            new = self._written_over(path)
        except Exception as error:
            known = isinstance(error, UserError)
            self._news.put(str(error) if known else f"{path}: cannot save it ({reason(error)})")
            return
        if not (same or self._replaced) and untitled.is_untitled(old.path):
            old.delete()
        self._replaced.clear()  # if it could not be kept, the old file still has it
        self._carry_on_in(new)
        self._news.put(path)

    def _end(self) -> None:
        self._versions.close(self.file, self._contents)
        if self.at_risk:
            self._news.put(f"{self.file.path}: the latest changes could not be saved anywhere")
        if self._rescue:
            self._rescue.file.close()
            self._news.put(
                f"What could not be saved in {self.file.path.name} is in {self._rescue.file.path}, "
                "and will be offered at the next start."
            )
        if untitled.is_untitled(self.file.path) and untitled.EDITED not in self._contents:
            self.file.delete()
        else:
            self.file.close()
