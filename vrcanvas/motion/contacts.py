"""How feet meet the floor."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.anatomy import Anatomy
from vrcanvas.motion.clip import Clip


def foot_points(anatomy: Anatomy) -> list[int]:
    """The ankles and everything beyond them, and the forefeet of an animal."""
    return [point for limb in anatomy.feet for point in limb.extremity]


def lowest_heights(clip: Clip) -> Array:
    """The height of the body's lowest point, in frames spread over the clip."""
    heights = clip.spread(240).points()[:, :, 2]
    anatomy = clip.skeleton.anatomy
    if anatomy and anatomy.on_all_fours:
        # Captured toes often hang below the ground, so they count only if they are right on it.
        count = len(clip.skeleton.names)
        toes = heights[:, [p for leg in anatomy.feet for p in leg.chain if p < count]].min(axis=1)
        if abs(np.percentile(toes, 20)) < 0.005 * clip.skeleton.size:
            return toes
    if anatomy:  # helper bones and made-up End Sites can hang anywhere
        limbs = [point for limb in anatomy.legs + anatomy.arms for point in limb.chain]
        paws = [point for leg in anatomy.legs for point in leg.extremity[:2]]
        heights = heights[:, paws if anatomy.on_all_fours else [*limbs, *anatomy.trunk]]
    return heights.min(axis=1)


def floor_level(clip: Clip) -> float:
    """The height that the body usually comes down to: true of runs, deaf to a few bad frames."""
    return float(np.percentile(lowest_heights(clip), 20))


def support(feet: Array, fps: float, size: float) -> Array:
    """Each foot point's share of the body's weight, (frames, points): high when low and still.

    `feet` is (frames, points, 3), and `size` the character's height.
    """
    height = feet[:, :, 2] - np.percentile(feet[:, :, 2], 10, axis=0)
    velocity = np.gradient(feet, axis=0) * fps if len(feet) > 1 else np.zeros_like(feet)
    speed = np.linalg.norm(smooth(velocity, 0.02 * fps), axis=2)
    cost = np.maximum(height, 0) / (0.015 * size) + speed / (0.15 * size)
    weights = np.exp(cost.min(axis=1, keepdims=True) - cost)
    return weights / weights.sum(axis=1, keepdims=True)


def smooth(values: Array, width: float) -> Array:
    """A Gaussian average along the first axis, with a deviation of `width` samples."""
    reach = int(3 * width) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / max(width, 1e-6)) ** 2)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(weights), axis=0)
    return windows @ (weights / weights.sum())


def drift(actual: Array, wanted: Array, weights: Array, fps: float) -> Array:
    """The root shift (frames, 3), from zero, that makes supporting feet travel as `wanted` do.

    `actual` and `wanted` are the feet's steps between frames, (frames - 1, points, 3).
    """
    steps = np.einsum("fp,fpa->fa", (weights[1:] + weights[:-1]) / 2, wanted - actual)
    steps[:, 2] = 0
    if len(steps):
        steps = smooth(steps, 0.025 * fps)
    return np.concatenate([np.zeros((1, 3)), np.cumsum(steps, axis=0)])
