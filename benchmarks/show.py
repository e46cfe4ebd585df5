"""What a show's outputs add to a frame's own work, and what a GO and the cue list cost.

All but the cue list's rows need a display.
"""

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
from typing import Any

import numpy as np

from benchmarks.measure import Result, has_a_display, within
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.bridges import network
from vrcanvas.cli import demo
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.editor.messages import NO_TICKET, Command, Open, Perform
from vrcanvas.engine.screen import Screen, shared_out
from vrcanvas.engine.stopwatch import STAGES, Stopwatch
from vrcanvas.show.cue import Cue, SetValues
from vrcanvas.show.records import CUES, SCREENS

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


def _cue_list(count: int) -> Result:
    """Laying out the Show tab at a desk, halfway through a show, with the pointer on its list."""
    player, times = Player(Header({})), list[float]()
    studio = player.studio

    def drive(*frame: Any) -> None:
        studio.host.interface.surface.is_listed = hands.target is None
        studio.engine.stopwatch = stopwatch = Stopwatch(time.thread_time)
        stopwatch.start()
        player.step(*frame)
        stopwatch.stop()
        times.append(1e3 * stopwatch.frames[0][STAGES.index("panels")])

    hands, light = Hands(studio, drive, fps=RATE), SetValues((("/light/level", 1.0),))
    hands.frame(Open([]))
    hands.settle()
    cues = (Cue(str(number), f"Scene {number}", (light,), fade=2) for number in range(1, count + 1))
    hands.project.note(*(CUES.change(hands.project.new_id(), cue) for cue in cues))
    hands.frame(Perform("", False), Command(f"/cue/{count // 2}/start", None, NO_TICKET))
    hands.wait(1.0)
    hands.point(hands.widget(f"cue:{count // 2}"))
    times.clear()
    hands.wait(5.0)
    return within(f"show_panels_{count}_cues", float(np.median(times)), 1.0, "ms")


def run() -> Iterator[Result]:
    yield from map(_cue_list, (10, 500))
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
