"""The voice that was recorded with a take: its sound, and its mouth's motion.

Times are the take's own. Making one is slow, and is done in a job.
"""

import io
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from vrcanvas.controls.voice import BLOCK_SAMPLES, BLOCK_SECONDS, VOICE_RATE
from vrcanvas.engine import mouth_fit
from vrcanvas.formats import sound
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.voice import analyser
from vrcanvas.motion.voice.hearing import STEPS_A_SECOND
from vrcanvas.motion.voice.stretching import hurried
from vrcanvas.motion.voice.visemes import FIRST_VOWEL

STEADIED_OVER = 21  # blocks, whose times' median is free of a driver's jitter
# Seconds by which a card's clock may stray from ours: in a pause, where a mend is unheard,
# and at all.
STRAY_IN_A_PAUSE, STRAY = 0.004, 0.03
PAUSE_PERCENTILE = 20  # of the blocks' peaks
CROSSFADE = 0.02  # seconds, at each end of a punch
CLOSING = 0.05  # seconds in which a mouth shuts where its voice has been hushed
LEAST_SPEECH = 0.3  # the sum of the vowels' weights in a step of speech
FEWEST_SPOKEN = 5  # such steps, for a take to have a voice, and not a click
TimeSpan = tuple[float, float]  # seconds


class VoiceChunk(NamedTuple):
    """Some blocks of a voice that is being recorded."""

    take: int
    times: Array  # (blocks,) at which each begins
    speeds: Array  # (blocks,) of the transport
    samples: Array  # (blocks, BLOCK_SAMPLES) int16


def _spoken_steps(rows: Array) -> Array:
    return np.flatnonzero(rows[:, FIRST_VOWEL:-1].sum(axis=1) >= LEAST_SPEECH)


@dataclass(frozen=True, eq=False)
class MouthMotion:
    """A voice's visemes through time. They suit any character."""

    start: float
    rows: Array  # (steps, VISEMES + 1) float32; the last is the voice's share of the mouth

    @property
    def speech(self) -> Array:
        """The times at which something is being said."""
        steps = _spoken_steps(self.rows)
        return self.start + steps / STEPS_A_SECOND

    def has_the_mouth(self, times: Array) -> Array:
        """For each of the take's times, whether the voice has any share of it."""
        own = self.start + np.arange(len(self.rows)) / STEPS_A_SECOND
        return np.interp(times, own, self.rows[:, -1], left=0.0, right=0.0) > 0

    def lay(
        self, skeleton: Skeleton, time: float, weight: float, rotations: Array, morphs: Array
    ) -> None:
        step, part = divmod((time - self.start) * STEPS_A_SECOND, 1)
        if 0 <= step < len(self.rows) - 1:
            row = weight * ((1 - part) * self.rows[int(step)] + part * self.rows[int(step) + 1])
            if share := float(row[-1]):
                mouth_fit.fit_of(skeleton).lay(row[:-1], share, rotations, morphs)


class TakeVoice(NamedTuple):
    """What was said in one take. The sound begins when the mouth's motion does."""

    sound: sound.Sound
    mouth: MouthMotion


def _laid_out(seconds: Array, blocks: Array) -> tuple[float, Array]:
    """Blocks that began at those real seconds, as one sound and its start. Gaps are silent."""
    counted = np.arange(len(blocks)) * BLOCK_SECONDS
    origins = ndimage.median_filter(seconds - counted, STEADIED_OVER, mode="mirror")
    peaks = blocks.max(axis=1)
    strays = np.where(peaks <= np.percentile(peaks, PAUSE_PERCENTILE), STRAY_IN_A_PAUSE, STRAY)
    origin = origins[0]
    for index, stray in enumerate(strays.tolist()):
        if abs(origins[index] - origin) > stray:
            origin = origins[index]
        counted[index] += origin
    places = np.round((counted - counted.min()) * VOICE_RATE).astype(np.int64)
    samples = np.zeros(places.max() + BLOCK_SAMPLES, np.int16)
    for place, block in zip(places.tolist(), blocks, strict=True):
        samples[place : place + BLOCK_SAMPLES] = block
    return float(counted.min()), samples


def _put(samples: Array, start: float, part: Array, at: float) -> None:
    """As much of a part as falls within samples that begin at `start`."""
    first = round((at - start) * VOICE_RATE)
    part = part[max(-first, 0) : max(len(samples) - first, 0)]
    samples[max(first, 0) :][: len(part)] = part


