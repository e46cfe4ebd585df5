"""The guide, which answers a pull on a limb with captured motion."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.guide import records, source

GUIDE = Instrument(
    "guide",
    source.sources,
    tools="vrcanvas.instruments.guide.tools.guide:GuideTools",
    tables=records.TABLES,
    views=records.VIEWS,
)
