"""docs/days.md, at a desk and with controllers. tests/devices/days_in_monado.py has them in VR."""

import pytest

from tests.support import days
from tests.support.headsets import in_headset


@pytest.fixture(params=["mouse", "ray"])
def style(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.param


def test_the_animators_day(style, tmp_path, data):
    with in_headset("off", None, days.files_of(data), style=style) as hands:
        days.opens_in_blender(tmp_path / "shot.glb", days.animator(hands, tmp_path, str))


def test_the_puppeteers_day(style, tmp_path):
    with in_headset("off", None, style=style) as hands:
        days.puppeteer(hands, tmp_path, str)


def test_the_stage_managers_day(style):
    with in_headset("off", None, style=style, ports=True) as hands:
        lose = None if style == "mouse" else lambda: setattr(hands, "style", "mouse")
        days.stage_manager(hands, str, lose)
