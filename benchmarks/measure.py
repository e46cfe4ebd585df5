"""What every benchmark reports, and how it is timed."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class Result(NamedTuple):
    """A ratio at or above its target is a pass."""

    name: str
    ratio: float
    target: float
    detail: str


def best_times(*contenders: Callable[[], object], rounds: int) -> list[float]:
    """Each one's quickest run in seconds. They take turns, so a busy spell slows them alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            began = time.perf_counter()
            contender()
            best[index] = min(best[index], time.perf_counter() - began)
    return best


def versus(name: str, ours: float, peer: float, target: float) -> Result:
    return Result(name, peer / ours, target, f"{ours * 1e3:.3g} ms against {peer * 1e3:.3g} ms")


def within(name: str, used: float, budget: float, unit: str) -> Result:
    return Result(name, budget / max(used, 1e-3), 1.0, f"{used:.3g} of {budget:g} {unit}")


def has_a_display() -> bool:
    """If there is none, Xvfb is started, and ends with this process."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY") and shutil.which("Xvfb"):
        # It must outlive Panda3D's last word to it, so it waits for our end of a pipe to close.
        script = "Xvfb -displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -noreset & read _; kill $!"
        server = subprocess.Popen(
            ["sh", "-c", script],
            stdin=os.pipe()[0],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert server.stdout
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))
