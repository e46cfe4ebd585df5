"""The show's side of the board: its transport, and five pages."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from vrcanvas.controls import parameters as p
from vrcanvas.editor import dialog
from vrcanvas.editor.buttons import buttons
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.show import capture
from vrcanvas.editor.show.cue_list import CueList
from vrcanvas.editor.show.screens_page import ScreensPage
from vrcanvas.editor.widgets import Row, Ui, shortened
from vrcanvas.engine.panels import GAP, Rect
from vrcanvas.engine.records import PROPS

if TYPE_CHECKING:
    from vrcanvas.editor.show.booth import Booth

CHIPS, SURE = (4, 6), 3.0  # CHIPS are across and down; SURE is seconds
_PAGES = {
    "cues": "The cue list",
    "cast": "Who and what is on stage",
    "light": "Lights and backdrop",
    "camera": "The camera of the cues",
    "volume": "A volumetric display's part of the stage; and the show's guards",
}


class ShowPages:
    """Draws the Show tab's controls: GO and its neighbours, the lock, and each page."""

    def __init__(self, booth: Booth) -> None:
        self._booth, self._workspace = booth, booth.workspace
        self.page, self._cues, self._chips = "cues", CueList(booth), 0
        self._asked = -SURE  # when Unlock was first pressed

    def draw_form(self, form: Form) -> None:
        studio, ui = self._booth.studio, form.ui
        rows = [("go",), ("stop", "panic"), ("blackout", "freeze")]
        if is_strip := ui.panel.height != dialog.HEIGHT:
            rows.append(("standby-back", "standby-on"))
        for names in rows:
            x, y, width, _ = form.slot()
            buttons(studio, ui, Row(x, y), dict.fromkeys(names, (width + GAP) / len(names) - GAP))
        if not is_strip:
            ui.panel.monitor = (rect := form.slot(3))._replace(height=rect.width * 9 / 16)
        elif standby := self._booth.runner.conductor.standby:
            ui.show("caption", form.slot(), shortened(f"Next: {standby.title}", 32))

    def _toggle_lock(self) -> None:
        booth, time = self._booth, self._workspace.time
        if booth.locked and time - self._asked > SURE:
            self._asked = time
            self._workspace.tell("Press Unlock again to allow edits. The show goes on.")
        else:
            self._asked = -SURE
            booth.lock(not booth.locked)

    def draw(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        booth, free = self._booth, not self._booth.locked
        page = self.page if free else "cues"
        Form(self._workspace, ui, [tools.take(area.width)]).buttons(
            *(
                Button(
                    f"page:{n}", n.title(), h, partial(setattr, self, "page", n), n == page, free
                )
                for n, h in _PAGES.items()
            ),
            Button(
                "screens",
                "Screens",
                "Projectors: where they are, and their alignment",
                lambda: booth.studio.show(ScreensPage(booth)),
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

    def _numbers(self, form: Form, parameters: tuple[p.Parameter, ...]) -> None:
        for first in range(0, len(parameters), 2):
            for half, parameter in zip(form.across(2), parameters[first:], strict=False):
                half.number(parameter)

    def _options(self, form: Form, parameter: p.Parameter, hint: str, across: int) -> None:
        workspace = self._workspace
        hints, choose = dict.fromkeys(parameter.choices, hint), workspace.set_value
        chosen = workspace.value(parameter)
        form.options(parameter.address, hints, chosen, partial(choose, parameter), across)

    def _light(self, form: Form) -> None:
        self._options(form, p.BACKDROP, "Shadow is a lit cloth. Green and blue can be keyed", 4)
        self._numbers(form, p.LIGHTS)

    def _camera(self, form: Form) -> None:
        self._options(form, p.CAMERA, "Following keeps to the chosen performer", 3)
        self._numbers(form, p.SHOT)
        mine = self._booth.cameras.take_mine
        form.buttons(Button("my-view", "From where I am", "Put the camera at your eyes", mine))

    def _volume(self, form: Form) -> None:
        self._numbers(form, p.VOLUME)
        form.buttons(form.switch(p.VOLUME_FOLLOWS, "Keep the chosen performer in it"))
        form.ui.show("caption", form.slot(), "Drag on the floor to move the volume.")
        self._numbers(form, (p.PANIC_TIME, p.DOUBLE_GO, p.LOUDNESS))

    def _toggle(self, key: int) -> None:
        """As a cue would, so that nothing is deleted."""
        studio, runner = self._booth.studio, self._booth.runner
        project = self._workspace.project
        cast, scenery = (
            dict(capture.cast(studio).marks),
            dict(capture.scenery(self._workspace).marks),
        )
        marks = project.owned("performers") | {k: v.mark for k, v in project.owned("props").items()}
        group = cast if key in studio.stage.performers else scenery
        if group.pop(key, None) is None:
            group[key] = marks[key]
        roles = {k: v for k, v in runner.scene.roles.items() if k in studio.casting.lent}
        runner.scene = runner.scene._replace(cast=cast, scenery=scenery, roles=roles, lead=0)
        runner.running = True
        runner.staging.show(runner.scene, set(), afresh=False)

    def _cast(self, form: Form) -> None:
        booth, props = self._booth, self._workspace.project.owned("props")
        names = {key: f"Performer {n}" for n, key in enumerate(booth.stage.performers, start=1)}
        names |= {key: shortened(prop.act.clip.name, 18) for key, prop in sorted(props.items())}
        on = {*booth.stage.performers, *self._workspace.document[PROPS]}
        on -= booth.runner.staging.offstage
        chips = [
            Button(f"on:{key}", name, "On stage or off", partial(self._toggle, key), key in on)
            for key, name in names.items()
        ]
        across, down = CHIPS
        pages = max(math.ceil(len(chips) / (across * down)), 1)
        chips = chips[self._chips % pages * across * down :]
        for line in range(down):
            for cell, chip in zip(form.across(across), chips[line * across :], strict=False):
                cell.buttons(chip)
        self._chips = form.ui.pager("cast", Row(*form.slot()[:2]), 280, self._chips % pages, pages)
