"""The marionette, which works a physical puppet by bar and strings."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.marionette import records, source

MARIONETTE = Instrument(
    "marionette",
    source.sources,
    tools="vrcanvas.instruments.marionette.tools.marionette:MarionetteTools",
    tables=records.TABLES,
)
