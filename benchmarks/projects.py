"""A project of 2,500 clips: opening it beside one of 50, browsing its library, and exporting."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmarks.measure import Result, versus, within
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app import deliveries, processes
from vrcanvas.app.pacing import Collector
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.session import Session
from vrcanvas.app.thumbnail_maker import ThumbnailMaker
from vrcanvas.controls.state import Controls, Scroll
from vrcanvas.document import database
from vrcanvas.editor.messages import Event, Open
from vrcanvas.engine.act import prepare
from vrcanvas.engine.delivery import Options
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.jobs import Lane
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance

FEW, MANY = 50, 2500
STEPS = 10
ROUNDS = 3


def _write(path: Path, count: int) -> None:
    acts = [prepare(clip) for clip in builtin.clips()]
    changes = [PERFORMERS.change(count + 1, Stance())]
    for key in range(1, count + 1):
        act = acts[key % len(acts)]
        changes.append(CLIPS.change(key, replace(act, clip=replace(act.clip, name=f"clip {key}"))))
    database.create(path, changes, SCHEMA)


def _opening_seconds(path: Path) -> float:
    began = time.perf_counter()
    session = Session(settings.read(), path, None, pool=processes.Pool())
    with contextlib.closing(session):
        for step in range(STEPS):
            session.step(Controls(step / 60), [] if step else [Open([])])
        assert session.studio.frame.performers, "nobody is on stage"
        return time.perf_counter() - began


def _first_opening_seconds(path: Path) -> float:
    """In a new process, as `vrcanvas PROJECT` opens one. Imports are not counted."""
    pool = processes.Pool()
    try:
        return pool.submit(_opening_seconds, path).result()
    finally:
        pool.shutdown()


def _first_use_seconds(path: Path) -> float:
    """The mean over the library, of what a frame pays to play a clip for the first time."""
    acts = database.load(path, SCHEMA, on_demand=True).document[CLIPS].values()
    began = time.perf_counter()
    bodies = [act.body for act in acts]
    return (time.perf_counter() - began) / len(bodies)


def _export_milliseconds(path: Path) -> tuple[float, float]:
    """What a frame pays to begin an export of the stage, and the longest step until it ends."""
    session = Session(settings.read(), path, None)
    with contextlib.closing(session), contextlib.closing(Collector()):
        studio, workspace, steps = session.studio, session.studio.workspace, list[float]()

        def step_until_idle() -> None:
            while len(steps) < STEPS or workspace.busy:
                began = time.perf_counter()
                session.step(Controls(workspace.time + 1 / 60), [])
                steps.append(time.perf_counter() - began)
                time.sleep(1 / 60)

        step_until_idle()
        steps.clear()
        began = time.perf_counter()
        save = deliveries.stage_writer(studio.engine, studio.show, None)
        workspace.start(save, path.with_suffix(".glb"), Options(), then=len, lane=Lane.EXPORT)
        beginning = time.perf_counter() - began
        step_until_idle()
        assert path.with_suffix(".glb").exists(), "the export failed"
        return beginning * 1e3, max(steps) * 1e3


def _browsing_milliseconds(path: Path) -> tuple[float, float]:
    """The longest step's own work as the library is scrolled to its end; and searched and sorted.

    Its pictures are being made meanwhile.
    """
    session, maker, steps = Session(settings.read(), path, None), ThumbnailMaker(), list[float]()
    studio = session.studio

    def drive(controls: Controls, events: list[Event]) -> None:
        began = time.thread_time()
        session.step(controls, events)
        maker.update(studio.host.palette.thumbnails)
        steps.append(time.thread_time() - began)
        time.sleep(1 / 240)

    with contextlib.closing(session), contextlib.closing(maker), contextlib.closing(Collector()):
        hands = Hands(studio, drive, fps=60)
        hands.frame(Open([]))
        hands.settle()
        hands.point(hands.widget("clip:clip 5"))
        steps.clear()
        while not hands.showing(f"clip:clip {MANY}"):
            hands.frame(Scroll(-2))
        scrolling = max(steps)
        steps.clear()
        for name in ("sort:name", "sort:length", "group:file", "library-search"):
            hands.click(name)
        hands.type("clip 12")
        hands.wait(0.1)
        assert {"12" in card.text for card in hands.shown("card")} == {True}, "the search failed"
        return scrolling * 1e3, max(steps) * 1e3


def run() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder),
    ):
        small, large = Path(folder, "small.vrcanvas"), Path(folder, "large.vrcanvas")
        _write(small, FEW)
        _write(large, MANY)
        rounds = [list(map(_first_opening_seconds, (small, large))) for _ in range(ROUNDS)]
        few, many = map(min, zip(*rounds, strict=True))
        yield versus("start_2500_clips", many, few, 1 / 3)
        # With the kernels loaded, beside the time that 50 take if all are prepared at once.
        first_use = min(_first_use_seconds(small) for _ in range(ROUNDS))
        again = min(_opening_seconds(large) for _ in range(ROUNDS))
        yield versus("open_2500_clips", again, FEW * first_use, 1 / 3)
        yield within("clip_first_use", first_use * 1e3, 1e3 / 60, "ms")
        scrolling, searching = _browsing_milliseconds(large)
        yield within("library_scrolling_2500_clips", scrolling, 1e3 / 90, "ms")
        yield within("library_searching_2500_clips", searching, 1e3 / 90, "ms")
        beginning, longest = _export_milliseconds(large)
        yield within("export_beginning_2500_clips", beginning, 1, "ms")
        yield within("export_longest_step_2500_clips", longest, 1e3 / 60, "ms")
