"""A cycle to the palette or to a file, and its settings back again."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from vrcanvas.editor import export_page
from vrcanvas.editor.picker import Picker
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.gait import design, jobs
from vrcanvas.instruments.gait.design import Design, short
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.records import DESIGNS, SHAPES
from vrcanvas.jobs import Lane

if TYPE_CHECKING:
    from vrcanvas.instruments.gait.tools.gait import GaitTools


def keep(gait: GaitTools) -> None:
    assert gait.group
    made, workspace = gait.herds.design(gait.group.shape), gait.workspace

    def kept(act: Act) -> None:
        group = object()
        key = gait.palette.add(act, "keep a cycle", group)
        workspace.project.command("keep a cycle", [DESIGNS.change(key, made)], group)

    workspace.start(
        jobs.cycle, gait.group.animal, gait.shelf.table, made, then=kept, lane=Lane.QUICK
    )


def export(gait: GaitTools) -> None:
    assert gait.group
    workspace, animal, made = (
        gait.workspace,
        gait.group.animal,
        gait.herds.design(gait.group.shape),
    )

    def write(path: Path) -> None:
        def written(result: tuple[int, list[str]] | None) -> None:
            frames, warnings = result or (0, [])  # a replay writes nothing
            for warning in warnings:
                workspace.tell(f"{path.name}: {warning}.")
            workspace.tell(
                f"Exported a cycle of {frames} frames to {path}, with its settings beside it."
            )

        gait.filing.write_to, options = path.parent, export_page.options(workspace, path)
        workspace.start(
            jobs.export,
            animal,
            gait.shelf.table,
            made,
            1,
            path,
            options,
            then=written,
            writes=True,
            lane=Lane.EXPORT,
        )

    gait.show(export_page.ExportPage(workspace, gait.filing.write_to / "cycle.glb", write))


def reopen(gait: GaitTools) -> None:
    workspace, document = gait.workspace, gait.workspace.document

    def use(made: Design) -> None:
        group = object()
        for parameter in DESIGN:
            workspace.set_value(parameter, made.values[short(parameter)], group)
        workspace.project.command(
            "reopen a cycle", [SHAPES.change(gait.seat.performer or 0, made.shape)], group
        )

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
            gait.filing.choose_file("A cycle's settings", (design.EXTENSION,), read)

    labels = {
        str(key): document[CLIPS][key].clip.name
        for key in sorted(document[DESIGNS])
        if key in document[CLIPS]
    }
    gait.show(Picker("Reopen which cycle?", {"": "A file…"} | labels, "none", pick))
