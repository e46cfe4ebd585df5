"""Picking and carrying points in the room, by a mouse's ray, a controller's ray, or its nib."""

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.act import Act
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

SPREAD = {False: 0.012, True: 0.022}  # radians that a ray may miss by, at a desk and in VR
TOUCH = 0.025  # metres in the room that a nib may miss by
PUSH = 1.03  # of a carried point's distance, for each notch


class Reach:
    """A hand in one frame of reference, such as a clip's."""

    def __init__(self, pointer: Pointer, frame: Placement, in_air: bool) -> None:
        self._pointer, self.frame, self._in_air = pointer, frame, in_air
        self.aim = frame.relative(pointer.hand.aim)._replace(scale=1.0)

    def misses(self, points: Array) -> tuple[Array, Array]:
        """How far along the ray each point lies, and how far off it."""
        towards = points - self.aim.position
        along = np.maximum(towards @ self.aim.forward, 0.0)
        aside = towards - along[:, None] * self.aim.forward
        return along, np.sqrt((aside * aside).sum(axis=1))

    def pick(self, points: Array, radius: float, clinging: int | None = None) -> int | None:
        """A shaking hand keeps the point that it is `clinging` to until it is clearly elsewhere."""
        if not len(points) or not self._pointer.hand.tracked:
            return None
        along, off = self.misses(points)
        near = max(radius, TOUCH / self.frame.scale if self._in_air else 0.0)
        errors = off / np.maximum(near, SPREAD[self._in_air] * along)
        errors -= 0.5 * (along < 2 * near) * (errors < 1)  # what is touched beats what lies behind
        if clinging is not None and clinging < len(points) and self._in_air:
            errors[clinging] *= 0.6
        best = int(errors.argmin())
        if errors[best] >= 1:
            return None
        self._pointer.reach = float(along[best]) * self.frame.scale
        return best


class Grip:
    """A point that keeps its place relative to a hand. Scrolling pushes it away."""

    def __init__(self, reach: Reach, point: Array) -> None:
        x, y, z = point.tolist()
        self._start: Vector = (x, y, z)
        self._held, self._size = reach.aim.inward(self._start), reach.frame.scale
        self.point, self.moved = point, False

    def follow(self, pointer: Pointer, reach: Reach, notches: float, in_air: bool) -> Array:
        if pointer.hand.tracked and (pointer.down or not in_air):
            self._held = space.scaled(self._held, PUSH**notches)
            self.point = np.array(reach.aim.outward(self._held))
            away = max(self._held[1], 0.0)
            pointer.reach = away * self._size
            shake = max(SPREAD[in_air] * away / 2, 0.004 / self._size)
            if np.linalg.norm(self.point - self._start) > shake:
                self.moved = True
        return self.point


def clip_frame(floor: Placement, stance: Stance, act: Act) -> Placement:
    """From a clip's own coordinates to the room, for a performer whose mark is `stance`."""
    x, y, heading = stance.then(act.origin)
    return floor.carrying(Placement((x, y, -act.centre[2]), space.about(space.UP, heading)))


def floor_spot(origin: Vector, direction: Vector) -> tuple[float, float] | None:
    if origin[2] <= 0 or direction[2] > -1e-3:
        return None
    return space.add(origin, direction, -origin[2] / direction[2])[:2]


def arrow(frame: Placement, points: Array, radius: float, tint: str, eye: Vector) -> list[Wire]:
    """A line with a head that faces an eye in the room."""
    x, y, z = points[-1].tolist()
    tip, barb = (x, y, z), 6 * radius
    far = np.flatnonzero(((points - points[-1]) ** 2).sum(axis=1) > barb * barb)
    x, y, z = points[far[-1] if len(far) else 0].tolist()
    back = space.unit(space.subtract((x, y, z), tip))
    aside = space.unit(space.cross(back, space.subtract(frame.inward(eye), tip)))
    left, right = (space.add(space.add(tip, back, barb), aside, s * barb) for s in (0.55, -0.55))
    head = np.array([left, tip, right])
    return [Wire(frame, points, radius, tint, True), Wire(frame, head, radius, tint, True)]
