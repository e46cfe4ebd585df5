"""Undo, for an export of the stage, the scaling that fitted models to it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.body import body_of
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.terrain import terrain_of
from vrcanvas.formats.gltf import meshes
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Pose

# Metres. A model outside these is in some other unit, and has no size to keep beside the others.
PERSON, ANYTHING_ELSE = (0.2, 3.5), (0.001, 40.0)


class Sized(NamedTuple):
    """A stage that is ready to be exported."""

    tableau: Tableau
    metres_per_unit: float  # the stage's metres in a unit of the file
    warnings: list[str]


def stage_scale(clip: Clip) -> float:
    return clip.skeleton.model.stage_scale if clip.skeleton.model else 1.0


def is_in_metres(extent: Array, is_person: bool) -> bool:
    """Whether a model's size along each axis is believable."""
    if is_person:
        return bool(PERSON[0] <= extent[2] <= PERSON[1])
    return bool(ANYTHING_ELSE[0] <= extent.max() <= ANYTHING_ELSE[1])


def _has_a_size(clip: Clip) -> bool:
    anatomy = clip.skeleton.anatomy
    is_person = anatomy is not None and not anatomy.on_all_fours
    return is_in_metres(meshes.extent(clip.skeleton) / stage_scale(clip), is_person)


def _unscaled(act: Act) -> Act:
    clip, skeleton, scale = act.clip, act.clip.skeleton, stage_scale(act.clip)
    assert skeleton.model
    metres, rest = skeleton.model.metres_per_unit / scale, skeleton.rest
    skeleton = replace(
        skeleton,
        offsets=skeleton.offsets / scale,
        tip_offsets=skeleton.tip_offsets / scale,
        rest=Pose(rest.root / scale, rest.rotations, rest.offsets / scale),
        space=replace(skeleton.space, metres_per_unit=metres),
        model=replace(skeleton.model, metres_per_unit=metres, stage_scale=1.0),
    )
    clip = replace(clip, skeleton=skeleton, root=clip.root / scale, offsets=clip.offsets / scale)
    x, y, z = np.divide(act.centre, scale).tolist()
    terrain = terrain_of(skeleton) if act.terrain else None
    return replace(act, clip=clip, body=body_of(skeleton), centre=(x, y, z), terrain=terrain)


def sized(tableau: Tableau) -> Sized:
    """With every model at its file's size.

    If all were scaled alike, the whole stage is scaled back. If not, each is, about its own mark.
    """
    everyone = [act for act, _ in (*tableau.performers, *tableau.props)]
    if len(scales := {stage_scale(act.clip) for act in everyone}) == 1:
        return Sized(tableau, scales.pop(), [])
    restored, warnings = {}, []
    for act in dict.fromkeys(everyone):
        scale, file = stage_scale(act.clip), act.clip.skeleton.space.file
        if scale != 1 and _has_a_size(act.clip):
            restored[act] = _unscaled(act)
        elif scale != 1:
            warnings.append(
                f"{file} is not in metres, so beside the others it is scaled by {scale:g} as on "
                "the stage; export it alone to keep its size"
            )
    tableau = tableau._replace(
        performers=[(restored.get(act, act), mark) for act, mark in tableau.performers],
        props=[Prop(restored.get(act, act), mark) for act, mark in tableau.props],
    )
    return Sized(tableau, 1.0, list(dict.fromkeys(warnings)))
