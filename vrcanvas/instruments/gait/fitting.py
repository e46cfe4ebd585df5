"""Average some strides into a sample, by least squares."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.instruments.gait import strides
from vrcanvas.instruments.gait.sample import (
    ANGLES,
    BACK,
    CANNON,
    END,
    GRAVITY,
    HARMONICS,
    HEIGHT,
    JOINTS,
    LIFT,
    PASTERN,
    ROLL,
    SWAY,
    WAG,
    Sample,
    basis,
    mean_phase,
)
from vrcanvas.instruments.gait.strides import Footage, Stride
from vrcanvas.kernels import Array

RIDGE = 0.004 * np.repeat(np.arange(HARMONICS + 1), 2)[1:] ** 2 + 1e-6  # keeps a series smooth
CLEAR = 0.03  # hip heights by which a fetlock is already up as its toe leaves the ground
USUAL_HEIGHT = 0.8  # metres at the hips, for tracks that have no scale
WORST = (np.radians(40), 0.12)  # errors: of angles, and in hip heights
Rows = tuple[Array, Array]  # the terms' values, and what they should add up to


def _pitch(start: Array, end: Array) -> Array:
    return np.unwrap(np.angle((end - start) @ (0, 1, 1j)))


def _centred(values: Array) -> Array:
    return values - values.mean()


def _leg_rows(stride: Stride, leg: int, phases: Array) -> dict[int, Rows]:
    """`phases` are from the middle of its stance. They are warped, to make that half the cycle."""
    top, _, hock, fetlock, toe = stride.tracks.legs[stride.first : stride.last, leg].swapaxes(0, 1)
    duty, middle = stride.duty[leg], int(np.abs(phases).argmin())
    terms = basis(np.arctan(np.tan(np.pi * phases) / np.tan(np.pi * duty / 2)) / np.pi)
    swing = np.clip((phases % 1 - duty / 2) / (1 - duty), 0, 1)
    end, frames = stride.tracks.paw(leg)[stride.first : stride.last], np.arange(len(phases))
    down = np.abs(phases) < duty / 2
    level = np.interp(frames, frames[down], end[down, 2], period=len(frames))
    lift = (end[:, 2] - level) / stride.tracks.height + CLEAR * np.sin(np.pi * swing)
    cannon, pastern = _pitch(hock, end) - _pitch(top, end), _pitch(fetlock, toe)
    return {
        LIFT: (terms * np.sin(np.pi * swing)[:, None], lift),
        CANNON: (terms, cannon - cannon[middle]),
        PASTERN: (terms, pastern - pastern[middle]),
    }


def _quarter(stride: Stride, fore: int) -> dict[int, Array]:
    window, height = slice(stride.first, stride.last), stride.tracks.height
    tops = stride.tracks.legs[window, :, 0].reshape(-1, 2, 2, 3)
    hips, shoulders = np.where(np.isnan(tops), tops[:, :, ::-1], tops).mean(axis=2).swapaxes(0, 1)
    back, withers, head, nose, tail, tip = stride.tracks.body[window].swapaxes(0, 1)
    across, here = tops[:, fore, 0] - tops[:, fore, 1], shoulders if fore else hips
    start, end = (withers, head) if fore else (tail, tip)
    flat = not np.nan_to_num(across[:, 0]).any()  # it was seen from the side
    found = {
        HEIGHT: here[:, 2] / height,
        BACK: _pitch(withers, head) if fore else _pitch(back, shoulders) - _pitch(hips, back),
        END: _pitch(head, nose) if fore else _pitch(tail, tip),
    }
    if not flat:
        found[SWAY] = (here[:, 0] - (hips[:, 0] + shoulders[:, 0]) / 2) / height
        found[ROLL] = -np.arctan2(across[:, 2], across[:, 0])
        found[WAG] = np.arcsin((end - start)[:, 0] / (np.linalg.norm(end - start, axis=1) + 1e-9))
    return {joint: _centred(values) for joint, values in found.items()}


def _rows(stride: Stride, fore: int) -> dict[int, list[Rows]]:
    times = np.arange(stride.last - stride.first) / (stride.last - stride.first)
    found: dict[int, list[Rows]] = {}
    falls, duty = stride.footfalls[2 * fore :][:2].copy(), stride.duty[2 * fore :][:2]
    shift = np.diff(strides.pattern(stride))[2 * fore]
    falls = np.where(np.isnan(falls), falls[::-1] + np.array([-shift, shift]), falls)
    phases = (times - (falls + np.nanmean(duty) / 2)[:, None] + 0.5) % 1 - 0.5
    for side in np.flatnonzero(np.isfinite(duty)).tolist():
        for joint, rows in _leg_rows(stride, 2 * fore + side, phases[side]).items():
            found[joint] = [*found.get(joint, ()), rows]
    left, right = map(basis, phases)
    for joint, values in _quarter(stride, fore).items():
        found[joint] = [(left - right if joint >= SWAY else left + right, values)]
    return {j: [row for row in rows if np.isfinite(row[1]).all()] for j, rows in found.items()}


def fit(name: str, chosen: Sequence[Stride], usual: Callable[[str], Array]) -> Sample:
    """A joint that was not tracked, and how the head and tail are carried, are as is `usual`."""
    heights = np.array([stride.tracks.height for stride in chosen])
    metres = np.array(
        [
            stride.tracks.metres or USUAL_HEIGHT / h
            for stride, h in zip(chosen, heights, strict=True)
        ]
    )
    seconds = np.array([stride.seconds for stride in chosen])
    hind, fore = np.nanmean(
        np.array([stride.duty for stride in chosen]).reshape(-1, 2, 2), axis=(0, 2)
    ).tolist()
    timing = Sample(
        name,
        float((seconds / np.sqrt(heights * metres / GRAVITY)).mean()),
        float(np.mean([stride.speed for stride in chosen] * seconds / heights)),
        (hind, fore),
        tuple(mean_phase(np.array(list(map(strides.pattern, chosen)))).tolist()),
        np.zeros(0),
    )
    series, misses = usual(timing.kind).copy(), ([0.0], [0.0])
    for quarter in (0, 1):
        rows = [_rows(stride, quarter) for stride in chosen]
        for joint in range(len(JOINTS[quarter])):
            if found := [pair for each in rows for pair in each.get(joint, ())]:
                terms, values = map(np.concatenate, zip(*found, strict=True))
                normal = terms.T @ terms / len(values) + np.diag(RIDGE)
                solved = np.linalg.solve(normal, terms.T @ values / len(values))
                misses[joint in ANGLES].append(float(np.mean((terms @ solved - values) ** 2)))
                kept = joint >= HEIGHT
                series[quarter, joint, kept:] = solved[kept:]
    length, angle = (float(np.sqrt(np.mean(each[1:] or each))) for each in misses)
    error = f"{np.degrees(angle):.1f}°, {length:.1%} of height"
    if angle > WORST[0] or length > WORST[1]:
        raise UserError(f"{name}: no cycle fits it (the error is {error}); use a steadier gait")
    loop = chosen[0].tracks.loop
    number = max(round(loop / (chosen[0].last - chosen[0].first)), 1) if loop else len(chosen)
    count = f"{number} strides" if number > 1 else f"{number} stride"
    sample = replace(timing, series=series, origin=f"{timing.kind}, {count}, error {error}")
    if not sample.is_sound:
        raise UserError(
            f"{name}: a stride of {seconds.mean():.3g} s is no gait; check its times or its rate"
        )
    return sample


def sample_of(tracks: Footage, usual: Callable[[str], Array]) -> Sample:
    if not (found := strides.found(tracks)):
        raise UserError(
            f"{tracks.name}: no cycle was found in it; use two strides or more, or one that loops"
        )
    return fit(tracks.name, strides.commonest(found), usual)
