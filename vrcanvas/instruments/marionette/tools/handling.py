"""A hand among the strings: it pulls, detaches, ties, pins, cuts and adds them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import PUSH, Reach
from vrcanvas.editor.seat import Seat
from vrcanvas.engine import scenery
from vrcanvas.engine.records import PROPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.operations import Restringing
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.world import World
from vrcanvas.kernels import Array

TOOLS = {
    "play": "Drag a string to pull it, and let go to pluck. Tap it to detach it",
    "pin": "Drag a string and let go to pin it there; tap a pinned one to free it",
    "cut": "Tap a string to cut it",
    "add": "Tap a part of the puppet to give it a string",
}
REEL, REELING = 0.02, 0.7  # metres for each notch; seconds between those of one gesture
TAP, SHAKE = 0.45, 0.09  # the most seconds, and metres on the stage, of a tap
NEAR_STRING, NEAR_PIECE, NEAR_BAR = 0.05, 0.12, 0.16  # metres
LIFE_SIZE = 1.75  # metres


class Target(NamedTuple):
    """The point that a hand aims at, on a string or on a piece of the puppet."""

    point: Vector
    string: str | None = None
    piece: int | None = None


@dataclass
class _Gesture:
    side: str
    target: Target
    began: float
    held: Vector  # its point, in the hand's frame
    point: Vector
    moved: bool = False
    length: float | None = None  # of a string whose end is being carried


class Handling:
    """Lets a hand pull, retie, pin, cut and add strings, or hold a piece of the puppet."""

    def __init__(self, workspace: Workspace, seat: Seat, source: Marionettes) -> None:
        self._workspace, self._seat, self._source = workspace, seat, source
        self.tool = "play"
        self.chosen: str | None = None  # the string that was last touched
        self.hovers: dict[str, Target] = {}  # by side
        self.gesture: _Gesture | None = None
        self.knot: tuple[str, int, Vector] | None = None  # what a carried end would be tied to
        self._marionette: Marionette | None = None
        self._reeling: tuple[str, str, float, object] = ("", "", 0.0, None)  # whose, which, when

    @property
    def advice(self) -> str:
        """What the tool in hand does."""
        reeling = "push the stick" if self._seat.in_air else "scroll"
        return TOOLS[self.tool] + (f"; {reeling} to reel it." if self.tool == "play" else ".")

    def cancel(self) -> None:
        if marionette := self._marionette:
            marionette.carried, marionette.pulled, marionette.loosed = {}, {}, None
            marionette.shortened.clear()
            self._source.let_go(marionette.key)
        self.gesture = self.knot = None

    def begin_frame(self, marionette: Marionette | None) -> None:
        if marionette is not self._marionette:
            self.cancel()
            self._marionette = marionette
        self.hovers = {}

    def _pick(self, marionette: Marionette, world: World, reach: Reach) -> Target | None:
        """A string, unless the middle of a piece is pointed at."""
        centres, part = world.centres(marionette.key), None
        near = NEAR_PIECE * marionette.armature.size / LIFE_SIZE
        if self.tool in ("play", "add") and (piece := reach.pick(centres, near)) is not None:
            part = Target(tuple(centres[piece].tolist()), piece=piece)
            if reach.misses(centres)[1][piece] < near / 2:
                return part
        ropes, ties = world.ropes[world.strung[marionette.key].strings], world.ties[marionette.key]
        if (
            self.tool != "add"
            and (index := reach.pick(ropes.reshape(-1, 3), NEAR_STRING)) is not None
        ):
            row, along = divmod(index, ropes.shape[1])
            return Target(tuple(ropes[row, along].tolist()), ties[row].name)
        return part

    def _reeled(self, side: str, edits: Restringing, name: str | None, notches: float) -> bool:
        """Reeling moves a string, so the one that it began on is kept to for a moment."""
        time, (whose, was, at, group) = self._workspace.time, self._reeling
        if whose == side and time - at < REELING:
            name = was
        else:
            group = object()
        if name and notches:
            self.chosen, self._reeling = name, (side, name, time, group)
            edits.lengthen(name, -REEL * notches, group)
        return bool(name and notches)

    def update(
        self, edits: Restringing, pointer: Pointer, floor: Placement, notches: float, in_air: bool
    ) -> bool:
        """Returns whether this hand is among the strings."""
        marionette, world = self._marionette, self._source.world
        reach = Reach(pointer, floor, in_air)
        if marionette is None or world is None or marionette.key not in world.strung:
            return False
        if gesture := self.gesture:
            if gesture.side == pointer.side:
                self._carry_on(gesture, marionette, world, edits, pointer, reach, notches)
            return gesture.side == pointer.side
        if pointer.on_panel:
            return False
        target = self._pick(marionette, world, reach)
        reeled = self._reeled(pointer.side, edits, target.string if target else None, notches)
        if target is None:
            return reeled
        self.hovers[pointer.side] = target
        holding = "Hold this part by a spring, to pose or throw it."
        self._seat.hint = (
            holding
            if target.piece is not None and self.tool == "play"
            else f"{target.string or 'This part'}. {self.advice}"
        )
        if pointer.pressed:
            self.chosen = target.string or self.chosen
            self._seat.buzz(pointer.side, 0.5)
            if self.tool == "cut" and target.string:
                edits.cut(target.string)
            elif self.tool == "add" and target.piece is not None:
                self.chosen = edits.add(marionette, target.piece, target.point)
            else:
                held = reach.aim.inward(target.point)
                self.gesture = _Gesture(
                    pointer.side, target, self._workspace.time, held, target.point
                )
        return True

    def _carry_on(
        self,
        gesture: _Gesture,
        marionette: Marionette,
        world: World,
        edits: Restringing,
        pointer: Pointer,
        reach: Reach,
        notches: float,
    ) -> None:
        (start, name, piece), string = gesture.target, edits.named(gesture.target.string)
        gesture.held = space.scaled(gesture.held, PUSH**notches)
        point = reach.aim.outward(gesture.held)
        away = pointer.hand.lost or (pointer.on_panel and not pointer.down)
        if pointer.hand.tracked and not away and math.hypot(*point) < 100:
            gesture.point = (point[0], point[1], max(point[2], 0.05))
            pointer.reach = max(gesture.held[1], 0.0) * reach.frame.scale
        if math.dist(gesture.point, start) > SHAKE:
            gesture.moved = True
        if piece is not None:
            if self._source.hold(marionette.key, piece, gesture.point):
                marionette.loosed = piece
            else:
                self._seat.hint = "Someone else is holding a part. Yours follows when they let go."
            if not pointer.down:
                self.cancel()
        elif (
            name is None
            or string is None
            or name not in (rows := [tie.name for tie in world.ties[marionette.key]])
        ):
            self.cancel()
        elif gesture.length is not None:
            end = world.ends[world.strung[marionette.key].strings][rows.index(name)]
            self._carry_end(gesture, marionette, edits, pointer, reach, end)
            if self.gesture:
                marionette.shortened[name] = string.length - gesture.length
        elif pointer.down:
            marionette.pulled = {name: gesture.point} if gesture.moved else {}
        elif self.tool == "pin":
            if string.pin and not gesture.moved:
                edits.unpin(name)
            else:
                edits.pin(name, marionette.mark.inward(gesture.point))
            self.cancel()
        elif gesture.moved or self._workspace.time - gesture.began > TAP:
            self.cancel()
        else:
            gesture.length = math.dist(
                start, world.ends[world.strung[marionette.key].strings][rows.index(name)]
            )

    def _knots(self, marionette: Marionette) -> list[tuple[str, int, Vector]]:
        """Where on the bars and the props a string can be tied."""
        frames, size = marionette.frames(), marionette.armature.size
        spots = [(x * size, y * size, 0.0) for x in (-0.1, 0, 0.1) for y in (-0.17, 0, 0.2)]
        found = [("bar", 0, frames["bar"].outward(spot)) for spot in spots]
        found += [("legs", 0, frames["legs"].outward((x * size, 0.0, 0.0))) for x in (-0.17, 0.17)]
        for key, prop in self._workspace.document[PROPS].items():
            if place := self._source.places.get(key):
                found.append(("prop", key, place.outward((0.0, 0.0, scenery.height(prop.act)))))
        return found

    def _carry_end(
        self,
        gesture: _Gesture,
        marionette: Marionette,
        edits: Restringing,
        pointer: Pointer,
        reach: Reach,
        end: Array,
    ) -> None:
        name, knots, was = gesture.target.string, self._knots(marionette), pointer.reach
        assert name and gesture.length is not None
        index = reach.pick(np.array([point for _, _, point in knots]), NEAR_BAR)
        self.knot = None if index is None else knots[index]
        marionette.carried = {name: gesture.point}
        pointer.reach = pointer.reach if self.knot else was
        top, prop, point = self.knot or ("air", 0, gesture.point)
        place = {
            "bar": "to the bar",
            "legs": "to the leg bar",
            "prop": "to this prop",
            "air": "in the air",
        }[top]
        press, push = (
            ("Pull the trigger", "The stick") if self._seat.in_air else ("Click", "Scrolling")
        )
        self._seat.hint = (
            f"{press} to tie it {place}. {push} sends it nearer or farther; Undo puts it back."
        )
        if pointer.pressed and not pointer.on_panel:
            frame = self._source.places[prop] if top == "prop" else marionette.frames()[top]
            length = gesture.length if top == "air" else max(math.dist(point, end), 0.1)
            edits.tie(name, top, frame, point, length, prop)
            self.cancel()
