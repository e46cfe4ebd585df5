"""A hand's delay, a full mix in the frame budget, and the memory of an hour-long take."""

import contextlib
import gc
import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, within
from tools import puppetry
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app.session import Session
from vrcanvas.controls.state import Controls
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Event, Open
from vrcanvas.editor.ui import fonts
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CHUNKS, CLIPS, PERFORMERS
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance

LAYERS = ("Legs", "Spine", "Arms", "Head", "Hands", "Glove puppet", "Follow-through", "Arms")
HOUR = 3600
SETTLING = 30  # seconds of a take that are not counted
PLAYED = 150  # seconds of that hour, as memory grows evenly and each frame is a whole studio's
OVERHEAD = 1.1  # what holding samples in chunks may add to them


def _performers() -> list[Change]:
    changes = [CLIPS.change(1, prepare(builtin.clips()[0]))]
    return changes + [PERFORMERS.change(10 + i, Stance(i - 1.5, 0)) for i in range(4)]


def _lay_down(hands: Hands) -> None:
    """This is not measured, so it is done in few frames. A take costs the same at any rate."""
    fps, hands.fps = hands.fps, 15
    for _ in range(4):
        for name in LAYERS:
            puppetry.add_track(hands, name)
            puppetry.record(hands, puppetry.walking(3), 3)
        hands.click("next-performer")
    hands.fps = fps


def _watch(hands: Hands) -> None:
    puppetry.play(hands, puppetry.still, 30)


def _overdub(hands: Hands) -> None:
    """The legs again, which is the dearest layer, under the other 31 and with the monitor on."""
    hands.reach("track:Legs")
    hands.click("arm:Legs")
    puppetry.record(hands, puppetry.walking(30), 30)
    if len(hands.engine.tracks.mixer.heard) != 32:
        raise RuntimeError("the layers were not all played")


def _resident() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def _walk(hands: Hands, seconds: int) -> None:
    """The clock's texts fill bounded caches in a few minutes, which would look like growth."""
    for _ in range(seconds // 5):
        puppetry.play(hands, puppetry.walking(5), 5)
        fonts._width.cache_clear()
        fonts._fitted.cache_clear()


def _alone() -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        session = stack.enter_context(contextlib.closing(Session(settings.read(), None, None)))

        def drive(controls: Controls, events: list[Event]) -> None:
            """Frames run flat out here, so they give a job time to finish."""
            session.step(controls, events)
            if session.studio.workspace.busy:
                time.sleep(0.01)

        hands = Hands(session.studio, drive, "ray", fps=90)
        hands.frame(Open([]))
        hands.settle(10**6)
        puppetry.add_track(hands, "Legs")
        puppetry.play(hands, puppetry.still, 0.5)
        before, delay = hands.seen.poses.bones, 0
        while delay < 90 and np.allclose(hands.seen.poses.bones, before, atol=0.01):
            puppetry.play(hands, lambda *_: ((30, 0, 0), (0, 0, 0)), 1e-3)
            delay += 1
        yield within("puppet_delay", delay, 1, "steps, counting the one in which the hand moves")

        if Path("/proc/self/statm").exists():
            puppetry.press_record(hands)
            _walk(hands, SETTLING)
            chunks, began = hands.document[CHUNKS], _resident()
            early = sum(chunk.rows.nbytes for chunk in chunks.values())
            _walk(hands, PLAYED)
            an_hour = HOUR / PLAYED / 1e6  # megabytes then, for each byte now
            samples = an_hour * (sum(chunk.rows.nbytes for chunk in chunks.values()) - early)
            grown = an_hour * (_resident() - began)
            result = within("take_memory", grown, round(OVERHEAD * samples, 1), "MB an hour")
            detail = f"{result.detail}; its samples are {samples:.1f} MB; from {PLAYED} s"
            yield result._replace(detail=detail)


def _listed() -> list[Result]:
    return list(_alone())


def run() -> Iterator[Result]:
    # In a new process, or memory that other benchmarks have freed would hide the take's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield from pool.submit(_listed).result()
    yield from frames.measure("layers", _performers(), _watch, before=_lay_down)
    yield from frames.measure("overdub", _performers(), _overdub, before=_lay_down)
