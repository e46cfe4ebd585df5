"""The instruments that a studio has: ours, and any that other packages offer."""

import functools
from importlib import metadata

from vrcanvas.engine.instrument import Instrument, MakeSources
from vrcanvas.instruments.canvas.instrument import CANVAS
from vrcanvas.instruments.gait.instrument import GAIT
from vrcanvas.instruments.guide.instrument import GUIDE
from vrcanvas.instruments.marionette.instrument import MARIONETTE
from vrcanvas.instruments.puppet.instrument import PUPPET
from vrcanvas.instruments.sketch.instrument import SKETCH

BUILT_IN = (CANVAS, PUPPET, MARIONETTE, GUIDE, SKETCH, GAIT)
ENTRY_POINTS = "vrcanvas.instruments"


@functools.cache
def installed() -> tuple[Instrument, ...]:
    return (*BUILT_IN, *(entry.load() for entry in metadata.entry_points(group=ENTRY_POINTS)))


def sources() -> dict[str, MakeSources]:
    """What an engine needs of them."""
    return {instrument.name: instrument.sources for instrument in installed()}
