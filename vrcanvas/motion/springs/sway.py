"""A clip's springs, simulated once from its start, so that they are a function of its time."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import blending, quaternions
from vrcanvas.motion.clip import MAX_JOINT_FRAMES, Clip
from vrcanvas.motion.skeleton import Pose
from vrcanvas.motion.springs import posing, stepping
from vrcanvas.motion.springs.rig import RATE, SpringRig
from vrcanvas.motion.springs.stepping import FRESH, SWINGING
from vrcanvas.motion.stance import Stance

SETTLING = 2.0  # seconds for which a pose is held: the first before a clip, and the last after it
RUN_UP = 3.0  # seconds for which a cycle is played before it counts
CLOSING = 0.25  # seconds at a cycle's end, in which its springs are eased to where they began
SAME_POSE = 0.03  # of a skeleton's size: how far a cycle's last pose may be from its first


class Sway(NamedTuple):
    """The bends of a rig's springs all through one motion, and while its last pose is held."""

    rig: SpringRig
    bends: Array  # (steps, springs, 4) float32
    rate: float  # steps in a second
    seconds: float  # of the motion


@kernel
def _simulate(
    tables: tuple[Array, ...],
    size: float,
    floor: float,
    motion: tuple[Array, ...],
    frames: Array,
    cuts: Array,
    waits: Array,
    hanging: Array,
    out: Array,
) -> None:
    """Step through fractional `frames`, with a least wait at each. `out` gets the last steps."""
    joints = len(tables[0])
    state, bends = stepping.start(joints, len(hanging), len(tables[2])), hanging.copy()
    root = np.empty((1, 3))
    rotations, offsets = np.empty((1, joints, 4), np.float32), np.empty((1, joints, 3), np.float32)
    wait, unseen = SWINGING, len(frames) - len(out)
    for number in range(len(frames)):
        frame = frames[number : number + 1]
        blending.sample(motion[0], motion[1], motion[2], frame, root, rotations, offsets)
        pose = ((root[0, 0], root[0, 1], root[0, 2]), rotations[0], offsets[0])
        wait = max(wait, waits[number])
        wait = stepping.step(tables, size, floor, *pose, state, bends, wait, cuts[number])
        if number >= unseen:
            posing.copy_rows(bends, out[number - unseen])


@kernel
def _bend_frames(
    tables: tuple[Array, ...], bends: Array, steps: Array, rotations: Array, offsets: Array
) -> None:
    now = np.empty((bends.shape[1], 4), np.float32)
    for frame, step in enumerate(steps):
        posing.bends_at(bends, step, now)
        bones = offsets[min(frame, len(offsets) - 1)]
        posing.bend(tables[0], tables[1], tables[4], now, rotations[frame], bones)


def is_cycle(clip: Clip) -> bool:
    """Whether it ends in the pose in which it began, wherever that is, or a frame short of it."""
    if clip.frames < 3 or clip.loops:
        return clip.frames >= 3
    ends = (clip[frame : frame + 1] for frame in (0, clip.frames - 1, clip.frames - 2))
    first, last, before = (pose.standing_at(Stance()).points()[0] for pose in ends)
    middle = clip.skeleton.anatomy.pelvis if clip.skeleton.anatomy else 0
    first, last, before = (pose - pose[middle] * (1, 1, 0) for pose in (first, last, before))
    gap, frame = (np.linalg.norm(last - other, axis=1).max() for other in (first, before))
    return bool(gap <= SAME_POSE * clip.skeleton.size + 1.5 * frame)


def _played(
    rig: SpringRig, motion: tuple[Array, ...], floor: float, runs: list[Array], held: int, kept: int
) -> Array:
    """The bends of the last `kept` steps. Each run of frames begins with a cut, to its first.

    The very first frame is held until the springs settle, and the very last for `held` steps.
    """
    settling = round(SETTLING * RATE)
    runs = [np.full(settling, runs[0][0]), *runs]
    frames = np.concatenate([*runs, np.full(held, runs[-1][-1])])
    cuts, waits = np.zeros(len(frames), bool), np.zeros(len(frames), np.int64)
    cuts[np.cumsum([0, *map(len, runs[:-1])])] = True
    # A motion that begins or ends on the move does not jerk its springs.
    waits[settling] = waits[len(frames) - max(held, 1)] = FRESH
    out = np.empty((kept, len(rig.springs), 4), np.float32)
    _simulate(rig.tables, rig.size, float(floor), motion, frames, cuts, waits, rig.hanging, out)
    return out


def settled(rig: SpringRig, rest: Pose, floor: float) -> SpringRig:
    """With its springs hanging as they do in the rest pose."""
    motion = tuple(part[None].copy() for part in rest)
    return replace(rig, hanging=_played(rig, motion, floor, [np.zeros(1)], 0, 1)[0])


def _close(bends: Array, steps: int) -> None:
    """Ease the last `steps` of a lap's bends, so that they end exactly as they began."""
    shares = blending.cosine_shares(steps - 1)
    gap = bends[0] - bends[-1]
    ending = bends[-steps:] + np.append(shares, 1.0)[:, None, None] * gap
    bends[-steps:] = quaternions.unit(ending)


def simulate(rig: SpringRig, clip: Clip, floor: float) -> Sway:
    """A cycle's springs are a cycle too. `floor` is its height in the clip."""
    seconds, repeats = clip.duration, is_cycle(clip)
    rate = min(RATE, MAX_JOINT_FRAMES / max(len(rig.springs), 1) / max(seconds, 1.0))
    count = math.ceil(seconds * rate - 1e-6)
    if repeats:  # a lap is a whole number of steps
        count = max(round(seconds * rate), 1)
        rate = count / seconds
    lap = np.minimum(np.arange(count + 1) * (clip.fps / rate), clip.frames - 1)
    runs = [lap]
    if repeats:
        run_up = round(RUN_UP * RATE)
        runs = [lap[-run_up:]] * math.ceil(run_up / count) + runs
    held = round(SETTLING * RATE)
    motion = (clip.root, clip.rotations, clip.offsets)
    bends = _played(rig, motion, floor, runs, held, len(lap) + held)
    if repeats:
        _close(bends[: len(lap)], min(round(CLOSING * RATE), count))
    return Sway(rig, bends, rate, seconds)


def swayed(clip: Clip, sway: Sway) -> Clip:
    """With springs and constraints in its frames. It keeps the sway's time, at any rate."""
    rotations = clip.rotations.copy()
    steps = np.minimum(np.arange(clip.frames) / clip.fps, sway.seconds) * sway.rate
    _bend_frames(sway.rig.tables, sway.bends, steps, rotations, clip.offsets)
    baked = tuple(dict.fromkeys([*clip.baked, *sway.rig.swinging]))
    return replace(clip, rotations=rotations, baked=baked)
