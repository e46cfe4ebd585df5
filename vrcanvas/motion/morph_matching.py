"""Which morph of one character is which of another, and the names of VRM's expressions."""

import re

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import MorphChannel, Skeleton

# As a clip's `lost` has them.
SHAPE, EXPRESSION, GAZE, SCALES = (
    "the morph target",
    "the expression",
    "the gaze",
    "animated scales",
)
# VRM 1's presets, and VRM 0's name for each as VMC spells it.
PRESETS = {
    "neutral": "Neutral",
    "happy": "Joy",
    "angry": "Angry",
    "sad": "Sorrow",
    "relaxed": "Fun",
    "surprised": "surprised",  # VRM 0 has none
    "aa": "A",
    "ih": "I",
    "ou": "U",
    "ee": "E",
    "oh": "O",
    "blink": "Blink",
    "blinkLeft": "Blink_L",
    "blinkRight": "Blink_R",
    "lookUp": "LookUp",
    "lookDown": "LookDown",
    "lookLeft": "LookLeft",
    "lookRight": "LookRight",
}
LOOKS = ("lookLeft", "lookRight", "lookDown", "lookUp")


def _plain(name: str) -> str:
    return re.sub(r"[ ._-]", "", name.lower())


_BY_PLAIN_NAME = {_plain(name): new for new, old in PRESETS.items() for name in (old, new)}


def preset_of(name: str) -> str | None:
    """The VRM 1 preset that a name means, in either version and any case."""
    return _BY_PLAIN_NAME.get(_plain(name))


def in_words(morph: MorphChannel) -> str:
    named = {"shape": f"{SHAPE} {morph.name}", "expression": f"{EXPRESSION} {morph.name}"}
    return (named | {"gaze": GAZE, "scale": SCALES})[morph.kind]


def _meaning(morph: MorphChannel) -> str:
    return preset_of(morph.name) or _plain(morph.name)


def _counterpart(
    morph: MorphChannel, by_meaning: dict[tuple[str, str], MorphChannel]
) -> MorphChannel | None:
    """For a part of a face that has no namesake: an expression that means the same, or a shape."""
    kinds = {"expression": ("expression", "shape"), "shape": ("expression",)}.get(morph.kind, ())
    found = (by_meaning.get((kind, _meaning(morph))) for kind in kinds)
    return next(filter(None, found), None)


def carried(clip: Clip, target: Skeleton, same_joints: bool) -> tuple[Array, tuple[str, ...]]:
    """Its morphs as the target has them, by name, and in words the moving ones that it lacks."""
    if target.morphs == clip.skeleton.morphs:
        return clip.morphs, ()
    columns: dict[tuple[str, str], list[int]] = {}  # several meshes may have a shape of one name
    for column, morph in enumerate(target.morphs):
        if morph.kind != "scale" or same_joints:
            columns.setdefault((morph.kind, morph.name), []).append(column)
    by_meaning = {(morph.kind, _meaning(morph)): morph for morph in reversed(target.morphs)}
    moving = {
        (clip.skeleton.morphs[column].kind, clip.skeleton.morphs[column].name): column
        for column in np.flatnonzero(clip.morphs.any(axis=0)).tolist()
    }
    morphs, lost = np.zeros((clip.frames, len(target.morphs)), np.float32), []
    for key, column in moving.items():
        morph = clip.skeleton.morphs[column]
        if key not in columns and (other := _counterpart(morph, by_meaning)):
            key = (other.kind, other.name)
        if key in columns:
            morphs[:, columns[key]] += clip.morphs[:, column, None]
        else:
            lost.append(in_words(morph))
    return morphs, tuple(dict.fromkeys(lost))
