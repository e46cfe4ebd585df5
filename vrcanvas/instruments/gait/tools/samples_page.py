"""A page that lists the gait samples, and says which stand for each extreme."""

import math
from functools import partial
from pathlib import Path

from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.chooser import FileChooser, SaveChooser
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Layered
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import GAP, MARGIN, Widget
from vrcanvas.editor.old_widgets import Row, Ui, shortened
from vrcanvas.editor.picker import Picker
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import clips
from vrcanvas.instruments.gait import library
from vrcanvas.instruments.gait.sample import EXTREMES, TRAITS
from vrcanvas.instruments.gait.shelf import Shelf

LINES = 6


class SamplesPage(Layered):
    """A page for adding gait samples and choosing which ones stand for each extreme."""

    def __init__(self, workspace: Workspace, shelf: Shelf, folder: Path) -> None:
        """File choosers start in `folder`."""
        self._workspace, self._shelf, self._folder = workspace, shelf, folder
        self._extreme, self._page, self._doomed = EXTREMES[0], 0, ""

    def draw(self, ui: Ui, scroll: float) -> None:
        if self.draw_inner(ui, scroll):
            return
        shelved, top = self._shelf.library, dialog.row(0)
        every, picked = list(shelved.every.values()), shelved.picked(self._extreme)
        ui.show("title", top.until(RIGHT_EDGE - 280 - GAP), f"What stands for the {self._extreme}?")
        pages = math.ceil(len(every) / LINES)
        self._page = ui.pager(
            "samples", top, 280, min(max(self._page - round(scroll), 0), pages - 1), pages
        )
        form = Form(self._workspace, ui, [dialog.row(line).until(RIGHT_EDGE) for line in (1, 2, 3)])
        hints = {name: " + ".join(shelved.picked(name)) for name in EXTREMES}
        form.options(
            "extreme", hints, self._extreme, partial(setattr, self, "_extreme"), len(TRAITS)
        )
        for line, sample in enumerate(every[self._page * LINES :][:LINES], start=4):
            row, name = dialog.row(line), sample.name
            chip = Widget(
                "chip", row.take(330), shortened(name, 52), f"sample:{name}", on=name in picked
            )
            if ui.control(chip, "Press to use it, or to merge it with those that are lit"):
                self._shelf.toggle(self._extreme, name)
            ui.show("aside", row.until(RIGHT_EDGE - 110 - GAP), sample.origin)
            text = "Sure?" if self._doomed == name else "Delete"
            if sample in shelved.samples and ui.button(
                f"delete:{name}", row.take(110), text, "This cannot be undone"
            ):
                if self._doomed == name:
                    self._shelf.delete_sample(name)
                self._doomed = name
        Form(self._workspace, ui, [Row(MARGIN, LAST_ROW).until(RIGHT_EDGE)]).buttons(
            Button(
                "add-clip", "Add a clip…", "Fit a sample to a clip on the palette", self._add_clip
            ),
            Button(
                "add-file",
                "Add a file…",
                "BVH, glTF, tracks in CSV, or a shared library",
                self._add_file,
            ),
            Button("share", "Share…", "Write your library to a file", self._share),
            Button("done", "Done", "", partial(setattr, self, "closed", True), on=True),
        )
        ui.say("Choose an extreme above, then the samples that stand for it.")

    def _add_clip(self) -> None:
        palette = [act.clip for _, act in sorted(self._workspace.document[CLIPS].items())]
        found = {
            clip.name: clip
            for clip in palette
            if clip.skeleton.anatomy and clip.skeleton.anatomy.on_all_fours
        }
        if found:
            self.inner = Picker(
                "Which clip?", {n: n for n in found}, "", lambda n: self._shelf.add_clip(found[n])
            )
        else:
            self._workspace.tell("The palette has no clip of a quadruped. Open one, or add a file.")

    def _add_file(self) -> None:
        suffixes = (*clips.EXTENSIONS, ".csv", ".tsv", library.EXTENSION)
        self._page, folder = 0, str(self._folder)
        self.inner = FileChooser(
            self._workspace,
            folder,
            suffixes,
            lambda path: self._shelf.add_file(path) if path else None,
        )

    def _share(self) -> None:
        suggestion = self._folder / f"my gaits{library.EXTENSION}"
        self.inner = SaveChooser(self._workspace, "Share", suggestion, self._shelf.share)
