"""What a show's outputs add to a frame's own work, and what a GO costs. It needs a display."""

import contextlib
import itertools
import multiprocessing
import os
import socket
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Result, has_a_display, within
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.app.schema import SCHEMA
from vrcanvas.bridges import network
from vrcanvas.cli import demo
from vrcanvas.document import database
from vrcanvas.editor.messages import NO_TICKET, Command, Perform
from vrcanvas.engine.screen import Screen, shared_out
from vrcanvas.show.records import SCREENS

HOME, RATE, FRAMES = "127.0.0.1", 90, 120  # frames a second, and after each GO
DRAWN = 50  # with software rendering, one frame in so many


def _browse(address: str) -> None:
    """As the page does, for two minutes at most."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1000):
        for path in ("state", "preview"):
            opener.open(address.replace("/?", f"/{path}?"), timeout=5).read()
        time.sleep(0.12)


def free_port() -> int:
    with socket.create_server((HOME, 0)) as link:
        return int(link.getsockname()[1])


def render_seldom(app: App, every: int) -> None:
    """If it is done in software, which takes a hundred times longer than what is measured."""
    graphics, frames = app.rig.graphics, itertools.count()
    assert graphics

    def render() -> None:
        if next(frames) % every == 0 or not graphics.is_software:
            graphics.engine.render_frame()
        graphics.tidy()

    graphics.render = render  # type: ignore[method-assign]


def _play(folder: Path, outputs: bool) -> tuple[list[float], list[float]]:
    """The work of every frame of the demo, and of those with a GO, in milliseconds."""
    pair = [Screen("Home", str(i), 1, (i / 4, 0, i / 4 + 0.25, 0.2)) for i in range(2)]
    contents = [change for change in demo.contents() if change.table != "screens"]
    contents += [
        SCREENS.change(900 + i, screen) for i, screen in enumerate(shared_out(pair)) if outputs
    ]
    database.create(path := folder / f"{outputs}.vrcanvas", contents, SCHEMA)
    chosen, frames = settings.read() | {"win-size": "160 90", "multisamples": "0"}, [0]
    with contextlib.ExitStack() as stack:
        dome = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        dome.bind((HOME, 0))
        flags = {"web": str(free_port()), "volume-to": f"osc://{HOME}:{dome.getsockname()[1]}"}
        wanted = network.parse(chosen, {"osc-port": "off"} | (flags if outputs else {}))
        app = App(
            chosen, Perform("", False), project=path, network=wanted, clock=lambda: frames[0] / RATE
        )
        stack.callback(app.close)
        if outputs:
            client = multiprocessing.get_context("spawn").Process(
                target=_browse, args=(app.outputs.address,)
            )
            client.start()
            stack.callback(client.terminate)
        render_seldom(app, DRAWN)

        def frame() -> float:
            frames[0] += 1
            app.frame()
            time.sleep(0.008)
            return 1e3 * sum(app.studio.stopwatch.frames[-1])

        while frames[0] < 3 * RATE or app.studio.workspace.busy:
            frame()
        app.tidy()
        work: list[float] = []
        for cue in app.studio.show.runner.conductor.cues:
            app.session.events.append(Command(f"/cue/{cue.number}/start", None, NO_TICKET))
            work += [frame() for _ in range(FRAMES)]
        assert not app.faults
    return work, work[::FRAMES]


def run() -> Iterator[Result]:
    if not has_a_display():
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        (bare, _), (work, goes) = (_play(Path(folder), outputs) for outputs in (False, True))
    result = within("show_outputs_add", float(np.mean(work) - np.mean(bare)), 1.5, "ms")
    spread = [
        f"{np.median(timings):.2f} and {np.percentile(timings, 99):.2f}" for timings in (work, bare)
    ]
    yield result._replace(detail=f"{result.detail}; median and p99 {' ms, against '.join(spread)}")
    result = within("show_slowest_go", max(goes), round(1000 / RATE, 1), "ms")
    yield result._replace(detail=f"{result.detail}; each {np.round(goes, 1).tolist()}")
