"""A page that lists the gait samples, and says which stand for each extreme."""

from collections.abc import Sequence
from pathlib import Path

from vrcanvas.editor.chooser import FileChooser, SaveChooser
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import clips
from vrcanvas.instruments.gait import library
from vrcanvas.instruments.gait.sample import EXTREMES, GAITS, TRAITS, Sample
from vrcanvas.instruments.gait.shelf import Shelf


class SamplesPage(Dialog):
    """A page for adding gait samples and choosing which ones stand for each extreme."""

    title, icon, size = "Gait samples", "shoe-prints", (42, 16)

    def __init__(self, workspace: Workspace, shelf: Shelf, folder: Path) -> None:
        """File choosers start in `folder`."""
        self._workspace, self._shelf, self._folder = workspace, shelf, folder
        self._extreme = EXTREMES[0]
        self._doomed = ""  # the sample whose Delete has been pressed once

    def draw(self, ui: Ui) -> None:
        ui.say("Choose an extreme above, then the samples that stand for it.")
        shelved = self._shelf.library
        for gait in GAITS:
            hints = {
                f"{trait} {gait}": " + ".join(shelved.picked(f"{trait} {gait}")) for trait in TRAITS
            }
            self._extreme = ui.options("extreme", hints, self._extreme) or self._extreme
        ui.heading(f"What stands for the {self._extreme}")
        picked, height = shelved.picked(self._extreme), ui.row_height(2)
        with ui.scrolling("samples"):
            for sample in ui.lines(
                list(shelved.every.values()), lambda each: f"sample:{each.name}", height
            ):
                self._draw_sample(ui, sample, sample.name in picked, height)

    def _draw_sample(self, ui: Ui, sample: Sample, is_picked: bool, height: float) -> None:
        name, is_own = sample.name, sample in self._shelf.library.samples
        button = ui.width_for("Delete", "trash")
        if ui.row(
            f"sample:{name}",
            name,
            "Press to use it, or to merge it with those that are ticked",
            icon="square-check" if is_picked else "square",
            below=sample.origin,
            on=is_picked,
            tint=theme.HOVER,
            width=ui.width - (button + ui.metrics.gap) * is_own,
        ):
            self._shelf.toggle(self._extreme, name)
        if not is_own:
            return
        ui.beside()
        is_sure = self._doomed == name
        label, hint = "Sure?" if is_sure else "Delete", "This cannot be undone"
        if ui.button(
            f"delete:{name}",
            label,
            hint,
            icon="trash",
            on=is_sure,
            kind="danger",
            width=button,
            height=height,
        ):
            self._doomed = "" if is_sure else name
            if is_sure:
                self._shelf.delete_sample(name)
                self._workspace.tell(f"Deleted the sample {name}.")

    def buttons(self) -> Sequence[Button]:
        return [
            Button(
                "add-clip",
                "Add a clip…",
                "Fit a sample to a clip in the library",
                self._add_clip,
                icon="plus",
            ),
            Button(
                "add-file",
                "Add a file…",
                "BVH, FBX, glTF, tracks in CSV, or shared gaits",
                self._add_file,
                icon="folder-open",
            ),
            Button(
                "share",
                "Share…",
                "Write your samples and shapes to a file",
                self._share,
                icon="share-from-square",
            ),
            *super().buttons(),
        ]

    def _add_clip(self) -> None:
        motions = [act.clip for _, act in sorted(self._workspace.document[CLIPS].items())]
        found = {
            clip.name: clip
            for clip in motions
            if clip.skeleton.anatomy and clip.skeleton.anatomy.on_all_fours
        }
        if found:
            self.inner = Picker(
                "Which clip?", {n: n for n in found}, "", lambda n: self._shelf.add_clip(found[n])
            )
        else:
            self._workspace.tell("The library has no clip of a quadruped. Open one, or add a file.")

    def _add_file(self) -> None:
        suffixes = (*clips.EXTENSIONS, ".csv", ".tsv", library.EXTENSION)
        folder = str(self._folder)
        self.inner = FileChooser(
            self._workspace,
            folder,
            suffixes,
            lambda path: self._shelf.add_file(path) if path else None,
        )

    def _share(self) -> None:
        suggestion = self._folder / f"my gaits{library.EXTENSION}"
        self.inner = SaveChooser(self._workspace, "Share", suggestion, self._shelf.share)
