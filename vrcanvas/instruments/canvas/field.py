"""Blend poses by where they lie, on the canvas or in the room.

Radial basis functions are used as in Igarashi, Moscovich and Hughes's "Spatial Keyframing for
Performance-driven Animation".
"""

import numpy as np

from vrcanvas.instruments.canvas.elements import METHODS
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.conform import conform

FPS = 60.0


def _distances(a: Array, b: Array) -> Array:
    return np.sqrt(((a[:, None] - b) ** 2).sum(axis=2))


class PoseField:
    """Each pose is met exactly at its place. Poses on one spot share it equally."""

    def __init__(self, places: Array, poses: list[Clip], method: str, power: float) -> None:
        """`places` is (poses, 2 or 3). The result is on the first pose's skeleton."""
        self._places, self._power = places, power
        self._extent = max(float(np.ptp(places, axis=0).max()), 1e-9)
        self._poses = keys = concatenate([conform(pose, poses[0]) for pose in poses])
        # q and −q are one turn, but their average is none: take each joint's to one side.
        turns = keys.rotations.astype(float)
        middle = np.linalg.eigh(np.einsum("pja,pjb->jab", turns, turns))[1][..., -1]
        turns *= np.where((turns * middle).sum(axis=2, keepdims=True) < 0, -1, 1)
        self._turns, self._middle = turns.reshape(len(poses), -1), middle
        self._cardinal = None
        if method == METHODS[1]:
            system = np.ones((len(poses) + 1,) * 2)
            system[:-1, :-1], system[-1, -1] = _distances(places, places) / self._extent, 0
            self._cardinal = np.linalg.pinv(system, 1e-9)[:, :-1]

    def weights(self, points: Array) -> Array:
        """(points, poses), adding up to one in each row."""
        distances = _distances(points, self._places) / self._extent
        if self._cardinal is not None:
            return distances @ self._cardinal[:-1] + self._cardinal[-1]
        distances = np.maximum(distances, 1e-30)
        weights = (distances.min(axis=1, keepdims=True) / distances) ** self._power
        return weights / weights.sum(axis=1, keepdims=True)

    def at(self, points: Array) -> Clip:
        """A frame for each point."""
        weights, keys = self.weights(points), self._poses
        turns = (weights @ self._turns).reshape(len(points), -1, 4) + 1e-9 * self._middle
        turns /= np.sqrt((turns * turns).sum(axis=2, keepdims=True))
        offsets = keys.offsets if len(keys.offsets) == 1 else np.tensordot(weights, keys.offsets, 1)
        return Clip(
            "blend", keys.skeleton, FPS, weights @ keys.root, turns, offsets, weights @ keys.morphs
        )

    def performed(self, times: Array, points: Array) -> Clip:
        """A path through the field with its own timing, at an even frame rate."""
        even = times[0] + np.arange(round((times[-1] - times[0]) * FPS) + 1) / FPS
        return self.at(np.column_stack([np.interp(even, times, axis) for axis in points.T]))
