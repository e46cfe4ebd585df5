"""The sketch, which animates a character from arrows drawn on it."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.sketch import parameters

SKETCH = Instrument(
    "sketch",
    "vrcanvas.instruments.sketch",
    sources="source:sources",
    tools="tools.sketch:SketchTools",
    tables="records:TABLES",
    private_parameters=parameters.PRIVATE,
    warm_up="warm_up:run_kernels",
)
