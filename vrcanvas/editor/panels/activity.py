"""The Activity panel: the jobs under way, and the notices that have been given."""

import bisect
import itertools

from vrcanvas.editor.shell import job_bar
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import DANGER, window_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.notices import LoggedNotice
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace

INDENT, PADDING = 2.0, 0.4  # lines' heights: left of a notice's words, and around them


def _when(entry: LoggedNotice, now: float) -> str:
    hours, minutes = divmod(int(now - entry.time) // 60, 60)
    if hours:
        ago = f"{hours} h {minutes} min ago"
    else:
        ago = f"{minutes} min ago" if minutes else "Just now"
    return ago if entry.times == 1 else f"{ago} · {entry.times} times in all"


class ActivityPanel:
    """Lists each job with a way to cancel it, and then earlier notices, newest first."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._measured: object = None
        self._tops = [0.0]  # of each notice, and then the foot of the last

    def buttons(self) -> list[Button]:
        log = self._workspace.log
        hint = "Empty the list of notices"
        clear = Button("clear-notices", "Clear", hint, log.clear, icon="broom", kind=DANGER)
        return [clear] if log.entries else []

    def draw(self, ui: Ui) -> None:
        workspace = self._workspace
        jobs, log = workspace.shown_jobs, workspace.log
        log.unread_errors.clear()
        if not (jobs or log.entries):
            ui.empty("bell", "Slow work shows here while it runs, and notices stay to be read.")
            return
        if jobs:
            ui.heading("Under way")
        for job in jobs:
            job_bar.draw(ui, workspace, job, ui.width, f"cancel-job:{job.first}")
        if log.entries:
            ui.heading("Notices")
            self._draw_notices(ui, log.entries)

    def _measure(self, entries: list[LoggedNotice], width: float, font: float) -> None:
        if self._measured != (entries, width, font):
            self._measured, room = (entries, width, font), width - (INDENT + PADDING) * font
            rest = (1 + 3 * PADDING) * font  # the line that says when, and the gaps
            heights = (round(fonts.height_of(entry.notice.text, room) + rest) for entry in entries)
            self._tops = [0.0, *itertools.accumulate(heights)]

    def _draw_notices(self, ui: Ui, entries: list[LoggedNotice]) -> None:
        """They differ in height, so `ui.lines` cannot tell which are in view."""
        self._measure(entries, ui.width, ui.metrics.font)
        tops, view = self._tops, window_rect()
        whole = ui.reserve(height=tops[-1])
        first = max(bisect.bisect(tops, view.y - whole.y) - 1, 0)
        for index in range(first, min(bisect.bisect(tops, view.bottom - whole.y), len(entries))):
            height = tops[index + 1] - tops[index] - PADDING * ui.metrics.font
            rect = Rect(whole.x, whole.y + tops[index], whole.width, height)
            self._draw_notice(ui, entries[index], rect)

    def _draw_notice(self, ui: Ui, entry: LoggedNotice, rect: Rect) -> None:
        (text, is_error), font, painter = entry.notice, ui.metrics.font, Painter()
        when, padding = _when(entry, self._workspace.time), PADDING * font
        painter.box(
            rect, theme.faded(theme.ALARM, 0.3) if is_error else theme.RAISED, ui.metrics.rounding
        )
        sign = Rect(rect.x + font / 2, rect.y + padding, 1.4 * font, font)
        if is_error:
            painter.text(sign, fonts.icon("triangle-exclamation"), theme.SELECTION)
        else:
            painter.text(sign, fonts.icon("circle-info"), theme.GOLD)
        words = Rect(rect.x + INDENT * font, sign.y, rect.width - INDENT * font - padding, font)
        painter.paragraph(words, text)
        painter.text(words._replace(y=rect.bottom - padding - font), when, theme.QUIET)
        ui.list_item("earlier notice", text, on=is_error, detail=when, rect=rect)
