"""Real X events into a real window. Run by test_desk.py, which provides the screen."""

import contextlib
import itertools
import subprocess
import time

import numpy as np
import pytest
from PIL import ImageGrab

import vrcanvas
from tests.support import eyes
from tests.support.bvh import TEXT
from tests.support.canvases import is_on_a_page, viewport
from tests.support.headsets import undrawn
from tests.support.studios import BUILT_IN, names, notices, until
from tools.pointing import OnPanel
from tools.scripted import Hands, main_job, on_sheet
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.cli.main import main
from vrcanvas.controls.state import Key, Scroll, Text
from vrcanvas.editor.messages import Open
from vrcanvas.editor.orbit import SIDES
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.render import theme

WIDTH, HEIGHT = 960, 640  # not the shape that the views are framed for
X_KEYS = {"tab": "Tab", "enter": "Return", "escape": "Escape"}


def xdotool(*words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def pixel(desk, way):
    """Where the window shows a direction from its camera."""
    x, ahead, z = desk.camera.inward(np.add(desk.camera.position, way))
    corner, step = np.array(desk.direction_of((0, 0))), np.array(desk.direction_of((1, 1)))
    spot = ((x / ahead, z / ahead) - corner) / (step - corner)
    return (spot * desk.density).round().astype(int).tolist()


@pytest.fixture
def hands(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chosen = settings.read() | {
        "win-size": f"{WIDTH} {HEIGHT}",
        "win-origin": "0 0",
        "multisamples": "0",
        "vrcanvas-files-system-dialogs": str("dialog" in request.node.name),
    }
    monkeypatch.setenv("XR_RUNTIME_JSON", str(tmp_path / "none.json"))
    clock = itertools.count(0, 1 / 30).__next__  # scripted hands count their waits in frames
    app = App(chosen, Open([]), vr="auto", record=tmp_path / "job.input", clock=clock)
    buttons, last = {1: 0.0, 3: 0.0}, [[]]

    def drive(controls, events):
        words = []
        if script.target:
            words += ["mousemove", *pixel(script.around.desk, controls.right.aim.forward)]
        for button, value in ((1, controls.right.trigger), (3, controls.right.squeeze)):
            if value != buttons[button]:
                buttons[button] = value
                words += ["mousedown" if value else "mouseup", button]
        for event in events:
            match event:
                case Key(name):
                    words += ["key", X_KEYS.get(name, name)]
                case Scroll(notches):
                    words += ["click", "--delay", 0, "--repeat", max(round(abs(notches)), 1)]
                    words += [4 if notches > 0 else 5]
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
        xdotool("mousemove", WIDTH // 2, 5)  # with no window manager, keys go where the mouse is
        script.frame()
        script.first_notices = notices(script)
        with undrawn(app):
            script.settle()
            script.wait(0.2)
        yield script


def panels(hands):
    hands.wait(0.1)
    return {panel.detail: panel.rect for panel in hands.shown("panel")}


def test_the_main_job(hands, tmp_path):
    assert (
        "Working at the desk" in hands.first_notices and "OpenXR: no runtime" in hands.first_notices
    )
    with undrawn(hands.app):
        first, _ = main_job(hands, "walk", "run", "Desk 1")
    assert 3 < vrcanvas.load(tmp_path / "Desk 1.bvh").duration < 4.5
    hands.wait(0.1)
    screen = np.asarray(ImageGrab.grab().convert("RGB")).astype(float)
    x, y = np.multiply(hands.on_panel(hands.on_curve(first, 0.08)), hands.around.desk.density)
    assert np.abs(screen[int(y), int(x)] - eyes.rgb(theme.CURVE)).max() < 40


def test_keys_wheel_right_drag_and_a_click_within_one_frame(hands):
    with undrawn(hands.app):
        hands.drag([on_sheet(0.2, 0.5), on_sheet(0.4, 0.4), on_sheet(0.6, 0.5)])
        assert len(hands.document[CURVES]) == 1
        hands.scroll(2)
        assert viewport(hands).zoom == pytest.approx(1.44)
        pan = viewport(hands).pan
        hands.held["right"] = {"squeeze": 1.0}
        hands.glide([on_sheet(0.6, 0.5), on_sheet(0.7, 0.5)])
        hands.held["right"] = {}
        hands.key("ctrl+z")
        assert viewport(hands).pan[0] == pytest.approx(pan[0] + 70, abs=4)
        assert not hands.document[CURVES]
        hands.point(hands.widget("redo"))
        xdotool("click", 1)
        hands.wait(0.1)
        assert len(hands.document[CURVES]) == 1
        hands.key("tab")
    hands.wait(0.1)
    assert hands.around.desk.view == "room"


def test_a_splitter_is_dragged_and_the_window_resized(hands):
    with undrawn(hands.app):
        library = panels(hands)["library"]
        x, y = library.right + 1.5, library.centre[1]
        hands.drag([OnPanel(x + step, y) for step in range(0, 81, 20)])
        assert panels(hands)["library"].width == pytest.approx(library.width + 80, abs=3)
        (window,) = xdotool("search", "--name", "^vrcanvas$").split()
        xdotool("windowsize", "--sync", window, 1090, 780)
        until(hands, lambda: hands.around.desk.pixels == (1090, 780))
        density = hands.around.desk.density
        assert panels(hands)["inspector"].right * density == pytest.approx(1090, abs=2)
        hands.click("add-performer")
        assert len(hands.seen.performers) == 2
    hands.wait(0.1)
    assert np.asarray(ImageGrab.grab().convert("RGB"))[775, 1085].any(), "it fills the window"


def test_the_cameras_buttons_and_keys(hands):
    desk, orbit = hands.around.desk, hands.around.desk.orbit

    def middle_drag(*keys):
        x, y = desk.stage_part.centre
        hands.point(OnPanel(x, y))
        xdotool(*(word for key in keys for word in ("keydown", key)), "mousedown", 2)
        hands.glide([OnPanel(x + step, y) for step in (0, 0, 20, 40, 40)])
        xdotool("mouseup", 2, *(word for key in keys for word in ("keyup", key)))
        hands.wait(0.1)

    with undrawn(hands.app):
        middle_drag()
        yaw = orbit.yaw
        assert yaw > 0.1 and orbit.is_automatic
        middle_drag("shift")
        assert orbit.yaw == yaw and not orbit.is_automatic and not hands.seat.modifiers
        for key, side in (("shift+3", "side"), ("shift+7", "top"), ("shift+1", "front")):
            hands.key(key)
            assert (orbit.yaw, orbit.pitch) == SIDES[side] and hands.seat.tab == "clips"
        hands.key("shift+a")
        assert orbit.is_automatic
        hands.key("shift+f")
        assert not orbit.is_automatic
        hands.point(OnPanel(*panels(hands)["board"].centre))
        hands.key("ctrl+space")
        assert panels(hands).keys() == {"board"}
        hands.key("ctrl+shift+p")
        assert is_on_a_page(hands)


@contextlib.contextmanager
def another_programs_clipboard(text):
    command = ["xclip", "-quiet", "-selection", "clipboard"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, stdin=subprocess.PIPE, **quiet) as owner:
        owner.stdin.write(text.encode())
        owner.stdin.close()
        while on_the_clipboard() != text:
            time.sleep(0.02)
        try:
            yield
        finally:
            owner.terminate()


def on_the_clipboard():
    command = ["xclip", "-out", "-selection", "clipboard"]
    return subprocess.run(command, capture_output=True, check=False).stdout.decode()


def test_typing_pasting_copying_and_cutting(hands, tmp_path, capsys):
    with undrawn(hands.app), another_programs_clipboard("歩く\u3000é\r\nslow\x07\tly\n"):
        hands.key("ctrl+v")  # in no field, so it is not even read
        hands.wait(0.5)
        hands.click("open")
        hands.type("A b ")
        hands.key("ctrl+v")
        whole = "A b 歩く\u3000é slow ly"
        until(hands, lambda: hands.showing("field").text == whole)
        hands.key("ctrl+a")
        hands.key("ctrl+c")
        until(hands, lambda: on_the_clipboard() == whole)
        for key in ("Home", "shift+Right", "shift+Right", "ctrl+x"):
            hands.key(key)
        until(hands, lambda: on_the_clipboard() == "A ")
        hands.key("End")
        hands.type(".bvh")
        (tmp_path / f"{whole[2:]}.bvh").write_text(TEXT)
        hands.key("enter")
        until(hands, lambda: len(names(hands)) == BUILT_IN + 1)
    hands.app.close()
    assert (tmp_path / "job.input").read_text().count("slow\\u0007") == 1
    assert main(["replay", "job.input"]) == 0
    assert f"{BUILT_IN + 1} clips" in capsys.readouterr().out


def windows_named(title):
    command = ["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()


def answer_zenity(hands, title, path):
    """The studio's frames go on meanwhile."""
    hands.target = None
    until(hands, lambda: windows_named(title))
    (window,) = windows_named(title)
    xdotool("windowfocus", "--sync", window, "sleep", 1, "key", "ctrl+l", "ctrl+a")
    xdotool("type", path)
    xdotool("sleep", 0.5, "key", "Return")
    until(hands, lambda: not is_on_a_page(hands))
    hands.settle()


def test_the_systems_dialogs_export_open_and_go_when_they_are_not_wanted(hands, tmp_path):
    with undrawn(hands.app):
        hands.click("export")
        hands.click("accept")
        answer_zenity(hands, "Export", tmp_path / "my clip")
        assert vrcanvas.load(tmp_path / "my clip.bvh").frames == 361
        hands.click("open")
        answer_zenity(hands, "Open", tmp_path / "my clip.bvh")
        assert names(hands)[BUILT_IN:] == ["my clip"]
        hands.click("save-as")
        until(hands, lambda: windows_named("Save as"))
        hands.app.close()
    assert not windows_named("Save as")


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
    with undrawn(hands.app):
        assert {now for now, _ in held("space")[2:]} == {not playing}
        assert len({moment for _, moment in held("Right")[2:]}) > 3
