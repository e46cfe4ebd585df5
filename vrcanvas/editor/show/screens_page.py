"""A page on which a venue's screens are placed, aimed and aligned."""

from __future__ import annotations

from functools import partial
from typing import Any

from vrcanvas.controls import parameters
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Layered
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import MARGIN
from vrcanvas.editor.old_widgets import Row, Ui, shortened
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.show.aligning import NUDGES, Aligning
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine import screen as screens
from vrcanvas.engine.screen import Framing, Screen
from vrcanvas.engine.workspace import Workspace
from vrcanvas.show import operations
from vrcanvas.show.records import SCREENS
from vrcanvas.show.show import Show

_TOOLS = {
    "place": "Its monitor, and its part of the picture",
    "camera": "What it sees",
    "corners": "Pin the picture's corners",
    "masks": "Black out parts of it",
    "blend": "Fade its edges into its neighbours'",
}
_CAMERAS = {
    "cues": "The camera that the cues set",
    "fixed": "Its own, which stays still",
    "following": "Its own, which keeps to the chosen performer",
    "hand": "In your other hand, or as a Camera track plays it",
    "measured": "As if the screen were a window, seen from one seat",
}
_EDGES, _LEAST = ("left", "top", "right", "bottom"), 0.05
_SIZES = (("Width", 0.2, 20), ("Height", 0.2, 12), ("Its foot", -2, 6))
_MEASURED = {"height": "Eye's height", "across": "Screen across", "upstage": "Screen upstage"}
_NEW_MASK = ((0.4, 0.4), (0.6, 0.4), (0.6, 0.6), (0.4, 0.6))


