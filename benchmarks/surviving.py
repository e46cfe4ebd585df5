"""Kill and suspend a show's processes at random, during cues and overdubs.

python -m benchmarks.surviving [--kills 100] [--seed 0]

It needs a display, and POSIX signals. Mesa is told to draw nothing: in software, drawing would
take every core, and hide what is measured.
"""

import argparse
import contextlib
import math
import multiprocessing
import os
import random
import signal
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pythonosc.osc_message import OscMessage

from benchmarks.measure import Result, has_a_display, within
from tools import running_show
from tools.running_show import HOME, RunningShow, soon
from tools.scripted import Hands
from vrcanvas.app import engine_keeper, views
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.packing import PartPacker
from vrcanvas.app.pipe_end import PipeEnd
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.views import StageView
from vrcanvas.cli import demo
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.document.document import Document
from vrcanvas.editor.messages import NO_TICKET, Command, Opened, Perform
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS, RIGS, TAKES
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.puppet import library, links
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue, Overdub, PlayClip, Send
from vrcanvas.show.records import CUES, SCREENS

KILLS = 100
ENGINE, SEAT, SCREEN_NAMES = "Engine", "Seat", ("Left", "Right")
PERFORMER, TRACK = 3, 4
FOLLOW, OVERDUB = 0.4, 2.0  # seconds from a cue to its follower, and of an overdub
UNSAVED = 0.6  # seconds of a take that can die with its engine; a younger one has nothing to keep
CALM = 5.0  # seconds with no kill, for comparison
SETTLE = 0.3  # seconds in which the page hears of every process again
FRAME = 1000 / 60  # milliseconds


def _is_overdub(round_number: int) -> bool:
    return round_number % 3 == 2


def _write_project(path: Path, rounds: int, desk: str) -> None:
    """Each round has a cue that GO fires, and one that follows it. Both report to `desk`."""
    acts = [prepare(clip) for clip in builtin.clips()[:2]]
    wiring = links.from_table(library.read()["mappings"][0])
    contents = [CLIPS.change(key, act) for key, act in enumerate(acts, 1)]
    contents += [
        PERFORMERS.change(PERFORMER, Stance()),
        RIGS.change(PERFORMER, rig_for(acts[0])),
        LANES.change(TRACK, ShotLane(PERFORMER, wiring.name, "puppet", 0)),
        WIRINGS.change(TRACK, wiring),
    ]
    for index, name in enumerate(SCREEN_NAMES):
        area = (index / 5, 0, (index + 1) / 5, 0.2)
        contents.append(SCREENS.change(10 + index, Screen("Home", name, 1, area)))
    for number in range(1, rounds + 2):
        play = PlayClip((PERFORMER,), 1 + number % 2)
        action = Overdub(PERFORMER, TRACK, OVERDUB) if _is_overdub(number) else play
        first = (action, Send(desk, f"/{number}", ()))
        follower = Cue(f"{number}.5", "", (Send(desk, f"/{number}.5", ()),))
        cues = (Cue(str(number), "", first, follow="start", after=FOLLOW), follower)
        contents += [CUES.change(20 + 2 * number + index, cue) for index, cue in enumerate(cues)]
    database.create(path, contents, SCHEMA)


class _Trial:
    def __init__(self, show: RunningShow, desk: socket.socket, seed: int) -> None:
        self._show, self._desk, self._random = show, desk, random.Random(seed)
        self.fired = Counter[str]()
        self.back: dict[str, list[float]] = defaultdict(list)  # seconds, by victim and signal
        self.missed, self.watched = Counter[str](), defaultdict[str, float](float)  # of survivors
        self.bystanders = 0  # processes that were restarted though they were not struck
        self._engine_back = -math.inf

    def _everyone(self) -> dict[str, dict[str, Any]]:
        time.sleep(SETTLE)
        count = 2 + len(SCREEN_NAMES)
        return soon(lambda: found if len(found := self._show.processes()) == count else None)

    def listen(self) -> Counter[str]:
        with contextlib.suppress(BlockingIOError):
            while True:
                self.fired[OscMessage(self._desk.recv(1024)).address[1:]] += 1
        return self.fired

    def calm(self) -> tuple[dict[str, float], dict[str, float]]:
        """Each process's missed frames a second, and its delay in milliseconds."""
        before, began = self._everyone(), time.monotonic()
        time.sleep(CALM)
        after, seconds = self._everyone(), time.monotonic() - began
        missed = {
            name: (after[name]["missed"] - before[name]["missed"]) / seconds for name in after
        }
        return missed, {name: 1e3 * after[name]["delay"] for name in after if name != ENGINE}

    def play_round(self, number: int) -> None:
        names, choose = [SEAT, *SCREEN_NAMES], self._random
        if time.monotonic() > self._engine_back + engine_keeper.STEADY:  # or it is a crash loop
            names.append(ENGINE)
        victim, blow = choose.choice(names), choose.choice((signal.SIGKILL, signal.SIGSTOP))
        before, began = self._everyone(), time.monotonic()
        self._show.ask("/go")
        soon(lambda: self.listen()[str(number)])
        earliest = UNSAVED if victim == ENGINE and _is_overdub(number) else 0.0
        time.sleep(choose.uniform(earliest, OVERDUB if _is_overdub(number) else 1.5 * FOLLOW))
        struck = time.monotonic()
        os.kill(before[victim]["pid"], blow)
        self._show.successor(victim, before[victim]["pid"])
        kind = victim.lower() if victim in (ENGINE, SEAT) else "screen"
        self.back[f"{kind} {blow.name}"].append(time.monotonic() - struck)
        soon(lambda: self.listen()[f"{number}.5"])
        soon(lambda: "overdubbing" not in self._show.state().get("conditions", ["overdubbing"]))
        after, seconds = self._everyone(), time.monotonic() - began
        if victim == ENGINE:
            self._engine_back = time.monotonic()
        for name in after.keys() - {victim}:
            if after[name]["pid"] != before[name]["pid"]:
                self.bystanders += 1
            elif victim != ENGINE:
                self.missed[name] += after[name]["missed"] - before[name]["missed"]
                self.watched[name] += seconds


