"""Puts a script's characters and clips in a project's library, each only once."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from vrcanvas.app.scripting.session import warn
from vrcanvas.engine import operations
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.formats import clips, survey
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.gltf import meshes, reader
from vrcanvas.motion.builtin import gestures
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform

_ARRAYS = ("root", "rotations", "offsets", "morphs")


def _are_alike(one: Clip, other: Clip) -> bool:
    keys = [clip.skeleton.model and clip.skeleton.model.key for clip in (one, other)]
    return (one.fps, one.skeleton.fingerprint, keys[0]) == (
        other.fps,
        other.skeleton.fingerprint,
        keys[1],
    ) and all(np.array_equal(getattr(one, name), getattr(other, name)) for name in _ARRAYS)


def add(workspace: Workspace, clip: Clip) -> int:
    """Returns its key. One that is there already may have had a number put after its name."""
    for key, act in workspace.document[CLIPS].items():
        if act.name.startswith(clip.name) and _are_alike(act.clip, clip):
            return key
    return operations.add_clip(workspace, prepare(clip), "add a clip")


def at_life_size(clip: Clip) -> Clip:
    """`vrcanvas.load` leaves a model at its file's size, where the studio fits it to the stage."""
    model = clip.skeleton.model
    if model is None or (model.metres_per_unit, model.stage_scale) != (1, 1):
        return clip
    if (scale := survey.scale_for_stage(clip.skeleton, meshes.extent(clip.skeleton))) == 1:
        return clip
    fitted = reader.from_bytes(model.glb, clip.skeleton.space.file, scale)[0]
    return replace(conform(clip, replace(fitted, fps=clip.fps)), name=clip.name, loops=clip.loops)


def add_character(workspace: Workspace, character: str | os.PathLike[str]) -> int:
    """With every clip in its file. Returns the key of the first."""
    if not isinstance(character, str | os.PathLike):
        raise UserError(f"character cannot be {character!r}; give the path of its file")
    found = clips.load_all(path := Path(character), Overrides(life_size=True))
    if (model := found[0].skeleton.model) and not model.rigged and found[0].frames == 1:
        raise UserError(f"{path}: it has no skeleton, so it is a prop; bind it in the studio")
    warn(path, found[0].warnings)
    keys = [add(workspace, clip) for clip in found]
    return keys[0]


def add_mannequin(workspace: Workspace) -> int:
    return add(workspace, gestures.idle())


def named(workspace: Workspace, name: str, model: str | None) -> int:
    """Those of one `model` come first, since two characters' files may both have a "Walk"."""
    acts = workspace.document[CLIPS]
    own = {key: act.name for key, act in acts.items() if model and act.summary.model == model}
    every = {key: act.name for key, act in acts.items()}
    wanted = name.strip().casefold()
    for names, is_numbered in ((own, False), (own, True), (every, False)):
        for key, full in names.items():
            stem, _, number = full.rpartition(" ")
            title = (stem if is_numbered and number.isdigit() else full).casefold()
            if wanted in (title, title.split("|")[-1]):
                return key
    known = ", ".join(map(repr, (own or every).values()))
    raise UserError(f"there is no clip {name!r}; choose one of {known}, or load one")
