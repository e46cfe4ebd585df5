"""What is always in sight: the hint, the latest notices, any job, and whether the work is saved."""

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.arrangement import ACTIVITY
from vrcanvas.editor.shell import job_bar
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace

NOT_SAVED = "Not saved"
RESCUED = "What could not be saved is in a rescue file, which the next start offers"
AT_RISK = "Your latest changes are not saved anywhere. Use Save as"
TOAST_WIDTH = 30  # lines' heights, at most
HINT_LINES = 2  # that there is always room for, so that nothing moves as hints change


class Status:
    """Draws the hint, the notices and the project's state, wherever a shell has room."""

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        self._workspace, self._actions = workspace, actions
        self.hint = ""  # as the last frame ended

    def hint_height(self, ui: Ui, width: float) -> float:
        return max(fonts.height_of(self.hint, width), HINT_LINES * ui.metrics.font)

    def draw_hint(self, ui: Ui, rect: Rect) -> None:
        """It wraps, and is centred on the height."""
        spare = max(rect.height - fonts.height_of(self.hint, rect.width), 0)
        Painter().paragraph(rect.inset(0, spare // 2), self.hint, theme.QUIET)
        ui.list_item("hint", self.hint, rect=rect)

    def _notice_height(self, ui: Ui, notice: Notice, width: float) -> float:
        font = ui.metrics.font
        return fonts.height_of(notice.text, width - 2.8 * font) + font

    def _draw_notice(self, ui: Ui, painter: Painter, notice: Notice, rect: Rect) -> None:
        font, rounding = ui.metrics.font, 1.5 * ui.metrics.rounding
        painter.box(rect, theme.ALARM if notice.is_error else theme.BAR, rounding)
        painter.outline(rect, theme.PLAYHEAD if notice.is_error else theme.EDGE, rounding)
        icon = fonts.icon("triangle-exclamation" if notice.is_error else "circle-info")
        sign = Rect(rect.x + 0.6 * font, rect.y + font / 2, 1.4 * font, font)
        painter.text(sign, icon, theme.TEXT if notice.is_error else theme.GOLD)
        words = Rect(rect.x + 2.2 * font, sign.y, rect.width - 2.8 * font, rect.height)
        painter.paragraph(words, notice.text)
        ui.list_item("notice", notice.text, on=notice.is_error, rect=rect)

    def draw_toasts(self, ui: Ui, room: Rect) -> None:
        """Over everything, upwards from the bottom right of some room."""
        bottom, width = room.bottom, min(TOAST_WIDTH * ui.metrics.font, room.width)
        for notice, _ in reversed(self._workspace.notices):
            height = self._notice_height(ui, notice, width)
            rect = Rect(room.right - width, bottom - height, width, height)
            self._draw_notice(ui, Painter(on_top=True), notice, rect)
            bottom = rect.y - ui.metrics.gap

    def notices_height(self, ui: Ui, width: float) -> float:
        notices = (notice for notice, _ in self._workspace.notices)
        return sum(self._notice_height(ui, notice, width) + ui.metrics.gap for notice in notices)

    def draw_notices(self, ui: Ui) -> None:
        """One under another, in a floating panel."""
        for notice, _ in self._workspace.notices:
            rect = ui.reserve(height=self._notice_height(ui, notice, ui.width))
            self._draw_notice(ui, Painter(), notice, rect)

    def lines_height(self, ui: Ui) -> float:
        """Of what `draw_lines` lays out."""
        return self.hint_height(ui, ui.width) + ui.metrics.gap + self.notices_height(ui, ui.width)

    def draw_lines(self, ui: Ui) -> None:
        """The hint and then the notices."""
        self.draw_hint(ui, ui.reserve(height=self.hint_height(ui, ui.width)))
        self.draw_notices(ui)

    @property
    def is_pressing(self) -> bool:
        """Whether `draw_project` has more to show than a name."""
        workspace = self._workspace
        return bool(workspace.shown_jobs or workspace.log.unread_errors) or not workspace.saved

    def draw_project(self, ui: Ui, width: float) -> None:
        """Its name, or that it is not saved, or how far a job has got; and then the bell."""
        workspace, gap = self._workspace, ui.metrics.gap
        jobs, bell = workspace.shown_jobs, self._bell()
        width -= ui.width_for(bell.label, bell.icon) + gap
        if not workspace.saved:
            room = fonts.width_of(NOT_SAVED) + 1 if jobs else width
            ui.label(NOT_SAVED, room, theme.SELECTION, 1.0)
            ui.follow("not-saved", RESCUED if workspace.saving else AT_RISK)
            ui.beside()
            width -= room + gap
        elif not jobs:
            ui.label(workspace.name or "Untitled", width, theme.QUIET, 1.0)
            ui.beside()
        if jobs:
            job_bar.draw(ui, workspace, jobs[0], width, "cancel-job", others=len(jobs) - 1)
            ui.beside()
        ui.show(bell)

    def _bell(self) -> Button:
        (panel,) = self._actions.buttons(f"panel:{ACTIVITY}")
        bell = panel._replace(name="bell", label="", kind="flat")
        if unread := len(self._workspace.log.unread_errors):
            hint = f"{unread} error{'' if unread == 1 else 's'} to read in the Activity panel"
            return bell._replace(label=str(unread), hint=hint, kind="panic", on=False)
        return bell
