"""A virtual X screen, and tests that are run inside one."""

import subprocess
import sys

from tests.support import needs


def pytest_under_xvfb(path, size, folder, **environment):
    needs.programs("Xvfb", "xdotool")
    screen = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{size}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            options = ["-q", "-p", "no:cacheprovider", f"--basetemp={folder / 'inside'}"]
            command = [sys.executable, "-m", "pytest", *options, path]
            return needs.passes(command, DISPLAY=f":{int(server.stdout.readline())}", **environment)
        finally:
            server.terminate()
