"""The gait, which shapes a quadruped, and tunes its walk, trot and gallop."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.gait import parameters

GAIT = Instrument(
    "gait",
    "vrcanvas.instruments.gait",
    sources="source:sources",
    tools="tools.gait:GaitTools",
    tables="records:TABLES",
    views="records:VIEWS",
    public_parameters=parameters.PUBLIC,
    private_parameters=parameters.PRIVATE,
    warm_up="warm_up:run_kernels",
)
