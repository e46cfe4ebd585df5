"""One job's progress and its Cancel button, for the status bar and the Activity panel."""

import math

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.items import DANGER
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.pending_job import PendingJob
from vrcanvas.engine.workspace import Workspace

SWEEP_SECONDS, SWEEP_WIDTH = 2.4, 0.25  # of the mark that stands for a share that is not known
WAITING = "Waiting"


def _state_of(job: PendingJob, workspace: Workspace) -> str:
    if job.is_stopping:
        return "Stopping"
    if job.share is not None:
        return f"{job.share:.0%}"
    if any(other.lane is job.lane and other.id < job.id for other in workspace.shown_jobs):
        return WAITING
    minutes, seconds = divmod(int(workspace.time - job.began), 60)
    return f"{minutes}:{seconds:02}"


def draw(
    ui: Ui, workspace: Workspace, job: PendingJob, width: float, name: str, others: int = 0
) -> None:
    """`name` is its button's. `others` is how many more jobs there is no room for."""
    (font, row, gap, _, rounding), painter = ui.metrics, Painter()
    rect, state = ui.reserve(max(width - row - gap, 1)), _state_of(job, workspace)
    detail = f"{state} · {others} more" if others else state
    ui.list_item("progress", job.label, detail=detail)
    painter.box(rect, theme.BUTTON, rounding)
    if job.share is not None:
        done = rect._replace(width=rect.width * job.share)
        painter.box(done, theme.faded(theme.GOOD, 0.85), rounding)
    elif state != WAITING:
        across = (1 - math.cos(math.tau * (workspace.time - job.began) / SWEEP_SECONDS)) / 2
        left, height = rect.x + across * (1 - SWEEP_WIDTH) * rect.width, round(font / 5)
        mark = Rect(left, rect.bottom - height, SWEEP_WIDTH * rect.width, height)
        painter.box(mark, theme.GOOD_HOVER, rounding)
    words = rect.inset(font / 2, 0)
    painter.text(words, detail, theme.QUIET, 1.0)
    painter.text(words._replace(width=words.width - fonts.width_of(detail) - font / 2), job.label)
    ui.beside()
    hint = f"Cancel {job.doing}"
    if ui.button(name, "", hint, icon="xmark", kind=DANGER, enabled=not job.is_stopping):
        workspace.cancel(job.id)
