"""Plays the project's sound in time with the tracks, the cues' sounds, and the metronome."""

import tempfile
import time
import wave
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from vrcanvas.devices.sound_output import SoundOutput
from vrcanvas.devices.sound_player import SoundPlayback
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.engine.transport import Transport
from vrcanvas.errors import reason
from vrcanvas.formats import sound
from vrcanvas.kernels import Array
from vrcanvas.show.levels import Levels

CLICK_RATE, CLICK_SECONDS = 44100, 0.05
JUMP = 0.005  # seconds by which the transport must move for its sound to be cued again
NO_DEVICE = "No audio device was found, so sound and clicks are silent. Videos still get the sound."
NOT_FOUND = "no audio device was found, so cues are silent; connect one"


def _write(path: Path, samples: Array, rate: int) -> SoundPlayback:
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.data.cast("B"))
    return SoundPlayback(str(path), rate, len(samples) / rate, began=0.0)


def _decode(source: sound.Sound, path: Path) -> SoundPlayback:
    """As plain WAV, in which a seek is exact. The decoder and the disk work without the GIL."""
    return _write(path, *sound.samples(source.data))


def _write_click(path: Path, hertz: int) -> SoundPlayback:
    times = np.arange(int(CLICK_RATE * CLICK_SECONDS)) / CLICK_RATE
    tone = 20000 * np.sin(2 * np.pi * hertz * times) * np.exp(-90 * times)
    return _write(path, np.repeat(tone[:, None], 2, axis=1).astype("<i2"), CLICK_RATE)


class Speaker:
    """Works out what should be heard, and tells the user when the device comes and goes."""

    def __init__(self, wait: bool = True) -> None:
        """Without `wait`, it is `loading` until the first try at a device is over."""
        self._folder = tempfile.TemporaryDirectory(prefix="vrcanvas-", ignore_cleanup_errors=True)
        self._output = SoundOutput()
        self._pool, self._file_count = ThreadPoolExecutor(1, "sound"), 0
        self._click_files = [
            self._pool.submit(_write_click, self._new_path(), hertz) for hertz in (1000, 1500)
        ]
        self._cue_files: dict[
            sound.Sound, Future[SoundPlayback] | None
        ] = {}  # None if it is damaged
        self._cue_starts: dict[int, float] = {}  # by each voice's serial number
        self._cues: list[SoundPlayback] = []
        self._track_sound: sound.Sound | None = None
        self._track_file: Future[SoundPlayback] | None = None
        self._track: SoundPlayback | None = None
        self._track_cued = 0.0  # by the studio's clock
        self._click: SoundPlayback | None = None
        self._click_count = 0
        self._is_used = self._told_of_silence = False
        self._last_device: str | None = None
        if wait:
            self._output.tried.wait()

    @property
    def working(self) -> bool:
        return self._output.device is not None

    @property
    def problem(self) -> str:
        """Why nothing can be heard. Empty if all is well."""
        if self.working or not self._output.tried.is_set():
            return ""
        return f"{self._last_device} is lost; connect it again" if self._last_device else NOT_FOUND

    @property
    def loading(self) -> bool:
        files = filter(None, self._cue_files.values())
        return not (self._output.tried.is_set() and all(file.done() for file in files))

    def _new_path(self) -> Path:
        self._file_count += 1
        return Path(self._folder.name, f"sound {self._file_count}.wav")

    def _decoding(self, source: sound.Sound) -> Future[SoundPlayback]:
        return self._pool.submit(_decode, source, self._new_path())

    def play_cues(self, audio: Mapping[int, sound.Sound], levels: Levels) -> list[Notice]:
        """Every sound is decoded beforehand, so that its cue need not wait. Call `update` next."""
        notices, files, self._cues = [], self._cue_files, []
        if audio:
            self._is_used = True
        self._cue_starts = {
            voice.serial: self._cue_starts.get(voice.serial) or time.perf_counter()
            for voice in levels.voices.values()
        }
        for source in files.keys() - audio.values():
            del files[source]
        for key, source in audio.items():
            if source not in files and self.working:
                files[source] = self._decoding(source)
            if not ((file := files.get(source)) and file.done()):
                continue
            try:
                playback = file.result()
            except (OSError, ValueError) as error:
                files[source] = None
                notices.append(Notice(f"{source.name} cannot be played ({reason(error)}).", True))
                continue
            if voice := levels.voices.get(key):
                began, volume = self._cue_starts[voice.serial], levels.gain(voice)
                self._cues.append(playback._replace(began=began, loops=voice.loops, volume=volume))
        return notices

    def update(self, tracks: Tracks, transport: Transport, now: float) -> list[Notice]:
        notices = []
        clicked, self._click_count = transport.clicks > self._click_count, transport.clicks
        try:
            self._follow_tracks(tracks, transport, now)
            if clicked and (click := self._click_files[transport.accent]).done():
                self._click = click.result()._replace(began=time.perf_counter())
        except (OSError, ValueError) as error:
            self._track_file = None
            problem = f"The sound cannot be played ({reason(error)}); free some disk."
            notices.append(Notice(problem, True))
        self._output.play([*self._cues, *filter(None, (self._track, self._click))])
        is_wanted_now = clicked or bool(tracks.mixer.sound and tracks.is_audible)
        if is_wanted_now:
            self._is_used = True
        return notices + self._news(is_wanted_now)

    def _follow_tracks(self, tracks: Tracks, transport: Transport, now: float) -> None:
        source = tracks.mixer.sound
        if source is not self._track_sound and (self.working or not source):
            self._track_sound, self._track = source, None
            self._track_file = self._decoding(source) if source else None
        file, playing, self._track = self._track_file, self._track, None
        if not (file and file.done() and source is self._track_sound):
            return
        playback, position = file.result(), transport.time - tracks.mixer.shot.sound_start
        if not (tracks.is_audible and transport.rate and 0 <= position < playback.length):
            return
        if playing and playing.speed == transport.rate:
            expected = playing.position + (now - self._track_cued) * playing.speed
            if abs(expected - position) <= JUMP:
                self._track = playing
                return
        self._track_cued = now
        self._track = playback._replace(
            began=time.perf_counter(), position=position, speed=transport.rate, synced=True
        )

    def _news(self, is_wanted_now: bool) -> list[Notice]:
        """A project that has made no sound is not told."""
        notices = []
        for device in self._output.changes():
            if device is None:
                lost = f"The audio device ({self._last_device}) is lost. Connect it again"
                notices.append(Notice(f"{lost}, and the sound will carry on.", True))
            elif self._told_of_silence or self._last_device:
                notices.append(Notice(f"Sound now plays on {device}."))
            self._last_device = device or self._last_device
        if self.problem == NOT_FOUND and is_wanted_now and not self._told_of_silence:
            self._told_of_silence = True
            notices.append(Notice(NO_DEVICE))
        return notices if self._is_used else []

    def close(self) -> None:
        self._output.close()
        self._pool.shutdown(cancel_futures=True)
        self._folder.cleanup()
