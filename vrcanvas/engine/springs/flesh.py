"""A body's flesh in its rest pose, measured for springs: how thick it is, and capsules for it."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.body import Body
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.skeleton import Skeleton

FEWEST_POINTS = 6  # that a capsule is fitted to
MOST_CAPSULES = 20


class FleshCapsule(NamedTuple):
    """The flesh of one joint, roughly. Its ends are in the world, at rest."""

    joint: int
    start: Array
    end: Array
    radius: float


def distances(points: Array, start: Array, end: Array) -> Array:
    """From points (…, 3) to a stretch of line."""
    axis = end - start
    along = np.clip((points - start) @ axis / max(float(axis @ axis), 1e-18), 0, 1)
    return np.linalg.norm(points - start - along[..., None] * axis, axis=-1)


def joints_under(skeleton: Skeleton, top: int) -> list[int]:
    """With `top` itself, and parents first."""
    found = {top: None}
    for joint, parent in enumerate(skeleton.parents.tolist()[top:], start=top):
        if parent in found:
            found[joint] = None
    return list(found)


def _capsule(joint: int, points: Array) -> FleshCapsule:
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    axis = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0]
    along = (points - middle) @ axis
    across = np.linalg.norm(points - middle - along[:, None] * axis, axis=1)
    radius = float(np.percentile(across, 70))
    first, last = min(along.min() + radius, 0.0), max(along.max() - radius, 0.0)
    return FleshCapsule(joint, middle + first * axis, middle + last * axis, radius)


class FleshSample:
    """Some of a body's vertices in the rest pose, each with the joint that moves it most."""

    def __init__(self, skeleton: Skeleton, body: Body) -> None:
        self.skeleton, self.places = skeleton, skeleton.rest_points
        self.owners = owners = body.probes[:, 0].astype(int)
        turned = quaternions.rotate(skeleton.rest_turns[owners], body.probes[:, 1:])
        self.points = self.places[owners] + turned
        self.lowest = float(self.points[:, 2].min(initial=self.places[:, 2].min()))

    @cached_property
    def children(self) -> list[list[int]]:
        """Of each joint, with its tips."""
        children: list[list[int]] = [[] for _ in self.skeleton.names]
        for point, parent in enumerate(self.skeleton.point_parents.tolist()[1:], start=1):
            children[parent].append(point)
        return children

    def of(self, joint: int) -> Array:
        return self.points[self.owners == joint]

    def end_of(self, joint: int) -> Array | None:
        """Where a joint's bone ends. A last bone runs through its flesh, if it has any."""
        joints = [child for child in self.children[joint] if child < len(self.skeleton.names)]
        if joints:
            return self.places[joints].mean(axis=0)
        away = self.of(joint) - self.places[joint]
        if not len(away):
            return None
        direction = quaternions.unit(away.mean(axis=0))
        if (tips := self.children[joint]) and len(away) < FEWEST_POINTS:
            return self.places[tips[0]]
        return self.places[joint] + direction * (away @ direction).max()

    def thickness(self, joints: Collection[int]) -> float:
        """Metres across some bones' flesh, where it is thin: a cape's width does not count."""
        radii = [
            distances(self.of(joint), self.places[joint], end)
            for joint in joints
            if (end := self.end_of(joint)) is not None
        ]
        every = np.concatenate([*radii, np.zeros(0)])
        return 2 * float(np.percentile(every, 40)) if len(every) else 0.0

    def _parts(self, swinging: Collection[int]) -> Array:
        """For each joint, the one whose capsule has its flesh, or −1."""
        anatomy, parents = self.skeleton.anatomy, self.skeleton.body_parents
        parts = np.arange(len(parents))
        if anatomy:  # twist bones and faces join the part that they are on
            limbs = anatomy.legs + anatomy.arms
            main = {*anatomy.trunk, *anatomy.neck, *(joint for limb in limbs for joint in limb[:3])}
            main |= {joint for joints in anatomy.followers.values() for joint in joints}
            parts = np.where(np.isin(parts, [0, *main]), parts, parents)
            for _ in range(len(parents).bit_length()):  # each round doubles how far up it looks
                parts = parts[parts]
            if not anatomy.on_all_fours:  # what a hand holds would make it huge
                parts[np.isin(parts, [arm.end for arm in anatomy.arms])] = -1
        parts[list(swinging)] = -1
        return parts

    def capsules(self, swinging: Collection[int]) -> list[FleshCapsule]:
        """For the largest parts of the body, apart from the joints that swing."""
        parts = self._parts(swinging)[self.owners]
        joints, counts = np.unique(parts[parts >= 0], return_counts=True)
        fitted = [
            _capsule(joint, self.points[parts == joint])
            for joint in joints[counts >= FEWEST_POINTS].tolist()
        ]
        return sorted(fitted, key=lambda capsule: capsule.radius)[-MOST_CAPSULES:]
