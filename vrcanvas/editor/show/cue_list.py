"""The list of cues on the board."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.editor.show.cue_editing import CueEditing
from vrcanvas.editor.show.cue_words import BROKEN_ICON, CueWords
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.theme import PackedColour
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.show.cue import Cue
from vrcanvas.show.show import Show
from vrcanvas.show.wording import timing

Column = tuple[float, float]  # its left edge and its width
MARK, NUMBER, TIME = 1.7, 3.2, 3.4  # the columns' widths, in lines' heights
_MARKS = {
    "broken": (BROKEN_ICON, theme.PLAYHEAD),
    "waiting": ("hourglass-half", theme.SELECTION),
    "playing": ("play", theme.GOOD_HOVER),
    "disarmed": ("ban", theme.FAINT),
    "standing by": ("angle-right", theme.TEXT),
}
_FOLLOW_ICONS = {"start": "angles-down", "end": "arrow-turn-down"}


class _Columns(NamedTuple):
    """Where each part of a row goes."""

    mark: Column
    number: Column
    name: Column
    wait: Column
    fade: Column
    follow: Column


def _columns(left: float, width: float, font: float) -> _Columns:
    mark, number, time = MARK * font, NUMBER * font, TIME * font
    found = []
    for each in (mark, number, max(width - mark - number - 3 * time - font / 2, 0), *[time] * 3):
        found.append((left, each))
        left += each
    return _Columns(*found)


def _name_of(cue: Cue) -> str:
    return f"cue:{cue.number}"


class CueList:
    """Draws the cues that are in view, and keeps the one that stands by among them."""

    def __init__(
        self,
        workspace: Workspace,
        show: Show,
        words: CueWords,
        editing: CueEditing,
        edit: Callable[[int], None],
    ) -> None:
        """`edit` opens the page of the cue that has a key."""
        self._workspace, self._show, self._words = workspace, show, words
        self._editing, self._edit = editing, edit
        self._standby: Cue | None = None  # as the layout under way found it
        self._revealed: tuple[Cue | None, float] = (None, 0.0)  # the standby, and the list's height

    def draw(self, ui: Ui) -> None:
        self._words.refresh()
        conductor, font = self._show.runner.conductor, ui.metrics.font
        if not conductor.cues:
            ui.empty("list-ol", "There are no cues yet.\nSet the stage, and press Capture.")
            return
        self._standby = conductor.standby
        heads, painter, height = ui.reserve(height=1.3 * font), Painter(), ui.row_height(2)
        with ui.scrolling("cues"):
            spare = 0.0 if self._show.locked else ui.metrics.row + ui.metrics.gap
            width = max(ui.width - spare, 1)
            columns = _columns(heads.x, width, font)
            for cue in ui.lines(conductor.cues, _name_of, height, self._to_reveal(ui)):
                self._draw_row(ui, cue, columns, width, height)
        painter.box(Rect(heads.x, heads.bottom + 1, heads.width, 1), theme.BUTTON)
        for column, head in zip(columns[1:], ("Cue", "Name", "Wait", "Fade", "Next"), strict=True):
            align = 0.0 if column in columns[:3] else 1.0
            painter.text(
                Rect(column[0], heads.y, column[1], heads.height), head, theme.FAINT, align
            )

    def _to_reveal(self, ui: Ui) -> int | None:
        """The index of a new cue, or of the standby when that or the panel has changed."""
        conductor, added = self._show.runner.conductor, self._editing.added
        was, self._revealed = self._revealed, (self._standby, imgui.get_window_height())
        if added:
            self._editing.added = None
            return len(conductor.before(added))
        return (
            min(conductor.standby_index, len(conductor.cues) - 1) if was != self._revealed else None
        )

    def _draw_row(self, ui: Ui, cue: Cue, columns: _Columns, width: float, height: float) -> None:
        conductor, name, is_free = self._show.runner.conductor, _name_of(cue), not self._show.locked
        hint = f"Stand cue {cue.title} by"
        if is_free:
            hint += ". Hold the trigger for more" if ui.seat.in_air else ". A double click edits it"
        clicked = imgui.invisible_button(name, (width, height))
        rect, is_hovered = item_rect(), ui.follow(name, hint)
        self._paint(ui, cue, rect, columns, is_hovered)
        if ui.acts(name, clicked):
            conductor.stand_by(cue)
            # The list holds still, so that a second click finds the same row.
            self._revealed = (cue, self._revealed[1])
            if is_free and ui.is_double_click:
                self._edit(self._editing.key_of(cue))
        if is_free:
            ui.context_menu(name, partial(self._menu, cue))
            ui.beside()
            edit, hint = f"edit:{cue.number}", f"Edit cue {cue.title}"
            if ui.button(edit, "", hint, icon="pen", kind="flat", height=height):
                self._edit(self._editing.key_of(cue))

    def _state_of(self, cue: Cue, is_waiting: bool) -> str:
        """The one that matters most, of those that have a mark."""
        conductor = self._show.runner.conductor
        if self._words.of(cue).is_broken:
            return "broken"
        if is_waiting:
            return "waiting"
        if cue.number == conductor.current:
            return "playing"
        if not cue.armed:
            return "disarmed"
        return "standing by" if cue is self._standby else ""

    def _paint(self, ui: Ui, cue: Cue, rect: Rect, columns: _Columns, is_hovered: bool) -> None:
        """Its number, name and times are on one line, and what it does is under them."""
        conductor, gist = self._show.runner.conductor, self._words.of(cue).gist
        painter, font, middle = Painter(), ui.metrics.font, rect.centre[1]
        is_standby, is_playing = cue is self._standby, cue.number == conductor.current
        due = next((entry.time for entry in conductor.pending if entry.cue is cue), None)
        if is_standby or is_playing or is_hovered:
            resting = theme.faded(theme.GOOD, 0.22) if is_playing else theme.BUTTON
            painter.box(rect, theme.CHOSEN if is_standby else resting, ui.metrics.rounding)
        plain = theme.TEXT if cue.armed or is_standby else theme.FAINT
        quiet = theme.QUIET if cue.armed and not is_standby else plain

        def write(column: Column, text: str, colour: PackedColour, align: float = 0.0) -> None:
            painter.text(Rect(column[0], middle - font, column[1], font), text, colour, align)

        if state := self._state_of(cue, due is not None):
            icon, tint = _MARKS[state]
            write(columns.mark, fonts.icon(icon), theme.TEXT if is_standby else tint, 0.5)
            ui.list_item("cue mark", state, detail=cue.number, rect=rect)
        write(columns.number, cue.number, plain)
        write(columns.name, cue.name or "Unnamed", plain if cue.name else quiet)
        left = columns.name[0]
        painter.text(Rect(left, middle, rect.right - left - font / 2, font + 2), gist, quiet)
        if due is not None:
            write(columns.wait, f"{max(due - self._workspace.time, 0):.1f} s", theme.SELECTION, 1.0)
        elif cue.wait:
            write(columns.wait, f"{cue.wait:g} s", quiet, 1.0)
        if cue.fade:
            write(columns.fade, f"{cue.fade:g} s", quiet, 1.0)
        if cue.follow:
            delay = f"{cue.after:g} s" if cue.after else ""
            write(columns.follow, fonts.with_icon(_FOLLOW_ICONS[cue.follow], delay), quiet, 1.0)
        if ui.is_listing:
            detail = " · ".join(filter(None, (timing(cue), gist)))
            ui.list_item("cue", cue.title, _name_of(cue), is_standby, detail=detail, rect=rect)

    def _menu(self, cue: Cue) -> list[Button | None]:
        editing, key = self._editing, self._editing.key_of(cue)

        def line(
            name: str, label: str, icon: str, hint: str, do: Callable[[int], object]
        ) -> Button:
            return Button(name, label, hint, partial(do, key), icon=icon)

        start = partial(self._show.runner.start, cue)
        arming = "A disarmed cue keeps its times, but does nothing"
        return [
            Button("start-cue", "Start now", "Fire it, even out of turn", start, icon="play"),
            None,
            line("edit-this-cue", "Edit…", "pen", "Its timing, and what it does", self._edit),
            line("duplicate", "Duplicate", "clone", "Put a copy after it", editing.duplicate),
            line(
                "recapture",
                "Capture again",
                "camera",
                "From the stage as it stands",
                editing.recapture,
            ),
            line("armed", "Disarm" if cue.armed else "Arm", "ban", arming, editing.toggle_armed),
            None,
            line("delete-cue", "Delete", "trash", "Undo brings it back", editing.delete)._replace(
                kind="danger"
            ),
        ]
