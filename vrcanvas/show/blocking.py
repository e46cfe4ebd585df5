"""Puts performers and scenery where the cues say.

Nothing here is saved: the project only lends its records, and has them back at the end.
"""

from vrcanvas.document.history import Project
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.scenery import Prop
from vrcanvas.show.cue_state import CueState


def props_in(state: CueState, project: Project) -> dict[int, Prop]:
    """Those that the cues leave on stage, each on its mark."""
    props = project.owned(PROPS.name)
    if state.scenery is None:
        return props
    return {key: Prop(props[key].act, mark) for key, mark in state.scenery.items() if key in props}


def place(state: CueState, scene: Scene) -> set[int]:
    """Returns the performers who have come on stage, or been put on a new mark."""
    project, document, stage = scene.workspace.project, scene.workspace.document, scene.stage
    marks = project.owned(PERFORMERS.name)
    were_offstage, on_stage = stage.offstage, marks if state.cast is None else state.cast
    stage.offstage = frozenset(marks.keys() - on_stage.keys())
    marks |= {key: mark for key, mark in on_stage.items() if key in marks}
    moved = {key for key, mark in marks.items() if document[PERFORMERS][key] != mark}
    project.lend(*(PERFORMERS.change(key, marks[key]) for key in moved))
    props = props_in(state, project)
    for key in project.owned(PROPS.name):
        if props.get(key) != document[PROPS].get(key):
            project.lend(PROPS.change(key, props.get(key)))
    scene.casting.sync()
    return moved | (were_offstage - stage.offstage)
