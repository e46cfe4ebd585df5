"""The reverse of a lane of keys: the values that give a wanted pose."""

import math
from collections.abc import Mapping

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.engine.shots import key_layer, limbs
from vrcanvas.engine.shots.curves import Trait
from vrcanvas.engine.shots.key_layer import BODY, MOVE, TURN, PoseChange, traits
from vrcanvas.engine.shots.limbs import HIPS
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import slots

MET_TURN, MET_PLACE = 3e-4, 1e-5  # radians and metres
ROUNDS = 8  # most poses need two or three; a rig of loose bones needs more


def vector_in(values: Mapping[Trait, float], part: str, what: str) -> Vector:
    x, y, z = (values.get(trait, 0.0) for trait in traits(part, what))
    return x, y, z


def as_values(part: str, what: str, vector: Vector) -> dict[Trait, float]:
    return dict(zip(traits(part, what), vector, strict=True))


def _vector_near(turn: space.Turn, near: Vector) -> Vector:
    """A turn can be made either way round. The one nearer the last keeps a curve whole."""
    ways = (space.to_vector(turn), space.to_vector((-turn[0], -turn[1], -turn[2], -turn[3])))
    return min(ways, key=lambda way: math.dist(way, near))


def _moved(
    values: Mapping[Trait, float], part: str, was: Vector, goal: Vector
) -> dict[Trait, float]:
    """The values that change for a part to be somewhere else."""
    if math.dist(was, goal) < MET_PLACE:
        return {}
    return as_values(
        part, MOVE, space.add(vector_in(values, part, MOVE), space.subtract(goal, was))
    )


class Poser:
    """Works on one lane of keys at one moment, over the pose that lies beneath it."""

    def __init__(
        self, rig: Rig, beneath: Array, values: Mapping[Trait, float], replaces: bool
    ) -> None:
        self.rig, self._beneath, self.values, self._replaces = rig, beneath, dict(values), replaces
        self.pose = self.posed(values)

    def posed(self, values: Mapping[Trait, float]) -> Array:
        """As slots."""
        pose, morphs = self._beneath.copy(), np.zeros(self.rig.act.clip.morphs.shape[1], np.float32)
        change = PoseChange(self.rig, values, self._replaces)
        change.apply(np.array(list(values.values()), float), 1.0, pose, morphs)
        return pose

    def _turned(
        self, values: Mapping[Trait, float], joint: int, by: space.Turn
    ) -> dict[Trait, float]:
        """`by` is in the joint's own frame."""
        name, at_ease = limbs.joint_names(self.rig)[joint], self.rig.doll.world[joint].rotation
        before = vector_in(values, name, TURN)
        further = space.multiply(at_ease, space.multiply(by, space.inverse(at_ease)))
        turn = space.normalised(*space.multiply(space.from_vector(before), further))
        return as_values(name, TURN, _vector_near(turn, before))

    def with_joint(self, joint: int, rotation: space.Turn) -> dict[Trait, float]:
        """The values that change for one joint to have a rotation. Feet stay where they are."""
        values = self.values | self._turned(self.values, joint, (0.0, 0.0, 0.0, 1.0))
        now = (self.posed(values) if self._replaces else self.pose)[joint, slots.TURN].tolist()
        return self._turned(values, joint, space.multiply(space.inverse(now), rotation))

    def with_body(self, move: Vector, turn: space.Turn) -> dict[Trait, float]:
        """For all of them to be moved further, and turned further about their hips."""
        was_moved, was_turned = (vector_in(self.values, BODY, what) for what in (MOVE, TURN))
        turned = _vector_near(space.multiply(turn, space.from_vector(was_turned)), was_turned)
        return as_values(BODY, MOVE, space.add(was_moved, move)) | as_values(BODY, TURN, turned)

    def _without_body(self, pose: Array) -> Array:
        """As it is before the body's own move and turn."""
        move, turn = (vector_in(self.values, BODY, what) for what in (MOVE, TURN))
        pose = pose.copy()
        key_layer.carry(
            pose,
            key_layer.body_move(self.rig, pose, space.scaled(move, -1), space.scaled(turn, -1)),
        )
        return pose

    def with_pose(self, wanted: Array) -> dict[Trait, float]:
        """The values that change for a whole pose, as slots."""
        rig, wanted = self.rig, self._without_body(wanted)
        values = {trait: value for trait, value in self.values.items() if trait.part != BODY}
        anatomy, now = rig.act.clip.skeleton.anatomy, self.posed(values)
        feet = {
            name: limb
            for name, limb in limbs.by_name(rig).items()
            if anatomy and limb in anatomy.feet
        }
        ends = (limbs.ends(rig, pose, list(feet.values())) for pose in (now, wanted))
        for part, was, goal in zip(feet, *ends, strict=True):
            values |= _moved(values, part, was.position, goal.position)
        followers = (
            {*anatomy.helpers, *(twist.joint for twist in anatomy.twists)} if anatomy else set()
        )
        legs = key_layer.leg_joints(rig)
        for _ in range(ROUNDS):
            now = self.posed(values)
            signs = np.sign((now[:, slots.TURN] * wanted[:, slots.TURN]).sum(axis=1))[:, None]
            misses = 2 * np.linalg.norm(now[:, slots.TURN] - signs * wanted[:, slots.TURN], axis=1)
            wrong = {*np.flatnonzero(misses > MET_TURN).tolist()} - followers
            # Hips that hang from a root may have slid from it, so it is they that are looked at.
            hips = _moved(values, HIPS, key_layer.hips_in(rig, now), key_layer.hips_in(rig, wanted))
            if not (wrong or hips):
                break
            values |= hips
            for joint in wrong - legs or (set() if hips else wrong):  # legs follow the hips
                turns = (pose[joint, slots.TURN].tolist() for pose in (now, wanted))
                values |= self._turned(
                    values, joint, space.multiply(space.inverse(next(turns)), next(turns))
                )
        return {trait: value for trait, value in values.items() if value != self.values.get(trait)}
