"""What a performer looks like: a skinned mesh, shared by all clips of one skeleton."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, kinematics, quaternions
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.stage import mannequin, mesh

_bodies: weakref.WeakValueDictionary[bytes, Body] = weakref.WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Body:
    key: bytes
    vertices: Array  # in the rest pose; see `mesh` for the columns
    triangles: Array
    binds: Array  # (joints, 7): the inverse of each joint's rest turn, then of its rest place
    contacts: Array  # (n, 5): a joint that darkens the floor under it, its rest place and radius

    def __reduce__(self) -> tuple[Any, ...]:
        # Bodies arrive from the worker once for each clip; keep one of each.
        return _shared, (self.key, self.vertices, self.triangles, self.binds, self.contacts)


def _shared(key: bytes, *arrays: Array) -> Body:
    return _bodies.setdefault(key, Body(key, *arrays))


def body_of(skeleton: Skeleton) -> Body:
    known = _bodies.get(skeleton.fingerprint)
    if known is not None:
        return known
    root, rotations, offsets = (part[None] for part in skeleton.rest)
    places, turns = kinematics.world_transforms(skeleton.parents, offsets, root, rotations)
    undo = quaternions.inverse(turns[0])
    binds = np.column_stack([undo, -quaternions.rotate(undo, places[0])]).astype(np.float32)

    radii = {0: 0.6}
    if skeleton.anatomy:
        feet = contacts.foot_points(skeleton.anatomy)
        radii |= {point: 0.175 for point in feet if point < len(skeleton.names)}
    reach = skeleton.anatomy.leg_length if skeleton.anatomy else skeleton.size / 2
    spots = [(joint, *places[0, joint], share * reach) for joint, share in radii.items()]
    shape = mannequin.carve(skeleton)
    return _shared(skeleton.fingerprint, shape.vertices, shape.triangles, binds, np.array(spots))


def lowest_heights(body: Body, positions: Array, turns: Array) -> Array:
    """The height of the body's lowest vertex in each of some poses, given as world transforms."""
    vertices = body.vertices[::5]
    joints = vertices[:, mesh.SKIN.start].astype(int)
    binds = body.binds[joints]
    local = quaternions.rotate(binds[:, :4], vertices[:, mesh.POSITION]) + binds[:, 4:]
    up = quaternions.rotate(quaternions.inverse(turns), quaternions.Z)  # in each joint's frame
    return (positions[:, joints, 2] + np.einsum("fva,va->fv", up[:, joints], local)).min(axis=1)
