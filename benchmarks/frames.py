"""The frame budget, in a live studio with its worker, its project file and its scene.

A frame's own work is the frame thread's CPU time outside `render_frame`.
"""

import contextlib
import gc
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import Result, within
from tools.pointing import seeded_tremor
from tools.scripted import Hands, on_sheet, wavy
from vrcanvas import settings
from vrcanvas.app import pacing
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.session import Session
from vrcanvas.bridges.network import Network
from vrcanvas.controls.state import Controls
from vrcanvas.document import database
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Event
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.instruments.canvas.curve import Curve, smoothed
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance
from vrcanvas.render.cameras import DeskView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.scene import RoomView

FIRST_CURVE = 1000
EYE = (2064, 2208)  # pixels
# Software rendering takes a hundred times longer than what is measured, so there is little of it.
SOFTWARE_EYE, SOFTWARE_EVERY = (160, 90), 60


def curves(count: int) -> dict[int, Curve]:
    """Chains of five joined curves, in rows under a clear strip at the top of the sheet."""
    made = {}
    for index in range(count):
        row, column = divmod(index, 25)
        x, y = 40 + column * 150 + column // 5 * 60, 260 + row * 70
        points = smoothed(np.array(wavy((x, y), (x + 150, y), 18)))
        key = FIRST_CURVE + 2 * index
        made[key] = Curve(1 + index % 6, points, key - 2 if column % 5 else key - 1, key)
    return made


def crowded() -> list[Change]:
    """500 curves and 10 characters."""
    changes = [CLIPS.change(i, prepare(clip)) for i, clip in enumerate(builtin.clips()[:6], 1)]
    changes += [PERFORMERS.change(10 + i, Stance(i % 5 - 2, i // 5)) for i in range(10)]
    return changes + [CURVES.change(key, curve) for key, curve in curves(500).items()]


def editing(hands: Hands) -> None:
    """Scrub, select across joins, draw, undo, zoom and browse, playing and recording throughout."""
    hands.click("record")
    for _ in range(5):
        hands.glide(hands.along(FIRST_CURVE, 0.1, 0.7, 60))
        chain = [hands.along(FIRST_CURVE + 2 * i, 0.25, 0.75, 30) for i in range(3)]
        hands.drag([spot for spots in chain for spot in spots])
        hands.wait(1.0)
        hands.draw("run", wavy(on_sheet(0.1, 0.2), on_sheet(0.8, 0.2), points=90))
        hands.click("undo")
        hands.point(on_sheet(0.5, 0.05))
        hands.scroll(-8)
        hands.wait(0.5)
        hands.scroll(8)
    hands.click("record")


class Meter:
    """The seconds that each frame took."""

    def __init__(self) -> None:
        self.card = ""  # the graphics card, unless rendering was by software
        self.work: list[float] = []
        self.rendering: list[float] = []
        self.pauses = [0.0]
        self.calls = 0
        self._began = 0.0

    def collecting(self, phase: str, _: object) -> None:
        if phase == "stop":
            self.pauses.append(time.thread_time() - self._began)
        self._began = time.thread_time()


def metered(
    contents: list[Change],
    script: Callable[[Hands], None],
    network: Network | None = None,
    gear: Callable[[float], None] = lambda _: None,
    before: Callable[[Hands], None] = lambda _: None,
) -> Meter:
    """`gear` is called before each frame with its time, to send what would have arrived.

    What is done `before` is not measured.
    """
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        database.create(Path(folder, "crowded.vrcanvas"), contents, SCHEMA)
        chosen, meter = settings.read() | {"gl-finish": "true"}, Meter()
        session = Session(chosen, Path(folder, "crowded.vrcanvas"), None, network)
        stack.callback(session.close)
        graphics = stack.enter_context(contextlib.closing(Graphics(chosen, windowed=False)))
        pacing.compile_kernels()
        scene, overlays, studio = RoomView(graphics), OverlayMaker(), session.studio
        size, every = (SOFTWARE_EYE, SOFTWARE_EVERY) if graphics.is_software else (EYE, 1)
        eyes = [DeskView(graphics.colour_buffer("eye", size)[0], scene) for _ in range(2)]
        collector = stack.enter_context(contextlib.closing(pacing.Collector()))

        def drive(controls: Controls, events: list[Event]) -> None:
            gear(controls.time)
            began = time.thread_time()
            session.step(controls, events)
            overlay = overlays.make(studio.host, studio.frame)
            scene.update(studio.frame, studio.wardrobe, overlay)
            for eye in eyes:
                eye.update(overlay.viewpoint)
            collector.tidy(controls.time, studio.quiet)
            graphics.tidy()
            meter.work.append(time.thread_time() - began)
            if len(meter.work) % every == 0:
                began = time.perf_counter()
                graphics.engine.render_frame()
                meter.rendering.append(time.perf_counter() - began)
            if len(meter.work) % 20 == 0:
                meter.calls = max(meter.calls, scene.draw_calls())

        hands = Hands(studio, drive, "ray", tremor=seeded_tremor(3), fps=90)
        hands.settle(10**5)
        hands.wait(3.0)  # a project this size takes a second or two to appear
        before(hands)
        meter = Meter()
        gc.callbacks.append(meter.collecting)
        stack.callback(gc.callbacks.remove, meter.collecting)
        script(hands)
        meter.card = "" if graphics.is_software else graphics.describe()["renderer"]
    return meter


def measure(name: str, *scene: Any, **options: Any) -> Iterator[Result]:
    """The rows of what `metered` is given."""
    meter = metered(*scene, **options)
    middle, high = np.percentile(meter.work, (50, 99)) * 1e3
    result = within(f"{name}_work_p99", high, 3, "ms")
    spread = f"median {middle:.2f} ms, longest {max(meter.work) * 1e3:.1f} ms"
    yield result._replace(detail=f"{result.detail}; {spread}, {len(meter.work)} frames")
    yield within(f"{name}_draw_calls", meter.calls, 100, "calls a view")
    yield within(f"{name}_gc_pause", max(meter.pauses) * 1e3, 2, "ms")
    if meter.card:
        whole = np.percentile(np.add(meter.work, meter.rendering), (50, 99)) * 1e3
        result = within(f"{name}_stereo_p99", whole[1], round(1000 / 90, 1), "ms")
        yield result._replace(detail=f"{result.detail}; median {whole[0]:.2f} ms on {meter.card}")


def run() -> Iterator[Result]:
    yield from measure("frame", crowded(), editing)
