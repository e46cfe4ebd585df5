"""The sketch, which animates a character from arrows drawn on it."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.sketch import records, source

SKETCH = Instrument(
    "sketch",
    source.sources,
    tools="vrcanvas.instruments.sketch.tools.sketch:SketchTools",
    tables=records.TABLES,
)
