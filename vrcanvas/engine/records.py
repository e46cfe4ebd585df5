"""The tables and views that the engine keeps in a project."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vrcanvas.controls.space import Turn
from vrcanvas.document.document import Document
from vrcanvas.document.tables import (
    Arrays,
    Attachments,
    Repair,
    StoredForm,
    Table,
    TableLookup,
    View,
    require,
)
from vrcanvas.engine import clip_recording
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.deferred_act import ACT_FORM
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.stored_clips import (
    CLIP_FORM,
    StoredClip,
    model_of_holder,
    restore_clip,
    store_clip_as,
)
from vrcanvas.engine.stored_tracks import (
    LONGEST,
    RIG_FORM,
    SOUND_FORM,
    TAKE_FORM,
    VOICE_FORM,
    checked_face,
    checked_finished_take,
    checked_voice_chunk,
)
from vrcanvas.engine.tracks import faces
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.voices import TakeVoice, VoiceChunk
from vrcanvas.formats.sound import Sound
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance


class Chunk(NamedTuple):
    """Part of a recording that has not been kept yet."""

    take: int
    rows: Array


class PhoneSetup(NamedTuple):
    """How the user has set up one phone's face."""

    number: int  # of its performer, or 0 for nobody
    is_mirrored: bool = False
    head_ahead: Turn = (0.0, 0.0, 0.0, 1.0)  # as it is sent when its owner looks straight ahead
    gaze_ahead: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)


class SceneLabel(NamedTuple):
    """What the user has said of something in the scene list."""

    name: str = ""  # if that is not its usual one
    hidden: bool = False  # from the studio's own view; audiences and exports still have it


@dataclass(kw_only=True)
class _StoredProp(StoredClip):
    mark: Stance


def _store_prop(prop: Prop) -> tuple[_StoredProp, Arrays]:
    return store_clip_as(_StoredProp, prop.act.clip, mark=prop.mark)


def _restore_prop(stored: _StoredProp, attachments: Attachments) -> Prop:
    require(not stored.model or stored.model in attachments.models, "its model is missing")
    return Prop(prepare(restore_clip(stored, attachments)), stored.mark)


def itself(key: int) -> tuple[int]:
    """The `uses` of a record or a view that is simply another's key."""
    return (key,)


def _mend_chunks(document: TableLookup) -> Iterator[Repair]:
    widths = {key: clip_recording.width(like) for key, like in document[CLIP_DRAFTS].items()}
    widths |= {key: draft.layout.width for key, draft in document[TAKE_DRAFTS].items()}
    for key, chunk in document[CHUNKS].items():
        width = widths.get(chunk.take)
        if width and (chunk.rows.shape[1:] != (width,) or not len(chunk.rows)):
            yield Repair(f"part of chunk {key}", CHUNKS.change(key, None))


def _checked_face_chunk(chunk: Chunk) -> Chunk:
    require(len(chunk.rows) and chunk.rows.shape[1:] == (1 + faces.WIDTH,), "it has a wrong shape")
    return chunk


def _checked_choice(choice: SourceChoice) -> SourceChoice:
    require(all(0 <= first <= last <= 1 for _, first, last in choice.spans), "a span is wrong")
    return choice


def _used_by_choice(choice: SourceChoice) -> list[int]:
    return [choice.clip, *(span.curve for span in choice.spans)]


def _checked_span(span: list[float]) -> list[float]:
    require(0 <= span[0] < span[1] < LONGEST, "it is out of range")
    return span


_PROP_FORM = StoredForm(_StoredProp, _store_prop, _restore_prop, model_of_holder)

# The library. `act.name` is free; see `DeferredAct` for the rest.
CLIPS = Table("clips", int, Act, form=ACT_FORM, noun="clip")
# Clips that have left the library, or never were in it.
MOTIONS = Table("motions", int, Act, form=ACT_FORM, moved_from="clips")
PERFORMERS = Table("performers", int, Stance, noun="performer")  # each one's mark
# What each performer plays. Browsing the library changes it, and that is not yet work.
CHOICES = Table(
    "choices", int, SourceChoice, checked=_checked_choice, uses=_used_by_choice, is_edit=False
)
COSTUMES = Table("costumes", int, int, uses=itself)  # the clip whose body a performer keeps
PROPS = Table("props", int, Prop, form=_PROP_FORM, noun="prop")
LABELS = Table("labels", int, SceneLabel)  # of performers and props
FIXTURE_LABELS = Table("fixture_labels", str, SceneLabel)  # of "light" and "camera"
TAKES = Table("reels", int, Take, form=TAKE_FORM, checked=checked_finished_take, noun="take")
# What was said in a take, and what a phone's face did in it, under that take's key.
VOICES = Table("voices", int, TakeVoice, form=VOICE_FORM)
TAKE_FACES = Table("take_faces", int, faces.FaceMotion, checked=checked_face)
PHONES = Table("phones", str, PhoneSetup)  # by the names of their faces
RIGS = Table("rigs", int, Rig, form=RIG_FORM)  # the body of each performer who has lanes
SOUNDS = Table("sounds", int, Sound, form=SOUND_FORM, noun="sound")
# The skeleton of each clip that is being recorded, each take that is, and their rows.
CLIP_DRAFTS = Table("takes", int, Clip, form=CLIP_FORM, is_unfinished=True)
TAKE_DRAFTS = Table("drafts", int, Take, form=TAKE_FORM, is_unfinished=True)
CHUNKS = Table("chunks", int, Chunk, mend=_mend_chunks, is_unfinished=True)
VOICE_CHUNKS = Table(
    "voice_chunks", int, VoiceChunk, checked=checked_voice_chunk, is_unfinished=True
)
FACE_CHUNKS = Table("face_chunks", int, Chunk, checked=_checked_face_chunk, is_unfinished=True)

TABLES = (
    CLIPS,
    MOTIONS,
    PERFORMERS,
    CHOICES,
    COSTUMES,
    PROPS,
    LABELS,
    FIXTURE_LABELS,
    TAKES,
    RIGS,
    SOUNDS,
    CLIP_DRAFTS,
    TAKE_DRAFTS,
    CHUNKS,
    VOICES,
    TAKE_FACES,
    PHONES,
    VOICE_CHUNKS,
    FACE_CHUNKS,
)
VIEWS = (
    View("active", int),  # the lead
    View("span", tuple[float, float], checked=_checked_span),  # In and Out, in seconds
    View("tracks", bool),  # whether the Shot tab is showing
)


def act_of(document: Document, key: int) -> Act:
    """A clip, whether or not it is still in the library."""
    return document[CLIPS].get(key) or document[MOTIONS][key]
