"""What the panels say of each cue. It is worked out when a cue comes into view, and kept."""

from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.show.cue import (
    Cue,
    GiveRole,
    HandOver,
    Overdub,
    PlayClip,
    PlaySound,
    PlayTracks,
    Send,
    SetCast,
    SetScenery,
    SetValues,
)
from vrcanvas.show.show import Show

ICONS = {
    SetCast: "users",
    SetScenery: "tree",
    SetValues: "sliders",
    PlayClip: "film",
    PlayTracks: "bars-staggered",
    HandOver: "hand",
    GiveRole: "user-group",
    Overdub: "circle-dot",
    PlaySound: "volume-high",
    Send: "tower-broadcast",
}
BROKEN_ICON = "triangle-exclamation"


class CueLine(NamedTuple):
    """One of a cue's actions, in words."""

    icon: str
    text: str
    is_broken: bool

    def draw(self, ui: Ui, drop: float = 0.0) -> None:
        """In the two next cells of a table, so far down. Its words wrap."""
        ui.cell()
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + drop)
        tint = theme.PLAYHEAD if self.is_broken else theme.GOLD
        Painter().text(ui.reserve(height=ui.metrics.font), fonts.icon(self.icon), tint, 0.5)
        ui.cell()
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + drop)
        ui.text(self.text, kind="cue line")


class CueSummary(NamedTuple):
    """All that a cue does, and the same in one line."""

    lines: list[CueLine]
    gist: str
    is_broken: bool  # something that it needs is gone


class CueWords:
    """Keeps each cue's summary until an edit may have changed it."""

    def __init__(self, show: Show) -> None:
        self._runner, self._wording = show.runner, show.wording
        self._summaries: dict[str, CueSummary] = {}  # by number
        self._edition: object = None

    def refresh(self) -> None:
        """Call it before laying cues out, as another panel may just have edited one."""
        if (edition := self._wording.edition()) != self._edition:
            self._runner.sync()
            self._edition, self._summaries = edition, {}

    def of(self, cue: Cue) -> CueSummary:
        if cue.number not in self._summaries:
            self._summaries[cue.number] = self._summarise(cue)
        return self._summaries[cue.number]

    def _summarise(self, cue: Cue) -> CueSummary:
        """Its gist is what is broken, or else the first thing that the cue before did not do."""
        lines = []
        for action in cue.actions:
            is_broken = bool(self._wording.lacking(action))
            icon = BROKEN_ICON if is_broken else ICONS[type(action)]
            lines.append(CueLine(icon, self._wording.of_action(action), is_broken))
        if not lines:
            return CueSummary([], "Does nothing yet", False)
        before = self._runner.conductor.before(cue)
        done = before[-1].actions if before else ()
        new = [line for line, action in zip(lines, cue.actions, strict=True) if action not in done]
        first = next((line for line in lines if line.is_broken), (new or lines)[0])
        more = f" · {len(lines) - 1} more" if len(lines) > 1 else ""
        return CueSummary(lines, first.text + more, first.is_broken)
