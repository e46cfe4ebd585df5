"""FBX meshes as glTF's, with their skins and morph targets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx import deformers, limits, vertices
from vrcanvas.formats.fbx.deformers import BlendChannel, FbxSkin
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.geometry import FbxGeometry
from vrcanvas.formats.fbx.hierarchy import Hierarchy, geometry_of
from vrcanvas.formats.fbx.limits import Allowance, FbxError, as_float32
from vrcanvas.formats.fbx.materials import GltfLook, Materials
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.formats.fbx.transforms import geometric, shift
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder, bytes_of
from vrcanvas.kernels import Array

_FLOAT, _UNSIGNED_INT = 5126, 5125


class _Shape(NamedTuple):
    """A blend shape, in the mesh's final units."""

    row_of: Array  # (points,): each one's row in the changes, or −1
    changes: dict[str, Array]  # (n, 3) float32, by glTF's name for the attribute


class _Placed(NamedTuple):
    """A mesh in metres, about its node's origin."""

    geometry: FbxGeometry
    positions: Array  # (points, 3) float32
    normal_matrix: Array  # for row vectors
    is_mirrored: bool
    skin: FbxSkin | None
    shapes: list[_Shape]


def _linear(colours: Array) -> Array:
    """From sRGB."""
    return np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4).clip(
        0, 1
    )


def _unit(normals: Array) -> Array:
    """One of no length points up, since glTF allows none."""
    lengths = np.sqrt(np.einsum("na,na->n", normals, normals))
    is_void = ~(lengths > 1e-12) | np.isinf(lengths)
    normals[is_void], lengths[is_void] = (0, 1, 0), 1
    return normals / lengths[:, None]


def _bounds(values: Array) -> Json:
    """Of (n, 3), which numpy reduces far quicker axis by axis."""
    axes = np.ascontiguousarray(values.T)
    return {"min": axes.min(axis=1).tolist(), "max": axes.max(axis=1).tolist()}


def _shape(
    element: Element, mask: Array | None, point_count: int, matrix: Array, normal_matrix: Array
) -> _Shape:
    points, moves = element.integers("Indexes"), element.numbers("Vertices", 3)
    if len(points) != len(moves):
        raise FbxError("a blend shape has more or fewer moves than points")
    if mask is not None and len(mask) == len(moves):
        moves = moves * mask
    changes = {"POSITION": as_float32(moves @ matrix[:3, :3].T)}
    table = element.find("Normals")
    turns = table.array(float) if table else np.zeros(0)
    if turns.size == moves.size and 0 < np.abs(turns).max(initial=0) <= 2:
        changes["NORMAL"] = turns.reshape(-1, 3).astype(np.float32) @ normal_matrix
    rows = np.flatnonzero((points >= 0) & (points < point_count))
    row_of = np.full(point_count, -1, np.int32)
    row_of[points[rows]] = rows
    return _Shape(row_of, changes)


