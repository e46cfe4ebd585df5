"""The Shape page: which animal it is, its joints, and a picture to shape it by."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.text_page import TextPage
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import pictures
from vrcanvas.instruments.gait import operations
from vrcanvas.instruments.gait.parameters import (
    PICTURE,
    PICTURE_MIRROR,
)
from vrcanvas.instruments.gait.records import PICTURES
from vrcanvas.instruments.gait.shape import PRESETS, Shape
from vrcanvas.instruments.gait.source import Gaits
from vrcanvas.instruments.gait.tools.chosen_tool import ChosenTool
from vrcanvas.instruments.gait.tools.shaping import Shaping

_PRESET_HINTS = {preset: f"Be a {preset}" for preset in PRESETS}


class ShapePage:
    """Draws the controls that choose, save and change the chosen performer's shape."""

    def __init__(
        self,
        workspace: Workspace,
        seat: Seat,
        source: Gaits,
        tool: ChosenTool,
        shaping: Shaping,
        filing: Filing,
        show: Callable[[Dialog], None],
    ) -> None:
        self._workspace, self._seat = workspace, seat
        self._herds, self._shelf = source.herds, source.shelf
        self._tool, self._shaping, self._filing, self._show = tool, shaping, filing, show

    def stop_moving_joints(self) -> None:
        if self._tool.name == "shape":
            self._tool.choose("")

    def draw(self, ui: Ui) -> None:
        if (key := self._seat.performer) is None:
            return
        shape, shaping = self._herds.shape(key), self._shaping
        ui.heading(f"Animal: {shape.name if shape else 'its own body'}")
        if preset := ui.options("shape", _PRESET_HINTS, shape.name if shape else ""):
            shaping.give(PRESETS[preset])
        self._draw_saved(ui, shape, bool(self._herds.own_body(key)))
        if shape:
            self._draw_symmetry(ui, shape)
        if ui.section("reference-picture", "Reference picture", icon="image"):
            self._draw_picture(ui)

    def _draw_saved(self, ui: Ui, shape: Shape | None, has_own_body: bool) -> None:
        name, saved = (
            shape.name if shape else "",
            [kept.name for kept in self._shelf.library.shapes],
        )
        own = partial(self._shaping.give, None)
        ui.buttons(
            Button(
                "own-body",
                "Own body",
                "The quadruped that it wore or played before",
                own,
                not shape,
                has_own_body,
            ),
            Button(
                "load-shape",
                "Load…",
                "One of the shapes that you have saved",
                partial(self._load, name),
                enabled=bool(saved),
                icon="folder-open",
            ),
            Button(
                "save-shape",
                "Save…",
                "Name it, and keep it for every project",
                lambda: self._show(TextPage("Name this shape", name, partial(self._save, shape))),
                enabled=bool(shape),
                icon="floppy-disk",
            ),
            Button(
                "delete-shape",
                "Delete",
                "Take it out of your saved shapes",
                partial(self._delete, name),
                enabled=name in saved,
                icon="trash",
                kind="danger",
            ),
        )

    def _load(self, chosen: str) -> None:
        saved = {kept.name: kept for kept in self._shelf.library.shapes}
        labels = {name: name for name in saved}
        self._show(
            Picker(
                "Load which shape?", labels, chosen, lambda name: self._shaping.give(saved[name])
            )
        )

    def _save(self, shape: Shape | None, name: str) -> None:
        if name.casefold() in PRESETS or not name:
            self._workspace.tell("Give it a name of its own.", True)
        elif shape:
            self._shaping.give(self._shelf.save_shape(shape, name))

    def _delete(self, name: str) -> None:
        self._shelf.delete_shape(name)
        self._workspace.tell(
            f"Deleted the saved shape {name}. This animal keeps it, so Save brings it back."
        )

    def _draw_symmetry(self, ui: Ui, shape: Shape) -> None:
        shaping = self._shaping

        def copy(side: str, other: str) -> Button:
            hint = f"Make the {other} like the {side.lower()}"
            return Button(
                f"mirror:{side}",
                f"{side} → {other}",
                hint,
                lambda: shaping.edit(shape.mirrored(side)),
            )

        ui.heading("Moving joints")
        if ui.switch(
            "both-sides", "Both sides together", shaping.both_sides, "Move left and right as one"
        ):
            shaping.both_sides = not shaping.both_sides
        ui.buttons(copy("Left", "right"), copy("Right", "left"))

    def _draw_picture(self, ui: Ui) -> None:
        workspace = self._workspace

        def put(picture: pictures.Picture) -> None:
            operations.set_picture(workspace.project, picture)
            self._tool.choose("shape")

        def read(path: Path) -> None:
            workspace.start(pictures.read, path, then=put, label=f"Opening {path.name}")

        def remove() -> None:
            operations.set_picture(workspace.project, None)
            workspace.tell("Removed the reference picture. Undo brings it back.")

        has_picture = bool(workspace.document[PICTURES])
        choose = partial(self._filing.choose_file, "A reference picture", pictures.EXTENSIONS, read)
        ui.buttons(
            Button(
                "picture",
                "Choose…",
                "Put a reference picture behind the rig",
                choose,
                icon="folder-open",
            ),
            Button(
                "no-picture",
                "Remove",
                "Take the picture away",
                remove,
                enabled=has_picture,
                icon="trash",
                kind="danger",
            ),
        )
        if has_picture:
            ui.parameter(PICTURE_MIRROR, "Mirror the picture")
            for parameter in PICTURE:
                ui.parameter(parameter)
