"""A cycle to the library or to a file, and its settings back again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from vrcanvas.editor import export_page
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.palette import Palette
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.instruments.gait import design, jobs, operations
from vrcanvas.instruments.gait.design import Design
from vrcanvas.instruments.gait.jobs import Animal
from vrcanvas.instruments.gait.records import DESIGNS
from vrcanvas.instruments.gait.source import Gaits
from vrcanvas.jobs import Lane


class CycleKeeper:
    """Keeps, writes and reopens cycles of the chosen performer's gait."""

    def __init__(
        self,
        scene: Scene,
        seat: Seat,
        source: Gaits,
        palette: Palette,
        filing: Filing,
        show: Callable[[Dialog], None],
    ) -> None:
        self._workspace, self._stage, self._seat = scene.workspace, scene.stage, seat
        self._herds, self._shelf = source.herds, source.shelf
        self._palette, self._filing, self._show = palette, filing, show

    @property
    def is_ready(self) -> bool:
        """Whether their body has been made, and the samples read."""
        return self._seat.performer in self._herds.places and self._shelf.table is not None

    def _chosen(self) -> tuple[Animal, Design]:
        group, _ = self._herds.places[self._seat.performer or 0]
        return group.animal, self._herds.design(group.shape)

    def keep(self) -> None:
        workspace, (animal, settings) = self._workspace, self._chosen()

        def kept(act: Act) -> None:
            group = object()
            key = self._palette.add(act, "keep a cycle", group)
            operations.keep_design(workspace.project, key, settings, group)

        workspace.start(
            jobs.cycle,
            animal,
            self._shelf.table,
            settings,
            then=kept,
            label="Making a cycle",
            lane=Lane.QUICK,
        )

    def export(self) -> None:
        suggestion = self._filing.write_to / "cycle.glb"
        write = partial(self._write, *self._chosen())
        self._show(export_page.ExportPage(self._workspace, suggestion, write))

    def _write(self, animal: Animal, settings: Design, path: Path) -> None:
        workspace, self._filing.write_to = self._workspace, path.parent

        def written(result: tuple[int, list[str]] | None) -> None:
            frames, warnings = result or (0, [])  # a replay writes nothing
            for warning in warnings:
                workspace.tell(f"{path.name}: {warning}.")
            workspace.tell(
                f"Exported a cycle of {frames} frames to {path}, with its settings beside it."
            )

        turnout = self._stage.outfitter.turnout(self._seat.performer or 0, animal.act)
        options = replace(export_page.options(workspace, path), turnout=turnout)
        work = (animal, self._shelf.table, settings, 1, path, options)
        workspace.start(
            jobs.export,
            *work,
            then=written,
            label=f"Exporting {path.name}",
            writes=True,
            lane=Lane.EXPORT,
        )

    def reopen(self) -> None:
        workspace, document = self._workspace, self._workspace.document
        use = partial(operations.use_design, workspace, self._seat.performer or 0)

        def read(path: Path) -> None:
            workspace.start(
                jobs.read_design,
                path,
                then=lambda table: use(design.from_table(table)),
                observes=True,
                lane=Lane.QUICK,
            )

        def pick(key: str) -> None:
            if key:
                use(document[DESIGNS][int(key)])
            else:
                self._filing.choose_file("A cycle's settings", (design.EXTENSION,), read)

        clips = document[CLIPS]
        labels = {str(key): clips[key].name for key in sorted(document[DESIGNS]) if key in clips}
        self._show(Picker("Reopen which cycle?", {"": "A file…"} | labels, "none", pick))
