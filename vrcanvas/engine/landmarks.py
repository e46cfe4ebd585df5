"""Fit a person's skeleton into a model by its crotch, neck, hands and feet."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import ik
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance

SAMPLES = 30_000
HIP_ABOVE_CROTCH, SHOULDER_BELOW_NECK = 0.06, 0.04  # shares of the height


def _samples(faces: Array) -> Array:
    """Points spread evenly over triangles (n, 3, 3), however their vertices crowd."""
    sides, generator = faces[:, 1:] - faces[:, :1], np.random.default_rng(0)
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) + 1e-12
    chosen = generator.choice(len(faces), SAMPLES, p=areas / areas.sum())
    return np.einsum("fc,fca->fa", generator.dirichlet(np.ones(3), SAMPLES), faces[chosen])


def _neck(surface: Array, height: float) -> float:
    """The foot of the narrowest stretch under the head."""
    levels = np.arange(0.55, 0.92, 0.01) * height
    rings = (surface[np.abs(surface[:, 2] - level) < 0.005 * height, 0] for level in levels)
    widths = np.array([np.ptp(ring) if len(ring) else 0.0 for ring in rings])
    return float(levels[np.argmax(widths <= widths.min() + 0.02 * height)])


def _stretched(pose: Clip, joints: list[int], factor: float) -> Clip:
    offsets = pose.offsets.copy()
    offsets[:, [j for j in joints if j < offsets.shape[1]]] *= np.clip(factor, 0.5, 1.8)
    result = replace(pose, offsets=offsets)
    return result.carried(Stance(), -result.points()[0, :, 2].min())


def fitted(pose: Clip, faces: Array) -> Clip:
    """Both stand on the floor and face −Y. Its arms may be in a T, an A, or hanging."""
    anatomy, surface = pose.skeleton.anatomy, _samples(faces)
    assert anatomy
    (x, _, z), height = surface.T, float(surface[:, 2].max())

    def level(joint: int) -> float:
        return float(pose.points()[0, joint, 2])

    leg, arm = anatomy.legs[0], anatomy.arms[0]
    between = z[(np.abs(x) < 0.004 * height) & (z > 0.15 * height)]
    if len(between) and 0.25 < between.min() / height < 0.55:  # a skirt has no crotch to go by
        rise = between.min() + HIP_ABOVE_CROTCH * height - level(leg.upper)
        pose = _stretched(
            pose, [j for leg in anatomy.legs for j in leg[1:3]], 1 + rise / anatomy.leg_length
        )
    rise = _neck(surface, height) - SHOULDER_BELOW_NECK * height - level(arm.upper)
    before, raised = (
        level(arm.upper),
        float(_stretched(pose, list(anatomy.spine), 1.5).points()[0, arm.upper, 2]),
    )
    pose = _stretched(pose, list(anatomy.spine), 1 + 0.5 * rise / max(raised - before, 1e-6))

    for leg, arm, side in zip(anatomy.legs, anatomy.arms, (1, -1), strict=True):
        points, out = pose.points()[0], x * side
        outer = surface[(z > 0.25 * height) & (out >= 0.8 * out[z > 0.25 * height].max())]
        ankle = surface[
            (np.abs(z - points[leg.end, 2] - 0.02 * height) < 0.02 * height) & (out > 0)
        ]
        if not (len(outer) and len(ankle)):
            continue
        reaches = np.linalg.norm(outer - points[arm.upper], axis=1)
        aims = ((arm, outer[reaches.argmax()]), (leg, np.median(ankle, axis=0)))
        for limb, goal in aims:
            for joint, end in pairwise(limb[:3]):
                pose = ik.bend(pose, (joint,), end, goal[None])
        to_wrist = np.linalg.norm(pose.points()[0, arm.end] - points[arm.upper])
        pose = _stretched(pose, list(arm[1:3]), 0.75 * reaches.max() / to_wrist)  # the rest is hand
    return pose
