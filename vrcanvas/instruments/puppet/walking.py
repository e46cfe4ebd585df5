"""The root follows from the feet: the point that bears stays put until another lands."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import RIGHT, UP, Vector, clamp
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.instruments.puppet.balance import Balance
from vrcanvas.instruments.puppet.footwork import (
    NOTHING,
    RISER,
    STEP_UP,
    STUBBED,
    Footwork,
    LegsAsPlayed,
)
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import ik, slots
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import rotate, row_of

Height = Callable[[float, float, float], float]  # at a spot, leaving out what is above the third
GRAVITY = 9.81
LANDED = 1e-4  # metres under the ground, so that two level feet do not pass support to and fro
PACE = 0.15  # the half-life in seconds over which the body's speed is judged
TAKE_OFF, FASTEST = 0.9, 5.0  # metres a second
SOFT = 0.015  # leg lengths that a walk's hips are lowered, as a straight knee snaps when bent
SLIGHT = 1e-4  # metres of assistance that are not worth bending a leg for
STEADY = 0.3  # seconds after a step up or down, in which a rise is no push-off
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


def _turned(points: list[Vector], heading: float) -> list[Vector]:
    sin, cos = math.sin(heading), math.cos(heading)
    return [(cos * x - sin * y, sin * x + cos * y, z) for x, y, z in points]


class Assistance(NamedTuple):
    """How much a walk is helped."""

    sure_feet: bool = True
    balance: float = 1.0  # from 0 to 1


FULL_ASSISTANCE = Assistance()


class Walker:
    """Moves a puppet's root so that the foot that bears its weight stays put."""

    def __init__(self, doll: Doll) -> None:
        self._doll, self._parents = doll, doll.clip.skeleton.parents
        self._contacts = np.array(
            [(*contact.place, contact.radius, contact.joint) for contact in doll.contacts], float
        )
        anatomy = doll.clip.skeleton.anatomy
        self._leg = anatomy.leg_length if anatomy else 1.0
        self.stand(Stance())

    def stand(self, stance: Stance) -> None:
        """Be put down here at the next step."""
        self.support: int | None = None  # among the contacts; None in the air
        self.points: list[Vector] = []  # where the doll's contacts are
        self._root: Vector = (stance.x, stance.y, math.nan)
        self._heading, self._level = stance.heading, 0.0
        self._anchor: Vector = (0.0, 0.0, 0.0)
        self._foot_heading = 0.0
        self._unaided: list[Vector] = []  # the contacts as the hands had them, from the root
        self._push = 0.0  # metres a second at which the hands alone were raising the body
        self._velocity: Vector = NOTHING
        self._pace: Vector = NOTHING  # its recent velocity along the ground
        self._footwork = Footwork(self._doll, self._leg)
        self._balance = Balance(self._doll, self._leg)
        self._clearances = [0.0] * len(self._doll.feet)  # of each ball

    def step(
        self,
        pose: Array,
        seconds: float,
        steer: float,
        height: Height,
        leaps: bool,
        assistance: Assistance = FULL_ASSISTANCE,
    ) -> Array:
        """The pose with its root, and with soles and toes that lie on the ground."""
        doll, pose = self._doll, pose.copy()
        pose[0] = doll.pose[0]
        twists = self._flatten_soles(pose)
        heading = self._heading + steer * seconds
        if self.support is not None:
            self._foot_heading += steer * seconds
            heading = self._foot_heading - twists[doll.contacts[self.support].foot]
        world = slots.in_world(self._parents, pose)
        unaided = _turned(contact_points(world, self._contacts).tolist(), heading)
        self._assist(world, unaided, heading, height, seconds, assistance)
        pose, world = self._placed_feet(pose, world, heading)
        points = contact_points(world, self._contacts).tolist()
        is_pushed = self._push > TAKE_OFF and self._footwork.on_the_level > STEADY
        self._move(points, heading, seconds, height, leaps and is_pushed)
        self._note_push(unaided, seconds)
        depths = self._stopped_at_edges(points, height)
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
        self._clearances = [-depths[2 * index + 1] for index in range(len(doll.feet))]
        pose[0, :4] = space.multiply(space.about(UP, self._heading), doll.world[0].rotation)
        pose[0, 4:] = self._root
        return pose

    def _note_push(self, unaided: list[Vector], seconds: float) -> None:
        """A rise that comes from assistance, as onto a step, is no push-off."""
        before, self._unaided, self._push = self._unaided, unaided, 0.0
        if before and seconds > 0 and self.support is not None:
            self._push = (before[self.support][2] - unaided[self.support][2]) / seconds

    def _assist(
        self,
        world: Array,
        points: list[Vector],
        heading: float,
        height: Height,
        seconds: float,
        assistance: Assistance,
    ) -> None:
        """Decide how far the feet and the hips are to be from where the hands have them."""
        footwork, balance, support = self._footwork, self._balance, self.support
        if support is None or self._doll.contacts[support].radius:
            footwork.relax(seconds)
            balance.step(NOTHING, seconds)
            return
        standing, facing = self._doll.contacts[support].foot, space.about(UP, heading)
        root = space.subtract(self._anchor, points[support])
        if assistance.sure_feet:
            places = world[:, slots.PLACE]
            reaches = [
                math.dist(places[foot.limb.upper].tolist(), places[foot.joint].tolist())
                for foot in self._doll.feet
            ]

            def within_a_step(x: float, y: float) -> float:
                return height(x, y, self._level + STEP_UP)

            footwork.step(
                LegsAsPlayed(points, root, support, self._level, reaches), within_a_step, seconds
            )
        else:
            footwork.relax(seconds)
        centre = space.rotate(facing, balance.centre(world))
        lean = balance.lean(centre, points, standing, self._pace)
        balance.step(space.scaled(lean, assistance.balance), seconds)

    def _placed_feet(self, pose: Array, world: Array, heading: float) -> tuple[Array, Array]:
        """The pose with the legs bent to give that assistance, and its joints in the world."""
        doll, back = self._doll, space.about(UP, -heading)
        moves = [
            space.rotate(
                back,
                space.add(
                    space.subtract(space.add(aid.shift, aid.rein), self._balance.sway), UP, aid.lift
                ),
            )
            for aid in self._footwork.aids
        ]
        if max(math.hypot(*move) for move in moves) < SLIGHT:
            return pose, world
        clip, crouch, ankles = slots.unpack(doll.clip, pose[None]), 0.0, []
        places, sway = clip.points()[0], space.rotate(back, self._balance.sway)
        for foot, move in zip(doll.feet, moves, strict=True):
            hip, knee, ankle = (places[point].tolist() for point in foot.limb[:3])
            ankles.append(space.add(ankle, move))
            # The hips come down as far as they must for their sway to leave each foot in reach.
            x, y, z = space.subtract(space.subtract(ankle, sway), hip)
            length = math.dist(hip, knee) + math.dist(knee, ankle)
            short = -z - math.sqrt(max(length**2 - x * x - y * y, 0.0))
            crouch = max(crouch, min(short, math.hypot(*sway)))
        crouch += SOFT * self._leg * space.eased(math.hypot(*self._pace) / self._leg)
        goals = [
            ik.Goal(foot.limb, np.array([space.add(ankle, UP, crouch)]), hinged=True)
            for foot, ankle in zip(doll.feet, ankles, strict=True)
        ]
        pose = slots.pack(ik.reach_all(clip, goals))[0]
        bent = slots.in_world(self._parents, pose)
        if loose := [foot.joint for foot in doll.feet if foot.joint != foot.limb.end]:
            for joint in loose:  # it has gone round with its shin
                undo = space.multiply(
                    world[joint, :4].tolist(), space.inverse(bent[joint, :4].tolist())
                )
                doll.turn(pose, bent, joint, undo)
            bent = slots.in_world(self._parents, pose)
        return pose, bent

    def _move(
        self, points: list[Vector], heading: float, seconds: float, height: Height, leaps: bool
    ) -> None:
        before, velocity = self._root, self._velocity
        if math.isnan(before[2]):  # it is put down from under the ground, and so lands at once
            self._level = height(before[0], before[1], math.inf)
            self._root = (*before[:2], self._level - min(point[2] for point in points) - 0.3)
            return
        if self.support is not None:
            arm = space.rotate(space.about(UP, heading), points[self.support])
            self._root = space.subtract(self._anchor, arm)
            if seconds > 0:
                self._velocity = space.scaled(space.subtract(self._root, before), 1 / seconds)
            # The ground cannot pull: a body that slows faster than it would fall has left it.
            velocity = space.scaled(velocity, FASTEST / max(math.hypot(*velocity), FASTEST))
            pulled = self._velocity[2] < velocity[2] - GRAVITY * seconds
            if leaps and pulled and velocity[2] > TAKE_OFF:
                self.support = None
        if self.support is None:
            self._root = space.add(
                space.add(before, velocity, seconds), UP, -GRAVITY * seconds**2 / 2
            )
            self._velocity = space.add(velocity, UP, -GRAVITY * seconds)
        self._heading = heading
        along = (*self._velocity[:2], 0.0)
        self._pace = space.add(along, space.subtract(self._pace, along), 0.5 ** (seconds / PACE))

    def _stopped_at_edges(self, points: list[Vector], height: Height) -> list[float]:
        """How deep each contact is. One that has crept into a step's edge pushes the body back.

        It would otherwise be put on top of the step within a frame.
        """
        before, depths = self.points, self._depths(points, height)
        deepest = max(range(len(depths)), key=depths.__getitem__)
        if not before or depths[deepest] < STUBBED:
            return depths
        x, y, z = before[deepest]
        ground = self._ground(deepest, height)
        if z > ground - STUBBED or ground - height(x, y, z + RISER) < RISER:
            return depths
        back = space.subtract((x, y, self.points[deepest][2]), self.points[deepest])
        self._root, self._anchor = space.add(self._root, back), space.add(self._anchor, back)
        return self._depths(points, height)

    def _ground(self, index: int, height: Height) -> float:
        x, y, z = self.points[index]
        return height(x, y, max(self._level + STEP_UP, z + RISER))

    def _depths(self, points: list[Vector], height: Height) -> list[float]:
        (i, j, k), sin, cos = self._root, math.sin(self._heading), math.cos(self._heading)
        self.points = [(i + cos * x - sin * y, j + sin * x + cos * y, k + z) for x, y, z in points]
        reach = self._level + STEP_UP
        return [height(x, y, max(reach, z + RISER)) - z for x, y, z in self.points]

    def _flatten_soles(self, pose: Array) -> list[float]:
        """Level the soles and bend the toes. Returns how far each foot is turned to the left."""
        doll = self._doll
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
        return twists
