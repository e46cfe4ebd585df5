"""Hands, or the mouse and keys, on the control bar and the leg bar."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import FORWARD, RIGHT, UP, Placement, Vector
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.desk_hands import MouseDrag, across_the_window, past_the_middle
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette.bar import Bar
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.parameters import ASSISTANCE, LEVERAGE
from vrcanvas.instruments.marionette.steadying import ERROR, SteadiedHand

LOWEST, LEG_BAR = 0.15, 0.8  # metres
WIDEST = 0.25  # of a puppet's size: the most that the bar's height is forgiven
HOOK = 0.4  # seconds in which the leg bar goes back to its hook
DRAG, TILT, NOTCH = 7.0, 5.0, 0.05  # metres and radians for a drag across the window; metres
STEERING, KEY_TURN = 1.6, math.radians(15)
KICK, KICK_SECONDS = 0.7, 0.8  # radians that a key rocks the leg bar, and for how long


class Bars:
    """Moves a marionette's control bar and leg bar from the hands, the mouse or the keys."""

    def __init__(self, workspace: Workspace, seat: Seat, desk: Desk) -> None:
        self._workspace, self._seat, self._desk = workspace, seat, desk
        self._grips: dict[str, Placement] = {}  # by side: where each hand that holds was last
        self._steadied: dict[str, SteadiedHand] = {}  # by side, of each hand's latest grip
        self._pulling: dict[str, bool] = {}  # by side: whether its trigger was down
        self._drag = MouseDrag()
        self._kicks = {1: -math.inf, -1: -math.inf}  # when each way was last asked for

    def holds(self, side: str) -> bool:
        return side in self._grips or (side == "right" and self._drag.at is not None)

    def let_go(self) -> None:
        self._grips, self._drag = {}, MouseDrag()

    def kick(self, side: str) -> None:
        way, time = 1 if side == "right" else -1, self._workspace.time
        if time - self._kicks[way] > KICK_SECONDS:  # a key that is held repeats
            self._kicks[way] = time

    @staticmethod
    def turn(marionette: Marionette, way: float) -> None:
        position, rotation, _ = marionette.bar.asked
        marionette.bar.glide(
            Placement(position, space.multiply(space.about(UP, way * KEY_TURN), rotation)), 0.2
        )

    @staticmethod
    def _nudge(bar: Bar, shift: Vector, turn: space.Turn, seconds: float) -> None:
        position, rotation, _ = bar.asked
        # The control bar stays over the floor and in sight, and the leg bar near it.
        low, high = (LOWEST, 2 * top) if (top := bar.home.position[2]) else (-LEG_BAR, LEG_BAR)
        shift = (*shift[:2], space.clamp(shift[2], low - position[2], high - position[2]))
        bar.ask(
            Placement(
                space.add(position, shift), space.normalised(*space.multiply(turn, rotation))
            ),
            seconds,
        )

    def by_hand(
        self,
        marionette: Marionette,
        pointer: Pointer,
        is_main: bool,
        free: bool,
        floor: Placement,
        seconds: float,
    ) -> bool:
        """The main hand has the bar and the other the leg bar. Returns whether it is lost."""
        side, hand = pointer.side, pointer.hand
        bar = marionette.bar if is_main else marionette.leg_bar
        frame = floor.carrying(marionette.mark if is_main else marionette.frames()["bar"])
        was = self._grips.get(side)
        if was and is_main and marionette.footing.footfall:  # even a hand out of sight feels it
            self._seat.buzz(side, marionette.footing.footfall)
        finite = math.isfinite(sum(hand.grip.position) + sum(hand.grip.rotation))
        if hand.lost or not (hand.tracked and finite):
            return was is not None
        if not (
            pointer.gripping
            or (pointer.down and (was or (free and pointer.pressed and not pointer.on_panel)))
        ):
            if self._grips.pop(side, None) and not is_main:
                bar.glide(bar.home, HOOK)
            return False
        self._grips[side] = hand.grip
        was_pulling, self._pulling[side] = self._pulling.get(side), pointer.down
        if was and pointer.gripping and pointer.down and not (was_pulling or pointer.on_panel):
            marionette.hands_used.append(side)
        if was is None:
            self._steadied[side] = SteadiedHand()
            self._seat.buzz(side, 0.4)
            return False
        back = space.inverse(frame.rotation)
        # On a small stage the bar keeps up with the hand at least.
        leverage = max(self._workspace.value(LEVERAGE), 1 / floor.scale)
        shift = space.scaled(
            space.rotate(back, space.subtract(hand.grip.position, was.position)), leverage
        )
        turned = space.multiply(hand.grip.rotation, space.inverse(was.rotation))
        turn = space.multiply(back, space.multiply(turned, frame.rotation))
        steady, assistance = self._steadied[side], self._workspace.value(ASSISTANCE)
        (x, y, z), turn = steady.steadied(shift, turn, assistance, seconds)
        # A tabletop puppet is hardly taller than a hand's error, and must still be able to hop.
        band = assistance * min(ERROR * leverage, WIDEST * marionette.armature.size)
        level = marionette.footing.standing if is_main else 0.0
        z = steady.lift(z, bar.asked.position[2], level, band)
        if is_main:
            turn = space.multiply(
                space.about(UP, -STEERING * past_the_middle(hand.stick[0]) * seconds), turn
            )
        self._nudge(bar, (x, y, z) if is_main else (0.0, 0.0, z), turn, seconds)
        return False

    def by_mouse(
        self,
        marionette: Marionette,
        mouse: Pointer,
        free: bool,
        notches: float,
        floor: Placement,
        seconds: float,
    ) -> None:
        """Left and right are as the camera sees them."""
        dx, dy = across_the_window(self._desk, self._drag.follow(mouse, self._desk.camera, free))
        seen = floor.carrying(marionette.mark).relative(self._desk.camera)
        facing = space.about(UP, space.yaw_of(seen.forward))
        has_wheel = self._drag.at is not None or (free and not mouse.on_panel)
        lift = NOTCH * notches if has_wheel else 0.0
        shift, spin = (DRAG * dx, DRAG * dy, lift), (0.0, 0.0, 0.0)
        if mouse.gripping:
            shift = (0.0, 0.0, lift)
            spin = space.add(space.scaled(FORWARD, TILT * dx), RIGHT, -TILT * dy)
        if dx or dy or lift:
            self._nudge(
                marionette.bar,
                space.rotate(facing, shift),
                space.from_vector(space.rotate(facing, spin)),
                seconds,
            )

    def by_keys(self, marionette: Marionette, seconds: float) -> None:
        ages = {way: (self._workspace.time - at) / KICK_SECONDS for way, at in self._kicks.items()}
        if min(ages.values()) < 1.2:
            rock = sum(way * KICK * math.sin(math.pi * age) for way, age in ages.items() if age < 1)
            marionette.leg_bar.ask(
                marionette.leg_bar.home._replace(rotation=space.about(FORWARD, rock)), seconds
            )
