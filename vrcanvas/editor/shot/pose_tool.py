"""Posing in the room: choosing a joint, turning it, and pulling the body about."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import JOINT_LIMITS, TRAIL
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.reaching import Reach
from vrcanvas.editor.shot import gizmo, skeleton_art
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.gizmo import NO_TURN, Change3d, FreeDrag, Gizmo, RoomDrag
from vrcanvas.editor.shot.poses import PoseEdits
from vrcanvas.editor.shot.trail import PointTrail
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import Trait
from vrcanvas.engine.shots.key_layer import BODY
from vrcanvas.engine.shots.operations.keys import KeyAddress
from vrcanvas.engine.shots.performance import Performance
from vrcanvas.engine.shots.pose_keys import Poser
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion import full_body, joint_limits, slots
from vrcanvas.motion.full_body import BodyPull

FEET, FOREFEET = ("left foot", "right foot"), ("left hand", "right hand")
WITHIN_REACH = 0.15  # metres in the room, from a controller to what it turns as it carries it
GIZMO_MIDDLE = 0.3  # of its rings' radius
BASE = 0.22  # the radius of the ring under them, as a share of their size
_CIRCLE = np.array([(np.cos(angle), np.sin(angle), 0.0) for angle in np.linspace(0, 2 * np.pi, 33)])
Values = dict[Trait, float]


class _Posing(NamedTuple):
    """A drag that is under way."""

    drag: RoomDrag
    values_for: Callable[[Change3d], Values]  # given the change as it is seen from their mark
    before: Values
    touched: Values  # what each channel that it has changed was before
    group: object


def name_of_point(rig: Rig, point: int) -> str:
    """A tip goes by its joint's."""
    parents, names = rig.act.clip.skeleton.point_parents, limbs.joint_names(rig)
    return names[point if point < len(names) else int(parents[point])]


def _carrying(poser: Poser, change: Change3d) -> Values:
    return poser.with_body(*change)


