"""Bring files and folders into the library, a few at a time so that the first come soon."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from vrcanvas.controls.parameters import SOURCE_UNITS, SOURCE_UP
from vrcanvas.editor import tasks
from vrcanvas.engine import operations
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats.conventions import Overrides
from vrcanvas.jobs import Lane

BATCH = 6
MOST_NAMED = 8  # of the files that could not be opened, in one notice


class Importer:
    """Opens motion files in batches, and adds their clips and props to the project."""

    def __init__(self, workspace: Workspace, reveal: Callable[[int, object, bool], None]) -> None:
        """`reveal` is given the first clip, its undo group, and whether it is an edit."""
        self._workspace, self._reveal = workspace, reveal
        self._waiting: deque[tuple[list[str], Overrides]] = deque()
        self._job: int | None = None
        self._group = object()
        self._undoable = True
        self._refused: list[str] = []
        self._revealed = False
        self._total = self._opened = self._failed = 0

    def start_with(self, paths: list[str], units: str | None, up: str | None) -> None:
        """What a new project starts with is not an edit, so undo does not take it away."""
        self._undoable = bool(self._workspace.document[CLIPS])
        if paths:
            self.open(paths, units, up)
        elif not self._undoable:
            self.open_builtin()

    def open(self, paths: list[str], units: str | None = None, up: str | None = None) -> None:
        chosen = [self._workspace.value(parameter) for parameter in (SOURCE_UNITS, SOURCE_UP)]
        set_units, set_up = (None if value == "auto" else value for value in chosen)
        overrides = Overrides.parse(units or set_units, up or set_up)

        def found(result: dict[str, list[str]]) -> None:
            for problem in result["problems"]:
                self._workspace.tell(problem, is_error=True)
            names = result["files"]
            self._total += len(names)
            self._waiting += [
                (names[i : i + BATCH], overrides) for i in range(0, len(names), BATCH)
            ]
            if self._job is None:
                self._next()

        self._workspace.start(
            tasks.find_motion_files,
            paths,
            then=found,
            otherwise=lambda: found({"files": [], "problems": []}),
            label="Looking for files to open",
            observes=True,
        )

    def open_builtin(self) -> None:
        def loaded(acts: list[list[Act] | str]) -> None:
            self._add(acts)
            self._opened = 0
            if self._job is None:
                self._finish()

        self._workspace.start(tasks.load_builtin, then=loaded, lane=Lane.QUICK)

    def _next(self) -> None:
        def loaded(results: list[list[Act] | str]) -> None:
            outcomes = zip(paths, results, strict=True)
            self._refused += [Path(path).name for path, got in outcomes if isinstance(got, str)]
            self._add(results)
            self._next()

        self._job = None
        if self._waiting:
            paths, overrides = self._waiting.popleft()
            total = self._total
            done = total - len(paths) - sum(len(later) for later, _ in self._waiting)
            self._job = self._workspace.start(
                tasks.load_files,
                paths,
                overrides,
                then=loaded,
                otherwise=self._next,
                label=f"Opening {Path(paths[0]).name if total == 1 else f'{total} files'}",
                part=(done / total, (done + len(paths)) / total),
                on_cancel=self._waiting.clear,
            )
        elif not self._workspace.document[CLIPS] and not self._undoable:
            self.open_builtin()
        else:
            self._finish()

    def _add(self, results: list[list[Act] | str]) -> None:
        workspace = self._workspace
        files = [result for result in results if not isinstance(result, str)]
        acts = [act for file in files for act in file]
        for problem in (result for result in results if isinstance(result, str)):
            workspace.tell(problem, is_error=True)
        for act in acts:
            for warning in act.clip.warnings:
                workspace.tell(f"{act.clip.name}: {warning}", is_error=True)
        for prop in [act for act in acts if act.terrain and act.clip.frames == 1]:
            acts.remove(prop)
            operations.add_prop(workspace, prop, self._group)
        if acts:
            keys = operations.add_opened_clips(workspace, acts, self._group, self._undoable)
            if not self._revealed:
                self._revealed = True
                self._reveal(keys[0], self._group, self._undoable)
        self._opened += len(files)
        self._failed += len(results) - len(files)

    def _finish(self) -> None:
        if self._total > 1:
            named = ", ".join(self._refused[:MOST_NAMED])
            if len(self._refused) > MOST_NAMED:
                named += ", …"
            more = f" Not opened: {named}." if named else ""
            if len(self._refused) > 2:
                more += " Open one alone to see why."
            self._workspace.tell(
                f"Opened {self._opened} of {self._total} files.{more}", bool(named)
            )
        self._refused, self._revealed = [], False
        self._group, self._undoable = object(), True
        self._total = self._opened = self._failed = 0
