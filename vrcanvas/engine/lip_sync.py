"""A whole sound as a mouth's motion: a clip, or a few keys."""

import itertools
import math

import numpy as np
from scipy.interpolate import PchipInterpolator

from vrcanvas.engine.mouths import Mouth, columns_of
from vrcanvas.engine.tracks.doll import at_ease
from vrcanvas.errors import UserError
from vrcanvas.formats import sound
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, quaternions
from vrcanvas.motion.clip import MAX_JOINT_FRAMES, Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.voice import analyser

TOLERANCE = 0.25  # of a shape's whole range, by which its curve may stray from what was heard
TRACE = 0.08  # of that range; less than this is not worth a key


def visemes_of(heard: sound.Sound, times: Array) -> Array:
    """(times, VISEMES), at evenly spaced seconds of it."""
    return analyser.mouths_at(*sound.samples(heard.data), times)


def speaking(heard: sound.Sound, skeleton: Skeleton, mouth: Mouth, fps: float) -> Clip:
    """A character who stands at ease and says it."""
    frames = math.ceil(heard.seconds * fps) + 1
    if frames * len(skeleton.names) > MAX_JOINT_FRAMES:
        problem = f"at {fps:g} frames a second it would be too long"
        raise UserError(f"{heard.name}: {problem}; use fewer, or cut it into parts")
    values, still = mouth.values(visemes_of(heard, np.arange(frames) / fps)), at_ease(skeleton)
    values[values < 1e-3] = 0.0
    rotations = np.repeat(still.rotations, frames, axis=0)
    morphs = np.zeros((frames, len(skeleton.morphs)), np.float32)
    for column, shape in columns_of(skeleton, mouth).items():
        morphs[:, column] = values[:, shape]
    if mouth.jaw is not None:
        pose = (skeleton.parents, still.offsets, still.root, still.rotations)
        in_world = kinematics.world_transforms(*pose)[1][0, mouth.jaw]
        hinge = quaternions.rotate(quaternions.inverse(in_world), np.array([1.0, 0.0, 0.0]))
        turns = np.hstack([hinge * np.sin(values / 2), np.cos(values / 2)])
        rotations[:, mouth.jaw] = quaternions.multiply(rotations[:, mouth.jaw], turns)
    root = np.repeat(still.root, frames, axis=0)
    return Clip(heard.name, skeleton, fps, root, rotations, still.offsets, morphs)


def _poses(values: Array, tolerances: Array, kept: set[int]) -> list[int]:
    """Those frames, and enough more that smooth curves through them stay near to `values`."""
    frames = np.arange(len(values))
    while True:
        poses = sorted(kept)
        # Flat at both ends, these are the curves that smooth keys have.
        rows = values[[poses[0], *poses, poses[-1]]]
        curves = PchipInterpolator([-1, *poses, len(values)], rows)(frames)
        errors = np.abs(curves - values).max(axis=1) / tolerances
        worst = (
            first + int(errors[first:last].argmax()) for first, last in itertools.pairwise(poses)
        )
        if not (more := {frame for frame in worst if errors[frame] > 1}):
            return poses
        kept = kept | more


def key_poses(visemes: Array, mouth: Mouth) -> tuple[list[int], Array]:
    """Which rows of visemes need a key, and the mouth's values (keys, channels) there.

    All channels share their keys' times, as an animator's poses do. The first and last are at rest.
    """
    ranges = mouth.matrix.max(axis=0)
    shares = np.round(mouth.values(visemes) / ranges, 2)
    shares[shares < TRACE] = 0.0
    shares[[0, -1]] = 0.0
    is_still = ~shares.any(axis=1)
    # Closures and the ends of pauses are kept exactly, and a closed mouth may hardly open early.
    before, after = (np.roll(is_still, way) & np.roll(is_still, 2 * way) for way in (1, -1))
    kept = {0, len(visemes) - 1, *analyser.closures(visemes).tolist()}
    kept.update(np.flatnonzero(is_still & (before != after)).tolist())
    poses = _poses(shares, np.where(is_still, TRACE, TOLERANCE), kept)
    return poses, shares[poses] * ranges
