"""The working days through a real OpenXR runtime. Each takes minutes, so they are run by hand:

python -m tools.monado -m pytest -o faulthandler_timeout=0 tests/devices/days_in_monado.py
"""

import contextlib
import os
import signal

import pytest

from tests.support import days
from tests.support.headsets import in_headset, undrawn
from tests.support.monado_devices import Devices
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES


@pytest.fixture
def devices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(Devices()) as remote:
        yield remote


def pointing_down(controls):
    """Monado's simulated controller has one pose for aim and grip. The puppeteer holds it
    pointing down, clear of the board, and turns it as the script turns the grip.
    """
    down = Placement(rotation=space.about(space.RIGHT, -1.5))
    hands = {side: getattr(controls, side) for side in SIDES}
    held = {side: hand for side, hand in hands.items() if hand.grip != hand.aim}
    return controls._replace(
        **{side: hand._replace(aim=hand.grip.carrying(down)) for side, hand in held.items()}
    )


def test_the_animators_day(devices, tmp_path, data):
    with in_headset("openxr", devices.hold, days.files_of(data)) as hands, undrawn(hands.app):
        days.animator(hands, tmp_path, str)


def test_the_puppeteers_day(devices, tmp_path):
    with (
        in_headset("openxr", lambda c: devices.hold(pointing_down(c))) as hands,
        undrawn(hands.app),
    ):
        days.puppeteer(hands, tmp_path, str)


def test_the_stage_managers_day(devices):
    """It is last, because it ends the runtime."""
    alive = [True]

    def kill():
        alive.clear()
        os.kill(int(os.environ["MONADO_PID"]), signal.SIGKILL)

    with in_headset(
        "openxr", lambda c: alive and devices.hold(c), windowed=True, ports=True
    ) as hands:
        days.stage_manager(hands, str, kill)
        assert [report.problem for report in hands.app.outputs.screens.reports()] == ["", ""]
