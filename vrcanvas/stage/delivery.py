"""Finishing clips for another program, and writing them in its format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from vrcanvas import files
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.formats import fbx
from vrcanvas.formats.bvh import writer as bvh
from vrcanvas.formats.gltf import modelling
from vrcanvas.formats.gltf import writer as gltf
from vrcanvas.motion import contacts, footlock
from vrcanvas.motion import quaternions as q
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.skeleton import Model, Pose
from vrcanvas.stage import body, filming

EXTENSIONS = (".bvh", ".glb", ".fbx")
SWAY = 0.3  # seconds; slower travel than this is taken out of a motion made in place
MAX_JOINT_FRAMES = 40_000_000


@dataclass(frozen=True)
class Options:
    fps: float | None = None
    in_place: bool = False
    lock_feet: bool = False
    metres_per_unit: float | None = None  # of a BVH file, as is `up`
    up: str | None = None
    tolerance: float = 0.0  # metres by which dropping keys may move a joint


def exact_rate(fps: float) -> float:
    """23.976 is short for 24000/1001."""
    television = round(fps * 1.001) / 1.001
    return television if abs(television - fps) < 0.006 and fps % 1 else fps


def _in_place(clip: Clip) -> Clip:
    anatomy = clip.skeleton.anatomy
    path = clip.world_positions()[:, anatomy.pelvis if anatomy else 0] * (1, 1, 0)
    margin = round(3 * SWAY * clip.fps) + 1
    padded = np.pad(path, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    travel = contacts.smooth(padded, SWAY * clip.fps)[margin:-margin]
    return clip.with_frames(clip.root - travel, clip.rotations, clip.offsets)


def finished(clip: Clip, options: Options, onto: Clip | None = None) -> Clip:
    fps = exact_rate(options.fps) if options.fps else clip.fps
    if clip.duration * fps * len((onto or clip).skeleton.names) > MAX_JOINT_FRAMES:
        raise UserError(f"{clip.name}: at {fps:g} frames a second it would be too long; use fewer")
    result = conform(clip, replace(onto, fps=fps)) if onto else clip.at_rate(fps)
    result = footlock.locked(result) if options.lock_feet else result
    result = _in_place(result) if options.in_place else result
    return replace(result, name=clip.name, leads_with_rest=clip.leads_with_rest and not onto)


def modelled(clips: Sequence[Clip]) -> list[Clip]:
    """Clips of one skeleton. If it has no model, it is given its mannequin."""
    skeleton = clips[0].skeleton
    if skeleton.model is None:
        rest = clips[0].with_frames(*(part[None] for part in skeleton.rest))
        at = rest.root * (1, 1, 0)  # a capture's rest pose may stand anywhere
        surface = body.carved(skeleton)
        surface = surface._replace(positions=surface.positions - at)
        glb = modelling.glb_of(
            "mannequin", modelling.by_colour(surface), replace(rest, root=rest.root - at)
        )
        skeleton = replace(skeleton, model=Model(glb, 1.0, tuple(range(len(skeleton.names)))))
    return [replace(clip, skeleton=skeleton) for clip in clips]


def _unturned(clip: Clip) -> Clip:
    """BVH has no rest rotations, so a model's are built into its offsets."""
    skeleton, turns = clip.skeleton, clip.skeleton.rest_turns
    above = np.concatenate([q.IDENTITY[None], turns[skeleton.parents[1:]]])
    bones = q.rotate(above, skeleton.offsets).astype(np.float32)
    tips = q.rotate(turns[skeleton.tip_parents], skeleton.tip_offsets).astype(np.float32)
    rest = Pose(skeleton.rest.root, np.tile(q.IDENTITY, (len(turns), 1)).astype(np.float32), bones)
    plain = replace(skeleton, offsets=bones, tip_offsets=tips, rest=rest, model=None)
    rotations = q.multiply(above, clip.rotations, q.inverse(turns))
    return Clip(clip.name, plain, clip.fps, clip.root, rotations, q.rotate(above, clip.offsets))


def check(path: Path, options: Options) -> None:
    """What can be known to fail before any work is done."""
    formats.require_format(path, EXTENSIONS)
    if path.suffix.lower() == ".fbx":
        fbx.blender(path)
    as_gltf = options.metres_per_unit in (None, 1) and options.up in (None, "y")
    if path.suffix.lower() != ".bvh" and not as_gltf:
        raise UserError(f"{path}: only BVH can be written in other units or axes; leave those out")
    if path.suffix.lower() != ".glb" and options.tolerance:
        raise UserError(f"{path}: only GLB can leave keys out; write .glb, or keep every frame")


def left_out(clips: Sequence[Clip], path: Path) -> str | None:
    """A warning, if the format cannot hold all that they have."""
    if path.suffix.lower() == ".bvh" and clips[0].dials.any():
        return "BVH has no morph targets or scales, so those are left out"
    rates = {clip.fps for clip in clips}
    return (
        f"FBX has one rate, so all are at {max(rates):g}"
        if path.suffix.lower() == ".fbx" and len(rates) > 1
        else None
    )


def _write(glb: Callable[[float], bytes], fps: float, path: Path) -> None:
    """`glb` makes it at a pace, where 1 is its own."""
    if path.suffix.lower() == ".fbx":
        fbx.write(glb, fps, path)
    else:
        with files.replacing(path) as scratch:
            scratch.write_bytes(glb(1.0))


def save(
    clips: Sequence[Clip], path: Path, options: Options | None = None, onto: Clip | None = None
) -> None:
    """Several clips go on one character: `onto`, or else the first's. BVH holds only one."""
    options = options or Options()
    check(path, options)
    if len(clips) > 1 and path.suffix.lower() == ".bvh":
        raise UserError(f"{path}: BVH holds one clip; write these {len(clips)} as .glb or .fbx")
    first = finished(clips[0], options, onto)
    if path.suffix.lower() == ".bvh":
        first = _unturned(first) if first.skeleton.model else first
        space = first.skeleton.space
        space = replace(
            space,
            metres_per_unit=options.metres_per_unit or space.metres_per_unit,
            up=options.up or space.up,
        )
        bvh.write(replace(first, skeleton=replace(first.skeleton, space=space)), path)
        return
    others = [
        finished(
            clip, options, None if clip.skeleton is first.skeleton else replace(first, fps=clip.fps)
        )
        for clip in clips[1:]
    ]
    glb = partial(gltf.of_clips, modelled([first, *others]), options.tolerance)
    _write(glb, max(clip.fps for clip in (first, *others)), path)


def save_stage(tableau: filming.Tableau, path: Path, options: Options) -> None:
    """Every performer and prop where they stand, in one animation with a following camera."""
    check(path, options)
    if path.suffix.lower() == ".bvh":
        raise UserError(f"{path}: BVH holds one character; write the stage as .glb or .fbx")
    fps = exact_rate(options.fps) if options.fps else tableau.performers[0][0].clip.fps
    acts = tableau.placed(fps)
    dressed = [modelled([finished(act.clip, replace(options, in_place=False))])[0] for act in acts]
    shot = tableau.shot(acts, 16 / 9)
    _write(partial(gltf.of_stage, dressed, shot, options.tolerance), fps, path)
