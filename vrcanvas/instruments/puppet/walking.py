"""The root follows from the feet: the point that bears stays put until another lands."""

import math
from collections.abc import Callable

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import RIGHT, UP, Vector, clamp
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import ik, slots
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import rotate, row_of

Height = Callable[[float, float, float], float]  # at a spot, leaving out what is above the third
GRAVITY = 9.81
LANDED = 1e-4  # metres under the ground, so that two level feet do not pass support to and fro
RISER = 0.04  # metres; a foot that is suddenly deeper than this has met a step's edge
STEP_UP = 0.45
SWINGING = 0.25  # metres a second ahead of the body, above which a foot is still coming through
SCUFF = 0.005  # metres below the standing foot that it may dip meanwhile
MOST_SKIM = 0.22  # metres that such a foot is lifted, to pass over the ground
STRAIGHTEN = 0.7  # metres a second at which a leg that was lifted onto a step takes the weight
TAKE_OFF, FASTEST = 0.9, 5.0  # metres a second
AIDED = 0.15  # seconds after a lifted leg has straightened, in which a rise is no push-off
MOST_ROLL, MOST_TOE = math.radians(40), math.radians(60)


@kernel
def contact_points(world: Array, contacts: Array) -> Array:
    """From the root. A row of `contacts` is a place, a radius and a joint."""
    points = np.empty((len(contacts), 3))
    for index, (x, y, z, radius, number) in enumerate(contacts):
        joint = int(number)
        point = rotate(row_of(world, joint), x, y, z)
        for axis in range(3):
            points[index, axis] = point[axis] + world[joint, 4 + axis] - world[0, 4 + axis]
        points[index, 2] -= radius
    return points


