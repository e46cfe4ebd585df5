"""Run by test_openxr.py, or singly: python -m tools.monado -m pytest FILE::NAME"""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import xr
from OpenGL import GL
from PIL import ImageGrab

import vrcanvas
from tests.support import eyes, gl_errors, shows
from tests.support.headsets import INDEX_GRIP, in_headset, undrawn
from tests.support.monado_devices import Devices
from tests.support.panels import floating
from tests.support.studios import line, notices, until
from tools.scripted import main_job
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Controls, Hand
from vrcanvas.devices import recording
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.puppet import library, links
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.motion import builtin
from vrcanvas.render import theme
from vrcanvas.show import cue
from vrcanvas.show.records import SCREENS

CLIENT = [sys.executable, "-m", "vrcanvas"]


# The calls in which the OpenXR specification lets a runtime use the program's OpenGL context.
USING_GL = ("create_session", "destroy_session", "create_swapchain", "begin_frame", "end_frame")
USING_GL += ("acquire_swapchain_image", "wait_swapchain_image", "release_swapchain_image")


@pytest.fixture(autouse=True)
def strict_runtime(monkeypatch):
    """Monado leaves no OpenGL errors and ignores the scissor box. SteamVR does neither."""

    def strictly(name, call):
        def strict_call(*arguments):
            if name in ("release_swapchain_image", "end_frame"):
                GL.glGetError()
                assert not GL.glIsEnabled(GL.GL_SCISSOR_TEST), f"it would crop the eye in {name}"
            try:
                return call(*arguments)
            finally:
                gl_errors.leave_one()

        return strict_call

    for name in USING_GL:
        monkeypatch.setattr(xr, name, strictly(name, getattr(xr, name)))


@pytest.fixture
def devices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(Devices()) as remote:
        yield remote


def test_the_main_job_on_real_mocap(devices, data, checker, tmp_path):
    walks = ("02_01_walk", "07_04_slow_walk")
    with in_headset("openxr", devices.hold, [data / "cmu"], windowed=True) as hands:
        assert hands.app.rig.headset.hands.refused == [], "Monado checks every binding's path"
        with undrawn(hands.app):
            first, _ = main_job(hands, *walks, "xr")
            hands.choose("02_04_jump_balance")
        hands.pulse("right", primary=True)
        hands.target = None
        hands.wait(0.3)
        rig = hands.app.rig
        eyes.check_images(hands, first, [rig.graphics.pixels(t) for t in rig.eyes.textures])

        # What the compositor shows has kept its colours, light and dark: no gamma was lost.
        screen = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB"))[200:]
        paper = np.argwhere(np.abs(screen - eyes.rgb(theme.PAPER)).max(axis=2) < 3)
        button = np.argwhere(np.abs(screen - eyes.PANEL).max(axis=2) < 3)
        assert len(paper) > 5000 and len(button) > 2000
        mirror = rig.graphics.surface.get_screenshot().get_ram_image_as("RGB")
        assert (np.frombuffer(mirror, np.uint8).reshape(-1, 3) > 230).all(axis=1).mean() > 0.03
    sources = [checker.read(data / "cmu" / f"{name}.bvh", 0.056444, 1) for name in walks]
    result = checker.read(tmp_path / "xr.bvh", 0.056444)
    assert checker.pop(result) <= 1.25 * max(map(checker.pop, sources))
    assert checker.slide(result) <= 1.5 * max(map(checker.slide, sources))
    assert vrcanvas.load(tmp_path / "xr.bvh").duration > 3


def test_doctor(devices):
    left, right = (Hand(True, Placement((x, 0.4, 1.2))) for x in (-0.25, 0.3))
    devices.hold(Controls(0, Placement((0.5, -1.0, 1.7)), left, right))
    output = subprocess.run(
        [*CLIENT, "doctor", "--vr", "openxr", "--json"], capture_output=True, check=True
    )
    report = json.loads(output.stdout)["vr"]
    assert "Monado" in report["runtime"] and report["frames"] >= 3
    places = [report[name] for name in ("head", "left", "right")]
    assert np.allclose(places, [(0.5, -1, 1.7), (-0.25, 0.4, 1.2), (0.3, 0.4, 1.2)], atol=1e-3)


