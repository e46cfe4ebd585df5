"""Sampling glTF animation channels."""

import numpy as np

from vrcanvas.formats.gltf.asset import Asset, GltfError, Json
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

RATES = (
    30.0,
    24.0,
    25.0,
    60.0,
    50.0,
    48.0,
    24000 / 1001,
    30000 / 1001,
    60000 / 1001,
    90.0,
    100.0,
    120.0,
    240.0,
)
WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


def rate_of(times: Array) -> float:
    """The first usual rate on whose frames every key falls."""
    return next(
        (rate for rate in RATES if np.abs(times * rate - np.round(times * rate)).max() < 0.02), 60.0
    )


def key_times(asset: Asset, sampler: Json) -> Array:
    times = asset.raw(sampler["input"])[:, 0].astype(float)
    if times[0] < 0 or (len(times) > 1 and (times[1:] < times[:-1]).any()):
        raise GltfError(f"the times in accessor {sampler['input']} are negative or run backwards")
    return times


def _slerp(a: Array, b: Array, share: Array) -> Array:
    cosine = (a * b).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return np.sin((1 - share) * angle) * a + np.sin(share * angle) * np.where(cosine < 0, -b, b)


def _spans(times: Array, at: Array) -> tuple[Array, Array, Array, Array]:
    """The keys before and after each moment, the time between them, and its share of that."""
    before = np.clip(np.searchsorted(times, at + 1e-5, side="right") - 1, 0, len(times) - 1)
    after = np.minimum(before + 1, len(times) - 1)
    span = np.maximum(times[after] - times[before], 1e-9)[:, None]
    return before, after, span, np.clip((at - times[before])[:, None] / span, 0, 1)


def between(times: Array, values: Array, at: Array, turning: bool) -> Array:
    """glTF's linear interpolation."""
    before, after, _, share = _spans(times, at)
    a, b = values[before], values[after]
    return unit(_slerp(unit(a), unit(b), share)) if turning else a + share * (b - a)


def sample(asset: Asset, sampler: Json, at: Array, width: int, turning: bool) -> Array:
    """(frames, width), or one row if it never changes."""
    values, method = asset.numbers(sampler["output"]).astype(float), sampler.get("interpolation")
    count, rows = len(asset.raw(sampler["input"])), 3 if method == "CUBICSPLINE" else 1
    if values.size != count * rows * width:
        raise GltfError(f"accessor {sampler['output']} is the wrong size for its animation")
    values = values.reshape(count, rows, width)
    if count == 1 or (rows == 1 and (values == values[0]).all()):
        result = values[:1, rows // 2]
    elif method == "STEP":
        result = values[_spans(key_times(asset, sampler), at)[0], 0]
    elif rows == 1:
        result = between(key_times(asset, sampler), values[:, 0], at, turning)
    else:
        before, after, span, share = _spans(key_times(asset, sampler), at)
        a, b = values[before, 1], values[after, 1]
        slopes = (1 - share) * values[before, 2] - share * values[after, 0]
        result = a + share**2 * (3 - 2 * share) * (b - a) + span * share * (1 - share) * slopes
    return unit(np.add(result, (0, 0, 0, 1e-12))) if turning else result
