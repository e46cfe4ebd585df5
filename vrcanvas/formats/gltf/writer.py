"""Write clips into a GLB, on their characters' own nodes."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from vrcanvas import files
from vrcanvas.formats.gltf import (
    curves,
    keying,
    limits,
    material_keys,
    requirements,
    secondary,
    thinning,
)
from vrcanvas.formats.gltf.animations import WIDTHS, Animation, Target
from vrcanvas.formats.gltf.asset import GltfError, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.keying import KeyedAnimation
from vrcanvas.formats.gltf.nodes import transform_of
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE


class Keys(NamedTuple):
    """How clips are to be keyed."""

    tolerance: float = 0.0  # metres by which dropping keys may move a joint
    resample: bool = False  # a key on each frame, in place of those that a clip was read with
    # Set for Blender, which is to make takes of them: times are divided by it, and every clip is
    # named and keys all that any does.
    pace: float | None = None


class Written(NamedTuple):
    """A GLB that is ready, and in words what could not go into it."""

    builder: Builder
    lost: list[str]


def require_readable(joints: int, morphs: int, frames: int) -> None:
    if frames > (most := limits.most_frames(joints, morphs)):
        problem = f"{frames:,} frames are too many for {joints:,} joints, which may have {most:,}"
        raise GltfError(problem, "use a lower rate, or a part of it")


def reduced(
    animation: Animation, character: GltfCharacter, clip: Clip, tolerance: float
) -> Animation:
    """`tolerance` is in the metres of the stage."""
    if not tolerance:
        return animation
    keys = {t: curve for t, curve in animation.by_target().items() if character.plays(t)}
    levers = {target: character.lever(target) for target in keys}
    points = partial(character.points, fps=clip.fps, frames=clip.frames)
    return animation.with_curves(thinning.thinned(keys, levers, tolerance, points))


def add(animation: Animation, fps: float, pace: float | None, builder: Builder) -> None:
    """Its rate is stated in its extras, unless they have none and its keys show it."""
    if pace:
        requirements.loosen(builder.json)
    if not animation.curves:
        return
    if pace:
        slowed = [curve._replace(times=curve.times / pace) for curve in animation.curves]
        animation, fps = animation._replace(curves=slowed), fps * pace
    if animation.rate() != fps:
        animation = animation.stating(fps)
    for node, path in animation.by_target():
        fields = builder.json["nodes"][node]
        if path in WIDTHS and "matrix" in fields:  # which an animated node may not have
            fields |= {
                name: part.tolist() for name, part in zip(WIDTHS, transform_of(fields), strict=True)
            }
            del fields["matrix"]
    animation.add_to(builder)


def lasting(
    animation: Animation, character: GltfCharacter, clip: Clip, targets: list[Target]
) -> Animation:
    """With each of these targets that it lacks held at rest, and as long as its clip."""
    seconds, has = np.array([0, clip.duration]), animation.by_target()
    lacking = [target for target in targets if target not in has]
    if not (has or lacking or animation.curves):
        lacking = [(node, "translation") for node in character.rig.nodes if node != SCENE][:1]
    rests = {target: keying.held(character.rest(target), target[1], seconds) for target in lacking}
    return animation.with_curves(rests)


def _keep_their_names(clips: Sequence[Clip], found: Sequence[KeyedAnimation]) -> bool:
    """Animations of one file go out under the names that they had, even if none or the same."""
    sources = [keyed.source for keyed in found if keyed.source]
    return (
        [source.name for source in sources] == [clip.name for clip in clips]
        and len({source.file for source in sources}) == 1
        and len({source.number for source in sources}) == len(clips)
    )


def name_targets(document: Json) -> None:
    """Early VRM files name morph targets on a primitive, where Blender does not look."""
    for mesh in document.get("meshes", ()):
        extras = mesh["primitives"][0].get("extras")
        if "extras" not in mesh and isinstance(extras, dict) and "targetNames" in extras:
            mesh["extras"] = {"targetNames": extras["targetNames"]}


def of_clips(clips: Sequence[Clip], keys: Keys, always: Sequence[Target] = ()) -> Written:
    """Clips of one modelled skeleton, each an animation, at the size that its file had.

    A new animation keys the targets in `always`, even where they are at rest.
    """
    character = GltfCharacter(clips[0].skeleton)
    builder, for_takes = Builder.of(character.asset), keys.pace is not None
    found = [keying.keyed(character, clip, keys.resample or for_takes) for clip in clips]
    # What any of the clips moves is keyed in each new one, or it would keep another clip's pose.
    moved = list(dict.fromkeys(t for keyed in found for t in keyed.animation.by_target()))
    playable = [target for target in dict.fromkeys([*always, *moved]) if character.plays(target)]
    keep_names = _keep_their_names(clips, found) and not for_takes
    taken: set[str] = set()
    lost = [detail for keyed in found for detail in keyed.lost]
    for clip, (animation, source, _) in zip(clips, found, strict=True):
        is_original = source is not None and source.model == character.model.checksum
        if (
            not is_original
            or (for_takes and animation.curves)
            or not (animation.curves or keep_names)
        ):
            animation = lasting(animation, character, clip, playable)
        if source is None:
            animation = animation.stating(clip.fps)
        if not (keep_names and is_original):
            taken.add(name := files.unused(clip.name, taken))
            animation = animation._replace(json=animation.json | {"name": name})
        animation = secondary.marked(animation, clip)
        looks, unkeyed = material_keys.keyed(character, clip, builder.json, for_fbx=for_takes)
        animation, lost = animation.with_pointers(looks), lost + unkeyed
        tolerance = keys.tolerance * character.model.stage_scale
        add(reduced(animation, character, clip, tolerance), clip.fps, keys.pace, builder)
        frames = curves.frames_to(animation.seconds, clip.fps)
        require_readable(len(character.rig.nodes), len(character.model.morphs), frames)
    return Written(builder, lost)
