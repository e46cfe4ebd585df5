"""Sampling and blending of poses, batched, into the caller's arrays."""

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import row_of, slerp


@kernel
def _slerp(a: Array, b: Array, share: float, out: Array) -> None:
    """Turn each row of `a` (joints, 4) towards `b`."""
    for joint in range(len(a)):
        turn = slerp(row_of(a, joint), row_of(b, joint), share)
        out[joint, 0], out[joint, 1], out[joint, 2], out[joint, 3] = turn


@kernel
def blend_rotations(a: Array, b: Array, shares: Array, out: Array) -> None:
    """Poses (poses, joints, 4) that lie `shares` (poses,) of the way from `a` to `b`."""
    for pose in range(len(shares)):
        _slerp(a[pose], b[pose], shares[pose], out[pose])


@kernel
def _sample(
    root: Array,
    rotations: Array,
    offsets: Array,
    frame: float,
    out_root: Array,
    out_rotations: Array,
    out_offsets: Array,
) -> None:
    last = len(root) - 1
    frame = min(max(frame, 0.0), float(last))
    a = int(frame)
    b, share = min(a + 1, last), frame - a
    for axis in range(3):
        out_root[axis] = root[a, axis] + share * (root[b, axis] - root[a, axis])
    _slerp(rotations[a], rotations[b], share, out_rotations)
    a, b = min(a, len(offsets) - 1), min(b, len(offsets) - 1)
    for joint in range(offsets.shape[1]):
        for axis in range(3):
            start = offsets[a, joint, axis]
            out_offsets[joint, axis] = start + share * (offsets[b, joint, axis] - start)


@kernel
def sample(
    root: Array,
    rotations: Array,
    offsets: Array,
    frames: Array,
    out_root: Array,
    out_rotations: Array,
    out_offsets: Array,
) -> None:
    """A clip's poses at fractional `frames` (poses,), held at its ends.

    `offsets` may have a single frame, and then so may `out_offsets`.
    """
    for pose in range(len(frames)):
        pose_offsets = out_offsets[min(pose, len(out_offsets) - 1)]
        _sample(
            root,
            rotations,
            offsets,
            frames[pose],
            out_root[pose],
            out_rotations[pose],
            pose_offsets,
        )


@kernel
def sample_for(
    root: Array,
    rotations: Array,
    offsets: Array,
    characters: Array,
    frames: Array,
    starts: Array,
    out_roots: Array,
    out_rotations: Array,
    out_offsets: Array,
) -> None:
    """A clip's poses for some of many characters, whose joints lie end to end from `starts`."""
    for one in characters:
        a, b = starts[one], starts[one + 1]
        turns, bones = out_rotations[a:b], out_offsets[a:b]
        _sample(root, rotations, offsets, frames[one], out_roots[one], turns, bones)


def cosine_shares(count: int) -> Array:
    """The incoming clip's share in `count` blended frames: 1 − (1 + cos(πt/T)) / 2."""
    return (1 - np.cos(np.pi * np.arange(1, count + 1) / (count + 1))) / 2
