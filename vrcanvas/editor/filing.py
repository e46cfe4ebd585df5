"""Open, Save as and Export: which chooser each shows, and what follows from its answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from vrcanvas.controls.parameters import EXPORT_WHAT, LOOP
from vrcanvas.editor import export_page
from vrcanvas.editor.chooser import FORBIDDEN, FileChooser, OpenChooser, SaveChooser, SoundChooser
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.importer import Importer
from vrcanvas.editor.messages import OpenProject, SaveAs
from vrcanvas.engine import delivery
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks import bounce
from vrcanvas.engine.tracks.mix import Mix
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.workspace import Workspace
from vrcanvas.files import is_project
from vrcanvas.formats import clips, limbs, sound
from vrcanvas.jobs import Lane
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.writing import PROJECT


class Filing:
    """Shows the file choosers, and opens, saves or exports what the user chooses."""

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

        suffixes = (*clips.EXTENSIONS, PROJECT)
        chooser = OpenChooser(self._workspace, str(self._read_from), suffixes, chosen)
        self._show(chooser)

    def open_sound(self, mixer: Mixer) -> None:
        def chosen(path: Path | None) -> None:
            self._read_from = Path(chooser.folder)
            mixer.open_sound(path)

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

    def export(self, act: Act | None, stage: Stage, mix: Mix | None = None) -> None:
        if act is None:
            return
        workspace, clip, showing = self._workspace, act.clip, stage.shown.get(stage.active or 0)
        if showing and showing.morphs is not None and showing.act.body is act.body:
            clip = replace(clip, morphs=clip.morphs + showing.morphs)

        def write(path: Path) -> None:
            what, options = workspace.value(EXPORT_WHAT), export_page.options(workspace, path)
            shape, chosen = clip.skeleton.fingerprint, [clip]
            if what == "clips":
                palette = (entry.clip for _, entry in sorted(workspace.document[CLIPS].items()))
                chosen = [
                    candidate for candidate in palette if candidate.skeleton.fingerprint == shape
                ] or chosen

            def written(warnings: list[str] | None) -> None:
                workspace.last_made = clip
                held = f"{len(chosen)} clips" if len(chosen) > 1 else clip.name
                held += "" if len(chosen) > 1 or options.fps else f", {clip.frames} frames,"
                workspace.tell(f"Exported {'the stage' if what == 'stage' else held} to {path}")
                for warning in warnings or ():  # a replay writes nothing
                    workspace.tell(f"{path.name}: {warning}.")

            self.write_to = path.parent
            if what == "stage":
                tableau = stage.tableau(workspace.value(LOOP))
                save = (
                    partial(bounce.save_stage, mix) if mix and mix.layers else delivery.save_stage
                )
                workspace.start(
                    save, tableau, path, options, then=written, writes=True, lane=Lane.EXPORT
                )
            else:
                workspace.start(
                    delivery.save,
                    chosen,
                    path,
                    options,
                    then=written,
                    writes=True,
                    lane=Lane.EXPORT,
                )

        alone = clip.skeleton.model is None and workspace.value(EXPORT_WHAT) == "clip"
        name = FORBIDDEN.sub("_", clip.name)[:100] + (".bvh" if alone else ".glb")
        self._show(export_page.ExportPage(workspace, self.write_to / name, write))

    def save_limbs(self, skeleton: Skeleton) -> None:
        def write(path: Path) -> None:
            told = partial(self._workspace.tell, f"Saved the map as {path}")
            self._workspace.start(
                limbs.write, skeleton, path, then=lambda _: told(), writes=True, lane=Lane.QUICK
            )

        name = (skeleton.space.file or "character") + limbs.EXTENSION
        self._show(SaveChooser(self._workspace, "Save map", self._read_from / name, write))