class Meshes:
    """Adds the meshes of nodes to a GLB, in metres."""

    def __init__(
        self,
        builder: Builder,
        materials: Materials,
        hierarchy: Hierarchy,
        origins: Array,
        world: Array,
        metres: float,
    ) -> None:
        """`origins` and `world` are the nodes' pivots and matrices, in the file's units."""
        self._builder, self._materials, self._hierarchy = builder, materials, hierarchy
        self._origins, self._world = origins, world
        self._metres = metres
        self._corners = Allowance(limits.MAX_CORNERS, "corners of polygons")
        self._shape_corners = Allowance(limits.MAX_SHAPE_CORNERS, "blend shapes × their corners")

    def add(self, node: int, channels: list[BlendChannel]) -> Json:
        """The fields that the node gains, which are none if its mesh has no faces."""
        model = self._hierarchy.models[node]
        mesh = geometry_of(model)
        assert mesh
        geometry = FbxGeometry(mesh, model.name, self._corners)
        if not len(geometry.triangles):
            return {}
        elements = [(shape, channel.mask) for channel in channels for shape in channel.shapes]
        self._shape_corners.spend(len(elements) * geometry.size)
        skin = deformers.skin_of(self._hierarchy.clusters[node], len(geometry.points))
        matrix = geometric(model)
        if skin is None:
            matrix = shift(-self._origins[node]) @ matrix
        else:
            skin = self._with_loose_points(skin, model, geometry)
        normal_matrix = np.linalg.inv(matrix[:3, :3])
        normal_matrix = (normal_matrix / np.linalg.norm(normal_matrix[0])).astype(np.float32)
        matrix = matrix[:3] * self._metres
        placed = _Placed(
            geometry,
            as_float32(geometry.points @ matrix[:, :3].T + matrix[:, 3]),
            normal_matrix,
            np.linalg.det(normal_matrix) < 0,
            skin,
            [_shape(*shape, len(geometry.points), matrix, normal_matrix) for shape in elements],
        )
        primitives = [self._primitive(placed, *part) for part in self._by_material(model, geometry)]
        fields: Json = {"name": model.name, "primitives": primitives}
        if channels:
            resting = [channel.weights(np.array([channel.resting]))[0] for channel in channels]
            names = [name for channel in channels for name in channel.target_names()]
            fields |= {"weights": np.hstack(resting).tolist(), "extras": {"targetNames": names}}
        gained = {"mesh": self._builder.add("meshes", fields)}
        return gained | ({"skin": self._skin(skin, node)} if skin else {})

    def _with_loose_points(self, skin: FbxSkin, model: FbxObject, geometry: FbxGeometry) -> FbxSkin:
        """A point that no bone moves stays with its mesh's node."""
        is_loose = skin.weights[:, 0] == 0
        if not is_loose.any() or not is_loose[geometry.point_of[geometry.triangles]].any():
            return skin
        if model not in skin.bones:
            binds, are_known = np.vstack([skin.binds, [np.eye(4)]]), np.append(skin.are_known, True)
            skin = skin._replace(bones=[*skin.bones, model], binds=binds, are_known=are_known)
        skin.joints[is_loose, 0], skin.weights[is_loose, 0] = skin.bones.index(model), 1
        return skin

    def _skin(self, skin: FbxSkin, node: int) -> int:
        joints = [self._hierarchy.number_of[bone] for bone in skin.bones]
        binds = shift(-self._origins[joints]) @ skin.binds
        for bone in np.flatnonzero(~skin.are_known):  # it is taken to be where it was bound
            mesh_to_world = self._world[node] @ shift(-self._origins[node])
            binds[bone, :3] = np.linalg.solve(self._world[joints[bone]], mesh_to_world)[:3]
        binds[:, :3, 3] *= self._metres
        accessor = self._builder.accessor(as_float32(binds.swapaxes(1, 2).reshape(-1, 16)))
        return self._builder.add("skins", {"joints": joints, "inverseBindMatrices": accessor})

    def _by_material(
        self, model: FbxObject, geometry: FbxGeometry
    ) -> Iterator[tuple[Array, GltfLook | None]]:
        materials, textures = model.inputs("Material"), model.inputs("Texture")
        if not materials:
            yield geometry.triangles, None
            return
        slots = geometry.slots("LayerElementMaterial", "Materials").clip(0, len(materials) - 1)
        if textures:  # which a node has in version 6; −1 stands for none
            numbers = geometry.slots("LayerElementTexture", "TextureId")
            slots += len(materials) * (numbers.clip(-1, len(textures) - 1) + 1)
        if len(used := np.unique(slots)) > limits.MAX_MATERIALS:
            raise FbxError(f"'{model.name}' has over {limits.MAX_MATERIALS:,} materials, the limit")
        for slot in used:
            texture, material = divmod(int(slot), len(materials))
            look = self._materials.look(materials[material], [None, *textures][texture])
            yield geometry.triangles.compress(slots == slot, axis=0), look

    def _primitive(self, placed: _Placed, triangles: Array, look: GltfLook | None) -> Json:
        geometry, builder, layers = placed.geometry, self._builder, _layers(placed.geometry, look)
        if placed.is_mirrored:  # which would turn its faces inside out
            triangles = triangles[:, ::-1]
        corners, indices = vertices.merged(
            triangles.ravel(),
            geometry.point_of,
            geometry.side_by_side(layers),
            len(geometry.points),
        )
        points = geometry.point_of[corners]
        columns = {"POSITION": placed.positions.take(points, axis=0)}
        for name, layer in layers.items():
            columns[name] = values = layer.take(corners, axis=0)
            if name == "NORMAL":
                columns[name] = _unit(values @ placed.normal_matrix)
            elif name == "COLOR_0":
                columns[name] = _linear(values)
            else:
                values[:, 1] = 1 - values[:, 1]  # glTF's V runs downwards
        if skin := placed.skin:
            for name, table in (("JOINTS", skin.joints), ("WEIGHTS", skin.weights)):
                fours = np.hsplit(table.take(points, axis=0), table.shape[1] // 4)
                columns |= {f"{name}_{number}": four for number, four in enumerate(fours)}

        attributes = {name: builder.accessor(values, VERTICES) for name, values in columns.items()}
        builder.json["accessors"][attributes["POSITION"]] |= _bounds(columns["POSITION"])
        indices = indices.astype("<u2") if len(points) < 2**16 else indices
        fields = {"attributes": attributes, "indices": builder.accessor(indices[:, None], INDICES)}
        if placed.shapes:
            fields["targets"] = [self._target(shape, points, attributes) for shape in placed.shapes]
        return fields | ({"material": look.material} if look else {})

    def _target(self, shape: _Shape, points: Array, attributes: Json) -> Json:
        """Sparse accessors, since a shape moves few of a body's vertices."""
        rows, builder, target = shape.row_of[points], self._builder, {}
        moved = np.flatnonzero(rows >= 0).astype("<u4")
        for name in [name for name in shape.changes if name in attributes]:
            accessor: Json = {"componentType": _FLOAT, "count": len(points), "type": "VEC3"}
            extremes = {"min": [0, 0, 0], "max": [0, 0, 0]}
            if len(moved):
                values = shape.changes[name].take(rows[moved], axis=0)
                indices = {
                    "bufferView": builder.view(bytes_of(moved)),
                    "componentType": _UNSIGNED_INT,
                }
                stored = {"bufferView": builder.view(bytes_of(values))}
                accessor["sparse"] = {"count": len(moved), "indices": indices, "values": stored}
                extremes = _bounds(
                    values if len(moved) == len(points) else np.vstack([values, [0, 0, 0]])
                )
            target[name] = builder.add(
                "accessors", accessor | (extremes if name == "POSITION" else {})
            )
        return target


def _layers(geometry: FbxGeometry, look: GltfLook | None) -> dict[str, Array]:
    """The values at a mesh's corners that a material needs, by glTF's names."""
    layers = {"NORMAL": geometry.normals}
    # With no texture the first UVs are kept all the same, for one that is added after an export.
    for number, name in enumerate((look.uv_sets if look else None) or [""]):
        uvs = geometry.uvs(name)
        if uvs is None and look and look.uv_sets:
            uvs = geometry.no_uvs
        layers[f"TEXCOORD_{number}"] = uvs
    # Beside a texture, vertex colours are a game shader's masks, and no editor shows them.
    if not (look and look.has_base_texture):
        layers["COLOR_0"] = geometry.colours
    return {name: layer for name, layer in layers.items() if layer is not None}
