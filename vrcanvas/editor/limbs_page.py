"""The page on which a skeleton's limbs are checked and corrected."""

import itertools
from collections.abc import Callable, Sequence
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
from vrcanvas.motion import naming, titles
from vrcanvas.motion.skeleton import Skeleton

NOT_FOUND, ONE_BONE, BONES_END = "not found", "none: one bone", "the bone's end"
# For each such part, the one before it, and the words for going without.
_OPTIONAL = {
    f"{side} {part}": (f"{side} {before}", words)
    for side in naming.SIDES
    for parts in naming.LIMBS.values()
    for before, part, words in zip(
        parts, parts[1:], ("The limb is one bone", "It has no joint"), strict=False
    )
}


class _JointPicker(Picker):
    """A list of joints, with a button for a part that a limb can do without."""

    without: Button | None = None

    def buttons(self) -> Sequence[Button]:
        return [*filter(None, [self.without]), *super().buttons()]


class LimbsPage(Dialog):
    """The page for checking and correcting which joint is which part of the body."""

    title, icon, size, plays_on = "Limbs", "bone", (33, 9.5), True

    def __init__(
        self,
        workspace: Workspace,
        skeleton: Skeleton,
        save: Callable[[Skeleton], None],
        left_behind: Sequence[str] = (),
    ) -> None:
        """It opens at the roles whose skin was `left_behind`, if any."""
        self._workspace, self._skeleton, self._save = workspace, skeleton, save
        self.title = f"Limbs of {titles.character(skeleton.space.file, skeleton.model is not None)}"
        self._doubted, anatomy = list(left_behind), skeleton.anatomy
        found = (
            anatomy.roles() if anatomy else naming.roles(skeleton.names, skeleton.parents.tolist())
        )
        found |= dict(skeleton.roles)
        self._roles = {role: joint for role, joint in found.items() if joint < len(skeleton.names)}
        # A map says that a part is missing by naming the joint of the part before it.
        self._missing = {
            role
            for role, (before, _) in _OPTIONAL.items()
            if role in self._roles and self._roles[role] == self._roles.get(before)
        }
        self._pointed: int | None = None

    def _chosen(self) -> dict[str, int]:
        roles = dict(self._roles)
        for role, (before, _) in _OPTIONAL.items():
            if role in self._missing and before in roles:
                roles[role] = roles[before]
        return roles

    def _mapped(self) -> Skeleton:
        roles = self._chosen()
        for role in naming.LIMB_ROLES:
            if role not in roles and not role.endswith(("hand", "foot")):
                remedy = ", or say that the limb is one bone" if role in _OPTIONAL else ""
                raise UserError(f"Choose a joint for the {role} too{remedy}.")
        skeleton = self._skeleton.with_limbs(tuple(roles.items()))
        anatomy = skeleton.anatomy
        found = anatomy.roles() if anatomy else {}
        loose = (
            {limb.end: joints[0] for limb, joints in anatomy.followers.items()} if anatomy else {}
        )
        for role, joint in roles.items():
            taken = found.get(role, -1)
            if role not in self._missing and loose.get(taken, taken) != joint:
                raise UserError(
                    "These joints do not make a body: each must hang from the one before it. "
                    f"Check the {self._out_of_order(roles) or role}."
                )
        return skeleton

    def _out_of_order(self, roles: dict[str, int]) -> str | None:
        for role, (before, _) in _OPTIONAL.items():
            if role in roles and roles[before] not in self._skeleton.line_to(roles[role]):
                return role
        return None

    def _label(self, role: str) -> str:
        skeleton, anatomy = self._skeleton, self._skeleton.anatomy
        if role in self._missing:
            return BONES_END if role.endswith(("hand", "foot")) else ONE_BONE
        if role in self._roles:
            return skeleton.names[self._roles[role]]
        tip = anatomy.roles().get(role) if anatomy else None
        if anatomy is None or tip is None:
            return NOT_FOUND
        loose = [joints[0] for limb, joints in anatomy.followers.items() if limb.end == tip]
        limb = "leg" if role.endswith("foot") else "arm"
        return f"{skeleton.names[loose[0]]}, kept on the {limb}" if loose else BONES_END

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
        self._pointed = self._roles.get(self._doubted[0]) if self._doubted else None
        ui.say("Point at a joint to see it on the performer, and press it to choose another.")
        if self._doubted:
            ui.note("The skin does not follow the marked parts. Choose the joints that carry it.")
        else:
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
            is_doubted = role in self._doubted
            icon = "triangle-exclamation" if label == NOT_FOUND or is_doubted else ""
            hint = f"The {role}: {label}. Press to choose another joint"
            ui.cell()
            if ui.button(
                name, label, hint, icon=icon, kind="option", on=is_doubted, width=ui.width
            ):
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
        def chosen(joint: str | None) -> None:
            picker.close()
            self._doubted = [other for other in self._doubted if other != role]
            if joint is None:
                self._missing.add(role)
            else:
                self._missing.discard(role)
                self._roles[role] = int(joint)

        labels, samples = {}, self._skeleton.skin_samples
        for joint, name in enumerate(self._skeleton.names):
            is_bare = samples is not None and not samples.shares[joint]
            labels[str(joint)] = f"{name} (no skin)" if is_bare else name
        current = "" if role in self._missing else str(self._roles.get(role))
        self.inner = picker = _JointPicker(f"Which joint is the {role}?", labels, current, chosen)
        if role in _OPTIONAL:
            hint = f"Do without a joint for the {role}"
            picker.without = Button("pick:none", _OPTIONAL[role][1], hint, partial(chosen, None))
