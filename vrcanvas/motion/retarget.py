"""Play a motion on another body of the same kind."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import counterparts, kinematics, quaternions
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.counterparts import Rest
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

JointArrays = tuple[Array, Array, Array]  # parents, offsets and rotations
World = tuple[Array, Array]  # each joint's place, relative to the root, and its turn


@kernel
def _pose(
    source: World,
    target: JointArrays,
    plan: JointArrays,
    top: Quaternion,
    rotations: Array,
    world: World,
) -> None:
    """Fill the target's `rotations` and `world`. `top` turns a root that has no counterpart."""
    (parents, offsets, rest), (sources, corrections, bones), (places, turns) = target, plan, world
    for joint in range(len(parents)):
        above = top if joint == 0 else row_of(turns, parents[joint])
        if sources[joint, 0] < 0:
            turn = multiply(above, row_of(rest, joint))
        else:
            turn = multiply(row_of(source[1], sources[joint, 0]), row_of(corrections, joint))
        if sources[joint, 1] >= 0:
            a = rotate(turn, bones[joint, 0], bones[joint, 1], bones[joint, 2])
            b = plus(
                point_of(source[0], sources[joint, 2]), point_of(source[0], sources[joint, 1]), -1.0
            )
            x, y, z = (
                a[1] * b[2] - a[2] * b[1],
                a[2] * b[0] - a[0] * b[2],
                a[0] * b[1] - a[1] * b[0],
            )
            w = math.sqrt(dot(a, a) * dot(b, b)) + dot(a, b) + 1e-12
            size = math.sqrt(x * x + y * y + z * z + w * w)
            turn = multiply((x / size, y / size, z / size, w / size), turn)
        local = multiply(inverse(above), turn) if joint else turn
        for part in range(4):
            turns[joint, part], rotations[joint, part] = turn[part], local[part]
        step = rotate(above, offsets[joint, 0], offsets[joint, 1], offsets[joint, 2])
        for axis in range(3):
            places[joint, axis] = places[parents[joint], axis] + step[axis] if joint else 0.0


@kernel
def _slide(offsets: Array, joint: int, above: Quaternion, move: Vector) -> None:
    step = rotate(inverse(above), move[0], move[1], move[2])
    for axis in range(3):
        offsets[joint, axis] += step[axis]


@kernel
def _transfer(
    source: JointArrays,
    travel: Array,
    target: JointArrays,
    plan: JointArrays,
    hips: Array,
    fit: Array,
    seats: Array,
    out: tuple[Array, Array, Array],
) -> None:
    """The source's rig is by frame, as is its root's `travel`. `out` is roots, rotations, offsets.

    See `Retargeting` for `hips`, `fit` and `seats`.
    """
    parents, (roots, rotations, offsets) = target[0], out
    theirs = np.empty((len(source[0]), 3), np.float32), np.empty((len(source[0]), 4), np.float32)
    places, turns = np.empty((len(parents), 3)), np.empty((len(parents), 4))
    ratio, lift, floor, pelvis = fit[0], fit[1], fit[2], hips[4]
    for frame in range(len(rotations)):
        bent = source[1][min(frame, len(source[1]) - 1)]
        kinematics.chain(source[0], bent, source[2][frame], theirs[0], theirs[1])
        _, _, z, w = multiply(row_of(theirs[1], 0), (fit[3], fit[4], fit[5], fit[6]))
        size = max(math.hypot(z, w), 1e-12)
        _pose(
            theirs, target, plan, (0.0, 0.0, z / size, w / size), rotations[frame], (places, turns)
        )
        left = rotate(row_of(turns, hips[2]), seats[0, 0], seats[0, 1], seats[0, 2])
        right = rotate(row_of(turns, hips[3]), seats[1, 0], seats[1, 1], seats[1, 2])
        for axis in range(3):
            wanted = travel[frame, axis] + (theirs[0][hips[0], axis] + theirs[0][hips[1], axis]) / 2
            ours = places[hips[2], axis] + left[axis] + places[hips[3], axis] + right[axis]
            roots[frame, axis] = wanted * ratio - ours / 2
        roots[frame, 2] += lift
        if pelvis == 0:
            continue
        # Where joints lie above the pelvis, the topmost goes over the floor as root motion does.
        risen, roots[frame, 2] = (0.0, 0.0, roots[frame, 2] - floor), floor
        _slide(offsets[frame], pelvis, row_of(turns, parents[pelvis]), risen)


