"""An avatar's own springs and constraints, carried from its nodes to its skeleton's joints."""

from collections.abc import Iterator

import numpy as np

from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.rig import TO_OURS
from vrcanvas.formats.gltf.secondary import NodeCollider, Secondary
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, quaternions
from vrcanvas.motion.skeleton import SCENE, Skeleton
from vrcanvas.motion.springs.rig import (
    AIM,
    INSIDE,
    PLANE,
    RATE,
    VRM,
    WORLD,
    Collider,
    Constraint,
    Spring,
)
from vrcanvas.motion.turns import Vector

SHORTEST = 1e-6  # of a skeleton's size; a bone that is shorter has no direction to swing


def as_vector(numbers: Array) -> Vector:
    x, y, z = numbers.tolist()
    return x, y, z


class Avatar:
    """A node that is no joint rides on the nearest joint above it, or else keeps still."""

    def __init__(self, skeleton: Skeleton) -> None:
        character = GltfCharacter(skeleton)
        self._tree, self._metres = character.tree, character.model.metres_per_unit
        self._joint_of, self._size = character.rig.joint_of, skeleton.size
        self._declared = Secondary(character.asset, character.tree)
        rest = character.rig.at_rest
        places, turns = kinematics.world_transforms(
            skeleton.parents, rest.offsets, rest.root, rest.rotations
        )
        # An added last row stands for WORLD.
        self._places = np.vstack([places[0], np.zeros(3)])
        self._turns = np.vstack([turns[0], quaternions.IDENTITY])

    def _carrier(self, node: int | None) -> int:
        line = [] if node is None else [*self._tree.ancestry(node), SCENE]
        return next((self._joint_of[above] for above in line if above in self._joint_of), WORLD)

    def _direction(self, joint: int, direction: Array) -> Array:
        """From the file's world to a joint's frame."""
        return quaternions.rotate(quaternions.inverse(self._turns[joint]), TO_OURS @ direction)

    def _point(self, joint: int, point: Array) -> Vector:
        away = self._metres * point - TO_OURS.T @ self._places[joint]
        return as_vector(self._direction(joint, away))

    def _collider(self, collider: NodeCollider) -> Collider:
        joint, matrix = self._carrier(collider.node), self._tree.rest[collider.node, :3]
        start, end = (self._point(joint, matrix @ (*at, 1)) for at in collider[2:4])
        if collider.shape == PLANE:
            normal = collider.end @ np.linalg.pinv(matrix[:, :3])
            end = as_vector(quaternions.unit(self._direction(joint, normal)))
        return Collider(joint, collider.shape, start, end)

    def colliders(self) -> list[Collider]:
        return [self._collider(collider) for collider in self._declared.colliders]

    def springs(self) -> Iterator[Spring]:
        """Their forces and radii grow with the character, so that it moves alike at any size."""
        metres, colliders = self._metres, self._declared.colliders
        for spring in self._declared.springs:
            if not (joint := self._joint_of.get(spring.node)):
                continue
            tail = self._point(joint, spring.tail)
            if np.linalg.norm(tail) <= SHORTEST * self._size:
                continue
            reaches = []
            for number in spring.colliders:
                sign = -1 if colliders[number].shape == INSIDE else 1
                reaches.append((number, metres * (colliders[number].radius + sign * spring.radius)))
            yield Spring(
                joint,
                VRM,
                tail,
                spring.stiffness * metres / RATE,
                spring.drag,
                as_vector(TO_OURS @ spring.gravity * metres / RATE),
                centre=self._carrier(spring.centre),
                reaches=reaches,
            )

    def constraints(self) -> Iterator[Constraint]:
        for each in self._declared.constraints:
            if not (joint := self._joint_of.get(each.node)):
                continue
            source = max(self._carrier(each.source), 0)
            # A source that is no joint never turns against its parent.
            weight = each.weight if each.kind == AIM or each.source in self._joint_of else 0.0
            target = self._point(source, self._tree.rest[each.source, :3, 3])
            yield Constraint(
                joint, each.kind, source, weight, as_vector(TO_OURS @ each.axis), target
            )
