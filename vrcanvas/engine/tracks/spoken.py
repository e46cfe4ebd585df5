"""Which takes' voices are heard, and when."""

from typing import NamedTuple

from vrcanvas.engine.records import VOICES
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.formats.sound import Sound


class SoundStretch(NamedTuple):
    """A part of a sound, where it lies in the shot. Times are in seconds."""

    sound: Sound
    start: float
    end: float
    position: float = 0.0  # in the sound, at `start`
    speed: float = 1.0

    def position_at(self, time: float) -> float:
        return self.position + (time - self.start) * self.speed


def of_the_shot(tracks: Tracks) -> list[SoundStretch]:
    """Its own sound, if it has one."""
    heard, start = tracks.mixer.sound, tracks.mixer.shot.sound_start
    return [SoundStretch(heard, start, start + heard.seconds)] if heard else []


def plays_back(tracks: Tracks, performer: int | None) -> bool:
    """Whether a performer's voiced tracks play with none armed, outside a show.

    The microphone then gives way, or it would hear them and move the mouth late.
    """
    mixer = tracks.mixer
    voices = mixer.project.document[VOICES]
    if not (voices and tracks.plays_takes(performer)) or mixer.stage.in_show:
        return False
    takes = (take for lane in mixer.heard_of(performer) for take in mixer.takes.get(lane, ()))
    return tracks.armed.keys().isdisjoint(mixer.of(performer)) and any(t in voices for t in takes)


def of_takes(tracks: Tracks) -> list[SoundStretch]:
    """On the lanes that play. An armed track's are silent, as are those of anyone not there."""
    voices, stage, found = tracks.mixer.project.document[VOICES], tracks.mixer.stage, []
    for performer, performance in tracks.director.plan.performances.items() if voices else ():
        is_there = performer not in stage.absent and performer not in stage.offstage
        lanes = (lane for lane in performance.lanes if is_there and isinstance(lane, MotionLane))
        for timed in (timed for lane in lanes for timed in lane.strips if timed.is_take):
            strip, voice = timed.strip, voices.get(timed.strip.key)
            if voice and strip.speed and not strip.route and strip.lane not in tracks.armed:
                start = max(timed.start, timed.shot_time(voice.mouth.start))
                end = min(timed.end, timed.shot_time(voice.mouth.start + voice.sound.seconds))
                position = max(timed.source_time(start) - voice.mouth.start, 0.0)
                if end > start:
                    found.append(SoundStretch(voice.sound, start, end, position, strip.speed))
    return found
