"""Make a model out of surfaces: for mannequins, scenery, and meshes that have been given a skin."""

import copy
from collections.abc import Sequence

import numpy as np

from vrcanvas.formats.gltf import references, rig
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.formats.gltf.nodes import decompose
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.quaternions import unit


def _is_plain(surface: Surface) -> bool:
    return bool((surface.colours == surface.colours[0]).all())


def by_colour(surface: Surface) -> list[Surface]:
    """A surface for each of its few colours, since many programs ignore those of vertices."""
    parts, kinds = [], np.unique(surface.colours, axis=0, return_inverse=True)[1].ravel()
    for kind in np.unique(kinds[surface.triangles[:, 0]]):
        of_kind = surface.triangles[kinds[surface.triangles[:, 0]] == kind]
        rows, triangles = np.unique(of_kind, return_inverse=True)
        columns = {name: getattr(surface, name)[rows] for name in Surface._fields[:6]}
        parts.append(Surface(**columns, triangles=triangles.reshape(-1, 3)))
    return parts


def _material(builder: Builder, surface: Surface) -> int:
    look: Json = {"metallicFactor": 0, "roughnessFactor": 0.6}
    if _is_plain(surface):
        look["baseColorFactor"] = surface.colours[0].clip(0, 1).tolist()
    return builder.add("materials", {"pbrMetallicRoughness": look, "doubleSided": False})


def _copy_materials(builder: Builder, source: Asset) -> None:
    """With all that they refer to, under the same numbers."""
    for kind in ("materials", "textures", "samplers", "images"):
        for index, item in enumerate(copy.deepcopy(source.all(kind))):
            if kind == "images":
                item["bufferView"] = builder.view(source.image(index))
            builder.add(kind, item)
    if used := references.extensions_in(builder.json):
        builder.json["extensionsUsed"] = sorted(used)
    if required := used.intersection(source.json.get("extensionsRequired", ())):
        builder.json["extensionsRequired"] = sorted(required)


def _primitive(builder: Builder, surface: Surface, skinned: bool) -> Json:
    normals = np.where(
        np.abs(surface.normals).sum(axis=1, keepdims=True) > 1e-6, surface.normals, (0, 0, 1)
    )
    columns = {"POSITION": surface.positions @ rig.TO_OURS, "NORMAL": unit(normals) @ rig.TO_OURS}
    has_material = surface.material is not None
    if (surface.colours != 1).any() if has_material else not _is_plain(surface):
        columns["COLOR_0"] = np.clip(surface.colours, 0, 1)
    for first in range(0, surface.uvs.shape[1], 2) if has_material else ():
        columns[f"TEXCOORD_{first // 2}"] = surface.uvs[:, first : first + 2]
    if surface.tangents is not None:
        directions = surface.tangents[:, :3] @ rig.TO_OURS
        columns["TANGENT"] = np.column_stack([directions, surface.tangents[:, 3]])
    if skinned:
        columns |= {"JOINTS_0": surface.bones.astype("<u2"), "WEIGHTS_0": surface.weights}
    return {
        "attributes": {
            name: builder.accessor(v, VERTICES, name == "POSITION") for name, v in columns.items()
        },
        "indices": builder.accessor(surface.triangles.astype("<u4").reshape(-1, 1), INDICES),
        "material": surface.material if has_material else _material(builder, surface),
    }


def glb_of(name: str, surfaces: Sequence[Surface], pose: Clip | None, source: bytes = b"") -> bytes:
    """Surfaces in the world, whose bones are the joints of a skeleton in `pose`, if there is one.

    Its first nodes are those joints, in order. If the surfaces are those of a `source` GLB, it has
    that one's materials, and a mesh for each of its mesh nodes.
    """
    builder, original = Builder(), Asset(source) if source else None
    if original:
        _copy_materials(builder, original)
    if pose:
        skeleton, world = pose.skeleton, rig.to_matrices(pose)[:, 0]
        above = np.linalg.inv(world[skeleton.parents])
        above[0] = np.eye(4)
        for joint, (place, turn, _) in enumerate(zip(*decompose(above @ world), strict=True)):
            children = np.flatnonzero(skeleton.parents == joint).tolist()
            node = {
                "name": skeleton.names[joint],
                "translation": place.tolist(),
                "rotation": turn.tolist(),
            }
            builder.add("nodes", node | ({"children": children} if children else {}))
        binds = builder.accessor(np.linalg.inv(world).swapaxes(1, 2).reshape(-1, 16))
        skin = {"joints": list(range(len(world))), "inverseBindMatrices": binds}
        builder.roots.append(0)
    worn = {"skin": builder.add("skins", skin)} if pose else {}
    for number in dict.fromkeys(surface.node for surface in surfaces):
        own = [_primitive(builder, s, pose is not None) for s in surfaces if s.node == number]
        named = {"name": original.item("nodes", number).get("name", name) if original else name}
        mesh = builder.add("meshes", named | {"primitives": own})
        builder.roots.append(builder.add("nodes", named | {"mesh": mesh} | worn))
    return builder.glb()
