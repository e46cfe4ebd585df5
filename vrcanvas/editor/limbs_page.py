"""The page on which a skeleton's limbs are checked and corrected."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from vrcanvas.controls.space import Placement
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import operations
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.motion import naming
from vrcanvas.motion.skeleton import Skeleton

NOT_FOUND = "not found"


class LimbsPage(Dialog):
    """The page for checking and correcting which joint is which part of the body."""

    title, icon, size, plays_on = "Limbs", "bone", (33, 9.5), True

    def __init__(
        self, workspace: Workspace, skeleton: Skeleton, save: Callable[[Skeleton], None]
    ) -> None:
        self._workspace, self._skeleton, self._save = workspace, skeleton, save
        found = naming.roles(skeleton.names, skeleton.parents.tolist())
        found = skeleton.anatomy.roles() if skeleton.anatomy else found | dict(skeleton.roles)
        self._roles = {role: joint for role, joint in found.items() if joint < len(skeleton.names)}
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
            return NOT_FOUND
        feet = [joints[0] for limb, joints in anatomy.followers.items() if limb.end == tip]
        return f"{skeleton.names[feet[0]]}, kept on the leg" if feet else "the bone's end"

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        """The joint that is pointed at, on each performer who has this skeleton."""
        wires, pointed = [], self._pointed
        if isinstance(picker := self.top, Picker):
            pointed = int(picker.pointed) if picker.pointed else None
        for index, showing in enumerate(stage.shown.values()):
            if showing.act.clip.skeleton.names == self._skeleton.names:
                places, size = stage.cast.places[stage.cast.rows(index)], self._skeleton.size
                wires.append(Wire(floor, places, 0.007 * size, "handle"))
                if pointed is not None:
                    wires.append(Wire(floor, places[pointed:][:1], 0.03 * size, "chosen"))
        return wires

    def _apply(self, saving: bool) -> None:
        try:
            skeleton = self._mapped()
        except UserError as error:
            self._workspace.tell(str(error), is_error=True)
            return
        self.close()
        operations.name_limbs(self._workspace, skeleton)
        if saving:
            self._save(skeleton)

    def draw(self, ui: Ui) -> None:
        self._pointed = None
        ui.say("Point at a joint to see it on the performer, and press it to choose another.")
        ui.note("Which joint is each part of the body? A quadruped's forelegs are its arms.")
        with ui.table("limbs", (5 * ui.metrics.font, 1, 1)):
            ui.cell()
            for side, tint in zip(naming.SIDES, (theme.LEFT, theme.RIGHT), strict=True):
                ui.cell()
                ui.label(side.capitalize(), colour=tint, align=0.5)
            for part in itertools.chain(*naming.LIMBS.values()):
                self._draw_part(ui, part, [f"{side} {part}" for side in naming.SIDES])
        with ui.table("head", (5 * ui.metrics.font, 1)):
            self._draw_part(ui, "head", ["head"])

    def _draw_part(self, ui: Ui, part: str, roles: Sequence[str]) -> None:
        ui.cell()
        ui.label(part.capitalize(), colour=theme.QUIET)
        for role in roles:
            name, label = f"role:{role}", self._label(role)
            icon = "triangle-exclamation" if label == NOT_FOUND else ""
            hint = f"The {role}: {label}. Press to choose another joint"
            ui.cell()
            if ui.button(name, label, hint, icon=icon, kind="option", width=ui.width):
                self._choose(role)
            if ui.hovered == name:
                self._pointed = self._roles.get(role)

    def buttons(self) -> Sequence[Button]:
        save, accept = partial(self._apply, saving=True), partial(self._apply, saving=False)
        saving = "Save it beside the file, under its name, to have it used again"
        return [
            Button("save-map", "Save map…", saving, save, icon="floppy-disk"),
            Button("cancel", "Cancel", "Leave the limbs as they were", self.close),
            Button("accept", "Done", "Use these joints", accept, kind="primary"),
        ]

    def _choose(self, role: str) -> None:
        def chosen(joint: str) -> None:
            self._roles[role] = int(joint)

        labels = {str(joint): name for joint, name in enumerate(self._skeleton.names)}
        self.inner = Picker(
            f"Which joint is the {role}?", labels, str(self._roles.get(role)), chosen
        )
