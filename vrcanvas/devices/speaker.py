"""Plays the shot's sound and voices in time with the tracks, the cues' sounds, and the clicks."""

import tempfile
import time
import wave
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrcanvas.devices.sound_output import SoundOutput
from vrcanvas.devices.sound_player import SoundPlayback
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.records import VOICES
from vrcanvas.engine.shots.lanes import TAKE
from vrcanvas.engine.tracks import spoken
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


class _Cued(NamedTuple):
    """A sound of the timeline that is playing."""

    playback: SoundPlayback
    time: float  # at which it began, by the studio's clock


def _is_in_step(cued: _Cued, position: float, speed: float, now: float) -> bool:
    expected = cued.playback.position + (now - cued.time) * speed
    return cued.playback.speed == speed and abs(expected - position) <= JUMP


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
        # Those of the timeline; None if one cannot be written.
        self._track_files: dict[sound.Sound, Future[SoundPlayback] | None] = {}
        self._tracks: dict[sound.Sound, _Cued] = {}
        self._own_sound: list[spoken.SoundStretch] = []
        self._voices: list[spoken.SoundStretch] = []
        self._seen: object = None
        self._voice_gain = 1.0  # in a show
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
        files = filter(None, (*self._cue_files.values(), *self._track_files.values()))
        return not (self._output.tried.is_set() and all(file.done() for file in files))

    def _new_path(self) -> Path:
        self._file_count += 1
        return Path(self._folder.name, f"sound {self._file_count}.wav")

    def _decoding(self, source: sound.Sound) -> Future[SoundPlayback]:
        return self._pool.submit(_decode, source, self._new_path())

    def play_cues(self, audio: Mapping[int, sound.Sound], levels: Levels) -> list[Notice]:
        """Every sound is decoded beforehand, so that its cue need not wait. Call `update` next."""
        notices, files, self._cues = [], self._cue_files, []
        self._voice_gain = levels.master_gain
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
            problem = f"The sound cannot be played ({reason(error)}); free some disk."
            notices.append(Notice(problem, True))
        timed = (cued.playback for cued in self._tracks.values())
        self._output.play([*self._cues, *timed, *filter(None, [self._click])])
        is_wanted_now = clicked or bool(self._voices or (self._own_sound and tracks.is_audible))
        if is_wanted_now:
            self._is_used = True
        return notices + self._news(is_wanted_now)

    def _prepare(self, tracks: Tracks) -> None:
        """Every voice that a strip has is decoded beforehand, since a cue may play any lane."""
        mixer, files = tracks.mixer, self._track_files
        seen = (mixer, mixer.revision, tracks.director.plan, [*tracks.armed], self.working)
        if seen == self._seen:
            return
        self._seen, voices = seen, mixer.project.document[VOICES]
        self._own_sound, self._voices = spoken.of_the_shot(tracks), spoken.of_takes(tracks)
        played = (s.key for s in mixer.strips.values() if s.kind == TAKE) if voices else ()
        wanted = {voices[key].sound for key in played if key in voices}
        wanted.update(stretch.sound for stretch in self._own_sound)
        for source in files.keys() - wanted:
            del files[source]
        for source in wanted - files.keys() if self.working else ():
            files[source] = self._decoding(source)

    def _follow_tracks(self, tracks: Tracks, transport: Transport, now: float) -> None:
        self._prepare(tracks)
        playing, self._tracks = self._tracks, {}
        stretches = self._own_sound + self._voices if tracks.is_audible else self._voices
        volume = 1.0 if tracks.is_audible else self._voice_gain
        for stretch in stretches if transport.rate else ():
            source = stretch.sound
            if not stretch.start <= transport.time < stretch.end:
                continue
            if not ((file := self._track_files.get(source)) and file.done()):
                continue
            if file.exception():
                self._track_files[source] = None
            position, speed = stretch.position_at(transport.time), transport.rate * stretch.speed
            cued = playing.get(source)
            if not (cued and _is_in_step(cued, position, speed, now)):
                playback = file.result()._replace(
                    began=time.perf_counter(), position=position, speed=speed, synced=True
                )
                cued = _Cued(playback, now)
            self._tracks[source] = cued._replace(playback=cued.playback._replace(volume=volume))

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
