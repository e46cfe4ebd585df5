"""Everything that a project holds, as tables of records that are replaced but never changed."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vrcanvas.controls.mapping import Mapping
from vrcanvas.controls.parameters import Value
from vrcanvas.formats.pictures import Picture
from vrcanvas.formats.sound import Sound
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.elements import Ink, Join, Note, Region, Window
from vrcanvas.instruments.gait.design import Design
from vrcanvas.instruments.gait.shape import Shape
from vrcanvas.instruments.guide.recipe import Built, Recipe, Rule, Step
from vrcanvas.instruments.sketch.marks import Mark, Slot
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue
from vrcanvas.show.screen import Screen
from vrcanvas.stage.act import Act
from vrcanvas.stage.figure import Figure
from vrcanvas.stage.scenery import Prop
from vrcanvas.stage.tracks.reel import Reel
from vrcanvas.stage.tracks.track import Rig, Track


class Change(NamedTuple):
    """Put a record in a table, or take it out if `value` is None."""

    table: str
    key: int | str
    value: Any


class Chunk(NamedTuple):
    """Part of a take that has not been kept yet."""

    take: int
    rows: Array


@dataclass
class Document:
    """All the contents of a project, as tables of immutable records."""

    clips: dict[int, Act] = field(default_factory=dict)  # the palette, in the order of its keys
    motions: dict[int, Act] = field(default_factory=dict)  # clips that only curves have
    curves: dict[int, Curve] = field(default_factory=dict)
    joins: dict[str, Join] = field(default_factory=dict)  # by `join_key`
    figures: dict[int, Figure] = field(default_factory=dict)
    regions: dict[int, Region] = field(default_factory=dict)
    inks: dict[int, Ink] = field(default_factory=dict)
    notes: dict[int, Note] = field(default_factory=dict)
    windows: dict[int, Window] = field(default_factory=dict)
    performers: dict[int, Stance] = field(default_factory=dict)
    costumes: dict[int, int] = field(default_factory=dict)  # the clip whose body a performer keeps
    props: dict[int, Prop] = field(default_factory=dict)
    mappings: dict[int, Mapping] = field(default_factory=dict)
    tracks: dict[int, Track] = field(default_factory=dict)
    reels: dict[int, Reel] = field(default_factory=dict)  # the tracks' takes
    rigs: dict[int, Rig] = field(default_factory=dict)  # the body of each performer who has tracks
    sounds: dict[int, Sound] = field(default_factory=dict)  # one at most
    recipes: dict[int, Recipe] = field(default_factory=dict)  # of the guide's graphs
    rules: dict[int, Rule] = field(default_factory=dict)  # between them
    steps: dict[int, Step] = field(default_factory=dict)  # the sequence being authored
    marks: dict[int, Mark] = field(default_factory=dict)  # sketched on characters
    slots: dict[int, Slot] = field(default_factory=dict)  # by their groups' number
    overlays: dict[int, bool] = field(default_factory=dict)  # performers sketched over their motion
    shapes: dict[int, Shape] = field(default_factory=dict)  # of performers who play a gait
    designs: dict[int, Design] = field(default_factory=dict)  # by the palette's cycle
    pictures: dict[int, Picture] = field(default_factory=dict)  # behind a shape; one at most
    cues: dict[int, Cue] = field(default_factory=dict)
    audio: dict[int, Sound] = field(default_factory=dict)  # that cues play
    screens: dict[int, Screen] = field(default_factory=dict)  # of every venue
    parameters: dict[str, Value] = field(default_factory=dict)
    # The rest is outside undo.
    state: dict[str, Any] = field(default_factory=dict)  # JSON: views, and who plays what
    graphs: dict[int, Built] = field(default_factory=dict)  # each recipe's, as last built
    takes: dict[int, Clip] = field(default_factory=dict)  # the skeleton of each unkept take
    drafts: dict[int, Reel] = field(default_factory=dict)  # the same, for a track
    chunks: dict[int, Chunk] = field(default_factory=dict)

    def act(self, key: int) -> Act:
        return self.clips.get(key) or self.motions[key]

    def apply(self, change: Change) -> Change:
        """Make a change, and return the one that would reverse it."""
        table = getattr(self, change.table)
        before = table.get(change.key)
        if change.value is None:
            table.pop(change.key, None)
        else:
            table[change.key] = change.value
        return change._replace(value=before)

    def contents(self) -> list[Change]:
        """The changes that would build this document from an empty one."""
        tables = vars(self).items()
        return [Change(name, key, value) for name, table in tables for key, value in table.items()]
