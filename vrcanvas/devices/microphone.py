"""Keeps a microphone_listener.py running while the microphone is on. No frame waits for it."""

import base64
import contextlib
import json
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator

from vrcanvas.controls.voice import MicrophoneState, VoiceBlock, VoiceSignal

RETRY = 2.0  # seconds between one listener and the next
NO_ANSWER = MicrophoneState(problem="the microphone does not answer; connect it again")
Heard = VoiceBlock | MicrophoneState


def _start_listener(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        # With -P, files in the working folder cannot hide modules.
        [sys.executable, "-P", "-m", "vrcanvas.devices.microphone_listener", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA writes a page about each missing device
    )


def _heard_from(listener: subprocess.Popen[bytes]) -> Iterator[Heard]:
    """Until it ends."""
    for line in listener.stdout or ():
        try:
            fields = json.loads(line)
        except ValueError:  # it was cut short, or a driver printed it
            continue
        if isinstance(fields, dict):
            yield MicrophoneState(**fields)._replace(devices=tuple(fields["devices"]))
        else:
            began, mouth, level, noise, samples = fields
            yield VoiceBlock(began, tuple(mouth), level, noise, base64.b64decode(samples))


def _first_state(*arguments: str) -> MicrophoneState:
    with _start_listener(*arguments) as listener:
        states = (heard for heard in _heard_from(listener) if isinstance(heard, MicrophoneState))
        state = next(states, NO_ANSWER)
        listener.kill()
    return state


def look_for(device: str) -> MicrophoneState:
    """Without opening it. An empty name is the default's."""
    return _first_state(device, "--list")


def try_out(device: str) -> MicrophoneState:
    """Open it, and close it again."""
    return _first_state(device)


class _Listening:
    """One choice of device, through unplugging and plugging in."""

    def __init__(self, device: str) -> None:
        self.device = device
        self.heard: queue.SimpleQueue[Heard] = queue.SimpleQueue()
        self._listener: subprocess.Popen[bytes] | None = None
        self._closing = threading.Event()
        self.thread = threading.Thread(target=self._run, name="microphone", daemon=True)
        self.thread.start()

    def _run(self) -> None:
        while not self._closing.is_set():
            last: Heard | None = None
            with contextlib.suppress(OSError), _start_listener(self.device) as self._listener:
                if self._closing.is_set():
                    self._listener.kill()
                for last in _heard_from(self._listener):
                    self.heard.put(last)
            if not (isinstance(last, MicrophoneState) and last.problem):
                self.heard.put(NO_ANSWER)
            self._closing.wait(RETRY)

    def stop(self) -> None:
        self._closing.set()
        if self._listener:
            self._listener.kill()


class Microphone:
    """Closed until it is wanted."""

    def __init__(self) -> None:
        self._listening: _Listening | None = None
        self._keeps_samples = False

    def want(self, device: str | None, keeps_samples: bool = False) -> None:
        """By its name, which is empty for the default. None closes it."""
        self._keeps_samples = keeps_samples
        if self._listening and self._listening.device != device:
            self._listening.stop()
            self._listening = None
        if device is not None and not self._listening:
            self._listening = _Listening(device)

    def poll(self, now: float) -> list[VoiceSignal]:
        """All since the last call. `now` is by the studio's clock."""
        if not self._listening:
            return []
        heard, shift = self._listening.heard, now - time.perf_counter()
        signals: list[VoiceSignal] = []
        for _ in range(heard.qsize()):
            if isinstance(signal := heard.get(), VoiceBlock):
                samples = signal.samples if self._keeps_samples else b""
                signal = signal._replace(time=signal.time + shift, samples=samples)
            signals.append(signal)
        return signals

    def close(self) -> None:
        if listening := self._listening:
            self.want(None)
            listening.thread.join()
