"""A model's surfaces, ready to be skinned by a skeleton's joints."""

import functools
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import morph_targets, rig
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.nodes import Tree, compose, decompose
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import Model, MorphChannel, Skeleton
from vrcanvas.motion.stretch import Scaling

CLAY = (0.6, 0.6, 0.6, 1.0)  # the colour of a surface that has none
_TO_OURS = np.eye(4)
_TO_OURS[:3, :3] = rig.TO_OURS


class Surface(NamedTuple):
    """A triangle mesh with one material, and the bones that move each vertex."""

    positions: Array  # (n, 3), in the frame that its bones' binds take them from
    normals: Array
    uvs: Array  # (n, 2 × sets)
    colours: Array  # (n, 4), linear; its material's colour multiplies them
    bones: Array  # (n, 4)
    weights: Array
    triangles: Array  # (m, 3)
    material: int | None = None  # its number in the file
    tangents: Array | None = None  # (n, 4): a direction, and 1 or -1 for its handedness
    shapes: morph_targets.Morphs | None = None
    first_morph: int = 0  # which weights them
    node: int = -1  # the file's node whose mesh it is part of


class Skinned(NamedTuple):
    """A model's surfaces, and how their bones attach to a skeleton's joints."""

    surfaces: list[Surface]
    joints: Array  # (bones,): the joint of each
    binds: Array  # (bones, 3, 4): from a vertex to that joint's frame
    scaling: Scaling | None  # None if no pose can stretch it


def shape_weights(asset: Asset, node: int) -> list[float]:
    """The resting weight of each morph target of a node's mesh."""
    fields = asset.item("nodes", node)
    mesh = asset.item("meshes", fields["mesh"]) if "mesh" in fields else {"primitives": []}
    count = max((len(part.get("targets", ())) for part in mesh["primitives"]), default=0)
    weights = list(fields.get("weights") or mesh.get("weights") or ())
    return [float(weight) for weight in (weights + [0] * count)[:count]]


