"""What a performer looks like: a skinned mesh, shared by all clips of one skeleton."""

from __future__ import annotations

import weakref
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np

from vrcanvas.engine import finishes, mannequin, mesh
from vrcanvas.engine.finishes import Finish, Painted
from vrcanvas.formats.gltf import expressions, faces, meshes, morph_targets
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.meshes import Skinned, Surface
from vrcanvas.formats.gltf.nodes import compose
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, quaternions
from vrcanvas.motion.skeleton import Model, Skeleton
from vrcanvas.motion.stretch import Scaling

JOINTS, WEIGHTS = slice(12, 16), slice(16, 20)  # after the columns of `mesh`
PROBES = 1500
PAGE = 4096  # texels; skin.glsl has the same
_bodies: weakref.WeakValueDictionary[bytes, Body] = weakref.WeakValueDictionary()


class MeshPart(NamedTuple):
    """What is drawn in one call.

    With no finish it is wooden. With one, its grain is u, v and opacity, and its tint is linear.
    """

    vertices: Array
    triangles: Array
    finish: Finish | None = None
    shapes: Array | None = None  # (n, 4): its morph targets, as `_texels` lays them out
    first_morph: int = 0
    nodes: Array | None = None  # (n,): the model's mesh node that each vertex is of

    def without(self, nodes: Collection[int]) -> MeshPart:
        """With no triangles of these mesh nodes. It keeps all its vertices."""
        if self.nodes is None or not nodes:
            return self
        is_left_out = np.isin(self.nodes[self.triangles[:, 0]], list(nodes))
        return self._replace(triangles=self.triangles[~is_left_out])


class Stretching(NamedTuple):
    """What it takes to squash and stretch a body."""

    scaling: Scaling
    unscaled_binds: Array  # the body's binds, less its joints' stretch at rest
    morphs: Array  # the columns of its scale morphs
    places: Array  # and where each goes in its joints' growth, flattened


@dataclass(frozen=True, eq=False)
class Body:
    """A skeleton's meshes, ready to be drawn."""

    key: bytes
    parts: list[MeshPart]
    joints: Array  # (bones,): the joint that carries each bone
    binds: Array  # (bones, 3, 4): from a vertex to that joint's frame
    contacts: Array  # (n, 2): a bone that darkens the floor under it, and how widely
    probes: Array  # (n, 4): some vertices, each as a joint and a place in its frame
    stretching: Stretching | None = None
    face: expressions.Face = field(default_factory=expressions.Face)
    hidden: tuple[int, ...] = ()  # of its model's mesh nodes

    def __reduce__(self) -> tuple[Any, ...]:
        # Bodies arrive from the worker once for each clip; keep one of each.
        return _shared, tuple(getattr(self, each.name) for each in fields(self))


def _shared(key: bytes, *rest: Any) -> Body:
    return _bodies.setdefault(key, Body(key, *rest))


def _rigid_binds(skeleton: Skeleton) -> Array:
    places = skeleton.rest_points[: len(skeleton.names)]
    return np.linalg.inv(compose(places, skeleton.rest_turns, np.ones(3)))[:, :3]


def carved(skeleton: Skeleton) -> Surface:
    """A mannequin for a skeleton in its rest pose, as a model would have it."""
    return surface_of(mannequin.carve(skeleton))


def surface_of(shape: mesh.MeshPiece) -> Surface:
    vertices = mesh.with_four_joints(shape.vertices)
    colours = np.pad(vertices[:, mesh.TINT] ** 2.2, ((0, 0), (0, 1)), constant_values=1)
    columns = (
        vertices[:, mesh.POSITION],
        vertices[:, mesh.NORMAL],
        np.zeros((len(vertices), 2)),
        colours,
    )
    return Surface(*columns, vertices[:, JOINTS], vertices[:, WEIGHTS], shape.triangles)


def _texels(shapes: morph_targets.Morphs) -> Array:
    """For the shader: one texel for each vertex, and then two for each change.

    A vertex's texel says where its changes begin and how many they are. The beginning is a page and
    a place in it, since float32 is exact only up to 2**24. A change has its move and its target,
    and then its normal's move.
    """
    vertex_count = len(shapes.point_of)
    texels = np.zeros((vertex_count + 2 * len(shapes.points), 4), np.float32)
    counts = np.bincount(shapes.points, minlength=shapes.point_count)
    starts = vertex_count + 2 * (np.cumsum(counts) - counts)
    texels[:vertex_count, :3] = np.column_stack([*np.divmod(starts, PAGE), counts])[shapes.point_of]
    order = np.argsort(shapes.points, kind="stable")
    changes = texels[vertex_count:].reshape(-1, 2, 4)
    changes[..., :3], changes[:, 0, 3] = shapes.changes[order], shapes.targets[order]
    return texels


def _stretching(skeleton: Skeleton, scaling: Scaling, joints: Array, binds: Array) -> Stretching:
    at_rest = scaling.stretches(skeleton.rest.rotations[None], np.ones((1, len(skeleton.names), 3)))
    scales = {
        column: 3 * morph.owner + morph.which
        for column, morph in enumerate(skeleton.morphs)
        if morph.kind == "scale"
    }
    columns, places = np.array(list(scales), int), np.array(list(scales.values()), int)
    return Stretching(scaling, np.linalg.inv(at_rest[0])[joints] @ binds, columns, places)


def _piece(surface: Surface) -> mesh.MeshPiece:
    grain = (surface.uvs[:, :2], surface.colours[:, 3])
    columns = (surface.positions, surface.normals, *grain, surface.colours[:, :3])
    vertices = np.column_stack([*columns, surface.bones, surface.weights])
    return mesh.MeshPiece(vertices.astype(np.float32, copy=False), surface.triangles)


