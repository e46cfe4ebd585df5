"""Small moves of each foot that a walker makes by feel, and a puppeteer's hands cannot."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import UP, Vector
from vrcanvas.engine.tracks.doll import Doll

Height = Callable[
    [float, float], float
]  # of the ground at a spot, leaving out what is out of reach
NOTHING: Vector = (0.0, 0.0, 0.0)

# A pair is the two ends of a gradual change.
CLEARANCE = 0.045  # metres at which a foot that swings through passes over the ground
GRIP = (0.004, 0.025)  # metres up: a foot is held, and is free
GIVE = 0.7  # the share of its hold that a foot is spared once it swings, lest it spring away
SWINGING = (0.2, 0.9)  # leg lengths a second past the body
STRAIN = (0.03, 0.12)  # leg lengths from where the hand has it: a held foot must take a step
STRAYED = (0.12, 0.25)  # and it is let slide
TREADING = (0.0, 0.02)  # metres below the standing foot: it is meant to bear, and takes no step
LANDING = (-0.8, 0.1)  # leg lengths a second back towards the other foot: it is put down,
LEADING = (0.1, 0.3)  # if it is this many leg lengths ahead,
NEAR = (0.06, 0.12)  # and not this many up
STEEP = (0.2, 0.6)  # leg lengths down: a stride is shortened,
MOST_REIN = 0.45  # by up to this many
STEP_UP = 0.45  # metres, up or down
REACHING = (0.02, 0.12)  # leg lengths below the standing foot: one that leads swings no more
RISER = 0.04  # metres; ground that differs by more is another step
PRESS = 0.02  # metres below the ground that it is sent, so that it arrives
STUBBED = 0.01  # metres inside rising ground at which a foot is stopped
SHY = 0.015  # metres short of it
LOOK_AHEAD = (0.05, 0.1, 0.16)  # seconds at which the ground in a foot's path is felt
FORESIGHT = 0.03  # seconds ahead at which a sinking foot's height is judged
FASTEST = 1.6  # metres a second that a foot is lifted or lowered
CLEAR_INTENT = 0.004  # bend times speed, both in leg lengths, that leaves no doubt of a walk's way

# Half-lives, in seconds.
QUICK, SLOW = 0.025, 0.05  # of a lift, for a free foot and for a standing one
CATCH_UP, SETTLE = 0.12, 0.25  # of a shift, likewise
REINING = 0.06  # of a stride's shortening
TIRING = 0.05  # of strain
INTENT = 0.25  # of the way that a walk is taken to be going


class LegsAsPlayed(NamedTuple):
    """One frame of the legs as the hands have them, in the stage's directions."""

    points: list[Vector]  # the doll's contacts, from its root
    root: Vector  # where that would be with no footwork
    support: int  # among the contacts
    level: float  # of the ground there
    reaches: list[float]  # from each hip to its ankle


class FootSwing(NamedTuple):
    """What a hand seems to mean by a free foot's movement in one frame."""

    moved: Vector  # along the ground
    gap: float  # above the standing foot
    sinking: float  # metres a second
    through: float  # from 0 to 1: it is swinging past the body
    landing: float  # from 0 to 1: it leads, is low, and has stopped swinging


@dataclass
class FootAid:
    """How far one foot is from where the hand has it."""

    shift: Vector = NOTHING  # along the ground
    rein: Vector = NOTHING  # more of the same, which shortens a stride down stairs
    lift: float = 0.0
    rising: float = 0.0  # metres a second
    strain: float = 0.0  # from 0 to 1: it has been held too far from the hand, and must step

    def approach(self, lift: float, half_life: float, fastest: float, seconds: float) -> None:
        """Critically damped, and solved exactly."""
        rate = 1.68 / half_life  # at which half of a step is made in that time
        most = 2 * fastest / rate
        gap = space.clamp(self.lift - lift, -most, most)
        push, fade = self.rising + rate * gap, math.exp(-rate * seconds)
        self.lift = max(self.lift - gap + (gap + push * seconds) * fade, 0.0)
        self.rising = (self.rising - rate * push * seconds) * fade


