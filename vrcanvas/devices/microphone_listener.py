"""The program that holds the microphone and works out the mouth, in a process of its own.

So no frame waits for a device or shares the interpreter with the analysis. PortAudio looks for
devices only once in a process, so this one ends when its device is lost, and microphone.py starts
another. Its argument is the name of a device, or empty for the default.

It prints lines of JSON: an object is a `MicrophoneState`, and a list is a `VoiceBlock`, timed by
time.perf_counter, which all processes share. With `--list` it opens nothing, and ends.
"""

import base64
import contextlib
import faulthandler
import json
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from typing import Any

import numpy as np

from vrcanvas.controls.voice import BLOCK_SAMPLES, BLOCK_SECONDS, VOICE_RATE, MicrophoneState
from vrcanvas.kernels import Array

OPENING = 20.0  # seconds in which a device must open
STALLED = 3.0  # seconds in which it gives nothing
LOOK_AGAIN = 1.0  # seconds between looks at a sound server's devices
PLAYER_BUFFER = 0.05  # seconds; OpenAL Soft mixes two or three periods of 20 ms ahead
SILENT_BLOCKS = 300  # of nothing but zeros at the start, which is what a refused program is given
NO_PORTAUDIO = "PortAudio is not installed; install libportaudio2 and libasound2-plugins"
NONE_FOUND = "no microphone was found; connect one"
_ALLOW = "let this program use it in the system's privacy settings"


def _say(message: object) -> None:
    print(json.dumps(message), flush=True)


def _pactl(*words: str) -> str:
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run(
        ["pactl", *words], env=environment, capture_output=True, timeout=STALLED, check=True
    )
    return done.stdout.decode(errors="replace")


def _server_sources() -> dict[str, str] | None:
    """PulseAudio's or PipeWire's microphones by name, the default first. None with no server.

    PortAudio sees a whole server as one device, which is never unplugged.
    """
    try:
        listing, info = _pactl("list", "sources"), _pactl("info")
    except (OSError, subprocess.SubprocessError):
        return None
    found = re.findall(r"(?m)^\tName: (.*)\n\tDescription: (.*)$", listing)
    found.sort(key=lambda pair: f"Default Source: {pair[0]}\n" not in info)
    sources: dict[str, str] = {}
    for source, name in found:
        if not source.endswith(".monitor"):
            sources[f"{name} ({source})" if name in sources else name] = source
    return sources


def _host(sounddevice: Any) -> Any:
    """Windows lists each device once for each of its interfaces, and WASAPI is the quickest."""
    usual = sounddevice.query_hostapis(sounddevice.default.hostapi)
    return next((host for host in sounddevice.query_hostapis() if "WASAPI" in host["name"]), usual)


def _inputs(sounddevice: Any) -> dict[str, int]:
    """PortAudio's by name, the default first."""
    host, every = _host(sounddevice), sounddevice.query_devices()
    indices = sorted(host["devices"], key=lambda index: index != host["default_input_device"])
    return {every[index]["name"]: index for index in indices if every[index]["max_input_channels"]}


def _output_delay(sounddevice: Any) -> float:
    """From the studio's player to the ear: its own buffer, and what the card reports."""
    index = _host(sounddevice)["default_output_device"]
    card = sounddevice.query_devices(index)["default_low_output_latency"] if index >= 0 else 0.0
    return PLAYER_BUFFER + card


class _Capture:
    """An open device, whose blocks are queued with the times at which they began."""

    def __init__(self, sounddevice: Any, index: int) -> None:
        self.blocks: queue.SimpleQueue[tuple[float, Array] | None] = queue.SimpleQueue()
        rate = VOICE_RATE
        try:
            sounddevice.check_input_settings(index, 1, "int16", samplerate=rate)
        except sounddevice.PortAudioError:
            rate = sounddevice.query_devices(index)["default_samplerate"]
        size = round(rate * BLOCK_SECONDS)
        self.stream = sounddevice.InputStream(
            rate, size, index, 1, "int16", "low", callback=self._take
        )

    def _take(self, block: Array, _count: int, times: Any, _status: Any) -> None:
        age = times.currentTime - times.inputBufferAdcTime
        if not (times.inputBufferAdcTime and 0 < age < STALLED):  # some drivers keep no time
            age = self.stream.latency + BLOCK_SECONDS
        self.blocks.put((time.perf_counter() - age, block[:, 0].copy()))


