"""The whole application in a headset, with scripted hands behind the runtime."""

import contextlib
import math

from tools.scripted import Hands, seeded_tremor
from vrcanvas import settings
from vrcanvas.cli.app import App
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.studio.messages import Open, Perform


@contextlib.contextmanager
def in_headset(vr, hold, paths=(), windowed=False, style="ray", show=None):
    """`hold` puts the runtime's devices where the script wants them."""
    chosen = settings.read() | {"multisamples": "0", "win-size": "320 200"}
    script = None
    opening = Perform("", False) if show else Open([str(path) for path in paths])
    app = App(
        chosen,
        opening,
        project=show,
        vr=vr,
        windowed=windowed,
        clock=lambda: script.time if script else 0.0,
    )

    def drive(controls, events):
        assert not events, "in a headset, everything is done with the controllers"
        hold(controls)
        app.frame()
        assert not app.faults

    with contextlib.closing(app):
        script = Hands(app.studio, drive, style, tremor=seeded_tremor(3), fps=20)
        script.app = app
        script.head = Placement((0.0, 0.0, 1.6), space.about(space.RIGHT, math.radians(-8)))
        script.settle()
        yield script
