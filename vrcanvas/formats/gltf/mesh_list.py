"""A model's meshes by name, with how high each reaches."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas import files
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Model


class ListedMesh(NamedTuple):
    """One mesh of a model, which can be hidden by itself."""

    node: int
    name: str  # that no other has
    bottom: float  # metres, at rest
    top: float


def _heights(asset: Asset, tree: Tree, node: int, attributes: Json) -> Array:
    """Of a primitive's vertices at rest, in the file's units."""
    points = np.pad(asset.numbers(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
    if "skin" not in tree.nodes[node]:
        return points @ tree.rest[node, 1]
    skin = asset.item("skins", tree.nodes[node]["skin"])
    bones = tree.rest[skin["joints"]]
    if "inverseBindMatrices" in skin:
        binds = asset.numbers(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        bones = bones @ binds[: len(bones)]
    heights = np.zeros(len(points))
    for name in (name for name in attributes if name.startswith("JOINTS_")):
        joints = asset.raw(attributes[name]).astype(int)
        weights = asset.numbers(attributes[name.replace("JOINTS", "WEIGHTS")])
        heights += np.einsum("vb,vbi,vi->v", weights, bones[:, 1][joints], points)
    return heights


def listed(model: Model) -> list[ListedMesh]:
    """Those of the scene that is shown, by name. A node with no name takes its mesh's."""
    asset, found, taken = Asset(model.glb), [], set[str]()
    tree = Tree(asset)
    for node in (node for node in tree.shown if "mesh" in tree.nodes[node]):
        mesh = asset.item("meshes", tree.nodes[node]["mesh"])
        given = " ".join(str(tree.nodes[node].get("name") or mesh.get("name") or "").split())
        taken.add(name := files.unused(files.printable(given) or "mesh", taken))
        parts = [_heights(asset, tree, node, part["attributes"]) for part in mesh["primitives"]]
        if parts:
            heights = np.concatenate(parts) * model.metres_per_unit
            found.append(ListedMesh(node, name, float(heights.min()), float(heights.max())))
    return sorted(found, key=lambda mesh: mesh.name.casefold())


def height(meshes: Sequence[ListedMesh], hidden: Collection[int]) -> float:
    """Metres, of those that show."""
    shown = [mesh for mesh in meshes if mesh.node not in hidden] or meshes
    return max(mesh.top for mesh in shown) - min(mesh.bottom for mesh in shown)