def _at_our_rate(samples: Array) -> Array:
    if len(samples) == BLOCK_SAMPLES:
        return samples
    places = np.arange(BLOCK_SAMPLES) * len(samples) / BLOCK_SAMPLES
    return np.interp(places, np.arange(len(samples)), samples).astype(np.int16)


def _watch_server(capture: _Capture, source: str, sources: dict[str, str]) -> None:
    """A server would quietly give us another device, or silence, in the place of one that goes."""
    while (now := _server_sources()) and source in now.values():
        sources.clear()
        sources.update(now)
        time.sleep(LOOK_AGAIN)
    capture.blocks.put(None)


def _listen(capture: _Capture, state: MicrophoneState, devices: dict[str, Any]) -> None:
    """Until the device is lost."""
    from vrcanvas.motion.voice import analyser  # slow, so only once there is a device

    analyser.warm_up()
    voice, zeros, has_heard = analyser.VoiceAnalyser(VOICE_RATE), 0, False
    silent = f"the microphone ({state.device}) gives only silence; unmute it, or {_ALLOW}"
    capture.stream.start()
    _say(state._asdict())
    while block := capture.blocks.get(timeout=STALLED):
        began, samples = block[0], _at_our_rate(block[1])
        voice.hear(samples / 32768)
        packed = base64.b64encode(samples.astype("<i2").tobytes()).decode()
        _say([began, voice.mouth.round(4).tolist(), voice.level, voice.noise, packed])
        has_heard, zeros = has_heard or bool(samples.any()), zeros + 1
        problem = silent if zeros >= SILENT_BLOCKS and not has_heard else ""
        now = state._replace(problem=problem, devices=tuple(devices) or state.devices)
        if now != state:
            _say((state := now)._asdict())


def _run(wanted: str, only_lists: bool) -> MicrophoneState:
    """Returns why it has ended."""
    faulthandler.dump_traceback_later(OPENING, exit=True)
    try:
        import sounddevice
    except OSError:
        return MicrophoneState(problem=NO_PORTAUDIO)
    inputs = _inputs(sounddevice)
    sources = _server_sources() if "pulse" in inputs else None
    devices: dict[str, Any] = inputs if sources is None else sources
    names, name = tuple(devices), wanted or next(iter(devices), "")
    if name not in devices:
        absent = f"the microphone ({name}) is not there; connect it, or choose another"
        return MicrophoneState("", absent if name else NONE_FOUND, names)
    state = MicrophoneState(name, "", names, _output_delay(sounddevice))
    if only_lists:
        return state
    try:
        if sources:
            os.environ["PULSE_SOURCE"] = sources[name]
        capture = _Capture(sounddevice, inputs["pulse" if sources else name])
        faulthandler.cancel_dump_traceback_later()
        if sources:
            watched = (capture, sources[name], sources)
            threading.Thread(target=_watch_server, args=watched, daemon=True).start()
        with contextlib.suppress(queue.Empty):
            _listen(capture, state, devices)
    except sounddevice.PortAudioError:
        remedy = f"close any program that has it, or {_ALLOW}"
        return MicrophoneState("", f"the microphone ({name}) cannot be opened; {remedy}", names)
    return MicrophoneState("", f"the microphone ({name}) is lost; connect it again", names)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when nobody reads what it prints
    with contextlib.suppress(OSError):
        _say(_run(sys.argv[1], "--list" in sys.argv[2:])._asdict())
    os._exit(0)  # closing a device that has gone can hang