def test_the_program_itself_starts_in_the_headset_and_ends_on_a_signal(devices, tmp_path):
    devices.hold(Controls(0, Placement((0.0, 0.0, 1.6))))
    kept = tmp_path / "a.input"
    with subprocess.Popen([*CLIENT, "--vr", "openxr", "--record", kept]) as studio:
        for _ in range(1200):
            if studio.poll() is not None or (kept.exists() and kept.read_text().count("\n") > 4):
                break
            time.sleep(0.1)
        studio.terminate()
    frames = [controls for controls, _ in recording.read(kept, SCHEMA)[1]]
    assert studio.returncode == 0 and frames[-1].in_vr and frames[-1].head


def test_losing_tracking_then_focus_then_the_runtime(devices):
    alive = True
    with in_headset(
        "openxr", lambda c: alive and devices.hold(c), windowed=True, style="touch"
    ) as hands:
        stroke = line()
        with undrawn(hands.app):
            hands.point(stroke[0])
            hands.press()
            hands.glide(stroke[:8])
        hands.held["right"] = {"tracked": False}
        hands.wait(0.2)
        assert hands.seat.pointers["right"].hand.lost
        hands.wait(0.5)
        assert not hands.seat.pointers["right"].hand.tracked
        hands.held["right"] = {}
        hands.release()
        assert len(hands.document[CURVES]) == 1, "the stroke so far is kept"

        board = floating(hands)["board"].placement
        hands.held["right"] = {"squeeze": 1.0}
        with undrawn(hands.app):
            hands.glide(stroke[8:])
        hands.held["right"] = {}
        hands.frame()
        moved = floating(hands)["board"].placement
        assert moved.position != pytest.approx(board.position, abs=0.05)

        rival = subprocess.Popen(
            [*CLIENT, "--vr", "openxr", "--headless"], stderr=subprocess.DEVNULL
        )
        try:
            until(hands, lambda: not hands.app.rig.frame.left.tracked, 90)
        finally:
            rival.terminate()
        until(hands, lambda: rival.poll() is not None and hands.app.rig.frame.left.tracked, 90)
        assert rival.returncode == 0
        with undrawn(hands.app):
            hands.drag(line(0.7))
        assert len(hands.document[CURVES]) == 2

        alive = False
        os.kill(int(os.environ["MONADO_PID"]), signal.SIGKILL)
        time.sleep(0.2)
        until(hands, lambda: not hands.seat.in_vr)
        hands.wait(0.2)
        assert "runtime stopped" in notices(hands)
        assert len(hands.document[CURVES]) == 2
        window = hands.app.rig.graphics.surface.get_screenshot().get_ram_image_as("RGB")
        assert (np.frombuffer(window, np.uint8).reshape(-1, 3) > 230).all(axis=1).mean() > 0.05


def test_a_runtime_that_needs_a_newer_opengl_leaves_a_working_desk(monkeypatch, capsys):
    find, kind = xr.get_instance_proc_addr, xr.PFN_xrGetOpenGLGraphicsRequirementsKHR
    name = "xrGetOpenGLGraphicsRequirementsKHR"

    @kind
    def demanding(instance, system, answer):
        result = ctypes.cast(find(instance, name), kind)(instance, system, answer)
        answer[0].min_api_version_supported = xr.Version(9, 1, 0)
        return result

    monkeypatch.setattr(
        xr, "get_instance_proc_addr", lambda *asked: demanding if name in asked else find(*asked)
    )
    with in_headset("auto", None, windowed=True, style="mouse") as hands:
        assert "needs OpenGL 9.1, which the graphics driver" in capsys.readouterr().err
        hands.frame()
        rig = hands.app.rig
        window = np.frombuffer(rig.graphics.surface.get_screenshot().get_ram_image_as("RGB"), "u1")
        assert rig.headset is None and (window.reshape(-1, 3) > 230).all(axis=1).mean() > 0.05


