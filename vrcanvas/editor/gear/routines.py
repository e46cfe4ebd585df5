"""Calibrations that one person can do alone: each point is taken by holding still on it.

A routine is a generator. It yields what to ask for in each frame, and returns what to report.
"""

import math
from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import calibration, fingers, gestures, space
from vrcanvas.controls.signals import dialect_of
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.hands import AT_EASE
from vrcanvas.editor.pointer import tip_of
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.workspace import Workspace
from vrcanvas.show import dome

HOLD = 1.2  # seconds
STILL = 0.012  # metres within which it must stay
AWAY = 0.06  # metres that it must first have moved, so that the walk to a mark takes no point
COUNTDOWN, FLEXING = 3.0, 6.0  # seconds
MARKS = {
    "the stage's centre": (0, 0, 0),
    "the mark to the right of centre": (1, 0, 0),
    "the mark ahead of centre, towards the screen": (0, 1, 0),
    "the mark to the left of centre": (-1, 0, 0),
    "the mark behind centre": (0, -1, 0),
}
MOST_MEETINGS = 8
MISFIT = 0.15  # a residual, as a share of the points' spread, that means a mistake


class Prompt(NamedTuple):
    """What a calibration asks the user to do now, and how far it has got."""

    text: str
    progress: float = 0.0
    result: str = ""  # so far; if there is one, stopping keeps it
    mark: Vector | None = None  # on the stage


Routine = Generator[Prompt, None, str]


