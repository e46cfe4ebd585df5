"""Windows and a headset on the driver of glx_driver.c. Run by test_desk.py."""

import contextlib
import ctypes

import numpy as np
import openvr
import pytest
from panda3d import core as p3d

from tests.support import eyes, steamvr
from tests.support.studios import notices
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.devices import runtimes
from vrcanvas.devices.openvr_headset import OpenVrHeadset
from vrcanvas.editor.messages import Open
from vrcanvas.engine.screen import Screen
from vrcanvas.render import theme
from vrcanvas.render.projector import Projector

DESK = "vrcanvas"


@pytest.fixture
def start(runtime, monkeypatch):
    """The whole program, small, and with no wait for its clips."""
    monkeypatch.setattr(steamvr, "SIZE", (160, 150))
    with contextlib.ExitStack() as stack:

        def started(vr, **options):
            chosen = settings.read() | {"multisamples": "0", "win-size": "160 100"} | options
            app = App(chosen, Open([]), vr=vr)
            return stack.enter_context(contextlib.closing(app))

        yield started


def waits_for_vsync(app):
    """By each window's title. A frame is swapped as the next begins."""
    driver = ctypes.CDLL("libGL.so.1")
    count = ctypes.c_int.in_dll(driver, "swap_count")
    for _ in range(2):
        count.value = 0
        app.frame()
    assert not app.faults
    swapped = (ctypes.c_ulong * count.value).in_dll(driver, "swap_window")
    waited = (ctypes.c_int * count.value).in_dll(driver, "swap_waited")
    titles = {
        window.get_window_handle().get_int_handle(): window.get_properties().title
        for window in app.rig.graphics.engine.windows
        if isinstance(window, p3d.GraphicsWindow)
    }
    return {titles[window]: bool(wait) for window, wait in zip(swapped, waited, strict=True)}


def test_the_headset_sets_the_pace_and_without_it_the_desk_does(runtime, start):
    app = start("openvr")
    assert waits_for_vsync(app) == {DESK: False}
    runtime.events.append(openvr.VREvent_Quit)
    assert waits_for_vsync(app) == {DESK: True}
    app.rig.regain_headset(runtimes.connect("openvr"))
    assert waits_for_vsync(app) == {DESK: False}
    assert "The headset is back" in notices(app.studio) and not app.rig.lost_headset


def test_a_screen_waits_for_its_own_monitor():
    driver, chosen = ctypes.CDLL("libGL.so.1"), settings.read() | {"multisamples": "0"}
    with contextlib.closing(Projector(chosen, Screen("Home", "Left"), (0, 0, 64, 36))) as projector:
        ctypes.c_int.in_dll(driver, "swap_count").value = 0
        projector.draw()
        assert ctypes.c_int.in_dll(driver, "swap_count").value == 1, "it is shown at once"
        assert ctypes.c_int.in_dll(driver, "swap_waited").value


def test_a_newer_opengl_is_asked_for(runtime, start, monkeypatch):
    """Only OpenXR states a minimum, and in_monado.py checks that it is read."""
    monkeypatch.setattr(OpenVrHeadset, "minimum_gl", (4, 3), raising=False)
    app = start("auto")
    app.frame()
    gsg = app.rig.graphics.gsg
    assert (gsg.driver_version_major, gsg.driver_version_minor) == (4, 3)
    assert runtime.submitted == [0, 1]


def test_one_that_cannot_be_had_leaves_a_desk_that_obeys_sync_video(start, monkeypatch):
    monkeypatch.setattr(OpenVrHeadset, "minimum_gl", (9, 1), raising=False)
    app = start("auto", **{"sync-video": "0"})
    assert waits_for_vsync(app) == {DESK: False}
    assert "needs OpenGL 9.1, which the graphics driver does not have" in notices(app.studio)
    window = np.frombuffer(app.rig.graphics.surface.get_screenshot().get_ram_image_as("RGB"), "u1")
    is_paper = np.abs(window.reshape(-1, 3) - eyes.rgb(theme.PAPER)).max(axis=1) < 12
    assert is_paper.mean() > 0.01 and not app.studio.host.seat.in_vr
