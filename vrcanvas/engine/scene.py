"""What a source is given to work with."""

from typing import NamedTuple

from vrcanvas.engine.casting import Casting
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.transport import Transport
from vrcanvas.engine.workspace import Workspace


class Scene(NamedTuple):
    """The parts of the engine that every source may read."""

    workspace: Workspace  # the document, parameters and jobs
    stage: Stage
    casting: Casting
    transport: Transport
