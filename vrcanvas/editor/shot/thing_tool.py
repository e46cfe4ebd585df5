"""Cameras, props and aimed-at spots in the room: choosing, moving and turning them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor import markers
from vrcanvas.editor.reaching import Reach
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.gizmo import Change3d, FreeDrag, Gizmo, RoomDrag
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine import scenery
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.lanes import CAMERA, PROP
from vrcanvas.engine.shots.operations import strips
from vrcanvas.engine.shots.operations import things as operations
from vrcanvas.engine.tracks.live import LiveThing
from vrcanvas.engine.wires import Wire

BEAD = 0.07  # metres of radius, where a thing is taken hold of
TOO_NEAR = 0.5  # metres from the eyes, within which a camera would only block the view
STEADYING = 0.06  # the half-life, in seconds, of a hand's shake in a camera that it holds


class _Moving(NamedTuple):
    drag: RoomDrag
    put: Callable[[Change3d, object], None]  # given the group of its edit
    group: object


class _Movable(NamedTuple):
    """What the gizmo stands on."""

    place: Placement  # of the gizmo
    turns: bool
    put: Callable[[Change3d, object], None]


class ThingTool:
    """What is armed goes with the hand, to be recorded. Anything else is edited, or keyed."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._gizmo = bench, Gizmo()
        self._moving: _Moving | None = None
        self._pointed: int | None = None
        self.through: int | None = None  # the camera that this seat is looking through
        self._in_sight: dict[int, tuple[Placement, float]] = {}  # the other cameras
        self.has_pointer = False

    @property
    def busy(self) -> bool:
        return self._moving is not None

    def cancel(self) -> None:
        if self._moving:
            self._bench.project.abandon(self._moving.group)
        self._moving = None

    def _live(self, owner: int, kind: str) -> LiveThing | None:
        live = self._bench.tracks.armed.get(operations.lane_of(self._bench.mixer, owner, kind) or 0)
        return live if isinstance(live, LiveThing) else None

    def place_of(self, owner: int, kind: str) -> Placement:
        bench = self._bench
        if kind == CAMERA:
            return bench.director.cameras[owner][0]
        return bench.director.carried.get(owner) or space.standing(*bench.stage.props[owner].mark)

    def put(self, owner: int, kind: str, place: Placement, group: object) -> None:
        """Where a camera or a prop is to be now."""
        bench = self._bench
        if live := self._live(owner, kind):
            live.place = place
            return
        if operations.is_keyed(bench.mixer, owner, kind):
            bench.stop_at(bench.now)
        if kind == PROP:
            operations.keep_held_prop(bench.mixer, bench.director.plan, owner, bench.now, group)
        values = things.values_of(place, operations.values_of(bench.mixer, owner, kind, bench.now))
        operations.set_thing(
            bench.mixer, owner, kind, values, bench.now, ease=bench.ease, group=group
        )

    def _of_thing(self, owner: int, kind: str) -> _Movable:
        """A prop turns about its middle."""
        place = self.place_of(owner, kind)
        height = scenery.height(self._bench.stage.props[owner].act) if kind == PROP else 0.0
        pivot = place.outward((0.0, 0.0, height / 2))

        def put(change: Change3d, group: object) -> None:
            swung = space.rotate(change.turn, space.subtract(place.position, pivot))
            moved = space.add(space.add(pivot, change.move), swung)
            self.put(
                owner,
                kind,
                Placement(moved, space.multiply(change.turn, place.rotation), place.scale),
                group,
            )

        pan = things.angles_of(place.rotation)[0] if kind == CAMERA else 0.0
        return _Movable(Placement(pivot, space.about(space.UP, pan)), True, put)

    def _of_target(self) -> _Movable | None:
        """Of the chosen look or reach."""
        bench, key, strip = self._bench, self._bench.strip_key, self._bench.strip
        if (
            key is None
            or key not in bench.strips
            or strip is None
            or (target := strip.target) is None
        ):
            return None
        if (point := bench.director.instant.point(target)) is None:
            return None

        def put(change: Change3d, group: object) -> None:
            moved = target._replace(place=space.add(target.place, change.move))
            strips.edit_strips(bench.mixer, [key], "move a target", group, target=moved)

        return _Movable(Placement(point), False, put)

    def _chosen(self) -> _Movable | None:
        thing = self._bench.thing
        if target := self._of_target():
            return target
        is_placed = thing and (thing[1] == PROP or thing[0] in self._in_sight)
        return self._of_thing(*thing) if thing and is_placed else None

    def _find_cameras(self, floor: Placement) -> None:
        """One that is in a hand shows however near it is."""
        bench = self._bench
        self._in_sight = {
            key: (place, focal)
            for key, (place, focal) in bench.director.cameras.items()
            if key != self.through
            if key in bench.tracks.armed
            or math.dist(floor.outward(place.position), bench.seat.head.position) > TOO_NEAR
        }

    def handle_input(self, given: ToolInput) -> None:
        bench, self._pointed = self._bench, None
        self.has_pointer = self.busy
        self._carry_armed_camera(given)
        self._find_cameras(given.floor)
        if moving := self._moving:
            change = moving.drag.follow(given, bench.seat.in_air)
            if moving.drag.has_moved:
                moving.put(change, moving.group)
            self._moving = moving if given.pointer.down else None
        elif given.free and given.pointer.hand.tracked and not given.pointer.on_panel:
            self._point_at(given)
        else:
            self._gizmo.lit = None

    def _carry_armed_camera(self, given: ToolInput) -> None:
        """In a headset it is in the other hand. One that is lost holds still."""
        bench, seat = self._bench, self._bench.seat
        hand = given.pointers["right" if bench.workspace.value(LEFT_HANDED) else "left"].hand
        is_there = hand.tracked and (seat.in_vr or hand.in_air)
        for key, live in bench.tracks.armed_by(seat.number).items() if is_there else ():
            if isinstance(live, LiveThing) and key in bench.director.cameras:
                share = 1 - 0.5 ** (given.seconds / STEADYING)
                live.place = space.towards(live.place, given.floor.relative(hand.aim), share, share)

    def _point_at(self, given: ToolInput) -> None:
        bench, pointer, in_air = self._bench, given.pointer, self._bench.seat.in_air
        reach, chosen = Reach(pointer, given.floor, in_air), self._chosen()
        drag: RoomDrag | None = None
        others = {key: place.position for key, (place, _) in self._in_sight.items()}
        self._gizmo.lit = None
        if chosen and reach.pick(np.array([chosen.place.position]), BEAD) is not None:
            self.has_pointer, bench.seat.hint = True, "Drag to carry it."
            drag = (
                FreeDrag(reach, chosen.place.position, in_air and chosen.turns)
                if pointer.pressed
                else None
            )
        elif chosen:
            drag = self._gizmo.point_at(given, chosen.place, True, chosen.turns, in_air)
            if self._gizmo.lit is not None:
                self.has_pointer = True
                bench.seat.hint = f"Drag to {'turn' if self._gizmo.lit < 3 else 'move'} it."
        if (
            not self.has_pointer
            and (index := reach.pick(np.array(list(others.values())).reshape(-1, 3), 2 * BEAD))
            is not None
        ):
            self._pointed, self.has_pointer = list(others)[index], True
            bench.seat.hint = "Press to choose this camera, and drag to carry it."
            if pointer.pressed:
                bench.clear()
                bench.choose_thing(self._pointed, CAMERA)
                chosen = self._of_thing(self._pointed, CAMERA)
                drag = FreeDrag(reach, others[self._pointed], in_air)
        if chosen and drag:
            self._moving = _Moving(drag, chosen.put, object())
            bench.seat.buzz(pointer.side, 0.4)

    def wires(self, floor: Placement) -> list[Wire]:
        bench, wires = self._bench, []
        self._find_cameras(floor)
        for key, (place, focal) in self._in_sight.items():
            tint = "playhead" if key == bench.director.live_camera else "cord"
            tint = "chosen" if key in (bench.camera, self._pointed) else tint
            wires += markers.pyramid(floor.carrying(place), things.view_of(focal), tint)
            wires.append(Wire(floor, np.array([place.position]), 0.3 * BEAD, tint))
        if chosen := self._chosen():
            eye: Vector = floor.inward(bench.seat.head.position)
            radius = min(BEAD, 0.008 * math.dist(eye, chosen.place.position))
            wires.append(Wire(floor, np.array([chosen.place.position]), radius, "chosen"))
            wires += self._gizmo.wires(
                floor, chosen.place, bench.seat.head, True, chosen.turns, bench.seat.in_air
            )
        return wires
