"""The reference show, stage by stage; and again with ten times each count in turn.

500 curves, 10 skinned performers, a marionette, a guided character, a herd of 20, four VMC
streams, a take being recorded, and two screens. It needs a display, or Xvfb.
"""

import contextlib
import os
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import frames, osc
from benchmarks.measure import Result, has_a_display, within
from benchmarks.show import HOME, free_port, render_seldom
from tools import strings
from tools.pointing import seeded_tremor
from tools.puppetry import play
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app.loop import WORK_CLOCK, App
from vrcanvas.app.schema import SCHEMA
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.osc.vmc import MOST_SENDERS
from vrcanvas.controls.state import Controls
from vrcanvas.document import database
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Event, Open
from vrcanvas.engine.act import prepare
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CHOICES, CLIPS, PERFORMERS, RIGS
from vrcanvas.engine.screen import Screen, shared_out
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.stopwatch import WHOLE, Stopwatch
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.marionette import usual
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue, HandOver
from vrcanvas.show.records import CUES, SCREENS

RATE, BUDGET = 90, 5.0  # frames a second; milliseconds


class Counts(NamedTuple):
    """How many of each thing the reference show has."""

    curves: int = 500
    performers: int = 10
    marionettes: int = 1
    guided: int = 1
    herd: int = 20
    streams: int = 4
    screens: int = 2


def _contents(counts: Counts) -> list[Change]:
    """Streams drive the first performers, so they come first."""
    acts, keys = [prepare(clip) for clip in builtin.clips()], iter(range(100, 1000))
    names = ("streams", "performers", "marionettes", "guided", "herd")
    cast = {name: [next(keys) for _ in range(getattr(counts, name))] for name in names}
    everyone, rig = [key for group in cast.values() for key in group], rig_for(acts[0])
    changes = [CLIPS.change(key, act) for key, act in enumerate(acts, start=1)]
    changes += [CURVES.change(key, curve) for key, curve in frames.curves(counts.curves).items()]
    changes += [
        PERFORMERS.change(k, Stance(i % 12 * 1.3 - 7, i // 12 * 2.5))
        for i, k in enumerate(everyone)
    ]
    actions = [HandOver(tuple(cast["herd"]), "gait"), HandOver(tuple(cast["guided"]), "guide")]
    for key in cast["marionettes"]:
        track = ShotLane(key, "Strings", "marionette", 0)
        actions.append(HandOver((key,), "track", next(keys)))
        changes += [RIGS.change(key, rig), LANES.change(actions[-1].key, track)]
        changes.append(STRINGINGS.change(actions[-1].key, usual.strings_of(armature_for(rig))))
    tiles = [
        (i % 10 / 10, i // 10 / 10, (i % 10 + 1) / 10, (i // 10 + 1) / 10)
        for i in range(counts.screens)
    ]
    screens = shared_out([Screen("Home", str(i), 1, tile) for i, tile in enumerate(tiles)])
    return [
        *changes,
        *(SCREENS.change(next(keys), screen) for screen in screens),
        CUES.change(next(keys), Cue("1", "", tuple(actions))),
        *(CHOICES.change(key, SourceChoice(CLIP, 1 + key % 6)) for key in cast["performers"]),
    ]


def _fixed_loop() -> float:
    """Seconds for work that never changes. Its spread is the machine's own."""
    began, table = WORK_CLOCK(), {}
    for index in range(1500):
        table[index % 50] = (index, index * 0.5)
    return WORK_CLOCK() - began


def measure(counts: Counts, seconds: float, loops: list[float] | None = None) -> Stopwatch:
    """In VR, with the canvas in view, while the hands walk the marionette."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        database.create(path := Path(folder, "reference.vrcanvas"), _contents(counts), SCHEMA)
        chosen, port = settings.read() | {"win-size": "160 90", "multisamples": "0"}, free_port()
        links = [
            stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            for _ in range(counts.streams)
        ]
        now = 0.0
        app = App(chosen, Open([]), project=path, network=Network(port=port), clock=lambda: now)
        stack.callback(app.close)
        studio, bundles, sent = app.studio, osc.bundles(), 0

        def drive(controls: Controls, events: list[Event]) -> None:
            nonlocal sent, now
            now = controls.time
            while sent < controls.time * osc.RATE:
                sent += 1
                for link in links:
                    link.sendto(bundles[sent % len(bundles)], (HOME, port))
            app.rig.poll = lambda desk, time: [(controls, events)]  # type: ignore[method-assign]
            app.frame()
            if loops is not None and studio.recording:
                loops.append(_fixed_loop())
            time.sleep(0.005 * app.loading)

        def load() -> None:
            for _ in range(3):
                hands.wait(0.5)
                while app.loading:
                    hands.frame()

        hands = Hands(studio, drive, "ray", tremor=seeded_tremor(3), fps=RATE)
        render_seldom(app, frames.SOFTWARE_EVERY)
        hands.frame()
        studio.show.projecting = True
        studio.show.runner.go()
        load()
        studio.host.recording.clips.toggle()
        app.tidy()
        studio.engine.stopwatch = Stopwatch(WORK_CLOCK, None)
        play(hands, strings.walking(hands, seconds, 0.2), seconds)
        live = counts.marionettes + counts.guided + counts.herd + counts.streams
        if app.faults or len(studio.engine.stage.driven) != live or not studio.recording:
            raise AssertionError(f"{len(studio.engine.stage.driven)} of {live} were performing")
        studio.stopwatch.draw_calls = app.rig.scene.draw_calls()
        return studio.stopwatch


def _result(name: str, stopwatch: Stopwatch) -> Result:
    median, high = stopwatch.table()[WHOLE]
    result = within(name, high, BUDGET, "ms")
    more = f"median {median:.2f} ms, {stopwatch.draw_calls} draw calls a view"
    return result._replace(detail=f"{result.detail}; {more}")


def run() -> Iterator[Result]:
    if not has_a_display():
        return
    loops: list[float] = []
    stopwatch, usual_counts = measure(Counts(), 30.0, loops), Counts()
    for stage, (median, high) in stopwatch.table().items():
        print(f"  {stage:<12}{median:6.2f}{high:6.2f}", file=sys.stderr)
    spread = ", ".join(f"{seconds * 1e3:.2f}" for seconds in np.percentile(loops, (1, 50, 99)))
    print(f"  a fixed loop after each frame: {spread} ms at 1%, 50% and 99%", file=sys.stderr)
    yield _result("reference_p99", stopwatch)
    for name, count in usual_counts._asdict().items():
        more = min(10 * count, MOST_SENDERS) if name == "streams" else 10 * count
        measured = measure(usual_counts._replace(**{name: more}), 3.0)
        yield _result(f"reference_{name}_{more}", measured)._replace(target=0.0)
