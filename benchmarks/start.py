"""A warm start, beside an empty Panda3D window. It needs a display, or Xvfb."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import vrcanvas
from benchmarks.measure import Result, has_a_display, versus

EMPTY = """
from panda3d.core import load_prc_file_data
load_prc_file_data("", "win-size 1600 900\\naudio-library-name null")
from direct.showbase.ShowBase import ShowBase
ShowBase().graphicsEngine.render_frame()
print(flush=True)
"""
# It says when the room has been drawn, and when a performer has.
OURS = """
from vrcanvas.app import head_start
from vrcanvas.cli import main
show_the_room = head_start._show_the_room

def room(graphics):
    show_the_room(graphics)
    print(flush=True)

def start(self, *arguments, begin=head_start.HeadStart.__init__):
    begin(self, *arguments)
    from vrcanvas.app.loop import App
    run = App.run
    App.run = lambda app: (run(app, lambda: app.studio.engine.stage.shown), print(flush=True))

head_start._show_the_room, head_start.HeadStart.__init__ = room, start
main.main(["--osc-port", "off"])
"""


def _times(script: str, folder: str) -> list[float]:
    """To each line that it prints."""
    places = {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
    command, began = [sys.executable, "-c", script], time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | places
    ) as process:
        assert process.stdout
        return [time.perf_counter() - began for _ in process.stdout]


def run() -> Iterator[Result]:
    if has_a_display():
        # As pip does. With PYTHONDONTWRITEBYTECODE set, no start would ever be warm.
        compileall.compile_dir(vrcanvas.__path__[0], quiet=1)
        with tempfile.TemporaryDirectory() as folder:
            rounds = [(*_times(EMPTY, folder), *_times(OURS, folder)) for _ in range(5)]
        empty, room, playing = map(min, zip(*rounds, strict=True))
        yield versus("start_room", room, empty, 0.5)
        yield versus("start_playing", playing, empty, 0.2)
