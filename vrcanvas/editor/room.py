"""Where the canvas and the stage are in a headset, and how hands carry them about."""

import math
from typing import Any

from vrcanvas.controls import space
from vrcanvas.controls.parameters import SEATED
from vrcanvas.controls.space import UP, Placement, Vector
from vrcanvas.editor.desk import facing_board
from vrcanvas.editor.pointer import STICK_PUSH, Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.workspace import Workspace

SCALES = {"board": (0.5, 3.0), "stage": (0.04, 2.0)}
TABLETOP = 0.12
SUMMON = 1.0  # seconds
STAGE_TURN = math.radians(-35)  # to the right of where the user faces
SPACE_TURN = math.radians(-62)
BOARD_TURN = math.radians(22)


def _around(yaw: float, distance: float, height: float) -> Vector:
    return -distance * math.sin(yaw), distance * math.cos(yaw), height


class Room:
    """Places the board and the stage round a headset's wearer, who can carry them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._head = Placement((0.0, 0.0, 1.6))
        self._anchor = Placement()  # on the floor under the head, facing its way, when last centred
        self._centred, self._pulled_at = False, 0.0
        self._seated = workspace.value(SEATED)
        self.places: dict[str, Placement] = {}
        self.held: str | None = None
        self._holders: list[Pointer] = []
        self._began: tuple[Placement, list[Placement]] = (Placement(), [])
        self._arrange()

    def _arrange(self) -> None:
        # Seated, the board is higher and steeper, to clear a lap or a desk.
        drop = math.radians(12 if self._seated else 25)
        eyes = self._head.position[2]
        centre = _around(BOARD_TURN, 0.62 * math.cos(drop), eyes - 0.62 * math.sin(drop))
        self.places["board"] = self._anchor.carrying(facing_board(centre, BOARD_TURN, drop))
        self._put_stage(_around(STAGE_TURN, 4.2, 0.0), 1.0)
        # Poses hang within reach of the hand, to the right and below the line to the stage.
        beside = Placement(_around(SPACE_TURN, 0.52, eyes - 0.36), space.about(UP, SPACE_TURN))
        self.space = self._anchor.carrying(beside)

    def _put_stage(self, position: Vector, scale: float) -> None:
        place = Placement(position, space.about(UP, STAGE_TURN), scale)
        self.places["stage"] = self._anchor.carrying(place)

    def recentre(self) -> None:
        """Put the canvas and the stage back in front of the user."""
        x, y, _ = self._head.position
        self._anchor = Placement((x, y, 0.0), space.about(UP, space.yaw_of(self._head.forward)))
        self._arrange()
        self._workspace.project.set_state("room", None)

    def size_stage(self, tabletop: bool) -> None:
        table = _around(STAGE_TURN - 0.2, 0.75, self._head.position[2] - 0.5)
        self._put_stage(*((table, TABLETOP) if tabletop else (_around(STAGE_TURN, 4.2, 0.0), 1.0)))
        self._save()

    def restore(self) -> None:
        """Put them where this project had them, relative to the user."""
        saved: Any = self._workspace.document.state.get("room")
        self.recentre()
        for name, (x, y, z, *turn, scale) in (saved or {}).items():
            height = z + self._head.position[2] if name == "board" else z
            place = Placement((x, y, height), space.normalised(*turn), scale)
            self.places[name] = self._anchor.carrying(place)
        self._workspace.project.set_state("room", saved)

    def _save(self) -> None:
        saved = {}
        for name, place in self.places.items():
            (x, y, z), turn, scale = self._anchor.relative(place)
            saved[name] = [x, y, z - self._head.position[2] if name == "board" else z, *turn, scale]
        self._workspace.project.set_state("room", saved)

    def see(self, head: Placement | None) -> None:
        if head is None:
            return
        self._head = head
        if not self._centred:
            self._centred = True
            self.restore()
        if self._seated != self._workspace.value(SEATED):
            self._seated = not self._seated
            self.recentre()

    def summon(self, seat: Seat) -> bool:
        """Both sticks pulled back recentre the room, even when the board is out of reach."""
        time, pointers = self._workspace.time, seat.pointers.values()
        if self.held or not all(pointer.hand.stick[1] < -STICK_PUSH for pointer in pointers):
            self._pulled_at = time
            return False
        seat.hint = "Keep both sticks back to bring everything in front of you."
        if time - self._pulled_at > SUMMON:
            self._pulled_at = math.inf
            self.recentre()
        return True

    def carry(self, seat: Seat, pointers: list[Pointer]) -> None:
        """A grip takes the canvas if it points at it, and otherwise the stage."""
        holders = [
            pointer
            for pointer in pointers
            if pointer.hand.tracked and pointer.gripping
            if pointer.gripped or pointer in self._holders
        ]
        if holders != self._holders:
            if not holders:
                self.held = None
                self._save()
            else:
                on_board = any(pointer.on_panel for pointer in holders)
                self.held = self.held or ("board" if on_board else "stage")
                self._began = (self.places[self.held], [pointer.hand.grip for pointer in holders])
                for pointer in holders:
                    seat.buzz(pointer.side, 0.4)
            self._holders = holders
        if self.held:
            grips = [pointer.hand.grip for pointer in holders]
            self.places[self.held] = self._carried(self.held, grips)
            what = "canvas" if self.held == "board" else "stage"
            two = f"Spread your hands to resize the {what}, and steer to turn it."
            one = f"Move the {what}. Grip with the other hand too, to turn and resize it."
            seat.hint = two if len(holders) == 2 else one

    def _carried(self, name: str, hands: list[Placement]) -> Placement:
        start, began = self._began
        if len(hands) == 1 and name == "board":
            return hands[0].carrying(began[0].relative(start))
        if len(hands) == 1:
            shift = space.subtract(hands[0].position, began[0].position)
            return _on_floor(start._replace(position=space.add(start.position, shift)))

        was, now = (space.subtract(b.position, a.position) for a, b in (began, hands))
        ratio = max(math.hypot(*now), 0.02) / max(math.hypot(*was), 0.02)
        scale = space.clamp(start.scale * ratio, *SCALES[name])
        turn = space.between(was, now)
        if name == "stage":  # a floor stays level
            turn = space.about(UP, space.yaw_of(now) - space.yaw_of(was))
        middle = Placement(space.add(began[0].position, was, 0.5))
        moved = Placement(space.add(hands[0].position, now, 0.5), turn, scale / start.scale)
        place = moved.carrying(middle.relative(start))
        return _on_floor(place) if name == "stage" else place


def _on_floor(stage: Placement) -> Placement:
    """A stage never sinks below the real floor, and settles on it when close."""
    x, y, z = stage.position
    return stage._replace(position=(x, y, z if z > 0.04 else 0.0))
