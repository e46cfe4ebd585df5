"""One marionette's bars and strings, and its pose."""

import math
from collections.abc import Mapping

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.scenery import Ground
from vrcanvas.instruments.marionette import usual
from vrcanvas.instruments.marionette.armature import Armature
from vrcanvas.instruments.marionette.bar import Bar
from vrcanvas.instruments.marionette.footing import FloorContact
from vrcanvas.instruments.marionette.model import Tie
from vrcanvas.instruments.marionette.stringing import SHORTEST, String, Stringing
from vrcanvas.instruments.marionette.world import World
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import followers, quaternions, slots
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import inverse, multiply, plus, point_of, rotate, row_of

EASY = 0.05  # of a puppet's size: the slack in every string while it follows a clip
STEP_UP = 0.05  # of a puppet's size: what is higher than this over its feet is not its ground
SLACK = 10.0  # metres given to a string that is cut, or whose piece is held


@kernel
def _pose(
    xpos: Array, xquat: Array, back: Array, rigid: Array, owners: Array, parents: Array, pose: Array
) -> None:
    """Each joint rides on its piece. `rigid` is its turn and its place from that, at ease."""
    world = np.empty((len(parents), 7))
    for joint, piece in enumerate(owners):
        piece_turn = (xquat[piece, 1], xquat[piece, 2], xquat[piece, 3], xquat[piece, 0])
        turned = multiply(row_of(back, 0), piece_turn)
        turn = multiply(turned, row_of(rigid, joint))
        arm = rotate(turned, rigid[joint, 4], rigid[joint, 5], rigid[joint, 6])
        base = rotate(row_of(back, 0), xpos[piece, 0], xpos[piece, 1], xpos[piece, 2])
        world[joint, 0], world[joint, 1], world[joint, 2], world[joint, 3] = turn
        for axis in range(3):
            world[joint, 4 + axis] = back[0, 4 + axis] + base[axis] + arm[axis]
    pose[0] = world[0]
    for joint in range(1, len(parents)):
        above, places = inverse(row_of(world, parents[joint])), world[:, 4:]
        local = multiply(above, row_of(world, joint))
        gap = plus(point_of(places, joint), point_of(places, parents[joint]), -1.0)
        pose[joint, 0], pose[joint, 1], pose[joint, 2], pose[joint, 3] = local
        pose[joint, 4], pose[joint, 5], pose[joint, 6] = rotate(above, gap[0], gap[1], gap[2])


@kernel
def _pieces(world: Array, mark: Array, rigid: Array, joints: Array) -> Array:
    """The reverse of `_pose`."""
    goals = np.empty((len(joints), 7))
    for piece, joint in enumerate(joints):
        x, y, z, w, i, j, k = world[joint].astype(np.float64)
        turn = multiply(row_of(mark, 0), multiply((x, y, z, w), inverse(row_of(rigid, joint))))
        goals[piece, 0], goals[piece, 1], goals[piece, 2], goals[piece, 3] = turn
        for axis, part in enumerate(rotate(row_of(mark, 0), i, j, k)):
            goals[piece, 4 + axis] = mark[0, 4 + axis] + part
    return goals


@kernel
def _on_bars(chain: Array, plan: Array, goals: Array) -> None:
    """`chain` is slots of the mark, a clip's lead, the bar and the leg bar, each in the last."""
    for row in range(len(plan)):
        if plan[row, 4] >= 0:
            point = point_of(plan, row)
            for link in range(2 + int(plan[row, 4]), -1, -1):
                turned = rotate(row_of(chain, link), point[0], point[1], point[2])
                point = plus(turned, (chain[link, 4], chain[link, 5], chain[link, 6]), 1.0)
            goals[row, 0], goals[row, 1], goals[row, 2] = point
            goals[row, 3] = plan[row, 3]