def test_an_index_grip_and_hand_joints(devices):
    with in_headset("openxr", devices.hold) as hands:
        with undrawn(hands.app):
            for force, grips in INDEX_GRIP:
                hands.held["right"] = {"squeeze": force}
                hands.wait(0.15)
                assert hands.seat.pointers["right"].gripping == grips, force
        hands.held = {"left": {"curls": (0, 1, 0, 0, 0)}, "right": {"curls": (0, 0, 0, 1, 1)}}
        with undrawn(hands.app):
            hands.wait(0.5)
        for side, curled, thumb in (("left", [1], 1), ("right", [3, 4], -1)):
            hand, points = hands.seat.pointers[side].hand, hands.editor.gear.hands[side].points
            assert [finger for finger in range(1, 5) if hand.curls[finger] > 0.5] == curled
            assert points[2, 0] * thumb > 0.02 and points[5 * curled[0] + 4, 2] < -0.01
            assert np.linalg.norm(hand.fingers[0] - hand.aim.position) < 0.25


def test_screens_come_and_go_while_the_headset_is_worn(devices):
    with in_headset("openxr", devices.hold, windowed=True) as hands:
        show, project = hands.studio.show, hands.project
        show.projecting, front = True, Screen("Home", "Front", 1, (0.7, 0.0, 0.9, 0.15))
        for screen in (Screen("Home", "Front"), front, front._replace(area=(0.8, 0, 1, 0.1)), None):
            project.command("place a screen", [SCREENS.change(90, screen)])
            for _ in range(3):
                sent = hands.app.rig.headset.frames
                hands.frame()
                assert hands.app.rig.headset.frames == sent + 1
            assert len(hands.app.outputs.screens.reports()) == bool(screen)
            for texture in hands.app.rig.eyes.textures:
                eye = hands.app.rig.graphics.pixels(texture).astype(int)
                assert (np.abs(eye - eyes.rgb(theme.PAPER)).max(axis=2) < 3).mean() > 0.01


def test_a_show_goes_on_when_the_runtime_dies(devices, tmp_path):
    def projected():
        began = time.perf_counter()
        hands.frame()
        shows.until_drawn(hands.app, began)
        desktop = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB"))
        return (desktop[:162, 1344:1728] == (0, 255, 0)).all(axis=2).mean()

    alive, wiring = True, links.from_table(library.read()["mappings"][0])
    more = [
        RIGS.change(3, rig_for(prepare(builtin.clips()[0]))),
        LANES.change(4, ShotLane(3, wiring.name, "puppet", 0)),
        WIRINGS.change(4, wiring),
    ]
    cues = [cue.Cue("0.5", "", (cue.HandOver((3,), "track", 4, 2),))]
    screens = [Screen("Home", "Front", 1, (0.7, 0.0, 0.9, 0.15), backdrop="green")]
    path = shows.small(tmp_path / "a.vrcanvas", cues, screens, more)
    with in_headset(
        "openxr", lambda c: alive and devices.hold(c), windowed=True, show=path
    ) as hands:
        with undrawn(hands.app):
            hands.click("go")
        hands.wait(0.7)
        rig = hands.app.rig
        assert 4 in shows.armed_tracks(hands) and 0.9 < projected() < 0.995
        screen = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB"))[200:]
        assert (np.abs(screen - eyes.PANEL).max(axis=2) < 3).sum() > 2000, "the headset's"
        alive = False
        os.kill(int(os.environ["MONADO_PID"]), signal.SIGKILL)
        until(hands, lambda: rig.lost_headset)
        hands.wait(1.2)
        assert shows.on_stage(hands)[3].name == "walk" and 0.9 < projected() < 0.995
