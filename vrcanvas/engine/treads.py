"""Where each step of a motion lands on the scenery, and how the body must move to make it.

It depends only on the motion, the time and the ground, so a scrub, a film and an export agree.
A *plan* has a row for each foot and one for the body, which say how each leaves its flat motion.
"""

import math

import numpy as np

from vrcanvas.engine.surfaces import STEP_UP, Surfaces, surface, walked
from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.steps import FLAT, HEEL, LANDS, LEAVES, TOE, Footfalls

# A foot's row: its move; the ground's rise along X and Y; and how far it bears the body, 0 to 1.
X, Y, Z, RISE_X, RISE_Y, BEARING, COLUMNS = range(7)
FORE = 3  # in the body's row, whose Z is for the hips: the lift of a quadruped's shoulders
# Lengths are shares of a leg's length.
LEDGE = 0.6  # a foot is not put down a drop deeper than this, if the hips stay above it
FARTHEST = 0.3  # that a foot is moved to find a tread
FOLDED = 0.6  # the most that a foot comes up towards the hips
SITTING = (0.35, 0.6)  # heights of the hips, between which they stop resting on the ground
ALOFT = (0.1, 0.3)  # and of a foot, between which it stops bearing the body
RISER = 0.2  # a step as high as this is taken as on stairs
CLEARANCE = 0.03  # over an edge, for a swinging foot
STEEPEST = 1.0  # the rise of a slope that a foot still lies along
WEIGHT_SHIFT = 0.35  # seconds in which a foot takes the body's weight, or gives it up
SETTLING = 0.3  # seconds between the spots that sitting hips are put on
ARRIVING, MEMORY = 0.5, 3.0  # seconds before a footfall, and at most, in which levels are heeded
PARTS, SHIFTS = 8, 6  # a sole is tried in so many parts, and moved by up to so many either way
SHIFT_COST = 0.06  # metres of air under a sole that a metre of moving it is worth
UNEVEN_COST = 0.15  # and a metre of height away from half-way between the steps before and after
SNATCH = 110.0  # metres a second squared: the hardest that a foot is lifted over an edge
ARC = 24  # spots at which a swing is tried

Spot = tuple[float, float]
Placing = tuple[float, float, float, float, float]  # x, y, cosine, sine, and the clip's floor
# Where the hips were a step ago, and their level then; and one that they can always get back to.
Whereabouts = tuple[float, float, float, float]
Footprint = tuple[float, float, float, float, float]  # a foot's row, up to BEARING


@inline
def _eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


@kernel
def point(
    tracks: Array, placing: Placing, sample: float, foot: int, end: int
) -> tuple[float, float, float]:
    """A heel or a toe on the stage, over a flat floor. The last foot is the hips."""
    sample = min(max(sample, 0.0), len(tracks) - 1.0)
    before = int(sample)
    after, share = min(before + 1, len(tracks) - 1), sample - before
    x = tracks[before, foot, end, 0] * (1 - share) + tracks[after, foot, end, 0] * share
    y = tracks[before, foot, end, 1] * (1 - share) + tracks[after, foot, end, 1] * share
    z = tracks[before, foot, end, 2] * (1 - share) + tracks[after, foot, end, 2] * share
    east, north, cos, sin, floor = placing
    return east + cos * x - sin * y, north + sin * x + cos * y, z - floor


@kernel
def _middle(
    tracks: Array, placing: Placing, sample: float, foot: int
) -> tuple[float, float, float]:
    """Of a sole, with the height of its lower end."""
    heel, toe = (
        point(tracks, placing, sample, foot, HEEL),
        point(tracks, placing, sample, foot, TOE),
    )
    return (heel[0] + toe[0]) / 2, (heel[1] + toe[1]) / 2, min(heel[2], toe[2])


