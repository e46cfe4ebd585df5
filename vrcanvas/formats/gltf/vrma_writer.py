"""Write any humanoid's clips as VRM Animation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrcanvas.formats.gltf import expressions, faces, reader, t_pose, vrma, writer
from vrcanvas.formats.gltf.asset import GltfError
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.faces import NO_NODE
from vrcanvas.formats.gltf.t_pose import HumanoidMotion
from vrcanvas.kernels import Array
from vrcanvas.motion import morph_matching, quaternions
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.face import DOWN, INNER, OUTER, UP, FaceRig
from vrcanvas.motion.morph_matching import LOOKS, PRESETS
from vrcanvas.motion.skeleton import Skeleton

FAINT = 1e-4  # a weight, or radians, that is only rounding
SLIDES = "the changing lengths of bones"
OTHER_JOINTS = "the motion of joints that are no humanoid bones"


def _is_as_read(clip: Clip) -> bool:
    """Whether it is a VRMA's own, with nothing that the file's nodes cannot play."""
    has_nodes = all(morph.owner != NO_NODE for morph in clip.moving_morphs())
    return has_nodes and len(clip.offsets) == 1


def _weights(
    clip: Clip, reading: expressions.ExpressionReader
) -> tuple[dict[str, Array], list[str]]:
    """Each expression's (frames,), and in words the morph targets that none of them holds."""
    morphs = clip.skeleton.morphs
    found = {m.name: clip.morphs[:, n] for n, m in enumerate(morphs) if m.kind == "expression"}
    shapes = [morph for morph in clip.moving_morphs() if morph.kind == "shape"]
    if shapes:
        rows, frames = np.unique(clip.morphs, axis=0, return_inverse=True)
        read = np.array([reading.weights(row) for row in rows])[frames.ravel()]
        found |= dict(zip(reading.names, read.T, strict=True))
    weights: dict[str, Array] = {}
    for name, values in found.items():
        if values.max() > FAINT:
            preset = morph_matching.preset_of(name)
            is_free = preset and preset not in found and preset not in weights
            weights[preset if preset and is_free else name] = values
    return weights, [morph_matching.in_words(m) for m in shapes if not reading.holds(m.name)]


def _eye_angles(motion: HumanoidMotion, side: str) -> Array:
    """Radians (2, frames) by which an eye is turned to the left, and upwards."""
    row = avatar.skeleton().names.index(f"{side}Eye")
    if row not in motion.rows:
        return np.zeros((2, len(motion.hips)))
    x, y, z = quaternions.rotate(motion.rotations[:, motion.rows.index(row)], (0, -1, 0)).T
    return np.array([np.arctan2(x, -y), np.arctan2(z, np.hypot(x, y))])


def _gaze(clip: Clip, motion: HumanoidMotion, looks: Array, face: FaceRig | None) -> Array:
    """(frames, 2). The format has no eye bones and no look expressions, so those become gaze."""
    across, rise = _eye_angles(motion, "Left")
    if face and (face.eyes >= 0).any():
        across, rise = face.gaze_for(across, OUTER, INNER), face.gaze_for(rise, UP, DOWN)
    left, right, down, up = looks
    if face and (face.looks >= 0).any():
        across = across + face.gaze_for(left - right, OUTER, OUTER)
        rise = rise + face.gaze_for(up - down, UP, DOWN)
    else:  # as the default range maps have it
        across, rise = across + (left - right) * np.pi / 2, rise + (up - down) * np.pi / 2
    columns = [morph.kind == "gaze" for morph in clip.skeleton.morphs]
    gaze = np.column_stack([across, rise]) + (clip.morphs[:, columns] if any(columns) else 0)
    return gaze if np.abs(gaze).max() > FAINT else 0 * gaze


