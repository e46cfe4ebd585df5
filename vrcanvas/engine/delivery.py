"""Finishing clips for another program, and writing them in its format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from vrcanvas import writing
from vrcanvas.engine import body, filming, losses, sizing
from vrcanvas.engine.springs import baking
from vrcanvas.engine.springs.records import SettingsByCharacter
from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.formats import clips as formats
from vrcanvas.formats.bvh import header as bvh_header
from vrcanvas.formats.bvh import writer as bvh
from vrcanvas.formats.fbx import writer as fbx
from vrcanvas.formats.gltf import faces, modelling, outfitting, staging, vrma, vrma_writer
from vrcanvas.formats.gltf import writer as gltf
from vrcanvas.formats.gltf.asset import GltfError
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.motion import contacts, footlock, quaternions, skin_check, travel
from vrcanvas.motion.clip import MAX_JOINT_FRAMES, Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.skeleton import Model, Pose

EXTENSIONS = (".bvh", ".glb", ".fbx", ".vrma")
OF_ONE_CHARACTER = (".bvh", ".vrma")
FOOTAGE = (".mp4", ".png")  # a video, and a numbered sequence
SWAY = 0.3  # seconds; slower travel than this is taken out of a motion made in place


@dataclass(frozen=True)
class Options:
    """What the user asks to have changed on the way out."""

    fps: float | None = None
    in_place: bool = False
    lock_feet: bool = False
    metres_per_unit: float | None = None  # of a BVH file, as is `up`
    up: str | None = None
    tolerance: float = 0.0  # metres by which dropping keys may move a joint
    turnout: Turnout = field(default_factory=Turnout)  # of the one character that is written
    springs: SettingsByCharacter = field(default_factory=dict)  # as a project has them
    root_motion: bool = False  # cycles on the spot travel, unless `in_place`
    size: tuple[int, int] = (1920, 1080)  # in pixels, of footage
    alpha: bool = False  # a sequence leaves the room out
    strings: bool = False  # a whole stage has its marionettes' strings and bars, as a model


def exact_rate(fps: float) -> float:
    """23.976 is short for 24000/1001."""
    television = round(fps * 1.001) / 1.001
    return television if abs(television - fps) < 0.006 and fps % 1 else fps


def _traveller(clip: Clip) -> int:
    """The joint whose path is the whole body's: its pelvis, or else the topmost that moves."""
    if clip.skeleton.anatomy:
        return clip.skeleton.anatomy.pelvis
    joint, place = 0, clip.root
    while not (np.ptp(place, axis=0).any() or np.ptp(clip.rotations[:, joint], axis=0).any()):
        children = np.flatnonzero(clip.skeleton.parents == joint)
        if len(children) != 1:
            break
        joint, place = int(children[0]), clip.offsets[:, children[0]]
    return joint


