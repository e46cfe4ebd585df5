"""A joint hierarchy, its rest pose, and how its file was written."""

from __future__ import annotations

import hashlib
import math
from collections import namedtuple
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import anatomy_search, kinematics, limb_search, quaternions
from vrcanvas.motion.anatomy import Anatomy
from vrcanvas.motion.bearing import UNCHANGED, Bearing
from vrcanvas.motion.joint_tree import JointTree
from vrcanvas.motion.skin import Skin
from vrcanvas.motion.skin_samples import SkinSamples, samples_of

SCENE = -1  # stands for a node, where a joint is the whole of a model's scene


class Pose(NamedTuple):
    """One pose of a skeleton: the root's position, and each joint's rotation and offset."""

    root: Array  # (3,) float64, in the world
    rotations: Array  # (joints, 4) float32, each relative to its parent
    offsets: Array  # (joints, 3) float32, each in its parent's frame; the root's is not used


@dataclass(frozen=True)
class FileSpace:
    """What it takes to write a skeleton back as its file had it."""

    metres_per_unit: float = 0.01
    up: str = "y"
    lift: float = 0.0  # metres that the motion was raised by, to stand on the floor
    channels: tuple[tuple[str, ...], ...] = ()  # BVH channels of each joint; empty for the usual
    file: str = ""  # its name, without the extension


class MorphChannel(NamedTuple):
    """A number that is animated beside the joints. At rest it is zero."""

    name: str
    kind: str  # "shape", for a morph target, or "scale", for a joint's growth (see `stretch`)
    owner: int  # the mesh's node, or the joint
    which: int  # of its targets, or of its axes


