"""Sketching in the studio: a still copy to draw on, and performers who play the result at once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor import framings
from vrcanvas.editor.actions import Action
from vrcanvas.editor.pointer import tip_of
from vrcanvas.editor.source_tools import SourceTools
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tab, ToolFraming, ToolInput
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.overlay import Caption, Double
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.sketch import jobs, meaning, naming, operations, planes
from vrcanvas.instruments.sketch.glyphs import Glyph
from vrcanvas.instruments.sketch.jobs import Still
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.instruments.sketch.parameters import SWING
from vrcanvas.instruments.sketch.records import MARKS, OVERLAYS
from vrcanvas.instruments.sketch.score import length_of
from vrcanvas.instruments.sketch.source import Sketches
from vrcanvas.instruments.sketch.tools.commands import SketchCommands
from vrcanvas.instruments.sketch.tools.drafting import Drafting
from vrcanvas.instruments.sketch.tools.inspector import SketchInspector
from vrcanvas.instruments.sketch.tools.pen import Pen
from vrcanvas.instruments.sketch.tools.stand import (
    GRID,
    RANGE,
    RIM,
    TALLEST,
    Stand,
    at_a_desk,
    at_hand,
    standing_at,
)
from vrcanvas.instruments.sketch.tools.timeline import SlotsBoard
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

TAP, OVER = 0.018, 0.03  # of the copy's height: the longest tap, and how near a glyph it must be
INK = 0.0035  # its radius, likewise
# Metres from the copy's middle, or from a bone, within which a hand does not point at a panel.
# A hand at rest is about 0.35 from the middle.
AROUND, AT_HAND = 0.27, 0.1
NOTCH = math.radians(15)


class SketchTools(SourceTools):
    """The instrument that animates a character from arrows drawn on a still copy of it."""

    tabs = (Tab("sketch", "Draw arrows on a character", "6", "paintbrush"),)
    source_name = Sketches.name
    invitation = "Sketch on this performer"
    introduction = (
        ("person", "A still copy of the character appears beside the performer."),
        (
            "arrow-right-long",
            "Draw an arrow from a bone of the copy, and the performer moves it so.",
        ),
        ("route", "Ring the whole copy to draw a path, or ring arrows to put them in order."),
        ("layer-group", "Keep the result as a clip, or lay it on top of any other motion."),
    )

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context)
        self._source = context.engine.source(Sketches)
        self.scores = self._source.scores
        self.drafting = Drafting(self.workspace, self.seat, self.scores)
        self.pen, self.stand = Pen(), Stand()
        self._placed_for: object = None
        shared = (self.workspace, self.seat, self.scores, self.drafting)
        self._commands = SketchCommands(*shared, self.show, lambda: self.sight)
        self._slots = SlotsBoard(*shared, self._commands)
        self._inspector = SketchInspector(self.seat, self.scores, self.drafting, context.actions)
        self.sight: Sight | None = None
        self.lit: int | None = None  # a bone
        self.pointed: int | None = None  # a mark
        self._tapped: int | None = None  # the one under the pen as it went down
        self.lines: dict[int, Array] = {}  # each glyph's, in the still character's coordinates
        self._beneath: dict[int, SourceChoice] = {}  # what each performer played before
        self._performer = self.seat.performer  # whom the drawing in hand is for

    @property
    def framing(self) -> ToolFraming | None:
        if self.offer or self.still is None:
            return None
        alcove = self._alcove()
        return alcove.framing("sketch", TALLEST * alcove.radius)

    def _alcove(self) -> framings.Alcove:
        yaw, still, ends = self.surroundings.desk.orbit.yaw, self.still, []
        if still and (mark := self.stage.marks.get(self.seat.performer or 0)):
            enlarged = self.stage.enlargement(self.seat.performer)
            # A sword or a tail may reach beyond their limbs.
            outline = enlarged.scale * standing_at(still, mark) + enlarged.position
            across = outline @ framings.rightwards(yaw)
            ends = [(x, y, z) for x, y, z in outline[[across.argmin(), across.argmax()]].tolist()]
        return framings.alcove(self.stage, yaw, ends)

    def _place_copy(self, given: ToolInput, still: Still, mark: Stance) -> None:
        """Clear of the performer, as this seat sees them. It holds still as the head moves."""
        alcove = None if self.seat.in_vr else self._alcove()
        enlarged = given.stage.carrying(self.stage.enlargement(self.seat.performer))
        if (seen := (alcove, given.space, enlarged, mark, still.act)) != self._placed_for:
            self._placed_for = seen
            self.stand.plinth = (
                at_a_desk(given.stage, alcove, still)
                if alcove
                else at_hand(given._replace(stage=enlarged), mark, still)
            )
        self.stand.place(mark.heading, still, bool(self.drafting.ringed), given.seconds)

    @property
    def is_chosen(self) -> bool:
        return super().is_chosen or self.on_top

    @property
    def glyphs(self) -> dict[int, Glyph]:
        """Of the chosen performer's marks."""
        return self.scores.glyphs(self.seat.performer)

    @property
    def still(self) -> Still | None:
        return self.scores.stills.get(self.seat.performer or 0)

    @property
    def on_top(self) -> bool:
        return self.seat.performer in self.workspace.document[OVERLAYS]

    @property
    def drawing(self) -> bool:
        return bool(self.pen.stroke)

    @property
    def busy(self) -> bool:
        return self.drawing or bool(self.drafting.ringed and not self.drafting.understood)

    def holds(self, hand: Hand) -> bool:
        if not self.seat.in_vr or (still := self.still) is None:
            return False
        frame, tip = self.stand.frame, tip_of(hand)
        middle = frame.outward((0.0, 0.0, 0.5 * still.size * (1 - self.stand.mapped)))
        # An arrow that has just been drawn may still be given its head.
        things = np.concatenate([still.bones.samples.reshape(-1, 3), *self.drafting.strokes])
        gaps = np.linalg.norm(things - frame.inward(tip), axis=1) * frame.scale
        return bool(math.dist(tip, middle) < AROUND or gaps.min(initial=np.inf) < AT_HAND)

    def cancel(self) -> None:
        self.drafting.finish(quietly=True)
        self.pen.stroke, self.drafting.ringed = [], None

    def delete(self) -> None:
        if (key := self.pointed or self.drafting.chosen) in self.glyphs and key:
            self.drafting.delete([key])

    def use(self) -> None:
        if (performer := self.seat.performer) is None or (choice := self.seat.choice) is None:
            return
        if self.on_top:  # it is their takes that are hiding it
            self.seat.give(choice._replace(takes=False))
        else:
            self._beneath[performer] = choice._replace(takes=False)
            super().use()

    def toggle_on_top(self) -> None:
        """On top, the performer goes back to what they played before."""
        if (performer := self.seat.performer) is None or (choice := self.seat.choice) is None:
            return
        if self.on_top:
            self._beneath[performer] = choice
            operations.play_alone(self._scene, performer)
        else:
            operations.lay_on_top(self._scene, performer, self._beneath.get(performer))

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        delete = common["delete"]._replace(do=self.delete, enabled=lambda: True)
        return {**super().actions(common), "delete": delete}

    def own_actions(self) -> Mapping[str, Action]:
        hint = "Lay the sketch over what the performer plays, instead of the still pose"
        on_top = Action(
            "On top of their motion",
            hint,
            self.toggle_on_top,
            on=lambda: self.on_top,
            icon="layer-group",
        )
        return {**self._commands.all(), "on-top": on_top}

    def begin_frame(self) -> None:
        super().begin_frame()
        if self.seat.performer != self._performer:
            self._performer = self.seat.performer
            self.cancel()
        self.pointed = None

    def bindings(self, main: bool) -> dict[str, str]:
        return {"Trigger": "sketch"}

    def handle_input(self, given: ToolInput) -> bool:
        workspace, still, key = self.workspace, self.still, self.seat.performer
        if still is None or key is None:
            return False
        drafting, pointer, mark = self.drafting, given.pointer, workspace.document[PERFORMERS][key]
        free = given.free and not pointer.on_panel
        drafting.wait(self.drawing)
        if pointer.pressed and free:  # nothing moves under the pen
            self.stand.mapped = 1.0 if drafting.ringed else 0.0
        self._place_copy(given, still, mark)
        self.sight = sight = self.stand.sight(given.head, self.seat.in_vr)
        floor = given.floor.carrying(self.stage.enlargement(key))
        at_mark = floor.carrying(space.standing(*mark))
        self._see_glyphs(at_mark)
        self.pen.move(pointer, self.stand, sight, still.bones)
        if not self.drawing:
            was = self.lit
            self._hover(still, sight, free)
            if self.lit not in (was, None):
                self.seat.buzz(pointer.side, 0.1)
        if (stroke := self.pen.draw(pointer, free, self.seat.in_air)) is not None:
            self._finish(stroke, key, still, sight)
        turning = (
            bool(given.notches)
            and free
            and not self.drawing
            and (self.seat.in_vr or self.lit is not None)
        )
        if turning:
            drafting.finish()
            self.stand.yaw += NOTCH * given.notches
        self._draw(still, mark, at_mark)
        return turning

    @property
    def _unit(self) -> float:
        """The copy's usual height in the room, in the metres of its present scale."""
        return self.stand.plinth.size / self.stand.frame.scale

    def _see_glyphs(self, at_mark: Placement) -> None:
        marks, into = self.workspace.document[MARKS], self.stand.frame.relative(at_mark)
        self.lines = {key: glyph.line for key, glyph in self.glyphs.items() if key in marks}
        for key, line in self.lines.items():
            if marks[key].kind == "path" and not self.stand.mapped:  # it lies on the stage
                axes = [
                    space.rotate(into.rotation, axis)
                    for axis in (space.RIGHT, space.FORWARD, space.UP)
                ]
                self.lines[key] = into.position + into.scale * line @ axes

    def _hover(self, still: Still, sight: Sight, free: bool) -> None:
        at, self.lit, self._tapped = self.pen.at, None, None
        if at is None or not free or self.drafting.ringed:
            return
        marks, least = self.scores.marks(self.seat.performer), OVER * self._unit
        taken = {mark.joint for mark in marks.values()}
        self.lit = next(iter(meaning.nearest_bones(still.bones, sight, at[None], taken)), None)
        screen = sight.plane(at)
        for key, line in self.lines.items():
            flat = sight.flat or marks[key].kind == "path"
            gap = np.sqrt(((screen.flat(line) if flat else line - at) ** 2).sum(axis=1).min())
            if gap < least:
                self.pointed, least = key, gap
        self._tapped = self.pointed
        if self.pointed:
            self.seat.hint = f"{self.glyphs[self.pointed].meaning}. Tap it for another reading."
        elif self.lit is not None:
            name = still.bones.label(still.bones.name(self.lit))
            turning = "The stick turns" if self.seat.in_air else "Scroll to turn"
            self.seat.hint = f"{name}: draw an arrow from it. {turning} the copy."

    def _finish(self, stroke: Array, performer: int, still: Still, sight: Sight) -> None:
        drafting = self.drafting
        if planes.extent(stroke) >= TAP * self._unit:
            if self.stand.mapped:  # a map is read from above, wherever the eye is
                stroke, sight = (
                    stroke * (1, 1, 0),
                    Sight(np.array([0, 0, 1e4]), np.array([0, 0, -1.0]), True),
                )
            drafting.add(stroke, performer, still.bones, sight, self.lines)
            if drafting.understood:
                self.transport.playing = True
        elif drafting.ringed and not drafting.strokes:
            members = tuple(
                k for k, mark in self.scores.marks(performer).items() if mark.kind != "group"
            )
            ring, drafting.ringed = drafting.ringed, None
            if members:
                drafting.group(replace(ring, members=members))
        elif self._tapped in self.lines and self._tapped:
            drafting.finish()
            drafting.reread(self._tapped)

    def _draw(self, still: Still, mark: Stance, at_mark: Placement) -> None:
        frame, drafting, radius = self.stand.frame, self.drafting, INK * self._unit
        performer, outfitter = self.seat.performer or 0, self.stage.outfitter
        copy = outfitter.dressed(performer, still.act)
        self.doubles.append(Double(Showing(copy, 0.0, Stance()), frame))
        base = 0.22 * still.act.clip.skeleton.size
        self.wires.append(
            Wire(frame, RIM * (base + (RANGE - base) * self.stand.mapped), radius, "centre", True)
        )
        if self.stand.mapped:
            self.wires.append(Wire(frame, GRID, 1.6 * radius, "centre"))
            scale = outfitter.scale(performer)  # a giant's map shows more of the stage
            on_map = frame._replace(scale=frame.scale / scale)
            for prop in self.stage.props.values():
                if math.hypot(*(place := mark.inverse().then(prop.mark))[:2]) < 1.5 * RANGE * scale:
                    self.doubles.append(Double(Showing(prop.act, 0.0, place), on_map))
        if self.lit is not None and not self.pointed and not self.stand.mapped:
            self.wires.append(
                Wire(frame, still.bones.samples[self.lit, [0, -1]], 4 * radius, "near", True)
            )
        marks = self.workspace.document[MARKS]
        for key in self.lines.keys() & marks.keys():
            glyph, kind = self.glyphs[key], marks[key].kind
            if self.stand.mapped and kind != "path":
                continue
            on_stage, chosen = (
                kind == "path" and not self.stand.mapped,
                key in (self.pointed, drafting.chosen),
            )
            where, thick = (at_mark, 0.018) if on_stage else (frame, 1.4 * radius)
            tint = "chosen" if chosen else "candidate" if kind == "group" else "guide"
            self.wires += [
                Wire(where, line, thick, tint, True) for line in (glyph.line, *glyph.heads)
            ]
            if glyph.leading is not None:
                self.wires.append(Wire(where, glyph.leading, 1.5 * thick, "best", True))
            if kind == "group" or key == (self.pointed or drafting.chosen):
                x, y, z = glyph.line[glyph.line[:, 2].argmax() if kind == "group" else -1].tolist()
                above = space.add(
                    where.outward((x, y, z)), space.UP, 0.055 * self.stand.plinth.size
                )
                self.captions.append(
                    Caption(glyph.short if kind == "group" else glyph.meaning, above)
                )
        inked = [*drafting.unread, np.array(self.pen.stroke)] if self.drawing else drafting.unread
        self.wires += [Wire(frame, line, radius, "handle", True) for line in inked]

    def draw_controls(self, ui: Ui) -> None:
        self._inspector.draw(ui)

    def draw_board(self, ui: Ui) -> None:
        self.pointed = self._slots.draw(ui, self._source.time)

    def board_buttons(self) -> Sequence[Button]:
        return [*super().board_buttons(), self._actions.button("clear-sketch")]

    def hint(self) -> str:
        if self.drafting.ringed:
            return "Draw the path on the map, as an arrow or a loop. Or tap, to group every arrow."
        return (
            "On the still copy, draw an arrow from a bone; two heads repeat it. Ring the character "
            "for a path, or arrows to group them. Scribble to delete."
        )

    def readout(self) -> tuple[str, str]:
        length = length_of(self.scores.all)
        if not self.workspace.document[MARKS]:
            return "Sketch", "Nothing drawn yet"
        return (
            "Sketch",
            "round and round"
            if length is None
            else f"{min(self._source.time, length):.1f} of {length:.1f} s",
        )

    @property
    def can_keep(self) -> bool:
        return bool(self.glyphs) and not (
            self.on_top and self.casting.motion(self.seat.performer) is None
        )

    def keep(self) -> None:
        key = self.seat.performer or 0
        score, length = self.scores.all[key], length_of(self.scores.all)
        base = self.casting.motion(self.seat.performer) if self.on_top else None
        what = naming.summary(self.scores.marks(key), self.glyphs, base.name if base else "")
        self.workspace.start(
            jobs.kept,
            *(score, length or score.lap or 2 * self.workspace.value(SWING), length is None),
            base,
            *(self.stage.ground_of(key), self.workspace.document[PERFORMERS][key]),
            then=partial(self.add_to_library, what, "keep a sketch"),
            label="Making the sketch a clip",
            lane=Lane.QUICK,
        )
