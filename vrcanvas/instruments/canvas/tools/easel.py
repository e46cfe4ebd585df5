"""What the tools on the sheet share: where the hand is, what is under it, and what to show."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from vrcanvas.controls.parameters import CARRY_ON
from vrcanvas.controls.space import clamp
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.editor.arrangement import INSPECTOR
from vrcanvas.editor.seat import FIRST_TAB
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice, Span
from vrcanvas.engine.figure import Figure
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.curve import Point, nearest
from vrcanvas.instruments.canvas.elements import Note, Thing
from vrcanvas.instruments.canvas.graph import CurveGraph, Node, Spot
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, NOTES, REGIONS
from vrcanvas.instruments.canvas.roaming import Roaming
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.instruments.canvas.source import Selections
from vrcanvas.instruments.canvas.tools.fields import Fields
from vrcanvas.instruments.canvas.tools.joins import Joins, Place
from vrcanvas.instruments.canvas.tools.verbs import Verbs, verbs_for
from vrcanvas.instruments.canvas.tools.viewport import Viewport
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import require_fit

# Millimetres on the sheet.
CURVE_REACH = 18.0
NODE_REACH = 26.0
CLING = 1.7  # what a shaking hand has found, it keeps until it is this many reaches away
FIGURE_HEIGHT = 92.0
KEY_LIFT = 62.0  # of a key's figure above its curve
NOTE_WIDTH, NOTE_LINE, NOTE_LETTERS = 320.0, 24.0, 28  # letters on a line, at worst

# A drag. It runs to its first `yield` at the press, and on by one each frame.
Gesture = Generator[None, None, None]


@dataclass
class Marks:
    """What shows for this frame only."""

    hover: Spot | None = None
    preview: Playhead | None = None  # stands in for the chosen performer
    lit: list[Node] = field(default_factory=list)  # ends that a curve would join
    places: list[Place] = field(default_factory=list)  # where it would join well
    stroke: tuple[str, Array] | None = None  # what is being drawn: its kind, and its points
    spans: tuple[Span, ...] | None = None  # a selection being dragged
    glow: Thing | None = None
    pose: tuple[Clip, Point] | None = None  # a region's blend
    beats: list[tuple[Spot, bool]] = field(default_factory=list)  # and whether each is tapped


def note_size(note: Note) -> Point:
    return min(12.0 * len(note.text), NOTE_WIDTH), NOTE_LINE * (len(note.text) // NOTE_LETTERS + 1)


class Easel:
    """The state that the canvas's tools share, with ways to find what is under the hand."""

    def __init__(self, context: ToolContext, viewport: Viewport) -> None:
        self.workspace, self.stage, self.casting, self.transport = context.engine.scene
        self.seat, self.palette, self.show = context.seat, context.palette, context.toolbox.show
        self.selections = context.engine.source(Selections)
        self.roaming = context.engine.source(Roaming)
        self.motions, self.viewport = self.selections.motions, viewport
        self.joins, self.fields = Joins(self.workspace, self.motions), Fields(self.workspace)
        self._arrangement = context.surroundings.arrangement
        self.mode = "draw"
        self.part = "upper body"  # that a new layer plays
        self.marks, self.before = Marks(), Marks()  # this frame's, and the last one's
        self.at: Point = (0.0, 0.0)
        self.held = self.dragged = False
        self.resting = False  # the hand has not moved on since its last drag
        self.group = object()  # makes a drag one undo step
        self._focus: Thing | None = None

    @property
    def spans(self) -> tuple[Span, ...]:
        """The selection, which is the chosen performer's."""
        choice = self.seat.choice
        return choice.spans if choice and choice.source == Selections.name else ()

    @property
    def is_roaming(self) -> bool:
        return self.roaming.is_walking(self.seat.performer)

    def select(self, spans: tuple[Span, ...], start_at: float = 0.0, group: object = None) -> None:
        clip = self.document[CURVES][spans[0].curve].clip
        self.seat.give(SourceChoice(Selections.name, clip, spans), group, start_at)

    def deselect(self) -> None:
        choice = self.seat.choice
        if choice and choice.spans and not self.workspace.value(CARRY_ON):
            self.seat.give(SourceChoice(CLIP, choice.clip))

    def roam_from(self, curve: int) -> None:
        self.seat.give(self.roaming.cued_choice(self.document[CURVES][curve].clip, curve))
        self.transport.playing = True

    @property
    def document(self) -> Document:
        return self.workspace.document

    @property
    def project(self) -> Project:
        return self.workspace.project

    @property
    def key_lift(self) -> float:
        """How far above its curve a key's figure stands, on the canvas."""
        return KEY_LIFT * self.viewport.sign_size

    @property
    def graph(self) -> CurveGraph:
        return self.motions.graph

    @property
    def brush(self) -> Act | None:
        return self.document[CLIPS].get(self.palette.brush or 0)

    @property
    def focus(self) -> Thing | None:
        """What the Inspector shows."""
        thing = self._focus
        if thing and thing.table == "joins":
            a, b = map(self.document[CURVES].get, thing.key)
            return thing if a and b and a.end == b.start else None
        return thing if thing and thing.key in self.document.tables[thing.table] else None

    def attend(self, thing: Thing | None, opening: bool = False) -> None:
        """Show it in the Inspector. If `opening`, that is brought up too."""
        self._focus, self.seat.subject = thing, None
        if opening:
            self.seat.tab = FIRST_TAB
            self._arrangement.open(INSPECTOR)

    def drag(self) -> Iterator[Point]:
        """The hand's place in each frame of a press, and where it let go."""
        while self.held:
            yield self.at
        yield self.at

    @property
    def verbs(self) -> Verbs:
        return verbs_for(self.seat)

    def say(self, hint: str) -> None:
        self.seat.hint = hint

    def reach(self, millimetres: float, found: object = None) -> float:
        """A distance on the sheet as one on the canvas."""
        return millimetres * (CLING if found and self.seat.in_air else 1) / self.viewport.zoom

    def fit(self, first: Act, second: Act) -> bool:
        """Whether two motions can be mixed. If not, the user is told why."""
        try:
            require_fit(first.clip, second.clip)
        except UserError as error:
            self.workspace.tell(str(error), is_error=True)
            return False
        return True

    def scrub(self, spot: Spot | None) -> None:
        """Show a frame of a curve on the stage."""
        self.marks.hover = spot
        if spot and not (self.resting and not self.held):
            act = self.motions.played(spot.curve)
            self.marks.preview = Playhead(act, frame_at(act.clip, spot.share) / act.clip.fps)

    def point_of(self, spot: Spot) -> Point:
        return self.document[CURVES][spot.curve].at(spot.share)[0]

    def figure_point(self, figure: Figure) -> Point | None:
        if figure.pin:
            x, y = self.point_of(Spot(*figure.pin[:2]))
            return x, y - self.key_lift
        return (figure.at[0], figure.at[1]) if len(figure.at) == 2 else None

    def curve_under(self) -> Spot | None:
        return self.graph.pick(self.at, self.reach(CURVE_REACH, self.before.hover))

    def node_under(self, but: tuple[int, ...] = ()) -> Node | None:
        # Zoomed out, arrowheads are drawn smaller and must leave some curve to select.
        reach = self.reach(NODE_REACH * clamp(self.viewport.zoom, 0.5, 1), self.before.lit)
        return self.graph.node(self.at, reach, but)

    def figure_under(self) -> int | None:
        size, best = FIGURE_HEIGHT * self.viewport.sign_size, None
        least = 1.0
        for key, figure in self.document[FIGURES].items():
            if point := self.figure_point(figure):
                off = math.hypot((point[0] - self.at[0]) / 0.35, (point[1] - self.at[1]) / 0.5)
                if off / size < least:
                    best, least = key, off / size
        return best

    def region_under(self) -> int | None:
        regions = sorted(self.document[REGIONS].items(), reverse=True)
        return next((key for key, region in regions if region.holds([self.at])[0]), None)

    def note_under(self) -> int | None:
        scale, (x, y) = self.viewport.sign_size, self.at
        for key, note in sorted(self.document[NOTES].items(), reverse=True):
            width, height = note_size(note)
            if -10 < (x - note.x) / scale < width + 10 and -10 < (y - note.y) / scale < height + 10:
                return key
        return None

    def under(self) -> Thing | None:
        """The topmost thing. A region is taken by its border."""
        if (key := self.figure_under()) is not None:
            return Thing("figures", key)
        if spot := self.curve_under():
            return Thing("curves", spot.curve)
        if (key := self.note_under()) is not None:
            return Thing("notes", key)
        (x, y), reach = self.at, self.reach(CURVE_REACH)
        for table in ("inks", "regions"):
            for key, line in sorted(self.document.tables[table].items(), reverse=True):
                left, top, right, bottom = line.box
                near = left - reach < x < right + reach and top - reach < y < bottom + reach
                if near and nearest(line.points, x, y, 0.0, 0.0)[1] < reach:
                    return Thing(table, key)
        return None


class Tool(NamedTuple):
    """`hover` sets the hint and the marks. `press` follows in the same frame, and reads them."""

    label: str
    key: str
    summary: str
    hover: Callable[[Easel], None]
    press: Callable[[Easel], Gesture | None]
