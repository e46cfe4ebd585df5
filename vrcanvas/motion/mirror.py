"""Swap a motion's left and right, whatever axes its rig's bones were laid out along."""

import itertools
import re
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.stance import Stance

_SWAPS = {"left": "right", "Left": "Right", "LEFT": "RIGHT", "l": "r", "L": "R"}
_SWAPS |= {right: left for left, right in _SWAPS.items()}
_SIDES = [re.compile(p) for p in ("[Ll]eft|[Rr]ight|LEFT|RIGHT", r"(?<![A-Za-z])[LRlr]")]
_FLIPS = [np.diag(signs) for signs in itertools.product((1, -1), repeat=3) if np.prod(signs) < 0]


def partners(skeleton: Skeleton) -> list[int]:
    """For each joint, the same one on the other side, or else itself."""
    index, found = {name: joint for joint, name in enumerate(skeleton.names)}, []
    for joint, name in enumerate(skeleton.names):
        sides = (match for pattern in _SIDES for match in pattern.finditer(name))
        swapped = (name[: m.start()] + _SWAPS[m[0]] + name[m.end() :] for m in sides)
        found.append(next((index[other] for other in swapped if other in index), joint))
    if anatomy := skeleton.anatomy:
        for left, right in (anatomy.legs, anatomy.arms):
            for a, b in zip(left.chain, right.chain, strict=False):
                if max(a, b) < len(found) and (found[a], found[b]) == (a, b):
                    found[a], found[b] = b, a
    for joint, parent in enumerate(skeleton.parents.tolist()):  # a pair must hang from a pair
        other = found[joint]
        if found[other] != joint or parent < 0 or skeleton.parents[other] != found[parent]:
            found[joint] = joint
    return found


def _reflection(heading: float) -> Array:
    left = np.array([np.cos(heading), np.sin(heading), 0.0])
    return np.eye(3) - 2 * np.outer(left, left)


def _frames(skeleton: Skeleton, partner: list[int]) -> Array:
    """For each joint, the reflection (3, 3) that takes its own axes to its partner's."""
    from scipy.spatial.transform import Rotation  # on demand: it takes a third of a second

    root, rotations, offsets = (part[None] for part in skeleton.rest)
    turns = kinematics.world_transforms(skeleton.parents, offsets, root, rotations)[1][0]
    rest, plane = Rotation.from_quat(turns).as_matrix(), _reflection(skeleton.heading(rotations[0]))
    frames = []
    for joint, other in enumerate(partner):
        guess = rest[other].T @ plane @ rest[joint]
        # A rest pose is seldom quite symmetrical, but a rig's axes nearly always are.
        flip = max(_FLIPS, key=lambda flip: float((flip * guess).sum()))
        fit = 1e-5 * skeleton.size**2 * (flip if (flip * guess).sum() > 1.8 else guess)
        for child in np.flatnonzero(skeleton.parents == joint):
            fit = fit + np.outer(skeleton.offsets[partner[child]], skeleton.offsets[child])
        left, _, right = np.linalg.svd(fit)
        frames.append(left @ np.diag([1, 1, -np.linalg.det(left @ right)]) @ right)
    return np.array(frames)


ACROSS, TURNED_ACROSS = np.array([-1, 1, 1]), np.array([1, -1, -1, 1])  # a place and a turn, in X


class Unmirroring(NamedTuple):
    """Takes a pose that has been mirrored about the origin back again, quickly."""

    partners: list[int]
    turns: Array  # (joints, 4): from the reflection of each one's partner to itself

    def of(self, joints: Array) -> Array:
        """Each joint's turn and place in the world, (joints, 7)."""
        turns, places = np.split(joints[self.partners], [4], axis=1)
        return np.hstack([quaternions.multiply(turns * TURNED_ACROSS, self.turns), places * ACROSS])


def unmirroring(skeleton: Skeleton) -> Unmirroring:
    from scipy.spatial.transform import Rotation

    partner = partners(skeleton)
    back = _reflection(0.0) @ _frames(skeleton, partner)[partner].transpose(0, 2, 1)
    return Unmirroring(partner, Rotation.from_matrix(back).as_quat())


def mirrored(clip: Clip, about: Stance | None = None) -> Clip:
    """The mirror runs through a stance from back to front: by default, the first frame's."""
    from scipy.spatial.transform import Rotation

    skeleton, stance = clip.skeleton, about or clip.stance(0)
    partner, plane = partners(skeleton), _reflection(stance.heading)
    frames = _frames(skeleton, partner)
    above = frames[skeleton.parents].transpose(0, 2, 1)
    above[0] = plane
    local = Rotation.from_quat(clip.rotations[:, partner].reshape(-1, 4)).as_matrix()
    local = above @ local.reshape(clip.frames, -1, 3, 3) @ frames
    rotations = Rotation.from_matrix(local.reshape(-1, 3, 3)).as_quat().reshape(clip.frames, -1, 4)
    slides = (clip.offsets - skeleton.offsets)[:, partner]
    offsets = skeleton.offsets + np.einsum("jab,fjb->fja", above, slides)
    spot = np.array([stance.x, stance.y, 0.0])
    result = clip.with_frames(spot + (clip.root - spot) @ plane, rotations, offsets)
    return result if about else result.standing_at(stance)  # hips are never quite square
