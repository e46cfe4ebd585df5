"""The canvas, which draws motions as curves, and joins them into graphs."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.canvas import records, source

CANVAS = Instrument(
    "canvas",
    source.sources,
    tools="vrcanvas.instruments.canvas.tools.canvas:CanvasTools",
    tables=records.TABLES,
    views=records.VIEWS,
)
