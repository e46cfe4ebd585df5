"""Where on steps a swinging foot is to land, and its way there.

The hands' timing is kept: a foot that came down late would leave the other to bear as it swung
forward, which walks the body backwards. So the ground is looked over as a swing begins.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector

Height = Callable[[float, float, float], float]  # at a spot, leaving out what is above the third
NOTHING: Vector = (0.0, 0.0, 0.0)

STEP_UP = 0.46  # metres, up or down
RISER = 0.04  # metres; ground that differs by more is another step
LEEWAY = 0.04  # metres over an edge that a foot is sent, so that it is there in time
SHY = 0.015  # metres short of an edge that a foot is stopped
EVEN = 0.002  # metres; ground that differs by less is level
AGILITY = 38.0  # metres a second squared, at which a foot is helped, on a leg a metre long
HARD_BRAKING = 1.5  # times that, before an edge
ARRIVAL = 0.025  # seconds in which the last of a glide's way dwindles by e
SWING_RATE = 6.0  # radians a second of a leg's swing, as a pendulum's
SWERVE = math.cos(math.radians(25))  # a walk that turns by more looks at the ground afresh

# In leg lengths.
SPACING = 0.04  # between the spots at which the ground is looked at
BEHIND, AHEAD = 0.2, 2.4  # how far from the foot
ASIDE = 0.15  # a foot that strays farther from that line looks afresh
SETTING_OFF = (0.1, 0.7)  # a second: a foot's speed leaves no doubt that it takes a step
MARGIN = 0.2  # of room that a foot would have from an edge
MOST_STRETCH = 0.25  # by which a stride is lengthened
OVERDUE = 0.08  # below the standing foot: one that is still short of its step is put down there
EASY_RISE = 0.3  # up or down, in one stride
FOLDED = 0.55  # the nearest that an ankle is brought to its hip

# What a foothold costs, against 1 for each metre that it is short of where the hand would land.
BEYOND = 3.0  # for each metre farther than that, as a leg may not reach
CRAMPED = 2.0  # for each metre of margin that it lacks
STEEP = 2.0  # for each metre by which it is not an easy rise
PERCHED = 0.15  # for each metre of leg, if its ball would be over nothing
FICKLE = 0.15  # likewise, if it is on another step than the one that was chosen before,
TOO_LATE = 1.5  # and for each metre between the two, once the swing is nearly over


@dataclass
class Glide:
    """A number that goes where it is sent as soon as a limit on its acceleration allows."""

    value: float = 0.0
    speed: float = 0.0

    def approach(
        self, goal: float, agility: float, seconds: float, fastest: float = math.inf
    ) -> None:
        """`fastest` limits its speed upwards, and is obeyed at once."""
        gap = goal - self.value
        if abs(gap) < 1e-6 and abs(self.speed) < 1e-4 and fastest >= 0:
            self.value, self.speed = goal, 0.0
            return
        wanted = min(stopping_speed(abs(gap), agility), abs(gap) / max(ARRIVAL, seconds))
        change = math.copysign(wanted, gap) - self.speed
        self.speed += space.clamp(change, -agility * seconds, agility * seconds)
        self.speed = min(self.speed, fastest)
        self.value += self.speed * seconds


def stopping_speed(room: float, agility: float) -> float:
    """From which there is room to stop, with some braking to spare."""
    return math.sqrt(1.4 * agility * room)


class FreeFoot(NamedTuple):
    """One frame of a free foot, in the stage's directions."""

    sole: list[Vector]  # its heel, ball and tip, as the hand has them
    shift: Vector  # from there, of the help that it would have on the level
    velocity: Vector  # along the ground
    onward: Vector  # the way that the walk is going, and shorter than one while that is in doubt
    lead: Vector  # of its heel over the standing foot's
    span: Vector  # from its hip to its ankle, with all help
    outward: Vector  # the level way from the body to its own side
    gap: float  # above the standing foot, as it would be on the level
    level: float  # of the standing foot's ground
    under: float  # the highest ground under its sole
    ground: float  # where its lowest point is once the sole meets that, which is less if it tilts


