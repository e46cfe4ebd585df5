"""The tables that the engine keeps in a project."""

from typing import NamedTuple

from vrcanvas.document.document import Document
from vrcanvas.document.tables import Table
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import Rig, Track
from vrcanvas.formats.sound import Sound
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance


class Chunk(NamedTuple):
    """Part of a recording that has not been kept yet."""

    take: int
    rows: Array


CLIPS = Table[int, Act]("clips")  # the palette, in the order of its keys
MOTIONS = Table[int, Act]("motions")  # clips that have left the palette, or never were on it
PERFORMERS = Table[int, Stance]("performers")  # each one's mark
CHOICES = Table[int, SourceChoice]("choices")  # by performer
COSTUMES = Table[int, int]("costumes")  # the clip whose body a performer keeps
PROPS = Table[int, Prop]("props")
TRACKS = Table[int, Track]("tracks")
TAKES = Table[int, Take]("reels")
RIGS = Table[int, Rig]("rigs")  # the body of each performer who has tracks
SOUNDS = Table[int, Sound]("sounds")  # one at most
CLIP_DRAFTS = Table[int, Clip]("takes")  # the skeleton of each clip that is being recorded
TAKE_DRAFTS = Table[int, Take]("drafts")  # each take that is being recorded
CHUNKS = Table[int, Chunk]("chunks")


def act_of(document: Document, key: int) -> Act:
    """A clip, whether or not it is still on the palette."""
    return document[CLIPS].get(key) or document[MOTIONS][key]
