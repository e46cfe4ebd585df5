"""Motions of the built-in figure whose hands touch things, and measures of skinned hands."""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation, Slerp

from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed

FPS, HELD = 60, 60  # and a frame in which the gesture is held
UPPER, LOWER = 0.29, 0.25  # the bones of its arm
# Of the left arm: its wrist from its shoulder, and the ways of its elbow, fingers and palm.
HANGING = ((0.1, -0.06, -0.52), (0.2, 1, 0), (0.1, -0.2, -1), (-1, 0, 0))
GESTURES = {
    "clap": ((-0.162, -0.28, -0.18), (0.5, 0, -1), (0, -1, 0.4), (-1, 0, 0)),
    "hips": ((-0.005, 0.0, -0.36), (1, 0.4, 0), (0, -0.5, -1), (-1, 0, 0)),
    "face": ((-0.095, -0.07, 0.1), (1, -0.5, -0.7), (0, 0, 1), (-1, 0.3, 0)),
    "belly": ((-0.03, -0.115, -0.33), (1, 0, -0.3), (-1, -0.1, 0), (0, 1, 0)),
    "overhead": ((0.0, -0.05, 0.5), (1, -0.3, 0), (0, 0, 1), (-0.5, -1, 0)),
}


def _arm(wrist, elbow_way, fingers, palm):
    """The left arm's three rotations."""
    far = np.linalg.norm(wrist)
    line, along = np.array(wrist) / far, (far**2 + UPPER**2 - LOWER**2) / (2 * far)
    out = elbow_way - line * (line @ elbow_way)
    elbow = line * along + out / np.linalg.norm(out) * np.sqrt(UPPER**2 - along**2)
    hinge = np.cross(wrist - elbow, elbow)
    upper, lower, hand = (
        Rotation.align_vectors(
            [way / np.linalg.norm(way), up], [(1, 0, 0), (0, 0, 1)], (np.inf, 1)
        )[0]
        for way, up in (
            (elbow, hinge),
            (wrist - elbow, hinge),
            (np.array(fingers), -np.array(palm)),
        )
    )
    return upper, upper.inv() * lower, lower.inv() * hand


def gesture(name):
    """The hands go from the sides to the gesture, hold it, and come back."""
    skeleton, times = figure.skeleton(), np.arange(2 * FPS + 1) / FPS
    share = np.clip(np.minimum(times, 1.95 - times) / 0.7, 0, 1)
    share = share * share * (3 - 2 * share)
    clip = posed(name, skeleton, skeleton.rest, FPS)[np.zeros(len(times), int)]
    (left, right), rotations = skeleton.anatomy.arms, clip.rotations.copy()
    for bone, ends in enumerate(zip(_arm(*HANGING), _arm(*GESTURES[name]), strict=True)):
        turns = Slerp([0, 1], Rotation.concatenate(ends))(share).as_quat()
        rotations[:, left[bone]], rotations[:, right[bone]] = turns, turns * (1, -1, -1, 1)
    return clip.with_frames(clip.root, rotations, clip.offsets)


def gap(first, second):
    """Between the convex hulls of two clouds; negative by as much as they overlap."""
    normals = [ConvexHull(cloud, qhull_options="QJ").equations[:, :3] for cloud in (first, second)]
    ways = np.vstack(
        [-normals[0], normals[1], Rotation.random(200, random_state=0).apply((1, 0, 0))]
    )
    return float(((first @ ways.T).min(axis=0) - (second @ ways.T).max(axis=0)).max())
