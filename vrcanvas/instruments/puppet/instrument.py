"""The puppet, which plays limbs and a face with two hands."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.puppet import parameters

PUPPET = Instrument(
    "puppet",
    "vrcanvas.instruments.puppet",
    sources="source:sources",
    tools="tools.puppet:PuppetTools",
    player="tools.player:PuppetPlayer",
    tables="records:TABLES",
    public_parameters=parameters.PUBLIC,
    private_parameters=parameters.PRIVATE,
    warm_up="warm_up:run_kernels",
)
