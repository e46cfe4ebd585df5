"""Cycles on the spot, and soles on the ground."""

import numpy as np

from vrcanvas.motion import soles
from vrcanvas.motion.kinematics import world_transforms


def on_the_spot(clip):
    """With its steady travel taken out, as a game would have it."""
    gone = np.outer(np.linspace(0, 1, clip.frames), (clip.root[-1] - clip.root[0]) * (1, 1, 0))
    return clip.with_frames(clip.root - gone, clip.rotations, clip.offsets)


def velocity(clip):
    return (clip.root[-1, :2] - clip.root[0, :2]) / clip.duration


def sole_vertices(clip):
    """For each foot, (frames, vertices, 3)."""
    poses = world_transforms(clip.skeleton.parents, clip.offsets, clip.root, clip.rotations)
    return [
        np.array([sole.skin.posed(*pose) for pose in zip(*poses, strict=True)])
        for sole in soles.of(clip.skeleton)
    ]
