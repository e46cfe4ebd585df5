"""Whatever the user has, made into the two hands and the head that a puppet is played with."""

import math
from collections.abc import Mapping, Sequence

from vrcanvas.controls import fingers, space
from vrcanvas.controls.state import SIDES, Hand
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.desk_hands import DeskHands, past_the_middle
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.tracks.roles import GAMEPAD
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.puppet import sharing
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.grip import Clutch, Held
from vrcanvas.instruments.puppet.links import GRIPS
from vrcanvas.instruments.puppet.live import LivePuppet
from vrcanvas.instruments.puppet.parameters import (
    BALANCE,
    GAIN,
    LATCH,
    LEAPS,
    MOUSE_PLAYS,
    SPRINGS,
    SURE_FEET,
    VISCOSITY,
)

STEERING = 1.6  # radians a second
NUDGE = 0.16  # seconds for which a key steers
SHUT, GAPE = 0.02, 0.11  # metres from the thumb to the middle finger


def _values(hand: Hand) -> dict[str, float]:
    values = {"trigger": hand.trigger, "open": hand.trigger}
    if hand.fingers is not None and hand.in_air:
        gap = math.dist(hand.fingers[fingers.TIPS[0]], hand.fingers[fingers.TIPS[2]])
        values["open"] = space.clamp((gap - SHUT) / (GAPE - SHUT), 0.0, 1.0)
    return values | dict(zip(fingers.NAMES, hand.curls, strict=False))


def carries_a_point(puppets: Sequence[LivePuppet]) -> bool:
    return any(live.puppeteer.has("reach", "camera") for live in puppets)


class PuppetHands:
    """Turns whichever input devices there are into the hands and head that play a puppet."""

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear) -> None:
        self._workspace, self._seat, self._gear = workspace, seat, gear
        self.desk, self._clutches = DeskHands(), {name: Clutch() for name in GRIPS}
        self._in_air = dict.fromkeys(SIDES, False)
        self._heading, self._nudged = 0.0, (0.0, 0.0)  # which way, and until when
        self.playing = Playing({})
        self.played: list[LivePuppet] = []  # in the last frame
        self.mouse_plays = ""  # in the place of the user's own choice

    def begin(self) -> None:
        """Afresh, for another track."""
        self.desk, self._clutches = DeskHands(), {name: Clutch() for name in GRIPS}
        self.playing = Playing({})

    def rest(self) -> None:
        self.desk.rest()
        for clutch in self._clutches.values():
            clutch.rest()

    def nudge(self, direction: float) -> None:
        self._nudged = (direction, self._workspace.time + NUDGE)

    def flip_trigger(self, side: str) -> None:
        self.desk.triggers[side] = 1 - self.desk.triggers[side]

    def _take_over(self, held: Mapping[str, Held]) -> None:
        """From another player's hands, whose pose eases into that of these."""
        self.begin()
        for name, clutch in self._clutches.items():
            clutch.held = held.get(name, clutch.held)
            clutch.rest()

    def play(
        self,
        puppets: list[LivePuppet],
        pointers: Mapping[str, Pointer],
        window: Desk,
        notches: float,
        seconds: float,
    ) -> None:
        before, self.played = self.played, puppets
        for live in before:  # one that has been put down stands still
            if live not in puppets and live.seat == self._seat.number:
                live.playing = live.playing._replace(steer=0.0)
        if not puppets:
            return
        if not any(live.playing.grips for live in puppets):  # they have just been armed
            self.begin()
        elif all(live.played_by != self._seat.number for live in puppets):
            self._take_over(max((live.playing.grips for live in puppets), key=len))
        grips = {grip for live in puppets for grip in live.grips}
        self.update(pointers, window, notches, seconds, grips, carries_a_point(puppets))
        shares = sharing.share_out([live.links for live in puppets], self.playing)
        for live, playing in zip(puppets, shares, strict=True):
            live.playing, live.played_by = playing, self._seat.number

    def update(
        self,
        pointers: Mapping[str, Pointer],
        window: Desk,
        notches: float,
        seconds: float,
        grips: set[str],
        carries: bool,
    ) -> None:
        """`grips` are those that the armed tracks use; see `DeskHands.drag` for `carries`."""
        workspace, gear, held = self._workspace, self._gear, {}
        head, in_vr = gear.controls.head, self._seat.in_vr
        if in_vr:
            self._heading = space.yaw_of(head.forward) if head else self._heading
            held["head"] = self._clutches["head"].update(head, {}, True, self._heading, seconds)
        elif not pointers["right"].hand.in_air:
            used = [side for side in SIDES if side in grips] or ["right"]
            both = self.mouse_plays or workspace.value(MOUSE_PLAYS)
            plays = used[0] if len(used) == 1 else both
            self.desk.drag(pointers["right"], window, notches, plays, carries)
        pad, latched = {} if GAMEPAD in gear.lent else gear.readings, workspace.value(LATCH)
        steer = pad.get("gamepad/left", 0.0) - pad.get("gamepad/right", 0.0)
        direction, until = self._nudged
        if workspace.time < until:
            steer += direction
        for side, pointer in pointers.items():
            hand, clutch = pointer.hand, self._clutches[side]
            if self._in_air[side] != (in_air := in_vr or hand.in_air):
                self._in_air[side] = in_air
                clutch.let_go()
            was = clutch.held
            if in_air:
                place = hand.grip if hand.tracked and not hand.lost else None
                holds = latched or pointer.gripping
                held[side] = clutch.update(
                    place, _values(hand), holds, self._heading if in_vr else 0.0, seconds
                )
                steer -= past_the_middle(hand.stick[0])
            else:
                place, pull = self.desk.hand(side, pad, carries)
                held[side] = clutch.update(
                    place, {"trigger": pull, "open": pull}, True, 0.0, seconds
                )
            if held[side].holding != was.holding:
                self._seat.buzz(side, 0.4)
        self.playing = Playing(
            held,
            gear.read,
            STEERING * space.clamp(steer, -1, 1),
            workspace.value(GAIN),
            workspace.value(VISCOSITY),
            workspace.value(SPRINGS),
            workspace.value(LEAPS),
            workspace.value(SURE_FEET),
            workspace.value(BALANCE),
        )
