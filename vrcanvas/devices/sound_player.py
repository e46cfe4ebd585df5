"""The program that holds the sound device, in a process of its own.

Opening a device is too slow for a frame, and OpenAL Soft looks for a sound server only once in a
process. So this one ends when its device is lost, and sound_output.py starts another. It imports
nothing of ours, so as to start quickly.

After each try at opening a device, it prints a line of JSON: the device's name, or null. Then each
line that it reads is a JSON list of every `SoundPlayback` that should be heard. With `--name` it
makes one try, and ends.
"""

import contextlib
import ctypes
import faulthandler
import io
import json
import math
import os
import queue
import re
import signal
import sys
import threading
import time
import wave
from typing import Any, NamedTuple

from panda3d import core as p3d

TRIES, BETWEEN_TRIES = 5, 1.0  # to open a device, and seconds
STALLED = 10.0  # seconds in which a device takes no sound, or does not open
TICK = 0.01  # seconds between refills of the streams
PROBE = 0.5  # seconds of silence that are played over and over, to see that time passes
ADRIFT = 0.06  # seconds from the timeline at which its sound is cued again
PROMPT = 0.25  # seconds; a sound that is no later than this is played from its beginning
NO_DEVICE = "Dummy Output"  # what PulseAudio and PipeWire offer when there is none


class SoundPlayback(NamedTuple):
    """A WAV file of 16-bit stereo, and where in it we should be. Times are in seconds."""

    path: str
    sample_rate: int
    length: float
    began: float  # by time.perf_counter, which all processes share
    position: float = 0.0  # in the file, at that moment
    speed: float = 1.0
    loops: bool = False
    synced: bool = False  # it keeps to the timeline, even if that skips its beginning
    volume: float = 1.0

    def position_at(self, now: float) -> float:
        position = self.position + (now - self.began) * self.speed
        return position % self.length if self.loops else position


def on_a_sample(time: float, rate: int) -> float:
    """Panda3D seeks a WAV by bytes from a float32, and from the middle of a sample plays noise."""
    near = ctypes.c_float(time).value
    while not 0.1 < near * rate * 4 % 4 < 0.9:
        float32_step = math.ulp(near) * 2**29  # a float64 has 29 bits more
        near = ctypes.c_float(near + max(float32_step, 0.1 / rate)).value
    return near


def _exit_unless_called_again() -> None:
    """By a watchdog that needs no GIL, since a driver may hang while Panda3D holds that."""
    faulthandler.dump_traceback_later(STALLED, exit=True)


def _open() -> tuple[Any, str] | None:
    """A manager on the system's default device, and that device's name."""
    _exit_unless_called_again()
    log, notify = p3d.StringStream(), p3d.Notify.ptr()  # Panda3D gives the name only in its log
    notify.set_ostream_ptr(log, False)
    notify.get_category(":audio").set_severity(p3d.NS_debug)
    manager = p3d.AudioManager.create_AudioManager()
    notify.get_category(":audio").set_severity(p3d.NS_fatal)
    notify.set_ostream_ptr(None, False)
    # The default is listed first. Its "[default]" mark is stale after the first try.
    listing = r"All OpenAL devices:\s+\S+   (.+?)( \[default\])?\r?\n"
    default = re.search(listing, log.data.decode(errors="replace"))
    name = default[1] if default else "the default output"
    if manager.is_valid() and name != NO_DEVICE:
        return manager, name
    manager.shutdown()
    return None


def _load(manager: Any, file: Any) -> Any:
    return manager.get_sound(p3d.WavAudio(file), False, p3d.AudioManager.SM_stream)


class _Probe:
    """Notices a lost device. Panda3D cannot ask OpenAL, but on one every sound ends at once."""

    def __init__(self, manager: Any) -> None:
        rate, data = 8000, io.BytesIO()
        with wave.open(data, "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes(bytes(2 * int(rate * PROBE)))
        disk = p3d.VirtualFileSystem.get_global_ptr()
        disk.mount(p3d.VirtualFileMountRamdisk(), "/in-memory", 0)
        disk.write_file("/in-memory/silence.wav", data.getvalue(), False)
        self._silence = _load(manager, "/in-memory/silence.wav")
        self._began, self._cut_short = -math.inf, 0

    def finds_device(self, now: float) -> bool:
        if self._silence.status() != p3d.AudioSound.PLAYING:
            self._cut_short = self._cut_short + 1 if now - self._began < PROBE / 2 else 0
            self._began = now
            self._silence.play()
            _exit_unless_called_again()
        return self._cut_short < 5  # a device may gulp a few as it fills its buffer


class _Voice:
    """One file, as it is being played."""

    def __init__(self, manager: Any, playback: SoundPlayback, now: float) -> None:
        self._sound = _load(manager, p3d.Filename.from_os_specific(playback.path))
        self._start(playback, now)

    def _start(self, playback: SoundPlayback, now: float) -> None:
        self._playback, self._started = playback, now
        is_prompt = not playback.synced and now - playback.began < PROMPT
        position = playback.position if is_prompt else playback.position_at(now)
        self._sound.stop()
        if position < playback.length:
            self._sound.set_volume(playback.volume)
            self._sound.set_loop(playback.loops)
            self._sound.set_play_rate(playback.speed)
            self._sound.set_time(on_a_sample(position, playback.sample_rate))
            self._sound.play()

    def follow(self, playback: SoundPlayback, now: float) -> None:
        # A sound card's clock runs a little apart from ours, and a stall can starve it.
        drift = abs(self._sound.get_time() - playback.position_at(now))
        strayed = playback.synced and now - self._started > 1 and drift > ADRIFT
        if strayed or playback.began != self._playback.began:
            self._start(playback, now)
        self._sound.set_volume(playback.volume)

    def stop(self) -> None:
        self._sound.stop()


def _play(manager: Any, requests: queue.SimpleQueue[str]) -> None:
    probe = _Probe(manager)
    voices: dict[str, _Voice] = {}
    wanted: dict[str, SoundPlayback] = {}
    while probe.finds_device(time.perf_counter()):
        with contextlib.suppress(queue.Empty):
            if not (line := requests.get(timeout=TICK)):
                manager.shutdown()
                return
            wanted = {fields[0]: SoundPlayback(*fields) for fields in json.loads(line)}
        manager.update()
        for path in voices.keys() - wanted.keys():
            voices.pop(path).stop()
        for path, playback in wanted.items():
            if path in voices:
                voices[path].follow(playback, time.perf_counter())
            else:
                voices[path] = _Voice(manager, playback, time.perf_counter())


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when the studio closes its input
    p3d.load_prc_file_data("sound", "audio-library-name p3openal_audio")
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read_requests() -> None:
        for line in sys.stdin:
            requests.put(line)
        requests.put("")

    threading.Thread(target=read_requests, daemon=True).start()
    for _ in range(TRIES):
        opened = _open()
        print(json.dumps(opened and opened[1]), flush=True)
        if "--name" in sys.argv:
            return
        if opened:
            _play(opened[0], requests)
            return
        time.sleep(BETWEEN_TRIES)


if __name__ == "__main__":
    main()
    os._exit(0)  # closing a device that has gone can hang