def _in_place(clip: Clip) -> Clip:
    path = clip.points_on_line((_traveller(clip),))[0] * (1, 1, 0)
    margin = round(3 * SWAY * clip.fps) + 1
    padded = np.pad(path, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    course = contacts.smooth(padded, SWAY * clip.fps)[margin:-margin]
    # Where the body holds its place, as it does between step keys, nothing may make it slide.
    moves = np.diff(path, axis=0, prepend=np.inf).any(axis=1)
    starts = np.flatnonzero(moves)
    middles = (starts + np.append(starts[1:], clip.frames) - 1) // 2
    if moves.mean() < 0.5:
        course = course[middles[np.cumsum(moves) - 1]]
    return clip.with_frames(clip.root - course, clip.rotations, clip.offsets)


def finished(clip: Clip, options: Options, onto: Clip | None = None) -> Clip:
    fps = exact_rate(options.fps) if options.fps else clip.fps
    if clip.duration * fps * len((onto or clip).skeleton.names) > MAX_JOINT_FRAMES:
        raise UserError(f"{clip.name}: at {fps:g} frames a second it would be too long; use fewer")
    # A capture ends anywhere, but a cycle or a keyed animation ends on a pose that matters.
    result = clip.at_rate(fps, to_the_end=clip.loops or clip.authored is not None)
    if options.root_motion and not options.in_place:
        result = travel.with_travel(result)
    result = conform(result, replace(onto, fps=fps)) if onto else result
    result = travel.edited_on_the_move(result, footlock.locked) if options.lock_feet else result
    result = _in_place(result) if options.in_place else result
    return replace(result, name=clip.name, leads_with_rest=clip.leads_with_rest and not onto)


def _with_springs(clip: Clip, options: Options, onto: Clip | None, path: Path) -> Clip:
    """Finished. Its springs feel the motion as the stage plays it: at its own rate, travelling."""
    result, as_played = finished(clip, options, onto), None
    if path.suffix.lower() == ".vrma":  # it is for any avatar, and each has its own
        return result
    if result.fps != clip.fps or options.in_place:
        as_played = partial(finished, clip, replace(options, fps=None, in_place=False), onto)
    may_go_untouched = path.suffix.lower() == ".glb" and not options.fps
    return baking.baked(result, options.springs, as_played, may_go_untouched)


def modelled(clips: Sequence[Clip]) -> list[Clip]:
    """Clips of one skeleton. If it has no model, it is given its mannequin."""
    clips = vrma.as_captures(clips)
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
    above = np.concatenate([quaternions.IDENTITY[None], turns[skeleton.parents[1:]]])
    bones = quaternions.rotate(above, skeleton.offsets).astype(np.float32)
    tips = quaternions.rotate(turns[skeleton.tip_parents], skeleton.tip_offsets).astype(np.float32)
    rest = Pose(
        skeleton.rest.root, np.tile(quaternions.IDENTITY, (len(turns), 1)).astype(np.float32), bones
    )
    plain = replace(skeleton, offsets=bones, tip_offsets=tips, rest=rest, model=None)
    rotations = quaternions.multiply(above, clip.rotations, quaternions.inverse(turns))
    offsets = quaternions.rotate(above, clip.offsets)
    return Clip(clip.name, plain, clip.fps, clip.root, rotations, offsets, baked=clip.baked)


def check(path: Path, options: Options) -> None:
    """What can be known to fail before any work is done."""
    formats.require_format(path, EXTENSIONS)
    if path.suffix.lower() == ".fbx":
        fbx.blender(path)
    as_gltf = options.metres_per_unit in (None, 1) and options.up in (None, "y")
    if path.suffix.lower() != ".bvh" and not as_gltf:
        raise UserError(f"{path}: only BVH can be written in other units or axes; leave those out")
    if path.suffix.lower() not in (".glb", ".vrma") and options.tolerance:
        raise UserError(
            f"{path}: only GLB and VRMA can leave keys out; write .glb, or keep every frame"
        )


def _write(
    build: Callable[[gltf.Keys], gltf.Written], options: Options, fps: float, path: Path
) -> list[str]:
    """As GLB or FBX. Returns what could not go into the GLB, in words."""
    is_fbx = path.suffix.lower() == ".fbx"
    keys = gltf.Keys(options.tolerance, options.fps is not None, fbx.pace(fps) if is_fbx else None)
    try:
        builder, lost = build(keys)
        gltf.name_targets(builder.json)
        if is_fbx:
            fbx.write(builder, fps, path)
        else:
            with writing.replacing(path) as scratch:
                builder.write(scratch)
    except GltfError as error:
        remedy = error.remedy or "open its model's file again"
        raise UserError(f"{path}: cannot write it: {error}; {remedy}") from None
    except UserError:
        raise
    except MALFORMED as error:
        problem = f"its model or its animation is damaged ({reason(error)})"
        raise UserError(f"{path}: cannot write it: {problem}; open its file again") from None
    return lost


def _save_bvh(clip: Clip, path: Path, options: Options) -> None:
    counts = {
        "joints": (len(clip.skeleton.names), bvh_header.MAX_JOINTS),
        "frames": (clip.frames + clip.leads_with_rest, bvh_header.MAX_FRAMES),
    }
    for things, (count, most) in counts.items():
        if count > most:  # it could not be read back
            problem = f"it has {count:,} {things}, and the limit for BVH is {most:,}"
            raise UserError(f"{path}: {problem}; write .glb")
    space = replace(clip.skeleton.space, up=options.up or clip.skeleton.space.up)
    unit = sizing.bvh_unit(clip, options.turnout, options.metres_per_unit)
    space = replace(space, metres_per_unit=unit)
    clip = face.shown(clip) if (face := faces.rig_of(clip.skeleton)) else clip
    clip = _unturned(clip) if clip.skeleton.model else clip
    bvh.write(replace(clip, skeleton=replace(clip.skeleton, space=space)), path)


def save(
    clips: Sequence[Clip], path: Path, options: Options | None = None, onto: Clip | None = None
) -> list[str]:
    """Several clips go on one character: `onto`, or else the first's. BVH holds only one.

    Returns warnings that name what was left out, which every caller must pass on.
    """
    options = options or Options()
    check(path, options)
    if len(clips) > 1 and path.suffix.lower() == ".bvh":
        raise UserError(f"{path}: BVH holds one clip; write these {len(clips)} as .glb or .fbx")
    first = _with_springs(clips[0], options, onto, path)
    is_retargeted = onto and onto.skeleton.fingerprint != clips[0].skeleton.fingerprint
    unfollowed = skin_check.warnings(first) if is_retargeted else []
    if path.suffix.lower() == ".bvh":
        _save_bvh(first, path, options)
        return unfollowed + losses.warnings([first], path, first.lost, options.turnout.accessories)
    others = [
        _with_springs(clip, options, None if clip.skeleton is first.skeleton else first, path)
        for clip in clips[1:]
    ]
    if path.suffix.lower() == ".vrma":
        lost = _write(partial(vrma_writer.of_clips, [first, *others]), options, first.fps, path)
        return losses.warnings([first, *others], path, lost, options.turnout.accessories)
    dressed = modelled([first, *others])
    fps = max(clip.fps for clip in dressed)
    lost = _write(partial(outfitting.of_clips, dressed, options.turnout), options, fps, path)
    return unfollowed + losses.warnings(dressed, path, lost, options.turnout.accessories)


def save_stage(tableau: filming.Tableau, path: Path, options: Options) -> list[str]:
    """Every performer and prop where they stand, in one animation with the cameras.

    The tableau has the rate that is to be written. Returns warnings, as `save` does.
    """
    check(path, options)
    if path.suffix.lower() in OF_ONE_CHARACTER:
        kind = path.suffix[1:].upper()
        raise UserError(f"{path}: {kind} holds one character; write the stage as .glb or .fbx")
    metres_per_unit, warnings = sizing.of_stage(tableau)
    fps = tableau.performers[0][0].clip.fps
    acts = tableau.placed(fps)
    options = replace(options, in_place=False, root_motion=False)
    dressed = [modelled([finished(act.clip, options)])[0] for act in acts]
    members = [
        staging.Member(clip, *dress, tableau.names.get(index, ""), tableau.growths.get(index))
        for index, (clip, dress) in enumerate(zip(dressed, tableau.dressed, strict=True))
    ]
    props = [prop for turnout in tableau.turnouts for prop in turnout.accessories]
    build = partial(staging.of_stage, members, tableau.cameras(acts, 16 / 9), metres_per_unit)
    return warnings + losses.warnings(dressed, path, _write(build, options, fps, path), props)
