"""The default mapping: one hand steers and sets the pace, and the other sets weight and age."""

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED, Parameter
from vrcanvas.controls.space import Vector
from vrcanvas.editor.desk_hands import MouseDrag, past_the_middle
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait.parameters import AGE, HEAVINESS, PACE, STEER

TRAVEL = 0.4  # metres of a hand, or widths of a desk's view, for a control's whole range
STICK = 0.35  # of that range a second


class Reins:
    """While a control is held its value is live, and it is set as the hand lets go."""

    def __init__(self, workspace: Workspace, seat: Seat) -> None:
        self._workspace, self._seat, self._drag = workspace, seat, MouseDrag()
        self._places: dict[str, Vector] = {}
        self._held: dict[Parameter, float] = {}

    def _moves(self, given: ToolInput) -> dict[bool, tuple[float, float]]:
        """Right, and ahead or up, in shares of a range; by whether it is the main hand."""
        workspace, found, places = self._workspace, {}, {}
        main = "left" if self._seat.in_vr and workspace.value(LEFT_HANDED) else "right"
        back = space.about(space.UP, -space.yaw_of(given.head.forward))
        for side, pointer in given.pointers.items():
            hand, is_main = pointer.hand, side == main
            if not (self._seat.in_vr or hand.in_air):
                x, y = (
                    self._drag.follow(pointer, given.head, given.free)
                    if side == "right"
                    else (0, 0)
                )
                if self._drag.at and side == "right":
                    found[not pointer.gripping] = (x / TRAVEL, y / TRAVEL)
            elif pointer.gripping and hand.tracked:
                places[side] = hand.grip.position
                x, y, z = space.rotate(
                    back, space.subtract(places[side], self._places.get(side, places[side]))
                )
                found[is_main] = (x / TRAVEL, (y if is_main else z) / TRAVEL)
            elif any(stick := list(map(past_the_middle, hand.stick))):
                centre = stick[0] / 2 - self._held.get(STEER, 0.0) / 2
                found[is_main] = (
                    centre if is_main else stick[0] * STICK * given.seconds,
                    stick[1] * STICK * given.seconds,
                )
        self._places = places
        return found

    def handle_input(self, given: ToolInput) -> None:
        workspace, moves, before = self._workspace, self._moves(given), self._held
        self._held = {}
        for is_main, shares in moves.items():
            for parameter, share in zip(
                (STEER, PACE) if is_main else (HEAVINESS, AGE), shares, strict=True
            ):
                assert parameter.range
                low, high, _ = parameter.range
                value = before.get(parameter, workspace.value(parameter)) + share * (high - low)
                self._held[parameter] = workspace.live[parameter.address] = space.clamp(
                    value, low, high
                )
        self._let_go(
            {parameter: value for parameter, value in before.items() if parameter not in self._held}
        )

    def _let_go(self, values: dict[Parameter, float]) -> None:
        """Steering springs back to straight."""
        group = object()
        for parameter, value in values.items():
            assert parameter.range
            stepped = round(round(value / parameter.range[2]) * parameter.range[2], 6)
            self._workspace.set_value(parameter, 0.0 if parameter is STEER else stepped, group)

    def drop(self) -> None:
        held, self._held, self._places = self._held, {}, {}
        self._let_go(held)