# A morph as it is spelt in a model's key, whatever its class and its fields are called today.
_ChecksumMorph = namedtuple("Dial", "name kind owner which")  # type: ignore[name-match]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A character as its maker built it: a GLB with no animations."""

    glb: bytes
    metres_per_unit: float
    nodes: tuple[int, ...]  # of each joint
    morphs: tuple[MorphChannel, ...] = ()
    rigged: bool = True  # whether anything in it has a skin or moves; if not, it is a prop
    stage_scale: float = 1.0  # the factor in `metres_per_unit` that only fits it to the stage
    read_skin: Callable[[Model], Skin | None] | None = None  # this layer knows no file format
    read_bones: Callable[[Model], dict[str, int]] | None = None

    @cached_property
    def bones(self) -> dict[str, int]:
        """The joint of each humanoid bone that a VRM declares, such as "LeftEye"."""
        return self.read_bones(self) if self.read_bones else {}

    @cached_property
    def checksum(self) -> str:
        """Of its GLB alone."""
        return hashlib.sha1(self.glb).hexdigest()

    @cached_property
    def key(self) -> str:
        """A checksum that projects store, so the text that it is taken of must never change."""
        morphs = tuple(_ChecksumMorph(*morph) for morph in self.morphs)
        described = repr((self.metres_per_unit, self.nodes, morphs))
        return hashlib.sha1(self.glb + described.encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joint 0 is the root, and parents come before their children.

    *Points* are the joints followed by the tips: the ends of bones that lead to no joint.
    """

    names: list[str]
    parents: Array  # (joints,) int32, -1 for the root
    offsets: Array  # (joints, 3) float32
    tip_parents: Array  # (tips,) int32
    tip_offsets: Array  # (tips, 3) float32
    rest: Pose  # standing: a T-pose if the file has one, or else its most upright frame
    space: FileSpace = FileSpace()
    roles: tuple[tuple[str, int], ...] = ()  # joints that its file or its user has named limbs
    model: Model | None = None
    bearing: Bearing = UNCHANGED

    @property
    def skin(self) -> Skin | None:
        """Its model's, if that has a mesh. The first use for each model is slow."""
        return self.model.read_skin(self.model) if self.model and self.model.read_skin else None

    @cached_property
    def morphs(self) -> tuple[MorphChannel, ...]:
        return self.model.morphs if self.model else ()

    @cached_property
    def point_parents(self) -> Array:
        return np.concatenate([self.parents, self.tip_parents])

    @cached_property
    def rest_points(self) -> Array:
        root, rotations, offsets = self.rest
        return self.points(root[None], rotations[None], offsets[None])[0]

    @cached_property
    def rest_turns(self) -> Array:
        """Each joint's turn in the world."""
        root, rotations, offsets = (part[None] for part in self.rest)
        return kinematics.world_transforms(self.parents, offsets, root, rotations)[1][0].astype(
            float
        )

    @cached_property
    def skin_samples(self) -> SkinSamples | None:
        """Where its skin lies at rest, if it has one that its joints move."""
        if not (self.model and self.model.read_skin and self.model.rigged):
            return None
        return _samples(_Likeness((self.model.key, *(part.tobytes() for part in self.rest)), self))

    def joint_tree(self) -> JointTree:
        return JointTree(
            self.names, self.point_parents.tolist(), self.rest_points, self.skin_samples
        )

    @cached_property
    def anatomy(self) -> Anatomy | None:
        """Legs, arms, trunk and head, if this is a whole body."""
        if self.model:  # each stored clip has a skeleton of its own, and a skin is slow to search
            key = (
                self.fingerprint,
                self.rest.root.tobytes(),
                self.skin_samples is None,
                *self.names,
            )
            return _anatomy(_Likeness(key, self))
        return anatomy_search.find(self.joint_tree(), dict(self.roles))

    def with_limbs(self, roles: tuple[tuple[str, int], ...] | None = None) -> Skeleton:
        """With other `roles`, if any are given, and with its limbs' tips where their bones end."""
        skeleton = self if roles is None else replace(self, roles=roles)
        key = (skeleton.fingerprint, self.rest.root.tobytes(), *self.names)
        if not (ends := _true_ends(_Likeness(key, skeleton))):
            return skeleton
        parents, offsets = self.tip_parents.tolist(), list(self.tip_offsets)
        for joint, end in ends.items():
            if joint not in parents:  # a new tip goes last, so that no point's number changes
                parents.append(joint)
                offsets.append(np.zeros(3))
            unturn = quaternions.inverse(self.rest_turns[joint])
            offsets[parents.index(joint)] = quaternions.rotate(
                unturn, end - self.rest_points[joint]
            )
        tips = np.array(parents, np.int32), np.array(offsets, np.float32)
        return replace(skeleton, tip_parents=tips[0], tip_offsets=tips[1])

    @cached_property
    def body_parents(self) -> Array:
        """For each joint, the one that it moves with. That is its parent, in a simple rig."""
        parents = self.parents.copy()
        if self.anatomy:
            for joint, leader in (self.anatomy.links | self.anatomy.helpers).items():
                parents[joint] = leader
        return parents

    @cached_property
    def leaders(self) -> Array:
        """For each joint, the joint of the body that it is a helper of, or else itself."""
        leaders = np.arange(len(self.names))
        if self.anatomy:
            for joint, parent in enumerate(self.parents.tolist()[1:], start=1):
                is_led = leaders[parent] != parent and joint not in self.anatomy.links
                leaders[joint] = self.anatomy.helpers.get(
                    joint, leaders[parent] if is_led else joint
                )
        return leaders

    @cached_property
    def body_order(self) -> list[int]:
        """The joints depth first, by their `body_parents`."""
        order, waiting = [], [0]
        while waiting:
            order.append(waiting.pop())
            waiting += np.flatnonzero(self.body_parents == order[-1])[::-1].tolist()
        return order

    def moved_by(self, joints: Sequence[int]) -> Array:
        """Which joints (joints,) are these, or go along with any of them."""
        moved = np.isin(np.arange(len(self.names)), joints)
        while (more := ~moved[1:] & moved[self.body_parents[1:]]).any():
            moved[1:] |= more
        return moved

    @cached_property
    def size(self) -> float:
        """Height of a humanoid standing straight, or else the rest pose's longest extent."""
        if self.anatomy and not self.anatomy.on_all_fours:
            return self.anatomy.stature
        return float(np.ptp(self.rest_points, axis=0).max())

    @cached_property
    def _rest_heading(self) -> float:
        return float(self.anatomy.heading(self.rest_points)) if self.anatomy else 0.0

    @cached_property
    def forward(self) -> Array:
        """The way that the body faces, in the root joint's frame."""
        facing = (math.sin(self._rest_heading), -math.cos(self._rest_heading), 0.0)
        return quaternions.rotate(quaternions.inverse(self.rest.rotations[0]), np.array(facing))

    def heading(self, rotations: Array) -> float:
        """Which way a pose (joints, 4) faces: radians about Z, zero towards −Y."""
        (x, y, z, w), (i, j, k, r) = rotations[0].tolist(), self.rest.rotations[0].tolist()
        twist = math.atan2(z * r - w * k - x * j + y * i, w * r + x * i + y * j + z * k)
        return math.remainder(self._rest_heading + 2 * twist, math.tau)

    @cached_property
    def fingerprint(self) -> bytes:
        """Equal for skeletons of one shape, wherever their rest poses stand."""
        parts = (self.point_parents, self.rest.offsets[1:], self.tip_offsets, self.rest.rotations)
        named = repr((self.roles, self.model and self.model.key)).encode()
        return hashlib.sha1(b"".join(part.tobytes() for part in parts) + named).digest()

    def points(self, root: Array, rotations: Array, offsets: Array) -> Array:
        """World positions (poses, points, 3)."""
        positions, turns = kinematics.world_transforms(self.parents, offsets, root, rotations)
        return kinematics.with_tips(positions, turns, self.tip_parents, self.tip_offsets)

    def line_to(self, point: int) -> list[int]:
        """From the root down to a point."""
        line = [point]
        while line[-1]:
            line.append(int(self.point_parents[line[-1]]))
        return line[::-1]

    def joint_order(self, other: Skeleton) -> list[int] | None:
        """For each joint, its index in `other`; None unless names and hierarchy are the same."""
        if self.names == other.names and np.array_equal(self.parents, other.parents):
            return list(range(len(self.names)))
        index = {name: joint for joint, name in enumerate(other.names)}
        if len(index) != len(other.names) or sorted(self.names) != sorted(index):
            return None
        order = [index[name] for name in self.names]
        parents = [order[parent] if parent >= 0 else -1 for parent in self.parents]
        return order if parents == other.parents[order].tolist() else None


@dataclass(frozen=True)
class _Likeness:
    """Equal for skeletons that a search would find the same in."""

    key: tuple[object, ...]
    skeleton: Skeleton = field(compare=False)


@lru_cache(maxsize=4)
def _samples(likeness: _Likeness) -> SkinSamples | None:
    skeleton = likeness.skeleton
    if (skin := skeleton.skin) is None:
        return None
    return samples_of(skin, skeleton.rest_points[: len(skeleton.names)], skeleton.rest_turns)


@lru_cache(maxsize=4)
def _anatomy(likeness: _Likeness) -> Anatomy | None:
    return anatomy_search.find(likeness.skeleton.joint_tree(), dict(likeness.skeleton.roles))


@lru_cache(maxsize=4)
def _true_ends(likeness: _Likeness) -> dict[int, Array]:
    tree = likeness.skeleton.joint_tree()
    pairs = limb_search.find_limbs(tree, dict(likeness.skeleton.roles))
    return limb_search.true_ends(tree, pairs[0] + pairs[1]) if pairs else {}
