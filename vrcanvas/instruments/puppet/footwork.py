"""Small moves of each foot that a walker makes by feel, and a puppeteer's hands cannot."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import UP, Vector
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.instruments.puppet.footholds import (
    FOLDED,
    NOTHING,
    RISER,
    SHY,
    STEP_UP,
    FootPath,
    FreeFoot,
    Glide,
    Height,
)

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
REACHING = (0.02, 0.12)  # leg lengths below the standing foot: one that leads swings no more
PRESS = 0.02  # metres below the ground that it is sent, so that it arrives
STUBBED = 0.01  # metres inside rising ground at which a foot is stopped
FORESIGHT = 0.03  # seconds ahead at which a sinking foot's height is judged
FASTEST = 1.6  # metres a second that a foot is lifted or lowered
HEAVE = 14.0  # metres a second squared at which the hips rise to a step, or sink to one
STOOP = 0.04  # leg lengths that they are lowered among steps, so that no knee snaps straight
CLEAR_INTENT = 0.004  # bend times speed, both in leg lengths, that leaves no doubt of a walk's way

# Half-lives, in seconds.
QUICK, SLOW = 0.025, 0.05  # of a lift, for a free foot and for a standing one
CATCH_UP, SETTLE = 0.12, 0.25  # of a shift, likewise
FREEING = 0.03  # of the hold that a step's edge had on a foot
TIRING = 0.05  # of strain
INTENT = 0.25  # of the way that a walk is taken to be going


class LegsAsPlayed(NamedTuple):
    """One frame of the legs as the hands have them, in the stage's directions."""

    points: list[Vector]  # the doll's contacts, from its root
    joints: list[list[Vector]]  # each leg's hip, knee and ankle, likewise
    root: Vector  # where that would be with no footwork
    support: int  # among the contacts
    level: float  # of the ground there


class FootSwing(NamedTuple):
    """What a hand seems to mean by a free foot's movement in one frame."""

    moved: Vector  # along the ground
    gap: float  # above the standing foot
    sinking: float  # metres a second
    through: float  # from 0 to 1: it is swinging past the body
    landing: float  # from 0 to 1: it leads, is low, and has stopped swinging


@dataclass
class FootAid:
    """How far one foot is from where the hand has it, as it would be on the level."""

    shift: Vector = NOTHING  # along the ground
    lift: float = 0.0
    rising: float = 0.0  # metres a second
    strain: float = 0.0  # from 0 to 1: it has been held too far from the hand, and must step
    stub: float = 0.0  # from 0 to 1: it is held by a step's edge, or has just been

    def approach(self, lift: float, half_life: float, fastest: float, seconds: float) -> None:
        """Critically damped, and solved exactly."""
        rate = 1.68 / half_life  # at which half of a step is made in that time
        most = 2 * fastest / rate
        gap = space.clamp(self.lift - lift, -most, most)
        push, fade = self.rising + rate * gap, math.exp(-rate * seconds)
        self.lift = max(self.lift - gap + (gap + push * seconds) * fade, 0.0)
        self.rising = (self.rising - rate * push * seconds) * fade


