"""Give an unskinned model a skeleton, with automatic weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vrcanvas.engine import losses, sizing
from vrcanvas.engine.landmarks import fitted
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf import meshes, modelling, reader
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.stance import Stance

SHARPNESS = 5  # the power of the distance by which a bone's pull falls off
FACING = 2.5  # how much further off a bone counts if the surface faces it
SMOOTHING = 3  # rounds of averaging with neighbouring vertices


def _from_bones(positions: Array, pose: Clip) -> Iterator[tuple[int, Array]]:
    """For each bone, its joint and the way (vertices, 3) from it to each vertex."""
    points, skeleton = pose.points()[0], pose.skeleton
    anatomy = skeleton.anatomy
    above_body = range(anatomy.pelvis if anatomy else 0)
    for point, joint in list(enumerate(skeleton.point_parents.tolist()))[1:]:
        bone, towards = points[point] - points[joint], positions - points[joint]
        if anatomy and not anatomy.on_all_fours and (point,) == anatomy.neck[-1:]:
            bone[2] = max(bone[2], 0.9 * towards[:, 2].max())  # a head is as tall as the model's
        if bone @ bone > 1e-10 and joint not in above_body:
            along = np.clip(towards @ bone / (bone @ bone), 0.05, 0.95)
            yield joint, towards - along[:, None] * bone


def _weights(positions: Array, normals: Array, triangles: Array, pose: Clip) -> Array:
    """(vertices, joints): by nearness to each bone, then evened out along the surface."""
    from scipy import sparse  # on demand: it takes a fifth of a second

    # Vertices that share a place, as along a seam, must share their weights or the mesh tears.
    welded, rows = np.unique(positions.round(5), axis=0, return_inverse=True)
    outward = np.zeros_like(welded)
    np.add.at(outward, rows.reshape(-1), normals)
    weights = np.zeros((len(welded), len(pose.skeleton.names)), np.float32)
    for joint, away in _from_bones(welded, pose):
        distance = np.linalg.norm(away, axis=1) / pose.skeleton.size
        # The ribs face the arm beside them, so its bone is not theirs, however near.
        distance *= np.interp((unit(away) * unit(outward)).sum(axis=1), (-0.6, 0.3), (FACING, 1))
        weights[:, joint] = np.maximum(weights[:, joint], (distance + 0.005) ** -SHARPNESS)
    weights[:, 0] += 1e-12
    weights /= weights.sum(axis=1, keepdims=True)
    corners = rows.reshape(-1)[triangles]
    edges = (corners.ravel(), np.roll(corners, 1, axis=1).ravel())
    links = sparse.coo_matrix((np.ones(corners.size, np.float32), edges), (len(welded),) * 2)
    links = (links + links.T).tocsr()
    for _ in range(SMOOTHING):
        weights += 0.5 * (links @ weights) / np.maximum(np.asarray(links.sum(axis=1)), 1)
        weights /= weights.sum(axis=1, keepdims=True)
    return weights[rows.reshape(-1)]


def bound(prop: Clip, pose: Clip) -> Clip:
    """The prop as a character. It faces −Y, and unless it is a person stands as `pose` does."""
    assert prop.skeleton.model
    surfaces = meshes.at_rest(meshes.read(prop.skeleton.model), prop.skeleton)
    if not surfaces:
        raise UserError(f"{prop.name} has no mesh to bind; choose a model")
    anatomy = pose.skeleton.anatomy
    if is_person := anatomy is not None and not anatomy.on_all_fours:
        pose = pose.with_frames(*(part[None] for part in pose.skeleton.rest))
    pose = pose.standing_at(Stance())
    positions, bones = np.concatenate([surface.positions for surface in surfaces]), pose.points()[0]
    wide, deep = np.ptp(positions[:, :2], axis=0)
    if anatomy and (wide > 1.3 * deep if anatomy.on_all_fours else deep > 1.3 * wide):
        shape = "wider than it is long" if anatomy.on_all_fours else "deeper than it is wide"
        remedy = "turn it to face +Z in your modelling program, or choose a skeleton of its kind"
        raise UserError(f"{prop.name} is {shape}, unlike the skeleton; {remedy}")
    low, high = bones.min(axis=0), bones.max(axis=0)
    pose = pose.carried(Stance(), -low[2])
    scale = (high[2] - low[2]) / max(float(np.ptp(positions[:, 2])), 1e-9)
    middle = (positions.min(axis=0) + positions.max(axis=0)) / 2
    positions = (positions - middle) * scale + (low + high) / 2 - (0, 0, low[2])
    if is_person:  # whose middle is the root's, however their arms are held
        positions[:, 0] -= (low[0] + high[0]) / 2
    starts = np.cumsum([0] + [len(surface.positions) for surface in surfaces])
    triangles = np.concatenate(
        [s.triangles + start for s, start in zip(surfaces, starts, strict=False)]
    )
    pose = fitted(pose, positions[triangles]) if is_person else pose
    normals = np.concatenate([surface.normals for surface in surfaces])
    weights = np.pad(_weights(positions, normals, triangles, pose), ((0, 0), (0, 3)))
    joints = np.argsort(-weights, axis=1)[:, :4]
    weights = np.take_along_axis(weights, joints, axis=1)
    joints, weights = joints * (weights > 0), weights / weights.sum(axis=1, keepdims=True)
    # It has the skeleton's size only on the stage. Its GLB has the size that the model had.
    stage_scale = scale * sizing.stage_scale(prop)
    if not sizing.is_in_metres(np.ptp(positions, axis=0) / stage_scale, is_person):
        stage_scale = 1.0
    positions = positions / stage_scale
    skinned = [
        surface._replace(positions=positions[a:b], bones=joints[a:b], weights=weights[a:b])
        for surface, a, b in zip(surfaces, starts, starts[1:], strict=False)
    ]
    unscaled = replace(pose, root=pose.root / stage_scale, offsets=pose.offsets / stage_scale)
    glb = modelling.glb_of(prop.name, skinned, unscaled, prop.skeleton.model.glb)
    clip = reader.from_bytes(glb, prop.name, stage_scale)[0]
    roles = pose.skeleton.anatomy.roles() if pose.skeleton.anatomy else {}
    names, known = clip.skeleton.names, pose.skeleton.names
    named = tuple(
        (role, names.index(known[j]))
        for role, j in roles.items()
        if j < len(known) and known[j] in names
    )
    skeleton = replace(clip.skeleton, roles=named)
    return replace(clip, skeleton=skeleton, warnings=tuple(losses.of_binding(prop)))
