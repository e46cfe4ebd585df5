"""The Inspector while a performer is being posed."""

from functools import partial

from vrcanvas.controls.parameters import JOINT_LIMITS, KEY_EASE, TRAIL, WHOLE_POSE
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.shot import fields, skeleton_art
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.pose_tool import PoseTool
from vrcanvas.editor.shot.poses import PoseEdits
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import Trait
from vrcanvas.engine.shots.key_layer import BODY, FACE, MOVE, TURN, traits
from vrcanvas.engine.shots.lanes import KEYS
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.motion.stance import Stance


class PoseInspector:
    """Draws the chosen joint's numbers, the pins, and what can be done to the whole pose."""

    def __init__(
        self, context: ToolContext, bench: Bench, poses: PoseEdits, tool: PoseTool
    ) -> None:
        self._bench, self._poses, self._tool = bench, poses, tool
        self._actions = context.actions
        self._show = context.toolbox.show
        self._palette = context.palette

    def begin(self) -> None:
        """Give the chosen performer a lane of keys, unless they are playing their lanes already."""
        bench, performer = self._bench, self._bench.seat.performer
        if performer is not None and not bench.mixer.heard_of(performer):
            lanes.with_lane(bench.mixer, performer, KEYS, bench.choose_lane)
        elif performer is not None:
            lanes.play_lanes(bench.mixer, performer)

    def draw(self, ui: Ui) -> None:
        bench, performance = self._bench, self._poses.performance
        ui.title("Pose", "person-walking", labels.performer_name(bench.scene, bench.seat.performer))
        if performance is None:
            ui.note("This performer is not playing the shot.")
            ui.buttons(
                Button("use", "Pose them", "Give them a lane of keys", self.begin, kind="primary")
            )
            return
        self._draw_part(ui, performance.rig)
        ui.buttons(*self._actions.buttons("set-key", "zero-key"))
        self._draw_pose(ui)
        if ui.section("pins", "Pins", icon="thumbtack"):
            self._draw_pins(ui, performance.rig)
        morphs = performance.rig.act.clip.skeleton.morphs
        names = list(dict.fromkeys(morph.name for morph in morphs if morph.kind != "scale"))
        if names and ui.section("face-keys", "Face", icon="face-smile"):
            values = self._poses.values()
            for trait in ui.lines([Trait(FACE, name) for name in names], ":".join):
                if (value := fields.slider(ui, trait, values.get(trait, 0.0))) is not None:
                    self._poses.key({trait: value}, ui.press)
        if ui.section("posing", "Options", icon="sliders"):
            ui.parameter(KEY_EASE, "Stepped keys hold each pose until the next, for blocking")
            ui.parameter(WHOLE_POSE, "Or else only the joints that you change get a key")
            ui.parameter(JOINT_LIMITS, "Knees and elbows bend one way, and nothing twists too far")
            ui.parameter(TRAIL, "Show where the chosen joint goes, with a bead for each key")

    def _pick_part(self, rig: Rig) -> None:
        names = limbs.joint_names(rig)
        parts = [BODY, *(names[joint] for joint in skeleton_art.diagram_of(rig).joints.tolist())]
        listed = {
            part: "Whole body" if part == BODY else part[:1].upper() + part[1:] for part in parts
        }
        self._show(
            Picker("Which joint?", listed, self._bench.part, partial(setattr, self._bench, "part"))
        )

    def _draw_part(self, ui: Ui, rig: Rig) -> None:
        part, values = self._bench.part, self._poses.values()
        is_known = part == BODY or part in limbs.joints_by_name(rig)
        label = (
            "Whole body"
            if part == BODY
            else part[:1].upper() + part[1:]
            if is_known
            else "Choose a joint…"
        )
        width = ui.width - ui.rows_height(1)
        if ui.button(
            "pick-joint",
            label,
            "Choose a joint by its name",
            icon="bone",
            kind="named",
            width=width,
        ):
            self._pick_part(rig)
        ui.beside()
        is_keyed = any(trait.part == part for trait in values)
        if ui.button(
            "reset-joint",
            "",
            "Key it as the motion beneath has it",
            icon="rotate-left",
            enabled=is_keyed,
        ):
            self._poses.reset(part)
        anatomy, limb = rig.act.clip.skeleton.anatomy, limbs.by_name(rig).get(part)
        moves = part in (BODY, limbs.HIPS) or (anatomy and limb in anatomy.feet)
        for what in (TURN, MOVE)[: is_known + bool(is_known and moves)]:
            three = {trait: values.get(trait, 0.0) for trait in traits(part, what)}
            if typed := fields.three(ui, what.title(), three):
                self._poses.key(three | typed)

    def _draw_pins(self, ui: Ui, rig: Rig) -> None:
        ui.note("What is pinned holds still while you pull anything else.")
        pins = self._tool.pins(rig)
        ui.buttons(
            *(
                Button(
                    f"pin:{name}",
                    name.capitalize(),
                    "",
                    partial(pins.symmetric_difference_update, {name}),
                    name in pins,
                    kind="option",
                )
                for name in skeleton_art.diagram_of(rig).handles
            )
        )

    def _pick_pose(self) -> None:
        clips = self._bench.workspace.document[CLIPS]
        keys = {act.name: key for key, act in sorted(clips.items()) if not act.summary.seconds}

        def picked(name: str) -> None:
            if (act := clips.get(keys[name])) and self._poses.performance:
                self._poses.take(act.clip.carried(Stance(), -act.centre[2]))

        if keys:
            self._show(Picker("Which pose?", {name: name for name in keys}, "", picked))
        else:
            self._bench.workspace.tell("The library has no pose yet. Keep one first.")

    def _draw_pose(self, ui: Ui) -> None:
        bench, poses = self._bench, self._poses

        def keep() -> None:
            name = f"{labels.performer_name(bench.scene, bench.seat.performer)} pose"
            poses.keep(name, lambda act: self._palette.add(act, "keep a pose"))

        def paste() -> None:
            if poses.copied:
                poses.take(poses.copied)

        ui.heading("The whole pose")
        ui.buttons(
            Button("mirror-pose", "Mirror", "Swap left and right", poses.mirror, icon="left-right"),
            Button(
                "copy-pose",
                "Copy",
                "For another frame, or another performer",
                poses.copy,
                icon="copy",
            ),
            Button(
                "paste-pose",
                "Paste",
                "Key the copied pose, where they stand",
                paste,
                enabled=bool(poses.copied),
                icon="paste",
            ),
        )
        ui.buttons(
            Button("keep-pose", "Keep", "Put this pose in the library", keep, icon="bookmark"),
            Button(
                "kept-poses",
                "Kept poses…",
                "Key one from the library",
                self._pick_pose,
                icon="photo-film",
            ),
        )
