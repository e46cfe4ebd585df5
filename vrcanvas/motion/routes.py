"""Routes over the floor, and the courses of those who take them.

A *course* is an array (frames, 3) of x, y and heading, as a `Stance` has them. Its heading never
wraps. Inside this module, places on the floor are complex numbers.
"""

import cmath
import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, path
from vrcanvas.motion.stance import Stance

# Metres, seconds and radians.
SPACING = 0.05  # between the points of a curve
SAME = 1e-6  # control points that are closer than this are one
TREMOR = 0.06  # the length of a stroke over which a hand's shake is averaged
FAITHFUL = 0.045  # how near a curve keeps to the steadied stroke
EASE = 0.7  # out of a stand, or into one
LARGE_TURN = math.radians(50)  # which is begun on the spot
CORNERING = 0.12  # the time over which a change of heading is spread

SWAY, TWIST = 0.35, 0.5  # the times over which the place and heading of a leader are averaged
SWINGING_ROUND = 0.25  # how far a leader goes while a companion's place catches up with a turn
SETTING_OFF, HALTING = 0.22, 0.12  # a leader's speeds, at which a companion does each
LEFT_BEHIND, ARRIVED = 0.45, 0.08  # distances from its place, likewise
NEAR = 1.5  # within this of its place, a companion that is ahead waits and does not turn back
CLOSING = 1.6  # the share of its distance from its place that it makes up in a second
STROLL, HURRY = 1.2, 0.7  # its top speed at least, and the most by which it outpaces its leader
ACCELERATION, TURN_RATE = 2.5, 2.8  # the most, a second
BRISK, FORESIGHT = 1.6, 1.0  # the leader's speed that those suit, and how soon a higher is seen
HEAD_START = 0.4  # that it takes before a sprint
REACTION = 0.1  # the time in which it takes up a new speed or rate of turn


def eased(shares: Array) -> Array:
    """From 0 to 1 as they are, but with no speed at either end. It stays there beyond them."""
    shares = np.clip(shares, 0, 1)
    return shares * shares * (3 - 2 * shares)


def _spots(points: Array) -> Array:
    points = np.asarray(points, float)
    return points[:, 0] + 1j * points[:, 1]


def _points(spots: Array) -> Array:
    return np.column_stack([spots.real, spots.imag])


def _spline(spots: Array) -> tuple[Array, Array]:
    """A centripetal Catmull-Rom curve, and the index in it of each of two or more spots."""
    chords = spots[1:] - spots[:-1]
    lengths = np.maximum(np.abs(chords), SAME)
    knots = np.sqrt(lengths)
    slopes = chords / knots
    inner = (slopes[:-1] * knots[1:] + slopes[1:] * knots[:-1]) / (knots[:-1] + knots[1:])
    tangents = np.concatenate([slopes[:1], inner, slopes[-1:]])
    if len(inner):  # the ends keep bending as they were, so that an arc stays an arc
        tangents[0], tangents[-1] = 2 * slopes[0] - inner[0], 2 * slopes[-1] - inner[-1]
    leaving, arriving = tangents[:-1] * knots, tangents[1:] * knots
    squares, cubes = 3 * chords - 2 * leaving - arriving, leaving + arriving - 2 * chords
    counts = np.ceil(lengths / SPACING).astype(int)
    firsts = np.concatenate([[0], counts.cumsum()])
    span = np.arange(len(counts)).repeat(counts)
    share = (np.arange(firsts[-1]) - firsts[span]) / counts[span]
    curve = spots[span] + share * (leaving[span] + share * (squares[span] + share * cubes[span]))
    return np.concatenate([curve, spots[-1:]]), firsts


def curve_through(points: Array) -> Array:
    """A smooth curve (n, 2) through control points, with a point about every `SPACING`."""
    spots = _spots(points)
    distinct = spots[np.concatenate([[True], np.abs(spots[1:] - spots[:-1]) > SAME])]
    return _points(_spline(distinct)[0] if len(distinct) > 1 else spots[[0, -1]])


def _misses(line: Array, chosen: list[int]) -> Array:
    """From each of a line's even points to the curve through some of them.

    Points are paired by how far along they are, so that a line may cross or retrace itself.
    """
    spots, firsts = _spline(_spots(line[chosen]))
    curve = _points(spots)
    lengths = path.lengths_along(curve)
    paired = np.interp(np.arange(len(line)), chosen, lengths[firsts])
    return np.linalg.norm(path.places_along(curve, lengths, paired) - line, axis=1)


def control_points(stroke: Array) -> Array:
    """The few points (n, 2) whose curve follows a hand-drawn stroke, from end to end."""
    line, step = np.asarray(stroke, float), SPACING / 2
    if path.lengths_along(line)[-1] < SPACING:
        return line[[0, -1]]
    for width in (TREMOR / step, 1.0):  # shake adds length, so it is spaced again without any
        count = math.ceil(path.lengths_along(line)[-1] / step) + 2
        line = path.rounded(path.evenly(line, count), width)
    chosen = [0, len(line) - 1]
    while (misses := _misses(line, chosen)).max() > FAITHFUL:
        chosen = sorted([*chosen, int(misses.argmax())])
    for index in chosen[1:-1]:  # later points may have made an early one needless
        others = [other for other in chosen if other != index]
        if _misses(line, others).max() <= FAITHFUL:
            chosen = others
    return line[chosen]


def _turning_time(turn: float) -> float:
    return 0.45 + 0.4 * abs(turn)


