"""Put a performer's feet on the scenery."""

import functools
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine import legwork, surfaces, treads
from vrcanvas.engine.act import Act
from vrcanvas.engine.scenery import Ground
from vrcanvas.kernels import Array
from vrcanvas.motion import followers, footfalls, quaternions
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.skeleton import Pose, Skeleton
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.steps import Footfalls

SETTLING = 22.0  # radians a second, of the critically damped spring that takes up a change of plan
LEAP = 1.0  # legs' lengths: hips that move farther in a frame have been put somewhere else
NEGLIGIBLE = 1e-5  # metres
MOST_SPOTS = 2000  # of the way that a scrubbed performer has come


@functools.lru_cache(maxsize=64)
def legs_of(skeleton: Skeleton) -> legwork.Legs:
    anatomy, count, feet = skeleton.anatomy, len(skeleton.names), footfalls.feet_of(skeleton)
    limbs = anatomy.feet if anatomy else ()
    points, ends = np.zeros((len(limbs), 4), np.int64), np.zeros(len(limbs), np.int64)
    tips, knees = np.zeros((2, len(limbs), 3))
    ahead = quaternions.rotate(skeleton.rest_turns[0], skeleton.forward)
    for index, limb in enumerate(limbs):
        assert anatomy
        loose, is_tip = anatomy.followers.get(limb, ()), limb.end >= count
        points[index] = (*limb[:3], (*loose, -1)[0] if is_tip else limb.end)
        ends[index] = skeleton.point_parents[limb.end] if is_tip else limb.end
        tips[index] = skeleton.tip_offsets[limb.end - count] if is_tip else 0.0
        hip, knee, ankle = skeleton.rest_points[list(limb[:3])]
        # A hock or an elbow is behind its leg at rest. A knee is before it, or in line.
        behind = ((hip + ankle) / 2 - knee) @ ahead / feet.leg
        is_behind = behind > (0.0 if anatomy.on_all_fours else 0.08)
        back = quaternions.inverse(skeleton.rest_turns[limb.upper])
        knees[index] = quaternions.rotate(back, -ahead if is_behind else ahead)
    return legwork.Legs(
        skeleton.parents, points, ends, tips, knees, feet.joints, feet.places, feet.leg
    )


class Footing(NamedTuple):
    """How one pose must change to stand on the scenery."""

    skeleton: Skeleton
    plan: Array

    @property
    def rise(self) -> float:
        """Of the hips."""
        return float(self.plan[-1, treads.Z])

    def fit(self, root: Array, rotations: Array, offsets: Array) -> None:
        """Change a pose that has been placed on the stage, over a flat floor."""
        skeleton, legs = self.skeleton, legs_of(self.skeleton)
        if followers.following(skeleton) is None:
            legwork.fit(legs, self.plan, root, rotations, offsets)
            return
        fitted = posed("", skeleton, Pose(root, rotations, offsets))
        flat = posed("", skeleton, fitted.pose(0))
        legwork.fit(legs, self.plan, root, rotations, offsets)
        turned = legs.points[:, (legwork.UPPER, legwork.MIDDLE, legwork.FOOT)]
        aimed = np.zeros(len(rotations), bool)
        aimed[turned[turned >= 0]] = True
        whole = followers.brought_along(fitted, flat, aimed)
        rotations[:], offsets[:] = whole.rotations[0], whole.offsets[0]


class _Basis(NamedTuple):
    """All that a plan follows from."""

    ground: Ground
    steps: Footfalls
    placing: treads.Placing
    time: float

    def planned(self, was: treads.Whereabouts) -> tuple[Array, treads.Whereabouts, treads.Spot]:
        return treads.plan(self.ground.surfaces, self.steps, self.placing, was, self.time)

    def is_like(self, other: "_Basis") -> bool:
        return (
            self.ground is other.ground
            and self.steps is other.steps
            and self.placing == other.placing
        )


def _basis(ground: Ground, act: Act, time: float, place: Stance) -> _Basis:
    """`place` is where the act's mark is on the stage."""
    clip = act.clip
    if act.taken_from:
        clip, (first, last), time, origin, floor = act.taken_from
    else:
        first, last, origin, floor = 0, clip.frames - 1, act.origin, act.centre[2]
    steps = (
        footfalls.of(clip, first, last)
        if last > first
        else footfalls.of_pose(clip[first : first + 1] if clip.frames > 1 else clip)
    )
    x, y, heading = place.then(origin)
    placing = (float(x), float(y), math.cos(heading), math.sin(heading), float(floor))
    return _Basis(ground, steps, placing, float(time))


