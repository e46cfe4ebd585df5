"""Plays the project's sound in time with the tracks, and the metronome."""

import tempfile
import wave
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.devices.quiet import quietly
from vrcanvas.errors import reason
from vrcanvas.formats import sound
from vrcanvas.kernels import Array
from vrcanvas.studio.messages import Notice
from vrcanvas.studio.show.levels import Levels
from vrcanvas.studio.tracks.tracks import Tracks

ADRIFT = 0.06  # seconds from the timeline at which the sound is cued again
CLICK_RATE, CLICK_SECONDS = 44100, 0.05
NO_DEVICE = "No audio device was found, so sound and clicks are silent. Videos still get the sound."


def _write(path: Path, samples: Array, rate: int) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.data.cast("B"))
    return path


def _decode(own: sound.Sound, path: Path) -> tuple[Path, int]:
    """As plain WAV, in which a seek is exact. The decoder and the disk work without the GIL."""
    samples, rate = sound.samples(own.data)
    return _write(path, samples, rate), rate


def on_a_sample(time: float, rate: int) -> float:
    """Panda3D seeks a WAV by bytes from a float32, and from the middle of a sample plays noise."""
    near = np.float32(time)
    while not 0.1 < float(near) * rate * 4 % 4 < 0.9:
        near = max(np.nextafter(near, np.float32(np.inf)), near + np.float32(0.1 / rate))
    return float(near)


class Speaker:
    def __init__(self) -> None:
        self._manager: Any = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._pool = ThreadPoolExecutor(1, "sound")
        self._wanted: sound.Sound | None = None
        self._decoding: Future[tuple[Path, int]] | None = None
        self._rate = CLICK_RATE
        self._voice: Any = None
        self._ticks: list[Any] = []
        self._clicks, self._decoded, self._told = 0, 0, False
        self._cued: tuple[float, float, float] | None = (
            None  # the clock and the timeline then, and the rate
        )
        self._cue_sounds: dict[sound.Sound, Any] = {}  # a future, and then a voice
        self._serials: dict[sound.Sound, int | None] = {}
        self._open()  # now, as it is too slow for a frame

    def _load(self, path: Path, mode: int) -> Any:
        source = p3d.WavAudio(p3d.Filename.from_os_specific(str(path)))
        return self._manager.get_sound(source, False, mode)

    def _open(self) -> None:
        p3d.load_prc_file_data("speaker", "audio-library-name p3openal_audio")
        with quietly():  # ALSA and OpenAL write a page about each device that is not there
            self._manager = p3d.AudioManager.create_AudioManager()
        if self._manager.is_valid():
            self._folder = tempfile.TemporaryDirectory(
                prefix="vrcanvas-", ignore_cleanup_errors=True
            )
            times = np.arange(int(CLICK_RATE * CLICK_SECONDS)) / CLICK_RATE
            for hertz in (1000, 1500):
                tone = 20000 * np.sin(2 * np.pi * hertz * times) * np.exp(-90 * times)
                stereo = np.repeat(tone[:, None], 2, axis=1).astype("<i2")
                path = _write(Path(self._folder.name, f"{hertz}.wav"), stereo, CLICK_RATE)
                self._ticks.append(self._load(path, p3d.AudioManager.SM_sample))

    @property
    def working(self) -> bool:
        return self._folder is not None

    @property
    def loading(self) -> bool:
        return any(isinstance(own, Future) for own in self._cue_sounds.values())

    def play_cues(self, audio: Mapping[int, sound.Sound], levels: Levels) -> list[Notice]:
        """Every sound is decoded beforehand, so that its cue need not wait."""
        if self._folder is None or not (audio or self._cue_sounds):
            return []
        notices, loaded = [], self._cue_sounds
        for own in loaded.keys() - audio.values():
            if (voice := loaded.pop(own)) and not isinstance(voice, Future):
                voice.stop()
        for key, own in audio.items():
            if own not in loaded:
                self._decoded += 1
                path = Path(self._folder.name, f"sound {self._decoded}.wav")
                loaded[own] = self._pool.submit(_decode, own, path)
            if isinstance(loaded[own], Future) and loaded[own].done():
                try:
                    loaded[own] = self._load(loaded[own].result()[0], p3d.AudioManager.SM_stream)
                except (OSError, ValueError) as error:
                    loaded[own] = None
                    notices.append(Notice(f"{own.name} cannot be played ({reason(error)}).", True))
            if (voice := loaded[own]) is None or isinstance(voice, Future):
                continue
            wanted = levels.voices.get(key)
            if wanted:
                voice.set_volume(levels.gain(wanted))
            if self._serials.get(own) != (wanted and wanted.serial):
                self._serials[own] = wanted and wanted.serial
                voice.stop()
                if wanted:
                    voice.set_loop(wanted.loops)
                    voice.play()
        return notices

    def update(self, tracks: Tracks, now: float) -> list[Notice]:
        try:
            return self._update(tracks, now)
        except (OSError, ValueError) as error:
            return [Notice(f"The sound cannot be played ({reason(error)}); free some disk.", True)]

    def _update(self, tracks: Tracks, now: float) -> list[Notice]:
        timeline, wanted = tracks.timeline, tracks.mixer.sound
        clicked, self._clicks = timeline.clicks > self._clicks, timeline.clicks
        if self._folder is None:
            wanted = wanted if tracks.audible else None
            tell, self._told = (
                not self._told and bool(clicked or wanted),
                self._told or bool(clicked or wanted),
            )
            return [Notice(NO_DEVICE)] * tell
        if clicked:
            self._ticks[timeline.accent].play()
        if wanted is not self._wanted:
            self._hush()
            self._wanted, self._voice, self._decoded = wanted, None, self._decoded + 1
            path = Path(self._folder.name, f"sound {self._decoded}.wav")
            self._decoding = self._pool.submit(_decode, wanted, path) if wanted else None
        if self._decoding and self._decoding.done():
            decoded, self._decoding = self._decoding, None
            path, self._rate = decoded.result()
            self._voice = self._load(path, p3d.AudioManager.SM_stream)
        if (
            wanted
            and self._voice
            and tracks.audible
            and timeline.rate
            and 0 <= timeline.time < wanted.seconds
        ):
            self._follow(timeline.time, timeline.rate, now)
        else:
            self._hush()
        self._manager.update()
        return []

    def _follow(self, time: float, rate: float, now: float) -> None:
        if self._cued:
            then, began, was = self._cued
            jumped = abs(began + (now - then) * was - time) > 0.005 or was != rate
            # A sound card's clock runs a little apart from ours, and a stall can starve it.
            strayed = now - then > 1 and abs(self._voice.get_time() - time) > ADRIFT
            if not (jumped or strayed):
                return
        self._hush()
        self._voice.set_play_rate(rate)
        self._voice.set_time(on_a_sample(time, self._rate))
        self._voice.play()
        self._cued = (now, time, rate)

    def _hush(self) -> None:
        if self._cued:
            self._voice.stop()
            self._cued = None

    def close(self) -> None:
        self._hush()
        self._pool.shutdown(cancel_futures=True)
        self._voice, self._ticks, self._cue_sounds = None, [], {}
        if self._manager:
            self._manager.shutdown()
        if self._folder:
            self._folder.cleanup()