def _between(value: float, ends: tuple[float, float]) -> float:
    return space.eased((value - ends[0]) / (ends[1] - ends[0]))


class Footwork:
    """Holds a foot that is down, lifts one that swings, and fits both to steps."""

    def __init__(self, doll: Doll, leg_length: float) -> None:
        self._contacts, self._leg = doll.contacts, leg_length
        self.aids = [FootAid() for _ in doll.feet]
        self._soles = [  # each foot's heel, ball and tip
            [
                i
                for i, contact in enumerate(doll.contacts)
                if contact.foot == foot and not contact.radius
            ]
            for foot in range(len(doll.feet))
        ]
        self._before: list[Vector] = []
        self.on_the_level = math.inf  # seconds since the feet were over different steps
        self._intent = NOTHING  # the way that the hands mean to go

    @property
    def _onward(self) -> Vector:
        """The way that the walk is going. It is shorter than one while that is in doubt."""
        return space.scaled(self._intent, 1 / max(math.hypot(*self._intent), CLEAR_INTENT))

    def relax(self, seconds: float) -> None:
        """In the air, or on the knees."""
        self._before, self.on_the_level = [], math.inf
        for aid in self.aids:
            aid.approach(0.0, SLOW, FASTEST, seconds)
            shift, aid.rein = space.add(aid.shift, aid.rein), NOTHING
            aid.shift = space.scaled(shift, 0.5 ** (seconds / SLOW))

    def step(self, legs: LegsAsPlayed, height: Height, seconds: float) -> None:
        before, self._before = self._before or legs.points, legs.points
        if seconds <= 0:
            return
        self.on_the_level += seconds
        standing = self._contacts[legs.support].foot
        stance = self.aids[standing]
        was, stance.rein = space.add(stance.shift, stance.rein), NOTHING
        self._read_intent(legs, before, seconds)
        swings = {
            foot: self._swing(foot, legs, before, seconds)
            for foot in range(len(self.aids))
            if foot != standing
        }
        stance.shift, stance.strain = space.scaled(was, 0.5 ** (seconds / SETTLE)), 0.0
        settled = space.subtract(stance.shift, was)
        root = space.add(space.subtract(legs.root, stance.shift), UP, -stance.lift)

        levels, arches = {standing: legs.level}, {standing: 0.0}
        for foot, swing in swings.items():
            aid, moved = self.aids[foot], space.subtract(swing.moved, settled)
            sole = [space.add(root, legs.points[index]) for index in self._soles[foot]]
            velocity, rein = space.scaled(moved, 1 / seconds), aid.rein
            self._rein(
                aid, space.add(sole[0], velocity, LOOK_AHEAD[0]), legs.level, height, seconds
            )
            sole = [space.add(point, aid.rein) for point in sole]
            moved = space.add(moved, space.subtract(aid.rein, rein))
            self._shift(aid, sole, moved, 1 - GIVE * swing.through, height, seconds)
            levels[foot] = self._ground(aid, sole, velocity, height)
            if levels[foot] < legs.level - STEP_UP:  # it is over a drop, and does not try it
                levels[foot] = legs.level
            if abs(levels[foot] - legs.level) > RISER:
                self.on_the_level = 0.0
            levels[foot] -= swing.landing * max(swing.gap + PRESS, 0.0)
            strain = _between(math.hypot(*aid.shift) / self._leg, STRAIN) * (1 - swing.landing)
            strain *= 1 - _between(-swing.gap, TREADING)
            aid.strain = strain + (aid.strain - strain) * 0.5 ** (seconds / TIRING)
            lacking = max(CLEARANCE - swing.gap + swing.sinking * FORESIGHT, 0.0)
            arches[foot] = max(swing.through, aid.strain) * lacking
        # The hips ride on the lowest ground, and the other legs bend to make up the rest.
        base, fastest = min(levels.values()), FASTEST
        for foot, aid in enumerate(self.aids):
            half_life = SLOW if foot == standing else QUICK
            aid.approach(levels[foot] - base + arches[foot], half_life, fastest, seconds)

    def _read_intent(self, legs: LegsAsPlayed, before: list[Vector], seconds: float) -> None:
        """A walk goes the way that its more bent legs swing.

        The body's own course would not do: helping it along would confirm a first false step.
        """
        mean, intent = sum(legs.reaches) / len(legs.reaches), NOTHING
        for (heel, *_), reach in zip(self._soles, legs.reaches, strict=True):
            x, y, _ = space.subtract(legs.points[heel], before[heel])
            intent = space.add(intent, (x, y, 0.0), (mean - reach) / seconds / self._leg**2)
        kept = 0.5 ** (seconds / INTENT)
        self._intent = space.add(intent, space.subtract(self._intent, intent), kept)

    def _swing(
        self, foot: int, legs: LegsAsPlayed, before: list[Vector], seconds: float
    ) -> FootSwing:
        points, support, sole = legs.points, legs.support, self._soles[foot]
        onward = self._onward
        lowest = min(sole, key=lambda index: points[index][2])
        from_the_body = space.subtract(points[lowest], before[lowest])
        x, y, z = space.add(from_the_body, space.subtract(before[support], points[support]))
        ahead = space.dot(from_the_body, onward) / seconds / self._leg
        gap = points[lowest][2] - points[support][2]
        other_heel = self._soles[self._contacts[support].foot][0]
        lead = space.dot(space.subtract(points[sole[0]], points[other_heel]), onward)
        back = -space.dot((x, y, 0.0), onward) / seconds / self._leg
        leading = _between(lead / self._leg, LEADING)
        through = _between(ahead, SWINGING) * (1 - leading * _between(-gap / self._leg, REACHING))
        landing = leading * _between(back, LANDING)
        landing *= 1 - _between(gap / self._leg, NEAR)
        sinking = max(-z / seconds, 0.0)
        return FootSwing((x, y, 0.0), gap, sinking, through, landing)

    def _rein(
        self, aid: FootAid, heel: Vector, level: float, height: Height, seconds: float
    ) -> None:
        """A stride that would pass over several steps down is drawn back to a nearer one."""
        drop = (level - height(*heel[:2])) / self._leg
        wanted = space.scaled(self._onward, -MOST_REIN * self._leg * _between(drop, STEEP))
        aid.rein = space.add(wanted, space.subtract(aid.rein, wanted), 0.5 ** (seconds / REINING))

    def _shift(
        self,
        aid: FootAid,
        sole: list[Vector],
        moved: Vector,
        hold: float,
        height: Height,
        seconds: float,
    ) -> None:
        """A foot that is down stays where it was, and catches up once it is in the air."""

        def above(shift: Vector, spots: list[Vector] = sole) -> float:
            return min(z + aid.lift - height(x + shift[0], y + shift[1]) for x, y, z in spots)

        held = space.subtract(aid.shift, moved)
        free = space.scaled(aid.shift, 0.5 ** (seconds / CATCH_UP))
        grip = (1 - _between(above(held), GRIP)) * hold
        grip *= 1 - _between(math.hypot(*aid.shift) / self._leg, STRAYED)
        aid.shift = space.add(free, space.subtract(held, free), grip)
        along = space.unit((*space.subtract(sole[-1], sole[0])[:2], 0.0))
        ends = [space.add(sole[0], along, -SHY), space.add(sole[-1], along, SHY)]
        if above(aid.shift, ends) < min(above(held, ends), 0.0) - STUBBED:  # in a step's edge
            aid.shift = held

    def _ground(self, aid: FootAid, sole: list[Vector], velocity: Vector, height: Height) -> float:
        """The level that its lowest point must be at, for the ground under it and just ahead."""
        bottom = min(z for _, _, z in sole)
        spots = sole + [space.add(point, aid.shift) for point in sole]
        level = max(height(x, y) - (z - bottom) for x, y, z in spots)
        for time in LOOK_AHEAD:
            for x, y, _ in (space.add(point, velocity, time) for point in (sole[0], sole[-1])):
                level = max(level, height(x, y))
        return level
