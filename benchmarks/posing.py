"""Posing 100 skinned characters for the GPU, beside Panda3D's `controlJoint`.

Ours includes sampling six clips and the copy into the bone buffer. The peer is handed its
rotations ready-made, and only sets its nodes and updates its joints.
"""

from collections.abc import Iterator
from typing import Any

from panda3d import core as p3d

from benchmarks.measure import Result, best_times, versus
from vrcanvas.engine.act import prepare
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.motion import builtin
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.stance import Stance
from vrcanvas.render.performers import Performers

CHARACTERS, FRAMES = 100, 20


def _character(skeleton: Skeleton) -> tuple[Any, list[Any], list[Any]]:
    """A character, the nodes that control its joints, and the transforms that skin it."""
    character = p3d.Character("peer")
    bundle = character.get_bundle(0)
    joints, controls = [p3d.PartGroup(bundle, "<skeleton>")], []
    for name, parent, offset in zip(
        skeleton.names, skeleton.parents.tolist(), skeleton.offsets.tolist(), strict=True
    ):
        rest = p3d.LMatrix4f.translate_mat(*offset)
        joints.append(p3d.CharacterJoint(character, bundle, joints[parent + 1], name, rest))
        controls.append(p3d.NodePath(p3d.ModelNode(name)))
        controls[-1].set_mat(rest)
        bundle.control_joint(name, controls[-1].node())
    return character, controls, [p3d.JointVertexTransform(joint) for joint in joints[1:]]


def run() -> Iterator[Result]:
    acts, cast = [prepare(clip) for clip in builtin.clips()], Cast()
    act, played = acts[0], [acts[index % len(acts)] for index in range(CHARACTERS)]
    performers = Performers(p3d.NodePath("floor"), p3d.NodePath("shadows"))
    peers = [_character(act.clip.skeleton) for _ in range(CHARACTERS)]
    marks = [Stance(index % 10, index // 10) for index in range(CHARACTERS)]
    poses = [
        [p3d.LQuaternionf(w, x, y, z) for x, y, z, w in pose]
        for pose in act.clip.rotations.tolist()
    ]

    bodies = {act.body.key: act.body for act in acts}

    def ours() -> None:
        for frame in range(FRAMES):
            cast.pose(
                [Showing(played[i], (frame + i + 0.5) / 60, at) for i, at in enumerate(marks)]
            )
            performers.update(cast.snapshot(), bodies)

    def theirs() -> None:
        for frame in range(FRAMES):
            for index, (character, controls, _) in enumerate(peers):
                controls[0].set_pos(*act.clip.root[frame + index])
                for control, turn in zip(controls, poses[frame + index], strict=True):
                    control.set_quat(turn)
                character.force_update()
            p3d.TransformState.garbage_collect()

    times = best_times(ours, theirs, rounds=7)
    yield versus("pose_100_characters", times[0] / FRAMES, times[1] / FRAMES, 10)
