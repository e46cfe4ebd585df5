"""A VRM avatar's expressions and gaze, fitted to its skeleton and its morph columns."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import references, rig, vrm_faces
from vrcanvas.formats.gltf.asset import Asset, GltfError
from vrcanvas.formats.gltf.limits import MAX_EXPRESSIONS
from vrcanvas.formats.gltf.vrm_faces import VrmExpression
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.face import FaceRig
from vrcanvas.motion.morph_matching import LOOKS
from vrcanvas.motion.skeleton import Model, MorphChannel, Skeleton

NO_NODE = -1  # the owner of a column that no node of its file plays
_GROUPS = (("blink", "blinkLeft", "blinkRight"), LOOKS, ("aa", "ih", "ou", "ee", "oh"))


class MaterialBind(NamedTuple):
    """A property of a material that an expression moves towards a target, by its weight."""

    column: int  # of the expression, among the morphs
    material: int
    property: str  # one of `vrm_faces.COLOURS`, or `vrm_faces.UV`
    target: tuple[float, ...]  # linear RGBA; or scale u, v and offset u, v


def channels(expressions: dict[str, int], gaze: int = NO_NODE) -> list[MorphChannel]:
    """The morph columns of some expressions and a gaze, given the node that plays each."""
    if len(expressions) > MAX_EXPRESSIONS:
        problem = f"it has {len(expressions):,} expressions, and the limit is {MAX_EXPRESSIONS:,}"
        raise GltfError(problem, "export it again with fewer")
    found = [MorphChannel(name, "expression", node, 0) for name, node in expressions.items()]
    return [*found, MorphChannel("left", "gaze", gaze, 0), MorphChannel("up", "gaze", gaze, 1)]


def avatar_channels(asset: Asset) -> list[MorphChannel]:
    """None for a file that is no avatar."""
    if not vrm_faces.is_avatar(asset):
        return []
    return channels({expression.name: NO_NODE for expression in vrm_faces.expressions(asset)})


def columns_of(model: Model) -> dict[str, int]:
    """Of its expressions, by name. A model that an early project stored has none."""
    return {m.name: column for column, m in enumerate(model.morphs) if m.kind == "expression"}


def shape_binds(model: Model, expressions: list[VrmExpression]) -> list[tuple[int, int, float]]:
    """Each is an expression's place in the list, a morph target's column, and the weight."""
    columns = {(m.owner, m.which): n for n, m in enumerate(model.morphs) if m.kind == "shape"}
    return [
        (number, columns[node, target], weight)
        for number, expression in enumerate(expressions)
        for node, target, weight in expression.shapes
        if (node, target) in columns
    ]


def material_binds(model: Model) -> list[MaterialBind]:
    if not (columns := columns_of(model)):
        return []
    return [
        MaterialBind(columns[expression.name], *bind)
        for expression in vrm_faces.expressions(Asset(model.glb))
        for bind in expression.materials
        if expression.name in columns
    ]


def _eye_axes(skeleton: Skeleton, eyes: Array, is_vrm_0: bool) -> Array:
    """VRM 0 faces the other way."""
    heading = skeleton.heading(skeleton.rest.rotations) if skeleton.anatomy else math.pi * is_vrm_0
    facing = quaternions.about(quaternions.Z, math.pi * round(heading / math.pi))
    above = skeleton.rest_turns[skeleton.parents[eyes]]
    return quaternions.multiply(quaternions.inverse(above), facing)


def rig_of(skeleton: Skeleton) -> FaceRig | None:
    """None unless it is an avatar with columns for its face."""
    model = skeleton.model
    if not (model and model.morphs and model.morphs[-1].kind == "gaze"):
        return None
    if not vrm_faces.is_avatar(asset := Asset(model.glb)):
        return None
    declared, names = {e.name: e for e in vrm_faces.expressions(asset)}, list(columns_of(model))
    expressions = [declared.get(name) or VrmExpression(name, [], []) for name in names]
    groups = [next((n for n, group in enumerate(_GROUPS) if name in group), -1) for name in names]
    overrides = np.array([each.overrides for each in expressions], np.int64).reshape(-1, 3)
    overrides[np.arange(3) == np.array(groups)[:, None]] = 0  # none may override its own group
    binds = np.array(shape_binds(model, expressions), float).reshape(-1, 3)

    nodes = (rig.vrm_bones(asset).get(f"{side}Eye") for side in ("left", "right"))
    eyes = np.array([model.nodes.index(n) if n in model.nodes[1:] else -1 for n in nodes], np.int64)
    gaze = vrm_faces.gaze(asset, bool((eyes >= 0).any()))
    shows = [name for name in names if name in declared and declared[name].does_something]
    looks = [names.index(n) if n in shows and not gaze.turns_eyes else -1 for n in LOOKS]
    return FaceRig(
        len(model.morphs) - len(names) - 2,
        np.array([each.is_binary for each in expressions], bool),
        np.array(groups, np.int64),
        overrides,
        np.ascontiguousarray(binds[:, :2], np.int64),
        binds[:, 2].copy(),
        gaze.reaches,
        gaze.curves,
        np.array(looks, np.int64),
        eyes if gaze.turns_eyes else np.full(2, -1, np.int64),
        _eye_axes(skeleton, eyes, not references.extension(asset.json, "VRMC_vrm")),
    )
