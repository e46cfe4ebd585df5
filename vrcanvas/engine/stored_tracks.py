"""Takes, rigs and sounds, as a project stores them."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from vrcanvas.controls.voice import BLOCK_SAMPLES
from vrcanvas.document.tables import Arrays, Attachments, StoredForm, require
from vrcanvas.engine.stored_clips import StoredClip, model_of_holder, restore_clip, store_clip
from vrcanvas.engine.tracks import faces, takes
from vrcanvas.engine.tracks.rig import Rig, rig_from
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.voices import MouthMotion, TakeVoice, VoiceChunk
from vrcanvas.formats.sound import Sound
from vrcanvas.motion.voice.visemes import VISEMES

LONGEST = 1e6  # seconds
SLOWEST = 0.05  # of the speeds that a voice is recorded at


def _store_rig(rig: Rig) -> tuple[StoredClip, Arrays]:
    return store_clip(rig.act.clip)


def _restore_rig(stored: StoredClip, attachments: Attachments) -> Rig:
    return rig_from(restore_clip(stored, attachments)[:1])


class _StoredTake(NamedTuple):
    track: int
    over: int | None
    joints: tuple[int, ...]
    dials: tuple[int, ...]
    camera: bool
    props: tuple[int, ...]
    rigging: Annotated[int, Meta(ge=0)] = 0


def _store_take(take: Take) -> tuple[_StoredTake, Arrays]:
    return _StoredTake(take.track, take.over, *take.layout), {"rows": take.rows}


def _restore_take(stored: _StoredTake, attachments: Attachments) -> Take:
    layout = takes.Layout(stored.joints, stored.dials, stored.camera, stored.props, stored.rigging)
    rows = attachments.array("rows").astype(np.float32, copy=False)
    require(rows.shape[1:] == (layout.width,), "its rows have the wrong shape")
    take = Take(stored.track, layout, rows, stored.over)
    require((np.diff(take.times) >= 0).all(), "its times are out of order")
    return takes.ready(take) if len(rows) else take


def checked_finished_take(take: Take) -> Take:
    require(len(take.rows), "its rows have the wrong shape")
    return take


def fits(take: Take, rig: Rig | None, must_be_whole: bool) -> bool:
    """Kernels do not check their indices, so each take is checked against its body.

    A camera's or a prop's has none.
    """
    if rig is None:
        return take.layout == takes.Layout(camera=True)
    layout, whole = take.layout, takes.whole(rig.act.clip)
    props = take.rows[:, layout.width - takes.PROP * len(layout.props) :]
    holders = props[:, 7 :: takes.PROP]
    return (
        {*layout.joints} <= {*whole.joints}
        and {*layout.morphs} <= {*whole.morphs}
        and bool(((holders >= -1) & (holders <= len(whole.joints) - 1)).all())
        and (layout == whole or not must_be_whole)
    )


class _StoredSound(NamedTuple):
    name: str
    seconds: Annotated[float, Meta(gt=0, lt=LONGEST)]


def _store_sound(sound: Sound) -> tuple[_StoredSound, Arrays]:
    arrays = {"peaks": sound.peaks, "file": np.frombuffer(sound.data, np.uint8)}
    return _StoredSound(sound.name, sound.seconds), arrays


def _restore_sound(stored: _StoredSound, attachments: Attachments) -> Sound:
    peaks = attachments.array("peaks").astype(np.float32).ravel()
    require(len(peaks), "it has no length")
    return Sound(stored.name, attachments.arrays["file"].tobytes(), stored.seconds, peaks)


class _StoredVoice(NamedTuple):
    sound: _StoredSound
    start: Annotated[float, Meta(gt=-LONGEST, lt=LONGEST)]


def _store_voice(voice: TakeVoice) -> tuple[_StoredVoice, Arrays]:
    stored, arrays = _store_sound(voice.sound)
    return _StoredVoice(stored, voice.mouth.start), {**arrays, "mouth": voice.mouth.rows}


def _restore_voice(stored: _StoredVoice, attachments: Attachments) -> TakeVoice:
    rows = attachments.array("mouth").astype(np.float32, copy=False)
    require(rows.shape[1:] == (len(VISEMES) + 1,), "its mouth has the wrong shape")
    return TakeVoice(_restore_sound(stored.sound, attachments), MouthMotion(stored.start, rows))


def checked_voice_chunk(chunk: VoiceChunk) -> VoiceChunk:
    count = chunk.times.size
    shapes = (chunk.times.shape, chunk.speeds.shape, chunk.samples.shape)
    require(
        count and shapes == ((count,), (count,), (count, BLOCK_SAMPLES)), "it has a wrong shape"
    )
    is_timed = (np.abs(chunk.times) < LONGEST).all() and (chunk.speeds >= SLOWEST).all()
    require(is_timed, "its times are out of range")
    return chunk


def checked_face(face: faces.FaceMotion) -> faces.FaceMotion:
    count = face.times.size
    shapes = (face.times.shape, face.rows.shape)
    require(count and shapes == ((count,), (count, faces.WIDTH)), "its rows have the wrong shape")
    return face


RIG_FORM = StoredForm(StoredClip, _store_rig, _restore_rig, model_of_holder)
TAKE_FORM = StoredForm(_StoredTake, _store_take, _restore_take)
VOICE_FORM = StoredForm(_StoredVoice, _store_voice, _restore_voice)
SOUND_FORM = StoredForm(_StoredSound, _store_sound, _restore_sound)
