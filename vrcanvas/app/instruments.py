"""The instruments that a studio has: ours, and any that other packages offer."""

from importlib import metadata

from vrcanvas.controls import voice
from vrcanvas.controls.registry import Registry
from vrcanvas.engine.instrument import Instrument
from vrcanvas.errors import UserError, reason
from vrcanvas.instruments.canvas.instrument import CANVAS
from vrcanvas.instruments.gait.instrument import GAIT
from vrcanvas.instruments.guide.instrument import GUIDE
from vrcanvas.instruments.marionette.instrument import MARIONETTE
from vrcanvas.instruments.puppet.instrument import PUPPET
from vrcanvas.instruments.sketch.instrument import SKETCH

BUILT_IN = (CANVAS, PUPPET, MARIONETTE, GUIDE, SKETCH, GAIT)
ENTRY_POINTS = "vrcanvas.instruments"


def _offered(entry: metadata.EntryPoint) -> Instrument:
    try:
        return entry.load()
    except (ImportError, AttributeError) as error:
        problem = f"the instrument {entry.name} ({entry.value}) cannot be loaded ({reason(error)})"
        raise UserError(f"{problem}; mend or uninstall its package") from error


INSTALLED = (*BUILT_IN, *map(_offered, metadata.entry_points(group=ENTRY_POINTS)))
_PUBLIC = (parameter for instrument in INSTALLED for parameter in instrument.public_parameters)
_PRIVATE = (parameter for instrument in INSTALLED for parameter in instrument.private_parameters)
PARAMETERS = Registry((voice.MUTE, voice.SPEAKER, *_PUBLIC), (voice.DELAY, *_PRIVATE))