def _skeleton(motion: HumanoidMotion, names: list[str], has_gaze: bool) -> Skeleton:
    builder = Builder()
    builder.json["extensionsUsed"] = [vrma.EXTENSION]
    builder.json["extensions"] = {vrma.EXTENSION: {"specVersion": "1.0"}}
    kept = [not avatar.skeleton().names[row].endswith("Eye") for row in motion.rows]
    vrma.add_humanoid(builder.json, np.array(motion.rows)[kept].tolist(), motion.offsets[kept])
    vrma.add_face(
        builder.json, {n: "preset" if n in PRESETS else "custom" for n in names}, has_gaze
    )
    return reader.from_bytes(builder.glb(), "")[0].skeleton


def _left_behind(clip: Clip, motion: HumanoidMotion) -> list[str]:
    """In words. Joints that carry a humanoid bone have their motion in that bone's."""
    skeleton = clip.skeleton
    lost = [morph_matching.in_words(m) for m in clip.moving_morphs() if m.kind == "scale"]
    carrying = {above for joint in motion.joints for above in skeleton.line_to(joint)}
    others = [joint for joint in range(len(skeleton.names)) if joint not in carrying]
    others = [joint for joint in others if skeleton.leaders[joint] == joint]  # helpers only follow
    alike = np.abs((clip.rotations[:, others] * clip.rotations[0, others]).sum(axis=-1))
    lost += [OTHER_JOINTS] * bool((alike < np.cos(np.radians(1) / 2)).any())
    bones = [
        joint
        for joint in motion.joints[1:]
        if skeleton.body_parents[joint] == skeleton.parents[joint]
    ]
    slides = np.abs(clip.offsets[:, bones] - skeleton.offsets[bones]).max(initial=0)
    return lost + [SLIDES] * bool(slides > 0.005 * skeleton.size)


def _normalised(clips: Sequence[Clip]) -> list[Clip]:
    """On one new skeleton, whose model is a VRMA with no animation."""
    face, reading = faces.rig_of(clips[0].skeleton), expressions.ExpressionReader(clips[0].skeleton)
    motions, found = (
        [t_pose.of(clip) for clip in clips],
        [_weights(clip, reading) for clip in clips],
    )
    gazes = []
    for clip, motion, (weights, _) in zip(clips, motions, found, strict=True):
        looks = np.array([weights.pop(name, np.zeros(clip.frames)) for name in LOOKS])
        gazes.append(_gaze(clip, motion, looks, face))
    names = list(dict.fromkeys(name for weights, _ in found for name in weights))
    skeleton = _skeleton(motions[0], names, any(gaze.any() for gaze in gazes))
    bones = [vrma.bone_name(avatar.skeleton().names[row]) for row in motions[0].rows]
    order, results = [bones.index(name) for name in skeleton.names], []
    for clip, motion, (weights, unheld), gaze in zip(clips, motions, found, gazes, strict=True):
        columns = [weights.get(morph.name, np.zeros(clip.frames)) for morph in skeleton.morphs[:-2]]
        arrays = (motion.hips, motion.rotations[:, order], skeleton.rest.offsets[None])
        moved = Clip(clip.name, skeleton, clip.fps, *arrays, np.column_stack([*columns, gaze]))
        lost = (*clip.beyond_frames, *unheld, *_left_behind(clip, motion))
        results.append(replace(moved, lost=lost))
    return results


def of_clips(clips: Sequence[Clip], keys: writer.Keys) -> writer.Written:
    """Clips of one skeleton, each an animation. Most players take only the first."""
    skeleton = clips[0].skeleton
    if vrma.is_one(skeleton.model) and all(map(_is_as_read, clips)):
        return writer.of_clips(clips, keys)
    if skeleton.anatomy is None:
        problem = f"VRM Animation holds only humanoids, and no limbs were found in {clips[0].title}"
        raise GltfError(problem, "name them with Limbs in the studio, or write .glb")
    if skeleton.anatomy.on_all_fours:
        problem = f"VRM Animation holds only humanoids, and {clips[0].title} is a quadruped"
        raise GltfError(problem, "write .glb")
    moved = _normalised(clips)
    # A player leaves a bone that has no keys as the last animation had it.
    always = [(node, "rotation") for node in range(len(moved[0].skeleton.names))]
    return writer.of_clips(moved, keys, [(0, "translation"), *always])
