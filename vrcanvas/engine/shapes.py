"""Performers' morph targets, expressions and gaze as parameters. They add to what the clip does."""

import numpy as np

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import LIFE, REACTION, Parameter
from vrcanvas.document.document import Document
from vrcanvas.engine.life.records import reactions_of
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.kernels import Array


def by_kind(stage: Stage, performer: int | None) -> dict[str, list[Parameter]]:
    """Of "gaze", "expression" and "shape". Targets of one name, in several meshes, are one."""
    found: dict[str, list[Parameter]] = {}
    if performer is not None and performer in stage.performers:
        for kind, name in stage.performers[performer].act.body.face.controls:
            found.setdefault(kind, []).append(parameters.of_a_performer(performer, kind, name))
    return found


def of(stage: Stage, performer: int | None) -> list[Parameter]:
    return [parameter for group in by_kind(stage, performer).values() for parameter in group]


def all_of(document: Document, stage: Stage, performer: int) -> list[Parameter]:
    """Those of their face, and then those of their life and their reactions."""
    looks = [(LIFE, "eyes"), (LIFE, "head")]
    reactions = [(REACTION, each.name) for each in reactions_of(document, performer).values()]
    return [
        *of(stage, performer),
        *parameters.amounts_of_life(performer),
        *(parameters.of_a_performer(performer, *named) for named in (*looks, *reactions)),
    ]


def morphs(workspace: Workspace, stage: Stage) -> dict[int, Array]:
    """What the parameters add to the morphs of each performer who has any."""
    found = {
        key: np.zeros(len(known), np.float32)
        for key, performer in stage.performers.items()
        if (known := performer.act.clip.skeleton.morphs)
    }
    values = {**workspace.document.parameters, **workspace.overrides, **workspace.live}
    for address, value in values.items() if found else ():
        if value and (named := parameters.PERFORMER_ADDRESS.fullmatch(address)):
            key, control = int(named[1]), (named[2], named[3])
            controls = stage.performers[key].act.body.face.controls if key in found else {}
            if control in controls:
                columns, amounts = controls[control]
                found[key][columns] += float(value) * amounts
    return found
