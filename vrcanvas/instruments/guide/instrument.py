"""The guide, which answers a pull on a limb with captured motion."""

from vrcanvas.engine.instrument import Instrument
from vrcanvas.instruments.guide import parameters

GUIDE = Instrument(
    "guide",
    "vrcanvas.instruments.guide",
    sources="source:sources",
    tools="tools.guide:GuideTools",
    tables="records:TABLES",
    views="records:VIEWS",
    public_parameters=parameters.PUBLIC,
    private_parameters=parameters.PRIVATE,
    warm_up="warm_up:run_kernels",
)
