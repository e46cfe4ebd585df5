"""A page on which a part of the body is defined by its joints."""

from collections.abc import Sequence

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import operations
from vrcanvas.motion import layering
from vrcanvas.motion.clip import Clip

INDENT = 0.6  # lines' heights, for each joint that one hangs from


class PartPage(Dialog):
    """A page for choosing the joints of a body part that will get its own motion graph."""

    title, icon, size, plays_on = "Add a part of the body", "puzzle-piece", (30, 15), True

    def __init__(self, workspace: Workspace, seat: Seat, body: Clip) -> None:
        self._workspace, self._seat, self._body = workspace, seat, body
        joints = range(len(body.skeleton.names))
        self._depths = [len(body.skeleton.line_to(joint)) for joint in joints]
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
        self.close()

    def draw(self, ui: Ui) -> None:
        ui.say("Choose a usual part, or press a joint to take it with all that hangs from it.")
        names, font = self._body.skeleton.names, ui.metrics.font
        if self._body.skeleton.anatomy:
            hints = {part: f"Choose the joints of the {part}" for part in layering.PARTS}
            if part := ui.options("part", hints, self._name):
                self._preset(part)
        ui.heading(f"Joints: {self._inside.sum()} chosen")
        with ui.scrolling("joints"):
            for joint in ui.lines(range(1, len(names)), lambda joint: f"joint:{names[joint]}"):
                is_inside = bool(self._inside[joint])
                if ui.row(
                    f"joint:{names[joint]}",
                    names[joint],
                    icon="square-check" if is_inside else "bone",
                    on=is_inside,
                    tint=theme.FAINT,
                    indent=min(
                        INDENT * font * (self._depths[joint] - self._depths[1]), ui.width / 2
                    ),
                ):
                    self._toggle(joint)

    def buttons(self) -> Sequence[Button]:
        hint, has_joints = "Give these joints a graph of their own", bool(self._inside.any())
        return [
            Button("cancel", "Cancel", "Add no part", self.close),
            Button("accept", "Add part", hint, self._add, enabled=has_joints, kind="primary"),
        ]

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        if (performer := self._seat.performer) is None or performer not in stage.shown:
            return []
        places = stage.joints_of(performer)
        same = len(places) == len(self._inside)
        return [Wire(floor, places[self._inside], 0.035, "near")] if same else []
