"""Puts a gait that was designed on the operator's page on the stage."""

import json

from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import MALFORMED, UserError
from vrcanvas.instruments.gait import library, operations
from vrcanvas.instruments.gait.design import short
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.shape import PRESETS


def apply(workspace: Workspace, stage: Stage, animals: list[int], design: str) -> str:
    """All of it or none. `design` is JSON with a shape and values. Returns what happened."""
    try:
        fields = json.loads(design)
        shape = library.shape_from(fields["shape"])
        values = {
            parameter.address: parameter.parse(
                str(fields["values"][short(parameter)]), parameter.label
            )
            for parameter in DESIGN
        }
    except MALFORMED as error:  # which a value that is out of range is too
        raise UserError(f"That design cannot be used: {error}.") from None
    preset = PRESETS.get(shape.name)
    if preset and library.shape_table(preset) == library.shape_table(shape):
        shape = preset  # whose body may be made already

    performer = stage.lead
    if animals and performer not in animals:
        performer = min(animals)
    if performer is None:
        raise UserError("Nobody is on the stage.")
    operations.give_shape(workspace.project, performer, shape)
    for parameter in DESIGN:
        workspace.override(parameter, values[parameter.address])
    who = f"Performer {stage.number(performer)}"
    if performer in animals:
        return f"{who} now has this gait and the shape “{shape.name}”."
    return f"{who} will have this gait and the shape “{shape.name}” once handed to the gait."