@kernel
def _best_shift(gaps: Array, spacing: float, most: int, wanted: float) -> tuple[int, float]:
    """By how many parts to move a sole so that it lies best, and its height there.

    `gaps` are heights along the line of the foot, less the slope. A part beyond each end of the
    sole must be clear too, so that it is neither hard against a riser nor just on an edge.
    """
    best, least, height = 0, math.inf, 0.0
    for shift in range(-most, most + 1):
        first = SHIFTS + 1 + shift
        margin = 1 if most else 0
        top, total = -math.inf, 0.0
        for part in range(first, first + PARTS + 1):
            top, total = max(top, gaps[part]), total + gaps[part]
        crowding = max(gaps[first - margin] - top, gaps[first + PARTS + margin] - top, 0.0)
        cost = top - total / (PARTS + 1) + 0.3 * crowding + SHIFT_COST * abs(shift) * spacing
        cost += 0.0 if math.isnan(wanted) else UNEVEN_COST * abs(top - wanted)
        if cost < least - 1e-9:
            best, least, height = shift, cost, top
    return best, height


@kernel
def tread(
    ground: Surfaces,
    middle: Spot,
    sole: Spot,
    width: float,
    farthest: float,
    below: float,
    wanted: float = math.nan,
) -> Footprint:
    """Where a foot lies best, on nothing higher than `below`. `sole` is from its heel to its toe.

    It may be moved along its own line by up to `farthest`, and prefers the height that is `wanted`.
    """
    (x, y), east, north = middle, sole[0] / PARTS, sole[1] / PARTS
    spacing, centre = math.hypot(east, north) + 1e-9, SHIFTS + 1 + PARTS // 2
    gaps, rise_x, rise_y = np.empty(2 * centre + 1), 0.0, 0.0
    for part in range(len(gaps)):
        along = part - centre
        gaps[part], along_x, along_y = surface(ground, x + along * east, y + along * north, below)
        if abs(along) <= PARTS // 2 and math.hypot(along_x, along_y) <= STEEPEST:
            rise_x, rise_y = rise_x + along_x / (PARTS + 1), rise_y + along_y / (PARTS + 1)
    rise = rise_x * east + rise_y * north
    for part in range(len(gaps)):
        gaps[part] -= rise * (part - centre)
    shift, height = _best_shift(gaps, spacing, min(SHIFTS, int(farthest / spacing)), wanted)
    height += rise * shift
    for side in (-0.4, 0.4):  # an edge may run along the foot
        dx, dy = -side * width * north / spacing, side * width * east / spacing
        beside = surface(ground, x + shift * east + dx, y + shift * north + dy, below)[0]
        height = max(height, beside - rise_x * dx - rise_y * dy)
    return shift * east, shift * north, height, rise_x, rise_y


@kernel
def _footprint(
    ground: Surfaces, steps: Footfalls, placing: Placing, ago: Whereabouts, foot: int, fall: int
) -> Footprint:
    """For one of the footfalls. Its Z is for the middle of the sole, as that lies flattest."""
    tracks, hips, flat = steps.tracks, len(steps.firsts) - 1, float(steps.falls[fall, FLAT])
    heel, toe = point(tracks, placing, flat, foot, HEEL), point(tracks, placing, flat, foot, TOE)
    middle_x, middle_y, _ = _middle(tracks, placing, flat, foot)
    came = point(tracks, placing, flat - ARRIVING * steps.rate, hips, HEEL)
    over = point(tracks, placing, flat, hips, HEEL)
    was = walked(ground, (ago[0], ago[1]), (came[0], came[1]), ago[2], ago[3])
    level = walked(ground, (came[0], came[1]), (over[0], over[1]), was, ago[3])
    is_foreleg, below = foot > 1, max(was, level, ago[3]) + STEP_UP
    if is_foreleg:  # it is too far from the hips to go by their level
        ahead = walked(ground, (over[0], over[1]), (middle_x, middle_y), level, ago[3])
        below = max(below, ahead + STEP_UP)
    behind, before = steps.spans[fall, 0], steps.spans[fall, 1]
    east, north = toe[0] - heel[0], toe[1] - heel[1]
    x, y = middle_x + east * (behind + before) / 2, middle_y + north * (behind + before) / 2
    sole, farthest = (east * (before - behind), north * (before - behind)), FARTHEST * steps.leg
    step_x, step_y = over[0] - came[0], over[1] - came[1]
    onward = walked(ground, (x, y), (x + step_x, y + step_y), below - STEP_UP, ago[3])
    farthest = farthest if steps.is_planned else 0.0
    dx, dy, height, rise_x, rise_y = tread(
        ground,
        (x, y),
        sole,
        steps.width,
        farthest,
        below,
        math.nan if is_foreleg else (was + onward) / 2,
    )
    if height < level - LEDGE * steps.leg and not is_foreleg:
        return 0.0, 0.0, level, 0.0, 0.0
    return dx, dy, height + rise_x * (middle_x - x) + rise_y * (middle_y - y), rise_x, rise_y


