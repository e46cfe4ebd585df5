"""Real X events into a real window. Run by test_desk.py, which provides the screen."""

import contextlib
import subprocess
import time

import numpy as np
import pytest
from PIL import ImageGrab

import vrcanvas
from tests.support import eyes
from tests.support.headsets import undrawn
from tests.support.studios import notices
from tools.scripted import Hands, main_job, on_sheet
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.controls.state import Key, Scroll, Text
from vrcanvas.editor.messages import Open
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.render import theme

WIDTH, HEIGHT = 960, 640  # not the shape that the views are framed for
X_KEYS = {"tab": "Tab", "space": "space", "ctrl+z": "ctrl+z"}


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


def pixel(camera, point):
    x, ahead, z = camera.inward(point)
    return round(WIDTH / 2 + WIDTH * x / ahead), round(HEIGHT / 2 - WIDTH * z / ahead)


@pytest.fixture
def hands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chosen = settings.read() | {
        "win-size": f"{WIDTH} {HEIGHT}",
        "win-origin": "0 0",
        "multisamples": "0",
    }
    monkeypatch.setenv("XR_RUNTIME_JSON", str(tmp_path / "none.json"))
    app, buttons = App(chosen, Open([]), vr="auto"), {1: 0.0, 3: 0.0}

    last = [[]]

    def drive(controls, events):
        words = []
        if script.target:
            words += ["mousemove", *pixel(controls.head, script.target)]
        for button, value in ((1, controls.right.trigger), (3, controls.right.squeeze)):
            if value != buttons[button]:
                buttons[button] = value
                words += ["mousedown" if value else "mouseup", button]
        for event in events:
            match event:
                case Key(name):
                    words += ["key", X_KEYS[name]]
                case Scroll(notches):
                    words += ["click", 4 if notches > 0 else 5]
                case Text(text):
                    words += ["type", text]
        if words and (words != last[0] or events):
            last[0] = words
            xdotool(*words)
            time.sleep(0.005)
            app.frame()  # a window reads its events as it finishes drawing
        app.frame()
        assert not app.faults

    with contextlib.closing(app):
        script = Hands(app.studio, drive)
        script.app = app
        script.frame()
        script.first_notices = notices(script)
        script.settle()
        yield script


def test_the_main_job(hands, tmp_path):
    assert (
        "Working at the desk" in hands.first_notices and "OpenXR: no runtime" in hands.first_notices
    )
    with undrawn(hands.app):
        first, _ = main_job(hands, "walk", "run", "Desk 1")
    assert 3 < vrcanvas.load(tmp_path / "Desk 1.bvh").duration < 4.5
    hands.wait(0.1)
    screen = np.asarray(ImageGrab.grab().convert("RGB")).astype(float)
    x, y = pixel(hands.seat.head, hands.to_room(hands.on_curve(first, 0.08)))
    assert np.abs(screen[y, x] - eyes.rgb(theme.CURVE)).max() < 40


def test_keys_wheel_right_drag_and_a_click_within_one_frame(hands):
    hands.key("tab")
    hands.drag([on_sheet(0.2, 0.5), on_sheet(0.4, 0.4), on_sheet(0.6, 0.5)])
    assert hands.around.desk.view == "canvas" and len(hands.document[CURVES]) == 1
    hands.scroll(2)
    assert hands.canvas.easel.viewport.zoom == pytest.approx(1.44)
    pan = hands.canvas.easel.viewport.pan
    hands.held["right"] = {"squeeze": 1.0}
    hands.glide([on_sheet(0.6, 0.5), on_sheet(0.7, 0.5)])
    hands.held["right"] = {}
    hands.key("ctrl+z")
    assert hands.canvas.easel.viewport.pan[0] == pytest.approx(pan[0] + 70, abs=4)
    assert not hands.document[CURVES]
    hands.point(hands.widget("redo"))
    xdotool("click", 1)
    hands.wait(0.1)
    assert len(hands.document[CURVES]) == 1


def test_a_held_key_acts_once_unless_it_is_one_that_steps(hands):
    transport = hands.scene.transport

    def held(key):
        """What the stage was doing in each frame, while X repeated the key."""
        seen = []
        xdotool("keydown", key)
        for _ in range(15):
            time.sleep(0.1)
            hands.app.frame()
            seen.append((transport.playing, hands.seat.playhead.time))
        xdotool("keyup", key)
        return seen

    playing = transport.playing
    assert {now for now, _ in held("space")[2:]} == {not playing}
    assert len({moment for _, moment in held("Right")[2:]}) > 3
