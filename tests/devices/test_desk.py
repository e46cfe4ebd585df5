"""in_window.py, on a virtual X screen of its own."""

import subprocess
import sys
from pathlib import Path

from tests.support import needs


def test_in_a_real_window(tmp_path):
    needs.programs("Xvfb", "xdotool")
    screen = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1100x800x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            options = ["-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'inside'}"]
            command = [
                sys.executable,
                "-m",
                "pytest",
                *options,
                Path(__file__).with_name("in_window.py"),
            ]
            assert "2 passed" in needs.passes(command, DISPLAY=f":{int(server.stdout.readline())}")
        finally:
            server.terminate()