def _triangles(asset: Asset, primitive: Json, count: int) -> Array:
    order = asset.raw(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(count)
    mode, steps = primitive.get("mode", 4), np.arange(max(len(order) - 2, 0))
    if mode == 5:  # a strip
        return order[np.column_stack([steps, steps + 1 + steps % 2, steps + 2 - steps % 2])]
    if mode == 6:  # a fan
        return order[np.column_stack([steps + 1, steps + 2, 0 * steps])]
    return order[: len(order) // 3 * 3 if mode == 4 else 0].reshape(-1, 3)


def _uv_sets(columns: dict[str, Array]) -> Array:
    sets: list[Array] = []
    while (name := f"TEXCOORD_{len(sets)}") in columns:
        sets.append(columns[name].clip(-1e6, 1e6))
    return np.hstack(sets or [columns["POSITION"][:, :0]])


class _Reader:
    def __init__(
        self, glb: bytes, nodes: tuple[int, ...], shapes: tuple[MorphChannel, ...]
    ) -> None:
        """Its binds lead to joints' frames in the file's units."""
        self._asset, self._shapes = Asset(glb), shapes
        self._tree = Tree(self._asset)
        self.rig = rig.NodeRig(self._tree, nodes, 1.0)
        places, turns, _ = decompose(rig.of_joints(self._tree.rest, nodes))
        self._into_joints = _TO_OURS @ np.linalg.inv(compose(places, turns, np.ones(3)))
        self.surfaces: list[Surface] = []
        self.bones: list[tuple[int, Array]] = []
        for node in self._tree.shown:
            if "mesh" in self._tree.nodes[node]:
                self._add(node)

    def _bone(self, node: int, bind: Array) -> None:
        """A node that is no joint is carried by the nearest above it that is."""
        line = self._tree.ancestry(node)
        joint = next((self.rig.joint_of[above] for above in line if above in self.rig.joint_of), 0)
        self.bones.append((joint, (self._into_joints[joint] @ self._tree.rest[node] @ bind)[:3]))

    def _add(self, node: int) -> None:
        asset, fields, first = self._asset, self._tree.nodes[node], len(self.bones)
        skin: Json = asset.item("skins", fields["skin"]) if "skin" in fields else {"joints": [node]}
        binds = np.tile(np.eye(4), (len(skin["joints"]), 1, 1))
        if "inverseBindMatrices" in skin:
            binds = asset.numbers(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        for joint, bind in zip(skin["joints"], binds, strict=True):
            self._bone(joint, bind)
        for primitive in asset.item("meshes", fields["mesh"])["primitives"]:
            surface = self._surface(node, primitive, "skin" in fields)
            if np.linalg.det(self.bones[first][1][:, :3]) < 0:  # a mirror turns faces inside out
                surface = surface._replace(triangles=surface.triangles[:, ::-1])
            if len(surface.triangles):
                self.surfaces.append(surface._replace(bones=surface.bones + first, node=node))

    def _surface(self, node: int, primitive: Json, skinned: bool) -> Surface:
        asset = self._asset
        columns = {
            name: asset.numbers(index)
            for name, index in primitive["attributes"].items()
            if not name.startswith("_")  # a custom attribute is only carried along
        }
        count = len(columns["POSITION"])
        triangles: Array = _triangles(asset, primitive, count).astype(np.uint32)
        if "NORMAL" in columns:  # primitives may share one table of vertices, and use a part each
            is_used = np.bincount(triangles.ravel(), minlength=count) > 0
            rows, corners = np.flatnonzero(is_used), (np.cumsum(is_used) - 1).take(triangles)
        else:  # then faces are flat, and share no vertices
            rows, corners = triangles.ravel(), np.arange(triangles.size)
        triangles = corners.astype(np.uint32).reshape(-1, 3)
        columns = {name: values.take(rows, axis=0) for name, values in columns.items()}
        if "NORMAL" not in columns:
            a, b, c = columns["POSITION"].reshape(-1, 3, 3).swapaxes(0, 1)
            columns["NORMAL"] = np.repeat(unit(np.cross(b - a, c - a)), 3, axis=0)
        is_bare = "material" not in primitive and "COLOR_0" not in columns
        colours = np.full((len(rows), 4), CLAY if is_bare else 1.0, np.float32)
        if "COLOR_0" in columns:
            colours[:, : columns["COLOR_0"].shape[1]] = columns["COLOR_0"]
        tangents = columns.get("TANGENT") if "NORMAL" in primitive["attributes"] else None
        bones, weights = (
            _strongest(columns)
            if skinned
            else (np.zeros((len(rows), 4)), np.eye(4)[[0] * len(rows)])
        )
        surface = Surface(
            columns["POSITION"],
            columns["NORMAL"],
            _uv_sets(columns),
            colours,
            bones,
            weights,
            triangles,
            primitive.get("material"),
            tangents if tangents is not None and tangents.shape[1] == 4 else None,
        )
        return self._shaped(surface, node, primitive.get("targets", []), rows)

    def _shaped(self, surface: Surface, node: int, targets: list[Json], rows: Array) -> Surface:
        """Its resting weights are built in, since morphs are changes from those."""
        if not targets:
            return surface
        shapes = morph_targets.read(self._asset, targets, rows)
        resting = shapes.moves(np.array(shape_weights(self._asset, node)))
        first = [morph[1:3] for morph in self._shapes].index(("shape", node))
        positions, normals = surface.positions + resting[:, 0], surface.normals + resting[:, 1]
        return surface._replace(
            positions=positions, normals=normals, shapes=shapes, first_morph=first
        )


def _strongest(columns: dict[str, Array]) -> tuple[Array, Array]:
    """Four joints for each vertex, the strongest first, and their weights."""
    bones, weights = (
        np.hstack([columns[n] for n in sorted(columns) if n.startswith(kind)])
        for kind in ("JOINTS", "WEIGHTS")
    )
    if (weights[:, 1:] > weights[:, :-1]).any():  # most exporters have sorted them
        order = np.argsort(-weights, axis=1, kind="stable")
        bones, weights = (np.take_along_axis(table, order, axis=1) for table in (bones, weights))
    weights = weights[:, :4]
    return np.ascontiguousarray(bones[:, :4]), weights / np.einsum("vb->v", weights)[:, None]


_reader = functools.lru_cache(maxsize=1)(_Reader)  # loading asks several times, at several sizes


def read(model: Model) -> Skinned:
    reader = _reader(model.glb, model.nodes, tuple(d for d in model.morphs if d.kind == "shape"))
    joints = np.array([joint for joint, _ in reader.bones], np.int32)
    binds = np.array([bind for _, bind in reader.bones], np.float32).reshape(-1, 3, 4)
    binds *= model.metres_per_unit
    stretches = reader.rig.is_uneven or any(morph.kind == "scale" for morph in model.morphs)
    return Skinned(reader.surfaces, joints, binds, reader.rig.scaling if stretches else None)


def at_rest(skinned: Skinned, skeleton: Skeleton) -> list[Surface]:
    """Its surfaces with their positions and directions in the world, in the rest pose."""
    places = skeleton.rest_points[: len(skeleton.names)]
    matrices = compose(places, skeleton.rest_turns, np.ones(3))[skinned.joints, :3]
    binds = np.concatenate(
        [skinned.binds, np.tile((0, 0, 0, 1), (len(skinned.binds), 1, 1))], axis=1
    )
    matrices, posed = matrices @ binds, []
    for surface in skinned.surfaces:
        positions, normals = np.zeros((2, len(surface.positions), 3))
        tangents = None if surface.tangents is None else surface.tangents.copy()
        for part in rig.batches(len(positions), surface.bones.shape[1]):
            bones = matrices[surface.bones[part].astype(int)]
            skin = np.einsum("vb,vbij->vij", surface.weights[part], bones)
            positions[part] = np.einsum("vij,vj->vi", skin[..., :3], surface.positions[part])
            positions[part] += skin[..., 3]
            normals[part] = unit(np.einsum("vij,vj->vi", skin[..., :3], surface.normals[part]))
            if tangents is not None:
                tangents[part, :3] = unit(
                    np.einsum("vij,vj->vi", skin[..., :3], tangents[part, :3])
                )
                tangents[part, 3] *= np.where(np.linalg.det(skin[..., :3]) < 0, -1, 1)
        posed.append(surface._replace(positions=positions, normals=normals, tangents=tangents))
    return posed


def extent(skeleton: Skeleton) -> Array:
    """The size of its model at rest along each axis, or of its joints if there is no mesh."""
    surfaces = at_rest(read(skeleton.model), skeleton) if skeleton.model else []
    return np.ptp(np.concatenate([s.positions for s in surfaces] or [skeleton.rest_points]), axis=0)
