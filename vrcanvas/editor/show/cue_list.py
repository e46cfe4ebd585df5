"""The list of cues on the board."""

from __future__ import annotations

from collections.abc import Callable

from vrcanvas.controls.space import clamp
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import GAP, Widget
from vrcanvas.editor.old_widgets import Row, shortened
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.show import operations
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.cue import Cue
from vrcanvas.show.records import CUES
from vrcanvas.show.show import Show
from vrcanvas.show.wording import timing

LINES = 6
EDIT_WIDTH = 80.0  # millimetres


class CueList:
    """Draws the scrolling list of cues, with the buttons that add to it."""

    def __init__(
        self,
        workspace: Workspace,
        show: Show,
        capture: StageCapture,
        actions: Actions,
        edit: Callable[[int], None],
    ) -> None:
        """`edit` opens the page of the cue that has a key."""
        self._workspace, self._show, self._wording = workspace, show, show.wording
        self._capture, self._actions, self._edit = capture, actions, edit
        self._top, self._standby = 0, ""
        self._abouts: dict[str, tuple[bool, str]] = {}
        self._seen: object = None

    def _add(self, captured: bool) -> None:
        """Just before the one that stands by, once the show is under way; or else at the end."""
        runner, project = self._show.runner, self._workspace.project
        conductor = runner.conductor
        before = conductor.before(conductor.standby) if conductor.standby else []
        after = before[-1].number if before else ""
        try:
            key = operations.add_cue(
                project, after, self._capture.everything() if captured else None
            )
        except UserError as error:
            self._workspace.tell(str(error), True)
            return
        runner.sync()
        cue = project.document[CUES][key]
        self._top = max(len(conductor.before(cue)) - LINES + 1, 0)
        if before:
            conductor.stand_by(cue)
        if not captured:
            self._edit(key)

    def draw(self, form: Form, scroll: float) -> None:
        show, ui, conductor = self._show, form.ui, self._show.runner.conductor
        cues, standby, free = conductor.cues, conductor.standby, not show.locked
        if standby and standby.number != self._standby:  # the list keeps it in view
            self._standby, index = standby.number, cues.index(standby)
            self._top = int(clamp(self._top, index - LINES + 2, index - 1))
        self._top = int(clamp(self._top - round(scroll), 0, max(len(cues) - LINES, 0)))
        if (seen := self._wording.edition()) != self._seen:
            self._seen, self._abouts = seen, {}
        slots = [form.slot() for _ in range(LINES)]
        if not cues:
            ui.show("caption", slots[2], "There are no cues yet. Set the stage, and press Capture.")
        for cue, rect in zip(cues[self._top :], slots, strict=False):
            self._line(form, cue, rect)
        x, y, width, _ = form.slot()
        self._actions.buttons(ui, row := Row(x, y), {"standby-back": 80, "standby-on": 80})
        Form(self._workspace, ui, [row.until(x + width)]).buttons(
            Button(
                "capture",
                "Capture",
                "Make a cue of the stage as it stands",
                lambda: self._add(True),
                enabled=free,
            ),
            Button("add-cue", "+ Cue", "An empty one", lambda: self._add(False), enabled=free),
            Button(
                "reset-show",
                "Reset",
                "Go back to the top, and give the stage back to the project",
                show.runner.reset,
                enabled=free and show.runner.running,
            ),
        )

    def _about(self, cue: Cue) -> tuple[bool, str]:
        """Whether it is broken, and a line about it."""
        if cue.number not in self._abouts:
            before = self._show.runner.conductor.before(cue)[-1:]
            new = [
                action for action in cue.actions if not (before and action in before[0].actions)
            ] or cue.actions
            first = [self._wording.of_action(action) for action in new[:1]]
            if len(cue.actions) > 1:
                first.append(f"+{len(cue.actions) - 1} more")
            self._abouts[cue.number] = (
                any(self._wording.lacking(action) for action in cue.actions),
                " · ".join(filter(None, (timing(cue), *first))),
            )
        return self._abouts[cue.number]

    def _line(self, form: Form, cue: Cue, rect: Rect) -> None:
        show, workspace, conductor = self._show, self._workspace, self._show.runner.conductor
        broken, detail = self._about(cue)
        widget = Widget(
            "cue",
            rect if show.locked else rect._replace(width=rect.width - (EDIT_WIDTH + GAP)),
            f"{cue.number}\n{shortened(cue.name, 48)}",
            f"cue:{cue.number}",
            on=cue is conductor.standby,
            detail="Something that it needs is gone" if broken else shortened(detail, 60),
            value=-1.0 if broken else float(cue.number == conductor.current),
        )
        if form.ui.control(widget, "Stand this cue by. GO then starts the show from it"):
            conductor.stand_by(cue)
        edit = rect._replace(x=rect.x + rect.width - EDIT_WIDTH, width=EDIT_WIDTH)
        if not show.locked and form.ui.button(f"edit:{cue.number}", edit, "Edit"):
            key = next(key for key, other in workspace.document[CUES].items() if other is cue)
            self._edit(key)
