"""Open, Save as and Export: which chooser each shows, and what follows from its answer."""

from collections.abc import Callable
from pathlib import Path

from vrcanvas.formats import clips
from vrcanvas.project.document import EXTENSION, is_project
from vrcanvas.stage.act import Act
from vrcanvas.studio.chooser import FORBIDDEN, OpenChooser, SaveChooser
from vrcanvas.studio.dialog import Dialog
from vrcanvas.studio.importer import Importer
from vrcanvas.studio.messages import OpenProject, SaveAs
from vrcanvas.studio.workspace import Workspace


class Filing:
    def __init__(
        self, workspace: Workspace, importer: Importer, show: Callable[[Dialog], None], folder: Path
    ) -> None:
        self._workspace, self._importer, self._show = workspace, importer, show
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

        suffixes = (*clips.EXTENSIONS, EXTENSION)
        chooser = OpenChooser(self._workspace, str(self._read_from), suffixes, chosen)
        self._show(chooser)

    def save_as(self) -> None:
        name = (self._workspace.name or "untitled") + EXTENSION
        self._save("Save as", name, lambda path: self._workspace.effects.append(SaveAs(path)))

    def export(self, act: Act | None) -> None:
        if act is None:
            return
        workspace, clip = self._workspace, act.clip

        def write(path: Path) -> None:
            def written(_: None) -> None:
                workspace.last_made = clip
                workspace.tell(f"Exported {clip.frames} frames to {path}")

            workspace.start(clips.save, clip, path, then=written, writes=True)

        self._save("Export", FORBIDDEN.sub("_", clip.name)[:100] + clips.EXTENSIONS[0], write)

    def _save(self, title: str, name: str, then: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            self.write_to = path.parent
            then(path)

        self._show(SaveChooser(self._workspace, title, self.write_to / name, chosen))
