"""The action, or run of actions, whose limb movement is most like a pull.

The two criteria are those of Weng's "3D Computer Puppetry on Volumetric Displays" (6.2.3).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.instruments.guide.repertoire import Repertoire
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.path import evenly, lengths_along
from vrcanvas.motion.turns import Vector, dot, plus, point_of

SAMPLES = 12  # on a guiding curve
BUDGET = 90  # runs of actions that are tried at each depth, the most promising first
# A right angle costs 1 at a weight of 1. A second action must do better than 20° to be worth it.
SECOND, FURTHER, WAIT = 0.26, 0.08, 0.1
# A curve shows its own corners, and a shaking hand rounds them, so it asks less of a second action.
SECOND_ON_A_CURVE = 0.15
ASIDE = 0.4  # the cost of an action that is all about another limb
STRAYING = 2.0  # and of missing a curve by as much as the curve reaches
FLAT = 0.25  # how much depth counts for, where the hand cannot show it
NEAR, MOST_NEAR = 0.65, 6
# Columns of a hand's state after a run of actions.
PLACE, PEAK, WALKED, MATCHED, ERROR, WIDTH = 0, 3, 6, 7, 8, 9


class Pull(NamedTuple):
    """In metres, as the character faces."""

    limb: int
    points: Array  # (n, 3), from zero
    share: float = 1.0  # its weight against the other hand's
    blind: Vector = (0.0, 0.0, 0.0)  # a unit direction along which a mouse cannot pull


class Manner(NamedTuple):
    """Settings for how a pull is compared with actions, and how many may be chained."""

    angle: float = 1.0  # weights
    length: float = 0.5
    depth: int = 3  # actions
    curved: bool = False  # the whole of a pull counts, and not only its ends


class Answer(NamedTuple):
    """The run of actions that best matches a pull, and the runners-up."""

    actions: list[int]
    near: list[int]  # other single actions, the likest first


@kernel
def _seen(vector: Vector, blind: Vector) -> Vector:
    return plus(vector, blind, (FLAT - 1) * dot(vector, blind))


@kernel
def _unlike(peak: Vector, pull: Vector, angle: float, length: float) -> float:
    a, b = math.sqrt(dot(peak, peak)) + 1e-3, math.sqrt(dot(pull, pull)) + 1e-3
    between = math.acos(min(max(dot(peak, pull) / (a * b), -1.0), 1.0))
    return angle * between / (math.pi / 2) + length * abs(math.log(a / b))


@kernel
def _extend(state: Array, trail: Array, heading: float, pull: Array, blind: Vector) -> float:
    """Add an action's trail to a hand's state. Returns the mean distance from a guiding curve.

    `pull` has SAMPLES points, and then a row whose first number is their spacing.
    """
    sin, cos, spacing = math.sin(heading), math.cos(heading), pull[SAMPLES, 0]
    start = last = (state[PLACE], state[PLACE + 1], state[PLACE + 2])
    peak = (state[PEAK], state[PEAK + 1], state[PEAK + 2])
    for index in range(len(trail)):
        x, y, z = point_of(trail, index)
        here = plus(start, (cos * x - sin * y, sin * x + cos * y, z), 1.0)
        peak = here if dot(here, here) > dot(peak, peak) else peak
        if spacing > 0:
            step = _seen(plus(here, last, -1.0), blind)
            size = math.sqrt(dot(step, step)) + 1e-9
            state[WALKED] += size
            while state[MATCHED] < SAMPLES and (state[MATCHED] + 1) * spacing <= state[WALKED]:
                back = (state[WALKED] - (state[MATCHED] + 1) * spacing) / size
                at = plus(_seen(here, blind), step, -back)
                miss = plus(at, point_of(pull, int(state[MATCHED])), -1.0)
                state[ERROR] += math.sqrt(dot(miss, miss))
                state[MATCHED] += 1
        last = here
    for axis in range(3):
        state[PLACE + axis], state[PEAK + axis] = last[axis], peak[axis]
    error = state[ERROR]
    for index in range(int(state[MATCHED]), SAMPLES if spacing > 0 else 0):
        miss = plus(_seen(last, blind), point_of(pull, index), -1.0)
        error += math.sqrt(dot(miss, miss))
    return error / SAMPLES


@kernel
def _likest(peaks: Array, firsts: Array, hands: Array, aims: Array) -> Array:
    """As many of the actions as there is time for, by a rough measure."""
    costs = np.zeros(len(firsts))
    for index, action in enumerate(firsts):
        for hand in range(len(hands)):
            for axis in range(3):
                costs[index] += (peaks[action, int(hands[hand, 0]), axis] - aims[hand, axis]) ** 2
    return firsts[np.argsort(costs)[:BUDGET]]


@kernel
def _search(
    tables: tuple[Array, Array, Array, Array, Array, Array],
    firsts: Array,
    hands: Array,
    pulls: Array,
    manner: tuple[float, float, int],
) -> tuple[Array, Array]:
    """Each run that was tried, as its last action and the row of the rest; and its cost.

    A row of `hands` is a limb, a share and a blind direction.
    """
    (trails, peaks, minor, turns, spans, following), (angle, length, depth) = tables, manner
    most = 1 + depth * BUDGET
    runs, costs, headings = np.full((most, 2), -1), np.full(most, np.inf), np.zeros(most)
    states = np.empty((most, len(hands), WIDTH))
    states[0], begin, count = 0.0, 0, 1
    second = SECOND_ON_A_CURVE if pulls[0, SAMPLES, 0] > 0 else SECOND
    for level in range(depth):
        parents, limit = begin + np.argsort(costs[begin:count]), min(count + BUDGET, most)
        begin = count
        for parent in parents:
            span = spans[max(runs[parent, 0], 0)]
            for action in following[span[0] : span[1]] if level else firsts:
                if count == limit:
                    break
                whole = alone = 0.0
                for hand in range(len(hands)):
                    limb, share = int(hands[hand, 0]), hands[hand, 1]
                    blind = (hands[hand, 2], hands[hand, 3], hands[hand, 4])
                    state, pull = states[count, hand], pulls[hand]
                    for column in range(WIDTH):
                        state[column] = states[parent, hand, column]
                    miss = _extend(state, trails[action, limb], headings[parent], pull, blind)
                    aside = ASIDE * minor[action, limb]
                    if pull[SAMPLES, 0] > 0:
                        whole, alone = (
                            whole + share * (STRAYING * miss / pull[SAMPLES, 1] + aside),
                            np.inf,
                        )
                        continue
                    peak, end = (state[PEAK], state[PEAK + 1], state[PEAK + 2]), point_of(pull, 0)
                    whole += share * (_unlike(_seen(peak, blind), end, angle, length) + aside)
                    seen_peak = _seen(point_of(peaks[action], limb), blind)
                    alone += share * (_unlike(seen_peak, end, angle, length) + aside)
                # The run may add up to the pull, or only lead to an action that answers it.
                costs[count] = min(whole, alone + WAIT * level)
                costs[count] += (second + FURTHER * (level - 1)) if level else 0.0
                runs[count, 0], runs[count, 1] = action, parent
                headings[count] = headings[parent] + turns[action]
                count += 1
            if count == limit:
                break
    return runs[:count], costs[:count]


def _table(pull: Pull, curved: bool) -> Array:
    table = np.zeros((SAMPLES + 1, 3))
    if not curved:
        table[0] = pull.points[-1]
        return table
    line = evenly(pull.points, SAMPLES + 1)  # whose length leaves out the hand's tremor
    table[:SAMPLES] = line[1:]
    reach = np.linalg.norm(table[:SAMPLES], axis=1).mean()
    table[SAMPLES, :2] = max(lengths_along(line)[-1] / SAMPLES, 1e-6), max(reach, 1e-6)
    return table


def choose(
    repertoire: Repertoire, firsts: Sequence[int], pulls: Sequence[Pull], manner: Manner
) -> Answer:
    """`firsts` are the actions that may come next."""
    total = sum(pull.share for pull in pulls)
    hands = np.array([(pull.limb, pull.share / total, *pull.blind) for pull in pulls], float)
    aims = np.array([p.points[(p.points**2).sum(axis=1).argmax()] for p in pulls], float)
    tried = _likest(repertoire.peaks, np.array(firsts, np.int64), hands, aims)
    runs, costs = _search(
        (
            repertoire.trails,
            repertoire.peaks,
            repertoire.minor,
            repertoire.turns,
            repertoire.spans,
            repertoire.following,
        ),
        tried,
        hands,
        np.array([_table(pull, manner.curved) for pull in pulls]),
        (float(manner.angle), float(manner.length), int(manner.depth)),
    )
    row = best = int(costs.argmin())
    actions = []
    while row:
        actions.append(int(runs[row, 0]))
        row = int(runs[row, 1])
    singles = (np.argsort(costs[1 : 1 + len(tried)])[: MOST_NEAR + 1] + 1).tolist()
    near = [int(tried[i - 1]) for i in singles if i != best and costs[i] < costs[best] + NEAR]
    return Answer(actions[::-1], near)


def movement(repertoire: Repertoire, actions: Sequence[int], limb: int) -> Array:
    """The trail (n, 3) of a limb through a run of actions, from zero."""
    parts, heading = [np.zeros((1, 3))], 0.0
    for action in actions:
        sin, cos = math.sin(heading), math.cos(heading)
        turning = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        parts.append(parts[-1][-1] + repertoire.trails[action, limb] @ turning)
        heading += repertoire.turns[action]
    return np.concatenate(parts)
