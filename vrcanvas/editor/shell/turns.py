"""Panels that no hand is on take turns at being laid out, so that no frame pays for them all."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.editor.arrangement import BOARD, CONTROLS, TIMELINE
from vrcanvas.editor.ui.items import Widget, window_rect
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect, SheetPlace

_LIVELY = (BOARD, TIMELINE, CONTROLS)  # they show things that move
LONGEST_WAIT = 1 / 31  # seconds, for those
_KEEP = imgui.internal.WindowRefreshFlags_.try_to_avoid_refresh.value


class _LastDrawn(NamedTuple):
    time: float
    rect: Rect
    was_pointed_at: bool  # or a drag that began on it went on
    widgets: list[Widget]
    sheet: SheetPlace | None
    monitor: Rect | None


class Turns:
    """Decides which windows are laid out now. Dear ImGui keeps the others' triangles."""

    def __init__(self) -> None:
        self._drawn: dict[str, _LastDrawn] = {}  # the one that has waited longest comes first
        self._present: set[str] = set()
        self._due: set[str] = set()
        self._now = 0.0

    def begin(self, now: float, is_everyones: bool) -> None:
        """Before a layout, which may be everyone's turn."""
        self._drawn = {name: last for name, last in self._drawn.items() if name in self._present}
        waiting = [name for name in self._drawn if name not in _LIVELY]
        late = {
            name
            for name, last in self._drawn.items()
            if name in _LIVELY and now >= last.time + LONGEST_WAIT
        }
        has_time_for_more = not late or now >= self._now + LONGEST_WAIT
        self._due = late | set(waiting[:1]) if has_time_for_more else late
        if is_everyones:
            self._due = set(self._drawn)
        self._now, self._present = now, set()

    def announce(self, ui: Ui, name: str) -> None:
        """Before a window is begun."""
        last = self._drawn.get(name)
        if last is None or name in self._due:
            return
        if not (last.was_pointed_at or last.rect.holds(ui.pointer.spot)):
            imgui.internal.set_next_window_refresh_policy(_KEEP)

    def take(self, ui: Ui, name: str, is_shown: bool, draw: Callable[[], object]) -> None:
        """After it has been. `is_shown` is false if it keeps its triangles, or is hidden."""
        if is_shown:
            first, (sheet, monitor), rect = len(ui.widgets), (ui.sheet, ui.monitor), window_rect()
            draw()
            before = self._drawn.pop(name, None)
            is_dragged = ui.held is not None and before is not None and before.was_pointed_at
            self._drawn[name] = _LastDrawn(
                self._now,
                rect,
                rect.holds(ui.pointer.spot) or is_dragged,
                ui.widgets[first:],
                None if ui.sheet is sheet else ui.sheet,
                None if ui.monitor is monitor else ui.monitor,
            )
        elif (kept := imgui.internal.get_current_window_read()).skip_refresh:
            if imgui.is_window_docked():  # Dear ImGui 1.93 leaves it off its dock's list to draw
                kept.parent_window.dc.child_windows.push_back(kept)
            last = self._drawn[name]
            ui.widgets += last.widgets
            ui.sheet, ui.monitor = ui.sheet or last.sheet, ui.monitor or last.monitor
        else:
            return
        self._present.add(name)

    def excuse(self, name: str) -> None:
        """A window that has just been taken does not wait for its next turn."""
        self._present.discard(name)
