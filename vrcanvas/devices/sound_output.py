"""Keeps a sound_player.py running on whatever device there is. No method but `close` waits."""

import contextlib
import json
import queue
import subprocess
import sys
import threading
import time

from vrcanvas.devices import sound_player
from vrcanvas.devices.sound_player import SoundPlayback

WATCH = 0.1  # seconds between looks at whether the player still runs
RESTART = 0.5  # seconds between one player and the next
LOOK_FOR_DEFAULT = 3.0  # seconds between looks, while a substitute device is played on
LAST_WORDS = 2.0  # seconds that a player has in which to close its device


def _start_player(*arguments: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        # With -P, the files beside it cannot hide modules of the standard library.
        [sys.executable, "-P", sound_player.__file__, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA and OpenAL write a page about each missing device
        text=True,
    )


def _end(player: subprocess.Popen[str], patience: float = 0.0) -> None:
    assert player.stdin and player.stdout
    with contextlib.suppress(OSError):
        player.stdin.close()
    with contextlib.suppress(subprocess.TimeoutExpired):
        player.wait(patience)
    player.kill()
    player.wait()
    player.stdout.close()


def _device_of(player: subprocess.Popen[str]) -> str | None:
    """The outcome of its next try at opening one. Raises EOFError if it has ended."""
    assert player.stdout
    if not (line := player.stdout.readline()):
        raise EOFError
    return json.loads(line)


class SoundOutput:
    """The system's default sound device, through unplugging and plugging in."""

    def __init__(self) -> None:
        self.device: str | None = None  # its name, while it works
        self.tried = threading.Event()  # set once the first try at opening one is over
        self._first_device: str | None = None
        self._wanted: list[SoundPlayback] = []
        self._changes: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._wake, self._closing = threading.Event(), threading.Event()
        self._player = _start_player()
        self._thread = threading.Thread(target=self._run, name="sound output", daemon=True)
        self._thread.start()

    def play(self, playbacks: list[SoundPlayback]) -> None:
        """All that should be heard from now on. A device that comes later joins in its course."""
        if playbacks != self._wanted:
            self._wanted = playbacks
            self._wake.set()

    def changes(self) -> list[str | None]:
        """Since the last call: the name of each device that was opened, and None for each loss."""
        return [self._changes.get() for _ in range(self._changes.qsize())]

    def _change_to(self, device: str | None) -> None:
        if device != self.device:
            self._changes.put(device)
        self.device, self._first_device = device, self._first_device or device
        self.tried.set()

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._change_to(_device_of(self._player))
                if self.device is None:
                    continue
                self._feed()
                _end(self._player, LAST_WORDS)
            except (EOFError, OSError):
                self._change_to(None)
                _end(self._player)
                self._closing.wait(RESTART)
            if not self._closing.is_set():
                self._player = _start_player()
        _end(self._player)

    def _feed(self) -> None:
        """Until we close, or a better device is there. Raises EOFError or OSError at a loss."""
        assert self._player.stdin
        sent: list[SoundPlayback] = []
        with contextlib.closing(_DefaultDevice()) as default:
            while not self._closing.is_set():
                if self._player.poll() is not None:
                    raise EOFError
                if (wanted := self._wanted) != sent:
                    print(json.dumps(wanted), file=self._player.stdin, flush=True)
                    sent = wanted
                # Having fallen back on a laptop's speakers, we must not stay there.
                if self.device != self._first_device and default.poll() not in (None, self.device):
                    return
                self._wake.wait(WATCH)
                self._wake.clear()

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        self._thread.join(LAST_WORDS if self.device else 0)
        self._player.kill()
        self._thread.join()


class _DefaultDevice:
    """Asks now and then which device is the system's default. Only a new player can tell."""

    def __init__(self) -> None:
        self._asking: subprocess.Popen[str] | None = None
        self._due = time.monotonic() + LOOK_FOR_DEFAULT

    def poll(self) -> str | None:
        """Its name, if an answer has just come."""
        name = None
        if self._asking is None and time.monotonic() > self._due:
            self._asking = _start_player("--name")
        elif self._asking and self._asking.poll() is not None:
            with contextlib.suppress(EOFError):
                name = _device_of(self._asking)
            self.close()
        return name

    def close(self) -> None:
        if self._asking:
            _end(self._asking)
        self._asking, self._due = None, time.monotonic() + LOOK_FOR_DEFAULT
