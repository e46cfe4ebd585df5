"""Posing the character on the stage by its joints."""

import functools
from dataclasses import replace

from vrcanvas.controls.space import Placement
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import Grip, Reach, clip_frame
from vrcanvas.engine.act import Act
from vrcanvas.engine.figure import Figure, pose_of
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.operations.poses import (
    add_pose,
    drop_stage_pose,
    move_pose,
    set_pose,
)
from vrcanvas.instruments.canvas.records import FIGURES
from vrcanvas.instruments.canvas.tools import figures
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.motion import handles

BEAD = 0.016  # a handle's radius, as a share of the character's height
_handles = functools.lru_cache(maxsize=16)(handles.handles)


class Posing:
    """It edits the pose that is chosen on the canvas, or else one made from the frame showing."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self.wires: list[Wire] = []
        self._hover: int | None = None
        self._grab: tuple[int, Figure, handles.Handle, Grip] | None = None
        self._group = object()

    @property
    def busy(self) -> bool:
        return self._grab is not None

    @property
    def subject(self) -> int | None:
        focus, known = self._easel.focus, self._easel.document[FIGURES]
        if focus and focus.table == "figures":
            return focus.key
        return next((key for key, figure in known.items() if figure.on_stage), None)

    @property
    def backdrop(self) -> Playhead | None:
        """The moment of a motion whose place the pose takes."""
        figure = self._easel.document[FIGURES].get(self.subject or 0)
        if figure and figure.pin:
            act = self._easel.motions.played(figure.pin.curve)
            return Playhead(act, figure.pin.share * act.clip.duration)
        return self._easel.seat.playhead

    def pose(self) -> Act | None:
        if figure := self._easel.document[FIGURES].get(self.subject or 0):
            return figure.act
        playhead = self._easel.seat.playhead
        return pose_of(playhead.act, playhead.time) if playhead else None

    @property
    def preview(self) -> Playhead | None:
        figure, backdrop = self._easel.document[FIGURES].get(self.subject or 0), self.backdrop
        return Playhead(figure.act, shift=backdrop.stance) if figure and backdrop else None

    def cancel(self) -> None:
        if self._grab:
            self._easel.workspace.project.abandon(self._group)
        self._grab, self.wires = None, []

    def start_again(self) -> None:
        self._easel.attend(None)
        drop_stage_pose(self._easel.project)

    def put(self, at: tuple[float, ...]) -> None:
        """The pose goes to a place, or a copy does if it has one already."""
        project, key = self._easel.workspace.project, self.subject
        if pose := self.pose():
            if key and self._easel.document[FIGURES][key].on_stage:
                move_pose(project, key, at)
            else:
                add_pose(project, pose, at)
            self._easel.attend(None)

    def to_canvas(self) -> None:
        self.put(figures.free_point(self._easel))
        self._easel.workspace.tell("The pose is on the canvas.")

    def update(self, pointer: Pointer, floor: Placement, notches: float, free: bool) -> None:
        easel, pose, backdrop, self.wires = self._easel, self.pose(), self.backdrop, []
        mark = easel.document[PERFORMERS].get(easel.seat.performer or 0)
        if pose is None or backdrop is None or mark is None:
            self._grab = None
            return
        frame = clip_frame(floor, mark.then(backdrop.stance), pose)
        reach, offered = Reach(pointer, frame, easel.seat.in_air), _handles(pose.clip.skeleton)
        if self._grab:
            key, figure, handle, grip = self._grab
            target = grip.follow(pointer, reach, notches, easel.seat.in_air)
            if grip.moved:
                pose = replace(pose, clip=handles.pulled(figure.act.clip, handle, target[None]))
                set_pose(easel.project, key, pose, f"pose the {handle.name}", self._group)
                if not figure.on_stage:
                    easel.attend(Thing("figures", key))
            easel.seat.hint = f"Moving the {handle.name}. {easel.verbs.scroll} for depth."
            self._grab = self._grab if pointer.down else None
        points = pose.clip.points()[0, [handle.point for handle in offered]]
        radius = BEAD * max(pose.clip.skeleton.size, 0.3)
        if not self._grab:
            was, self._hover = self._hover, None
            if free and not pointer.on_panel:
                self._hover = reach.pick(points, 1.6 * radius, was)
                easel.say(f"{easel.verbs.drag} a bead to pose. Hands and feet pull their limbs.")
            if self._hover is not None:
                handle = offered[self._hover]
                easel.seat.hint = f"{easel.verbs.drag} to move the {handle.name}."
                if was != self._hover:
                    easel.seat.buzz(pointer.side, 0.15)
                if pointer.pressed:
                    key = self.subject or easel.project.new_id()
                    figure = easel.document[FIGURES].get(key, Figure(pose))
                    self._grab = (key, figure, handle, Grip(reach, points[self._hover]))
                    self._group, easel.transport.playing = object(), False
        if not easel.marks.preview:
            self.wires = [Wire(frame, points, radius, "handle")]
            if self._hover is not None:
                self.wires.append(Wire(frame, points[self._hover :][:1], 1.4 * radius, "chosen"))
