"""Playing, pausing, looping and stepping: how the transport moves."""

import math

from vrcanvas.controls.parameters import HALF_SPEED, LOOP, METRONOME, SPEED
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import TimeStep
from vrcanvas.engine.tracks.tracks import Tracks

LONGEST_STEP = 0.25  # seconds; after a stall, motions carry on instead of leaping
LONGEST_LIVE_STEP = 0.1  # seconds, for springs and falls
ENDLESS = 8.0  # seconds that are shown of a stage on which no motion has an end


class Playback:
    """Moves the transport in each frame, and for the buttons that work it."""

    def __init__(self, scene: Scene, tracks: Tracks) -> None:
        self._workspace, self._stage, self._casting, self._transport = scene
        self._tracks = tracks
        self._wrap_at = 0.0  # seconds; `length` as last worked out

    @property
    def length(self) -> float:
        """Seconds to the end of the shot's range, or else of its last strip, sound or motion."""
        lengths = (
            self._casting.source_of(key).length(key)
            for key in self._stage.performers
            if not self._tracks.plays_takes(key)
        )
        if self._tracks.mixer.shot.last and not self._stage.in_show:
            return self._tracks.seconds
        ends = [length for length in lengths if length is not None]
        if self._tracks.seconds:
            ends.append(self._tracks.seconds)
        return max(ends, default=ENDLESS)

    def position(self, performer: int | None) -> float:
        """The share of the shot, or else of a performer's motion, that has been played."""
        if seconds := self._tracks.seconds:
            first = self._tracks.first
            return min(max((self._transport.time - first) / (seconds - first), 0.0), 1.0)
        playhead = self._stage.performers.get(performer or 0)
        return playhead.time / (playhead.act.clip.duration or 1.0) if playhead else 0.0

    def seek_share(self, share: float, performer: int | None) -> None:
        """The reverse of `position`."""
        if self._tracks.seconds:
            first = self._tracks.first
            self.seek(first + share * (self._tracks.seconds - first))
        elif (chosen := self._stage.performers.get(performer or 0)) and not self._tracks.recording:
            time = share * chosen.act.clip.duration
            self.seek(time)
            for playhead in self._stage.performers.values():  # at its very end, it has not looped
                if math.isclose(time, playhead.act.clip.duration):
                    playhead.time = playhead.act.clip.duration

    def seek(self, time: float) -> None:
        if not self._tracks.recording:
            self._transport.seek(max(time, 0.0))

    def rewind(self) -> None:
        """To In, or to the start."""
        span = self._transport.span
        self.seek(span[0] if span else self._tracks.first)

    def toggle(self, performer: int | None) -> None:
        """Play or pause. Once it has ended, as far as this performer goes, it starts again."""
        transport, playhead = self._transport, self._stage.performers.get(performer or 0)
        transport.playing = not transport.playing
        waits = playhead and playhead.waits and not self._tracks.seconds
        if transport.playing and self.position(performer) >= 1 and not waits:
            self.seek(self._tracks.first)

    def step_frames(self, count: int, performer: int | None, in_shot: bool = False) -> None:
        """Pause, and move by whole frames: of the performer's clip, or else of the shot."""
        transport, chosen = self._transport, self._stage.performers.get(performer or 0)
        if self._tracks.recording or chosen is None:
            return
        transport.playing = False
        if self._tracks.plays_takes(performer) or in_shot:
            fps = self._tracks.mixer.fps
            self.seek((round(transport.time * fps) + count) / fps)
            return
        clip, frame, loops = chosen.act.clip, chosen.frame + count, self._workspace.value(LOOP)
        frame = frame % clip.frames if loops else min(max(frame, 0), clip.frames - 1)
        transport.time = max(transport.time + count / clip.fps, 0.0)
        transport.played += count / clip.fps
        for playhead in self._stage.performers.values():
            playhead.run(count / clip.fps, loops)
        if chosen.act.clip is clip and not chosen.waits:
            chosen.time = frame / clip.fps

    def advance(self, elapsed: float) -> TimeStep:
        """By real seconds, however long the frame took, so that takes keep time with sound."""
        transport, recorder = self._transport, self._tracks.recorder
        transport.wrapped, transport.rate, was = False, self._rate(), transport.time
        if recorder.at_the_top and not recorder.counting:
            elapsed = 0.0  # a take's first row is at its very start
        transport.run(elapsed, self._clicks_until())
        played = max(transport.time, 0.0) - max(was, 0.0) if transport.playing else 0.0
        if transport.rate and not self._tracks.recording:
            played = self._turn_at_the_end(was, played)
        played = min(played, LONGEST_STEP * transport.rate)
        transport.played += played
        return TimeStep(played, min(elapsed * (transport.rate or 1.0), LONGEST_LIVE_STEP))

    def _rate(self) -> float:
        value = self._workspace.value
        if self._tracks.recording and not self._tracks.recorder.overdubbing:
            return 0.5 if value(HALF_SPEED) else 1.0
        return value(SPEED) if self._transport.playing else 0.0

    def _clicks_until(self) -> float:
        tracks = self._tracks
        if not tracks.is_audible:
            return -math.inf
        has_time_to_keep = tracks.recording or tracks.seconds or self._transport.span
        if has_time_to_keep and self._workspace.value(METRONOME):
            return math.inf
        return tracks.recorder.begin if tracks.recording else -math.inf

    def _turn_at_the_end(self, was: float, played: float) -> float:
        """Loop or stop. Returns what is left of `played` for the sources to advance by."""
        transport, takes_end = self._transport, self._tracks.seconds
        if self._stage.in_show:  # cued takes repeat, and nothing else is disturbed
            if 0 < takes_end < transport.time:
                transport.time, transport.wrapped = transport.time % takes_end, True
            return played
        span = transport.span
        if not self._workspace.value(LOOP):
            self._stop_at_the_end(span[1] if span else takes_end, was)
            return played
        first, last = span or (self._tracks.first, takes_end)
        if not last:  # each motion loops by itself
            if transport.time > self._wrap_at:
                self._wrap_at = self.length
                transport.time %= self._wrap_at or ENDLESS
            return played
        if transport.time <= last:
            return played
        excess = min(transport.time - last, LONGEST_LIVE_STEP) if was <= last else 0.0
        transport.seek(first, math.inf if span or first else last)
        transport.time, transport.wrapped = first + excess, True
        return excess if span else played

    def _stop_at_the_end(self, last: float, was: float) -> None:
        """At Out; or else once the takes and every motion that has an end are over."""
        transport, stage = self._transport, self._stage
        if transport.time < last or not stage.performers:
            return
        playheads = [
            playhead
            for key, playhead in stage.performers.items()
            if not self._tracks.plays_takes(key)
        ]
        has_more = any(
            not last if playhead.waits else playhead.time < playhead.act.clip.duration
            for playhead in playheads
        )
        is_rehearsing = not last and self._tracks.armed
        has_range = transport.span or self._tracks.mixer.shot.last
        if has_range or not (has_more or is_rehearsing):
            transport.playing = False
            if last and was <= last:
                transport.time = last
