"""The list of mappings, and the form on which one is changed."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from vrcanvas.controls.mapping import Mapping
from vrcanvas.editor import operations
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.lines import chosen_from_a_list, lead
from vrcanvas.editor.gear.mappings import Learning
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.records import MAPPINGS
from vrcanvas.editor.remote import Remote
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace

LABEL_WIDTH = 4.5  # lines' heights
ANY_NUMBER = (-1e9, 1e9, 0.001)
CURVES, HALF_LIVES = (0.2, 4, 0.1), (0, 1, 0.02)
_PURPOSE = "A mapping ties a fader, a button, a finger or a tracker to a parameter or a button."


def _worded(value: object) -> str:
    """Of an endpoint that is not a number."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value or "nothing")


class MappingsTab:
    """The Gear page's tab for adding, changing and deleting mappings."""

    def __init__(
        self, workspace: Workspace, gear: Gear, remote: Remote, show: Callable[[Dialog], None]
    ) -> None:
        self._workspace, self._gear, self._remote, self._show = workspace, gear, remote, show
        self._open = 0  # the key of the one that is being changed
        self._learning: Learning | None = None
        self._adding = object()  # the undo group of a new mapping, which is dropped if left blank

    def _target(self, mapping: Mapping) -> str:
        if endpoint := self._remote.endpoints.get(mapping.target):
            return endpoint.label
        return f"{mapping.target} (not there now)" if mapping.target else ""

    def _title(self, mapping: Mapping) -> str:
        return f"{mapping.control or 'No control'}  →  {self._target(mapping) or 'nothing'}"

    def _change(self, group: object = None, **fields: Any) -> None:
        operations.change_mapping(self._workspace.project, self._open, group, **fields)

    def _add(self) -> None:
        self._adding = object()
        self._open = operations.add_mapping(self._workspace.project, Mapping(""), self._adding)
        self._learning = Learning(self._gear, self._workspace.time)

    def _edit(self, key: int) -> None:
        self._open, self._adding = key, object()

    def _delete(self, key: int) -> None:
        title = self._title(self._workspace.document[MAPPINGS][key]).replace("  ", " ")
        operations.delete_mapping(self._workspace.project, key)
        self._workspace.tell(f"Deleted the mapping {title}. Undo brings it back.")
        self._open, self._learning = 0, None

    def leave(self) -> None:
        """Go back to the list."""
        mapping = self._workspace.document[MAPPINGS].get(self._open)
        if mapping and not (mapping.control or mapping.target):
            self._workspace.project.abandon(self._adding)
        self._open, self._learning = 0, None

    def learn(self) -> None:
        """Once a frame, watch for the control that the user is moving."""
        learning = self._learning
        if learning and learning.step(self._workspace.time, self._gear.peaks) and learning.best:
            (control, low, high), self._learning = learning.best, None
            self._change(control=control, low=round(low, 3), high=round(high, 3))

    def _deleter(self, key: int) -> Button:
        delete = partial(self._delete, key)
        return Button(
            "delete", "Delete", "Undo brings it back", delete, icon="trash", kind="danger"
        )

    def buttons(self) -> list[Button]:
        """For the page's foot."""
        if self._open not in self._workspace.document[MAPPINGS]:
            hint = "Tie a control to something; it is saved in the project"
            return [Button("add-mapping", "Add mapping", hint, self._add, icon="plus")]
        back = Button("back", "Back", "To the list of mappings", self.leave, icon="arrow-left")
        return [self._deleter(self._open), back]

    def draw(self, ui: Ui) -> None:
        mappings = self._workspace.document[MAPPINGS]
        if mapping := mappings.get(self._open):
            self._draw_control(ui, mapping)
            self._draw_target(ui, mapping)
        elif mappings:
            self._draw_list(ui, dict(mappings))
        else:
            ui.empty("sliders", f"{_PURPOSE} Press Add mapping, and move the control.")

    def _draw_list(self, ui: Ui, mappings: dict[int, Mapping]) -> None:
        for key in ui.lines(sorted(mappings), "mapping:{}".format, ui.row_height()):
            name, value = f"mapping:{key}", self._gear.read(mappings[key].control)
            now = "not heard" if value is None else f"{value:.2f}"
            if ui.row(name, self._title(mappings[key]), "Change it", icon="sliders", detail=now):
                self._edit(key)
            ui.context_menu(name, partial(self._menu_of, key), by_long_press=False)

    def _menu_of(self, key: int) -> list[Button]:
        change = Button("change", "Change…", "", partial(self._edit, key), icon="pen")
        return [change, self._deleter(key)]

    def _control_text(self, mapping: Mapping) -> str:
        if self._learning is None:
            return mapping.control or "Choose…"
        best = self._learning.best
        return f"{best[0]}: keep moving it from end to end" if best else "Move the control now…"

    def _draw_control(self, ui: Ui, mapping: Mapping) -> None:
        labels, gap = LABEL_WIDTH * ui.metrics.font, ui.metrics.gap
        hint = "Wait for you to move a fader, a button, a finger or a tracker"
        ui.space()
        lead(ui, "Control", labels)
        width = ui.width - ui.width_for("Learn", "ear-listen") - gap
        text = self._control_text(mapping)
        if chosen_from_a_list(ui, "control", text, "Choose it from a list", width):
            self._pick_control(mapping)
        ui.beside()
        if ui.button("learn", "Learn", hint, icon="ear-listen", on=bool(self._learning)):
            self._learning = None if self._learning else Learning(self._gear, self._workspace.time)
        lead(ui, "Its range", labels)
        self._draw_end(ui, "low", mapping.low, labels)
        ui.beside()
        value = self._gear.read(mapping.control)
        now, share = ("not heard", 0.0) if value is None else (f"{value:.2f}", mapping.share(value))
        ui.meter(now, share, ui.width - labels - gap)
        ui.beside()
        self._draw_end(ui, "high", mapping.high, labels)

    def _draw_end(self, ui: Ui, end: str, value: float, width: float) -> None:
        label = f"The control's {end} end"
        new = ui.number(end, label, value, ANY_NUMBER, text=f"{value:g}", width=width)
        if new is not None:
            self._change(**{end: new})

    def _draw_target(self, ui: Ui, mapping: Mapping) -> None:
        lead(ui, "Works", LABEL_WIDTH * ui.metrics.font)
        text = self._target(mapping) or "Choose…"
        if chosen_from_a_list(ui, "target", text, "Choose a parameter or a button"):
            self._pick_target(mapping)
        endpoint = self._remote.endpoints.get(mapping.target)
        ui.heading("Response")
        self._draw_share(ui, "start", "From", mapping.start, endpoint)
        self._draw_share(ui, "end", "To", mapping.end, endpoint)
        hint = "A power: above 1 is finer near the control's low end"
        if (new := ui.slider("curve", "Curve", mapping.curve, CURVES, hint=hint)) is not None:
            self._change(ui.press, curve=float(new))
        hint = "The time in which it goes half of the way"
        new = ui.slider("smoothing", "Smoothing", mapping.smoothing, HALF_LIVES, "s", hint)
        if new is not None:
            self._change(ui.press, smoothing=float(new))

    def _draw_share(
        self, ui: Ui, name: str, label: str, share: float, endpoint: Endpoint | None
    ) -> None:
        """A number's is shown, and typed, in the target's own units."""
        hint = f"What the control's {'low' if name == 'start' else 'high'} end gives"
        low, high = endpoint.span if endpoint and endpoint.kind == "number" else (0.0, 1.0)
        if endpoint and endpoint.kind != "number":
            label = f"{label}: {_worded(endpoint.at(share))}"
        # The largest power of ten that still gives the bar a hundred steps.
        step = 10 ** math.floor(math.log10(high - low or 1) - 2)
        value, span = round(low + share * (high - low), 6), (low, high, step)
        if (new := ui.slider(name, label, value, span, hint=hint, text=f"{value:.4g}")) is not None:
            self._change(ui.press, **{name: round((new - low) / (high - low or 1), 6)})

    def _pick_control(self, mapping: Mapping) -> None:
        self._learning, names = None, {name: name for name in sorted(dict(self._gear.everything()))}
        title = "Which control?" if names else "No control has been heard yet"
        self._show(Picker(title, names, mapping.control, lambda name: self._change(control=name)))

    def _pick_target(self, mapping: Mapping) -> None:
        labels = {
            address: endpoint.label
            for address, endpoint in self._remote.endpoints.items()
            if endpoint.set and address != "/ping"
        }

        def chosen(address: str) -> None:
            self._change(target=address)

        self._show(Picker("What does it work?", labels, mapping.target, chosen))
