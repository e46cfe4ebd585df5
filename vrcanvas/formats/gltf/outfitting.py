"""Write a character as it has been dressed: less some meshes, scaled, and carrying props."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import merging, pruning, rig, writer
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.nodes import Tree, compose, decompose
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE, Model


class Accessory(NamedTuple):
    """A prop that is fixed to a joint."""

    name: str
    clip: Clip  # the prop's, which has its model
    joint: int
    matrix: Array  # (4, 4): from its model's coordinates to that joint's frame, in metres
    corners: Array  # (8, 3) of its box, in that frame


class Turnout(NamedTuple):
    """All that has been done to a character's look, as an export needs it."""

    hidden: frozenset[int] = frozenset()  # its model's nodes
    scale: float = 1.0
    in_metres: bool = False  # it goes out at its size on the stage, and not at its file's
    accessories: tuple[Accessory, ...] = ()

    def scale_of_file(self, model: Model | None) -> float:
        """How many times the size of the character's own file it is written at."""
        return self.scale * model.metres_per_unit if self.in_metres and model else self.scale


def _transform(matrix: Array) -> Json:
    """Of a node, for a matrix with no shear."""
    parts = zip(("translation", "rotation", "scale"), decompose(matrix), strict=True)
    return {name: part.tolist() for name, part in parts}


def _from_file(model: Model) -> Array:
    """From its units and axes to ours, (4, 4)."""
    matrix = np.eye(4)
    matrix[:3, :3] = rig.TO_OURS * model.metres_per_unit
    return matrix


def _evened(builder: Builder, parent: int, name: str, matrix: Array) -> tuple[int, Array]:
    """A node cannot shear, so an uneven scale that a joint inherits is undone by one between.

    Returns the node to hang a prop from, and its matrix there.
    """
    turn, scales, _ = np.linalg.svd(matrix[:3, :3])
    if np.ptp(scales) <= rig.UNEVEN * scales.max():
        return parent, matrix
    between = np.eye(4)
    between[:3, :3] = turn * scales
    node = builder.add("nodes", {"name": f"{name} mount"} | _transform(between))
    builder.json["nodes"][parent].setdefault("children", []).append(node)
    return node, np.linalg.inv(between) @ matrix


def add_accessory(
    builder: Builder, character: GltfCharacter, first: int, accessory: Accessory
) -> list[str]:
    """As a child of its joint. `first` is the number of the character's first node.

    Returns what could not be kept, in words.
    """
    model, node = accessory.clip.skeleton.model, character.model.nodes[accessory.joint]
    if node == SCENE:
        return [f"the prop {accessory.name}"]
    assert model
    at_rest = character.tree.rest[node]
    place, turn, _ = decompose(at_rest)
    to_node = np.linalg.inv(at_rest) @ compose(place, turn, np.ones(3))
    matrix = to_node @ np.linalg.inv(_from_file(character.model))
    matrix = matrix @ accessory.matrix @ _from_file(model)
    parent, matrix = _evened(builder, first + node, accessory.name, matrix)

    asset, own_first = Asset(model.glb), builder.count("nodes")
    lost, tree = merging.merge(asset, builder), Tree(asset)
    tops = [own_first + top for top in tree.shown if tree.parents[top] < 0]
    holder = builder.add("nodes", {"name": accessory.name, "children": tops} | _transform(matrix))
    builder.json["nodes"][parent].setdefault("children", []).append(holder)
    return lost


def under_a_scale(builder: Builder, tops: list[int]) -> list[int]:
    """The children of a node that is to scale some nodes.

    Blender makes an armature of the node above a skin's joints, and misplaces whatever hangs from
    the bones of one that is scaled. So a plain node goes between.
    """
    joints = {joint for skin in builder.json.get("skins", ()) for joint in skin["joints"]}
    if joints.isdisjoint(tops):
        return tops
    return [builder.add("nodes", {"name": "Armature", "children": tops})]


def _scale(builder: Builder, character: GltfCharacter, name: str, scale: float) -> None:
    """By one node over all of it, so that its own nodes, keys and vertices stay as they were."""
    tree, joints = character.tree, [node for node in character.model.nodes if node != SCENE]
    tops = {tree.ancestry(node)[-1] for node in (*tree.shown, *joints)}
    # A skinned mesh goes wherever its joints do, and glTF asks that it stay at the top.
    skins = {top for top in tops if tree.nodes[top].keys() & {"skin", "children"} == {"skin"}}
    tops -= skins - set(joints)
    children = under_a_scale(builder, sorted(tops))
    holder = builder.add("nodes", {"name": name, "children": children, "scale": [scale] * 3})
    for scene in builder.json.get("scenes", ()):
        if "nodes" in scene:
            nodes = (holder if node in tops else node for node in scene["nodes"])
            scene["nodes"] = list(dict.fromkeys(nodes))


def of_clips(clips: Sequence[Clip], turnout: Turnout, keys: writer.Keys) -> writer.Written:
    """As `writer.of_clips`."""
    skeleton = clips[0].skeleton
    scale = turnout.scale_of_file(skeleton.model)
    builder, lost = writer.of_clips(clips, keys._replace(tolerance=keys.tolerance / scale))
    if scale != 1 or turnout.accessories:
        character = GltfCharacter(skeleton)
        for accessory in turnout.accessories:
            lost = lost + add_accessory(builder, character, 0, accessory)
        if scale != 1:
            _scale(builder, character, f"{skeleton.space.file or clips[0].name} scale", scale)
    return writer.Written(pruning.without_meshes(builder, turnout.hidden), lost)
