"""Shutting and turning a character's eyes, with whatever it has for that."""

import functools
import math

import numpy as np

from vrcanvas.controls import arkit, space
from vrcanvas.controls.space import Vector
from vrcanvas.engine import face_shapes
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import slots
from vrcanvas.motion.face import OUTER

FARTHEST = math.radians(32)  # that an eye turns, unless an avatar's own range maps limit it
GLANCE = 0.16  # of that range, for the widest of the eyes' own movements
IN_SIGHT, OUT_OF_SIGHT = math.radians(90), math.radians(130)  # from where the face points


class Eyes:
    """A rig's eyes: a VRM avatar's gaze, or else ARKit's look shapes, or else eye joints."""

    def __init__(self, rig: Rig) -> None:
        self._rig, skeleton, face = rig, rig.act.clip.skeleton, rig.act.body.face
        self._fit = face_shapes.fit(face, len(skeleton.morphs))
        shapes = np.zeros(len(arkit.SHAPES))
        shapes[[arkit.ROWS["eyeBlinkLeft"], arkit.ROWS["eyeBlinkRight"]]] = 1
        shut = self._fit.morphs(shapes)
        self._lids, self._shut = self._fit.columns[shut > 0], shut[shut > 0]
        # A blink that is played moves the same lids as the two winks that this uses.
        both = rig.doll.shapes.get("blink", np.zeros(0))
        self._played = np.setdiff1d(np.flatnonzero(both), self._lids)
        self._has_gaze = ("gaze", "left") in face.controls
        self._has_looks = "eyeLookInLeft" in self._fit.names
        declared = [eye for eye in face.rig.eyes.tolist() if eye >= 0] if face.rig else []
        self._joints = declared or [chain[0] for chain in rig.doll.targets.get("eyes", ())]
        self._range = float(face.rig.reaches[OUTER]) if face.rig and self._has_gaze else FARTHEST
        head = skeleton.anatomy.head if skeleton.anatomy else None
        if head is None:  # a bust
            head = int(skeleton.parents[self._joints[0]]) if self._joints else 0
        self._head = min(head, len(skeleton.names) - 1)

    @property
    def can_turn(self) -> bool:
        return self._has_gaze or self._has_looks or bool(self._joints)

    @property
    def can_shut(self) -> bool:
        return bool(len(self._lids))

    def shut(self, morphs: Array, share: float) -> None:
        """Eyes that are shut further already stay so."""
        share = max(share - float(morphs[self._played].max(initial=0.0)), 0.0)
        morphs[self._lids] = np.maximum(morphs[self._lids], share * self._shut)

    def glance(self, pose: Array, morphs: Array, left: float, up: float) -> None:
        """By shares of their own movements."""
        self.turn(pose, morphs, left * GLANCE * self._range, up * GLANCE * self._range)

    def look(self, pose: Array, morphs: Array, target: Vector, weight: float) -> None:
        """At a point, in the pose's own space. They give up on what is behind the head."""
        if not self.can_turn:
            return
        world = limbs.world_of(self._rig, pose)
        middle = world[self._joints or [self._head], slots.PLACE].mean(axis=0).tolist()
        facing = self._rig.doll.turned(world, self._head)
        x, y, z = space.rotate(space.inverse(facing), space.subtract(target, middle))
        left, up = math.atan2(x, -y), math.atan2(z, math.hypot(x, y))
        weight *= space.eased((OUT_OF_SIGHT - abs(left)) / (OUT_OF_SIGHT - IN_SIGHT))
        left, up = (space.clamp(angle, -self._range, self._range) for angle in (left, up))
        self.turn(pose, morphs, weight * left, weight * up)

    def turn(self, pose: Array, morphs: Array, left: float, up: float) -> None:
        """Further, by radians."""
        if self._has_gaze:
            morphs[-2] += left
            morphs[-1] += up
        elif self._has_looks:
            looks = arkit.with_gaze(np.zeros(len(arkit.SHAPES)), np.array([left, left, up, up]))
            morphs[self._fit.columns] += self._fit.morphs(looks)
        elif self._joints:
            doll, world = self._rig.doll, limbs.world_of(self._rig, pose)
            facing = doll.turned(world, self._head)
            turn = space.multiply(space.about(space.UP, left), space.about(space.RIGHT, -up))
            in_world = space.multiply(space.multiply(facing, turn), space.inverse(facing))
            for joint in self._joints:
                doll.turn(pose, world, joint, in_world)


@functools.lru_cache(maxsize=128)
def eyes_of(rig: Rig) -> Eyes:
    return Eyes(rig)
