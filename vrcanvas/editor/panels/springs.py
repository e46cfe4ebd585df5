"""The Inspector's section for a performer's springs, and the page on which a chain is chosen."""

from collections.abc import Callable

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.springs import chains, records
from vrcanvas.engine.springs.flesh import FleshSample, joints_under
from vrcanvas.engine.springs.records import MOST_GRAVITY, SPRINGS, THICKEST, SpringChain
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.formats.gltf import secondary
from vrcanvas.motion.skeleton import Skeleton

_SHARES = (
    ("stiffness", "Stiffness", 1.0, "How firmly it keeps to its own shape and animation"),
    ("damping", "Damping", 1.0, "How soon it stops swinging"),
    ("gravity", "Gravity", MOST_GRAVITY, "How much it droops"),
)


class ChainPicker(Picker):
    """Offers a character's joints, the likely chains first, and lights the one pointed at."""

    icon, plays_on = "wind", True

    def __init__(self, act: Act, performer: int, then: Callable[[SpringChain], None]) -> None:
        self._flesh = flesh = FleshSample(act.clip.skeleton, act.body)
        self._performer, self._body, self._add = performer, act.body, then
        names, likely = flesh.skeleton.names, chains.likely(flesh)
        joints = dict.fromkeys([*likely, *chains.possible(flesh)])
        labels = {str(joint): names[joint] for joint in joints}
        hints = {str(joint): self._describe(joint) for joint in likely}
        super().__init__("Where does the springy chain begin?", labels, "", self._choose, hints)

    def _describe(self, joint: int) -> str:
        skeleton = self._flesh.skeleton
        count, holder = len(joints_under(skeleton, joint)), skeleton.names[skeleton.parents[joint]]
        return f"Likely: {count} joint{'s' * (count > 1)}, from {holder}"

    def _choose(self, joint: str) -> None:
        self._add(chains.suggested(self._flesh, int(joint)))

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        showing, skeleton = stage.shown.get(self._performer), self._flesh.skeleton
        if showing is None or showing.act.body is not self._body:
            return []
        places = stage.joints_of(self._performer)
        wires = [Wire(floor, places, 0.005 * skeleton.size, "handle")]
        if self.pointed:
            joints = joints_under(skeleton, int(self.pointed))
            wires.append(Wire(floor, places[joints], 0.02 * skeleton.size, "chosen"))
            for joint in joints[1:]:
                bone = places[np.array([skeleton.parents[joint], joint])]
                wires.append(Wire(floor, bone, 0.008 * skeleton.size, "chosen", joined=True))
        return wires


class SpringsSection:
    """Turns an avatar's own springs off, and adds, tunes and removes springy chains."""

    def __init__(self, context: ToolContext) -> None:
        self._workspace, self._stage = context.engine.workspace, context.engine.stage
        self._toolbox = context.toolbox
        self._tuned = ""  # the joint of the chain whose sliders show
        self._own = (b"", False)  # a body, and whether its file has springs

    def _has_own(self, act: Act) -> bool:
        if self._own[0] != act.body.key:
            model = act.clip.skeleton.model
            self._own = (act.body.key, model is not None and secondary.has_springs(model.glb))
        return self._own[1]

    def draw(self, ui: Ui, performer: int) -> None:
        if performer not in self._stage.shown:
            return
        act = self._stage.act_of(performer)
        skeleton, project = act.clip.skeleton, self._workspace.project
        if len(skeleton.names) < 2 or not ui.section("springs", "Springs", icon="wind"):
            return
        settings = records.settings_of(project.document[SPRINGS], skeleton)
        if self._has_own(act):
            hint = "The hair and clothes that its maker set swinging"
            if ui.switch("springs-own", "Its own springs", settings.own, hint):
                records.switch_own(project, skeleton, not settings.own)
        if act.clip.baked and act.clip.frames > 1:
            ui.note("This clip has springs baked in. Those joints play as it has them.")
        joints = [chain.joint for chain in settings.chains]
        tuned = self._tuned if self._tuned in joints else next(iter(joints), "")
        for chain in settings.chains:
            name, is_tuned = f"springs-chain:{chain.joint}", chain.joint == tuned
            if ui.row(name, chain.joint, "Tune this chain", icon="link", on=is_tuned):
                self._tuned = chain.joint
            if is_tuned:
                self._draw_chain(ui, skeleton, chain)
        hint = "Make a tail, an ear or a cape swing, in every motion of this character"
        if ui.button("springs-add", "Add a springy chain…", hint, icon="plus", width=ui.width):
            self._toolbox.show(ChainPicker(act, performer, lambda new: self._add(skeleton, new)))

    def _add(self, skeleton: Skeleton, chain: SpringChain) -> None:
        """One that is springy already keeps its settings."""
        project, self._tuned = self._workspace.project, chain.joint
        known = records.settings_of(project.document[SPRINGS], skeleton).chains
        if all(each.joint != chain.joint for each in known):
            records.set_chain(project, skeleton, chain)

    def _draw_chain(self, ui: Ui, skeleton: Skeleton, chain: SpringChain) -> None:
        project, changed = self._workspace.project, chain
        for field, label, most, hint in _SHARES:
            value, span = 100 * getattr(chain, field), (0.0, 100 * most, 1.0)
            if (new := ui.slider(f"springs-{field}", label, value, span, "%", hint)) is not None:
                changed = chain._replace(**{field: new / 100})  # type: ignore[arg-type]
        size, hint = 100 * skeleton.size, "It keeps half of this from the body and the floor"
        value, span = round(chain.thickness * size, 1), (0.0, round(THICKEST * size, 1), 0.1)
        if (
            new := ui.slider("springs-thickness", "Thickness", value, span, "cm", hint)
        ) is not None:
            changed = chain._replace(thickness=min(new / size, THICKEST))
        if changed != chain:
            records.set_chain(project, skeleton, changed, ui.press)
        hint = "Have it move only as its animation says"
        if ui.button("springs-remove", "Remove", hint, icon="trash", kind="danger", width=ui.width):
            records.remove_chain(project, skeleton, chain.joint)
            self._workspace.tell(f"{chain.joint} is no longer springy.")
