"""The marionette, which works a physical puppet by bar and strings."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.marionette import parameters

MARIONETTE = Instrument(
    "marionette",
    "vrcanvas.instruments.marionette",
    sources="source:sources",
    tools="tools.marionette:MarionetteTools",
    player="tools.player:MarionettePlayer",
    tables="records:TABLES",
    public_parameters=parameters.PUBLIC,
    warm_up="warm_up:run_kernels",
    warms_up_late=True,  # MuJoCo is slow to load
)