def _part(group: list[Painted], unit: float) -> MeshPart:
    surfaces = [painted.surface for painted in group]
    whole = mesh.merged([_piece(surface) for surface in surfaces])
    shapes = [surface.shapes for surface in surfaces if surface.shapes is not None]
    return MeshPart(
        whole.vertices,
        whole.triangles,
        finishes.finish_of(group, unit),
        _texels(morph_targets.joined(shapes)) if shapes else None,
        surfaces[0].first_morph,
        np.concatenate([np.full(len(s.positions), s.node, np.int32) for s in surfaces]),
    )


def _parts(model: Model, skinned: Skinned) -> list[MeshPart]:
    """Surfaces are drawn together if they can be."""
    materials = finishes.materials_of(Asset(model.glb), {s.material for s in skinned.surfaces})
    binds = faces.material_binds(model)
    # How much each bone enlarges its vertices, as the vertex shader measures it.
    sizes = np.linalg.norm(skinned.binds[:, 0, :3], axis=1).clip(1e-12) / model.metres_per_unit
    groups: dict[tuple[object, float], list[Painted]] = {}
    for number, surface in enumerate(skinned.surfaces):
        own_binds = tuple(bind for bind in binds if bind.material == surface.material)
        painted = finishes.painted(surface, materials[surface.material], own_binds)
        material, unit = painted.material, 1.0
        if material.toon.outline_width:
            unit = float(f"{1 / np.median(sizes[surface.bones[:, 0].astype(int)]):.3g}")
        shaped = None if surface.shapes is None else surface.first_morph
        alone = number if material.alpha_mode == "BLEND" else None  # so that it can be sorted
        has_tangents = surface.tangents is not None and material.map("normal") is not None
        kind = (material, own_binds, has_tangents, shaped, alone)
        groups.setdefault((kind, unit), []).append(painted)
    return [_part(group, unit) for (_, unit), group in groups.items()]


def _probes(parts: list[MeshPart], joints: Array, binds: Array) -> Array:
    drawn = [np.flatnonzero(np.bincount(part.triangles.ravel())) for part in parts]
    stride = sum(map(len, drawn)) // PROBES + 1
    vertices = np.concatenate(
        [part.vertices[rows[::stride]] for part, rows in zip(parts, drawn, strict=True)]
    )
    strongest = JOINTS.start + vertices[:, WEIGHTS].argmax(axis=1)
    bones = vertices[np.arange(len(vertices)), strongest].astype(int)
    places = np.einsum("vij,vj->vi", binds[bones, :, :3], vertices[:, mesh.POSITION])
    return np.column_stack([joints[bones], places + binds[bones, :, 3]])


def body_of(skeleton: Skeleton) -> Body:
    if (known := _bodies.get(skeleton.fingerprint)) is not None:
        return known
    skinned = meshes.read(skeleton.model) if skeleton.model else None
    if skeleton.model and skinned and skinned.surfaces:
        parts, joints, binds = _parts(skeleton.model, skinned), skinned.joints, skinned.binds
    else:
        shape, joints = mannequin.carve(skeleton), np.arange(len(skeleton.names))
        parts, binds = (
            [MeshPart(mesh.with_four_joints(shape.vertices), shape.triangles)],
            _rigid_binds(skeleton),
        )

    anatomy, radii = skeleton.anatomy, {0: 0.6}
    if anatomy:
        feet = [point for point in contacts.foot_points(anatomy) if point < len(skeleton.names)]
        feet += [joint for joints_ in anatomy.followers.values() for joint in joints_]
        radii = {anatomy.pelvis: 0.6} | dict.fromkeys(feet, 0.175)
    reach = anatomy.leg_length if anatomy else skeleton.size / 2
    spots = np.array(
        [(len(joints) + index, share * reach) for index, share in enumerate(radii.values())]
    )
    probes = _probes(parts, joints, binds)
    joints = np.append(joints, list(radii)).astype(np.int32)
    binds = np.concatenate([binds, np.tile(np.eye(3, 4), (len(radii), 1, 1))]).astype(np.float32)
    scaling = skinned.scaling if skinned else None
    return _shared(
        skeleton.fingerprint,
        parts,
        joints,
        binds,
        spots[spots[:, 1] > 0],
        probes,
        _stretching(skeleton, scaling, joints, binds) if scaling else None,
        expressions.face_of(skeleton),
    )


def without(body: Body, nodes: Collection[int]) -> Body:
    """The body less some of its model's mesh nodes, with which it shares its large arrays.

    If that leaves nothing, it has one part with no triangles, and keeps its probes.
    """
    if not nodes:
        return body
    key = body.key + repr(sorted(nodes)).encode()
    if (known := _bodies.get(key)) is not None:
        return known
    parts = [part.without(nodes) for part in body.parts]
    shown = [part for part in parts if len(part.triangles)]
    probes = _probes(shown, body.joints, body.binds) if shown else body.probes
    left = replace(body, key=key, parts=shown or parts[:1], probes=probes, hidden=(*sorted(nodes),))
    return _bodies.setdefault(key, left)


def probe(body: Body, positions: Array, turns: Array) -> Array:
    """Where some of its vertices are (poses, n, 3), in poses given as world transforms."""
    joints = body.probes[:, 0].astype(int)
    axes = quaternions.to_matrix(turns)[:, joints]
    return positions[:, joints] + np.einsum("fvij,vj->fvi", axes, body.probes[:, 1:])
