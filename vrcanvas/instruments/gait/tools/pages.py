"""The gait's side of the board, in four pages."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.text_page import TextPage
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import GAP, PITCH, Rect, Widget
from vrcanvas.formats import pictures
from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.parameters import (
    BONE_SIZE,
    CYCLE_FRAMES,
    CYCLE_RATE,
    GAIT_VIEW,
    GALLOP,
    JOINT_SIZE,
    LEAD,
    PICTURE,
    PICTURE_HEIGHT,
    PICTURE_MIRROR,
    STEER,
    TREADMILL,
    VARIETY,
)
from vrcanvas.instruments.gait.records import PICTURES
from vrcanvas.instruments.gait.sample import LEGS
from vrcanvas.instruments.gait.shape import PRESETS, REGIONS
from vrcanvas.instruments.gait.tools import cycles
from vrcanvas.instruments.gait.tools.samples_page import SamplesPage

if TYPE_CHECKING:
    from vrcanvas.instruments.gait.tools.gait import GaitTools

NAMES = 120.0  # millimetres
_PAGES = {
    "motion": "Footfalls, gallop, timing and herd",
    "shape": "The animal",
    "view": "Skin, rig or lights",
}


class GaitPages:
    """Draws the Gait tab's pages of controls for motion, shape and look."""

    def __init__(self, gait: GaitTools) -> None:
        self._gait, self._workspace = gait, gait.workspace
        self._page = "motion"

    def _turn_to(self, page: str) -> None:
        self._page = page
        if self._gait.tool == "shape" and page == "motion":
            self._gait.choose("")

    def draw(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        gait = self._gait
        Form(self._workspace, ui, [tools.take(area.width)]).buttons(
            *(
                Button(
                    f"page:{n}",
                    n.replace("view", "look").title(),
                    h,
                    partial(self._turn_to, n),
                    n == self._page,
                )
                for n, h in _PAGES.items()
            ),
            Button(
                "samples",
                "Samples…",
                "Your library of gait samples",
                lambda: gait.show(SamplesPage(gait)),
            ),
            Button(
                "export-cycle",
                "To file…",
                "Write a cycle to a file",
                partial(cycles.export, gait),
                enabled=gait.can_keep,
            ),
            Button(
                "reopen", "Reopen…", "Bring back a cycle's settings", partial(cycles.reopen, gait)
            ),
        )
        page = {"motion": self._motion, "shape": self._shape, "view": self._view}[self._page]
        page(Form.down(self._workspace, ui, area))

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        place = self._gait.herds.places.get(self._gait.seat.performer or 0)
        if place and self._page != "shape":
            herd, one = place[0].herd, place[1]
            rect = area._replace(height=2 * PITCH - GAP)
            values = tuple(round(value, 2) for value in herd.footfalls(one))
            ui.panel.overlay.append(
                Widget("footfalls", rect, "\n".join(LEGS), value=NAMES, values=values)
            )
            x = rect.x + NAMES + herd.bodies[one, stepping.PHASE] * (rect.width - NAMES - 12)
            ui.panel.overlay.append(Widget("playhead", rect._replace(x=round(x), width=0)))

    def _choices(self, form: Form, parameter: Parameter, hint: str, pattern: str = "{}") -> None:
        value, choose = (
            self._workspace.value(parameter),
            partial(self._workspace.set_value, parameter),
        )
        form.buttons(
            *(
                Button(
                    f"{parameter.address}={option}",
                    pattern.format(option).capitalize(),
                    hint,
                    partial(choose, option),
                    option == value,
                )
                for option in parameter.choices
            )
        )

    def _motion(self, form: Form) -> None:
        gait = self._gait
        form.slot(2)
        self._choices(form, GALLOP, "Auto: rotary for cats and dogs", "{} gallop")
        self._choices(form, LEAD, "The foreleg that lands last in a gallop", "{} lead")
        frames, rate = form.across(2)
        frames.number(CYCLE_FRAMES, "Frames a cycle: automatic")
        self._choices(rate, CYCLE_RATE, "Frames a second, of a cycle and of tracks in CSV")
        steer, rest = form.across(2)
        steer.number(STEER)
        rest.buttons(
            form.switch(TREADMILL, "Scroll the floor, so that the animal stays in view"),
            gait.next_performer(),
        )
        variety, herd = form.across(2)
        variety.number(VARIETY)
        herd.buttons(
            Button(
                "add-herd",
                "+ Herd",
                "Add four more, who follow this one",
                gait.add_herd,
                enabled=gait.can_keep,
            )
        )

    def _view(self, form: Form) -> None:
        hidden = self._gait.hidden_regions

        def toggle(region: str) -> None:
            self._workspace.project.set_state("hidden", sorted({*hidden} ^ {region}))
            if self._workspace.value(GAIT_VIEW) == "skin":
                self._workspace.set_value(GAIT_VIEW, "rig")

        form.slot(2)
        self._choices(form, GAIT_VIEW, "The body, its joints and bones, or point lights")
        form.number(JOINT_SIZE)
        form.number(BONE_SIZE)
        regions = [
            Button(
                f"region:{region}",
                region.capitalize(),
                f"Show or hide the {region}",
                partial(toggle, region),
                region not in hidden,
            )
            for region in REGIONS
        ]
        form.buttons(*regions[2:6])
        form.buttons(*regions[:2], regions[6])

    def _shape(self, form: Form) -> None:
        gait, shaping, key = self._gait, self._gait.shaping, self._gait.seat.performer
        if key is None:
            return
        shape, shelf, show = gait.herds.shape(key), gait.shelf, gait.show
        name, saved = (
            shape.name if shape else "",
            {kept.name: kept for kept in shelf.library.shapes},
        )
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
                bool(gait.herds.own_body(key)),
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
                lambda: show(TextPage(self._workspace, "Name this shape", name, save)),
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
                partial(gait.choose, "shape"),
                gait.tool == "shape",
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
                    f"mirror:{a}",
                    f"{a} → {b}",
                    f"Make the {b} like the {a.lower()}",
                    partial(mirror, a),
                    enabled=bool(shape),
                )
                for a, b in (("Left", "right"), ("Right", "left"))
            ),
        )
        self._picture(form)

    def _picture(self, form: Form) -> None:
        gait, project = self._gait, self._workspace.project

        def put(picture: pictures.Picture | None) -> None:
            project.command("change the reference picture", [PICTURES.change(0, picture)])
            gait.tool = "shape" if picture else gait.tool

        def read(path: Path) -> None:
            self._workspace.start(pictures.read, path, then=put)

        has = bool(self._workspace.document[PICTURES])
        form.buttons(
            Button(
                "picture",
                "Picture…",
                "Put a reference picture behind the rig",
                partial(gait.filing.choose_file, "A reference picture", pictures.EXTENSIONS, read),
            ),
            form.switch(PICTURE_MIRROR, "Mirror the picture")._replace(enabled=has),
            Button(
                "no-picture", "Remove", "Take the picture away", partial(put, None), enabled=has
            ),
        )
        if has:
            form.number(PICTURE_HEIGHT)
            for half, parameter in zip(form.across(2), PICTURE[1:], strict=True):
                half.number(parameter)
