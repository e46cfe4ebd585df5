"""The page on which a skeleton's limbs are checked and corrected."""

import itertools
from collections.abc import Callable
from dataclasses import replace

from vrcanvas.controls.space import Placement
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.old_panels import BUTTON, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.picker import Picker
from vrcanvas.engine import operations
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.motion import naming
from vrcanvas.motion.skeleton import Skeleton


class LimbsPage(Dialog):
    """The page for checking and correcting which joint is which part of the body."""

    def __init__(
        self, workspace: Workspace, skeleton: Skeleton, save: Callable[[Skeleton], None]
    ) -> None:
        self._workspace, self._skeleton, self._save = workspace, skeleton, save
        found = naming.roles(skeleton.names, skeleton.parents.tolist())
        found = skeleton.anatomy.roles() if skeleton.anatomy else found | dict(skeleton.roles)
        self._roles = {role: joint for role, joint in found.items() if joint < len(skeleton.names)}
        self._picker: Picker | None = None
        self._pointed: int | None = None

    def _mapped(self) -> Skeleton:
        skeleton = replace(self._skeleton, roles=tuple(self._roles.items()))
        found = skeleton.anatomy.roles() if skeleton.anatomy else {}
        for role in naming.LIMB_ROLES:
            if role not in self._roles and not role.endswith(("hand", "foot")):
                raise UserError(f"Choose a joint for the {role} too.")
        for role, joint in self._roles.items():
            if found.get(role) != joint:
                raise UserError(
                    "These joints do not make a body: each must hang from the one before it. "
                    f"Check the {self._out_of_order() or role}."
                )
        return skeleton

    def _out_of_order(self) -> str | None:
        for side, parts in itertools.product(naming.SIDES, naming.LIMBS.values()):
            for above, role in itertools.pairwise(f"{side} {part}" for part in parts):
                if (
                    role in self._roles
                    and self._roles.get(above) not in self._skeleton.line_to(self._roles[role])[:-1]
                ):
                    return role
        return None

    def _label(self, role: str) -> str:
        skeleton, anatomy = self._skeleton, self._skeleton.anatomy
        if role in self._roles:
            return skeleton.names[self._roles[role]]
        tip = anatomy.roles().get(role) if anatomy else None
        if anatomy is None or tip is None:
            return "not found"
        feet = [joints[0] for limb, joints in anatomy.followers.items() if limb.end == tip]
        return f"{skeleton.names[feet[0]]}, kept on the leg" if feet else "the bone's end"

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        """The joint that is pointed at, on each performer who has this skeleton."""
        wires = []
        for index, showing in enumerate(stage.shown.values()):
            if showing.act.clip.skeleton.names == self._skeleton.names:
                places, size = stage.cast.places[stage.cast.rows(index)], self._skeleton.size
                wires.append(Wire(floor, places, 0.007 * size, "handle"))
                if self._pointed is not None:
                    wires.append(Wire(floor, places[self._pointed :][:1], 0.03 * size, "chosen"))
        return wires

    def _apply(self, saving: bool) -> None:
        try:
            skeleton = self._mapped()
        except UserError as error:
            self._workspace.tell(str(error), is_error=True)
            return
        self.closed = True
        operations.name_limbs(self._workspace, skeleton)
        if saving:
            self._save(skeleton)

    def draw(self, ui: Ui, scroll: float) -> None:
        self._pointed = None
        if (picker := self._picker) and not picker.closed:
            picker.draw(ui, scroll)
            self._pointed = int(picker.pointed) if picker.pointed else None
            return
        ui.seat.hint = "Press one to change it. A quadruped's forelegs are its arms."
        ui.show("title", dialog.row(0).until(RIGHT_EDGE), "Limbs")
        lines = [
            (f"left {part}", f"right {part}") for parts in naming.LIMBS.values() for part in parts
        ]
        for line, roles in enumerate([*lines, ("head",)], start=1):
            row = dialog.row(line)
            for role in roles:
                ui.show("label", row.take(170), role.capitalize())
                if ui.button(f"role:{role}", row.take(338), self._label(role)):
                    self._choose(role)
                self._pointed = (
                    self._roles.get(role) if ui.hovered == f"role:{role}" else self._pointed
                )
        row = Row(MARGIN, LAST_ROW)
        if ui.button("cancel", row.take(130), "Cancel"):
            self.closed = True
        if ui.button(
            "save-map",
            row.take(180),
            "Save map…",
            "Save it beside the file, under its name, to have it used again",
        ):
            self._apply(saving=True)
        if ui.button(
            "accept", Rect(RIGHT_EDGE - 220, LAST_ROW, 220, BUTTON), "Done", kind="action"
        ):
            self._apply(saving=False)

    def _choose(self, role: str) -> None:
        def chosen(joint: str) -> None:
            self._roles[role] = int(joint)

        labels = {str(joint): name for joint, name in enumerate(self._skeleton.names)}
        self._picker = Picker(
            f"Which joint is the {role}?", labels, str(self._roles.get(role)), chosen
        )