def _from_the_start(basis: _Basis, mark: Stance) -> treads.Whereabouts:
    """Whether someone is on a landing or beneath it depends on the way that they have come."""
    ground, steps, (x, y, cos, sin, _), time = basis
    home, first = ground.storey(mark), max(round(-steps.start * steps.rate), 0)
    way = steps.tracks[first : max(int(treads.step_ago(steps, time)), first) + 1, -1, 0, :2]
    way = way[:: len(way) // MOST_SPOTS + 1] @ np.array([[cos, sin], [-sin, cos]]) + (x, y)
    way = np.vstack([mark[:2], way])
    x, y = way[-1].tolist()
    return x, y, surfaces.walked_along(ground.surfaces, way, home, home), home


def needed(skeleton: Skeleton, plan: Array) -> Footing | None:
    """None if they stand as on a bare floor."""
    is_needed = np.abs(plan[:, : treads.BEARING]).max() >= NEGLIGIBLE
    return Footing(skeleton, plan) if is_needed else None


def plan_of(ground: Ground, clip: Clip, time: float, mark: Stance, shift: Stance) -> Array:
    """For one moment of a clip whose floor is at zero, whatever was shown before it."""
    x, y, heading = mark.then(shift)
    steps = footfalls.of(clip, 0, clip.frames - 1) if clip.frames > 1 else footfalls.of_pose(clip)
    placing = (float(x), float(y), math.cos(heading), math.sin(heading), 0.0)
    basis = _Basis(ground, steps, placing, float(time))
    return basis.planned(_from_the_start(basis, mark))[0]


class Foothold:
    """Keeps one performer on the scenery from frame to frame.

    While they play one motion on one ground, their footing depends only on the time. When either
    changes, the plan that they were following is eased into the new one.
    """

    def __init__(self) -> None:
        self._basis: _Basis | None = None
        self._body: object = None
        self._mark = Stance()
        self._was: treads.Whereabouts = (0.0, 0.0, 0.0, 0.0)
        self._hips: treads.Spot = (0.0, 0.0)
        self._gap: Array | None = None  # (2, rows, columns): from the plan, and its speed

    @property
    def is_settled(self) -> bool:
        return self._gap is None

    def step(
        self,
        ground: Ground,
        act: Act,
        time: float,
        mark: Stance,
        shift: Stance,
        clock: tuple[float, float],
    ) -> Footing | None:
        """None if they stand as on a bare floor. `clock` is the seconds that have been played
        since the last frame, and those that have really passed."""
        (played, seconds), basis = clock, _basis(ground, act, time, mark.then(shift))
        before = self._basis if act.body is self._body else None
        is_same = before is not None and basis.is_like(before)
        has_jumped = before is None or (
            before.steps is basis.steps and abs(basis.time - before.time - played) > 1e-6
        )
        is_from_mark = shift == Stance() and act.taken_from is None
        was = self._was
        if before is None or (is_from_mark and act.clip.frames > 1 and (has_jumped or not is_same)):
            was = _from_the_start(basis, mark)
        elif mark != self._mark or ground is not before.ground:
            was = (*was[:3], ground.storey(mark))
        plan, now, hips = basis.planned(was)
        has_leapt = math.dist(hips, self._hips) > LEAP * basis.steps.leg
        is_scrubbed = before is not None and not played and basis.time != before.time
        if before is None or has_leapt or is_scrubbed or not seconds:
            self._gap = None
        elif not is_same:
            self._depart(before._replace(time=before.time + played).planned(self._was)[0] - plan)
        self._basis, self._body, self._mark = basis, act.body, mark
        self._was, self._hips = now, hips
        if self._gap is not None:
            plan = plan + self._faded(seconds)
        return needed(act.clip.skeleton, plan)

    def _depart(self, change: Array) -> None:
        if self._gap is None:
            self._gap = np.zeros((2, *change.shape))
        self._gap[0] += change

    def _faded(self, seconds: float) -> Array:
        assert self._gap is not None
        turn = SETTLING * seconds
        spring = math.exp(-turn) * np.array([[1 + turn, turn], [-turn, 1 - turn]])
        faded = (spring @ self._gap.reshape(2, -1)).reshape(self._gap.shape)
        self._gap = faded if np.abs(faded).max() > NEGLIGIBLE else None
        return faded[0]


def on_scenery(clip: Clip, ground: Ground, mark: Stance) -> Clip:
    """A motion about a mark, as the stage would show it. If it meets scenery it is `placed`."""
    if ground.is_bare or clip.frames < 2:
        return clip
    staged, (x, y, heading) = clip.carried(mark), mark
    placing = (float(x), float(y), math.cos(heading), math.sin(heading), 0.0)
    basis = _Basis(ground, footfalls.of(clip, 0, clip.frames - 1), placing, 0.0)
    offsets = np.broadcast_to(clip.offsets, (*clip.rotations.shape[:2], 3)).copy()
    was, placed = _from_the_start(basis, mark), False
    for frame in range(clip.frames):
        plan, was, _ = basis._replace(time=frame / clip.fps).planned(was)
        if np.abs(plan[:, : treads.BEARING]).max() >= NEGLIGIBLE:
            Footing(clip.skeleton, plan).fit(
                staged.root[frame], staged.rotations[frame], offsets[frame]
            )
            placed = True
    if not placed:
        return clip
    offsets = offsets[:1] if (offsets == offsets[0]).all() else offsets
    return replace(replace(staged, offsets=offsets).carried(mark.inverse()), placed=True)


def warm_up() -> None:
    """Run each kernel that standing on scenery uses."""
    skeleton, ground = figure.skeleton(), Ground()
    clip = posed("rest", skeleton, skeleton.rest)[np.zeros(2, int)]
    basis = _Basis(ground, footfalls.of(clip, 0, 1), (0.0, 0.0, 1.0, 0.0, 0.0), 0.0)
    plan = basis.planned(_from_the_start(basis, Stance()))[0]
    legwork.fit(legs_of(skeleton), plan, *clip.pose(0))
    surfaces.surface(ground.surfaces, 0.0, 0.0, 0.0)
