"""The canvas, which draws motions as curves, and joins them into graphs."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.canvas import parameters

CANVAS = Instrument(
    "canvas",
    "vrcanvas.instruments.canvas",
    sources="source:sources",
    tools="tools.canvas:CanvasTools",
    tables="records:TABLES",
    views="records:VIEWS",
    public_parameters=parameters.PUBLIC,
    private_parameters=parameters.PRIVATE,
    warm_up="warm_up:run_kernels",
)
