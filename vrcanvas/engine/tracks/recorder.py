"""Recording the armed tracks: count-in, loop and punch, saving as it goes, and keeping takes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import COUNT_IN, LOOP, PUNCH
from vrcanvas.engine.chunks import NOT_KEPT, ChunkWriter, of_take
from vrcanvas.engine.clip_recording import CHUNK
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.records import CHUNKS, TAKE_DRAFTS, TAKES
from vrcanvas.engine.shots.lanes import TAKE, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks import lines, operations, takes, talking
from vrcanvas.engine.tracks.lines import NewSpeech, SpokenLine
from vrcanvas.engine.tracks.takes import Layout, Take
from vrcanvas.engine.tracks.talking import Talk, TalkDraft, TalkWriter
from vrcanvas.engine.transport import Transport
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array

BLEND = 0.25  # seconds, at each end of a punch
BREATH = 0.2  # seconds before and after its clearest sounds, that are part of a line
LONGEST = 2 * 3600.0  # seconds


@dataclass
class Pass:
    """One track's recording, from its start or from the top of a loop."""

    key: int
    draft: Take
    offset: float  # seconds from its take's time to the shot's
    chunks: ChunkWriter
    talk: TalkWriter
    saved_at: float  # by the studio's clock
    rows: list[Array] = field(default_factory=list)  # not yet in a chunk
    latest: float = -math.inf  # the time of its last row, if a player's delay moves those
    has_voice: bool = False  # the microphone is recorded with it
    has_face: bool = False  # and so is its performer's phone


class _Earlier(NamedTuple):
    """What was in the shot when a take was recorded."""

    take: Take | None  # that it was punched into
    talk: Talk  # of that
    other_lines: dict[int, SpokenLine]
    punch_offset: float | None  # as `Pass.offset`, if it was a punch


def _finished(
    draft: Take, chunks: list[Array], talk: TalkDraft, earlier: _Earlier
) -> tuple[Take, Talk, NewSpeech | None]:
    """A job."""
    first, last = (float(row[0]) + float(row[1]) for row in (chunks[0][0], chunks[-1][-1]))
    kept = talk.finished((first, last), earlier.talk if earlier.take else None, BLEND)
    speech = None
    if kept.voice and kept.voice is not earlier.talk.voice:
        if (offset := earlier.punch_offset) is None:
            said = kept.voice.mouth.speech
            span = (max(first, said[0] - BREATH), min(last, said[-1] + BREATH))
        else:
            span = (first + offset, last + offset)
        speech = lines.spoken_over(earlier.other_lines, span)
    return takes.finished(draft, chunks, earlier.take), kept, speech


