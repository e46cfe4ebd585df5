"""Where a drill's puppet and its ghost stand, and the marks round them."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.drills import wording
from vrcanvas.editor.drills.attempt import Attempt, DrillPhase
from vrcanvas.editor.drills.drill import DrillFrame
from vrcanvas.engine import bounds
from vrcanvas.engine.bounds import Bounds
from vrcanvas.engine.overlay import Caption
from vrcanvas.engine.wires import Wire
from vrcanvas.motion import slots

RING, LINE, MARK = 0.45, 0.008, 0.06  # radii, in metres
NAME = (0.0, -0.7, 0.0)  # where a figure's is, from its feet
PULSE = 0.35  # of a beat, for which the ghost's ring swells
_ANGLES = np.linspace(0, math.tau, 49) - math.pi / 2
_CIRCLE = RING * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(len(_ANGLES))])
_GRADES = {"good": "best", "fair": "chosen", "poor": "playhead"}


class DrillStaging:
    """Stands the two side by side, square to a user who looks along `yaw` on the stage."""

    def __init__(self, attempt: Attempt, yaw: float) -> None:
        self.attempt, shown = attempt, attempt.shown
        left, right, self._top = shown.room
        middle = (left - right) / 2
        self._view = Placement(rotation=space.about(space.UP, yaw))
        spots = (middle - shown.apart / 2, middle + shown.apart / 2)
        self._own, self._ghost = (
            self._view.carrying(space.standing(x, 0.0, shown.heading)) for x in spots
        )
        reach = (shown.apart + left + right) / 2
        corners = [(x, y, z) for x in (-reach, reach) for y, z in ((-0.7, 0.0), (0.3, self._top))]
        self.box: Bounds = bounds.around(map(self._view.outward, corners))

    def places(self, stage: Placement) -> tuple[Placement, Placement]:
        """From where the user's puppet stands to the room, and from where the ghost does."""
        return stage.carrying(self._own), stage.carrying(self._ghost)

    def _under(self, frame: DrillFrame, place: Placement) -> Placement:
        """On the floor under a figure, and square to the user."""
        shown, ease = self.attempt.shown, self.attempt.rig.doll.pose
        x, y, _ = (shown.scale * (frame.pose[0] - ease[0])[slots.PLACE]).tolist()
        return place.carrying(space.standing(x, y, -shown.heading))

    def wires(self, stage: Placement) -> list[Wire]:
        """The ghost's ring beats time. The user's fills as they near it, and a stray limb glows."""
        attempt, (own, ghost) = self.attempt, self.places(stage)
        swell = max(1 - attempt.beats % 1 / PULSE, 0.0)
        wires = attempt.practice.wires(attempt.own, attempt.ghost, own, ghost)
        under, under_ghost = self._under(attempt.own, own), self._under(attempt.ghost, ghost)
        wires.append(Wire(under_ghost, _CIRCLE, LINE * (1 + 2.5 * swell), "ghost", True))
        wires.append(Wire(under, _CIRCLE, LINE, "glass", True))
        if attempt.phase is DrillPhase.PLAYING:
            nearness, worst = attempt.meter.nearness, attempt.meter.worst
            arc = _CIRCLE[: 2 + round(nearness * (len(_CIRCLE) - 2))]
            wires.append(Wire(under, arc, 2.5 * LINE, _GRADES[wording.grade(nearness)], True))
            wires += self._limb(worst.part, own) if worst else []
        return wires

    def _limb(self, part: str, place: Placement) -> list[Wire]:
        attempt, doll = self.attempt, self.attempt.rig.doll
        if part not in doll.targets:
            return []
        joint = doll.targets[part][0][0]
        limb, world = doll.limb(joint), slots.in_world(doll.clip.skeleton.parents, attempt.own.pose)
        ends = (end for end in (limb[:3] if limb else ()) if joint < end < len(world))
        points = world[[joint, next(ends, joint)], slots.PLACE] * attempt.shown.scale
        return [Wire(place, points, MARK, "astray", True)]

    def captions(self, stage: Placement) -> list[Caption]:
        attempt, (own, ghost) = self.attempt, self.places(stage)
        own, ghost = self._under(attempt.own, own), self._under(attempt.ghost, ghost)
        found = [Caption("You", own.outward(NAME)), Caption("The ghost", ghost.outward(NAME))]
        if words := wording.caption(attempt):
            found.append(Caption(words, own.outward((0.0, 0.0, self._top - 0.1))))
        return found