def _performed(chunks: list[VoiceChunk], first: float, last: float) -> Array:
    """What was said slowly, to a slow transport, is brought up to speed at its own pitch."""
    _, *fields = zip(*chunks, strict=True)
    times, speeds, blocks = map(np.concatenate, fields)
    samples = np.zeros(round((last - first) * VOICE_RATE), np.int16)
    for run in np.split(np.arange(len(times)), np.flatnonzero(np.diff(speeds)) + 1):
        speed = float(speeds[run[0]])
        began, said = _laid_out(times[run] / speed, blocks[run])
        _put(
            samples, first, said if speed == 1 else hurried(said, VOICE_RATE, speed), began * speed
        )
    return samples


def _punched(old: TakeVoice, new: Array, first: float) -> tuple[float, Array]:
    """The old sound, with the new in the place of a part of it; and when that begins."""
    start, before = min(old.mouth.start, first), sound.samples(old.sound.data)[0][:, 0]
    end = max(old.mouth.start + old.sound.seconds, first + len(new) / VOICE_RATE)
    samples = np.zeros(math.ceil((end - start) * VOICE_RATE) + 1, np.int16)
    _put(samples, start, before, old.mouth.start)
    under = samples[round((first - start) * VOICE_RATE) :][: len(new)]
    rise = np.linspace(0, 1, min(round(CROSSFADE * VOICE_RATE), len(new) // 2))
    for old_end, new_end in ((under, new), (under[::-1], new[::-1])):
        new_end[: len(rise)] = rise * new_end[: len(rise)] + (1 - rise) * old_end[: len(rise)]
    under[:] = new
    return start, samples


def _with_room_tone(samples: Array) -> Array:
    """Where nothing was recorded. Beside a dead silence, the room's noise would pass for speech."""
    blocks = np.pad(samples, (0, -len(samples) % BLOCK_SAMPLES)).reshape(-1, BLOCK_SAMPLES)
    is_dead = ~(blocks[:, :8].any(axis=1) & blocks[:, -8:].any(axis=1))
    heard = np.flatnonzero(~is_dead)
    if len(heard):
        quietest = heard[blocks.max(axis=1)[heard].argsort(kind="stable")[: len(heard) // 20 + 1]]
        blocks[is_dead] = blocks[np.random.default_rng(0).choice(quietest, is_dead.sum())]
    return blocks.ravel()


def _mouth_rows(samples: Array) -> Array:
    times = np.arange(math.ceil(len(samples) / VOICE_RATE * STEPS_A_SECOND) + 1) / STEPS_A_SECOND
    visemes = analyser.mouths_at(_with_room_tone(samples)[:, None], VOICE_RATE, times)
    shares, share, pause = [], 0.0, math.inf
    for speaks in (visemes.sum(axis=1) > mouth_fit.SPEAKING).tolist():
        pause = 0.0 if speaks else pause + 1 / STEPS_A_SECOND
        shares.append(share := mouth_fit.next_share(share, pause, 1 / STEPS_A_SECOND))
    return np.column_stack([visemes, shares]).astype(np.float32)


def as_sound(samples: Array) -> sound.Sound:
    import soundfile  # on demand: it loads a library of codecs

    soundfile.write(file := io.BytesIO(), samples, VOICE_RATE, format="FLAC")
    return sound.of_bytes("voice", file.getvalue())


def hushed(voice: TakeVoice, span: TimeSpan) -> TakeVoice | None:
    """With silence through a span. None if it says nothing there."""
    (first, last), speech = span, voice.mouth.speech
    start, rows = voice.mouth.start, voice.mouth.rows
    if not ((first < speech) & (speech < last)).any():
        return None
    first, last = max(first, start), min(last, start + voice.sound.seconds)
    _, samples = _punched(voice, np.zeros(round((last - first) * VOICE_RATE), np.int16), first)
    times = start + np.arange(len(rows)) / STEPS_A_SECOND
    kept = np.clip(np.maximum(first - times, times - last) / CLOSING + 1, 0, 1)
    return TakeVoice(as_sound(samples), MouthMotion(start, rows * kept[:, None].astype(np.float32)))


def finished(
    chunks: list[VoiceChunk], span: tuple[float, float], old: TakeVoice | None
) -> TakeVoice | None:
    """Through the span that was performed. If nobody spoke, any `old` voice stays as it was."""
    longest = math.floor(sound.LONGEST) - 1
    first, last = span[0], min(span[1], span[0] + longest)
    if not chunks or last - first < BLOCK_SECONDS:
        return old
    samples = _performed(chunks, first, last)
    rows = _mouth_rows(samples)
    if len(_spoken_steps(rows)) < FEWEST_SPOKEN:
        return old
    if old:
        first, samples = _punched(old, samples, first)
        rows = _mouth_rows(samples := samples[: longest * VOICE_RATE])
    return TakeVoice(as_sound(samples), MouthMotion(first, rows))