class Recorder:
    """Records the armed tracks into takes, with count-in, looping and punch-in."""

    def __init__(
        self, workspace: Workspace, transport: Transport, mixer: Mixer, bodies: Bodies
    ) -> None:
        self._workspace, self._transport, self._mixer = workspace, transport, mixer
        self._voice, self._faces = bodies.voice, bodies.faces
        self.passes: dict[int, Pass] = {}  # by track
        self.begin, self.end = 0.0, math.inf
        self.punching = self._repeats = False
        self.overdubbing = False  # the latest recording is a cue's
        self.at_the_top = False  # its next frame is the first of a take
        self._rounds = 0  # of a loop, that have been finished
        self.undo_group = object()  # which all that one round records shares
        self.keeping: set[int] = set()  # drafts that a job is making into takes

    def recover(self) -> None:
        """Keep whatever a studio that died while recording has left."""
        for key in list(self._workspace.document[TAKE_DRAFTS]):
            self._keep(key)

    @property
    def counting(self) -> bool:
        return bool(self.passes) and self._transport.time < self.begin

    @property
    def share(self) -> float:
        """Of the performance, against the take that it is punched into."""
        if not (self.passes and self.punching):
            return 1.0
        time = self._transport.time
        return space.eased((time - self.begin) / BLEND) * space.eased((self.end - time) / BLEND)

    def start(self, layouts: Mapping[int, Layout], until: float | None, from_now: bool) -> None:
        """From In, or else the shot's start. A punch with no marks drops in at the playhead.

        With no marks it runs `until` a time, or until it is stopped.
        """
        workspace, transport = self._workspace, self._transport
        self.punching, span = workspace.value(PUNCH), transport.span
        span = None if from_now else span
        begin = max(transport.time, 0.0) if self.punching or from_now else self._mixer.shot.first
        self.begin, self.end = span or (begin, until or LONGEST)
        self._rounds, self.overdubbing = 0, False
        self._repeats = bool(span) and workspace.value(LOOP)
        self._open(layouts)
        if span or not (self.punching and transport.playing):
            transport.seek(self.begin - workspace.value(COUNT_IN) * transport.beat)

    def start_overdub(self, layouts: Mapping[int, Layout], seconds: float) -> None:
        """From the top, with no count-in, loop or punch."""
        self.begin, self.end, self._rounds = 0.0, seconds, 0
        self.punching = self._repeats = False
        self.overdubbing = True
        self._open(layouts)
        self._transport.seek(0.0, longest=0.0)

    def _open(self, layouts: Mapping[int, Layout]) -> None:
        workspace, document = self._workspace, self._workspace.document
        tracks = {key: document[LANES][key] for key in layouts}
        voiced = talking.voiced_track(tracks, self._voice.speaker_on(self._mixer.stage))
        faced, self.undo_group = talking.faced_tracks(tracks), object()
        for key, layout in layouts.items():
            track = tracks[key]
            strip = self._punched_strip(key) if self.punching else None
            over = strip.key if strip else None
            if over is not None:  # its strings have the room that they had
                layout = layout._replace(rigging=document[TAKES][over].layout.rigging)
            if over is not None and document[TAKES][over].layout != layout:
                over, layout = None, layouts[key]
                workspace.tell(f"{track.name} now plays other parts, so this take stands alone.")
            if key in self.passes:  # each round of a loop is punched into the same take
                over = self.passes[key].draft.over
            offset = strip.start - strip.slip if strip and over is not None else 0.0
            draft = Take(key, layout, np.zeros((0, layout.width), np.float32), over)
            take = workspace.project.new_id()
            writers = ChunkWriter(workspace.project, take), TalkWriter(workspace.project, take)
            self.passes[key] = Pass(
                take,
                draft,
                offset,
                *writers,
                workspace.time,
                has_voice=key == voiced,
                has_face=key in faced,
            )
            workspace.project.note(TAKE_DRAFTS.change(take, draft))
        self.at_the_top = True
        workspace.project.set_state("edited", True)

    def _punched_strip(self, track: int) -> Strip | None:
        """The last to have begun, or else the first. It must play its take as it was recorded."""
        strips = sorted(self._mixer.strips_on(track).values(), key=lambda strip: strip.start)
        begun = [strip for strip in strips if strip.start <= self.begin] or strips[:1]
        if not begun or (strip := begun[-1]).kind != TAKE:
            return None
        is_plain = strip.speed == 1 and not (strip.repeats or strip.mirrored or strip.route)
        return strip if is_plain else None

    def is_in_order(self, track: int, time: float) -> bool:
        """For a row that is put back to when a distant player moved. `time` is its take's."""
        if not (recording := self.passes.get(track)):
            return False
        if is_later := time > recording.latest and time + recording.offset >= self.begin:
            recording.latest = time
        return is_later

    def add(self, track: int, row: Array) -> None:
        if (recording := self.passes.get(track)) and not self.counting:
            recording.rows.append(row)
            self._add_talk(track, recording)
            if self._workspace.time - recording.saved_at >= CHUNK:
                self._save(recording)

    def _add_talk(self, track: int, recording: Pass) -> None:
        voice, time = self._voice, self._transport.time - recording.offset
        performer = self._workspace.document[LANES][track].owner
        if recording.has_voice and voice.is_on:
            voice.performer = performer  # whoever is chosen meanwhile
            # What the player hears just now left the transport a while ago.
            heard_at = self._workspace.time + voice.delay
            recording.talk.add_voice(voice.blocks, heard_at, time, self._transport.rate)
        if recording.has_face:
            face = self._faces.showing(self._mixer.stage.number(performer))
            recording.talk.add_face(time, face.sample() if face else None)

    def _save(self, recording: Pass) -> None:
        recording.saved_at = self._workspace.time
        recording.talk.save()
        if recording.rows:
            recording.chunks.save(np.array(recording.rows))
            recording.rows = []

    def after_frame(self) -> None:
        """At its end it stops, or goes back for another round."""
        transport, self.at_the_top = self._transport, False
        if not self.passes or transport.time < self.end:
            return
        if not self._repeats:
            self.stop()
            return
        for recording in self.passes.values():
            self._save(recording)
            self._keep(recording.key, recording.offset)
        self._open({key: recording.draft.layout for key, recording in self.passes.items()})
        self._rounds += 1
        lead = self._workspace.value(COUNT_IN) * transport.beat if self.punching else 0.0
        transport.seek(self.begin - lead)

    def drop_out(self) -> None:
        """Stop, after blending back into the old take if this is a punch."""
        if any(recording.draft.over for recording in self.passes.values()) and not self.counting:
            self.end, self._repeats = min(self.end, self._transport.time + BLEND), False
        else:
            self.stop()

    def stop(self, chosen: bool = True) -> None:
        """The round of a loop that is cut short is kept, but the last whole one stays chosen."""
        self.stop_tracks(list(self.passes), chosen)

    def stop_tracks(self, tracks: Iterable[int], chosen: bool = True) -> None:
        """As `stop`, while any other tracks go on being recorded."""
        for recording in [self.passes.pop(track) for track in tracks if track in self.passes]:
            self._save(recording)
            self._keep(recording.key, recording.offset, chosen=chosen and not self._rounds)
        if not self.passes:
            self.at_the_top = False

    def _keep(self, key: int, offset: float = 0.0, chosen: bool = True) -> None:
        workspace = self._workspace
        project, document = workspace.project, workspace.document
        draft = document[TAKE_DRAFTS][key]
        chunks, talk = of_take(document, key), TalkDraft.of(document, key)
        spent = [TAKE_DRAFTS.change(key, None), *(CHUNKS.change(id_, None) for id_ in chunks)]
        spent += talk.spent()
        if not chunks or draft.track not in document[LANES]:
            project.note(*spent)
            return
        recorded = operations.RecordedTrack.of(self._mixer, draft.track)
        plays, group = not self.overdubbing, self.undo_group

        def kept(made: tuple[Take, Talk, NewSpeech | None]) -> None:
            take, its_talk, speech = made
            placing = operations.TakePlacing(draft.over, chosen, plays, group, speech)
            operations.keep_take(self._mixer, key, take, its_talk, recorded, placing)
            project.note(*spent)
            self.keeping.remove(key)

        def failed() -> None:
            self.keeping.remove(key)
            workspace.tell(NOT_KEPT, True)

        self.keeping.add(key)
        earlier = _Earlier(
            document[TAKES].get(draft.over or 0),
            Talk.of(document, draft.over or 0),
            lines.on_other_tracks(self._mixer, draft.track) if talk.voice and chosen else {},
            offset if self.punching or draft.over else None,
        )
        given = (draft, list(chunks.values()), talk, earlier)
        workspace.start(_finished, *given, then=kept, otherwise=failed, lane=Lane.QUICK)
