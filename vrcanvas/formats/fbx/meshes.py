"""FBX meshes as glTF's, with their skins and morph targets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx import deformers, limits
from vrcanvas.formats.fbx.deformers import BlendChannel, FbxSkin
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.geometry import FbxGeometry
from vrcanvas.formats.fbx.hierarchy import Hierarchy, geometry_of
from vrcanvas.formats.fbx.limits import Allowance, FbxError
from vrcanvas.formats.fbx.materials import GltfLook, Materials
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.formats.fbx.transforms import geometric, shift
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder, bounds, bytes_of
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

_FLOAT, _UNSIGNED_INT = 5126, 5125


class _Shape(NamedTuple):
    """A blend shape, in the mesh's final units."""

    points: Array  # (n,) that it moves
    changes: dict[str, Array]  # (n, 3), by glTF's name for the attribute


def _linear(colours: Array) -> Array:
    """From sRGB."""
    return np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)


def _shape(element: Element, point_count: int, matrix: Array, normal_matrix: Array) -> _Shape:
    points, moves = element.integers("Indexes"), element.numbers("Vertices", 3)
    if len(points) != len(moves):
        raise FbxError("a blend shape has more or fewer moves than points")
    exists = (points >= 0) & (points < point_count)
    changes = {"POSITION": moves[exists] @ matrix[:3, :3].T}
    table = element.find("Normals")
    turns = table.array(float) if table else np.zeros(0)
    if turns.size == moves.size and 0 < np.abs(turns).max(initial=0) <= 2:
        changes["NORMAL"] = turns.reshape(-1, 3)[exists] @ normal_matrix.T
    return _Shape(points[exists], changes)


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
        """`origins` and `world` are the nodes' rotation pivots and matrices, in the file's units."""
        self._builder, self._materials, self._hierarchy = builder, materials, hierarchy
        self._origins, self._world = origins, world
        self._to_metres = np.diag([metres, metres, metres, 1])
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
        elements = [shape for channel in channels for shape in channel.shapes]
        self._shape_corners.spend(len(elements) * len(geometry.point_of))
        skin, matrix = deformers.skin_of(model, len(geometry.points)), geometric(model)
        if skin is None:
            matrix = shift(-self._origins[node]) @ matrix
        else:
            skin = self._with_loose_points(skin, model, geometry)
        normal_matrix = np.linalg.inv(matrix[:3, :3]).T
        matrix = self._to_metres @ matrix
        shapes = [_shape(shape, len(geometry.points), matrix, normal_matrix) for shape in elements]
        primitives = [
            self._primitive(geometry, triangles, look, (matrix, normal_matrix), skin, shapes)
            for triangles, look in self._by_material(model, geometry)
        ]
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
        if not is_loose[geometry.point_of[geometry.triangles]].any():
            return skin
        if model not in skin.bones:
            skin = skin._replace(bones=[*skin.bones, model], binds=[*skin.binds, np.eye(4)])
        skin.joints[is_loose, 0], skin.weights[is_loose, 0] = skin.bones.index(model), 1
        return skin

    def _skin(self, skin: FbxSkin, node: int) -> int:
        joints = [self._hierarchy.number_of[bone] for bone in skin.bones]
        mesh_to_world = self._world[node] @ shift(-self._origins[node])
        binds = np.array(
            [
                np.linalg.inv(self._world[joint]) @ mesh_to_world
                if bind is None
                else shift(-self._origins[joint]) @ bind
                for joint, bind in zip(joints, skin.binds, strict=True)
            ]
        )
        binds[:, :3, 3] *= self._to_metres[0, 0]
        accessor = self._builder.accessor(binds.swapaxes(1, 2).reshape(-1, 16))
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
        for slot in np.flatnonzero(np.bincount(slots)):
            texture, material = divmod(int(slot), len(materials))
            look = self._materials.look(materials[material], [None, *textures][texture])
            yield geometry.triangles[slots == slot], look

    def _primitive(
        self,
        geometry: FbxGeometry,
        triangles: Array,
        look: GltfLook | None,
        matrices: tuple[Array, Array],
        skin: FbxSkin | None,
        shapes: list[_Shape],
    ) -> Json:
        matrix, normal_matrix = matrices
        layers = {"NORMAL": geometry.normals}
        # With no texture they are kept all the same, for one that is added after an export.
        for number, name in enumerate((look.uv_sets if look else None) or [""]):
            uvs = geometry.uvs(name)
            if uvs is None and look and look.uv_sets:
                uvs = np.zeros((len(geometry.point_of), 2), np.float32)
            layers[f"TEXCOORD_{number}"] = uvs
        # Beside a texture, vertex colours are a game shader's masks, and no editor shows them.
        if not (look and look.has_base_texture):
            layers["COLOR_0"] = geometry.colours
        present = {name: layer for name, layer in layers.items() if layer is not None}
        corners, triangles = geometry.vertices(triangles, list(present.values()))
        points = geometry.point_of[corners]

        columns = {
            "POSITION": geometry.points.take(points, axis=0) @ matrix[:3, :3].T + matrix[:3, 3]
        }
        for name, layer in present.items():
            values = layer.take(corners, axis=0)
            if name == "NORMAL":
                columns[name] = unit(values @ normal_matrix.T)
            else:
                columns[name] = _linear(values) if name == "COLOR_0" else values * (1, -1) + (0, 1)
        for first in range(0, skin.joints.shape[1], 4) if skin else ():
            assert skin
            columns[f"JOINTS_{first // 4}"] = skin.joints[:, first : first + 4].take(points, axis=0)
            columns[f"WEIGHTS_{first // 4}"] = skin.weights[:, first : first + 4].take(
                points, axis=0
            )
        if np.linalg.det(matrix) < 0:  # a mirror turns faces inside out
            triangles = triangles[:, ::-1]
        kind = "<u2" if len(points) < 2**16 else "<u4"
        fields: Json = {
            "attributes": {
                name: self._builder.accessor(values, VERTICES, name == "POSITION")
                for name, values in columns.items()
            },
            "indices": self._builder.accessor(triangles.astype(kind).reshape(-1, 1), INDICES),
        }
        if shapes:
            count = len(geometry.points)
            fields["targets"] = [self._target(shape, points, count, columns) for shape in shapes]
        return fields | ({"material": look.index} if look else {})

    def _target(self, shape: _Shape, points: Array, point_count: int, columns: Json) -> Json:
        """Sparse accessors, since a shape moves few of a body's vertices."""
        row_of_point = np.full(point_count, -1, np.int32)
        row_of_point[shape.points] = np.arange(len(shape.points))
        rows = row_of_point[points]
        moved, builder, target = np.flatnonzero(rows >= 0).astype("<u4"), self._builder, {}
        for name in [name for name in shape.changes if name in columns]:
            values = shape.changes[name][rows[moved]].astype("<f4")
            accessor: Json = {"componentType": _FLOAT, "count": len(points), "type": "VEC3"}
            if len(moved):
                indices = {
                    "bufferView": builder.view(bytes_of(moved)),
                    "componentType": _UNSIGNED_INT,
                }
                stored = {"bufferView": builder.view(bytes_of(values))}
                accessor["sparse"] = {"count": len(moved), "indices": indices, "values": stored}
            if name == "POSITION":
                unmoved = np.zeros((int(len(moved) < len(points)), 3))
                accessor |= bounds(np.vstack([values, unmoved]))
            target[name] = builder.add("accessors", accessor)
        return target
