"""Kill studios as they edit and record, and open what is left: python -m tools.kills [COUNT]"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

from tools import puppetry
from tools.pointing import seeded_tremor
from tools.scripted import Hands, on_sheet
from vrcanvas import settings
from vrcanvas.app import pacing
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.session import Session
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.editor.messages import Event, Open, Opened
from vrcanvas.engine.records import TAKES
from vrcanvas.instruments.canvas.records import CURVES


def _work(path: Path, on_tracks: bool, reports: Connection) -> None:
    """In real time. After each frame it reports the time, its curves and the seconds recorded."""
    session, began = Session(settings.read(), path, None), time.monotonic()
    studio = session.studio

    def drive(controls: Controls, events: list[Event]) -> None:
        if studio.recording or studio.workspace.busy:
            time.sleep(1 / 30)
        session.step(controls, events)
        take = studio.host.recording.clips.take
        seconds = take.seconds if take else studio.engine.transport.time * studio.recording
        if seconds > 0:
            reports.send(
                (time.monotonic() - began, len(studio.workspace.document[CURVES]), seconds)
            )

    hands = Hands(studio, drive, "ray", tremor=seeded_tremor(1))
    hands.frame(Open([]))
    hands.settle()
    if on_tracks:
        puppetry.add_track(hands, "Legs")
        puppetry.record(hands, puppetry.walking(30), 30)
    hands.click("record")
    for number in range(60):
        across, down = 0.04 + 0.12 * (number % 8), 0.05 + 0.12 * (number // 8)
        hands.drag([on_sheet(across, down), on_sheet(across + 0.05, down)])


def _lag(path: Path, reports: list[tuple[float, int, float]]) -> float:
    """Seconds of the studio's work that the project lacks."""
    player = Player(Header({}))
    player.step(Controls(0.0), [Opened("", database.read(path, SCHEMA))])
    player.settle()
    assert not player.problems, player.problems
    document, made = player.studio.workspace.document, player.studio.workspace.last_made
    kept = max(
        [0.0, *(take.span[1] for take in document[TAKES].values()), made.duration if made else 0]
    )
    lost = (
        at
        for at, curves, seconds in reports
        if curves > len(document[CURVES]) or seconds > kept + 0.02
    )
    return reports[-1][0] - next(lost, reports[-1][0])


def main(count: int = 100) -> int:
    pacing.compile_kernels()
    lags, context = [], multiprocessing.get_context("fork")  # so that each need not load again
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        for case in range(count):
            path, (ours, theirs) = Path(folder, f"{case}.vrcanvas"), context.Pipe(False)
            process = context.Process(target=_work, args=(path, case % 2, theirs))
            process.start()
            theirs.close()
            reports = [ours.recv()]
            time.sleep(random.Random(case).uniform(0.6, 2.5))
            process.kill()
            process.join()
            while ours.poll():
                try:
                    reports.append(ours.recv())
                except EOFError:
                    break
            lags.append(_lag(path, reports))
            path.unlink()
    print(f"{count} kills: each project opened, at most {max(lags):.2f} s behind")
    return int(max(lags) > 1)


if __name__ == "__main__":
    raise SystemExit(main(*map(int, sys.argv[1:])))
