"""Records the voice and a phone's face beside a take's rows, and keeps them with that take."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.voice import BLOCK_SAMPLES, VoiceBlock
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine.face_fit import UNTURNED, FaceSample
from vrcanvas.engine.records import FACE_CHUNKS, TAKE_FACES, VOICE_CHUNKS, VOICES, Chunk
from vrcanvas.engine.shots.lanes import STAGE, VOICE, ShotLane
from vrcanvas.engine.tracks import faces, voices
from vrcanvas.engine.tracks.faces import FaceMotion
from vrcanvas.engine.tracks.voices import TakeVoice, VoiceChunk
from vrcanvas.kernels import Array

_NO_FACE = FaceSample(np.zeros(faces.SHAPES.stop), UNTURNED, 0.0)


def voiced_track(tracks: Mapping[int, ShotLane], speaker: int | None) -> int | None:
    """Of those being recorded: a voice track, or else the highest of whoever has the voice."""
    able = (key for key, lane in tracks.items() if lane.source == VOICE or lane.owner == speaker)
    return max(able, key=lambda key: (tracks[key].source == VOICE, tracks[key].order), default=None)


def faced_tracks(tracks: Mapping[int, ShotLane]) -> set[int]:
    """The highest of each performer's. A stage track has the face in its own rows."""
    staged = {lane.owner for lane in tracks.values() if lane.source == STAGE}
    in_order = sorted(tracks.items(), key=lambda item: item[1].order)
    highest = {lane.owner: key for key, lane in in_order if lane.is_a_performers}
    return {key for owner, key in highest.items() if owner not in staged}


class TalkWriter:
    """Saves the voice and the face of one recording, a chunk at a time."""

    def __init__(self, project: Project, take: int) -> None:
        self._project, self._take = project, take
        self._blocks: list[tuple[float, float, bytes]] = []
        self._faces: list[Array] = []
        self._has_face = False
        self._last_time: float | None = None

    def add_voice(self, blocks: list[VoiceBlock], now: float, time: float, speed: float) -> None:
        """`now` by the studio's clock is `time` of the take, which runs at `speed`."""
        for block in blocks if speed else ():
            if block.samples:
                self._blocks.append((time + (block.time - now) * speed, speed, block.samples))

    def add_face(self, time: float, face: FaceSample | None) -> None:
        """Nothing is kept until a phone shows, but for a moment with none just before that."""
        if face and not self._has_face and self._last_time is not None:
            self._faces.append(faces.row_of(self._last_time, _NO_FACE))
        self._has_face, self._last_time = self._has_face or face is not None, time
        if self._has_face:
            self._faces.append(faces.row_of(time, face or _NO_FACE))

    def save(self) -> None:
        project = self._project
        if self._blocks:
            times, speeds, parts = zip(*self._blocks, strict=True)
            samples = np.frombuffer(b"".join(parts), "<i2").reshape(-1, BLOCK_SAMPLES)
            chunk = VoiceChunk(self._take, np.array(times), np.array(speeds), samples)
            project.note(VOICE_CHUNKS.change(project.new_id(), chunk))
        if self._faces:
            rows = Chunk(self._take, np.array(self._faces))
            project.note(FACE_CHUNKS.change(project.new_id(), rows))
        self._blocks, self._faces = [], []


class Talk(NamedTuple):
    """The voice and the face that a take has, if any."""

    voice: TakeVoice | None = None
    face: FaceMotion | None = None

    @staticmethod
    def of(document: Document, take: int) -> "Talk":
        return Talk(document[VOICES].get(take), document[TAKE_FACES].get(take))

    def given_to(self, take: int) -> list[Change]:
        changes = [VOICES.change(take, self.voice)] if self.voice else []
        return changes + ([TAKE_FACES.change(take, self.face)] if self.face else [])


def without(document: Document, take: int) -> list[Change]:
    """The changes that delete a take's voice and face."""
    changes = [VOICES.change(take, None)] if take in document[VOICES] else []
    return changes + ([TAKE_FACES.change(take, None)] if take in document[TAKE_FACES] else [])


class TalkDraft(NamedTuple):
    """The chunks that one recording has saved, by their keys and in order."""

    voice: dict[int, VoiceChunk]
    face: dict[int, Array]

    @staticmethod
    def of(document: Document, take: int) -> "TalkDraft":
        voice, face = sorted(document[VOICE_CHUNKS].items()), sorted(document[FACE_CHUNKS].items())
        return TalkDraft(
            {key: chunk for key, chunk in voice if chunk.take == take},
            {key: chunk.rows for key, chunk in face if chunk.take == take},
        )

    def spent(self) -> list[Change]:
        changes = [VOICE_CHUNKS.change(key, None) for key in self.voice]
        return changes + [FACE_CHUNKS.change(key, None) for key in self.face]

    def finished(self, span: tuple[float, float], old: Talk | None, blend: float) -> Talk:
        """In a job. `old` is that of the take that it was punched into."""
        voice = voices.finished(list(self.voice.values()), span, old.voice if old else None)
        face = faces.finished(list(self.face.values()), old.face if old else None, blend)
        if face and old is not None and not old.face:
            face = faces.eased_into(face, blend)
        return Talk(voice, face)
