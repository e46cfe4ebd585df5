"""Scripted hands that follow a drill's ghost, by controllers, a mouse or a gamepad."""

import math
from collections.abc import Callable

import numpy as np

from tools import puppetry
from tools.pointing import OnPanel
from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.signals import Reading
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import SIDES, Key, Scroll
from vrcanvas.editor import desk_hands
from vrcanvas.editor.drills.attempt import Attempt
from vrcanvas.editor.drills.drill import CONTROLLERS, GAMEPAD, MOUSE
from vrcanvas.editor.drills.page import DrillsPage
from vrcanvas.editor.messages import Event
from vrcanvas.instruments.marionette import steadying
from vrcanvas.instruments.marionette.parameters import LEVERAGE
from vrcanvas.instruments.marionette.tools import bars
from vrcanvas.instruments.marionette.tools.practice import BarMoves, MarionetteDrill
from vrcanvas.instruments.puppet.tools.practice import PuppetDrill

REACTION = 0.15  # seconds
Spoil = Callable[[puppetry.Gesture], puppetry.Gesture]


def choose(hands: Hands, name: str) -> None:
    """By the Help menu, unless the Drills page is open."""
    puppetry.let_go(hands)
    if not isinstance(hands.editor.toolbox.page, DrillsPage):
        hands.click("drills")
    elif hands.showing("drill-list"):
        hands.click("drill-list")
    hands.click(f"drill:{name}")


def attempt_of(hands: Hands) -> Attempt:
    page = hands.editor.toolbox.page
    assert isinstance(page, DrillsPage)
    assert page.lesson.attempt
    return page.lesson.attempt


def _bar_moves(attempt: Attempt, time: float, device: str) -> BarMoves:
    assert isinstance(attempt.drill, MarionetteDrill)
    beat = attempt.rubric.beat
    return attempt.drill.gesture(time / beat, beat, device) if time > 0 else BarMoves()


def ideal(hands: Hands, device: str = CONTROLLERS) -> puppetry.Gesture:
    """What the ghost's hands do, in the room."""
    attempt = attempt_of(hands)
    drill = attempt.drill
    if isinstance(drill, PuppetDrill):

        def on_legs(time: float, side: str) -> tuple[Vector, Vector]:
            spin, shift = drill.hands(time / attempt.rubric.beat, side, device)
            return space.scaled(spin, 180 / math.pi), shift

        return on_legs
    models, leverage = hands.overlay.models, hands.value(LEVERAGE)
    assert models
    turn = models.frames[0].rotation
    # Someone who watches the bar moves quickly through the heights that floor assistance forgives.
    asked = np.linspace(-1, 1, 201)
    given = [steadying.forgiven(z, steadying.ERROR * leverage) + 0.1 * z for z in asked.tolist()]

    def on_bars(time: float, side: str) -> tuple[Vector, Vector]:
        height, ahead, tilt, rock = _bar_moves(attempt, time, device)
        if side == "left":
            return space.rotate(turn, (0.0, math.degrees(rock), 0.0)), (0.0, 0.0, 0.0)
        shift = (0.0, -ahead / leverage, float(np.interp(1.1 * height, given, asked)) / leverage)
        return space.rotate(turn, (math.degrees(tilt), 0.0, 0.0)), space.rotate(turn, shift)

    return on_bars


def _play(hands: Hands, move: Callable[[float], list[Event]], until: float) -> None:
    """`move` is given the drill's time at the end of the coming frame."""
    attempt = attempt_of(hands)
    while attempt.is_under_way and attempt.time < until:
        hands.frame(*move(attempt.time + 1 / hands.fps))
    if not attempt.is_under_way:
        hands.release()
        puppetry.let_go(hands)
        hands.wait(0.3)
        hands.settle()


def by_controllers(
    hands: Hands, gesture: puppetry.Gesture, lag: float = REACTION, until: float = math.inf
) -> None:
    def move(time: float) -> list[Event]:
        for side in SIDES:
            puppetry.hold(hands, side, *gesture(max(time - lag, 0.0), side))
        return []

    _play(hands, move, until)


def by_gamepad(hands: Hands, lag: float = REACTION, until: float = math.inf) -> None:
    gesture = ideal(hands, GAMEPAD)

    def stick(degrees: float) -> float:
        share = math.radians(degrees) / desk_hands.STICK_TURN
        return share and math.copysign(desk_hands.DEAD, share) + share * (1 - desk_hands.DEAD)

    def move(time: float) -> list[Event]:
        readings: list[Event] = []
        for side in SIDES:
            (tilt, roll, _), (_, _, height) = gesture(time - lag, side)
            values = {
                "y": stick(tilt),
                "x": stick(-roll),
                "trigger": height / desk_hands.STICK_MOVE,
            }
            for name, value in values.items():
                lowest = 0.0 if name == "trigger" else -1.0
                readings.append(Reading(f"gamepad/{side}-{name}", space.clamp(value, lowest, 1)))
        return readings

    _play(hands, move, until)


def by_mouse(hands: Hands, lag: float = REACTION, until: float = math.inf) -> None:
    """With the wheel, and Q and E, for a marionette."""
    attempt, desk, notches, rocked = attempt_of(hands), hands.around.desk, 0, 0.0
    assert desk.stage_part
    drill, (x, y), width = attempt.drill, desk.stage_part.centre, desk.window.width
    hands.point(OnPanel(x, y))
    if isinstance(drill, MarionetteDrill) and drill.needs_a_back:
        hands.held["right"] = {"squeeze": 1.0}
    else:
        hands.press()

    def move(time: float) -> list[Event]:
        nonlocal notches, rocked
        if isinstance(drill, PuppetDrill):
            spin, shift = drill.hands((time - lag) / attempt.rubric.beat, "left", MOUSE)
            right, up = spin[0] / desk_hands.SWING, shift[2] / desk_hands.LIFT
            hands.target = OnPanel(x + right * width, y - up * width)
            return []
        height, ahead, tilt, rock = _bar_moves(attempt, time - lag, MOUSE)
        hands.target = OnPanel(x + (ahead / bars.DRAG + tilt / bars.TILT) * width, y)
        events: list[Event] = []
        if more := round(height / bars.NOTCH) - notches:
            events.append(Scroll(more))
        if abs(rock) > 1e-6 and rock * rocked <= 1e-9:
            events.append(Key("e" if rock > 0 else "q"))
        notches, rocked = notches + more, rock
        return events

    _play(hands, move, until)
