"""What a new take does to the lines that its performer has already spoken in the shot.

A performer says one thing at a time, so new speech replaces old on any of their tracks. A take in
which they say nothing replaces no speech at all.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine import mouths
from vrcanvas.engine.records import RIGS, TAKES, VOICES
from vrcanvas.engine.shots.lanes import TAKE, VOICE, ShotLane, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import lanes, speaking
from vrcanvas.engine.shots.records import LANES, STRIPS
from vrcanvas.engine.tracks import takes, voices
from vrcanvas.engine.tracks.takes import Layout, Take
from vrcanvas.engine.tracks.talking import Talk
from vrcanvas.engine.tracks.voices import TakeVoice, TimeSpan

VOICE_TRACK = ShotLane(0, "Voice", VOICE, 0, part="head")  # so that nobody stands on it


class SpokenLine(NamedTuple):
    """A strip whose take has a voice."""

    strip: Strip
    voice: TakeVoice

    def own_span(self, span: TimeSpan) -> TimeSpan:
        """As much of a span of the shot as the strip has, in its take's time."""
        strip = self.strip
        first, last = max(span[0], strip.start), min(span[1], strip.end)
        begins = strip.slip - strip.start * strip.speed
        return begins + first * strip.speed, begins + last * strip.speed


class NewSpeech(NamedTuple):
    """When something was said in a new take, and the older lines that make way for it."""

    span: TimeSpan  # of the shot
    hushed: dict[int, SpokenLine]  # by strip


def of_performer(mixer: Mixer, performer: int) -> dict[int, SpokenLine]:
    """By strip, on all of their lanes in this shot."""
    recorded = mixer.project.document[VOICES]
    strips = (item for lane in mixer.of(performer) for item in mixer.strips_on(lane).items())
    return {
        key: SpokenLine(strip, recorded[strip.key])
        for key, strip in strips
        if strip.kind == TAKE and strip.key in recorded
    }


def on_other_tracks(mixer: Mixer, track: int) -> dict[int, SpokenLine]:
    """Those of a track's performer that are heard."""
    every = of_performer(mixer, mixer.project.document[LANES][track].owner)
    return {
        key: line
        for key, line in every.items()
        if line.strip.lane != track and not (line.strip.mute or mixer.is_silenced(line.strip.lane))
    }


def spoken_over(others: dict[int, SpokenLine], span: TimeSpan) -> NewSpeech:
    """In a job."""
    hushed = {}
    for key, line in others.items():
        if voice := voices.hushed(line.voice, line.own_span(span)):
            hushed[key] = line._replace(voice=voice)
    return NewSpeech(span, hushed)


def making_way(mixer: Mixer, speech: NewSpeech) -> list[Change]:
    """Each strip gets a copy of its take with the hushed voice, so the old one can be chosen."""
    project, document = mixer.project, mixer.project.document
    changes, names = [], []
    for number, (strip, voice) in speech.hushed.items():
        if mixer.strips.get(number) == strip:  # or else it was edited while the job ran
            key, talk = project.new_id(), Talk.of(document, strip.key)._replace(voice=voice)
            copy = takes.ready(replace(document[TAKES][strip.key]))
            changes += [TAKES.change(key, copy), *talk.given_to(key)]
            changes.append(STRIPS.change(number, strip._replace(key=key)))
            names.append(document[LANES][strip.lane].name)
    if names:
        tracks = ", ".join(dict.fromkeys(names))
        mixer.workspace.tell(f"What you said replaces what was said then on {tracks}.")
    return changes


def moved_to_a_voice_track(
    mixer: Mixer, track: ShotLane, covered: Iterable[SpokenLine]
) -> list[Change]:
    """For the lines of strips that a silent take is about to replace."""
    project, document, moved = mixer.project, mixer.project.document, list(covered)
    if not moved or track.source == VOICE:
        return []
    lane = project.new_id()
    changes = lanes.new_lane(mixer, lane, VOICE_TRACK._replace(owner=track.owner))
    told = f"The line that was spoken with {track.name} is now on {changes[0].value.name}."
    for strip, voice in moved:
        key, ends = project.new_id(), document[TAKES][strip.key].rows[[0, -1], : takes.HEAD].copy()
        ends[:, takes.LOST] = 0
        changes += [TAKES.change(key, takes.ready(Take(lane, Layout(), ends)))]
        changes += Talk(voice).given_to(key)
        changes.append(STRIPS.change(project.new_id(), strip._replace(lane=lane, key=key)))
    for key, mouth in mixer.of(track.owner).items():
        if mouth.speaks_for == moved[0].strip.lane:
            changes.append(LANES.change(key, mouth._replace(speaks_for=lane)))
    mixer.workspace.tell(told)
    return changes


def key_again(mixer: Mixer, stale: Mapping[int, list[TimeSpan]], group: object) -> None:
    """Keys that were made from speech that has been replaced. `stale` has its spans, by track."""
    document = mixer.project.document
    mixer.casting.sync()
    for track, spans in stale.items():
        performer, (firsts, lasts) = document[LANES][track].owner, zip(*spans, strict=True)
        first, last = min(firsts), max(*lasts, min(firsts) + speaking.FEWEST_FRAMES / mixer.fps)
        voiced = of_performer(mixer, performer).items()
        strips = (
            key
            for key, (strip, _) in voiced
            if strip.lane == track and strip.end > first and strip.start < last
        )
        if (key := next(strips, None)) and mouths.mouth_of(
            document[RIGS][performer].act.clip.skeleton
        ):
            speaking.key_voice(mixer, key, "the new take", span=(first, last), group=group)
