"""Stop on a long take: the longest frame until it is kept and saved, and what that costs."""

import contextlib
import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.measure import Result, within
from tools import puppetry
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app import pacing
from vrcanvas.app.session import Session
from vrcanvas.controls.state import Controls, Key
from vrcanvas.editor.messages import Event, Open
from vrcanvas.engine.clip_recording import CHUNK
from vrcanvas.engine.records import CHUNKS, TAKES

FPS = 90
AFTERWARDS = 8.0  # seconds of frames after the take is kept, in which it is written to disk


def _lengthen(hands: Hands, seconds: float) -> None:
    """Give the take that is being recorded this much more of the same, through its own saving."""
    tracks = hands.engine.tracks
    (recording,) = tracks.recorder.passes.values()
    last = list(hands.document[CHUNKS].values())[-1].rows[-1]
    recording.rows.clear()
    began, rows = hands.engine.transport.time, round(CHUNK * FPS)
    noise = np.random.default_rng(0)  # so that it compresses no better than a performance does
    for number in range(round(seconds / CHUNK)):
        chunk = last + noise.normal(0, 1e-3, (rows, len(last))).astype(np.float32)
        times = began + (number * rows + np.arange(rows)) / FPS
        chunk[:, :3] = np.column_stack([*np.divmod(times, 1), 0 * times])
        recording.chunks.save(chunk)
    hands.engine.transport.seek(began + seconds)


def _peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def _stop_after(minutes: int) -> list[Result]:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        session = stack.enter_context(contextlib.closing(Session(settings.read(), None, None)))
        pacing.compile_kernels()
        stack.enter_context(contextlib.closing(pacing.Collector()))
        frames: list[float] = []

        def drive(controls: Controls, events: list[Event]) -> None:
            """By the clock on the wall, which also counts any wait for another thread."""
            began = time.perf_counter()
            session.step(controls, events)
            frames.append(time.perf_counter() - began)
            time.sleep(max(1 / FPS - frames[-1], 0))

        hands = Hands(session.studio, drive, "ray", fps=FPS)
        hands.frame(Open([]))
        hands.settle(10**6)
        puppetry.add_track(hands, "Legs")
        puppetry.press_record(hands)
        puppetry.play(hands, puppetry.walking(5), 5)
        _lengthen(hands, 60 * minutes)
        puppetry.play(hands, puppetry.still, 5)

        frames.clear()
        began = time.process_time()
        hands.frame(Key("r"))
        hands.settle(10**6)
        hands.wait(AFTERWARDS)
        processor = time.process_time() - began
        (take,) = hands.document[TAKES].values()
        if take.span[1] < 60 * minutes:
            raise RuntimeError("the whole take was not kept")
    result = within(f"stop_{minutes}_minutes", max(frames) * 1e3, 11, "ms in the longest frame")
    cost = f"{processor:.1f} s of CPU over {len(frames)} frames"
    if Path("/proc/self/status").exists():
        cost += f", a peak of {_peak_megabytes():.0f} MB"
    return [
        result._replace(detail=f"{result.detail}; {cost}; {take.rows.nbytes / 1e6:.0f} MB take")
    ]


def run() -> Iterator[Result]:
    for minutes in (10, 100):
        # Each in a new process, so that the peak of memory is its own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield from pool.submit(_stop_after, minutes).result()
