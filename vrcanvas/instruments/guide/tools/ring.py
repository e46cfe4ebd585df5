"""The next actions as small figures round the hand. Pointing previews one; a touch plays it."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.framings import Alcove
from vrcanvas.editor.reaching import Reach
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.overlay import Caption, Double
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.recipe import BODY

# Metres from the hand, and its radius. From there it fits between the panels beside the stage.
AHEAD, RADIUS = 0.32, 0.15
INNER, OUTER = 6, 12
BUBBLE, TETHER = 0.245, 1.45  # in radii: a figure's, and how far the hand goes before it follows


def _spots(count: int) -> list[tuple[float, float, float]]:
    """In the ring's own frame, whose Y is away from the user."""
    inner = 0 if count <= OUTER else count - OUTER
    return [
        (radius * math.sin(math.tau * i / seats), 0.0, radius * math.cos(math.tau * i / seats))
        for seats, radius in ((count - inner, 1.0 if count > INNER else 0.6), (inner, 0.51))
        for i in range(seats)
    ]


class ActionRing:
    """A menu that shows the possible next actions as a ring of small figures."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        # What it shows, as of the last `handle_input`.
        self.wires: list[Wire] = []
        self.doubles: list[Double] = []
        self.captions: list[Caption] = []
        self.frame: Placement | None = None
        self.actions: list[int] = []
        self.hover: int | None = None  # an index into those
        self._touching = False
        self._of: Guided | None = None

    def _met_by(self, aim: Placement) -> tuple[float, float] | None:
        """Where a ray from near by crosses its plane, in radii from its middle."""
        if (frame := self.frame) is None:
            return None
        (x, y, z), (dx, dy, dz) = (local_aim := frame.relative(aim)).position, local_aim.forward
        if dy > 0.2 and -1.6 * AHEAD < y * frame.scale < 0.1:
            return x - y * dx / dy, z - y * dz / dy
        return None

    def is_aimed_at(self, hand: Hand) -> bool:
        """By the hand that it hangs at, which then does not point at a panel behind it."""
        spot = self._met_by(hand.aim) if self._seat.in_air else None
        return spot is not None and math.hypot(*spot) < 1 + BUBBLE

    def _hang(self, given: ToolInput, in_air: bool, alcove: Alcove) -> Placement:
        aim = given.pointer.hand.aim
        if not in_air:  # round a mouse, it would hide the character
            centre = given.stage.outward(space.add(alcove.foot, space.UP, alcove.radius))
            radius = given.stage.scale * alcove.radius / (1 + BUBBLE)
            return Placement(centre, given.head.rotation, radius)
        if (frame := self.frame) and (spot := self._met_by(aim)):
            x, z = spot
            beyond = max(1 - TETHER / max(math.hypot(x, z), 1e-9), 0.0)
            return frame._replace(position=frame.outward((x * beyond, 0.0, z * beyond)))
        centre = space.add(aim.position, aim.forward, AHEAD)
        return Placement(centre, space.looking(aim.forward), RADIUS)

    def handle_input(self, given: ToolInput, guided: Guided, alcove: Alcove) -> int | None:
        """Returns the action that has just been chosen. For a mouse it hangs in the `alcove`."""
        pointer, self.wires, self.doubles, self.captions = given.pointer, [], [], []
        away = not given.free or pointer.on_panel or not pointer.hand.tracked
        if away and self._seat.in_air:
            self.frame = self.hover = None
            return None
        self.frame = frame = self._hang(given, self._seat.in_air, alcove)
        if self.hover is None or guided is not self._of:  # they hold still under the hand
            self.actions, self._of = guided.ensemble.voices[BODY].next[: INNER + OUTER], guided
        spots, was = np.array(_spots(len(self.actions))), self.hover
        self.hover = (
            None if away else Reach(pointer, frame, self._seat.in_air).pick(spots, BUBBLE, was)
        )
        if self.hover != was:
            self._seat.buzz(pointer.side, 0.15)
        self.wires.append(Wire(frame, spots, BUBBLE, "bubble"))
        self._draw(guided, frame, spots.tolist())
        if self.hover is None:
            self._touching = False
            return None
        apart = math.dist(frame.inward(pointer.tip), spots[self.hover]) / BUBBLE
        was_touching = self._touching
        self._touching = self._seat.in_air and apart < (1.4 if was_touching else 0.8)
        touched = self._touching and not was_touching and pointer.hand.fingers is None
        return self.actions[self.hover] if pointer.pressed or touched else None

    def _draw(self, guided: Guided, frame: Placement, spots: list[list[float]]) -> None:
        repertoire, act = guided.fitted[BODY]
        scale = 1.55 * BUBBLE / max(guided.skeleton.size, 1e-3)
        for index, (action, (x, _, z)) in enumerate(zip(self.actions, spots, strict=True)):
            at, named = int(repertoire.telling[action]), repertoire.graph.actions[action]
            # It faces as it did when it began, and stands where it is now.
            stance = act.clip.stance(at)._replace(heading=act.clip.stance(named.first).heading)
            showing = Showing(act, at / act.clip.fps, stance.inverse())
            place = Placement((x, 0.0, z - 0.8 * BUBBLE), space.about(space.UP, 0.6), scale)
            self.doubles.append(Double(showing, frame.carrying(place)))
            if index == self.hover:
                self.wires.append(Wire(frame, np.array([[x, 0, z]]), 1.1 * BUBBLE, "halo"))
                self.captions.append(Caption(named.name, frame.outward((x, 0.0, z - 1.3 * BUBBLE))))
