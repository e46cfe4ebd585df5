"""`vrcanvas show` as real processes, worked by OSC and watched through the operator's page."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from pythonosc.osc_message_builder import build_msg

HOME = "127.0.0.1"
Found = TypeVar("Found")
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def _free_port() -> int:
    with socket.create_server((HOME, 0)) as link:
        return int(link.getsockname()[1])


def soon(find: Callable[[], Found | None], seconds: float = 60.0) -> Found:
    """What `find` gives, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.05)
    return found


class RunningShow:
    """A show that has said that it is ready."""

    def __init__(self, top: subprocess.Popen[str], osc_port: int) -> None:
        assert top.stdout
        self.top, self._osc_port, self.said = top, osc_port, ""
        while "Ready" not in self.said:
            if not (line := top.stdout.readline()):
                raise RuntimeError("the show did not start")
            self.said += line
        self._state_address = re.findall(r"http://\S+", self.said)[0].replace("/?", "/state?")

    def ask(self, address: str, *values: Any) -> None:
        with socket.socket(type=socket.SOCK_DGRAM) as link:
            link.sendto(build_msg(f"/vrcanvas{address}", values).dgram, (HOME, self._osc_port))

    def state(self) -> dict[str, Any]:
        """As the page has it. It is empty while the engine is away."""
        try:
            with _DIRECT.open(self._state_address, timeout=1) as answer:
                return json.load(answer)
        except OSError:
            return {}

    def processes(self) -> dict[str, dict[str, Any]]:
        """Those that are running their frames, by name."""
        return {each["name"]: each for each in self.state().get("processes", []) if each["frames"]}

    def successor(self, name: str, pid: int) -> dict[str, Any]:
        """Waits until another process than this one is doing its job."""

        def other() -> dict[str, Any] | None:
            found = self.processes().get(name)
            return found if found and found["pid"] != pid else None

        return soon(other)


@contextlib.contextmanager
def started(project: Path, home: Path, *flags: str, **environment: str) -> Iterator[RunningShow]:
    """With a small desk, and its settings and data under `home`."""
    (home / "vrcanvas").mkdir(parents=True, exist_ok=True)
    (home / "vrcanvas" / "settings.prc").write_text(
        "win-size 320 200\nwin-origin 0 400\nmultisamples 0\n"
    )
    osc_port = _free_port()
    words = ["show", str(project), "--osc-port", str(osc_port), "--web", str(_free_port()), *flags]
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(home))
    with subprocess.Popen(
        [sys.executable, "-m", "vrcanvas", *words],
        env=os.environ | homes | environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as top:
        try:
            yield RunningShow(top, osc_port)
        finally:
            top.terminate()
