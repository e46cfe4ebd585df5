"""The pose that a character was bound in, which is its rest pose.

A node's own properties hold whichever pose was on the screen when the file was exported.
"""

import numpy as np

from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.hierarchy import Hierarchy
from vrcanvas.formats.fbx.limits import LARGEST_NUMBER
from vrcanvas.formats.fbx.objects import FbxFile
from vrcanvas.formats.fbx.transforms import LocalMotion, Transforms, shift
from vrcanvas.formats.gltf.nodes import decompose
from vrcanvas.kernels import Array

_SAME_TURN = 1e-6  # 1 − cos(half the angle between them); about a sixth of a degree
_SAME_SCALE = 0.02
_UNDER_THE_FLOOR = 0.15  # of a skeleton's size
_MOST_TOPS = 50  # bones that are placed one by one, which bounds the time


# Where a node's world matrix is stored: an element, and the name of its array. Meshes may have been
# bound in different places, so only the matrices of one table belong together.
_Table = dict[int, tuple[Element, str]]


def matrices_of(stored: list[tuple[Element, str]]) -> tuple[Array, Array]:
    """Matrices (n, 4, 4), and which are sound. One that is missing or flat becomes the identity."""
    matrices = np.zeros((len(stored), 4, 4))
    for matrix, (element, name) in zip(matrices, stored, strict=True):
        if (table := element.find(name)) and len(values := table.array(float)) == 16:
            matrix[:] = values.reshape(4, 4).T
    matrices[~(np.abs(matrices) < LARGEST_NUMBER).all(axis=(1, 2))] = 0
    matrices[:, 3] = 0, 0, 0, 1
    is_sound = np.abs(np.linalg.det(matrices)) > 1e-30
    matrices[~is_sound] = np.eye(4)
    return matrices, is_sound


def _of_skins(hierarchy: Hierarchy) -> list[_Table]:
    tables = [
        {
            hierarchy.number_of[bone]: (cluster.element, "TransformLink")
            for cluster, bone in hierarchy.clusters[mesh]
        }
        for mesh in hierarchy.meshes
    ]
    return sorted(tables, key=len, reverse=True)


def _of_poses(file: FbxFile, hierarchy: Hierarchy) -> list[_Table]:
    tables = [
        {
            hierarchy.number_of[model]: (entry, "Matrix")
            for entry in pose.element.all("PoseNode")
            if (model := file.by_id.get(entry.value("Node"))) in hierarchy.number_of
        }
        for pose in file.all("Pose")
        if pose.subtype == "BindPose"
    ]
    return sorted(tables, key=len, reverse=True)


class _Binder:
    """Puts the bones of a pose where they were bound, a few at a time."""

    def __init__(self, hierarchy: Hierarchy, transforms: Transforms, stated: LocalMotion) -> None:
        self._parents, self._transforms = hierarchy.parents, transforms
        self._waiting = set(hierarchy.bones)
        translations, rotations = stated.translations.copy(), stated.rotations.copy()
        self.pose = stated._replace(translations=translations, rotations=rotations)

    def _world(self, nodes: list[int], stored: list[tuple[Element, str]]) -> tuple[Array, Array]:
        matrices, is_sound = matrices_of(stored)
        return matrices @ shift(self._transforms.origins[nodes]), is_sound

    def _place(self, nodes: list[int], local: Array, is_sound: Array) -> bool:
        """Whether any of them turns."""
        translations, rotations, scales, undo = self.pose
        local[:, :3, :3] /= undo[nodes, 0, :, None] * scales[nodes]
        places, turns, growth = decompose(local)
        # If a bone has been resized since, where it was bound says nothing of where it rests.
        is_sound = is_sound & (np.abs(growth - 1) < _SAME_SCALE).all(axis=1)
        is_turned = 1 - np.abs((turns * rotations[nodes, 0]).sum(axis=1)) > _SAME_TURN
        sound = np.array(nodes)[is_sound]
        translations[sound, 0], rotations[sound, 0] = places[is_sound], turns[is_sound]
        self._waiting.difference_update(nodes)
        return bool((is_turned & is_sound).any())

    def bind_children(self, tables: list[_Table]) -> bool:
        """Those that are in one table with their parents. Returns whether any turns."""
        table_of = {
            node: table
            for table in tables[::-1]
            for node in self._waiting.intersection(table)
            if self._parents[node] in table
        }
        if not table_of:
            return False
        nodes, parents = list(table_of), [self._parents[node] for node in table_of]
        own, is_sound = self._world(nodes, [table[node] for node, table in table_of.items()])
        stored = [table[parent] for parent, table in zip(parents, table_of.values(), strict=True)]
        above, is_sound_above = self._world(parents, stored)
        return self._place(nodes, np.linalg.inv(above) @ own, is_sound & is_sound_above)

    def bind_tops(self, tables: list[_Table]) -> None:
        """The rest, under their parents as those now are."""
        stored = {node: table[node] for table in tables[::-1] for node in table}
        for node in sorted(self._waiting.intersection(stored))[:_MOST_TOPS]:
            own, is_sound = self._world([node], [stored[node]])
            above = np.vstack([self._transforms.world(self.pose), [np.eye(4)]])[self._parents[node]]
            self._place([node], np.linalg.pinv(above) @ own, is_sound)


def rest(
    file: FbxFile, hierarchy: Hierarchy, transforms: Transforms, stated: LocalMotion
) -> LocalMotion:
    """The stated pose, with its bones turned and placed as they were bound. Scales are kept."""
    binder, skins = _Binder(hierarchy, transforms, stated), _of_skins(hierarchy)
    if not binder.bind_children(skins if any(skins) else _of_poses(file, hierarchy)):
        return stated  # if the whole has been moved since it was bound, that was meant
    poses = _of_poses(file, hierarchy)  # which also have the bones that move no skin
    binder.bind_children(poses)
    binder.bind_tops(skins + poses)
    return binder.pose


def grounded(
    pose: LocalMotion, played: LocalMotion, hierarchy: Hierarchy, transforms: Transforms, up: Array
) -> LocalMotion:
    """A rest pose that is far under the floor is raised to stand as a take's first frame does."""
    bones, world = hierarchy.bones, transforms.world(pose)
    heights = world[bones, :3, 3] @ up
    depth = _UNDER_THE_FLOOR * np.ptp(world[bones, :3, 3], axis=0).max()
    if heights.min() >= -depth:
        return pose
    floor = (transforms.world(played)[bones, :3, 3] @ up).min()
    if abs(floor) > depth:
        return pose
    translations, raised = pose.translations.copy(), set(bones)
    for node, parent in enumerate(hierarchy.parents):
        if parent in raised:
            raised.add(node)
        elif node in raised:
            above = world[parent, :3, :3] if parent >= 0 else np.eye(3)
            translations[node, 0] += np.linalg.solve(above, (floor - heights.min()) * up)
    return pose._replace(translations=translations)