def _none(name: str, count: int, detail: str) -> Result:
    return Result(name, 1 / (1 + count), 1.0, detail)


def _listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2g}" for name, value in sorted(values.items()))


def _times_back(trial: _Trial) -> Result:
    slowest = max(
        (max(times) for kind, times in trial.back.items() if not kind.startswith("engine")),
        default=0.0,
    )
    result = within("surviving_back", slowest, 5.0, "s")
    each = [
        f"{kind} ×{len(times)} {statistics.median(times):.1f} and {max(times):.1f}"
        for kind, times in sorted(trial.back.items())
    ]
    return result._replace(detail=f"{result.detail}; median and worst: {', '.join(each)}")


def _kills(folder: Path, kills: int, seed: int) -> Iterator[Result]:
    path = folder / "surviving.vrcanvas"
    with socket.socket(type=socket.SOCK_DGRAM) as desk:
        desk.bind((HOME, 0))
        desk.setblocking(False)
        _write_project(path, kills, f"{HOME}:{desk.getsockname()[1]}")
        with running_show.started(path, folder, "--vr", "off", GALLIUM_NOOP="1") as show:
            trial = _Trial(show, desk, seed)
            time.sleep(CALM)  # while the spare loads
            missed_anyway, delays = trial.calm()
            for number in range(1, kills + 1):
                trial.play_round(number)
        fired = trial.listen()
    result = within("surviving_delay", max(delays.values()), round(2 * FRAME, 1), "ms")
    yield result._replace(detail=f"{result.detail}; from the hands to {_listed(delays)}")
    yield _times_back(trial)
    rates = {name: trial.missed[name] / seconds for name, seconds in trial.watched.items()}
    detail = f"a second at 60 Hz: {_listed(rates)}; with no kills: {_listed(missed_anyway)}"
    yield _none("surviving_missed", trial.missed.total(), f"{trial.missed.total()}; {detail}")
    yield _none("surviving_bystanders", trial.bystanders, f"{trial.bystanders} were restarted")
    asked = {f"{number}{half}" for number in range(1, kills + 1) for half in ("", ".5")}
    twice, unasked = sum(count > 1 for count in fired.values()), len(fired.keys() - asked)
    detail = f"in {kills} kills, {twice} of {len(asked)} fired twice, and {unasked} unasked"
    yield _none("surviving_cues", twice + unasked, detail)
    overdubs = sum(map(_is_overdub, range(1, kills + 1)))
    lost = overdubs - len(database.read(path, SCHEMA)[TAKES])
    yield _none("surviving_takes", abs(lost), f"{lost} of {overdubs} were lost")


def _drain(pipe: Any) -> None:
    with contextlib.suppress(EOFError):
        while True:
            pipe.recv_bytes()


def _sending() -> Result:
    """What packing and sending one of the demo's frames to a seat and screens costs the engine."""
    player, document, times = Player(Header({})), Document(), list[float]()
    studio, overlays, packer = player.studio, OverlayMaker(), PartPacker()
    for change in demo.contents():
        document.apply(change)
    context = multiprocessing.get_context("spawn")
    near_end, far_end = context.Pipe()
    (reader := context.Process(target=_drain, args=(far_end,), daemon=True)).start()
    pipe = PipeEnd(near_end)
    hands = Hands(studio, player.step, fps=90)
    hands.frame(Opened("demo", document), Perform("", False))
    hands.settle()
    for cue in studio.show.runner.conductor.cues:
        hands.frame(Command(f"/cue/{cue.number}/start", None, NO_TICKET))
        for _ in range(60):
            hands.frame()
            audience = StageView(studio.frame, studio.wardrobe)
            seat = audience._replace(overlay=overlays.make(studio.host, studio.frame))
            began = time.process_time()
            bundle = views.bundle(packer, 0.0, 0.0, audience, seat)
            pipe.offer(lambda: bundle)  # noqa: B023 (it is sent before the next)
            pipe.flush()
            times.append(1e3 * (time.process_time() - began))
    reader.terminate()
    result = within("surviving_sending", statistics.median(times), 1.0, "ms")
    worst = statistics.quantiles(times, n=100)[-1]
    return result._replace(detail=f"{result.detail}, off the frame's thread; p99 {worst:.2f}")


def run(kills: int = KILLS, seed: int = 0) -> Iterator[Result]:
    yield _sending()
    if sys.platform != "win32" and has_a_display():
        with tempfile.TemporaryDirectory() as folder:
            yield from _kills(Path(folder), kills, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=KILLS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for result in run(options.kills, options.seed):
        verdict = "pass" if result.ratio >= result.target else "MISS"
        print(f"{result.name:24}{verdict}  {result.detail}", flush=True)


if __name__ == "__main__":
    main()
