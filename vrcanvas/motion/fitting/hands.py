"""Keep hands out of the body, and on it or on each other where the source's are."""

import math
from dataclasses import replace

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import footlock, ik
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import loose, steering, touches, volumes
from vrcanvas.motion.fitting.easing import blurred, lengths, widened
from vrcanvas.motion.fitting.hulls import PARTS, WRISTS
from vrcanvas.motion.fitting.touches import Touches
from vrcanvas.motion.fitting.volumes import Bulk

RATE = 20  # frames a second that are worked out, at least; the moves between those are smooth
CLEAR = 0.002  # of the body's size: the gap that a hand is taken out to
EASES = (0.07, 0.04)  # seconds over which a move changes, round by round
FORESIGHT = 0.1  # seconds
SPACED = math.radians(5)  # of arm spacing, which takes a hanging hand off the thigh


def shapes_of(bulk: Bulk) -> steering.Shapes:
    return (*bulk.hulls, bulk.radii, np.empty((2, bulk.hulls.faces.shape[2]), np.float32))


def moved(clip: Clip, moves: Array, held: Array, eased: bool = True) -> Clip:
    """With its wrists moved (frames, 2, 3). A hand that is `held` (frames, 2) does not turn."""
    assert clip.skeleton.anatomy
    goals = []
    for hand, arm in enumerate(clip.skeleton.anatomy.arms):
        if moves[:, hand].any():
            joints = ik.joints_of(clip, arm)
            targets = joints[2] + moves[:, hand]
            targets = footlock.without_pops(joints, targets, clip.fps) if eased else targets
            turns = steering.swings(joints[0], joints[2], targets, held[:, hand].copy())
            goals.append(ik.Goal(arm, targets, turns, hinged=True))
    return ik.reach_all(clip, goals, loose.are_measured(clip.skeleton)) if goals else clip


def _foreseen(pushes: Array, fps: float) -> Array:
    """As large, but begun early and ended late, as an arm is swung clear of what it would hit."""
    spread, sizes = blurred(pushes, FORESIGHT * fps), lengths(pushes)
    wanted = blurred(widened(sizes, FORESIGHT * fps), FORESIGHT * fps)
    return (
        spread
        * (wanted / np.maximum(blurred(sizes, FORESIGHT * fps), 0.2 * wanted + 1e-9))[..., None]
    )


def _moves(clip: Clip, found: Touches, held: Array, scale: float) -> Array:
    """Of each wrist, (frames, 2, 3). `scale` is the body's size over the source's.

    Most of a move is made slowly. What that leaves, and what the arm's own joints add to the way
    that the hand turns, is then measured on the moved arm and mended more quickly.
    """
    bulk, gap = volumes.bulk_of(clip), CLEAR * clip.skeleton.size
    shapes, lines = shapes_of(bulk), found.across * (1 + scale * found.apart[:, None])
    moves, weights, clasps = np.zeros((clip.frames, 2, 3)), found.weights, found.clasps
    for ease in EASES:
        places, turns = bulk.mounts.paths(moved(clip, moves, held, eased=False))
        paths, before = (places, turns), places[:, WRISTS:]
        wrists, wanted = before.copy(), (weights, found.bearings, scale * found.gaps, clasps)
        steering.touch(paths, shapes, wanted, lines, held, wrists)
        touching = wrists.copy()
        steering.keep_out(paths, shapes, found.clasps, lines, held, gap, wrists)
        move = blurred(wrists - before, ease * clip.fps)
        if ease == EASES[0]:
            foreseen = _foreseen(wrists - touching, clip.fps)
            move += (1 - held[..., None]) * (foreseen - blurred(wrists - touching, ease * clip.fps))
        moves += move
        if ease == EASES[-1] or not moves.any():
            break
        # A touch that is only being prepared for has had its share already.
        weights, clasps = weights * (weights @ np.ones(PARTS))[..., None] ** 8, clasps**9
    return moves


def _in_every_frame(values: Array, frames: Array, step: int) -> Array:
    """From their values in every `step`th frame and the last."""
    every, columns = np.arange(frames[-1] + 1), values.reshape(len(values), -1).T
    filled = np.column_stack([np.interp(every, frames, column) for column in columns])
    return blurred(filled, step / 3).reshape(-1, *values.shape[1:])


def placed(clip: Clip, source: Clip) -> Clip:
    """`clip` is `source` on another body. Both are humanoids."""
    step = max(int(clip.fps / RATE + 0.01), 1)
    frames = np.append(np.arange(0, clip.frames - 1, step), clip.frames - 1).astype(np.int64)
    limp_touch = max(1 - abs(clip.skeleton.bearing.arm_spacing) / SPACED, 0)
    fps, theirs = clip.fps / step, volumes.bulk_of(source)
    found = touches.of(source, theirs, frames, fps, limp_touch)
    held = np.maximum(found.weights @ np.ones(PARTS), found.clasps[:, None]).clip(0, 1)
    scale = clip.skeleton.size / source.skeleton.size
    moves = _moves(replace(clip[frames], fps=fps), found, held, scale)
    return moved(clip, _in_every_frame(moves, frames, step), _in_every_frame(held, frames, step))
