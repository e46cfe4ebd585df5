"""Walk a path: choose the actions that turn most as it does, then bend them the rest of the way."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import footlock, quaternions
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.graph.graph import Graph, GraphAction, cycles
from vrcanvas.motion.graph.player import Move, played
from vrcanvas.motion.path import Path, lengths_along, rounded
from vrcanvas.motion.splice import GENTLE, jolt
from vrcanvas.motion.stance import Stance

# Lengths are shares of the character's height.
SLOWEST, WALKING = 0.12, 0.75  # a second: what counts as travel, and the pace that is preferred
SHORTEST, ROUNDING, TURNING_RADIUS = 0.2, 0.17, 0.35
HAIRPIN = (0.5, math.radians(125))  # no path may turn so far in so short a stretch
SLIDING = 0.17  # a second: feet that slide faster are not walking
ASKEW = math.radians(30)  # between the way that an action goes and the way that it faces
LONGEST = 1000.0  # metres
# Costs, against a radian of bending in a metre.
JOIN, PACE, JOLT = 0.01, 0.3, 0.15
_NO_WALK = "no clip in the graph keeps walking forward; add a walk that loops, or has three steps"


class TooSharp(UserError):
    """Raised when a path turns too sharply to be walked; `where` is the corner."""

    def __init__(self, where: Array) -> None:
        super().__init__("the path doubles back too sharply to be walked; round that corner")
        self.where = where

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return TooSharp, (self.where,)


class _Strides(NamedTuple):
    actions: list[GraphAction]
    lengths: Array
    turns: Array
    costs: Array


def _strides(graph: Graph) -> _Strides | None:
    """The actions that go forward, and that others which do can follow for ever."""
    clip, found = graph.clip, {}
    for action in (*graph.actions, *graph.spare):
        x, y, turn = clip.stance(action.first).inverse().then(clip.stance(action.last))
        turn, speed = math.remainder(turn, math.tau), math.hypot(x, y) * clip.fps
        speed /= action.last - action.first
        if speed > SLOWEST * clip.skeleton.size and abs(math.atan2(x, -y) - turn / 2) < ASKEW:
            found[action] = (math.hypot(x, y), turn, speed)
    actions = sorted((a for cycle in cycles(list(found)) for a in cycle), key=lambda a: a.first)
    if not actions:
        return None
    lengths, turns, speeds = np.array([found[action] for action in actions]).T
    pace = WALKING * clip.skeleton.size
    jolts = np.array([jolt(clip[action.first : action.last + 1]) for action in actions])
    costs = PACE * lengths * np.log(speeds / pace) ** 2 + JOLT * (jolts / (2 * GENTLE)) ** 4
    return _Strides(actions, lengths, turns, costs)


def _plan(strides: _Strides, path: Path) -> list[GraphAction]:
    """The cheapest way to every node, at each stretch of the path in turn. It goes past the end."""
    actions, lengths, turns, costs = strides
    nodes = {node: index for index, node in enumerate({action.start for action in actions})}
    starts, ends, firsts, lasts = np.array(
        [(nodes[a.start], nodes[a.end], a.first, a.last) for a in actions]
    ).T
    cell, goal = lengths.min() / 2, 1.03 * path.length + 2 * lengths.max()
    cells = int(goal / cell) + 1
    shape = (cells + int(lengths.max() / cell) + 2, len(nodes))
    best, places = np.full(shape, np.inf), np.zeros(shape)
    taken, came = np.full(shape, -1), np.zeros(shape, int)
    best[0] = 0.0
    for row in range(cells):
        here, previous = places[row, starts], taken[row, starts]
        bend = path.heading(here + lengths) - path.heading(here) - turns
        total = best[row, starts] + costs + bend**2 / lengths + JOIN * (lasts[previous] != firsts)
        rows = ((here + lengths) / cell).astype(int)
        order = np.flatnonzero(total < best[rows, ends])
        order = order[np.argsort(-total[order])]  # of several for one place, the last is kept
        to = (rows[order], ends[order])
        best[to], places[to], taken[to], came[to] = (
            total[order],
            (here + lengths)[order],
            order,
            row,
        )
    row, node = map(int, np.unravel_index(best[cells:].argmin(), best[cells:].shape))
    row, plan = row + cells, []
    while (index := taken[row, node]) >= 0:
        plan.append(actions[index])
        row, node = came[row, node], starts[index]
    return plan[::-1]


def _bent(clip: Clip, path: Path) -> Clip:
    """Its own course is laid along the path, and its sway about that course is kept."""
    ground = clip.root[:, :2]
    pace = lengths_along(ground)[-1] / clip.frames
    course = Path.through(rounded(ground, ROUNDING * clip.skeleton.size / pace))
    count = max(int(np.searchsorted(course.along, path.length)), 2)
    along = course.along[:count] * path.length / course.along[count - 1]
    turns = quaternions.about(quaternions.Z, path.heading(along) - course.headings[:count])
    sway = clip.root[:count] - np.pad(course.points[:count], ((0, 0), (0, 1)))
    sway[:, :2] *= np.minimum((path.length - along) / (ROUNDING * clip.skeleton.size), 1)[:, None]
    root = np.pad(path.at(along), ((0, 0), (0, 1))) + quaternions.rotate(turns, sway)
    bent = clip[:count]
    rotations = bent.rotations.copy()
    rotations[:, 0] = quaternions.multiply(turns, rotations[:, 0])
    return bent.with_frames(root, rotations, bent.offsets)


def walkable(points: Array, size: float) -> Path:
    """Raises UserError if a character of this height could not walk it."""
    length = float(lengths_along(points)[-1])
    if length < SHORTEST * size:
        raise UserError(f"the path is {length:.2f} m long, which is less than a step; lengthen it")
    if length > LONGEST:
        raise UserError(f"the path is {length:.0f} m long; give it in metres, {LONGEST:g} at most")
    path, (stretch, most) = Path.smooth(points, ROUNDING * size), HAIRPIN
    half = stretch * size / 2
    turning = np.abs(path.heading(path.along + half) - path.heading(path.along - half))
    if turning.max() > most:
        raise TooSharp(path.points[turning.argmax()])
    return path


def follow(graph: Graph, points: Array, start: Stance | None = None) -> Clip:
    """A walk along points (n, 2), from the first of them, or from `start` by a way onto them."""
    size = graph.clip.skeleton.size
    path, strides = walkable(points, size), _strides(graph)
    if strides is None:  # its walks may have been made on the spot
        graph = replace(graph, clip=footlock.carried_by_feet(graph.clip))
        strides = _strides(graph)
    if strides is None:
        raise UserError(_NO_WALK)
    if start:
        path = Path.smooth(path.joined_from(start, TURNING_RADIUS * size), ROUNDING * size / 2)
    moves = [Move(graph.clip, action.first, action.last) for action in _plan(strides, path)]
    walk = _bent(concatenate(played(moves, Stance())), path)
    if walk.skeleton.anatomy:
        walk = footlock.cleared(footlock.locked(walk))
        if footlock.slide(walk) > SLIDING * size:
            raise UserError(
                "no clip in the graph can take it without sliding; add walks that turn as it does"
            )
    return replace(walk, name="path")
