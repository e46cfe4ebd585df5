"""Open, Save as and Export: which chooser each shows, and what follows from its answer."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from vrcanvas.editor import tasks
from vrcanvas.editor.actions import Action
from vrcanvas.editor.chooser import FileChooser, OpenChooser, SaveChooser, SoundChooser
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.export_page import ExportChoice, ExportPage
from vrcanvas.editor.exporting import Exporter
from vrcanvas.editor.importer import Importer
from vrcanvas.editor.messages import OpenProject, SaveAs
from vrcanvas.editor.system_dialog import DialogKind
from vrcanvas.engine.shots.operations.shots import change_sound
from vrcanvas.engine.workspace import Workspace
from vrcanvas.files import is_project, printable
from vrcanvas.formats import clips, limbs, sound
from vrcanvas.jobs import Lane
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.writing import PROJECT


class Filing:
    """Shows the file choosers, and opens, saves or exports what the user chooses."""

    def __init__(
        self,
        workspace: Workspace,
        importer: Importer,
        exporter: Exporter,
        show: Callable[[Dialog], None],
        folder: Path,
    ) -> None:
        self._workspace, self._importer, self._show = workspace, importer, show
        self._exporter = exporter
        self._read_from = self.write_to = folder
        self.recent: list[Path] = []  # projects, the latest first

    def open(self, kind: DialogKind = "files") -> None:
        """The system has one dialog for files and another for a folder. Ours serves for both."""

        def chosen(paths: list[Path]) -> None:
            self._read_from = Path(chooser.folder)
            if paths:
                self._open_all(paths)
            else:
                self._importer.open_builtin()

        lines = [
            action.as_button(name, action.do) for name, action in self.recent_actions().items()
        ]
        folder, suffixes = str(self._read_from), (*clips.EXTENSIONS, PROJECT)
        chooser = OpenChooser(self._workspace, folder, suffixes, chosen, lines, kind)
        self._show(chooser)

    def _open_all(self, paths: list[Path]) -> None:
        if not any(map(is_project, paths)):
            self._importer.open([str(path) for path in paths])
        elif len(paths) == 1:
            self._open_project(paths[0])
        else:
            self._workspace.tell("Nothing was opened. Choose a project by itself.", is_error=True)

    def _open_project(self, path: Path) -> None:
        self.write_to = path.parent
        self._workspace.effects.append(OpenProject(path))

    def open_dropped(self, paths: list[Path]) -> None:
        """Whatever was dropped on the window: motion, folders, a project or a sound."""
        if self._workspace.project.locked:
            self._workspace.tell("Nothing can be opened while the show is locked.")
        elif len(paths) == 1 and paths[0].suffix.lower() in sound.EXTENSIONS:
            change_sound(self._workspace, paths[0])
        elif paths:
            self._open_all(paths)

    def _open_recent(self, path: Path) -> None:
        def looked(exists: bool) -> None:
            if exists:
                self._open_project(path)
            else:
                remedy = "It has been moved or deleted, or its disk is not connected"
                self._workspace.tell(f"{path} is not there. {remedy}.", is_error=True)

        self._workspace.start(tasks.exists, str(path), then=looked, observes=True, lane=Lane.QUICK)

    def recent_actions(self) -> dict[str, Action]:
        """One for each recent project. Those of one name are told apart by their folders."""
        stems = Counter(path.stem for path in self.recent)
        return {
            f"recent:{index}": Action(
                printable(
                    f"{path.stem} ({path.parent.name})" if stems[path.stem] > 1 else path.stem
                ),
                printable(f"Open {path}"),
                partial(self._open_recent, path),
                icon="clock-rotate-left",
                kind="named",
            )
            for index, path in enumerate(self.recent)
        }

    def open_sound(self) -> None:
        def chosen(path: Path | None) -> None:
            self._read_from = Path(chooser.folder)
            change_sound(self._workspace, path)

        chooser = SoundChooser(self._workspace, str(self._read_from), sound.EXTENSIONS, chosen)
        self._show(chooser)

    def choose_file(
        self, title: str, suffixes: tuple[str, ...], then: Callable[[Path], object]
    ) -> None:
        def chosen(path: Path | None) -> None:
            assert path
            self._read_from = path.parent
            then(path)

        chooser = FileChooser(self._workspace, str(self._read_from), suffixes, chosen)
        chooser.title = title
        self._show(chooser)

    def save_as(self) -> None:
        def chosen(path: Path) -> None:
            self.write_to = path.parent
            self._workspace.effects.append(SaveAs(path))

        name = (self._workspace.name or "untitled") + PROJECT
        self._show(SaveChooser(self._workspace, "Save as", self.write_to / name, chosen))

    @property
    def can_export(self) -> bool:
        return self._exporter.is_ready

    def export(self) -> None:
        def ask(choice: ExportChoice, write: Callable[[Path], None]) -> None:
            def chosen(path: Path) -> None:
                self.write_to = path.parent
                write(path)

            suggestion = self.write_to / choice.subject.file_name
            self._show(ExportPage(self._workspace, suggestion, chosen, choice))

        self._exporter.prepare(ask)

    def save_limbs(self, skeleton: Skeleton) -> None:
        def write(path: Path) -> None:
            told = partial(self._workspace.tell, f"Saved the map as {path}")
            self._workspace.start(
                limbs.write, skeleton, path, then=lambda _: told(), writes=True, lane=Lane.QUICK
            )

        name = (skeleton.space.file or "character") + limbs.EXTENSION
        self._show(SaveChooser(self._workspace, "Save map", self._read_from / name, write))
