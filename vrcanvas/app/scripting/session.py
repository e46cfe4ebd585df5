"""A project's file while a script has it open."""

import atexit
import contextlib
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from vrcanvas.app.baking import StageState
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.unattended import Unattended
from vrcanvas.document import database
from vrcanvas.document.codec import Codec
from vrcanvas.document.project_file import ProjectFile
from vrcanvas.document.store import Remark, Store
from vrcanvas.document.tables import Change
from vrcanvas.engine.shots.records import current_key
from vrcanvas.errors import UserError
from vrcanvas.files import is_project


class ScriptSession(Unattended):
    """Saves as a studio does, and makes each of a script's edits whole or not at all."""

    def __init__(self, path: Path) -> None:
        if not is_project(path):
            raise UserError(f"{path}: a project's name ends with .vrcanvas; give one that does")
        self.path, defaults = path, PARAMETERS.defaults(PARAMETERS.user_settings())
        path = path.absolute()  # the script may go to another folder
        file = ProjectFile(path) if path.exists() else ProjectFile.create(path, {}, Codec(SCHEMA))
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(file.release)
            loaded = database.load(path, SCHEMA, on_demand=True)
            if loaded.damage:
                warn(path, [f"{database.summary(loaded.damage)}; the rest has opened"])
            super().__init__(loaded.document.copy(), defaults, {})
            self.mixer, self.document = self.engine.tracks.mixer, self.workspace.document
            self._settle()
            warn(path, self.problems)
            self.problems.clear()
            self._store: Store | None = Store(file, loaded)
            on_failure.pop_all()
        atexit.register(self.close)

    def _settle(self) -> None:
        """The stage is never posed, which would simulate springs after each edit."""
        while True:
            self.engine.stage.place(self.workspace.project)
            self.engine.casting.sync()
            if not self.do_jobs():
                return

    def settle(self) -> None:
        """Finish the jobs that an edit has started. Raises what went wrong in them."""
        self._settle()
        if self.problems:
            raise UserError(self.problems[0])

    def _open_store(self) -> Store:
        if self._store is None:
            raise UserError(f"{self.path}: it has been closed; use it inside its `with` block")
        return self._store

    @contextlib.contextmanager
    def edit(self) -> Iterator[None]:
        """Around the operations of one call. They are saved together, or else taken back."""
        store, project, before = self._open_store(), self.workspace.project, self.document.copy()
        store.write(project.take_unsaved())
        try:
            yield
            self.settle()
        except BaseException:
            self._settle()  # no job may finish after the rest has been taken back
            made = project.take_unsaved()
            project.note(
                *(Change(table, key, before.tables[table].get(key)) for table, key, _ in made)
            )
            project.take_unsaved()
            self._settle()
            self.problems.clear()
            raise
        store.write(project.take_unsaved())

    def state(self) -> StageState:
        """Of the current shot, with everyone playing their lanes."""
        self._open_store()
        return StageState(self.document, self.workspace.defaults).in_shot(
            current_key(self.document)
        )

    def close(self) -> None:
        store, self._store = self._store, None
        if store is None:
            return
        atexit.unregister(self.close)
        store.close()
        told = (news for news in store.news() if not isinstance(news, Path))
        lines = [news.text if isinstance(news, Remark) else news for news in told]
        if store.failing:
            raise UserError(" ".join(lines))
        warn(self.path, lines)


def warn(path: Path, lines: Iterable[str]) -> None:
    for line in lines:
        warnings.warn(f"{path}: {line}", stacklevel=3)
