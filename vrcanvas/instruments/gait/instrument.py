"""The gait, which shapes a quadruped, and tunes its walk, trot and gallop."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.gait import records, source

GAIT = Instrument(
    "gait",
    source.sources,
    tools="vrcanvas.instruments.gait.tools.gait:GaitTools",
    tables=records.TABLES,
    views=records.VIEWS,
)