class Survey:
    """The footholds along a line from a foot's heel."""

    def __init__(
        self, stride: FreeFoot, origin: Vector, way: Vector, height: Height, leg: float
    ) -> None:
        self.origin, self.way = origin, way
        self.spacing, self.first = SPACING * leg, -BEHIND * leg
        # The middle of the sole is not a contact, but its ends must clear what it lies across.
        # The foot may be on tiptoe now, and is longer when it lies flat.
        heel, tip = stride.sole[0], stride.sole[-1]
        facing = space.unit((tip[0] - heel[0], tip[1] - heel[1], 0.0))
        length = math.dist(heel, tip) * space.dot(facing, self.way) / self.spacing
        back, front = math.floor(min(length, 0.0)), math.ceil(max(length, 0.0))
        count = round((BEHIND + AHEAD) / SPACING)
        (x, y, _), (east, north, _) = self.origin, self.way
        grounds, ground = [], stride.level
        for index in range(back, count + front):
            distance = self.first + index * self.spacing
            reach = max(ground, stride.level) + STEP_UP
            grounds.append(ground := height(x + east * distance, y + north * distance, reach))
        self.is_uneven = max(grounds) - min(grounds) > EVEN
        if not self.is_uneven:
            return
        under_soles = np.lib.stride_tricks.sliding_window_view(grounds, front - back + 1)
        self.levels = under_soles.max(axis=1)
        self.distances = self.first + self.spacing * np.arange(count)
        rises = np.abs(self.levels - stride.level)
        self._costs = STEEP * np.maximum(rises - max(EASY_RISE * leg, self._tallest()), 0.0)
        self._costs += leg * (rises > STEP_UP)
        to_the_ball = math.dist(heel, stride.sole[1]) / max(math.dist(heel, tip), 1e-6)
        ball = round(length * to_the_ball) - back
        under_balls = under_soles[:, max(ball - 1, 0) : ball + 2].min(axis=1)
        self._costs += PERCHED * leg * (self.levels - under_balls > RISER)
        self._fickle = FICKLE * leg
        for edge in self.distances[:-1][np.abs(np.diff(self.levels)) > RISER] + self.spacing / 2:
            self._costs += CRAMPED * np.maximum(MARGIN * leg - np.abs(self.distances - edge), 0.0)
        self.heights: list[float] = self.levels.tolist()

    def _tallest(self) -> float:
        """Of the steps. One at a time is easy, however tall."""
        return float(np.abs(np.diff(self.levels)).max())

    def along(self, point: Vector) -> float:
        return space.dot(space.subtract(point, self.origin), self.way)

    def aside(self, point: Vector) -> float:
        return abs(space.cross(space.subtract(point, self.origin), self.way)[2])

    def index(self, distance: float) -> int:
        """Of the last foothold that is no farther along."""
        return min(max(int((distance - self.first) / self.spacing), 0), len(self.heights) - 1)

    def choose(self, landing: float, nearest: int, chosen: float | None, lateness: float) -> int:
        """The best foothold from the `nearest` on, for a foot that the hand would land there."""
        farther = self.distances[nearest:] - landing
        costs = self._costs[nearest:] + np.maximum(BEYOND * farther, -farther)
        if chosen is not None:
            change = np.abs(self.levels[nearest:] - chosen)
            costs += (self._fickle + TOO_LATE * lateness * change) * (change > RISER)
        return nearest + int(costs.argmin())


