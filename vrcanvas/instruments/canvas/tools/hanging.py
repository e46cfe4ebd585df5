"""Poses hung in the room, and a hand moving among them."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import Grip, Reach
from vrcanvas.engine.act import Act
from vrcanvas.engine.figure import Figure
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.operations.poses import add_pose, move_pose
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.fields import ROOM
from vrcanvas.kernels import Array

# Metres in the space's own frame, which is life size in a headset and larger at a desk.
HEIGHT = 0.13  # of a hung figure
EXTENT = 0.6  # from the centre, beyond which nothing is hung and the hand is outside
NEAR = 0.1
TAP = 0.025  # a press that travels no further is a tap, not a performance
MOST = 32
_RING = [  # a little to the right, which keeps it off a headset's Controls panel
    (0.06 + 0.17 * math.sin(a), 0.07 * (-1) ** i, 0.17 * math.cos(a))
    for i, a in enumerate(np.radians([-120, 120, 0, 180, -60, 60]))
]
_GRID = sorted(
    itertools.product((-0.3, -0.1, 0.1, 0.3), (-0.2, 0.2), (-0.3, -0.1, 0.1, 0.3)),
    key=lambda p: math.hypot(*p),
)


def free_place(easel: Easel, pose: Act) -> tuple[float, ...] | None:
    """Where to hang a pose. If it cannot be hung, the user is told why."""
    hung = list(easel.fields.members(ROOM).values())
    if len(hung) >= MOST:
        easel.workspace.tell(f"The room holds {MOST} poses at most.", is_error=True)
        return None
    if hung and not easel.fit(hung[0].act, pose):
        return None
    clear = (
        at for at in _RING + _GRID if all(math.dist(at, figure.at) > HEIGHT / 2 for figure in hung)
    )
    return next(clear, (0.0, 0.0, 0.0))


@dataclass
class _Performance:
    first: Act
    rows: list[tuple[float, ...]]  # time and place
    moved: bool = False


class Hanging:
    """The tool for arranging poses hung in the room, and performing among them."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self.arranging = False  # a press carries a pose, rather than performing
        self.wires: list[Wire] = []
        self.preview: Playhead | None = None
        self._hover: int | None = None
        self._carry: tuple[int, Grip] | None = None
        self._performance: _Performance | None = None
        self._group, self._by_nib = object(), False

    @property
    def busy(self) -> bool:
        return bool(self._carry or self._performance)

    def cancel(self) -> None:
        if self._carry:
            self._easel.workspace.project.abandon(self._group)
        self._carry = self._performance = self.preview = None
        self.wires = []

    def among(self, hand: Hand, frame: Placement) -> bool:
        """Whether a hand is in the midst of the poses, and so is not pointing past them."""
        places = [figure.at for figure in self._easel.fields.members(ROOM).values()]
        at, spans = frame.inward(hand.aim.position), zip(*places, strict=True)
        inside = (min(s) - NEAR < x < max(s) + NEAR for x, s in zip(at, spans, strict=True))
        return bool(places) and all(inside)

    def is_aimed_at(self, hand: Hand, frame: Placement) -> bool:
        """Whether a hand's ray meets a pose, and so stops short of any panel behind it."""
        aim = frame.relative(hand.aim)
        places = (figure.at for figure in self._easel.fields.members(ROOM).values())
        seen = (aim.inward((x, y, z)) for x, y, z in places)
        return any(ahead > 0 and math.hypot(x, z) < HEIGHT / 3 for x, ahead, z in seen)

    def update(self, pointer: Pointer, frame: Placement, notches: float, free: bool) -> None:
        hung = self._easel.fields.members(ROOM)
        self.preview, self.wires = None, []
        if not hung:
            self._carry = self._performance = None
            self._easel.seat.hint = (
                self._easel.seat.hint or "Show a frame on the stage, then press Hang pose."
            )
            return
        reach = Reach(pointer, frame, self._easel.seat.in_air)
        places = np.array([figure.at for figure in hung.values()])
        pointing = free and pointer.hand.tracked and not pointer.on_panel
        if self._carry or (self.arranging and pointing):
            self._arrange(pointer, reach, hung, places, notches)
        elif self._performance or pointing:
            self._perform(pointer, reach, places)

    def _arrange(
        self, pointer: Pointer, reach: Reach, hung: dict[int, Figure], places: Array, notches: float
    ) -> None:
        _, drag, scroll = self._easel.verbs
        self._easel.say(f"{drag} a pose to hang it elsewhere. {scroll} for depth.")
        if self._carry and self._carry[0] in hung:
            key, grip = self._carry
            at = np.clip(
                grip.follow(pointer, reach, notches, self._easel.seat.in_air), -EXTENT, EXTENT
            )
            if grip.moved:
                move_pose(self._easel.project, key, tuple(at.tolist()), self._group)
            self._carry = self._carry if pointer.down else None
            self.preview = Playhead(hung[key].act)
            return
        self._carry, self._hover = None, reach.pick(places, HEIGHT / 2, self._hover)
        if self._hover is not None:
            key, place = list(hung)[self._hover], places[self._hover]
            self.preview = Playhead(hung[key].act)
            self.wires = [Wire(reach.frame, place[None], HEIGHT * 0.68, "halo")]
            if pointer.pressed:
                self._carry, self._group = (key, Grip(reach, place)), object()
                self._easel.attend(Thing("figures", key))

    def _hand(self, pointer: Pointer, reach: Reach, places: Array) -> Array:
        """The nib if it is among the poses; else on the ray, as deep as those that it passes."""
        if self._performance is None:  # a performance goes on as it began
            self._by_nib = self._easel.seat.in_air and self.among(pointer.hand, reach.frame)
        if self._by_nib:
            pointer.reach = 0.001
            return np.array(reach.frame.inward(pointer.tip))
        along, off = reach.misses(places)
        weights = 1 / (off**4 + 1e-16)
        depth = float(weights @ along / weights.sum())
        pointer.reach = depth * reach.frame.scale
        return np.array(reach.aim.outward((0.0, depth, 0.0)))

    def _perform(self, pointer: Pointer, reach: Reach, places: Array) -> None:
        easel, workspace, take = self._easel, self._easel.workspace, self._performance
        lost = not pointer.hand.tracked or (self._easel.seat.in_air and not pointer.down)
        hand = np.array(take.rows[-1][1:]) if take and lost else self._hand(pointer, reach, places)
        pose = easel.fields.pose(ROOM, hand.tolist())
        if pose is None or (take is None and np.abs(hand).max() > EXTENT):
            self._easel.seat.hint = "Move among the hung poses to blend them."
            self._performance = None
            return
        self.preview = Playhead(pose)
        self.wires = [Wire(reach.frame, hand[None], 0.008, "playhead")]
        self._easel.seat.hint = (
            f"{self._easel.verbs.click} to hang this blend, or hold and move to perform a clip."
        )
        if take is None and pointer.pressed:
            take = self._performance = _Performance(pose, [])
        if take is None:
            return
        take.rows.append((workspace.time, *hand.tolist()))
        if math.dist(take.rows[0][1:], take.rows[-1][1:]) > TAP:
            take.moved = True
        self.wires.append(
            Wire(reach.frame, np.array(take.rows[-90:])[:, 1:], 0.002, "playhead", True)
        )
        if pointer.down:
            self._easel.seat.hint = (
                f"Performing, {workspace.time - take.rows[0][0]:.1f} s. Let go to keep it."
            )
            return
        self._performance = None
        if take.moved:
            easel.fields.record(ROOM, take.rows, easel.palette)
        elif free_place(easel, take.first):
            add_pose(easel.project, take.first, take.rows[0][1:])
