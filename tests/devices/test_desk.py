"""in_window.py and on_a_strict_driver.py, each on a virtual X screen of its own."""

import subprocess
from pathlib import Path

from tests.support import needs
from tests.support.displays import pytest_under_xvfb


def test_in_a_real_window(tmp_path):
    needs.programs("xclip", "zenity")
    inside = Path(__file__).with_name("in_window.py")
    assert "7 passed" in pytest_under_xvfb(inside, "1100x800", tmp_path)


def test_on_a_strict_driver(tmp_path):
    needs.programs("gcc")
    driver, source = tmp_path / "driver.so", needs.ROOT / "tests" / "support" / "glx_driver.c"
    linking = ["-Wl,-soname,libGL.so.1,--no-as-needed", "-l:libGLX.so.0", "-l:libOpenGL.so.0"]
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", driver, source, *linking], check=True)
    inside = Path(__file__).with_name("on_a_strict_driver.py")
    assert "4 passed" in pytest_under_xvfb(inside, "800x720", tmp_path, LD_PRELOAD=str(driver))
