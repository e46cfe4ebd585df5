"""What a character has to speak with, and what each viseme does to that."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.formats.gltf import expressions
from vrcanvas.kernels import Array
from vrcanvas.motion import naming
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.voice.visemes import OPENINGS, VISEMES

WIDEST_JAW = math.radians(16)

Recipe = Mapping[str, float]  # a shape's weight at each viseme that moves it
_OPEN = dict(zip(VISEMES, OPENINGS.tolist(), strict=True))
# Each shape is found by a pattern for the whole of its plain name.
_OCULUS: dict[str, Recipe] = {
    "(viseme|v)aa": {"aa": 1.0},
    "(viseme|v)ee?": {"ee": 1.0},
    "(viseme|v)ih?": {"ih": 1.0},
    "(viseme|v)oh?": {"oh": 1.0},
    "(viseme|v)o?u": {"ou": 1.0},
    "(viseme|v)pp": {"PP": 1.0},
    "(viseme|v)ff": {"FF": 1.0},
    "(viseme|v)dd": {"DD": 0.8},
    "(viseme|v)ss": {"SS": 0.8},
}
_BARE_OCULUS = {pattern.removeprefix("(viseme|v)"): recipe for pattern, recipe in _OCULUS.items()}
# With only vowels, a consonant shows a little of the teeth, and shut lips are the face at rest.
_VOWELS: dict[str, Recipe] = {
    "(.*mth)?aa?|あ": {"aa": 1.0, "DD": 0.15},
    "(.*mth)?ee?|え": {"ee": 1.0},
    "(.*mth)?ih?|い": {"ih": 1.0, "SS": 0.4, "DD": 0.3, "FF": 0.2},
    "(.*mth)?oh?|お": {"oh": 1.0},
    "(.*mth)?o?u|う": {"ou": 1.0},
}
_ARKIT: dict[str, Recipe] = {
    "jawopen": {viseme: 0.6 * opening for viseme, opening in _OPEN.items()},
    "mouthfunnel": {"oh": 0.6, "ou": 0.35},
    "mouthpucker": {"oh": 0.25, "ou": 0.8},
    "mouthpress(left|right|l|r)": {"PP": 0.5},
    "mouthrolllower": {"PP": 0.25, "FF": 0.7},
    "mouthstretch(left|right|l|r)": {"ee": 0.3, "ih": 0.45, "SS": 0.3},
    "mouthlowerdown(left|right|l|r)": {"aa": 0.3, "ee": 0.4, "ih": 0.35, "SS": 0.4, "DD": 0.25},
}
_ONE_SHAPE: dict[str, Recipe] = {"mouthopen|openmouth": _OPEN}


class Mouth(NamedTuple):
    """The expressions, the morph targets or the jaw with which a character speaks."""

    kind: str  # in words
    shapes: tuple[str, ...]  # the names of morphs; several meshes may have one each
    jaw: int | None  # the joint, if there are no shapes
    # (VISEMES, shapes): weights. For a jaw, (VISEMES, 1): radians about the character's left.
    matrix: Array

    def values(self, visemes: Array) -> Array:
        """Of its shapes or its jaw, for visemes' weights (…, VISEMES)."""
        return visemes @ self.matrix


def _plain(name: str) -> str:
    """Without what an exporter has put first, as in "vrc.v_aa" and "blendShape1.jawOpen"."""
    return re.sub(r"[ _-]|\.(?=[lr]$)", "", name.lower()).rpartition(".")[2]


def _of_shapes(kind: str, recipes: Mapping[str, Recipe], names: list[str]) -> Mouth | None:
    """The first recipe's shape is needed. It stands in for any vowel that has none."""
    found = [
        (name, recipe)
        for pattern, recipe in recipes.items()
        for name in names
        if re.fullmatch(pattern, _plain(name))
    ]
    if not found or found[0][1] is not next(iter(recipes.values())):
        return None
    matrix = np.array([[recipe.get(viseme, 0.0) for _, recipe in found] for viseme in VISEMES])
    lacking = ~matrix.any(axis=1)
    matrix[lacking, 0] = OPENINGS[lacking]
    return Mouth(kind, tuple(name for name, _ in found), None, matrix)


def mouth_of(skeleton: Skeleton) -> Mouth | None:
    """The best that it has."""
    playable = expressions.playable(skeleton)
    declared = {morph.name for morph in skeleton.morphs if morph.kind == "expression"}
    presets: list[str] = [
        name for name in ("aa", "ee", "ih", "oh", "ou") if name in declared & playable.keys()
    ]
    shapes = list(dict.fromkeys(morph.name for morph in skeleton.morphs if morph.kind == "shape"))
    has_bare_names = "pp" in map(_plain, shapes)
    for kind, recipes, names in (
        ("VRM visemes", _VOWELS, presets),
        ("Oculus visemes", _BARE_OCULUS if has_bare_names else _OCULUS, shapes),
        ("vowel shapes", _VOWELS, shapes if _has_every_vowel(shapes) else []),
        ("ARKit shapes", _ARKIT, shapes),
        ("open mouth shape", _ONE_SHAPE, shapes),
    ):
        if mouth := _of_shapes(kind, recipes, names):
            return mouth
    for joint, name in enumerate(skeleton.names):  # of several, the topmost
        if joint and naming.face_part(name) == "jaw":
            return Mouth("jaw", (), joint, WIDEST_JAW * OPENINGS[:, None])
    return None


def columns_of(skeleton: Skeleton, mouth: Mouth) -> dict[int, int]:
    """Which of its shapes each morph is. An expression hides a morph target of the same name."""
    named = {n: morph for n, morph in enumerate(skeleton.morphs) if morph.name in mouth.shapes}
    declared = {morph.name for morph in named.values() if morph.kind == "expression"}
    return {
        column: mouth.shapes.index(morph.name)
        for column, morph in named.items()
        if morph.kind == "expression" or morph.name not in declared
    }


def is_of_speech(name: str) -> bool:
    """Whether it is one of the ARKit shapes that speaking moves, as a smile's are not."""
    return any(re.fullmatch(pattern, _plain(name)) for pattern in (*_ARKIT, "mouthclose"))


def _has_every_vowel(shapes: list[str]) -> bool:
    """A morph target that is called "A" could be anything, unless the other four are there."""
    return all(any(re.fullmatch(vowel, _plain(name)) for name in shapes) for vowel in _VOWELS)


def required_mouth(skeleton: Skeleton, who: str) -> Mouth:
    if mouth := mouth_of(skeleton):
        return mouth
    wanted = "VRM visemes, Oculus or ARKit shapes, or a joint called Jaw"
    raise UserError(f"{who} has no mouth to move; use a character with {wanted}")