class Routines:
    """The step-by-step calibrations of trackers, hands and real surfaces."""

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear) -> None:
        self._workspace, self._seat, self._gear = workspace, seat, gear

    def _held(
        self, where: Callable[[], Vector | None], prompt: Prompt
    ) -> Generator[Prompt, None, Vector]:
        start: Vector | None = None
        points: list[Vector] = []
        moved, since = False, self._workspace.time
        while True:
            point, time = where(), self._workspace.time
            start = start or point
            moved = moved or bool(point and start and math.dist(point, start) > AWAY)
            if point is None or not moved or (points and math.dist(point, points[0]) > STILL):
                points, since = [], time
            points += [point] if point else []
            if time - since >= HOLD:
                self._seat.buzz("right", 0.8)
                x, y, z = np.median(points, axis=0).tolist()
                return x, y, z
            yield (
                prompt._replace(progress=(time - since) / HOLD)
                if point
                else prompt._replace(text=f"{prompt.text} It is not being tracked.")
            )

    def _raw(self, name: str) -> Callable[[], Vector | None]:
        trackers = self._gear.trackers
        return lambda: trackers.heard[name].raw.position if trackers.is_live(name) else None

    def _keep(self, tracker: str, fit: Placement) -> None:
        setup = self._gear.setup
        setup = setup._replace(spaces={**setup.spaces, dialect_of(tracker): fit})
        for side, hand_setup in setup.hands.items():
            if dialect_of(hand_setup.tracker) == dialect_of(tracker):
                setup = setup.with_hand(side, shift=(0.0, 0.0, 0.0))
        self._gear.change(setup)

    def _fitted(self, tracker: str, measured: list[Vector], wanted: list[Vector]) -> str:
        if (fit := calibration.fit(measured, wanted)) is None:
            if len(measured) <= 2:
                return ""
            return "Those points lie in a line, so they are not used."
        misses = f"Residual {fit.residual * 1000:.1f} mm, worst {fit.worst * 1000:.1f} mm"
        if fit.residual > MISFIT * max(math.dist(wanted[0], point) for point in wanted):
            return f"{misses}: too far out to use. Were they touched in order?"
        if space.rotate(fit.placement.rotation, space.UP)[2] < -0.5:
            return "That would be upside down, so it is not used. Are left and right swapped?"
        self._keep(tracker, fit.placement)
        return f"{misses}, over {len(measured)} points. Scale {fit.placement.scale:.3g}."

    def marks(self, tracker: str, apart: float) -> Routine:
        measured, wanted, result = [], [], ""
        for name, direction in MARKS.items():
            wanted.append(space.scaled(direction, apart))
            prompt = Prompt(f"Hold {tracker} still on {name}.", 0.0, result, wanted[-1])
            measured.append((yield from self._held(self._raw(tracker), prompt)))
            result = self._fitted(tracker, measured, wanted)
        return result

    def meetings(self, tracker: str) -> Routine:
        """In a headset, a controller's nib says where the tracker is."""
        measured, wanted, result = [], [], ""
        for number in range(1, MOST_MEETINGS + 1):
            text = (
                f"Hold {tracker} still against a controller's nib, somewhere new: point {number}."
            )
            point = yield from self._held(self._raw(tracker), Prompt(text, 0.0, result))
            devices = self._gear.devices
            if hand := next(
                (device for device in (devices.right, devices.left) if device.tracked), None
            ):
                measured.append(point)
                wanted.append(tip_of(hand))
                result = self._fitted(tracker, measured, wanted)
        return result or "No controller was tracked, so nothing was changed."

    def floor(self, tracker: str) -> Routine:
        point = yield from self._held(self._raw(tracker), Prompt(f"Lay {tracker} on the floor."))
        fit = self._gear.setup.spaces.get(dialect_of(tracker), Placement())
        height = fit.outward(point)[2]
        self._keep(tracker, fit._replace(position=space.add(fit.position, space.UP, -height)))
        return (
            f"The floor is set, {abs(height) * 100:.1f} cm {'higher' if height > 0 else 'lower'}."
        )

    def surface(self, side: str) -> Routine:
        corners, hand = [], self._gear.hands[side]
        for name in ("top left", "top right", "bottom left"):
            prompt = Prompt(f"Hold your {side} fingertip still on the surface's {name} corner.")
            corners.append((yield from self._held(lambda: hand.tip, prompt)))
        if calibration.fit(corners, corners) is None:
            return "Those corners lie in a line, so nothing was changed."
        self._gear.change(self._gear.setup._replace(surface=tuple(corners)))
        wide, high = (math.dist(corners[0], corner) * 100 for corner in corners[1:])
        return f"The surface is {wide:.0f} × {high:.0f} cm. Touch it to touch the panels."

    def dome(self, side: str) -> Routine:
        points, hand = [], self._gear.hands[side]
        for name in dome.POINTS:
            prompt = Prompt(f"Hold your {side} fingertip still on the dome's {name}.")
            points.append((yield from self._held(lambda: hand.tip, prompt)))
        if (found := dome.dome_through(tuple(points))) is None:
            return "Those points lie on no dome, so nothing was changed."
        self._gear.change(self._gear.setup._replace(dome=tuple(points)))
        return (
            f"The dome is {found.radius * 200:.0f} cm across. Tap it while a performer is guided."
        )

    def _timed(self, text: str, seconds: float) -> Generator[Prompt, None, None]:
        began = self._workspace.time
        while (passed := self._workspace.time - began) < seconds:
            yield Prompt(text, passed / seconds)

    def align(self, side: str) -> Routine:
        gear, name = self._gear, self._gear.setup.hands[side].tracker
        yield from self._timed(
            f"Hold your {side} hand out at ease, palm down, pointing straight ahead.", COUNTDOWN
        )
        if not gear.trackers.is_live(name):
            return f"{name} is not being tracked, so nothing was changed."
        place, shift = gear.trackers.calibrated(name, gear.setup), (0.0, 0.0, 0.0)
        turn = space.about(space.UP, -space.yaw_of(place.forward))
        if gear.trackers.heard[name].has_position:
            turn = space.inverse(place.rotation)
            shift = space.subtract(AT_EASE[side], place.position)
        gear.change(gear.setup.with_hand(side, turn=turn, shift=shift))
        return f"The {side} hand is aligned."

    def pinch(self, side: str) -> Routine:
        hand, rows = self._gear.hands[side], []
        for prompt in self._timed(
            f"With your {side} hand: pinch, open it wide, make a fist. Do it twice.", FLEXING
        ):
            if hand.points is not None:
                rows.append([gestures.gaps(hand.points)[1], *fingers.curls(hand.points)])
            yield prompt
        (closed, *straight), (opened, *curled) = np.percentile(
            rows or [[0] * 6], (3, 97), axis=0
        ).tolist()
        if opened - closed < 0.02:
            return "No pinch was seen, so nothing was changed."
        # A finger that hardly moved keeps the usual range.
        ranges = [
            (a, b) if b - a > 0.4 else (0.0, 1.0) for a, b in zip(straight, curled, strict=True)
        ]
        span = gestures.CurlRange(closed, opened, *zip(*ranges, strict=True))
        self._gear.change(self._gear.setup.with_hand(side, span=span))
        return f"Your pinch closes to {closed * 1000:.0f} mm and opens to {opened * 1000:.0f} mm."