def along(
    points: Array,
    seconds: float,
    fps: float,
    facing: float | None,
    from_standing: bool,
    to_standing: bool,
) -> Array:
    """The course from the first point to the last, on the curve through them, at an even pace.

    It begins with the heading `facing`, if that is given, and turns from there onto the curve.
    """
    curve, frames = curve_through(points), round(seconds * fps) + 1
    route = path.Path.through(curve)
    if route.length <= SAME or frames < 2:
        heading = float(route.headings[0]) if route.length > SAME else 0.0
        return np.tile([*curve[0], heading if facing is None else facing], (frames, 1))
    times, seconds = np.arange(frames) / fps, (frames - 1) / fps
    turn = 0.0 if facing is None else math.remainder(route.headings[0] - facing, math.tau)
    turning = min(_turning_time(turn), 0.45 * seconds)
    wait = turning * max(1 - LARGE_TURN / abs(turn), 0) if from_standing and turn else 0.0

    middles, ease = (times[1:] + times[:-1]) / 2, min(EASE, 0.4 * (seconds - wait))
    paces = np.ones(frames - 1)
    if from_standing:
        paces *= eased((middles - wait) / ease)
    if to_standing:
        paces *= eased((seconds - middles) / ease)
    distances = np.concatenate([[0], paces.cumsum()]) * route.length / paces.sum()
    places = route.at(distances)
    places[0], places[-1] = np.asarray(points)[[0, -1]]

    headings = path.rounded(route.heading(distances)[:, None], CORNERING * fps)[:, 0]
    if facing is not None:
        headings += facing + turn - headings[0] - turn * (1 - eased(times / turning))
    return np.column_stack([places, headings])


def _places_beside(leader: Array, fps: float, offset: complex) -> tuple[Array, Array, Array]:
    """For each frame: a companion's place, the heading that it is found by, the leader's velocity.

    That heading follows the leader's only as they travel, so a turn on the spot moves no one.
    """
    spots = _spots(path.rounded(leader[:, :2], SWAY * fps))
    facings = contacts.smooth(np.unwrap(leader[:, 2]), TWIST * fps)
    velocities = np.gradient(spots) * fps
    speeds = np.abs(velocities)
    gone = speeds / fps * eased((speeds - HALTING) / SETTING_OFF)
    heading, headings = float(facings[0]), []
    for wanted, share in zip(facings, 1 - np.exp(-gone / SWINGING_ROUND), strict=True):
        heading += share * math.remainder(wanted - heading, math.tau)
        headings.append(heading)
    return spots + offset * np.exp(1j * np.array(headings)), np.array(headings), velocities


def _foreseen(speeds: Array, fps: float) -> tuple[Array, Array]:
    """A companion sees a sprint coming, and sets off first, so as not to be run into.

    For each frame: how many times quicker than usual it is, and the leader's frame that it heeds.
    """
    span = round(FORESIGHT * fps)
    coming = sliding_window_view(np.pad(speeds, (0, span), "edge"), span + 1).max(axis=1)
    hastes = np.maximum(coming / BRISK, 1)
    leads = HEAD_START * fps * np.minimum(hastes - 1, 1) * (1 - speeds / np.maximum(coming, BRISK))
    return hastes, np.minimum(np.arange(len(speeds)) + leads.astype(int), len(speeds) - 1)


def _limited(value: float, most: float) -> float:
    return min(max(value, -most), most)


def _without_backing(wanted: complex, leading: complex, gap: float) -> complex:
    """A velocity, less any part that is against the leader's while its own place is near."""
    if gap > NEAR or abs(leading) < HALTING:
        return wanted
    way = leading / abs(leading)
    onward = wanted / way
    if onward.real <= 0:
        return 0j
    return way * complex(onward.real, _limited(onward.imag, 2 * onward.real))


def beside(leader: Array, fps: float, offset: tuple[float, float], start: Stance | None) -> Array:
    """The course of a companion who keeps at `offset` from a leader: to their left, and behind.

    It only ever goes the way that it faces. From a stand at `start`, it catches up.
    """
    if len(leader) < 2:
        first = start or Stance(*leader[0]).then(Stance(*offset))
        return np.array([first], float)
    places, headings, leading = _places_beside(np.asarray(leader, float), fps, complex(*offset))
    hastes, heeded = _foreseen(np.abs(leading), fps)
    places, velocities, leading = places[heeded], np.gradient(places)[heeded] * fps, leading[heeded]
    spot, heading, speed = complex(places[0]), float(headings[0]), 0.0
    if start is not None:
        spot, heading = complex(start.x, start.y), start.heading
    elif abs(leading[0]) > SETTING_OFF:
        heading += math.remainder(cmath.phase(1j * leading[0]) - heading, math.tau)
        speed = abs(velocities[0])
    is_going, turn_rate, taken_up, course = False, 0.0, 1 - math.exp(-1 / (REACTION * fps)), []
    for place, velocity, led, haste in zip(
        places.tolist(), velocities.tolist(), leading.tolist(), hastes.tolist(), strict=True
    ):
        course.append((spot.real, spot.imag, heading))
        gap, ahead = place - spot, -1j * cmath.exp(1j * heading)
        if abs(led) > SETTING_OFF or abs(gap) > LEFT_BEHIND:
            is_going = True
        elif abs(led) < HALTING and (gap / ahead).real < ARRIVED:
            is_going = False
        wanted = _without_backing(velocity + CLOSING * gap, led, abs(gap)) if is_going else 0j
        askew = cmath.phase(wanted / ahead) if wanted else 0.0
        pace = min(abs(wanted), haste * max(abs(led) + HURRY, STROLL))
        turning = math.sqrt(haste) * _limited(5 * askew, TURN_RATE) * min(pace / 0.5, 1)
        turn_rate += taken_up * (turning - turn_rate)
        quicker = taken_up * (pace * max(math.cos(askew), 0) - speed)
        speed += _limited(quicker, haste**2 * ACCELERATION / fps)
        heading += turn_rate / fps
        spot += ahead * speed / fps
    return np.array(course)
