"""A page on which a part of the body is defined by its joints."""

import math

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.old_form import Form
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import operations
from vrcanvas.motion import layering
from vrcanvas.motion.clip import Clip

LINES, COLUMNS = 8, 4


class PartPage(Dialog):
    """A page for choosing the joints of a body part that will get its own motion graph."""

    def __init__(self, workspace: Workspace, seat: Seat, body: Clip) -> None:
        self._workspace, self._seat, self._body, self._page = workspace, seat, body, 0
        self._inside, self._name = np.zeros(len(body.skeleton.names), bool), ""

    def _preset(self, name: str) -> None:
        self._inside, self._name = layering.joints_of(name, self._body), name

    def _toggle(self, joint: int) -> None:
        """With everything that hangs from it."""
        skeleton, inside = self._body.skeleton, not self._inside[joint]
        for other in range(joint, len(skeleton.names)):
            if joint in skeleton.line_to(other):
                self._inside[other] = inside
        tops = np.flatnonzero(self._inside & ~self._inside[skeleton.parents])
        self._name = " + ".join(skeleton.names[top] for top in tops[:2])

    def _add(self) -> None:
        joints = tuple(self._body.skeleton.names[joint] for joint in np.flatnonzero(self._inside))
        operations.add_part(self._workspace.project, self._name, joints)
        self.closed = True

    def draw(self, ui: Ui, scroll: float) -> None:
        top, names, per_page = dialog.row(0), self._body.skeleton.names, LINES * COLUMNS
        ui.show("title", top.until(RIGHT_EDGE - 280 - GAP), "Which joints make the part?")
        pages = max(math.ceil((len(names) - 1) / per_page), 1)  # the root is not listed
        self._page = ui.pager("joints", top, 280, self._page, pages)
        if self._body.skeleton.anatomy:
            form = Form(self._workspace, ui, [dialog.row(1).until(RIGHT_EDGE)])
            hints = {part: f"The {part}" for part in layering.PARTS}
            form.options("part", hints, self._name, self._preset, len(hints))
        width = (RIGHT_EDGE - MARGIN + GAP) / COLUMNS
        for place, joint in enumerate(range(1, len(names))[self._page * per_page :][:per_page]):
            column, line = divmod(place, LINES)
            rect = Rect(MARGIN + column * width, dialog.row(line + 2).y, width - GAP, BUTTON)
            if ui.button(f"joint:{names[joint]}", rect, names[joint], on=bool(self._inside[joint])):
                self._toggle(joint)
        if ui.button("cancel", Row(MARGIN, LAST_ROW).take(130), "Cancel"):
            self.closed = True
        rect, some = Rect(RIGHT_EDGE - 220, LAST_ROW, 220, BUTTON), bool(self._inside.any())
        if ui.button("accept", rect, "Add part", enabled=some, kind="action"):
            self._add()
        ui.say("Choose a usual part, or press a joint to take it with all that hangs from it.")

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        if (performer := self._seat.performer) is None or performer not in stage.shown:
            return []
        places = stage.joints_of(performer)
        same = len(places) == len(self._inside)
        return [Wire(floor, places[self._inside], 0.035, "near")] if same else []
