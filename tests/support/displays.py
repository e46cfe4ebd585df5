"""A virtual X screen, and tests that are run inside one."""

import contextlib
import subprocess
import sys

from tests.support import needs


@contextlib.contextmanager
def xvfb(size):
    """Gives its name, for DISPLAY."""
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
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def pytest_under_xvfb(path, size, folder, **environment):
    options = ["-q", "-p", "no:cacheprovider", f"--basetemp={folder / 'inside'}"]
    with xvfb(size) as display:
        command = [sys.executable, "-m", "pytest", *options, path]
        return needs.passes(command, DISPLAY=display, **environment)
