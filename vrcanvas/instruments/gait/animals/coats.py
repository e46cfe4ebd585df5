"""What sets each animal apart: its girths, its features and its colours."""

from typing import NamedTuple

import numpy as np

from vrcanvas.engine.mesh import Tint
from vrcanvas.kernels import Array

DARK, WHITE = (0.09, 0.075, 0.07), (0.93, 0.9, 0.83)


class Coat(NamedTuple):
    """Girths are radii, as shares of the hips' height."""

    colour: Tint
    belly: Tint
    trunk: tuple[float, float, float]  # rump, waist and chest
    narrow: float  # its width, against its depth
    neck: tuple[float, float]
    head: tuple[float, float, float]  # skull and muzzle, and where the muzzle begins
    legs: tuple[float, float, float, float]  # at the top, the knee, the hock and the foot
    tail: tuple[float, float]
    ears: str  # "pointed", "round" or "hanging"
    pattern: str = ""  # "stripes", "spots" or "rosettes"
    size: float = 0.1  # of the pattern
    hair: Tint | None = None  # of a mane and a tail's tuft
    hoofed: bool = False


# fmt: off
COATS = {
    "horse": Coat(
        (0.47, 0.24, 0.12), (0.42, 0.21, 0.11), (0.2, 0.205, 0.25), 0.86, (0.185, 0.085),
        (0.095, 0.056, 0.25), (0.15, 0.082, 0.041, 0.028), (0.03, 0.055), "pointed",
        hair=DARK, hoofed=True,
    ),
    "zebra": Coat(
        WHITE, WHITE, (0.22, 0.235, 0.26), 0.9, (0.2, 0.1),
        (0.102, 0.06, 0.25), (0.16, 0.088, 0.044, 0.03), (0.022, 0.018), "pointed",
        "stripes", 0.115, DARK, True,
    ),
    "lion": Coat(
        (0.78, 0.58, 0.32), (0.87, 0.75, 0.54), (0.185, 0.205, 0.255), 0.82, (0.2, 0.15),
        (0.155, 0.088, 0.5), (0.16, 0.1, 0.058, 0.052), (0.03, 0.022), "round",
        hair=(0.33, 0.18, 0.08),
    ),
    "cheetah": Coat(
        (0.86, 0.68, 0.38), WHITE, (0.135, 0.125, 0.205), 0.7, (0.13, 0.088),
        (0.108, 0.055, 0.5), (0.125, 0.068, 0.036, 0.031), (0.026, 0.033), "round", "spots", 0.07,
    ),
    "tiger": Coat(
        (0.82, 0.46, 0.16), WHITE, (0.2, 0.225, 0.262), 0.82, (0.205, 0.165),
        (0.172, 0.092, 0.5), (0.175, 0.11, 0.066, 0.06), (0.038, 0.034), "round", "stripes", 0.15,
    ),
    "leopard": Coat(
        (0.84, 0.62, 0.27), WHITE, (0.19, 0.205, 0.245), 0.8, (0.18, 0.135),
        (0.15, 0.08, 0.5), (0.165, 0.1, 0.058, 0.052), (0.038, 0.036), "round", "rosettes", 0.125,
    ),
    "dog": Coat(
        (0.85, 0.69, 0.44), (0.92, 0.82, 0.62), (0.175, 0.185, 0.245), 0.78, (0.165, 0.125),
        (0.135, 0.066, 0.45), (0.155, 0.085, 0.046, 0.042), (0.046, 0.022), "hanging",
    ),
    "bear": Coat(
        (0.33, 0.21, 0.13), (0.26, 0.17, 0.11), (0.32, 0.34, 0.35), 0.9, (0.29, 0.21),
        (0.195, 0.078, 0.45), (0.235, 0.17, 0.115, 0.095), (0.05, 0.04), "round",
    ),
}
# fmt: on


def _ramp(values: Array, none: float, full: float) -> Array:
    return np.clip((values - none) / (full - none), 0, 1)[:, None]


def _spots(places: Array, size: float) -> Array:
    """Each place's distance from the nearest of some that are scattered `size` apart among them."""
    from scipy.spatial import KDTree  # on demand: it is slow to load

    tree, free, centres = KDTree(places), np.ones(len(places), bool), []
    for index in np.random.default_rng(0).permutation(len(places)).tolist():
        if free[index]:
            centres.append(places[index])
            free[tree.query_ball_point(places[index], size)] = False
    return KDTree(centres).query(places)[0] / size


def painted(coat: Coat, places: Array, normals: Array, along: Array, plain: Array) -> Array:
    """Colours (n, 3). Lengths are in hip heights, and `along` is measured by the bones.

    `plain` is 1 where there is no pattern.
    """
    colours = coat.colour + _ramp(-normals[:, 2], 0.15, 0.7) * np.subtract(coat.belly, coat.colour)
    colours *= 1 - 0.13 * _ramp(normals[:, 2], 0.5, 1)
    x, y, z = places.T
    if coat.pattern == "stripes":
        wander = np.sin(11 * z + 7 * y)
        if not coat.hoofed:
            wander = wander + np.sin(17 * np.abs(x) + 23 * z - 13 * y)
        wave = np.sin(2 * np.pi * along / coat.size + 0.9 * wander)
        dark = (
            _ramp(wave, -0.3, 0.3)
            if coat.hoofed
            else _ramp(wave + 0.2 * np.sin(31 * z + 40 * y), 0.35, 0.8)
        )
    elif coat.pattern:
        apart = _spots(places, coat.size)
        dark = _ramp(apart, 0.36, 0.2)
        if coat.pattern == "rosettes":
            broken = _ramp(np.sin(70 * y) + np.sin(63 * z + 50 * x), -1.4, -0.7)
            dark = _ramp(np.abs(apart - 0.3), 0.15, 0.06) * broken + 0.2 * _ramp(apart, 0.3, 0.2)
    else:
        return colours
    return colours + np.minimum(dark, 1) * (1 - plain[:, None]) * (DARK - colours)