class Retargeting:
    """Making one takes milliseconds; using it on one pose is quick enough for a frame."""

    def __init__(
        self, source: Skeleton, target: Skeleton, target_names: Sequence[str] = ()
    ) -> None:
        """Both have an anatomy. `target_names` stand in for joints' names that say too little."""
        self._source, self._target = theirs, ours = Rest.of(source), Rest.of(target, target_names)
        self._plan = plan = counterparts.plan(theirs, ours)
        self.driven = plan.sources[:, 0] >= 0  # which of the target's joints have a counterpart
        self.ratio = ours.anatomy.leg_length / theirs.anatomy.leg_length
        if ours.anatomy.on_all_fours and min(ours.hip_height, theirs.hip_height) > 0:
            self.ratio = ours.hip_height / theirs.hip_height
        self._rig = (
            target.parents,
            target.rest.offsets.astype(float),
            target.rest.rotations.astype(float),
        )
        # Legs that do not hang from the trunk are put on it later, so are measured from it.
        tops, trunk = ours.ends(0), ours.anatomy.trunk
        is_loose = ours.anatomy.legs[0].chain[0] in ours.anatomy.links
        carriers = [ours.anatomy.pelvis if trunk[0] in ours.anatomy.links else trunk[0]] * 2
        carriers = carriers if is_loose else tops
        self._seats = quaternions.rotate(
            quaternions.inverse(ours.turns[carriers]), ours.points[tops] - ours.points[carriers]
        )
        self._hips = np.array([*theirs.ends(0), *carriers, ours.anatomy.pelvis], np.int64)
        # The source's root, times this, twists about Z as far as the target must from its rest.
        untwist = quaternions.about(quaternions.Z, -target.heading(target.rest.rotations))
        untwist = quaternions.multiply(quaternions.inverse(theirs.turns[0]), untwist)
        lift = ours.ankle_height - self.ratio * theirs.ankle_height
        self._fit = np.array([self.ratio, lift, target.rest.root[2], *untwist])
        self._at_rest = posed("rest", target, target.rest)

    def of(self, clip: Clip) -> Clip:
        """Strides scale with the legs; feet are not locked here."""
        skeleton, frames = self._target.skeleton, clip.frames
        root, rotations = (
            np.empty((frames, 3)),
            np.empty((frames, len(skeleton.names), 4), np.float32),
        )
        offsets = skeleton.rest.offsets[None].repeat(frames if self._hips[4] else 1, axis=0)
        source = (clip.skeleton.parents, clip.offsets, clip.rotations)
        sources, corrections, bones = self._plan
        plan, out = (sources, corrections, bones), (root, rotations, offsets)
        _transfer(source, clip.root, self._rig, plan, self._hips, self._fit, self._seats, out)
        result = Clip(clip.name, skeleton, clip.fps, *out)
        result = brought_along(result, self._at_rest, aimed=self.driven)
        anatomy = self._target.anatomy
        if anatomy.legs[0].is_one_bone and not anatomy.on_all_fours:
            return self._on_stiff_legs(result, clip)
        return result

    def _on_stiff_legs(self, clip: Clip, original: Clip) -> Clip:
        """Legs with no knees cannot shorten, so the body rides on the lower one."""
        source, target = self._source, self._target
        theirs = original.points()[:, source.ends(-1), 2].min(axis=1) - source.ankle_height
        ours = clip.points()[:, target.ends(-1), 2].min(axis=1) - target.ankle_height
        rises = np.outer(self.ratio * theirs - ours, quaternions.Z)
        return clip.with_frames(clip.root + rises, clip.rotations, clip.offsets)


between = functools.lru_cache(maxsize=32)(Retargeting)
