"""Hands on a guided character's limbs: which is nearest, and how each is being pulled."""

import math
from dataclasses import dataclass, field

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import Grip, Reach
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide.choosing import Pull
from vrcanvas.instruments.guide.guided import WAIST, Guided
from vrcanvas.kernels import Array

TOUCH = 0.3  # metres in the room, within which a limb follows the hand itself and not its ray
WAIST_REACH = 0.06  # in heights; a hand that is farther off takes a limb
THICK = 0.017
MOST_POINTS = 240
_AXES = (space.RIGHT, space.FORWARD, space.UP)


@dataclass
class Hold:
    """A pinch. Its points are in the room, from where the limb was as it began."""

    limb: int
    began: float
    grip: Grip
    tip: Vector | None  # where the hand began, if it is close
    blind: Vector | None  # the direction that a mouse cannot pull in, until its wheel is turned
    points: list[Array] = field(default_factory=list)
    over: bool = False

    @property
    def moved(self) -> Array:
        return self.points[-1] - self.points[0]

    @property
    def farthest(self) -> float:
        return math.sqrt(((np.array(self.points) - self.points[0]) ** 2).sum(axis=1).max())

    def pull(self, facing: Placement, share: float, curved: bool) -> Pull:
        back = np.array([space.rotate(facing.rotation, axis) for axis in _AXES]).T
        points = np.array(self.points if curved else self.points[-1:]) - self.points[0]
        x, y, z = (np.array(self.blind or (0, 0, 0)) @ back).tolist()
        return Pull(self.limb, points @ back / facing.scale, share, (x, y, z))


class Pulling:
    """Finds the limb that each hand is nearest to, and follows the hands that pull one."""

    def __init__(self, workspace: Workspace, seat: Seat) -> None:
        self._workspace, self._seat = workspace, seat
        self.holds: dict[str, Hold] = {}  # by hand. One that is over stays until all are
        self.chosen: int | None = None  # on the menu
        self._near: dict[str, int] = {}

    def handle_input(self, given: ToolInput, guided: Guided, frame: Placement) -> list[Wire]:
        """`frame` is that of the character's pose. Returns the lit limbs and the selectors."""
        points, near, wires = guided.pose.points()[0], {}, []
        size, hips = guided.skeleton.size, guided.pose.root[0].tolist()
        for side, pointer in given.pointers.items():
            if hold := self.holds.get(side):
                self._follow(hold, pointer, given.notches if pointer is given.pointer else 0.0)
            elif given.free and pointer.hand.tracked and not pointer.on_panel and guided.lines:
                reach = Reach(pointer, frame, self._seat.in_air)
                aim = reach.aim.inward((hips[0], hips[1], hips[2]))
                if (
                    pointer is not given.pointer
                    and math.hypot(aim[0], min(aim[1], 0), aim[2]) > size
                ):
                    continue
                limb, along, off = self._nearest(reach, guided, points, side)
                if off < 1.5 * size and (off < 0.6 * size or pointer is given.pointer):
                    near[side], pointer.reach = limb, along * frame.scale
                    if self._near.get(side) != limb:
                        self._seat.buzz(side, 0.15)
                    selector = np.array([space.add(reach.aim.position, reach.aim.forward, along)])
                    wires.append(Wire(frame, selector, 0.012 * size, "handle"))
                    if pointer.pressed:
                        x, y, z = points[guided.lines[limb][-1 if limb == WAIST else 2]].tolist()
                        self._take(pointer, limb, frame.outward((x, y, z)))
        self._near = near
        held = {hold.limb for hold in self.holds.values()} | {self.chosen}
        for limb, line in enumerate(guided.lines):
            if limb in held or limb in near.values():
                tint = "held" if limb in held else "near"
                wires.insert(0, Wire(frame, points[line], THICK * size, tint, True))
        return wires

    def _nearest(
        self, reach: Reach, guided: Guided, points: Array, side: str
    ) -> tuple[int, float, float]:
        """A limb, how far along the ray it is, and how far off it."""
        ends = points[[line[1:3] if len(line) > 2 else line for line in guided.lines]]
        spots = np.concatenate([ends[:, 0], ends.mean(axis=1), ends[:, 1]])
        along, off = (distances.reshape(3, -1) for distances in reach.misses(spots))
        if self._seat.in_air and (apart := np.hypot(along, off)).min() * reach.frame.scale < TOUCH:
            off = apart  # the hand itself is the selector
        best = off.min(axis=0)
        best[WAIST] = np.inf if best[WAIST] > WAIST_REACH * guided.skeleton.size else best[WAIST]
        if side in self._near:  # a shaking hand does not flicker between two
            best[self._near[side]] *= 0.8
        limb = int(best.argmin())
        if self.chosen is not None and self.chosen not in (
            hold.limb for hold in self.holds.values()
        ):
            return self.chosen, float(along[:, self.chosen].mean()), float(best[limb])
        return limb, float(along[off[:, limb].argmin(), limb]), float(best[limb])

    def _take(self, pointer: Pointer, limb: int, at: Vector) -> None:
        in_air = self._seat.in_air
        close = in_air and math.dist(pointer.tip, at) < 2 * TOUCH
        grip = Grip(Reach(pointer, Placement(), in_air), np.array(at))
        blind = None if in_air else pointer.hand.aim.forward
        self.holds[pointer.side] = Hold(
            limb, self._workspace.time, grip, pointer.tip if close else None, blind, [grip.point]
        )
        self._seat.buzz(pointer.side, 0.5)

    def _follow(self, hold: Hold, pointer: Pointer, notches: float) -> None:
        in_air = self._seat.in_air
        if not hold.over and pointer.hand.tracked and (pointer.down or not in_air):
            point = hold.grip.follow(pointer, Reach(pointer, Placement(), in_air), notches, in_air)
            if hold.tip:
                point, pointer.reach = hold.points[0] + space.subtract(pointer.tip, hold.tip), None
            hold.blind = None if notches else hold.blind
            kept = hold.points if len(hold.points) < MOST_POINTS else hold.points[::2]
            hold.points = [*kept, point]
        if not pointer.down:
            hold.over = True
