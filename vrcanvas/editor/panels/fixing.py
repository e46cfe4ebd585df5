"""Fixing a prop to a performer's joint, in the Inspector."""

import math
from collections.abc import Sequence

from imgui_bundle import imgui

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.panels.outfit import labelled_number
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels, outfit_operations, outfits, sockets
from vrcanvas.engine.outfits import FARTHEST_OFFSET, PROP_SIZES, Fixing
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire

_OFFSETS = (-FARTHEST_OFFSET, FARTHEST_OFFSET, 0.01)
_TURNS = (-360, 360, 1)
_ALONG = (("Across", 1), ("Forward", -1), ("Up", 1))  # each axis of a socket, and its sign
_ABOUT = ("Tilt", "Roll", "Spin")
BEAD = 0.04  # of a body's height: the radius of the mark on a joint


class JointPicker(Picker):
    """The page on which a prop's joint is chosen. The one that is pointed at lights up."""

    icon, plays_on = "bone", True

    def __init__(self, scene: Scene, prop: int, fixing: Fixing) -> None:
        self._performer, self._skeleton = (
            fixing.performer,
            scene.stage.act_of(fixing.performer).clip.skeleton,
        )
        self._joints = sockets.joints_of_parts(self._skeleton)
        words = {part: part.capitalize() for part in self._joints}
        for joint in sockets.free_joints(self._skeleton):
            self._joints[str(joint)], words[str(joint)] = joint, self._skeleton.names[joint]

        def chosen(line: str) -> None:
            part, joint = (line, "") if line in sockets.PARTS else ("", words[line])
            outfit_operations.fix_prop(scene, prop, fixing.performer, part, joint)

        is_on_a_part = fixing.joint not in self._skeleton.names and fixing.part in words
        now = fixing.part if is_on_a_part else str(sockets.joint_for(self._skeleton, fixing))
        super().__init__("Which joint carries it?", words, now, chosen)

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        showing = stage.shown.get(self._performer)
        if showing is None or showing.act.clip.skeleton.names != self._skeleton.names:
            return []
        places = stage.joints_of(self._performer)
        radius = BEAD * stage.extent_of(self._performer).height
        wires = [Wire(floor, places, radius / 6, "handle")]
        if (joint := self._joints.get(self.pointed or self._chosen)) is not None:
            wires.append(Wire(floor, places[joint : joint + 1], radius, "chosen"))
        return wires


def _with(values: Sequence[float], axis: int, value: float) -> Vector:
    x, y, z = (value if index == axis else old for index, old in enumerate(values))
    return x, y, z


class FixingSection:
    """Draws the controls that fix a prop to a performer, and place it there."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._toolbox = context.seat, context.toolbox
        self._scene = context.engine.scene
        self._workspace, self._stage, _, _ = self._scene

    def draw(self, ui: Ui, prop: int) -> bool:
        """Returns whether the prop is fixed, and so is not on its mark."""
        fixing = outfits.fixings_in_force(self._workspace.document).get(prop)
        if fixing and fixing.performer not in self._stage.performers:
            fixing = None
        self._draw_performer(ui, prop, fixing)
        if fixing:
            self._draw_joint(ui, prop, fixing)
            imgui.push_id(str(prop))  # what is half typed must not go to the next one
            self._draw_placing(ui, prop, fixing)
            imgui.pop_id()
        return fixing is not None

    def _draw_performer(self, ui: Ui, prop: int, fixing: Fixing | None) -> None:
        names = labels.performer_names(self._scene)
        keys = dict(enumerate(names, start=1))
        lines = {"nobody": "Nobody"} | {str(number): names[key] for number, key in keys.items()}
        now = str(self._stage.number(fixing.performer)) if fixing else "nobody"
        picked = ui.choice("fix-to", "Fixed to", lines, now, "Have a performer carry or wear it")
        if picked == "nobody":
            outfit_operations.unfix_prop(self._workspace, prop)
        elif picked:
            place = (fixing.part, fixing.joint) if fixing else ()
            outfit_operations.fix_prop(self._scene, prop, keys[int(picked)], *place)

    def _draw_joint(self, ui: Ui, prop: int, fixing: Fixing) -> None:
        skeleton = self._stage.act_of(fixing.performer).clip.skeleton
        name = skeleton.names[sockets.joint_for(skeleton, fixing)]
        if name != fixing.joint and skeleton.anatomy and fixing.part:
            name = fixing.part.capitalize()
        ui.label("Joint", round(ui.width * LABEL_SHARE), theme.QUIET)
        ui.beside()
        hint = "Choose a hand, the head or any other joint"
        if ui.button("fix-joint", name, hint, icon="bone", kind="option", width=ui.width):
            self._toolbox.show(JointPicker(self._scene, prop, fixing))

    def _draw_placing(self, ui: Ui, prop: int, fixing: Fixing) -> None:
        """Offsets are shown at the size that the performer is seen at."""
        scale, changed = self._stage.outfitter.scale(fixing.performer), fixing
        span = (_OFFSETS[0] * scale, _OFFSETS[1] * scale, _OFFSETS[2])
        for axis, (label, sign) in enumerate(_ALONG):
            shown = round(sign * scale * fixing.offset[axis], 3)
            typed = labelled_number(ui, f"fix:{label.lower()}", label, shown, span, "m")
            if typed is not None:
                changed = fixing._replace(offset=_with(fixing.offset, axis, sign * typed / scale))
        for axis, label in enumerate(_ABOUT):
            shown = round(math.degrees(fixing.turn[axis]), 1)
            typed = labelled_number(ui, f"fix:{label.lower()}", label, shown, _TURNS, "°")
            if typed is not None:
                changed = fixing._replace(turn=_with(fixing.turn, axis, math.radians(typed)))
        if size := labelled_number(ui, "fix:size", "Size", fixing.size, (*PROP_SIZES, 0.01), "×"):
            changed = fixing._replace(size=size)
        outfit_operations.adjust_fixing(
            self._workspace, prop, offset=changed.offset, turn=changed.turn, size=changed.size
        )
