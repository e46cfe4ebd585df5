"""A glTF node tree and its transforms, as 4×4 matrices in the file's own units and axes."""

import numpy as np

from vrcanvas.formats.gltf.asset import Asset, GltfError, Json
from vrcanvas.formats.gltf.limits import MAX_NODES
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions, stretch

LARGEST = 1e18  # in a transform, so that its square fits float32


def compose(translation: Array, rotation: Array, scale: Array) -> Array:
    """Matrices (…, 4, 4)."""
    scale = stretch.invertible(scale)
    shape = np.broadcast_shapes(translation.shape[:-1], rotation.shape[:-1], scale.shape[:-1])
    matrices = np.zeros((*shape, 4, 4))
    matrices[..., :3, :3] = quaternions.to_matrix(rotation) * scale[..., None, :]
    matrices[..., :3, 3], matrices[..., 3, 3] = translation, 1
    return matrices


def decompose(matrices: Array) -> tuple[Array, Array, Array]:
    """Translation, rotation and scale. A mirror goes into the scale of X, and shear is lost."""
    linear = matrices[..., :3, :3]
    scale = np.maximum(np.sqrt((linear * linear).sum(axis=-2)), 1e-30)
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    axes = np.moveaxis(linear / scale[..., None, :], -1, 0)
    return matrices[..., :3, 3], quaternions.from_axes(*axes), scale


def transform_of(node: Json) -> tuple[Array, Array, Array]:
    """Its translation, rotation and scale."""
    if "matrix" in node:
        return decompose(np.array(node["matrix"], float).reshape(4, 4).T)
    rotation = np.array(node.get("rotation", (0, 0, 0, 1)), float).reshape(4)
    translation, scale = node.get("translation", (0, 0, 0)), node.get("scale", (1, 1, 1))
    turn = quaternions.unit(rotation) if rotation.any() else quaternions.IDENTITY
    return np.array(translation, float).reshape(3), turn, np.array(scale, float).reshape(3)


def _transforms(nodes: list[Json]) -> tuple[Array, Array, Array]:
    """As `transform_of`, for all nodes at once."""
    translations, rotations, scales = (
        np.array([rest if "matrix" in node else node.get(path, rest) for node in nodes], float)
        for path, rest in (
            ("translation", (0, 0, 0)),
            ("rotation", (0, 0, 0, 1)),
            ("scale", (1, 1, 1)),
        )
    )
    translations, scales = translations.reshape(len(nodes), 3), scales.reshape(len(nodes), 3)
    rotations = rotations.reshape(len(nodes), 4)
    is_a_turn = rotations.any(axis=1, keepdims=True)
    rotations = np.where(is_a_turn, quaternions.unit(rotations), quaternions.IDENTITY)
    for index, node in enumerate(nodes):
        if "matrix" in node:
            translations[index], rotations[index], scales[index] = transform_of(node)
    return translations, rotations, scales


class Tree:
    """The hierarchy of a file's nodes, and where they are at rest."""

    def __init__(self, asset: Asset) -> None:
        self.nodes = nodes = asset.all("nodes")
        if not 0 < len(nodes) <= MAX_NODES:
            raise GltfError(f"it has {len(nodes)} nodes, and vrcanvas reads 1 to {MAX_NODES:,}")
        self.parents = [-1] * len(nodes)
        for index, node in enumerate(nodes):
            for child in node.get("children", ()):
                asset.item("nodes", child)
                if self.parents[child] >= 0:
                    raise GltfError(
                        f"node {self.name(child)} has two parents, or its hierarchy is cyclic"
                    )
                self.parents[child] = index
        self.order = self.below([index for index, parent in enumerate(self.parents) if parent < 0])
        if stranded := set(range(len(nodes))) - set(self.order):
            raise GltfError(f"the hierarchy is cyclic at node {self.name(min(stranded))}")
        self.translations, self.rotations, self.scales = _transforms(nodes)
        self.rest = self.world(compose(self.translations, self.rotations, self.scales))
        if not (np.abs(self.rest) < LARGEST).all():
            raise GltfError("a node's transform holds NaN, infinity or a number near it")
        for scene in asset.all("scenes"):
            for node in scene.get("nodes", ()):
                asset.item("nodes", node)
        scenes = asset.all("scenes") and asset.item("scenes", asset.json.get("scene", 0))
        tops = {self.ancestry(top)[-1] for top in (scenes or {}).get("nodes", ())}
        self.shown = self.below(sorted(tops)) if tops else self.order

    def name(self, node: int) -> str:
        return " ".join(str(self.nodes[node].get("name") or f"node{node}").split()) or f"node{node}"

    def below(self, tops: list[int]) -> list[int]:
        """Nodes and all under them, depth first."""
        order, waiting = [], tops[::-1]
        while waiting:
            order.append(waiting.pop())
            waiting += self.nodes[order[-1]].get("children", [])[::-1]
        return order

    def ancestry(self, node: int) -> list[int]:
        """The node, its parent, and so on."""
        line = [node]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line

    def world(self, local: Array) -> Array:
        """From local matrices (nodes, …, 4, 4)."""
        world = local.copy()
        for node in self.order:
            if self.parents[node] >= 0:
                world[node] = world[self.parents[node]] @ local[node]
        return world
