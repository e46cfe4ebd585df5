"""What the panels cost a frame: laying them out, and handing their triangles to Panda3D."""

import contextlib
import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.measure import Result, within
from tools.pointing import OnPanel, seeded_tremor
from tools.scripted import Hands, canvas_job
from vrcanvas import settings
from vrcanvas.app import pacing
from vrcanvas.app.overlay import OverlayMaker, panels_picture
from vrcanvas.app.player import Player
from vrcanvas.devices.recording import Header
from vrcanvas.editor import arrangement
from vrcanvas.editor.messages import Open
from vrcanvas.engine.stopwatch import STAGES, Stopwatch
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.scene import RoomView

BUDGET, RATE, FRAMES = 1.0, 90, 900  # milliseconds; frames a second; frames of each row
PANELS = (
    arrangement.BOARD,
    arrangement.LIBRARY,
    arrangement.SCENE,
    arrangement.INSPECTOR,
    arrangement.TIMELINE,
    arrangement.MONITOR,
    arrangement.VERSIONS,
    arrangement.ACTIVITY,
)


class _Bench:
    """A studio with a canvas in use and three performers, whose panels' time is taken."""

    def __init__(self, style: str, graphics: Graphics) -> None:
        self._player, self._graphics = Player(Header({})), graphics
        self._scene, self._overlays = RoomView(graphics), OverlayMaker()
        self._times: list[float] | None = None
        tremor = None if style == "mouse" else seeded_tremor(1)
        self.hands = hands = Hands(self._player.studio, self._drive, style, tremor=tremor)
        hands.frame(Open([]))
        canvas_job(hands)
        for button in ("add-performer", "add-performer", "draw"):
            hands.click(button)
        hands.tap(hands.on_curve(min(hands.canvas.easel.graph.curves), 0.6))
        hands.fps = RATE

    def _drive(self, *frame: Any) -> None:
        studio = self._player.studio
        studio.host.interface.surface.is_listed = self._times is None
        studio.engine.stopwatch = stopwatch = Stopwatch(time.thread_time)
        stopwatch.start()
        self._player.step(*frame)
        stopwatch.stop()
        if self._times is None:
            return
        began = time.thread_time()
        panels_picture(studio.host)
        seconds = time.thread_time() - began
        overlay = self._overlays.make(studio.host, studio.frame)
        began = time.thread_time()
        self._scene.panels.update(studio.frame, studio.wardrobe, overlay)
        seconds += time.thread_time() - began
        self._times.append(1e3 * (seconds + stopwatch.frames[0][STAGES.index("panels")]))
        self._graphics.tidy()

    def show(self, names: tuple[str, ...]) -> None:
        layouts = self.hands.around.arrangement
        for name in PANELS:
            (layouts.open if name in names else layouts.close)(name)
        self.hands.wait(1.0)
        self.hands.settle()

    def times(self, over: str | None) -> list[float]:
        """Milliseconds in each frame, while the pointer circles on a widget or is away."""
        hands = self.hands
        x, y = hands.widget(over) if over else (0.0, 0.0)
        times: list[float] = []
        self._times = times
        for frame in range(FRAMES):
            hands.target = OnPanel(x + 8 * math.sin(frame / 9), y) if over else None
            hands.frame()
        self._times = None
        return times[RATE:]


def _row(name: str, times: list[float], used: float) -> Result:
    result, (median, high) = within(name, used, BUDGET, "ms"), np.percentile(times, (50, 99))
    more = f"mean {np.mean(times):.2f}, median {median:.2f}, 99% {high:.2f}"
    return result._replace(detail=f"{result.detail}; {more}")


def run() -> Iterator[Result]:
    pacing.compile_kernels()
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        for shell, style in (("docked", "mouse"), ("floating", "ray")):
            bench = _Bench(style, graphics)
            bench.show(PANELS)
            touched, untouched = bench.times("loop"), bench.times(None)
            yield _row(f"panels_{shell}", touched, float(np.median(touched)))
            yield _row(f"panels_{shell}_away", untouched, float(np.mean(untouched)))
            bench.show(())
            bars = bench.times("undo")
            yield _row(f"panels_{shell}_closed", bars, float(np.median(bars)))
