"""From FBX's pivots, rotation orders and inherit modes to plain translation, rotation and scale.

An FBX node's transform is T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹.
Our node's origin is moved to Rp, its rotation pivot, so that a joint is where its part turns.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx.hierarchy import Hierarchy
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.formats.gltf.nodes import compose
from vrcanvas.formats.gltf.rig import batches
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions, stretch

TRANSLATION, ROTATION, SCALING = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
_PIVOTS = ("RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot")
PROPERTIES = (TRANSLATION, ROTATION, SCALING, "PreRotation", "PostRotation", *_PIVOTS)
ORDERS = ("xyz", "xzy", "yzx", "yxz", "zxy", "zyx")  # the first axis turns first
# Values of InheritType. Under the second, which Maya calls segment scale compensation,
# a parent's scale moves its child and does not scale it.
_ALONG_OWN_AXES, _WITHOUT_PARENT_SCALE = 0, 2


class LocalMotion(NamedTuple):
    """Each node's transform in its parent, T · S(undo) · R · S, as (nodes, frames or 1, width)."""

    translations: Array
    rotations: Array
    scales: Array
    undo: Array  # the scale that takes a parent's away, for a node that does not simply inherit it


def from_euler(degrees: Array, order: str = "xyz") -> Array:
    """Quaternions (…, 4) for angles (…, 3) about X, Y and Z."""
    first, second, third = ("xyz".index(letter) for letter in order)
    halves = np.moveaxis(degrees, -1, 0)[[first, second, third]] * (np.pi / 360)
    (cos1, cos2, cos3), (sin1, sin2, sin3) = np.cos(halves), np.sin(halves)
    sign = 1 if order in "xyzxy" else -1  # whether the axes are in right-handed order
    turns = np.empty((*degrees.shape[:-1], 4), halves.dtype)
    turns[..., first] = sin1 * cos2 * cos3 - sign * cos1 * sin2 * sin3
    turns[..., second] = cos1 * sin2 * cos3 + sign * sin1 * cos2 * sin3
    turns[..., third] = cos1 * cos2 * sin3 - sign * sin1 * sin2 * cos3
    turns[..., 3] = cos1 * cos2 * cos3 + sign * sin1 * sin2 * sin3
    return turns


def shift(offsets: Array) -> Array:
    """Matrices (…, 4, 4) that move by offsets (…, 3)."""
    matrices = np.zeros((*offsets.shape[:-1], 4, 4)) + np.eye(4)
    matrices[..., :3, 3] = offsets
    return matrices


def geometric(model: FbxObject) -> Array:
    """The matrix that places a node's mesh, and not its children."""
    place, turn = model.triple("GeometricTranslation"), model.triple("GeometricRotation")
    scale = model.triple("GeometricScaling", 1)
    if not any(turn) and scale == (1, 1, 1):
        return shift(np.array(place))
    return compose(np.array(place), from_euler(np.array(turn, float)), np.array(scale, float))


def _own_order(model: FbxObject) -> str | None:
    """None if its rotation order, and its pre- and post-rotation too, are switched off."""
    if not model.number("RotationActive", 1) or model.number("RotationSpaceForLimitOnly", 0):
        return None
    number = int(model.number("RotationOrder", 0))
    return ORDERS[number if 0 <= number < len(ORDERS) else 0]


def rotation_order(model: FbxObject) -> str:
    return _own_order(model) or ORDERS[0]


