"""Rows of buttons and sliders, laid into whatever slots a panel has room for."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.editor.old_panels import BUTTON, GAP, PITCH
from vrcanvas.editor.old_widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace


class Button(NamedTuple):
    """One button of a form, and what pressing it does."""

    name: str
    label: str
    hint: str
    do: Callable[[], object]
    on: bool = False
    enabled: bool = True


class Form:
    """Lays buttons and sliders into a series of slots on a panel."""

    def __init__(self, workspace: Workspace, ui: Ui, slots: Iterable[Rect]) -> None:
        self._workspace, self.ui, self._slots = workspace, ui, iter(slots)

    @classmethod
    def down(cls, workspace: Workspace, ui: Ui, area: Rect) -> "Form":
        """With as many whole rows as fit."""
        rows = range(int((area.height + GAP) / PITCH))
        return cls(
            workspace, ui, (Rect(area.x, area.y + i * PITCH, area.width, BUTTON) for i in rows)
        )

    def slot(self, rows: int = 1) -> Rect:
        first, *others = (next(self._slots) for _ in range(rows))
        last = others[-1] if others else first
        return first._replace(height=last.y + last.height - first.y)

    def across(self, count: int) -> list["Form"]:
        """One slot, as several forms side by side."""
        x, y, width, height = self.slot()
        pitch = (width + GAP) / count
        return [
            Form(self._workspace, self.ui, [Rect(x + i * pitch, y, pitch - GAP, height)])
            for i in range(count)
        ]

    def buttons(self, *choices: Button) -> None:
        x, y, width, height = self.slot()
        pitch = (width + GAP) / len(choices)
        for index, (name, label, hint, do, on, enabled) in enumerate(choices):
            rect = Rect(x + index * pitch, y, pitch - GAP, height)
            if self.ui.button(name, rect, label, hint, on=on, enabled=enabled):
                do()

    def options(
        self,
        group: str,
        hints: Mapping[str, str],
        chosen: str,
        choose: Callable[[str], object],
        across: int,
    ) -> None:
        """One of several, each given with its hint."""
        choices = [
            Button(
                f"{group}:{name}", name.capitalize(), hint, partial(choose, name), name == chosen
            )
            for name, hint in hints.items()
        ]
        for first in range(0, len(choices), across):
            self.buttons(*choices[first : first + across])

    def switch(self, parameter: Parameter, hint: str) -> Button:
        workspace = self._workspace
        on = workspace.value(parameter)
        return Button(
            parameter.address, parameter.label, hint, lambda: workspace.toggle(parameter), on
        )

    def slider(
        self, name: str, text: str, value: float, span: tuple[float, float, float]
    ) -> float | None:
        """The new value, in frames when it changes. `span` is lowest, highest and step."""
        low, high, step = span
        share = self.ui.slider(name, self.slot(), text, clamp((value - low) / (high - low), 0, 1))
        if share is None:
            return None
        stepped = round(clamp(round((low + share * (high - low)) / step) * step, low, high), 6)
        return None if stepped == value else stepped

    def number(self, parameter: Parameter, at_zero: str = "") -> None:
        assert parameter.range
        value = self._workspace.value(parameter)
        text = (
            at_zero
            if at_zero and not value
            else f"{parameter.label} {round(value, 2):g} {parameter.unit}"
        )
        if (new := self.slider(parameter.address, text, value, parameter.range)) is not None:
            self._workspace.set_value(parameter, new, self.ui.press)