class ScreensPage(Layered):
    """A page for placing, aiming and aligning a venue's screens."""

    def __init__(self, workspace: Workspace, show: Show) -> None:
        self._show, self._workspace, self._project = show, workspace, workspace.project
        self._key, self._tool, self._aligning = 0, "place", Aligning()
        self._press = object()

    @property
    def plays_on(self) -> bool:
        return False

    @property
    def _screen(self) -> Screen:
        return self._show.screens[self._key]

    def _put(self, screen: Screen, group: object = None) -> None:
        operations.change_screen(self._project, self._key, screen, group)

    def _set(self, field: str, value: Any) -> None:
        self._put(self._screen._replace(**{field: value}), self._press)

    def key(self, name: str) -> None:
        super().key(name)
        if name in NUDGES and not self.inner and self._key in self._show.screens:
            self._put(self._aligning.nudged(self._screen, self._tool, name), self._aligning.chosen)

    def _add(self) -> None:
        self._key = operations.add_screen(self._project, self._show.venue)
        self._show.projecting = True

    def _choose(self, key: int) -> None:
        if key == self._key:
            rename = partial(operations.rename_screen, self._project, key)
            self.inner = TextPage("Name this screen", self._screen.name, rename)
        self._key = key

    def _remove(self) -> None:
        operations.remove_screen(self._project, self._key)

    def _choose_venue(self) -> None:
        project, current = self._project, self._show.venue
        venues = {current, *(screen.venue for screen in project.document[SCREENS].values())}

        def named(name: str) -> None:
            operations.add_venue(project, name or current, like=current)

        def chosen(name: str) -> None:
            title = "Name the venue. It starts as a copy of this one"
            self.inner = None if name else TextPage(title, "", named)
            operations.choose_venue(project, name or current)

        labels = {name: name for name in sorted(venues)} | {"": "A new venue…"}
        self.inner = Picker("Which venue?", labels, current, chosen)

    def _share_out(self) -> None:
        operations.share_picture(self._project, self._show.venue)

    def draw(self, ui: Ui, scroll: float) -> None:
        if self.draw_inner(ui, scroll):
            return
        show, at_venue, self._press = self._show, self._show.screens, ui.press
        self._key = self._key if self._key in at_venue else next(iter(at_venue), 0)
        form = Form(self._workspace, ui, [dialog.row(i).until(RIGHT_EDGE) for i in range(10)])
        room = len(at_venue) < screens.MOST_SCREENS
        form.buttons(
            Button("venue", shortened(f"{show.venue}…", 16), "The venue", self._choose_venue),
            *(
                Button(
                    f"screen:{key}",
                    shortened(screen.name, 16),
                    "Press again to rename it",
                    partial(self._choose, key),
                    key == self._key,
                )
                for key, screen in at_venue.items()
            ),
            Button("add-screen", "+ Screen", "Add an output", self._add, enabled=room),
        )
        if at_venue:
            form.options("tool", _TOOLS, self._tool, partial(setattr, self, "_tool"), len(_TOOLS))
            {"place": self._place, "camera": self._camera}.get(self._tool, self._align)(form)
        pattern = screens.PATTERNS[
            (screens.PATTERNS.index(show.runner.pattern) + 1) % len(screens.PATTERNS)
        ]
        Form(self._workspace, ui, [Row(MARGIN, LAST_ROW).until(RIGHT_EDGE)]).buttons(
            Button(
                "project",
                "Open screens",
                "Show the venue's screens now",
                partial(setattr, show, "projecting", not show.projecting),
                show.projecting,
            ),
            Button(
                "pattern",
                f"Pattern: {show.runner.pattern}",
                "A test pattern on every screen",
                partial(setattr, show.runner, "pattern", pattern),
                show.runner.pattern != "off",
            ),
            Button("remove-screen", "Remove screen", "", self._remove, enabled=bool(at_venue)),
            Button("done", "Done", "", partial(setattr, self, "closed", True), on=True),
        )
        ui.say("Changes show on the screens at once, and are saved with this venue.")

    def _switch(self, field: str, label: str, hint: str) -> Button:
        on = getattr(self._screen, field)
        return Button(field, label, hint, partial(self._set, field, not on), on)

    def _box(self, form: Form, field: str, label: str) -> None:
        for index, cell in enumerate(form.across(4)):
            box = list(getattr(self._screen, field))
            text = f"{label} {_EDGES[index]} {box[index]:.1%}"
            if (
                new := cell.slider(f"{field}:{index}", text, box[index], (0, 1, 0.005))
            ) is not None:
                box[index] = new
                if box[2] - box[0] >= _LEAST and box[3] - box[1] >= _LEAST:
                    self._set(field, tuple(box))

    def _place(self, form: Form) -> None:
        screen, hint = self._screen, "Monitors are numbered from left to right"
        form.ui.show("label", form.slot(), "Its monitor, and the area of that which it fills:")
        form.buttons(
            *(
                Button(
                    f"monitor:{n}",
                    str(n or "Window"),
                    hint if n else "An ordinary window, for rehearsal",
                    partial(self._set, "monitor", n),
                    n == screen.monitor,
                )
                for n in range(screens.MOST_MONITORS + 1)
            )
        )
        self._box(form, "area", "Area")
        form.ui.show("label", form.slot(), "The part of its camera's picture that it shows:")
        self._box(form, "part", "Part")
        form.buttons(
            Button(
                "share-out",
                "Share one picture",
                "Spread the first screen's picture over them all, with blended overlaps",
                self._share_out,
                enabled=len(self._show.screens) > 1,
            ),
            self._switch("flip", "Rear projection", "Flip it left to right"),
            self._switch("ndi", "NDI", "Send it as an NDI source too"),
        )
        looks = {"": "Backdrop as cued", "shadow": "Always shadows"}
        looks |= {"green": "Always green", "blue": "Always blue"}
        form.buttons(
            *(
                Button(
                    f"look:{name}",
                    text,
                    "",
                    partial(self._set, "backdrop", name),
                    name == screen.backdrop,
                )
                for name, text in looks.items()
            )
        )

    def _camera(self, form: Form) -> None:
        screen = self._screen
        form.options("camera", _CAMERAS, screen.camera, partial(self._set, "camera"), len(_CAMERAS))
        slots = iter([half for _ in range(5) for half in form.across(2)])
        unused = {
            "cues": Framing._fields,
            "hand": Framing._fields[:-1],
            "measured": ("aim", "view"),
        }
        labels = _MEASURED if screen.camera == "measured" else {}
        for field, parameter, value in zip(
            Framing._fields, parameters.SHOT, screen.shot, strict=True
        ):
            if parameter.range and field not in unused.get(screen.camera, ()):
                text = f"{labels.get(field, parameter.label)} {value:g} {parameter.unit}"
                span = (
                    (*parameter.range[:2], 0.01)
                    if labels and field != "around"
                    else parameter.range
                )
                if (new := next(slots).slider(f"shot:{field}", text, value, span)) is not None:
                    self._set("shot", screen.shot._replace(**{field: new}))
        if not labels:
            return
        for index, (label, low, high) in enumerate(_SIZES):
            size, text = list(screen.size), f"{label} {screen.size[index]:g} m"
            new = next(slots).slider(f"size:{index}", text, size[index], (low, high, 0.01))
            if new is not None:
                self._set("size", (*size[:index], new, *size[index + 1 :]))
        text = f"Eye to the right {screen.seat:g} m"
        if (new := next(slots).slider("seat", text, screen.seat, (-8, 8, 0.01))) is not None:
            self._set("seat", new)

    def _align(self, form: Form) -> None:
        self._put(self._aligning.draw(form.ui, form.slot(7), self._screen, self._tool), self._press)
        screen, (first, second) = self._screen, form.across(2)
        usual = Screen._field_defaults[self._tool]
        second.buttons(
            Button("clear", f"Reset the {self._tool}", "", partial(self._set, self._tool, usual))
        )
        if self._tool == "masks":
            add = partial(self._set, "masks", (*screen.masks, _NEW_MASK))
            room = len(screen.masks) < screens.MOST_MASKS
            first.buttons(Button("add-mask", "+ Mask", "Four corners", add, enabled=room))
        elif self._tool == "blend":
            text = f"Projector's gamma {screen.gamma:g}"
            if (new := first.slider("gamma", text, screen.gamma, (1, 3, 0.05))) is not None:
                self._set("gamma", new)
