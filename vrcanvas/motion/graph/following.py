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
LEAPING = 0.12  # hips that rise and fall by more are not walking
SLIDING = 0.17  # a second: feet that slide faster are not walking
ASKEW = math.radians(30)  # between the way that an action goes and the way that it faces
WAYS = tuple(map(math.radians, (0, 45, -45, 90, -90, 180, 135, -135)))  # the best first
LONGEST, PERSON = 1000.0, 2.0  # metres
# Costs, against a radian of bending in a metre.
JOIN, PACE, JOLT, LURCH = 0.01, 0.3, 0.15, 1.0
_NO_WALK = "no clip in the graph keeps walking; add a walk that loops, or has three steps"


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
    speeds: Array
    costs: Array
    seams: Array  # (actions, 2): numbers for their first and last poses, the same where those are
    way: float  # that they go, in radians to the left of the way that they face


class _Going(NamedTuple):
    length: float
    turn: float
    speed: float
    way: float
    bound: float  # of its hips, from their lowest to their highest
    tumbles: bool  # its feet go over its hips, as in a cartwheel or a roll


def _going(clip: Clip, action: GraphAction) -> _Going:
    x, y, turn = clip.stance(action.first).inverse().then(clip.stance(action.last))
    turn, length = math.remainder(turn, math.tau), math.hypot(x, y)
    way, bound, tumbles = math.atan2(x, -y) - turn / 2, 0.0, False
    if anatomy := clip.skeleton.anatomy:  # a root joint need not face as the hips do
        poses = clip[action.first : action.last + 1].spread(12)
        points = poses.points()
        facing = np.exp(1j * anatomy.heading(points)).sum()
        hips, feet = (
            points[:, anatomy.legs[0].upper, 2],
            points[:, [leg.end for leg in anatomy.legs], 2],
        )
        tumbles = bool((feet.max(axis=1) > hips + 0.5 * anatomy.leg_length).any())
        bound = float(np.ptp(points[:, anatomy.legs[0].upper, 2]))
        dx, dy, _ = poses.root[-1] - poses.root[0]
        way = float(np.angle(complex(-dy, dx) / facing))
    return _Going(
        length, turn, length * clip.fps / (action.last - action.first), way, bound, tumbles
    )


def _strides(graph: Graph) -> _Strides | None:
    """The actions that go one way, and that others which do can follow for ever.

    That way is forward, unless the graph can only go sideways or backwards.
    """
    clip, size = graph.clip, graph.clip.skeleton.size
    found = {action: _going(clip, action) for action in (*graph.actions, *graph.spare)}
    found = {action: goes for action, goes in found.items() if not goes.tumbles}
    for way in WAYS:
        going = [
            action
            for action, goes in found.items()
            if goes.speed > SLOWEST * size and abs(math.remainder(goes.way - way, math.tau)) < ASKEW
        ]
        if actions := sorted((a for cycle in cycles(going) for a in cycle), key=lambda a: a.first):
            break
    else:
        return None
    lengths, turns, speeds, *_ = np.array([found[action] for action in actions]).T
    jolts = np.array([jolt(clip[action.first : action.last + 1]) for action in actions])
    jolts *= min(PERSON / size, 1.0)  # a giant's feet are thrown about harder
    bounds = np.array([found[action].bound for action in actions]) / (LEAPING * size)
    costs = PACE * lengths * (np.log(speeds / (WALKING * size)) ** 2 + bounds**4)
    costs += JOLT * (jolts / (2 * GENTLE)) ** 4
    costs -= lengths * (costs / lengths).min()  # or a plan could gain by a needless join
    poses: dict[bytes, int] = {}
    seams = np.array(
        [
            [poses.setdefault(clip.rotations[at, 1:].round(4).tobytes(), len(poses)) for at in ends]
            for ends in ((action.first, action.last) for action in actions)
        ]
    )
    return _Strides(actions, lengths, turns, speeds, costs, seams, way)


def _plan(strides: _Strides, path: Path) -> list[GraphAction]:
    """The cheapest way to every node, at each stretch of the path in turn. It goes past the end."""
    actions, lengths, turns, speeds, costs, seams, _ = strides
    nodes = {node: index for index, node in enumerate({action.start for action in actions})}
    starts, ends, sources = np.array([(nodes[a.start], nodes[a.end], a.source) for a in actions]).T
    cell, goal = lengths.min() / 2, 1.03 * path.length + 2 * lengths.max()
    cells = int(goal / cell) + 1
    shape = (cells + int(lengths.max() / cell) + 2, len(nodes))
    best, places = np.full(shape, np.inf), np.zeros(shape)
    taken, came = np.full(shape, -1), np.zeros(shape, int)
    best[0] = 0.0
    for row in range(cells):
        here, previous = places[row, starts], taken[row, starts]
        bend = path.heading(here + lengths) - path.heading(here) - turns
        total = best[row, starts] + costs + bend**2 / lengths
        total += JOIN * (seams[previous, 1] != seams[:, 0])
        lurch = LURCH * np.log(speeds / speeds[previous]) ** 2 + JOIN * (
            sources[previous] != sources
        )
        total += np.where(previous >= 0, lurch, 0)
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


def _own_slide(graph: Graph, strides: _Strides, plan: list[GraphAction]) -> float:
    """A keyed cycle's feet may slip as they are. That is no fault of the path's."""
    seams = strides.seams[[strides.actions.index(action) for action in plan]]
    if (seams[:-1, 1] != seams[1:, 0]).any():
        return 0.0
    return max(footlock.slide(graph.clip[action.first : action.last + 1]) for action in set(plan))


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
    if strides is None:
        raise UserError(_NO_WALK)
    if start:
        start = start._replace(heading=start.heading + strides.way)
        path = Path.smooth(path.joined_from(start, TURNING_RADIUS * size), ROUNDING * size / 2)
    plan = _plan(strides, path)
    moves = [Move(graph.clip, action.first, action.last) for action in plan]
    walk = _bent(concatenate(played(moves, Stance())), path)
    if walk.skeleton.anatomy:
        walk = footlock.cleared(footlock.locked(walk))
        if footlock.slide(walk) > SLIDING * size + _own_slide(graph, strides, plan):
            raise UserError(
                "no clip in the graph can take it without sliding; add walks that turn as it does"
            )
    return replace(walk, name="path")