class FootPath:
    """Takes a free foot to a foothold: it lifts it over edges, and reins it in short of them."""

    def __init__(self, leg_length: float) -> None:
        self._leg, self._agility = leg_length, AGILITY * math.sqrt(leg_length)
        self.rise = Glide()  # of its ground, above the standing foot's
        self.rein = Glide()  # along the survey's line; it is negative when the foot is held back
        self.splay = Glide()  # out to its own side
        self.offset = NOTHING  # all three together, from where it would be on the level
        self.goal = 0.0  # of its rise
        self.lowest = 0.0  # of the ground that it is to be over, above the standing foot's
        self.is_uneven = False  # whether the ground was, when it last looked
        self._survey: Survey | None = None
        self._chosen: float | None = None  # its foothold's level
        self._unreined = 0.0  # how far along the line it was in the last frame, but for its rein

    def end(self) -> Vector:
        """Forget the ground. Returns how far the foot had been moved along it."""
        x, y, _ = self.offset
        if self._survey or x or y:
            self._survey, self._chosen, self.rein, self.splay = None, None, Glide(), Glide()
        self.offset = (0.0, 0.0, self.rise.value)
        return x, y, 0.0

    def step(self, stride: FreeFoot, height: Height, seconds: float) -> Vector:
        """Returns what `end` does, if it has had to look afresh."""
        left_over, goal, way = self._look(stride, height), stride.ground, NOTHING
        self.lowest = goal
        if self._survey and self._survey.is_uneven:
            goal, way = self._follow(self._survey, stride, seconds), self._survey.way
        elif abs(goal - stride.level) < 1e-6 and self.offset == NOTHING:  # level, as most ground is
            self.goal = self.lowest = 0.0
            return left_over
        # It does not try a drop.
        goal, self.lowest = (
            rise if (rise := level - stride.level) > -STEP_UP else 0.0
            for level in (goal, self.lowest)
        )
        self.goal = goal
        self._keep_from_the_hip(stride, goal, seconds)
        self.rise.approach(goal, self._agility, seconds)
        along = space.add((0.0, 0.0, self.rise.value), way, self.rein.value)
        self.offset = space.add(along, stride.outward, self.splay.value)
        return left_over

    def _keep_from_the_hip(self, stride: FreeFoot, goal: float, seconds: float) -> None:
        """A short leg goes round by the side, as a knee would whip if its ankle passed its hip."""
        splay = 0.0
        if (raised := max(goal, self.rise.value)) > RISER:
            below = max(-stride.span[2] - (raised - self.rise.value), 0.0)
            ahead = max(space.dot(stride.span, stride.onward), 0.0)
            splay = math.sqrt(max((FOLDED * self._leg) ** 2 - below**2 - ahead**2, 0.0))
        self.splay.approach(min(splay, raised) if splay else 0.0, self._agility / 2, seconds)

    def _look(self, stride: FreeFoot, height: Height) -> Vector:
        """Survey the ground once a swing has begun, and again if it leaves that line."""
        survey, (least, sure) = self._survey, SETTING_OFF
        if space.dot(stride.velocity, stride.onward) > least * self._leg:
            way = space.unit(stride.onward)
        elif not survey and math.hypot(*stride.velocity) > sure * self._leg:
            way = space.unit(stride.velocity)  # a first step, before the walk's way is known
        else:
            return NOTHING
        heel = space.add(stride.sole[0], stride.shift)
        is_in_line = survey and survey.aside(heel) < ASIDE * self._leg
        if survey and is_in_line and space.dot(way, survey.way) > SWERVE:
            return NOTHING
        left_over = self.end()
        self._survey = Survey(stride, space.add(heel, left_over), way, height, self._leg)
        self.is_uneven, self._unreined = self._survey.is_uneven, math.nan
        return left_over

    def _follow(self, survey: Survey, stride: FreeFoot, seconds: float) -> float:
        """Rein it towards a foothold. Returns the level of the highest ground on its way there."""
        speed, lead = space.dot(stride.velocity, survey.way), space.dot(stride.lead, survey.way)
        # A pendulum's place and speed tell how far it will swing.
        least, sure = SETTING_OFF
        to_go = math.hypot(lead, max(speed, 0.0) / SWING_RATE) - lead
        to_go *= space.eased((speed / self._leg - least) / (sure - least))
        played, shift = survey.along(stride.sole[0]), space.dot(stride.shift, survey.way)
        landing = played + to_go + shift * max(1 - to_go / self._leg, 0.0)

        here = survey.index(played + shift + self.rein.value)
        lateness = space.eased(lead / (abs(lead) + to_go + 1e-6))
        hold = survey.choose(landing, min(here, survey.index(landing)), self._chosen, lateness)
        self._chosen = survey.heights[hold]
        top = max(survey.heights[here + 1 : hold + 1], default=stride.under)
        if top <= stride.under + RISER:
            goal = stride.ground + max(top - stride.under, 0.0)
        elif stride.gap > -OVERDUE * self._leg:
            goal = top + LEEWAY
        else:
            goal = stride.ground
        self.lowest = min(self._chosen, goal)

        # The nearest foothold may be a spacing from where it lands, which needs no rein.
        miss = float(survey.distances[hold]) - landing
        miss -= space.clamp(miss, -survey.spacing, survey.spacing)
        unreined = played + shift
        moving = 0.0 if math.isnan(self._unreined) else (unreined - self._unreined) / seconds
        self._unreined = unreined
        now, speed = unreined + self.rein.value, moving + self.rein.speed
        fastest = self._fastest(survey, stride, now, speed, goal, seconds) - moving
        fastest = max(fastest, self.rein.speed - HARD_BRAKING * self._agility * seconds)
        self.rein.speed = max(self.rein.speed, min(-moving, 0.0))  # it is held, and not pulled back
        self.rein.approach(min(miss, MOST_STRETCH * self._leg), self._agility, seconds, fastest)
        return goal

    def _fastest(
        self,
        survey: Survey,
        stride: FreeFoot,
        now: float,
        speed: float,
        goal: float,
        seconds: float,
    ) -> float:
        """The speed from which it can stop short of any edge that it will not clear in time."""
        floor, before = stride.level + self.rise.value, stride.under
        for index in range(survey.index(now) + 1, len(survey.heights) - 1):
            room = max(survey.first + (index - 1) * survey.spacing - now - SHY, 0.0)
            if stopping_speed(room, self._agility) > speed + 1:
                break
            top = survey.heights[index]
            is_edge = min(top, survey.heights[index + 1]) > before + RISER
            soon = min(self.rise.speed * room / max(speed, 0.5) / 2, goal - floor)
            if is_edge and top > floor + stride.gap + soon:
                return min(stopping_speed(room, self._agility), room / max(ARRIVAL, seconds))
            before = top
        return math.inf
