"""The whole application, with scripted hands behind a headset's runtime, or in its place."""

import contextlib
import math
import time

from tests.support import osc
from tools.pointing import seeded_tremor
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.bridges.network import Network
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.messages import Open, Perform

# Forces on an Index's grip, in turn, and whether it then holds. Resting fingers must not.
INDEX_GRIP = [(0.05, False), (0.2, False), (0.4, True), (0.15, True), (0.05, False)]


@contextlib.contextmanager
def in_headset(vr, hold, paths=(), windowed=False, style="ray", show=None, ports=False):
    """`hold` puts the runtime's devices where the script wants them. It may be None."""
    chosen = settings.read() | {"multisamples": "0", "win-size": "320 200"}
    script = None
    network = Network(port=osc.free_port(), web_port=osc.free_port()) if ports else None
    app = App(
        chosen,
        Perform("", False) if show else Open([str(path) for path in paths]),
        project=show,
        network=network,
        vr=vr,
        windowed=windowed,
        clock=lambda: script.time if script else 0.0,
    )

    def drive(controls, events):
        if hold:
            assert not events, "in a headset, everything is done with the controllers"
            hold(controls)
        else:
            app.rig.poll = lambda *_: [(controls, events)]
        time.sleep(0.01 * app.studio.workspace.busy)
        app.frame()
        assert not app.faults

    with contextlib.closing(app):
        tremor = None if style == "mouse" else seeded_tremor(3)
        script = Hands(app.studio, drive, style, tremor=tremor, fps=20)
        script.app, script.network = app, network
        script.head = Placement((0.0, 0.0, 1.6), space.about(space.RIGHT, math.radians(-8)))
        script.settle()
        yield script


@contextlib.contextmanager
def undrawn(app):
    """Frames go on, with their input, but nothing is drawn: in software that takes longest."""
    graphics, paused = app.rig.graphics, []
    render = graphics.render

    def render_nothing():
        """In each frame, as a view may switch its own buffer on again."""
        for output in graphics.engine.windows:
            # A headset's context must stay the current one.
            is_needed = app.rig.headset and not output.name.endswith(("eye", "shadows"))
            if output.is_active() and not is_needed:
                output.set_active(False)
                paused.append(output)
        render()

    graphics.render = render_nothing
    yield
    del graphics.render
    for output in paused:
        output.set_active(True)
