"""Rows of buttons that perform the studio's actions."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING

from vrcanvas.editor.actions import label as label_of
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import BUTTON, GAP, Rect, Widget

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

_KEY_NAMES = {"arrow_left": "←", "arrow_right": "→"}


@functools.lru_cache(maxsize=1024)
def _button(name: str, label: str, rect: tuple[float, ...], on: bool, enabled: bool) -> Widget:
    kind = "record" if name == "record" else "tab" if name.startswith("tab:") else "button"
    kind = name if name in ("go", "panic") else kind
    return Widget(kind, Rect(*rect), label, name, "" if enabled else "disabled", on)


def buttons(
    studio: Studio, ui: Ui, row: Row, widths: Mapping[str, float], space: float = 0, label: str = ""
) -> None:
    row.x, actions = row.x + space, studio.actions
    for name, width in widths.items():
        action, rect = actions[name], (row.x, row.y, width, BUTTON)
        row.x += width + GAP
        on, text = bool(action.on(studio)), label or label_of(studio, name)
        widget = _button(name, text, rect, on, bool(action.enabled(studio)))
        if ui.control(widget, action.hint, action.repeats):
            action.do(studio)
            studio.sync()
        if ui.hovered == name and action.keys and not studio.workspace.in_vr:
            studio.workspace.hint += f" ({_KEY_NAMES.get(action.keys[0], action.keys[0].title())})"