@kernel
def _standing(
    tracks: Array, placing: Placing, foot: int, on: Footprint, flat: float, sample: float
) -> float:
    """The lift of a foot that is on a footprint. It follows the slope, if it rolls or slides."""
    then, now = _middle(tracks, placing, flat, foot), _middle(tracks, placing, sample, foot)
    return on[Z] + on[RISE_X] * (now[0] - then[0]) + on[RISE_Y] * (now[1] - then[1])


@kernel
def _gone(distances: Array, foot: int, leaves: int, lands: int, sample: float) -> float:
    """The share of its swing that a foot has covered."""
    before = min(int(sample), lands - 1)
    so_far = distances[before, foot] + (sample - before) * (
        distances[before + 1, foot] - distances[before, foot]
    )
    return (so_far - distances[leaves, foot]) / (distances[lands, foot] - distances[leaves, foot])


@kernel
def _swinging(
    ends: tuple[Footprint, Footprint], hesitation: Spot, is_up: bool, gone: float
) -> Footprint:
    """A foot's row between two footprints, before it is lifted over anything.

    Going up steps it sets off late, to rise first; going down it arrives early, and then sinks.
    """
    start, end = ends
    late = -gone * (1 - gone) ** 3 if is_up else (1 - gone) * gone**3
    return (
        start[X] + gone * (end[X] - start[X]) + late * hesitation[0],
        start[Y] + gone * (end[Y] - start[Y]) + late * hesitation[1],
        start[Z] + gone * (end[Z] - start[Z]),
        start[RISE_X] + gone * (end[RISE_X] - start[RISE_X]),
        start[RISE_Y] + gone * (end[RISE_Y] - start[RISE_Y]),
    )


@kernel
def _hesitation(
    steps: Footfalls,
    placing: Placing,
    foot: int,
    swing: tuple[int, int],
    ends: tuple[Footprint, Footprint],
) -> tuple[Spot, bool]:
    """For `_swinging`: the stride, as far as it is on steps and not a slope; and which way."""
    start, end = ends
    here, there = (
        _middle(steps.tracks, placing, float(swing[0]), foot),
        _middle(steps.tracks, placing, float(swing[1]), foot),
    )
    east, north = there[0] - here[0], there[1] - here[1]
    sloped = (start[RISE_X] + end[RISE_X]) * east + (start[RISE_Y] + end[RISE_Y]) * north
    step = end[Z] - start[Z] - sloped / 2
    share = _eased(abs(step) / (RISER * steps.leg))
    return (share * east, share * north), step > 0


@kernel
def arch(lacks: Array, share: float, seconds: float) -> float:
    """The least smooth lift, at a share of a swing, that makes up what a foot lacks in it."""
    most, last = 0.0, len(lacks) - 1
    for spot in range(1, last):
        # It peaks a little inside the swing even for an edge at its very end, which it may graze.
        soonest = min(max(math.sqrt(6 * max(lacks[spot], 0.0) / SNATCH) / seconds, 0.1), 0.5)
        peak = min(max(spot / last, soonest), 1 - soonest)
        there = min(spot / last / peak, (1 - spot / last) / (1 - peak))
        here = min(share / peak, (1 - share) / (1 - peak))
        most = max(most, lacks[spot] * _eased(here) / max(_eased(there), 0.7))
    return most