class Walker:
    """Moves a puppet's root so that the foot that bears its weight stays put."""

    def __init__(self, doll: Doll) -> None:
        self._doll, self._parents = doll, doll.clip.skeleton.parents
        self.points: list[Vector] = []  # where the doll's contacts are
        self._contacts = np.array(
            [(*contact.place, contact.radius, contact.joint) for contact in doll.contacts], float
        )
        self.stand(Stance())

    def stand(self, stance: Stance) -> None:
        """Be put down here at the next step."""
        self.support: int | None = None  # among the contacts; None in the air
        self._root: Vector = (stance.x, stance.y, math.nan)
        self._heading, self._level = stance.heading, 0.0
        self._anchor: Vector = (0.0, 0.0, 0.0)
        self._foot_heading = 0.0
        self._unaided = math.inf  # seconds since a foot was lifted for the user
        self._before: list[Vector] = []  # the contacts from the root, a step ago
        self._velocity: Vector = (0.0, 0.0, 0.0)
        self._lifts = [0.0] * len(self._doll.feet)
        self._clearances = [0.0] * len(self._doll.feet)  # of each ball

    def step(self, pose: Array, seconds: float, steer: float, height: Height, leaps: bool) -> Array:
        """The pose with its root, and with soles and toes that lie on the ground."""
        doll, given = self._doll, pose.copy()
        given[0] = doll.pose[0]
        self._unaided = 0.0 if any(self._lifts) else self._unaided + seconds
        self._lifts = [max(lift - STRAIGHTEN * seconds, 0.0) for lift in self._lifts]
        pose, points, twists = self._shaped(given)
        self._move(points, twists, seconds, steer * seconds, height, leaps)
        depths = self._depths(points, height)
        deepest = max(range(len(depths)), key=depths.__getitem__)
        foot = doll.contacts[deepest].foot
        if lift := self._clearance(deepest, depths[deepest], points, seconds, height):
            self._lifts[foot] += lift
            pose, points, twists = self._shaped(given)
            depths = self._depths(points, height)
            deepest = max(range(len(depths)), key=depths.__getitem__)
        if depths[deepest] > LANDED:
            self._level = self._ground(deepest, height)
            if self.support is None:
                self._velocity = (0.0, 0.0, 0.0)
            rise = depths[deepest]
            self._root, depths = space.add(self._root, UP, rise), [depth - rise for depth in depths]
            self.points = [space.add(point, UP, rise) for point in self.points]
            self.support, self._anchor = deepest, self.points[deepest]
            self._foot_heading = self._heading + twists[doll.contacts[deepest].foot]
        self._before = points
        self._clearances = [-depths[2 * index + 1] for index in range(len(doll.feet))]
        pose[0, :4] = space.multiply(space.about(UP, self._heading), doll.world[0].rotation)
        pose[0, 4:] = self._root
        return pose

    def _clearance(
        self, index: int, depth: float, points: list[Vector], seconds: float, height: Height
    ) -> float:
        """How far to lift a free foot that meets the ground too soon, and would drag the body."""
        foot, contacts = self._doll.contacts[index], self._doll.contacts
        if depth <= LANDED or self.support is None or contacts[self.support].foot == foot.foot:
            return 0.0
        x, y, _ = space.subtract(points[index], self._before[index])
        swing = space.rotate(space.about(UP, self._heading), (x, y, 0.0))
        onward = space.dot(swing, space.unit((*self._velocity[:2], 0.0))) > SWINGING * seconds
        lift = self._lifts[foot.foot]
        treads = self.points[index][2] - lift < self._level - SCUFF  # it is the longer leg
        if onward and not (treads or foot.radius) and lift + depth < MOST_SKIM:
            return depth + 2 * LANDED
        at_an_edge = depth > RISER and self._ground(index, height) > self._level + RISER
        return depth - 2 * LANDED if at_an_edge else 0.0

    def _move(
        self,
        points: list[Vector],
        twists: list[float],
        seconds: float,
        turn: float,
        height: Height,
        leaps: bool,
    ) -> None:
        before, velocity = self._root, self._velocity
        if math.isnan(before[2]):  # it is put down from under the ground, and so lands at once
            self._level = height(before[0], before[1], math.inf)
            self._root = (*before[:2], self._level - min(point[2] for point in points) - 0.3)
            return
        heading = self._heading + turn
        if self.support is not None:
            self._foot_heading += turn
            heading = self._foot_heading - twists[self._doll.contacts[self.support].foot]
            arm = space.rotate(space.about(UP, heading), points[self.support])
            self._root = space.subtract(self._anchor, arm)
            if seconds > 0:
                self._velocity = space.scaled(space.subtract(self._root, before), 1 / seconds)
            # The ground cannot pull: a body that slows faster than it would fall has left it.
            velocity = space.scaled(velocity, FASTEST / max(math.hypot(*velocity), FASTEST))
            pulled = self._velocity[2] < velocity[2] - GRAVITY * seconds
            if leaps and pulled and velocity[2] > TAKE_OFF and self._unaided > AIDED:
                self.support = None
        if self.support is None:
            self._root = space.add(
                space.add(before, velocity, seconds), UP, -GRAVITY * seconds**2 / 2
            )
            self._velocity = space.add(velocity, UP, -GRAVITY * seconds)
        self._heading = heading

    def _ground(self, index: int, height: Height) -> float:
        x, y, z = self.points[index]
        return height(x, y, max(self._level + STEP_UP, z + RISER))

    def _depths(self, points: list[Vector], height: Height) -> list[float]:
        (i, j, k), sin, cos = self._root, math.sin(self._heading), math.cos(self._heading)
        self.points = [(i + cos * x - sin * y, j + sin * x + cos * y, k + z) for x, y, z in points]
        reach = self._level + STEP_UP
        return [height(x, y, max(reach, z + RISER)) - z for x, y, z in self.points]

    def _shaped(self, given: Array) -> tuple[Array, list[Vector], list[float]]:
        """The pose, its contacts from its root, and how far each foot is turned to the left."""
        doll, pose = self._doll, given.copy()
        for foot, lift in zip(doll.feet, self._lifts, strict=True):
            if lift:
                clip = slots.unpack(doll.clip, pose[None])
                ankle = clip.points()[:, foot.limb.end] + np.multiply(UP, lift)
                pose = slots.pack(ik.reach(clip, foot.limb, ankle))[0]
        world, twists = slots.in_world(self._parents, pose), []
        for foot, clearance in zip(doll.feet, self._clearances, strict=True):
            turned = doll.turned(world, foot.joint)
            x, y, z = across = space.rotate(turned, RIGHT)
            twists.append(math.atan2(y, x))
            roll = math.asin(clamp(z, -1, 1))
            level = space.about(
                space.unit(space.cross(UP, across)), clamp(roll, -MOST_ROLL, MOST_ROLL)
            )
            doll.turn(pose, world, foot.joint, level)
            if foot.toe is not None:
                heel_up = space.rotate(space.multiply(level, turned), space.FORWARD)[2]
                bend = min(math.asin(clamp(heel_up, 0, 1)), MOST_TOE)
                bend *= 1 - space.eased(clearance / foot.toe_length - 0.5)
                axis = space.rotate(space.inverse(doll.world[foot.toe].rotation), RIGHT)
                ease = doll.pose[foot.toe, :4].tolist()
                pose[foot.toe, :4] = space.multiply(ease, space.about(axis, -bend))
        points = contact_points(slots.in_world(self._parents, pose), self._contacts)
        return pose, points.tolist(), twists
