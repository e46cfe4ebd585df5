"""The Shape page: which animal it is, its joints, and a picture to shape it by."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import pictures
from vrcanvas.instruments.gait import operations
from vrcanvas.instruments.gait.parameters import (
    PICTURE,
    PICTURE_HEIGHT,
    PICTURE_MIRROR,
)
from vrcanvas.instruments.gait.records import PICTURES
from vrcanvas.instruments.gait.shape import PRESETS
from vrcanvas.instruments.gait.source import Gaits
from vrcanvas.instruments.gait.tools.chosen_tool import ChosenTool
from vrcanvas.instruments.gait.tools.shaping import Shaping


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

    def draw(self, form: Form) -> None:
        shaping, key = self._shaping, self._seat.performer
        if key is None:
            return
        shape, shelf, show = self._herds.shape(key), self._shelf, self._show
        name = shape.name if shape else ""
        saved = {kept.name: kept for kept in shelf.library.shapes}
        form.options(
            "shape",
            {preset: f"Be a {preset}" for preset in PRESETS},
            name,
            lambda preset: shaping.give(PRESETS[preset]),
            4,
        )

        def save(typed: str) -> None:
            if typed.casefold() in PRESETS or not typed:
                self._workspace.tell("Give it a name of its own.", True)
            elif shape:
                shaping.give(shelf.save_shape(shape, typed))

        def mirror(side: str) -> None:
            assert shape
            shaping.edit(shape.mirrored(side))

        loading = Picker(
            "Load which shape?",
            {title: title for title in saved},
            name,
            lambda title: shaping.give(saved[title]),
        )
        form.buttons(
            Button(
                "own-body",
                "Own body",
                "The quadruped that it wore or played before",
                partial(shaping.give, None),
                not shape,
                bool(self._herds.own_body(key)),
            ),
            Button(
                "load-shape",
                "Load…",
                "One of your shapes",
                partial(show, loading),
                enabled=bool(saved),
            ),
            Button(
                "save-shape",
                "Save…",
                "Name it, and keep it in your library",
                lambda: show(TextPage("Name this shape", name, save)),
                enabled=bool(shape),
            ),
            Button(
                "delete-shape",
                "Delete",
                "Take it out of your library",
                partial(shelf.delete_shape, name),
                enabled=name in saved,
            ),
        )
        form.buttons(
            Button(
                "edit-shape",
                "Move joints",
                "Stand it side on, and drag its joints",
                partial(self._tool.toggle, "shape"),
                self._tool.name == "shape",
                bool(shape),
            ),
            Button(
                "both-sides",
                "Both sides",
                "Move left and right together",
                partial(setattr, shaping, "both_sides", not shaping.both_sides),
                shaping.both_sides,
            ),
            *(
                Button(
                    f"mirror:{side}",
                    f"{side} → {other}",
                    f"Make the {other} like the {side.lower()}",
                    partial(mirror, side),
                    enabled=bool(shape),
                )
                for side, other in (("Left", "right"), ("Right", "left"))
            ),
        )
        self._picture(form)

    def _picture(self, form: Form) -> None:
        def put(picture: pictures.Picture | None) -> None:
            operations.set_picture(self._workspace.project, picture)
            if picture:
                self._tool.choose("shape")

        def read(path: Path) -> None:
            self._workspace.start(pictures.read, path, then=put)

        has_picture = bool(self._workspace.document[PICTURES])
        form.buttons(
            Button(
                "picture",
                "Picture…",
                "Put a reference picture behind the rig",
                partial(self._filing.choose_file, "A reference picture", pictures.EXTENSIONS, read),
            ),
            form.switch(PICTURE_MIRROR, "Mirror the picture")._replace(enabled=has_picture),
            Button(
                "no-picture",
                "Remove",
                "Take the picture away",
                partial(put, None),
                enabled=has_picture,
            ),
        )
        if has_picture:
            form.number(PICTURE_HEIGHT)
            for half, parameter in zip(form.across(2), PICTURE[1:], strict=True):
                half.number(parameter)