def _between(value: float, ends: tuple[float, float]) -> float:
    """From 0 to 1, as `space.eased` goes. Most values are beyond an end, and are quick."""
    if value <= ends[0]:
        return 0.0
    return 1.0 if value >= ends[1] else space.eased((value - ends[0]) / (ends[1] - ends[0]))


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
        self.paths = [FootPath(leg_length) for _ in doll.feet]
        self._hips = Glide()  # the ground that they ride on, above the standing foot's
        self._before: list[Vector] = []
        self.on_the_level = math.inf  # seconds since the feet were over different steps
        self._intent = NOTHING  # the way that the hands mean to go

    def moves(self) -> list[Vector]:
        """Of each foot, from where the hand has it."""
        return [self._move(foot) for foot in range(len(self.aids))]

    def _move(self, foot: int) -> Vector:
        aid, (x, y, z) = self.aids[foot], self.paths[foot].offset
        return aid.shift[0] + x, aid.shift[1] + y, aid.lift + z - self._hips.value

    def relax(self, seconds: float) -> None:
        """In the air, or on the knees."""
        self._before, self.on_the_level = [], math.inf
        self._hips.approach(0.0, HEAVE, seconds)
        for aid, path in zip(self.aids, self.paths, strict=True):
            aid.approach(0.0, SLOW, FASTEST, seconds)
            path.rise.approach(0.0, HEAVE, seconds)
            aid.shift = space.scaled(space.add(aid.shift, path.end()), 0.5 ** (seconds / SLOW))

    def step(self, legs: LegsAsPlayed, height: Height, seconds: float) -> None:
        before, self._before = self._before or legs.points, legs.points
        if seconds <= 0:
            return
        self.on_the_level += seconds
        standing = self._contacts[legs.support].foot
        self._stand_on(standing)
        self._read_intent(legs, before, seconds)
        # The way that the walk is going. It is shorter than one while that is in doubt.
        onward = space.scaled(self._intent, 1 / max(math.hypot(*self._intent), CLEAR_INTENT))
        stance, was = self.aids[standing], self.aids[standing].shift
        stance.shift, stance.strain = space.scaled(was, 0.5 ** (seconds / SETTLE)), 0.0
        settled = space.subtract(stance.shift, was)
        root = space.subtract(legs.root, self._move(standing))
        other_heel = legs.points[self._soles[standing][0]]

        lifts, lowest, needed, pressed = {standing: 0.0}, 0.0, 0.0, 0.0
        for foot, (aid, path) in enumerate(zip(self.aids, self.paths, strict=True)):
            if foot == standing:
                continue
            swing = self._swing(foot, legs, before, onward, seconds)
            moved = space.subtract(swing.moved, settled)
            sole = [space.add(root, legs.points[index]) for index in self._soles[foot]]
            under, ground = self._shift(foot, sole, moved, swing, legs.level, height, seconds)
            x, y, _ = space.subtract(legs.joints[foot][0], legs.joints[standing][0])
            lead = space.subtract(legs.points[self._soles[foot][0]], other_heel)
            if space.dot(lead, onward) < 0:  # a foot that is leaving does not tip over an edge
                ground = under
            stride = FreeFoot(
                sole,
                aid.shift,
                space.scaled(moved, 1 / seconds),
                onward,
                lead,
                self._span(foot, legs),
                space.unit((x, y, 0.0)),
                swing.gap + aid.lift - stance.lift,
                legs.level,
                under,
                ground,
            )
            aid.shift = space.add(aid.shift, path.step(stride, height, seconds))
            lowest, needed = min(lowest, path.lowest), min(needed, path.goal)
            if max(abs(path.rise.value), abs(path.lowest), abs(self._hips.value)) > RISER:
                self.on_the_level = 0.0
            press = swing.landing * max(swing.gap + PRESS, 0.0)
            lifts[foot], pressed = self._arch(aid, swing, seconds) - press, max(pressed, press)
        # A leg may be straight, so a foot is put down by bending the other.
        for foot, aid in enumerate(self.aids):
            aid.approach(
                lifts[foot] + pressed, SLOW if foot == standing else QUICK, FASTEST, seconds
            )
        # The hips ride on the lowest ground, and the other legs bend to make up the rest.
        stoop = STOOP * self._leg * math.hypot(*onward) * any(path.is_uneven for path in self.paths)
        if lowest < -RISER:  # they sink before the foot needs them to, as far as there is room
            lowest = min(max(lowest, self._hips.value - self._room(legs)), needed)
        self._hips.approach(lowest - stoop, HEAVE, seconds)

    def _span(self, foot: int, legs: LegsAsPlayed) -> Vector:
        hip, _, ankle = legs.joints[foot]
        return space.add(space.subtract(ankle, hip), self._move(foot))

    def _room(self, legs: LegsAsPlayed) -> float:
        """How much lower the hips can go before a leg is folded too tightly."""
        room = math.inf
        for foot in range(len(self.aids)):
            x, y, z = self._span(foot, legs)
            if (left := (FOLDED * self._leg) ** 2 - x * x - y * y) > 0:
                room = min(room, -z - math.sqrt(left))
        return room

    def _stand_on(self, foot: int) -> None:
        """Count heights from this foot's ground. Nothing moves."""
        aid, path = self.aids[foot], self.paths[foot]
        if rise := path.rise.value:
            self._hips.value -= rise
            for other in self.paths:
                other.rise.value -= rise
                other.offset = space.add(other.offset, UP, -rise)
            path.rise.speed = 0.0
        aid.shift = space.add(aid.shift, path.end())

    def _arch(self, aid: FootAid, swing: FootSwing, seconds: float) -> float:
        """The lift that takes a foot clear of the ground, if it swings or is strained."""
        strain = _between(math.hypot(*aid.shift) / self._leg, STRAIN) * (1 - swing.landing)
        strain *= 1 - _between(-swing.gap, TREADING)
        aid.strain = strain + (aid.strain - strain) * 0.5 ** (seconds / TIRING)
        lacking = max(CLEARANCE - swing.gap + swing.sinking * FORESIGHT, 0.0)
        return max(swing.through, aid.strain) * lacking

    def _read_intent(self, legs: LegsAsPlayed, before: list[Vector], seconds: float) -> None:
        """A walk goes the way that its more bent legs swing.

        The body's own course would not do: helping it along would confirm a first false step.
        """
        reaches = [math.dist(hip, ankle) for hip, _, ankle in legs.joints]
        mean, intent = sum(reaches) / len(reaches), NOTHING
        for (heel, *_), reach in zip(self._soles, reaches, strict=True):
            x, y, _ = space.subtract(legs.points[heel], before[heel])
            intent = space.add(intent, (x, y, 0.0), (mean - reach) / seconds / self._leg**2)
        kept = 0.5 ** (seconds / INTENT)
        self._intent = space.add(intent, space.subtract(self._intent, intent), kept)

    def _swing(
        self, foot: int, legs: LegsAsPlayed, before: list[Vector], onward: Vector, seconds: float
    ) -> FootSwing:
        points, support, sole = legs.points, legs.support, self._soles[foot]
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

    def _shift(
        self,
        foot: int,
        sole: list[Vector],
        moved: Vector,
        swing: FootSwing,
        level: float,
        height: Height,
        seconds: float,
    ) -> tuple[float, float]:
        """A foot that is down stays where it was, and catches up once it is in the air.

        Returns the `under` and the `ground` of its `FreeFoot`.
        """
        aid, (rein_x, rein_y, rise) = self.aids[foot], self.paths[foot].offset
        lift, reach = aid.lift + rise - self._hips.value, level + STEP_UP

        def above(shift: Vector, spots: list[Vector]) -> float:
            east, north = shift[0] + rein_x, shift[1] + rein_y
            return lift + min([z - height(x + east, y + north, reach) for x, y, z in spots])

        held = space.subtract(aid.shift, moved)
        free = space.scaled(aid.shift, 0.5 ** (seconds / CATCH_UP))
        east, north = held[0] + rein_x, held[1] + rein_y
        grounds = [height(x + east, y + north, reach) for x, y, _ in sole]
        clearance = lift + min(
            [point[2] - ground for point, ground in zip(sole, grounds, strict=True)]
        )
        grip = (1 - _between(clearance, GRIP)) * (1 - GIVE * swing.through)
        grip *= 1 - _between(math.hypot(*aid.shift) / self._leg, STRAYED)
        aid.stub *= 0.5 ** (seconds / FREEING)
        aid.shift = space.add(free, space.subtract(held, free), max(grip, aid.stub))
        along = space.unit((*space.subtract(sole[-1], sole[0])[:2], 0.0))
        ends = [space.add(sole[0], along, -SHY), space.add(sole[-1], along, SHY)]
        depth = -above(aid.shift, ends)
        if depth > STUBBED and depth > STUBBED - above(held, ends):  # in a step's edge
            aid.shift, aid.stub = held, 1.0
        return max(grounds), min([z for _, _, z in sole]) + lift - clearance