class Transforms:
    """Works out the transforms of all nodes at once, in the file's units and axes."""

    def __init__(self, hierarchy: Hierarchy, template: FbxObject | None) -> None:
        models, self._parents = hierarchy.models, hierarchy.parents
        defaults = dict.fromkeys(PROPERTIES, (0.0, 0.0, 0.0)) | {SCALING: (1.0, 1.0, 1.0)}
        defaults = template.triples(defaults) if template else defaults
        self.properties = [model.triples(defaults) for model in models]
        table = np.array([list(stated.values()) for stated in self.properties], float)
        self._stated = dict(zip(defaults, table.swapaxes(0, 1), strict=True))
        orders = [_own_order(model) for model in models]
        self._orders = np.array([order or ORDERS[0] for order in orders])
        self._oriented = np.array([order is not None for order in orders])[:, None, None]
        self._inherit_types = [model.number("InheritType", 1) for model in models]
        self.origins = self._stated["RotationPivot"]  # (nodes, 3): of ours, in the file's nodes
        self._parents_origins = np.vstack([self.origins, np.zeros(3)])[self._parents]

    def motion(self, keyed: Mapping[tuple[int, str], Array], frames: int) -> LocalMotion:
        """`keyed` has values (frames or 1, 3) of some nodes' properties. The rest are as stated."""
        moving = {name for (_, name), values in keyed.items() if len(values) > 1}
        parts = []
        for batch in batches(frames, len(self._parents)):
            count = batch.stop - batch.start
            tables = {
                name: values[:, None].repeat(count if name in moving else 1, axis=1)
                for name, values in self._stated.items()
            }
            for (node, name), values in keyed.items():
                tables[name][node] = values[batch] if len(values) > 1 else values
            parts.append(self._local(tables))
        if len(parts) == 1:
            return parts[0]
        return LocalMotion(
            *(
                np.hstack(pieces, dtype=np.float32) if pieces[0].shape[1] > 1 else pieces[0]
                for pieces in zip(*parts, strict=True)
            )
        )

    def _local(self, tables: dict[str, Array]) -> LocalMotion:
        angles = tables[ROTATION]
        if angles.shape[1] > 1:  # keys are float32 anyway, whose sines are ten times as quick
            angles = angles.astype(np.float32)
        rotations = np.empty((*angles.shape[:2], 4), angles.dtype)
        for order in set(self._orders.tolist()):
            chosen = self._orders == order
            rotations[chosen] = from_euler(angles[chosen], order)
        before, after = (tables[name] * self._oriented for name in ("PreRotation", "PostRotation"))
        if before.any():
            rotations = quaternions.multiply(from_euler(before).astype(angles.dtype), rotations)
        if after.any():
            undone = quaternions.inverse(from_euler(after)).astype(angles.dtype)
            rotations = quaternions.multiply(rotations, undone)

        scales = tables[SCALING]
        rotation_offset, rotation_pivot, scaling_offset, scaling_pivot = (
            tables[name] for name in _PIVOTS
        )
        to_pivot = rotation_offset + rotation_pivot - self._parents_origins[:, None]
        translations = tables[TRANSLATION] + to_pivot
        scaled_origin = scaling_pivot + scales * (self.origins[:, None] - scaling_pivot)
        from_pivot = scaled_origin + scaling_offset - rotation_pivot
        if from_pivot.any():
            translations = translations + quaternions.rotate(rotations, from_pivot)
        return LocalMotion(translations, rotations, *self._inherited(scales))

    def _inherited(self, stated: Array) -> tuple[Array, Array]:
        """Each node's scale with what it takes over from above, and the scale that it undoes."""
        scales, undo = stretch.invertible(stated).copy(), np.ones_like(stated)
        if (stated == 1).all():
            return scales, undo
        taken_over = np.ones_like(stated)
        for node, (parent, mode) in enumerate(zip(self._parents, self._inherit_types, strict=True)):
            if parent >= 0 and mode in (_ALONG_OWN_AXES, _WITHOUT_PARENT_SCALE):
                taken_over[node] = scales[parent] if mode == _ALONG_OWN_AXES else taken_over[parent]
                scales[node] = stretch.invertible(scales[node] * taken_over[node])
                undo[node] = 1 / scales[parent]
        return scales, undo

    def world(self, pose: LocalMotion) -> Array:
        """Matrices (nodes, 4, 4) of a motion's first frame."""
        translations, rotations, scales, undo = (part[:, 0] for part in pose)
        matrices = compose(translations, rotations, scales)
        matrices[:, :3, :3] *= undo[:, :, None]
        for node, parent in enumerate(self._parents):
            if parent >= 0:
                matrices[node] = matrices[parent] @ matrices[node]
        return matrices
