"""GOs over UDP to a running show, under a flood of tracker messages and with the CPU starved."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from benchmarks.measure import Result
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue
from vrcanvas.show.records import CUES

GOS, RATE, BURSTS = 20, 30_000, 100  # in all; other messages a second; bursts of those a second
HOGS_PER_CORE = 4
HOME = "127.0.0.1"


def _show(folder: Path, port: int) -> subprocess.Popen[str]:
    contents = [CLIPS.change(1, prepare(builtin.clips()[0])), PERFORMERS.change(2, Stance())]
    contents += [CUES.change(10 + n, Cue(str(n))) for n in range(1, GOS + 2)]
    database.create(path := folder / "flood.vrcanvas", contents, SCHEMA)
    words = ["show", str(path), "--headless", "--vr", "off", "--osc-port", str(port)]
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    return subprocess.Popen(
        [sys.executable, "-m", "vrcanvas", *words],
        env=os.environ | homes,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )


def _flood(link: socket.socket) -> None:
    """A GO each second, amid the rest."""
    noise = build_msg("/tracking/trackers/1/position", [0.0, 1.0, 0.0]).dgram
    for _ in range(GOS):
        began = time.monotonic()
        for burst in range(1, BURSTS + 1):
            for _ in range(RATE // BURSTS):
                link.send(noise)
            time.sleep(max(began + burst / BURSTS - time.monotonic(), 0))
        link.send(build_msg("/vrcanvas/go", []).dgram)


def run() -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        with socket.socket() as probe:
            probe.bind((HOME, 0))
            port = probe.getsockname()[1]
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        show = stack.enter_context(_show(folder, port))
        stack.callback(show.terminate)
        if not (show.stdout and any("Ready" in line for line in show.stdout)):
            raise RuntimeError("the show did not start")
        link = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        link.connect((HOME, port))
        link.settimeout(30)
        with contextlib.ExitStack() as hogs:
            for _ in range(HOGS_PER_CORE * (os.cpu_count() or 1)):
                hog = subprocess.Popen([sys.executable, "-c", "for _ in range(10**10): pass"])
                hogs.callback(hogs.enter_context(hog).kill)
            _flood(link)
        time.sleep(1.0)

        def ask(address: str) -> int:
            link.send(build_msg(f"/vrcanvas/{address}", []).dgram)
            return int(OscMessage(link.recv(1024)).params[0] or 0)

        fired, dropped = ask("cue/current"), ask("osc/rejected")
    detail = f"{fired} of {GOS} GOs fired; {dropped:,} of {GOS * RATE:,} others counted as dropped"
    yield Result("go_under_flood", fired / GOS, 1.0, detail)
