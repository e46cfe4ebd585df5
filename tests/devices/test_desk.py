"""in_window.py, on a virtual X screen of its own."""

from pathlib import Path

from tests.support.displays import pytest_under_xvfb


def test_in_a_real_window(tmp_path):
    inside = Path(__file__).with_name("in_window.py")
    assert "3 passed" in pytest_under_xvfb(inside, "1100x800", tmp_path)
