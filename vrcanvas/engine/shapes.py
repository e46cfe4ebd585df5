"""Performers' morph targets as parameters. They add to whatever the clip does with them."""

import numpy as np

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Parameter
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.kernels import Array


def of(stage: Stage, performer: int | None) -> list[Parameter]:
    """Targets of one name, in several meshes, are one parameter."""
    if performer is None or performer not in stage.performers:
        return []
    known = stage.performers[performer].act.clip.skeleton.morphs
    names = dict.fromkeys(morph.name for morph in known if morph.kind == "shape")
    return [parameters.shape(performer, name) for name in names]


def morphs(workspace: Workspace, stage: Stage) -> dict[int, Array]:
    found = {}
    for key, performer in stage.performers.items():
        if known := performer.act.clip.skeleton.morphs:
            values, prefix = (
                {**workspace.document.parameters, **workspace.overrides, **workspace.live},
                parameters.shape(key, "").address,
            )
            found[key] = np.array(
                [values.get(prefix + morph.name, 0.0) for morph in known], np.float32
            )
    return found
