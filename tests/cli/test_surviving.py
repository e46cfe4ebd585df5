"""A show's real processes, on a virtual X server."""

import os
import signal
import sqlite3
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from tests.support import osc, shows
from tests.support.displays import xvfb
from tools import running_show
from tools.running_show import soon
from vrcanvas.engine.screen import Screen
from vrcanvas.show.cue import Cue, Send, SetValues

GREEN = (0, 255, 0)
ONE_CORE = {"LP_NUM_THREADS": "0"}  # for each window that Mesa draws in software


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(word) for path in lists for word in path.read_text().split()]
    return children + [further for child in children for further in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_show_outlives_each_of_its_processes_and_none_outlives_it(tmp_path):
    desk = osc.Peer()
    actions = (SetValues((("/stage/backdrop", "green"),)), Send(desk.address, "/fired", ()))
    screen = Screen("Home", "Front", 1, (0.0, 0.0, 0.2, 0.15))
    path = shows.small(tmp_path / "a.vrcanvas", [Cue("2", "", actions), Cue("3")], [screen])
    with (
        desk.socket,
        xvfb("800x600") as display,
        running_show.started(path, tmp_path, "--vr", "off", DISPLAY=display, **ONE_CORE) as show,
    ):

        def corner():
            return tuple(np.asarray(ImageGrab.grab((2, 2, 3, 3), xdisplay=display))[0, 0, :3])

        first = soon(lambda: len(found := show.processes()) == 3 and found)
        assert "libGLX_mesa" not in Path(f"/proc/{first['Engine']['pid']}/maps").read_text()
        assert "libGLX_mesa" in Path(f"/proc/{first['Front']['pid']}/maps").read_text()

        # The cue cannot reach the project's file, as if the engine died just before a commit.
        reader = sqlite3.connect(path)
        reader.execute("BEGIN EXCLUSIVE")
        show.ask("/cue/2/start")
        assert soon(desk.received) == [("/fired",)]
        soon(lambda: corner() == GREEN)
        os.kill(first["Engine"]["pid"], signal.SIGKILL)
        os.kill(first["Seat"]["pid"], signal.SIGSTOP)
        reader.close()
        seen = set()
        soon(lambda: seen.add(corner()) or "Engine" in show.processes())
        state = show.state()
        assert seen == {GREEN} and (state["current"], state["standby"]) == ("2", "3")
        assert show.top.stdout.readline() == "Resumed in cue 2.\n"

        assert show.successor("Seat", first["Seat"]["pid"])["restarts"] == 1
        assert show.processes()["Front"]["pid"] == first["Front"]["pid"]
        assert ["Engine (restarted once)", False] in show.state()["health"]
        assert corner() == GREEN and not desk.received()

        everyone = descendants(show.top.pid)
        os.kill(first["Front"]["pid"], signal.SIGSTOP)
        show.top.kill()
        soon(lambda: not any(map(is_running, everyone)), seconds=20)
