"""Open, Save as and Export: which chooser each shows, and what follows from its answer."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from vrcanvas.controls.parameters import EXPORT_WHAT
from vrcanvas.editor.chooser import FileChooser, OpenChooser, SaveChooser, SoundChooser
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.export_page import ExportPage, ExportSubject
from vrcanvas.editor.exporting import Exporter
from vrcanvas.editor.importer import Importer
from vrcanvas.editor.messages import OpenProject, SaveAs
from vrcanvas.engine.tracks.operations import change_sound
from vrcanvas.engine.workspace import Workspace
from vrcanvas.files import is_project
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

    def open(self) -> None:
        def chosen(path: Path | None) -> None:
            self._read_from = Path(chooser.folder)
            if path is None:
                self._importer.open_builtin()
            elif is_project(path):
                self.write_to = path.parent
                self._workspace.effects.append(OpenProject(path))
            else:
                self._importer.open([str(path)])

        suffixes = (*clips.EXTENSIONS, PROJECT)
        chooser = OpenChooser(self._workspace, str(self._read_from), suffixes, chosen)
        self._show(chooser)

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
        def ask(subjects: Mapping[str, ExportSubject], write: Callable[[Path], None]) -> None:
            def chosen(path: Path) -> None:
                self.write_to = path.parent
                write(path)

            name = subjects[self._workspace.value(EXPORT_WHAT)].file_name
            self._show(ExportPage(self._workspace, self.write_to / name, chosen, subjects))

        self._exporter.prepare(ask)

    def save_limbs(self, skeleton: Skeleton) -> None:
        def write(path: Path) -> None:
            told = partial(self._workspace.tell, f"Saved the map as {path}")
            self._workspace.start(
                limbs.write, skeleton, path, then=lambda _: told(), writes=True, lane=Lane.QUICK
            )

        name = (skeleton.space.file or "character") + limbs.EXTENSION
        self._show(SaveChooser(self._workspace, "Save map", self._read_from / name, write))
