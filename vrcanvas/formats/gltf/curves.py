"""The keys of one animated property, and its values between them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

LINEAR, STEP, CUBIC = "LINEAR", "STEP", "CUBICSPLINE"
RATES = (30, 24, 25, 60, 50, 48, 24000 / 1001, 30000 / 1001, 60000 / 1001, 90, 100, 120, 240)
USUAL_RATE, HIGHEST_RATE = 60.0, 1000.0
ON_A_FRAME = 0.02  # frames; exporters round their times
CUBIC_PIECES = 8  # straight lines that stand for a cubic span


class KeyCurve(NamedTuple):
    """A glTF animation sampler."""

    times: Array  # (keys,) seconds
    values: Array  # (keys, width); if cubic, (3 × keys, width): each between its two tangents
    interpolation: str = LINEAR
    turning: bool = False  # its values are quaternions

    @property
    def is_constant(self) -> bool:
        return self.interpolation != CUBIC and bool(
            (self.values[-1] == self.values[0]).all() and (self.values == self.values[0]).all()
        )

    def at(self, seconds: Array) -> Array:
        """(moments, width) float64. Before its first key and after its last, it holds."""
        times, values = self.times, self.values
        before = np.maximum(np.searchsorted(times, seconds, side="right") - 1, 0)
        after = np.minimum(before + 1, len(times) - 1)
        span = (times[after].astype(float) - times[before])[:, None]
        share = np.clip((seconds - times[before])[:, None] / np.where(span > 0, span, np.inf), 0, 1)
        if self.interpolation == CUBIC:
            start, end = values[3 * before + 1].astype(float), values[3 * after + 1]
            slopes = (1 - share) * values[3 * before + 2] - share * values[3 * after]
            eased = share**2 * (3 - 2 * share)
            result = start + eased * (end - start) + span * share * (1 - share) * slopes
        elif self.interpolation == STEP or not share.any():
            result = values[before].astype(float)
        else:
            start, end = values[before].astype(float), values[after].astype(float)
            result = _slerp(start, end, share) if self.turning else start + share * (end - start)
        if self.turning:
            result[:, 3] += 1e-12  # so that a quaternion of zeros is no turn
            return unit(result)
        return result

    def snapped(self, fps: float) -> KeyCurve:
        """With keys exactly on the frames that float32 could only put them near."""
        nearest = np.round(self.times.astype(float) * fps) / fps
        # A step whose time was rounded up would come a whole frame late.
        is_rounded = self.interpolation == STEP and on_frames(self.times, fps)
        slack = ON_A_FRAME / fps if is_rounded else 1e-5
        is_near = np.abs(self.times - nearest) <= slack + _rounding(self.times)
        return self._replace(times=np.where(is_near, nearest, self.times))

    def resampled(self, fps: float, frames: int) -> KeyCurve:
        """With a key on each frame. Steps stay steps."""
        seconds = np.arange(frames) / fps
        values = self.snapped(fps).at(seconds).astype(self.values.dtype)
        if self.interpolation == STEP:
            return KeyCurve(seconds, values, STEP, self.turning)
        return KeyCurve(seconds, one_way(values) if self.turning else values, LINEAR, self.turning)

    def corners(self) -> Array:
        """The times at which keys that are not cubic would play as it does."""
        times = self.times.astype(np.float32)
        if self.interpolation == CUBIC:
            keys = np.arange((len(times) - 1) * CUBIC_PIECES + 1) / CUBIC_PIECES
            return np.unique(np.interp(keys, np.arange(len(times)), times).astype(np.float32))
        return times


def _slerp(start: Array, end: Array, share: Array) -> Array:
    """Not of unit length."""
    start, end = unit(start), unit(end)
    cosine = (start * end).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    nearer_end = np.where(cosine < 0, -end, end)
    return (np.sin((1 - share) * angle) * start + np.sin(share * angle) * nearer_end) / angle


def one_way(turns: Array, near: Array | None = None) -> Array:
    """Each quaternion on the side of the one before, so that no curve flips."""
    flips = np.empty(len(turns), bool)
    flips[0] = near is not None and turns[0] @ near < 0
    flips[1:] = np.einsum("fa,fa->f", turns[1:], turns[:-1]) < 0
    return np.where(np.logical_xor.accumulate(flips)[:, None], -turns, turns)


def _rounding(times: Array) -> Array:
    """Seconds by which storing them as float32 may have moved them."""
    return np.spacing(times.astype(np.float32)).astype(float) / 2


def on_frames(times: Array, fps: float) -> bool:
    frames = times.astype(float) * fps
    return bool((np.abs(frames - np.round(frames)) < ON_A_FRAME + _rounding(times) * fps).all())


def rate_of(times: Array) -> float:
    """A usual rate on whose frames all these sorted times fall, or else that of their spacing."""
    for rate in RATES:
        if on_frames(times, rate):
            return float(rate)
    gaps = np.diff(times.astype(float))
    gaps = gaps[gaps > 0.5 / HIGHEST_RATE]
    if not len(gaps):
        return USUAL_RATE
    # One gap is too coarse a measure in float32, so all that are a single frame are averaged.
    spacing = 1 / float(gaps[gaps < 1.5 * gaps.min()].mean())
    for rate in (max(round(spacing), 1), spacing):
        # A slow rate is multiplied, since frames are blended in straight lines and keys may not be.
        multiple = rate * int(np.ceil(min(RATES) / rate))
        if rate <= HIGHEST_RATE and len(times) > 2 and on_frames(times, multiple):
            return float(multiple)
    return float(np.clip(np.round(1 / np.median(gaps)), USUAL_RATE, max(RATES)))


def frames_to(seconds: float, fps: float) -> int:
    """How many frames it takes to reach a time, counting the one at zero."""
    slack = 0.05 + float(_rounding(np.array(seconds))) * fps
    return max(int(np.ceil(seconds * fps - slack)), 0) + 1
