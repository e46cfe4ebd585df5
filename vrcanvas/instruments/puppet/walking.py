"""The root follows from the feet: the point that bears stays put until another lands."""

import math
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import UP, Vector
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.instruments.puppet.balance import Balance
from vrcanvas.instruments.puppet.footholds import NOTHING, RISER, STEP_UP
from vrcanvas.instruments.puppet.footholds import Height as Height
from vrcanvas.instruments.puppet.footwork import STUBBED, Footwork, LegsAsPlayed
from vrcanvas.instruments.puppet.legs import DollLegs
from vrcanvas.kernels import Array
from vrcanvas.motion import slots
from vrcanvas.motion.stance import Stance

GRAVITY = 9.81
LANDED = 1e-4  # metres under the ground, so that two level feet do not pass support to and fro
PACE = 0.15  # the half-life in seconds over which the body's speed is judged
TAKE_OFF, FASTEST = 0.9, 5.0  # metres a second
SOFT = 0.015  # leg lengths that a walk's hips are lowered, as a straight knee snaps when bent
SLIGHT = 1e-4  # metres of assistance that are not worth bending a leg for
STEADY = 0.3  # seconds after a step up or down, in which a rise is no push-off


class Assistance(NamedTuple):
    """How much a walk is helped."""

    sure_feet: bool = True
    balance: float = 1.0  # from 0 to 1


FULL_ASSISTANCE = Assistance()


class Walker:
    """Moves a puppet's root so that the foot that bears its weight stays put."""

    def __init__(self, doll: Doll) -> None:
        self._doll, self._parents = doll, doll.clip.skeleton.parents
        self._legs = DollLegs(doll)
        self._flesh = [index for index, contact in enumerate(doll.contacts) if contact.radius]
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
        self._clearances = [0.0] * len(self._doll.feet)  # of each ball, as it would be on the level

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
        twists = self._legs.level_soles(pose, self._clearances)
        heading = self._heading + steer * seconds
        if self.support is not None:
            self._foot_heading += steer * seconds
            heading = self._foot_heading - twists[doll.contacts[self.support].foot]
        world = slots.in_world(self._parents, pose)
        unaided, legs = self._legs.contacts(world, heading), self._legs.joints(world, heading)
        self._assist(world, unaided, legs, heading, height, seconds, assistance)
        points = unaided
        if moves := self._ankle_moves(legs, heading):
            self._legs.move_ankles(pose, world, moves)
            points = self._legs.contacts(slots.in_world(self._parents, pose), heading)
        is_pushed = self._push > TAKE_OFF and self._footwork.on_the_level > STEADY
        self._move(points, heading, seconds, height, leaps and is_pushed)
        self._note_push(unaided, seconds)
        depths = self._stopped_at_edges(points, height)
        deepest = depths.index(max(depths))
        rise = max(depths[deepest], 0.0)
        self._clearances = [
            self.points[2 * foot + 1][2] + rise - self._level - path.rise.value
            for foot, path in enumerate(self._footwork.paths)
        ]
        if rise > LANDED:
            self._level = self._ground(deepest, height)
            if self.support is None:
                self._velocity = (0.0, 0.0, 0.0)
            self._root = space.add(self._root, UP, rise)
            self.points = [space.add(point, UP, rise) for point in self.points]
            self.support, self._anchor = deepest, self.points[deepest]
            self._foot_heading = self._heading + twists[doll.contacts[deepest].foot]
        elif self.support is not None and depths[self.support] < -RISER:  # its ground has gone
            self.support, self._velocity = None, self._pace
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
        legs: list[list[Vector]],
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
        root = space.subtract(self._anchor, points[support])
        if assistance.sure_feet:
            played = LegsAsPlayed(points, legs, root, support, self._level)
            footwork.step(played, height, seconds)
        else:
            footwork.relax(seconds)
        lean = NOTHING
        if amount := assistance.balance * balance.calm(self._pace):
            centre = space.rotate(space.about(UP, heading), balance.centre(world))
            standing = self._doll.contacts[support].foot
            lean = space.scaled(balance.lean(centre, points, standing), amount)
        balance.step(lean, seconds)

    def _ankle_moves(self, legs: list[list[Vector]], heading: float) -> list[Vector]:
        """What gives that assistance, as the body faces. There are none if it is slight."""
        sway = self._balance.sway
        moves = [space.subtract(move, sway) for move in self._footwork.moves()]
        if max(math.hypot(*move) for move in moves) < SLIGHT:
            return []
        crouch, swayed = 0.0, math.hypot(*sway)
        for hip, knee, ankle in legs if swayed > SLIGHT else ():
            # The hips come down as far as they must for their sway to leave each foot in reach.
            x, y, z = space.subtract(space.subtract(ankle, sway), hip)
            length = math.dist(hip, knee) + math.dist(knee, ankle)
            short = -z - math.sqrt(max(length**2 - x * x - y * y, 0.0))
            crouch = max(crouch, min(short, swayed))
        crouch += SOFT * self._leg * space.eased(math.hypot(*self._pace) / self._leg)
        sin, cos = math.sin(heading), math.cos(heading)
        return [(cos * x + sin * y, cos * y - sin * x, z + crouch) for x, y, z in moves]

    def _move(
        self, points: list[Vector], heading: float, seconds: float, height: Height, leaps: bool
    ) -> None:
        before, velocity, self._heading = self._root, self._velocity, heading
        if math.isnan(before[2]):  # it is put down from under the ground, and so lands at once
            self._level = height(before[0], before[1], math.inf)
            self._root = (*before[:2], self._level - min(point[2] for point in points) - 0.3)
            return
        if self.support is not None:
            self._root = space.subtract(self._anchor, points[self.support])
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
        along = (*self._velocity[:2], 0.0)
        self._pace = space.add(along, space.subtract(self._pace, along), 0.5 ** (seconds / PACE))

    def _stopped_at_edges(self, points: list[Vector], height: Height) -> list[float]:
        """How deep each contact is. One that has crept into a step's edge pushes the body back.

        It would otherwise be put on top of the step within a frame.
        """
        before, depths = self.points, self._depths(points, height)
        deepest = depths.index(max(depths))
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
        (i, j, k), reach = self._root, self._level + STEP_UP
        self.points = [(i + x, j + y, k + z) for x, y, z in points]
        depths = [height(x, y, max(reach, z + RISER)) - z for x, y, z in self.points]
        if self._footwork.on_the_level < STEADY:  # a knee that brushes a step does not kneel there
            for index in self._flesh:
                depths[index] = min(depths[index], 0.0)
        return depths