class Marionette:
    """A character hung on strings from control bars, and posed by the physics."""

    def __init__(self, key: int, armature: Armature, mark: Stance, scale: float = 1.0) -> None:
        """The armature has been enlarged by `scale`. Poses come and go at the character's size."""
        self.key, self.armature, self.scale = key, armature, scale
        self.bar = Bar(Placement(usual.bar_home(armature)))  # from the mark
        self.leg_bar = Bar(Placement(usual.leg_bar_home(armature)))  # from the bar
        self.footing = FloorContact(armature)
        self.strings: Stringing = ()
        # By a string's name, on the stage: where a hand has its end, or has it running through.
        self.carried: dict[str, Vector] = {}
        self.pulled: dict[str, Vector] = {}
        self.shortened: dict[str, float] = {}  # metres, by a finger
        self.drawn_in: dict[str, float] = {}  # metres, by another player's hand
        self.hands_used: list[str] = []  # the sides that are to take a prop, or let go of one
        self.led = Placement()  # how a clip carries the bar along
        self.slacks: Array | None = None  # and what it lets each string out by
        self.loosed: int | None = None  # the piece that a hand holds instead of its strings
        self.uppers: list[tuple[Vector, Vector]] = []  # the stretches above pins and pulling hands
        self._threaded: set[str] = set()
        self._planned: tuple[World | None, Stringing, Array, list[String | None]] = (
            None,
            (),
            np.zeros(0),
            [],
        )
        self._odd: set[int] = set()  # strings that do not simply hang from a bar
        skeleton, self._ease = armature.clip.skeleton, slots.pack(armature.clip)[0]
        self._rigid = slots.in_world(skeleton.parents, self._ease).astype(float)
        self._owners = np.array(armature.owners)
        self._joints = np.array([piece.joint for piece in armature.pieces])
        self._rigid[:, slots.PLACE] -= self._rigid[self._joints[self._owners], slots.PLACE]
        self._origins = np.array([piece.origin for piece in armature.pieces])
        self.stand_at(mark)

    def stand_at(self, mark: Stance) -> None:
        self.mark, back = space.standing(*mark), space.standing(*mark.inverse())
        self._slot, self._back = (
            np.array([[*stance.rotation, *stance.position]]) for stance in (self.mark, back)
        )

    def ties(self, loose_props: set[int]) -> tuple[Tie, ...]:
        """A string whose joint this character lacks is left out."""
        names, found = self.armature.clip.skeleton.names, []
        for string in self.strings:
            if string.joint not in names:
                continue
            joint = names.index(string.joint)
            at = space.add(string.at, self._rigid[joint, slots.PLACE].tolist())
            tie = Tie(string.name, self.armature.owners[joint], at)
            on_prop = string.top == "prop" and string.prop in loose_props
            found.append(tie._replace(prop=string.prop, on_prop=string.point) if on_prop else tie)
        return tuple(found)

    def frames(self) -> dict[str, Placement]:
        """On the stage, of what strings are tied to."""
        bar = self.mark.carrying(self.led).carrying(self.bar.place)
        return {"bar": bar, "legs": bar.carrying(self.leg_bar.place), "air": self.mark}

    def _top_of(
        self, string: String, frames: Mapping[str, Placement], props: Mapping[int, Placement]
    ) -> Vector | None:
        if string.name in self.carried:
            return self.carried[string.name]
        frame = props.get(string.prop) if string.top == "prop" else frames[string.top]
        return frame.outward(string.point) if frame else None

    def _plan(self, world: World) -> Array:
        """Each string's point, its length, and 0 if it is on the bar, 1 the leg bar, or −1."""
        if self._planned[0] is not world or self._planned[1] is not self.strings:
            strings = {string.name: string for string in self.strings}
            found = [strings.get(tie.name) for tie in world.ties[self.key]]
            rows = [
                (
                    *string.point,
                    string.length,
                    -1 if string.pin else {"bar": 0, "legs": 1}.get(string.top, -1),
                )
                if string
                else (0, 0, 0, SLACK, -1)
                for string in found
            ]
            self._planned = (world, self.strings, np.array(rows, float).reshape(-1, 5), found)
            self._odd = {row for row, values in enumerate(rows) if values[-1] < 0}
        return self._planned[2]

    def aim(self, world: World, props: Mapping[int, Placement], seconds: float) -> None:
        """Move the bars, and set the world's goals for its strings."""
        self.bar.move(seconds)
        self.leg_bar.move(seconds)
        self.uppers, rows = [], world.strung[self.key].strings
        parts = (self.mark, self.led, self.bar.place, self.leg_bar.place)
        chain = np.array([(*part.rotation, *part.position) for part in parts])
        _on_bars(chain, self._plan(world), world.goals[rows])
        is_shorter = any(self.shortened.values()) or any(self.drawn_in.values())
        touched = self.carried or self.pulled or self._threaded or is_shorter
        every = range(rows.stop - rows.start) if touched or self.loosed is not None else self._odd
        frames = self.frames() if every else {}
        for index in every:
            tie, string, row = (
                world.ties[self.key][index],
                self._planned[3][index],
                rows.start + index,
            )
            if string is None or (top := self._top_of(string, frames, props)) is None:
                world.goals[row, 3] = SLACK
                continue
            length = string.length - self.shortened.get(string.name, 0.0)
            length -= self.drawn_in.get(string.name, 0.0)
            pin = string.pin if string.name not in self.carried else None
            through = self.pulled.get(string.name) or (pin and self.mark.outward(pin))
            if through and not tie.prop:
                self.uppers.append((top, through))
                top, length = through, length - math.dist(top, through)
            if tie.piece == self.loosed:
                length = max(length, math.dist(top, world.ends[row]) + 0.4)
            world.goals[row] = (*top, max(length, SHORTEST))
            if (string.name in self._threaded) != bool(through):  # its top is now somewhere else
                self._threaded ^= {string.name}
                world.new.add(row)
        if self.slacks is not None:
            world.goals[rows, 3] += self.slacks
        elif self.footing.sink > 1e-5:
            world.goals[rows, 3] += self.footing.sink * (self._planned[2][:, 4] >= 0)

    def assist(self, ground: Ground, assistance: float, seconds: float) -> None:
        """Find the ground under the bar, and let the puppet's weight down on it as it walks."""
        bar, footing = self.bar.place.position, self.footing
        x, y, _ = self.mark.outward(self.led.outward(bar))
        height = ground.height(x, y, max(footing.rise(bar), 0.0) + STEP_UP * self.armature.size)
        footing.assist(self.strings, bar, height, assistance, seconds)

    def let_out(self, world: World, goals: Array, closeness: float) -> None:
        """Give each string what a leading pose needs of it, were the bars left alone."""
        ties, plan = world.ties[self.key], self._plan(world)
        pieces = np.array([tie.piece for tie in ties], int)
        ats = np.array([tie.at for tie in ties], float).reshape(-1, 3)
        parts = (self.mark, self.led, self.bar.home, self.leg_bar.home)
        tops = np.zeros((2, len(ties), 4))
        for chain_tops, chain in zip(
            tops, (parts, (Placement(), Placement(), *parts[2:])), strict=True
        ):
            _on_bars(
                np.array([(*part.rotation, *part.position) for part in chain]), plan, chain_tops
            )
        ends = goals[pieces, 4:] + quaternions.rotate(goals[pieces, :4], ats)
        now, ease = np.linalg.norm(tops[..., :3] - (ends, self._origins[pieces] + ats), axis=2)
        self.slacks = (
            closeness * (np.maximum(now - ease, 0) + EASY * self.armature.size) * (plan[:, 4] >= 0)
        )

    def pose(self, world: World) -> Array:
        """As slots, from the mark."""
        pose, pieces = np.empty_like(self._ease), world.strung[self.key].pieces
        parents = self.armature.clip.skeleton.parents
        _pose(
            world.places[pieces],
            world.turns[pieces],
            self._back,
            self._rigid,
            self._owners,
            parents,
            pose,
        )
        pose[:, slots.PLACE] /= self.scale
        followers.bring_along(self.armature.clip.skeleton, pose, self._ease)
        return pose

    def lead(self, pose: Array) -> Array:
        """Where its pieces would be on the stage, in a pose that is given as slots."""
        world = slots.in_world(self.armature.clip.skeleton.parents, pose)
        world[:, slots.PLACE] *= self.scale
        return _pieces(world, self._slot, self._rigid, self._joints)
