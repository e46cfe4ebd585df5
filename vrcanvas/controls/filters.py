"""Making up for a tracker's faults: its shake, and the moments in which it is lost."""

import math
from collections.abc import Sequence
from statistics import median

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import Hand

# For each strength: the cutoff at rest in hertz, and what each metre a second adds to it.
STRENGTHS = {"usual": (0.8, 40.0), "strong": (0.4, 8.0), "off": (math.inf, 0.0)}
SPEED_CUTOFF = 1.2  # hertz
LEVER = 0.3  # metres at which a turn counts as a movement
LONGEST_DROPOUT = 0.5  # seconds after which a controller that is not tracked has gone
# Radians by which a pressed ray must turn to be a drag: at once, or on average over SLOWLY seconds.
# In 99 of 100 clicks, a recorded hand that points strays by less than 0.039 and 0.011.
DRAG_AT_ONCE, DRAG_SLOWLY, SLOWLY = 0.04, 0.016, 0.25
ARM, ROLL = (
    0.4,
    0.4,
)  # metres of a shift that count as a radian; and the share of a roll that counts


def _share(cutoff: float, seconds: float) -> float:
    return 1 / (1 + 1 / (math.tau * cutoff * seconds))


class OneEuro:
    """Smooths a tracker's placement: strongly while it is slow, lightly while it is fast.

    It is Casiez, Roussel and Vogel's "1€ Filter".
    """

    def __init__(self) -> None:
        self._last: tuple[float, Placement, Placement] | None = None  # time, sample and result
        self._velocities: list[Vector] = [(0.0, 0.0, 0.0)] * 2

    def step(self, time: float, sample: Placement, strength: str = "usual") -> Placement:
        result, (least, gain) = sample, STRENGTHS[strength]
        if self._last:
            then, before, result = self._last
            seconds, shares = max(time - then, 1e-3), []
            *axis, w = space.multiply(sample.rotation, space.inverse(before.rotation))
            turned = space.scaled((axis[0], axis[1], axis[2]), math.copysign(2 * LEVER, w))
            # Speed is taken between samples, not from the result, so that noise cancels in it.
            for index, move in enumerate(
                (space.subtract(sample.position, before.position), turned)
            ):
                known = self._velocities[index]
                change = space.subtract(space.scaled(move, 1 / seconds), known)
                self._velocities[index] = known = space.add(
                    known, change, _share(SPEED_CUTOFF, seconds)
                )
                shares.append(_share(least + gain * math.hypot(*known), seconds))
            result = space.towards(result, sample, *shares)
        self._last = (time, sample, result)
        return result


class DropoutBridge:
    """Holds a controller where it was while its tracking drops out, so that its work goes on."""

    def __init__(self) -> None:
        self.lost_for = 0.0  # seconds for which the hand has been held
        self._seen: tuple[float, Hand] | None = None  # when it was last tracked, and as what
        self._has_buttons = False  # they have been heard since

    def bridged(self, hand: Hand, time: float, in_air: bool) -> Hand:
        """A hand that is being held is `lost`. A mouse that leaves its window has simply gone."""
        self.lost_for = 0.0
        if hand.tracked or not in_air:
            self._seen, self._has_buttons = (time, hand) if in_air else None, False
            return hand
        if self._seen is None or time - self._seen[0] > LONGEST_DROPOUT:
            return hand
        then, seen = self._seen
        self.lost_for = time - then
        # Buttons that fall silent with the pose have lost their radio, and have not been let go.
        self._has_buttons = self._has_buttons or hand != Hand()
        if not self._has_buttons:
            return seen._replace(lost=True, stick=(0.0, 0.0))
        return hand._replace(tracked=True, lost=True, aim=seen.aim, grip=seen.grip)


def _apart(first: Placement, second: Placement) -> float:
    """How much two aims differ, in radians."""
    x, roll, z, _ = space.multiply(space.inverse(first.rotation), second.rotation)
    shift = math.dist(first.position, second.position)
    return math.hypot(2 * x, 2 * ROLL * roll, 2 * z, shift / ARM)


def _middle(aims: Sequence[Placement]) -> Placement:
    x, y, z = map(median, zip(*(aim.position for aim in aims), strict=True))
    back = space.inverse(aims[0].rotation)
    turns = (space.multiply(back, aim.rotation) for aim in aims)
    same_way = ([part * math.copysign(1.0, turn[3]) for part in turn] for turn in turns)
    turn = space.normalised(*map(median, zip(*same_way, strict=True)))
    return Placement((x, y, z), space.multiply(aims[0].rotation, turn))


class StillPress:
    """Keeps a pressed ray where it was aimed until the hand means to move, so a click stays one."""

    def __init__(self, time: float, aim: Placement, before: Sequence[Placement]) -> None:
        """`before` has the aims of a moment ago. A hand on the move presses where it now is."""
        aimed = _middle(before) if before else aim
        self.aim = self._average = aimed if _apart(aimed, aim) < DRAG_AT_ONCE else aim
        self._time = time

    def holds(self, time: float, aim: Placement) -> bool:
        share, self._time = 1 - math.exp((self._time - time) / SLOWLY), time
        self._average = space.towards(self._average, aim, share, share)
        return (
            _apart(self.aim, aim) < DRAG_AT_ONCE and _apart(self.aim, self._average) < DRAG_SLOWLY
        )
