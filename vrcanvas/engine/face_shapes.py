"""What ARKit's shapes come to in a character's morphs: its own of those names, or else presets."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import arkit
from vrcanvas.formats.gltf.expressions import Face
from vrcanvas.kernels import Array
from vrcanvas.motion.morph_matching import preset_of


class _Recipe(NamedTuple):
    """A preset, for a character that lacks the shape that it `replaces`."""

    replaces: str
    shares: Mapping[str, float]
    # Up to this it stays at 0: a face at rest has a little of every shape, and even a trace of
    # an avatar's emotion may block its mouth.
    threshold: float


def _both(stem: str, share: float) -> dict[str, float]:
    return {f"{stem}Left": share, f"{stem}Right": share}


_RECIPES = {
    "blinkLeft": _Recipe("eyeBlinkLeft", {"eyeBlinkLeft": 1.2}, 0.2),
    "blinkRight": _Recipe("eyeBlinkRight", {"eyeBlinkRight": 1.2}, 0.2),
    "blink": _Recipe("eyeBlinkLeft", _both("eyeBlink", 0.6), 0.2),
    "aa": _Recipe("jawOpen", {"jawOpen": 1.5, "mouthClose": -1.5, "mouthFunnel": -0.7}, 0.05),
    "oh": _Recipe("jawOpen", {"mouthFunnel": 1.0}, 0.15),
    "ou": _Recipe("jawOpen", {"mouthPucker": 1.0, "mouthFunnel": -0.5}, 0.2),
    "ih": _Recipe("jawOpen", _both("mouthStretch", 0.5) | {"jawOpen": -0.5}, 0.2),
    "happy": _Recipe("mouthSmileLeft", _both("mouthSmile", 0.55), 0.4),
    "angry": _Recipe("browDownLeft", _both("browDown", 0.55), 0.4),
    "sad": _Recipe("mouthFrownLeft", _both("mouthFrown", 0.55), 0.4),
    "surprised": _Recipe("browOuterUpLeft", _both("browOuterUp", 0.55), 0.4),
}


class ShapeFit(NamedTuple):
    """From a phone's 52 shapes to the controls that a character has for them, and to its morphs."""

    names: tuple[str, ...]  # of those controls: ARKit's, and VRM 1's presets
    shares: Array  # (controls, 52)
    thresholds: Array  # (controls,)
    columns: Array  # the morphs that any of them moves
    adds: Array  # (controls, columns)

    def morphs(self, shapes: Array) -> Array:
        """For its `columns`."""
        weights = (self.shares @ shapes - self.thresholds) / (1 - self.thresholds)
        return weights.clip(0, 1) @ self.adds


def _by_meaning(face: Face) -> dict[str, tuple[Array, Array]]:
    """An expression comes before a morph target that means the same."""
    found: dict[str, dict[str, list[tuple[Array, Array]]]] = {"shape": {}, "expression": {}}
    for (kind, name), control in face.controls.items():
        row = arkit.row_of(name)
        meaning = preset_of(name) if row is None else arkit.SHAPES[row]
        if meaning and kind in found:  # each mesh may spell it in its own way
            found[kind].setdefault(meaning, []).append(control)
    return {
        meaning: (
            np.concatenate([columns for columns, _ in controls]),
            np.concatenate([amounts for _, amounts in controls]),
        )
        for meaning, controls in (found["shape"] | found["expression"]).items()
    }


def fit(face: Face, morph_count: int) -> ShapeFit:
    controls = _by_meaning(face)
    recipes = {name: _Recipe(name, {name: 1.0}, 0.0) for name in arkit.SHAPES if name in controls}
    winks = ("blinkLeft", "blinkRight")
    unused = ("blink",) if all(wink in controls for wink in winks) else winks
    for name, recipe in _RECIPES.items():
        if name in controls and name not in unused and recipe.replaces not in controls:
            recipes[name] = recipe
    shares = np.zeros((len(recipes), len(arkit.SHAPES)))
    adds = np.zeros((len(recipes), morph_count))
    for row, (name, recipe) in enumerate(recipes.items()):
        shares[row, [arkit.ROWS[shape] for shape in recipe.shares]] = list(recipe.shares.values())
        columns, amounts = controls[name]
        adds[row, columns] = amounts
    thresholds = np.array([recipe.threshold for recipe in recipes.values()])
    moved = np.flatnonzero(adds.any(axis=0))
    return ShapeFit(tuple(recipes), shares, thresholds, moved, adds[:, moved])
