"""A show's screens, as the X server has their pixels. Run by test_screens.py."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from tests.support import osc, shows
from tests.support.studios import notices
from vrcanvas import settings
from vrcanvas.app import pictures
from vrcanvas.app.player import Player
from vrcanvas.devices import monitors
from vrcanvas.devices.recording import Header
from vrcanvas.editor.messages import Command
from vrcanvas.engine.screen import Screen, shared_out
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools
from vrcanvas.show.records import SCREENS

WIDE, HIGH = 400, 240  # each screen's pixels, on a monitor of 800 by 720
PAIR = [Screen("Home", n, 1, (i / 2, 0, i / 2 + 0.5, 1 / 3)) for i, n in enumerate(("A", "B"))]
CUES = [shows.sets("2", stage_backdrop="green"), shows.sets("3", stage_backdrop="shadow")]


@pytest.fixture
def app(tmp_path):
    path = shows.small(tmp_path / "a.vrcanvas", CUES, [*PAIR, Screen("Home", "Balcony", 3)])
    with shows.running(path, windowed=True) as app:
        yield app


def grabbed(app, *commands, seconds=0.3):
    app.session.events += [
        Command(*(command if isinstance(command, tuple) else (command, None)), -1)
        for command in commands
    ]
    app.wait(seconds - 0.1)
    last_frame = time.perf_counter()
    app.wait(0.1)
    shows.until_drawn(app, last_frame)
    pixels = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB")).astype(int)
    return pixels[:HIGH, :WIDE], pixels[:HIGH, WIDE:]


def change(app, *screens):
    app.studio.workspace.project.note(*(SCREENS.change(50 + i, s) for i, s in enumerate(screens)))


def test_the_audience_sees_the_stage_and_nothing_else(app, monkeypatch):
    assert not np.any(grabbed(app)), "dark until the first GO"
    assert "Balcony: monitor 3 is missing" in notices(app.studio)
    left, right = grabbed(app, "/go", seconds=0.8)
    assert left.mean() > 25 and np.abs(left - right).max() <= 1
    green, _ = grabbed(app, "/cue/2/start", "/cue/9/start", "/playback/pause")
    figure = (green != (0, 255, 0)).any(axis=2)
    assert 0.01 < figure.mean() < 0.06 and not figure[:, :170].any() and not figure[:, 230:].any()

    studio = app.studio  # tools, onion skins, notices and the desk's own view change nothing
    studio.host.booth.pages.lock(False)
    studio.host.toolbox.choose_tab("stage")
    studio.host.toolbox.of(CanvasTools).room_tools.choose("body")
    studio.host.surroundings.desk.next_view()
    assert (grabbed(app, ("/stage/onion-skins", 1))[0] == green).all() and studio.host.toolbox.of(
        CanvasTools
    ).room_tools.wires

    assert (grabbed(app, ("/freeze", 1), "/cue/3/start")[0] == green).all()
    assert not np.any(grabbed(app, ("/blackout", 1)))
    shadow, _ = grabbed(app, ("/blackout", 0), ("/freeze", 0))
    assert np.median(shadow[figure].max(axis=1)) < 40 and np.median(shadow[~figure][:, 0]) > 180
    assert grabbed(app, "/panic", seconds=1.1)[0].mean() == pytest.approx(
        shadow.mean() / 2, rel=0.25
    )

    monkeypatch.setattr(monitors, "find", list)
    app.wait(
        until=lambda: (
            "A: monitor 1 is missing" in notices(app.studio) or "B: monitor" in notices(app.studio)
        )
    )
    monkeypatch.undo()
    app.wait(until=lambda: "B is back" in notices(app.studio))
    assert grabbed(app, "/cue/2/start", seconds=0.8)[1][0, 0].tolist() == [0, 255, 0]


def test_blending_pinning_masks_and_the_flip(app):
    overlap = WIDE // 5
    for gamma in (2.2, 1.8):
        change(app, *(screen._replace(gamma=gamma) for screen in shared_out(PAIR)))
        for pattern, level in (("white", 1.0), ("grey", 0.5)):
            left, right = (
                (picture / 255) ** gamma for picture in grabbed(app, ("/screens/pattern", pattern))
            )
            wall = np.pad(left, ((0, 0), (0, WIDE - overlap), (0, 0)))
            wall[:, WIDE - overlap :] += right
            assert np.abs(wall / level**gamma - 1).max() < 0.02 and left[:, -1].max() < 0.01
    change(app, *(screen._replace(blend=(0, 0, 0, 0)) for screen in shared_out(PAIR)))
    left, right = grabbed(app, ("/screens/pattern", "off"), "/go", seconds=0.8)
    assert np.abs(left[:, -overlap:] - right[:, :overlap]).mean() < 1 < left[:, -overlap:].std()

    corners = ((0.25, 0.25), (1.0, 0.0), (0.9, 1.0), (0.0, 0.75))
    mask = ((0.5, 0.4), (0.7, 0.4), (0.7, 0.6), (0.5, 0.6))
    pinned = [screen._replace(corners=corners, masks=(mask,)) for screen in PAIR]
    change(app, pinned[0], pinned[1]._replace(flip=True))
    left, right = grabbed(app, ("/screens/pattern", "white"))
    (x, y), lit = np.array(corners).T, left[..., 0] > 127
    assert lit.mean() == pytest.approx(
        (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 - 0.04, abs=0.004
    )
    assert lit[64, 104] and not (lit[56, 96] or lit[120, 240])
    left, right = grabbed(app, ("/screens/pattern", "grid"))
    assert (
        np.abs(left - right[:, ::-1]).mean() < 2 and (left[55:75, 95:115] @ (1, -2, 0)).max() > 100
    )


def test_the_virtual_dome_shows_a_stream(tmp_path):
    port = osc.free_port()
    command = [sys.executable, "-m", "vrcanvas", "volume", "--port", str(port)]
    path = shows.small(tmp_path / "a.vrcanvas")

    def has_a_figure():
        red, green, blue = np.asarray(
            ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB")
        ).T
        return min((red > 200).sum(), (green > 200).sum(), (blue > 200).sum()) > 150

    with (
        subprocess.Popen(command) as dome,
        shows.running(path, volume_to=f"osc://127.0.0.1:{port}") as app,
    ):
        try:
            assert not has_a_figure()
            app.session.events.append(Command("/go", None, -1))
            app.wait(until=has_a_figure)
        finally:
            dome.terminate()


def test_a_second_picture_is_as_the_first():
    studio = Player(Header({})).studio
    first, second = (pictures.of_studio(studio, settings.read(), (160, 90)) for _ in range(2))
    assert first.mean() > 20 and (first == second).all()
