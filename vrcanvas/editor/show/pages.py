"""The show's side of the board: its transport, and five pages."""

from __future__ import annotations

import math
from functools import partial

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import GAP
from vrcanvas.editor.old_widgets import Row, Ui, shortened
from vrcanvas.editor.show.cue_list import CueList
from vrcanvas.editor.show.cue_page import CuePage
from vrcanvas.editor.show.screens_page import ScreensPage
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOW_TAB
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.show import Show

CHIPS = (4, 6)  # on a page of the cast, across and down
SURE = 3.0  # seconds within which Unlock must be pressed again
_PAGES = {
    "cues": "The cue list",
    "cast": "Who and what is on stage",
    "light": "Lights and backdrop",
    "camera": "The camera of the screens, films and exports",
    "volume": "A volumetric display's part of the stage; and the show's guards",
}


class ShowPages:
    """Draws the Show tab's controls: GO and its neighbours, the lock, and each page."""

    def __init__(self, context: ToolContext, show: Show) -> None:
        self._engine = engine = context.engine
        self._show, self._workspace, self._stage = show, engine.workspace, engine.stage
        self._cameras, self._seat, self._around = engine.cameras, context.seat, context.surroundings
        self._toolbox, self._actions = context.toolbox, context.actions
        self._recording, self._filing = context.recording, context.filing
        self._capture = StageCapture(engine, show.runner.staging)
        self._cues = CueList(engine.workspace, show, self._capture, context.actions, self._edit_cue)
        self.page, self._cast_page = "cues", 0
        self._asked = -SURE  # when Unlock was first pressed

    def _edit_cue(self, key: int) -> None:
        wording, folder = self._show.wording, self._filing.write_to
        self._toolbox.show(CuePage(self._engine, wording, self._capture, folder, key))

    def lock(self, locked: bool) -> None:
        """Under the lock nothing can be edited, and only this tab shows."""
        if locked:
            self._recording.stop()
            self._toolbox.reset()
            self._toolbox.choose_tab(SHOW_TAB)
        self._workspace.project.locked = locked

    def draw_form(self, form: Form) -> None:
        ui = form.ui
        rows = [("go",), ("stop", "panic"), ("blackout", "freeze")]
        if is_strip := ui.panel.height != dialog.HEIGHT:
            rows.append(("standby-back", "standby-on"))
        for names in rows:
            x, y, width, _ = form.slot()
            self._actions.buttons(
                ui, Row(x, y), dict.fromkeys(names, (width + GAP) / len(names) - GAP)
            )
        if not is_strip:
            ui.panel.monitor = (rect := form.slot(3))._replace(height=rect.width * 9 / 16)
        elif standby := self._show.runner.conductor.standby:
            ui.show("caption", form.slot(), shortened(f"Next: {standby.title}", 32))

    def _toggle_lock(self) -> None:
        show, time = self._show, self._workspace.time
        if show.locked and time - self._asked > SURE:
            self._asked = time
            self._workspace.tell("Press Unlock again to allow edits. The show goes on.")
        else:
            self._asked = -SURE
            self.lock(not show.locked)

    def draw(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        free = not self._show.locked
        page = self.page if free else "cues"
        Form(self._workspace, ui, [tools.take(area.width)]).buttons(
            *(
                Button(
                    f"page:{name}",
                    name.title(),
                    hint,
                    partial(setattr, self, "page", name),
                    name == page,
                    free,
                )
                for name, hint in _PAGES.items()
            ),
            Button(
                "screens",
                "Screens",
                "Projectors: where they are, and their alignment",
                lambda: self._toolbox.show(ScreensPage(self._workspace, self._show)),
                enabled=free,
            ),
            Button(
                "lock",
                "Lock" if free else "Unlock",
                "Under the lock, nothing can be edited",
                self._toggle_lock,
                not free,
            ),
        )
        form = Form.down(self._workspace, ui, area)
        if page == "cues":
            self._cues.draw(form, scroll if ui.pointer.on_panel else 0.0)
        else:
            pages = {"cast": self._cast, "light": self._light, "camera": self._camera}
            pages.get(page, self._volume)(form)

    def _numbers(self, form: Form, shown: tuple[Parameter, ...]) -> None:
        for first in range(0, len(shown), 2):
            for half, parameter in zip(form.across(2), shown[first:], strict=False):
                half.number(parameter)

    def _options(self, form: Form, parameter: Parameter, hint: str, across: int) -> None:
        workspace = self._workspace
        hints, choose = dict.fromkeys(parameter.choices, hint), workspace.set_value
        chosen = workspace.value(parameter)
        form.options(parameter.address, hints, chosen, partial(choose, parameter), across)

    def _light(self, form: Form) -> None:
        self._options(
            form, parameters.BACKDROP, "Shadow is a lit cloth. Green and blue can be keyed", 4
        )
        self._numbers(form, parameters.LIGHTS)

    def _camera(self, form: Form) -> None:
        workspace = self._workspace
        hint = "It stays put, follows the chosen performer, or goes with your other hand"
        if self._cameras.is_automatic:
            hint = "Until you set it, the camera follows the chosen performer"
        chosen = "" if self._cameras.is_automatic else workspace.value(parameters.CAMERA)
        hints = dict.fromkeys(parameters.CAMERA.choices, hint)
        form.options(
            parameters.CAMERA.address,
            hints,
            chosen,
            partial(workspace.keep_value, parameters.CAMERA),
            3,
        )
        self._numbers(form, parameters.SHOT)
        form.buttons(
            Button("my-view", "From where I am", "Put the camera at your eyes", self._my_view)
        )

    def _my_view(self) -> None:
        x, y, z = self._around.floor.inward(self._seat.head.position)
        found = (math.degrees(math.atan2(x, -y)), z, math.hypot(x, y), 0.0, 0.0)
        one_step = object()
        for parameter, value in zip(parameters.SHOT, found, strict=False):
            assert parameter.range
            value = round(clamp(value, *parameter.range[:2]), 1)
            self._workspace.set_value(parameter, value, one_step)

    def _volume(self, form: Form) -> None:
        self._numbers(form, parameters.VOLUME)
        form.buttons(form.switch(parameters.VOLUME_FOLLOWS, "Keep the chosen performer in it"))
        form.ui.show("caption", form.slot(), "Drag on the floor to move the volume.")
        self._numbers(form, (parameters.PANIC_TIME, parameters.DOUBLE_GO, parameters.LOUDNESS))

    def _toggle(self, key: int) -> None:
        project = self._workspace.project
        cast, scenery = dict(self._capture.cast().marks), dict(self._capture.scenery().marks)
        marks = project.owned(PERFORMERS.name)
        marks |= {prop_key: prop.mark for prop_key, prop in project.owned(PROPS.name).items()}
        group = cast if key in self._stage.performers else scenery
        if group.pop(key, None) is None:
            group[key] = marks[key]
        self._show.runner.set_cast(cast, scenery)

    def _cast(self, form: Form) -> None:
        props = self._workspace.project.owned(PROPS.name)
        names = {key: f"Performer {n}" for n, key in enumerate(self._stage.performers, start=1)}
        names |= {key: shortened(prop.act.name, 18) for key, prop in sorted(props.items())}
        on = {*self._stage.performers, *self._workspace.document[PROPS]}
        on -= self._stage.offstage
        chips = [
            Button(f"on:{key}", name, "On stage or off", partial(self._toggle, key), key in on)
            for key, name in names.items()
        ]
        across, down = CHIPS
        pages = max(math.ceil(len(chips) / (across * down)), 1)
        chips = chips[self._cast_page % pages * across * down :]
        for line in range(down):
            for cell, chip in zip(form.across(across), chips[line * across :], strict=False):
                cell.buttons(chip)
        self._cast_page = form.ui.pager(
            "cast", Row(*form.slot()[:2]), 280, self._cast_page % pages, pages
        )