@kernel
def _lacks(
    ground: Surfaces,
    steps: Footfalls,
    placing: Placing,
    foot: int,
    swing: tuple[int, int],
    ends: tuple[Footprint, Footprint],
) -> Array:
    """How far under the ground a foot would be, at even steps of a straight swing."""
    (leaves, lands), (start, end), lacks = swing, ends, np.zeros(ARC + 1)
    below = max(start[Z], end[Z]) + STEP_UP
    hesitation, is_up = _hesitation(steps, placing, foot, swing, ends)
    for spot in range(1, ARC):
        sample = leaves + (lands - leaves) * spot / ARC
        gone = _gone(steps.distances, foot, leaves, lands, sample)
        dx, dy, lift, rise_x, rise_y = _swinging(ends, hesitation, is_up, gone)
        heel = point(steps.tracks, placing, sample, foot, HEEL)
        toe = point(steps.tracks, placing, sample, foot, TOE)
        sunk = min(heel[2], toe[2], 0.0)  # what the clip itself does to a flat floor is left alone
        for along in (-0.56, -0.2, 0.2, 0.56):
            east, north = along * (toe[0] - heel[0]), along * (toe[1] - heel[1])
            x, y = (heel[0] + toe[0]) / 2 + dx + east, (heel[1] + toe[1]) / 2 + dy + north
            own = heel[2] + min(max(along + 0.5, 0.0), 1.0) * (toe[2] - heel[2]) - sunk
            step = surface(ground, x, y, below)[0] - (lift + rise_x * east + rise_y * north)
            lack = step + min(CLEARANCE * steps.leg, 0.5 * step) - own
            for near in (spot - 1, spot, spot + 1):  # an edge may lie between two spots
                lacks[near] = max(lacks[near], lack)
    return lacks


@inline
def _bearing(tracks: Array, placing: Placing, foot: int, flat: float, leg: float) -> float:
    height = _middle(tracks, placing, flat, foot)[2] / leg
    return 1 - _eased((height - ALOFT[0]) / (ALOFT[1] - ALOFT[0]))


@kernel
def _latest(falls: Array, sample: float) -> int:
    return max(int(np.searchsorted(falls[:, LANDS], sample, side="right")) - 1, 0)


@kernel
def _step(
    ground: Surfaces,
    steps: Footfalls,
    placing: Placing,
    ago: Whereabouts,
    foot: int,
    sample: float,
    row: Array,
    holds: Array,
) -> tuple[float, float, float]:
    """Fill a foot's row of the plan, and return the move that it asks of the body.

    `holds` (2, 2) receives the height of its last and its next footprint, and how far each holds
    the body down.
    """
    tracks, falls = steps.tracks, steps.falls[steps.firsts[foot] : steps.firsts[foot + 1]]
    last = _latest(falls, sample)
    flat, leaves = float(falls[last, FLAT]), falls[last, LEAVES]
    start = _footprint(ground, steps, placing, ago, foot, steps.firsts[foot] + last)
    bears = _bearing(tracks, placing, foot, flat, steps.leg)
    lift = _standing(tracks, placing, foot, start, flat, min(sample, float(leaves)))
    start = (start[X], start[Y], lift, start[RISE_X], start[RISE_Y])
    if sample <= leaves or last == len(falls) - 1:
        row[X], row[Y], row[Z], row[RISE_X], row[RISE_Y] = start
        row[BEARING], holds[0, 0], holds[0, 1] = bears, lift, bears
        return start[X], start[Y], lift
    flat, lands = float(falls[last + 1, FLAT]), falls[last + 1, LANDS]
    end = _footprint(ground, steps, placing, ago, foot, steps.firsts[foot] + last + 1)
    lift = _standing(tracks, placing, foot, end, flat, float(lands))
    end = (end[X], end[Y], lift, end[RISE_X], end[RISE_Y])
    gone, share = (
        _gone(steps.distances, foot, leaves, lands, sample),
        (sample - leaves) / (lands - leaves),
    )
    hesitation, is_up = _hesitation(steps, placing, foot, (leaves, lands), (start, end))
    row[X], row[Y], row[Z], row[RISE_X], row[RISE_Y] = _swinging(
        (start, end), hesitation, is_up, gone
    )
    lacks = _lacks(ground, steps, placing, foot, (leaves, lands), (start, end))
    row[Z] += arch(lacks, share, (lands - leaves) / steps.rate)
    shifting = min(WEIGHT_SHIFT * steps.rate, lands - leaves)
    holds[0, 0], holds[0, 1] = start[Z], bears * (1 - _eased((sample - leaves) / shifting))
    bears = _bearing(tracks, placing, foot, flat, steps.leg)
    holds[1, 0], holds[1, 1] = end[Z], bears * (1 - _eased((lands - sample) / shifting))
    row[BEARING] = max(holds[0, 1], holds[1, 1])
    return _swinging((start, end), (0.0, 0.0), is_up, _eased(share))[:3]


