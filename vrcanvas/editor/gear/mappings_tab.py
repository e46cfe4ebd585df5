"""The list of mappings, and the page on which one is changed."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from vrcanvas.controls.mapping import Mapping
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor import operations
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.mappings import Learning
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.records import MAPPINGS
from vrcanvas.editor.remote import Remote
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace

PER_PAGE = 8
LABEL = 150.0
_SLIDERS = {
    "start": (0, 1, 0.01),
    "end": (0, 1, 0.01),
    "curve": (0.2, 4, 0.1),
    "smoothing": (0, 1, 0.02),
}


class MappingsTab:
    """The Gear page's tab for adding, changing and deleting mappings."""

    def __init__(
        self, workspace: Workspace, gear: Gear, remote: Remote, show: Callable[[Dialog], None]
    ) -> None:
        self._workspace, self._gear, self._remote, self._show = workspace, gear, remote, show
        self._page, self._open = 0, 0
        self._learning: Learning | None = None
        self._adding = object()  # the undo group of a new mapping, which Back drops if it is blank

    def _target(self, mapping: Mapping) -> str:
        if endpoint := self._remote.endpoints.get(mapping.target):
            return endpoint.label
        return f"{mapping.target} (not there now)" if mapping.target else "Choose…"

    def _change(self, group: object = None, **fields: Any) -> None:
        operations.change_mapping(self._workspace.project, self._open, group, **fields)

    def draw(self, ui: Ui) -> None:
        workspace, last = self._workspace, Row(MARGIN, LAST_ROW)
        mappings = workspace.document[MAPPINGS]
        if self._open in mappings:
            self._draw_one(ui, mappings[self._open], last)
            return
        ui.seat.hint = (
            "A mapping ties a control to a parameter or a button. They are saved in the project."
        )
        if ui.button("add-mapping", last.take(180), "+ Mapping"):
            self._adding = object()
            self._open = operations.add_mapping(workspace.project, Mapping(""), self._adding)
            self._learning = Learning(self._gear, workspace.time)
        if (pages := math.ceil(len(mappings) / PER_PAGE)) > 1:
            self._page = ui.pager("mappings", last, 280, self._page, pages)
        for line, key in enumerate(
            sorted(mappings)[self._page % max(pages, 1) * PER_PAGE :][:PER_PAGE], start=1
        ):
            text = f"{mappings[key].control or 'No control'}  →  {self._target(mappings[key])}"
            if ui.button(f"mapping:{key}", dialog.row(line).until(RIGHT_EDGE), text, "Change it"):
                self._open, self._adding = key, object()

    def _learn(self) -> str:
        assert self._learning
        finished = self._learning.step(self._workspace.time, self._gear.peaks)
        best = self._learning.best
        if finished and best:
            self._learning = None
            self._change(control=best[0], low=round(best[1], 3), high=round(best[2], 3))
        return f"{best[0]}: keep moving it from end to end" if best else "Move the control now…"

    def _ask(self, end: str, value: float) -> None:
        def typed(text: str) -> None:
            try:
                number = float(text.replace(",", ".").replace("−", "-"))
            except ValueError:
                number = math.nan
            if abs(number) < 1e9:
                self._change(**{end: number})
            else:
                self._workspace.tell(f"'{text}' is not a number; type one such as 0.5.", True)

        self._show(TextPage(f"The control's {end} end", f"{value:g}", typed))

    def _pick_control(self, mapping: Mapping) -> None:
        self._learning, names = None, {name: name for name in sorted(dict(self._gear.everything()))}
        self._show(
            Picker(
                "Which control?" if names else "No control has been heard yet",
                names,
                mapping.control,
                lambda name: self._change(control=name),
            )
        )

    def _pick_target(self, mapping: Mapping) -> None:
        labels = {
            address: endpoint.label
            for address, endpoint in self._remote.endpoints.items()
            if endpoint.set and address != "/ping"
        }
        self._show(
            Picker(
                "What does it work?",
                labels,
                mapping.target,
                lambda address: self._change(target=address),
            )
        )

    def _draw_one(self, ui: Ui, mapping: Mapping, last: Row) -> None:
        workspace, endpoint = self._workspace, self._remote.endpoints.get(mapping.target)
        ui.seat.hint = "Learn waits for you to move a fader, a button, a finger or a tracker."
        for line, label in enumerate(
            ("Control", "Its range", "Now", "Works", "From", "To", "Curve", "Smoothing"), start=1
        ):
            ui.show("label", dialog.row(line).take(LABEL), label)
        left = MARGIN + LABEL + GAP
        form = Form(
            workspace,
            ui,
            (Rect(left, dialog.row(line).y, RIGHT_EDGE - left, BUTTON) for line in range(1, 9)),
        )
        slot, text = form.slot(), self._learn() if self._learning else mapping.control or "Choose…"
        if ui.button(
            "control", slot._replace(width=slot.width - 166), text, "Choose it from a list"
        ):
            self._pick_control(mapping)
        if ui.button(
            "learn", Rect(RIGHT_EDGE - 160, slot.y, 160, BUTTON), "Learn", on=bool(self._learning)
        ):
            self._learning = None if self._learning else Learning(self._gear, workspace.time)
        ends = (("low", mapping.low), ("high", mapping.high))
        form.buttons(
            *(
                Button(end, f"{end.title()}: {value:g}", "Type it", partial(self._ask, end, value))
                for end, value in ends
            )
        )
        value = self._gear.read(mapping.control)
        ui.meter(
            form.slot(),
            "not heard" if value is None else f"{value:.2f}",
            0 if value is None else mapping.share(value),
        )
        form.buttons(
            Button(
                "target",
                self._target(mapping),
                "Choose a parameter or a button",
                partial(self._pick_target, mapping),
            )
        )
        for name, span in _SLIDERS.items():
            setting = getattr(mapping, name)
            shown = endpoint.at(setting) if endpoint and name in ("start", "end") else setting
            unit = " s" if name == "smoothing" else ""
            text = (
                f"{shown:.3g}{unit}"
                if isinstance(shown, float)
                else {True: "on", False: "off"}.get(shown, shown)
            )
            if (new := form.slider(name, text, setting, span)) is not None:
                self._change(ui.press, **{name: float(new)})
        if ui.button("back", last.take(130), "Back"):
            if not (mapping.control or mapping.target):
                workspace.project.abandon(self._adding)
            self._open, self._learning = 0, None
        if ui.button("delete", last.take(130), "Delete"):
            operations.delete_mapping(workspace.project, self._open)
            self._open, self._learning = 0, None