class PoseTool:
    """Shows the chosen performer's skeleton. Whatever is done to it is keyed at the playhead."""

    def __init__(self, bench: Bench, poses: PoseEdits) -> None:
        self._bench, self._poses, self._gizmo, self._trail = bench, poses, Gizmo(), PointTrail()
        self._pins: dict[Rig, set[str]] = {}
        self._posing: _Posing | None = None
        self._pointed: int | None = None
        self._point: int | None = None  # that was last pressed, which may be the tip of its joint
        self._beads: dict[float, Vector] = {}
        self.has_pointer = False

    @property
    def busy(self) -> bool:
        return self._posing is not None

    def pins(self, rig: Rig) -> set[str]:
        """The handles that hold still while another is pulled. At first they are the feet."""
        anatomy, handles = rig.act.clip.skeleton.anatomy, skeleton_art.diagram_of(rig).handles
        standing = (*FEET, *FOREFEET) if anatomy and anatomy.on_all_fours else FEET
        return self._pins.setdefault(rig, {name for name in standing if name in handles})

    def chosen_point(self, rig: Rig) -> int | None:
        count = len(rig.act.clip.skeleton.point_parents)
        if (
            self._point is not None
            and self._point < count
            and name_of_point(rig, self._point) == self._bench.part
        ):
            return self._point
        return limbs.joints_by_name(rig).get(self._bench.part)

    def handle_of(self, rig: Rig, point: int | None) -> str | None:
        return next(
            (name for name, at in skeleton_art.diagram_of(rig).handles.items() if at == point), None
        )

    def cancel(self) -> None:
        if self._posing:
            self._bench.project.abandon(self._posing.group)
        self._posing = None

    def _pose(self) -> Array:
        return self._bench.director.instant.posed(self._bench.seat.performer or 0)[0]

    def _gizmo_place(
        self, performance: Performance, points: Array
    ) -> tuple[Placement, bool] | None:
        """On the stage, and whether it has arrows as well as rings."""
        rig = performance.rig
        to_stage = performance.to_stage
        point = self.chosen_point(performance.rig)
        if self._bench.part == BODY:
            return to_stage.carrying(Placement(self._hips(rig, points))), True
        if point is None:
            return None
        joint = limbs.joints_by_name(rig)[name_of_point(rig, point)]
        turned = rig.doll.turned(limbs.world_of(rig, self._pose()), joint)
        place = Placement(tuple(points[point].tolist()), turned)
        return to_stage.carrying(place), self.handle_of(rig, point) is not None

    def _hips(self, rig: Rig, points: Array) -> Vector:
        x, y, z = points[limbs.joints_by_name(rig).get(limbs.HIPS, 0)].tolist()
        return x, y, z

    def _base(self, rig: Rig, points: Array) -> Array:
        """The ring on the floor by which all of them is moved."""
        return _CIRCLE * BASE * skeleton_art.diagram_of(rig).size + (
            *self._hips(rig, points)[:2],
            0.0,
        )

    def handle_input(self, given: ToolInput) -> None:
        performance, was, self._pointed = self._poses.performance, self._pointed, None
        self.has_pointer = self.busy
        if performance is None:
            self._posing = None
        elif self._posing:
            self._follow(given, self._posing, performance.to_stage)
        elif given.free and given.pointer.hand.tracked and not given.pointer.on_panel:
            self._point_at(given, performance, was)
        else:
            self._gizmo.lit = None

    def _follow(self, given: ToolInput, posing: _Posing, to_stage: Placement) -> None:
        move, turn = posing.drag.follow(given, self._bench.seat.in_air)
        back = space.inverse(to_stage.rotation)
        self._bench.seat.hint = "Let go to keep this pose. Escape gives it up."
        if posing.drag.has_moved:
            own_move = space.scaled(space.rotate(back, move), 1 / to_stage.scale)
            own_turn = (
                NO_TURN
                if turn == NO_TURN
                else space.multiply(back, space.multiply(turn, to_stage.rotation))
            )
            values = posing.values_for(Change3d(own_move, own_turn))
            posing.touched.update({trait: posing.before.get(trait, 0.0) for trait in values})
            if posing.touched:
                self._poses.key(posing.touched | values, posing.group)
        if not given.pointer.down:
            self._posing = None

    def _point_at(self, given: ToolInput, performance: Performance, was: int | None) -> None:
        bench, rig, pointer = self._bench, performance.rig, given.pointer
        diagram = skeleton_art.diagram_of(rig)
        points = skeleton_art.points_of(rig, self._pose())
        in_air = bench.seat.in_air
        reach = Reach(pointer, given.floor.carrying(performance.to_stage), in_air)
        handles = list(diagram.handles.values())
        choices = [*handles, *(joint for joint in diagram.joints.tolist() if joint not in handles)]
        picked = reach.pick(
            points[choices],
            skeleton_art.JOINT * diagram.size,
            choices.index(was) if was in choices else None,
        )
        is_on_it = False
        if picked is not None:  # the rings cross the middle of the gizmo, which is the joint's
            (far,), (off,) = reach.misses(points[choices[picked]][None])
            middle = GIZMO_MIDDLE * gizmo.SIZE[in_air] * far
            is_chosen = choices[picked] == self.chosen_point(rig)
            is_on_it = off < max(1.2 * skeleton_art.JOINT * diagram.size, middle * is_chosen)
        self._gizmo.lit = None
        if not is_on_it and (shown := self._gizmo_place(performance, points)):
            if drag := self._gizmo.point_at(given, shown[0], shown[1], True, in_air):
                self._begin(drag, self.chosen_point(rig), is_pull=(self._gizmo.lit or 0) >= 3)
            if self._gizmo.lit is not None:
                self.has_pointer = True
                bench.seat.hint = (
                    f"Drag to {'turn' if self._gizmo.lit < 3 else 'pull'} it. The change is keyed."
                )
                return
        if picked is not None:
            self.has_pointer, self._pointed = True, choices[picked]
            self._point_at_joint(
                given, performance, points, choices[picked], is_new=self._pointed != was
            )
        elif (
            bead := reach.pick(
                np.array(list(self._beads.values())).reshape(-1, 3),
                skeleton_art.JOINT * diagram.size,
            )
        ) is not None:
            self.has_pointer = True
            bench.seat.hint = "Press to go to this key, or drag it to change it."
            if pointer.pressed:
                self._take_bead(given, performance, *list(self._beads.items())[bead])
        elif reach.pick(self._base(rig, points), 0.1 * BASE * diagram.size) is not None:
            self.has_pointer, bench.seat.hint = True, "Press to move and turn the whole body."
            bench.part = BODY if pointer.pressed else bench.part

    def _point_at_joint(
        self, given: ToolInput, performance: Performance, points: Array, point: int, is_new: bool
    ) -> None:
        bench, rig, pointer = self._bench, performance.rig, given.pointer
        handle, in_air = self.handle_of(rig, point), bench.seat.in_air
        doing = (
            "drag to pull it"
            if handle
            else "turn your hand as you hold it"
            if in_air
            else "turn it by its rings"
        )
        name = handle or name_of_point(rig, point)
        bench.seat.hint = f"{name[:1].upper()}{name[1:]}: press to choose it, and {doing}."
        if is_new:
            bench.seat.buzz(pointer.side, 0.1)
        if not pointer.pressed:
            return
        bench.clear()
        bench.part, self._point = name_of_point(rig, point), point
        is_in_hand = in_air and (pointer.reach or 0.0) < WITHIN_REACH
        if handle or in_air:
            place = performance.to_stage.outward(points[point].tolist())
            drag = FreeDrag(
                Reach(pointer, given.floor, in_air), place, turns=is_in_hand or not handle
            )
            self._begin(drag, point, is_pull=bool(handle))

    def _take_bead(
        self, given: ToolInput, performance: Performance, time: float, place: Vector
    ) -> None:
        bench, point = self._bench, self.chosen_point(performance.rig)
        bench.clear()
        bench.stop_at(time)
        channels = bench.mixer.curves(self._poses.lane or 0).channels.items()
        bench.keys = {
            KeyAddress(n, key.time)
            for n, channel in channels
            for key in channel.keys
            if key.time == time
        }
        if self.handle_of(performance.rig, point):
            reach = Reach(given.pointer, given.floor, bench.seat.in_air)
            self._begin(
                FreeDrag(reach, performance.to_stage.outward(place), False), point, is_pull=True
            )

    def _begin(self, drag: RoomDrag, point: int | None, is_pull: bool) -> None:
        poser, bench = self._poses.poser(), self._bench
        values_for: Callable[[Change3d], Values] = partial(_carrying, poser)
        if bench.part != BODY and point is not None:
            values_for = (self._pulling if is_pull else self._turning)(poser, point)
        self._posing = _Posing(drag, values_for, poser.values, {}, object())
        bench.seat.buzz(bench.seat.pointer.side, 0.4)

    def _pulling(self, poser: Poser, point: int) -> Callable[[Change3d], Values]:
        rig, is_limited = poser.rig, self._bench.workspace.value(JOINT_LIMITS)
        pose = slots.unpack(rig.act.clip, poser.pose[None])
        start = limbs.point_in(rig, limbs.world_of(rig, poser.pose), point)
        handles = skeleton_art.diagram_of(rig).handles
        pins = [handles[name] for name in sorted(self.pins(rig)) if handles[name] != point]

        def values_for(change: Change3d) -> Values:
            can_turn = change.turn != NO_TURN and point < len(rig.doll.pose)
            turn = np.array(space.multiply(change.turn, start.rotation)) if can_turn else None
            pull = BodyPull(point, np.add(start.position, change.move), turn)
            return poser.with_pose(slots.pack(full_body.pulled(pose, pull, pins, is_limited))[0])

        return values_for

    def _turning(self, poser: Poser, point: int) -> Callable[[Change3d], Values]:
        rig, is_limited = poser.rig, self._bench.workspace.value(JOINT_LIMITS)
        joint = limbs.joints_by_name(rig)[name_of_point(rig, point)]
        before = slots.unpack(rig.act.clip, poser.pose[None])

        def values_for(change: Change3d) -> Values:
            pose = poser.pose.copy()
            limbs.turn_in_world(rig, pose, joint, change.turn)
            turned = slots.unpack(rig.act.clip, pose[None])
            turned = joint_limits.within_limits(turned, joint, before) if is_limited else turned
            return poser.with_joint(joint, turned.rotations[0, joint].tolist())

        return values_for

    def wires(self, floor: Placement) -> list[Wire]:
        """Once the frame has posed them."""
        bench, performance, self._beads = self._bench, self._poses.performance, {}
        if performance is None:
            return []
        rig, frame = performance.rig, floor.carrying(performance.to_stage)
        points = skeleton_art.points_of(rig, self._pose())
        point = self.chosen_point(rig)
        size = skeleton_art.diagram_of(rig).size
        wires = [
            Wire(
                frame,
                self._base(rig, points),
                skeleton_art.BONE * size,
                "chosen" if bench.part == BODY else "centre",
                True,
            )
        ]
        if point is not None and bench.workspace.value(TRAIL):
            wires += self._trail_wires(performance, frame, point)
        wires += skeleton_art.wires(rig, points, frame, self.pins(rig), (point, self._pointed))
        is_carried = self._posing and isinstance(self._posing.drag, FreeDrag)
        if not is_carried and (shown := self._gizmo_place(performance, points)):
            wires += self._gizmo.wires(
                floor, shown[0], bench.seat.head, shown[1], True, bench.seat.in_air
            )
        return wires

    def _trail_wires(self, performance: Performance, frame: Placement, point: int) -> list[Wire]:
        bench = self._bench
        radius = skeleton_art.BONE * skeleton_art.diagram_of(performance.rig).size
        times = bench.mixer.curves(self._poses.lane or 0).times
        line, self._beads = self._trail.follow(
            performance, point, bench.now, bench.mixer.fps, times
        )
        chosen = {time for _, time in bench.keys}
        wires = [Wire(frame, line, 0.6 * radius, "past", True)]
        for time, place in self._beads.items():
            wires.append(
                Wire(
                    frame, np.array([place]), 2.6 * radius, "chosen" if time in chosen else "handle"
                )
            )
        return wires
