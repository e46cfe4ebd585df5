"""Where the panels and the stage are in a headset, and how hands carry them about."""

import math
from collections.abc import Iterable
from typing import Any

from vrcanvas.controls import space
from vrcanvas.controls.parameters import SEATED
from vrcanvas.controls.space import UP, Placement, Vector
from vrcanvas.editor import floating_places, sights
from vrcanvas.editor.arrangement import BOARD, HAND_MENU, KEYBOARD, PAGE
from vrcanvas.editor.floating_places import STAGE_TURN, PanelSize, around
from vrcanvas.editor.pointer import STICK_PUSH, STICK_REST, Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.sights import PanelSight
from vrcanvas.engine.workspace import Workspace

STAGE = "stage"
STAGE_SCALES, PANEL_SCALES = (0.04, 2.0), (0.5, 12.0)
TABLETOP = 0.12
SUMMON = 1.0  # seconds
SPACE_TURN = math.radians(-38)
PUSH = 1.5  # a carried panel's distance grows by this share in a second, at full stick
_ATTACHED = (KEYBOARD, HAND_MENU)  # these go with something else, and cannot be carried


class Room:
    """Places the panels and the stage round a headset's wearer, who can carry them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._head = Placement((0.0, 0.0, 1.6))
        self._anchor = Placement()  # on the floor under the head, facing its way, when last centred
        self._centred, self._pulled_at = False, 0.0
        self._seated = workspace.value(SEATED)
        self.places: dict[str, Placement] = {}  # of the stage, and of panels by their names
        self.sizes: dict[str, PanelSize] = {}  # of the panels that have been resized
        self.held: str | None = None
        self._dragged: Placement | None = None  # a panel, as seen from the ray that holds it
        self._is_dragging = False
        self._holders: list[Pointer] = []
        self._began: tuple[Placement, list[Placement]] = (Placement(), [])
        self._arrange()

    def _arrange(self) -> None:
        eyes = self._head.position[2]
        usual = floating_places.in_a_headset(eyes, self._seated)
        self.places.clear()
        self.places |= {name: self._anchor.carrying(place) for name, place in usual.items()}
        self.places[PAGE] = self.places[BOARD]
        self._put_stage(around(STAGE_TURN, 4.2, 0.0), 1.0)
        # Poses hang within reach of the hand, below the line to the stage.
        beside = Placement(around(SPACE_TURN, 0.46, eyes - 0.4), space.about(UP, SPACE_TURN))
        self.space = self._anchor.carrying(beside)

    def _put_stage(self, position: Vector, scale: float) -> None:
        place = Placement(position, space.about(UP, STAGE_TURN), scale)
        self.places[STAGE] = self._anchor.carrying(place)

    def recentre(self) -> None:
        """Put the panels and the stage back in front of the user."""
        x, y, _ = self._head.position
        self._anchor = Placement((x, y, 0.0), space.about(UP, space.yaw_of(self._head.forward)))
        self._arrange()
        self._workspace.project.set_state("room", None)

    def size_stage(self, tabletop: bool) -> None:
        table = around(STAGE_TURN - 0.2, 0.75, self._head.position[2] - 0.5)
        self._put_stage(*((table, TABLETOP) if tabletop else (around(STAGE_TURN, 4.2, 0.0), 1.0)))
        self._save()

    def restore(self) -> None:
        """Put them where this project had them, relative to the user."""
        state: Any = self._workspace.document.state
        saved, sizes = state.get("room") or {}, state.get("panel_sizes") or ()
        self.recentre()
        usual_board = self.places[BOARD]
        for name, (x, y, z, *turn, scale) in saved.items():
            height = z if name == STAGE else z + self._head.position[2]
            place = Placement((x, y, height), space.normalised(*turn), scale)
            self.places[name] = self._anchor.carrying(place)
        for name in floating_places.WITH_THE_BOARD:
            if BOARD in saved and name not in saved:
                usual = usual_board.relative(self.places[name])
                self.places[name] = self.places[BOARD].carrying(usual)
        self.sizes = {name: (width, height) for name, width, height in sizes}
        self._workspace.project.set_state("room", saved or None)

    def _save(self) -> None:
        saved = {}
        for name, place in self.places.items():
            (x, y, z), turn, scale = self._anchor.relative(place)
            saved[name] = [x, y, z if name == STAGE else z - self._head.position[2], *turn, scale]
        del saved[PAGE]
        self._workspace.project.set_state("room", saved)

    def resize(self, name: str, size: PanelSize | None) -> None:
        """With None, it has its usual size."""
        self.sizes.pop(name, None)
        if size:
            self.sizes[name] = size
        sizes = [[name, *size] for name, size in self.sizes.items()]
        self._workspace.project.set_state("panel_sizes", sizes or None)

    def _sight_of(self, name: str) -> PanelSight:
        return sights.of(self._head.position, self.places[name], self._size_of(name))

    def _size_of(self, name: str) -> PanelSize:
        return self.sizes.get(name, floating_places.SIZES[name])

    def _sights_beside(self, name: str, showing: Iterable[str]) -> list[PanelSight]:
        return [self._sight_of(each) for each in showing if each != name and each in self.places]

    def is_in_sight(self, name: str, showing: Iterable[str] = ()) -> bool:
        """Whether a panel is about where the user looks, near enough to read, and not covered."""
        if name not in self.places:
            return False
        sight = self._sight_of(name)
        is_legible = sight.distance < 2 * self.places[name].scale
        is_covered = any(other.covers(sight) for other in self._sights_beside(name, showing))
        return is_legible and not is_covered and sight.is_ahead_of(self._head)

    def call(self, name: str, showing: Iterable[str] = ()) -> None:
        """Bring a panel into the user's sight, as clear as it can be of those `showing`."""
        if not self.is_in_sight(name, showing):
            others = self._sights_beside(name, showing)
            self.places[name] = sights.clear_place(self._head, self._size_of(name), others)
            self._save()

    def drag(self, name: str | None, pointer: Pointer, seconds: float) -> None:
        """A panel goes with the ray that holds its title. With None, it has been let go."""
        if name is None:
            if self._is_dragging:
                self._dragged, self._is_dragging = None, False
                self._save()
            return
        self._is_dragging = True
        self._dragged = self._dragged or pointer.hand.aim.relative(self.places[name])
        if pointer.hand.tracked:
            moved = pointer.hand.aim.carrying(self._dragged)
            way = space.subtract(moved.position, self._head.position)
            facing = space.multiply(space.looking(way), space.about(space.RIGHT, math.pi / 2))
            self.places[name] = moved._replace(rotation=facing)
            if abs(pointer.hand.stick[1]) > STICK_REST:
                self._push(name, pointer.hand.stick[1] * seconds)
                self._dragged = None  # it is taken afresh, where it now is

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
        """Both sticks pulled back recentre the room, even when the panels are out of reach."""
        time, pointers = self._workspace.time, seat.pointers.values()
        if self.held or not all(pointer.hand.stick[1] < -STICK_PUSH for pointer in pointers):
            self._pulled_at = time
            return False
        seat.hint = "Keep both sticks back to bring everything in front of you."
        if time - self._pulled_at > SUMMON:
            self._pulled_at = math.inf
            self.recentre()
        return True

    def carry(self, seat: Seat, pointers: list[Pointer], seconds: float) -> None:
        """A grip takes the panel that it points at, and otherwise the stage."""
        holders = [
            pointer
            for pointer in pointers
            if pointer.hand.tracked and pointer.gripping
            if pointer in self._holders or (pointer.gripped and _aimed_at(pointer) not in _ATTACHED)
        ]
        if holders != self._holders:
            self._holders = holders
            if not holders:
                self.held = None
                self._save()
                return
            self.held = self.held or next(filter(None, map(_aimed_at, holders)), STAGE)
            self._take_hold(self.held)
            for pointer in holders:
                seat.buzz(pointer.side, 0.4)
        if not self.held:
            return
        self.places[self.held] = self._carried(self.held, [each.hand.grip for each in holders])
        what = "stage" if self.held == STAGE else "panel"
        if len(holders) == 2:
            seat.hint = f"Spread your hands to resize the {what}, and steer to turn it."
            return
        seat.hint = f"Move the {what}. Grip with the other hand too, to turn and resize it."
        if self.held != STAGE:
            seat.hint += " The stick sends it away, or brings it near."
            self._push(self.held, holders[0].hand.stick[1] * seconds)

    def _take_hold(self, name: str) -> None:
        self._began = (self.places[name], [pointer.hand.grip for pointer in self._holders])

    def _push(self, name: str, seconds: float) -> None:
        """It grows as it goes, so that it stays as easy to read."""
        if seconds:
            (position, turn, scale), eyes = self.places[name], self._head.position
            ratio = space.clamp(scale * math.exp(PUSH * seconds), *PANEL_SCALES) / scale
            position = space.add(eyes, space.subtract(position, eyes), ratio)
            self.places[name] = Placement(position, turn, scale * ratio)
            self._take_hold(name)

    def _carried(self, name: str, hands: list[Placement]) -> Placement:
        start, began = self._began
        if len(hands) == 1 and name != STAGE:
            return hands[0].carrying(began[0].relative(start))
        if len(hands) == 1:
            shift = space.subtract(hands[0].position, began[0].position)
            return _on_floor(start._replace(position=space.add(start.position, shift)))

        was, now = (space.subtract(b.position, a.position) for a, b in (began, hands))
        ratio = max(math.hypot(*now), 0.02) / max(math.hypot(*was), 0.02)
        scale = space.clamp(start.scale * ratio, *(STAGE_SCALES if name == STAGE else PANEL_SCALES))
        turn = space.between(was, now)
        if name == STAGE:  # a floor stays level
            turn = space.about(UP, space.yaw_of(now) - space.yaw_of(was))
        middle = Placement(space.add(began[0].position, was, 0.5))
        moved = Placement(space.add(hands[0].position, now, 0.5), turn, scale / start.scale)
        place = moved.carrying(middle.relative(start))
        return _on_floor(place) if name == STAGE else place


def _aimed_at(pointer: Pointer) -> str | None:
    return pointer.panel.name if pointer.panel and pointer.on_panel else None


def _on_floor(stage: Placement) -> Placement:
    """A stage never sinks below the real floor, and settles on it when close."""
    x, y, z = stage.position
    return stage._replace(position=(x, y, z if z > 0.04 else 0.0))