@kernel
def _seat(
    ground: Surfaces, steps: Footfalls, placing: Placing, ago: Whereabouts, sample: float
) -> float:
    """The ground under the hips, eased from one moment to the next."""
    every, height = SETTLING * steps.rate, 0.0
    first = math.floor(sample / every)
    share = _eased(sample / every - first)
    for moment in range(2):
        x, y, _ = point(
            steps.tracks, placing, (first + moment) * every, len(steps.firsts) - 1, HEEL
        )
        level = walked(ground, (ago[0], ago[1]), (x, y), ago[2], ago[3])
        height += level * (share if moment else 1 - share)
    return height


@kernel
def step_ago(steps: Footfalls, time: float) -> float:
    """The sample of the oldest footprint that matters at a time.

    Levels are found by walking on from there, since a ledge cannot be walked back up.
    """
    oldest = sample = min(max((time - steps.start) * steps.rate, 0.0), len(steps.tracks) - 1.0)
    for foot in range(len(steps.firsts) - 1):
        falls = steps.falls[steps.firsts[foot] : steps.firsts[foot + 1]]
        oldest = min(oldest, falls[_latest(falls, sample), FLAT])
    return max(oldest - ARRIVING * steps.rate, sample - MEMORY * steps.rate, 0.0)


@kernel
def plan(
    ground: Surfaces, steps: Footfalls, placing: Placing, was: Whereabouts, time: float
) -> tuple[Array, Whereabouts, Spot]:
    """The plan at a time of the clip, for someone who `was` nearby; their whereabouts and hips."""
    feet = len(steps.firsts) - 1
    sample = min(max((time - steps.start) * steps.rate, 0.0), len(steps.tracks) - 1.0)
    x, y, _ = point(steps.tracks, placing, step_ago(steps, time), feet, HEEL)
    level = walked(ground, (was[0], was[1]), (x, y), was[2], was[3])
    ago, hips = (x, y, level, was[3]), point(steps.tracks, placing, sample, feet, HEEL)
    rows, holds, passing = np.zeros((feet + 1, COLUMNS)), np.zeros((feet, 2, 2)), np.zeros(feet)
    for foot in range(feet):
        shift_x, shift_y, passing[foot] = _step(
            ground, steps, placing, ago, foot, sample, rows[foot], holds[foot]
        )
        rows[feet, X] += shift_x / feet
        rows[feet, Y] += shift_y / feet
    for left in range(0, feet, 2):  # each pair of legs bears its own end of the body
        between, dip = (passing[left] + passing[left + 1]) / 2, 0.0
        for foot in range(left, left + 2):
            for end in range(2):
                dip = math.hypot(dip, max(between - holds[foot, end, 0], 0.0) * holds[foot, end, 1])
        highest = max(passing[left], passing[left + 1])
        rows[feet, FORE if left else Z] = max(between - dip, highest - FOLDED * steps.leg)
    sits = (
        1 - _eased((hips[2] / steps.leg - SITTING[0]) / (SITTING[1] - SITTING[0])) if feet else 1.0
    )
    if sits > 0:
        rows[feet, Z] += sits * max(_seat(ground, steps, placing, ago, sample) - rows[feet, Z], 0.0)
    return rows, ago, (hips[0], hips[1])
