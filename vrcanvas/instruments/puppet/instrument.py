"""The puppet, which plays limbs and a face with two hands."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.puppet import records, source

PUPPET = Instrument(
    "puppet",
    source.sources,
    tools="vrcanvas.instruments.puppet.tools.puppet:PuppetTools",
    tables=records.TABLES,
)
