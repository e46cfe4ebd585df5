"""The pose that a character was bound in, which is its rest pose.

A node's own properties hold whichever pose was on the screen when the file was exported.
"""

import numpy as np

from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.hierarchy import Hierarchy, clusters_of
from vrcanvas.formats.fbx.objects import FbxFile
from vrcanvas.formats.fbx.transforms import LocalMotion, Transforms, shift
from vrcanvas.formats.gltf.nodes import decompose
from vrcanvas.kernels import Array

_SAME_TURN = 1e-6  # 1 − cos(half the angle between them); about a sixth of a degree
_SAME_SCALE = 0.02


def matrix_of(element: Element, name: str) -> Array | None:
    """None if it has none, or one that flattens space."""
    rows = element.numbers(name, 4)
    if rows.shape != (4, 4) or not abs(np.linalg.det(rows[:3, :3])) > 1e-30:
        return None
    return np.vstack([rows.T[:3], (0, 0, 0, 1)])


def _recorded(file: FbxFile, hierarchy: Hierarchy) -> list[dict[int, Array]]:
    """World matrices by node: of each skin from the one with the most bones, then of each pose.

    Meshes may have been bound in different places, so only matrices of one table belong together.
    """
    skins = [
        {bone: matrix_of(cluster.element, "TransformLink") for cluster, bone in clusters_of(model)}
        for model in (hierarchy.models[node] for node in hierarchy.meshes)
    ]
    poses = [
        {
            file.by_id.get(entry.value("Node")): matrix_of(entry, "Matrix")
            for entry in pose.element.all("PoseNode")
        }
        for pose in file.all("Pose")
        if pose.subtype == "BindPose"
    ]
    return [
        {
            hierarchy.number_of[model]: matrix
            for model, matrix in table.items()
            if model in hierarchy.number_of and matrix is not None
        }
        for table in sorted(skins, key=len, reverse=True) + sorted(poses, key=len, reverse=True)
    ]


def rest(
    file: FbxFile, hierarchy: Hierarchy, transforms: Transforms, stated: LocalMotion
) -> LocalMotion:
    """The stated pose, with its bones turned and placed as they were bound. Scales are kept."""
    tables, bones = _recorded(file, hierarchy), set(hierarchy.bones)
    translations, rotations = stated.translations.copy(), stated.rotations.copy()
    pose = stated._replace(translations=translations, rotations=rotations)

    def bind(nodes: list[int], matrices: list[Array], parents_matrices: list[Array]) -> bool:
        """Whether any of them turns."""
        origins = np.array([shift(transforms.origins[node]) for node in nodes])
        local = np.linalg.inv(parents_matrices) @ matrices @ origins
        local[:, :3, :3] /= stated.undo[nodes, 0, :, None] * stated.scales[nodes]
        places, turns, growth = decompose(local)
        # If a bone has been resized since, where it was bound says nothing of where it rests.
        is_sound = (np.abs(growth - 1) < _SAME_SCALE).all(axis=1)
        is_turned = 1 - np.abs((turns * rotations[nodes, 0]).sum(axis=1)) > _SAME_TURN
        sound = np.array(nodes)[is_sound]
        translations[sound, 0], rotations[sound, 0] = places[is_sound], turns[is_sound]
        return bool((is_turned & is_sound).any())

    paired: dict[int, tuple[Array, Array]] = {}  # a bone's matrix, and its parent's
    alone: dict[int, Array] = {}
    for table in tables:
        for node in bones.intersection(table).difference(paired):
            parent = hierarchy.parents[node]
            if parent in table:
                paired[node] = table[node], table[parent] @ shift(transforms.origins[parent])
            alone.setdefault(node, table[node])
    if not paired or not bind(list(paired), *map(list, zip(*paired.values(), strict=True))):
        return stated  # if the whole was moved since it was bound, that was meant
    for node in sorted(alone.keys() - paired.keys()):
        parent = hierarchy.parents[node]
        above = transforms.world(pose)[parent] if parent >= 0 else np.eye(4)
        bind([node], [alone[node]], [above])
    return pose
