"""Adding, choosing, placing and turning performers and props."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import floor_spot
from vrcanvas.editor.seat import Seat, Subject
from vrcanvas.engine import RADIUS, labels, operations, scenery
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.labels import SceneKey
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.engine.scene import Scene
from vrcanvas.jobs import Lane
from vrcanvas.motion.stance import Stance

NOTCH = math.radians(15)


@dataclass
class _Carry:
    key: int
    mark: Stance
    dip: Vector  # from the ray to one at the feet, which is the one that runs along the floor
    offset: tuple[float, float]  # from there to the mark
    moved: bool = False


class Placing:
    """The tool for adding performers, and for moving and turning them and props."""

    def __init__(self, seat: Seat, scene: Scene) -> None:
        self._seat, self._scene = seat, scene
        self._workspace, self._stage, self._casting, _ = scene
        self.hover: int | None = None
        self._carry: _Carry | None = None

    @property
    def chosen_prop(self) -> int | None:
        key = self._seat.subject.key if self._seat.subject else None
        return key if key in self._workspace.document[PROPS] else None

    @property
    def is_turning(self) -> bool:
        """Whether the wheel turns what is pointed at, and so does not zoom."""
        return self.hover is not None

    @property
    def busy(self) -> bool:
        return self._carry is not None

    @property
    def marks(self) -> Mapping[int, Stance]:
        document = self._workspace.document
        marks = document[PERFORMERS] | {key: prop.mark for key, prop in document[PROPS].items()}
        return marks | self.dragged

    @property
    def dragged(self) -> dict[int, Stance]:
        """What is in the hand, and where it has got to."""
        carry = self._carry
        is_clicked = carry and not carry.moved and carry.key in self._stage.keeper.kept
        return {carry.key: carry.mark} if carry and not is_clicked else {}

    def cancel(self) -> None:
        self._carry = self.hover = None

    def add(self, clip: int, roaming: bool = True, mark: Stance | None = None) -> None:
        """Beside one who roams, they roam too, unless told."""
        beside, choice = self._seat.choice, SourceChoice(CLIP, clip)
        if roaming and beside and self._casting.sources[beside.source].is_catching:
            choice = beside._replace(takes=False)
        if (key := operations.add_performer(self._scene, choice, mark)) is not None:
            self._seat.choose(key)

    def add_prop(self, name: str) -> None:
        """One of those that are built in. It is chosen as it arrives."""

        def made(act: Act) -> None:
            self._seat.subject = Subject("prop", operations.add_prop(self._workspace, act))

        self._workspace.start(scenery.built_in, name, then=made, lane=Lane.QUICK)

    def remove(self, key: SceneKey | None = None) -> None:
        """A performer or a prop, and say so. Unless told, it is the chosen performer."""
        key, document = key or self._seat.performer, self._workspace.document
        if isinstance(key, str):
            self._workspace.tell(f"A stage always has its {key}, so it cannot be removed.")
        if not isinstance(key, int):
            return
        self.cancel()
        name, is_prop = labels.name_of(self._scene, key), key in document[PROPS]
        (operations.remove_prop if is_prop else operations.remove_performer)(self._workspace, key)
        if is_prop:
            self._workspace.tell(f"Removed the prop {name}. Undo brings it back.")
        elif key not in document[PERFORMERS]:
            self._workspace.tell(f"Removed {name} from the stage. Undo brings them back.")

    def turn(self, key: int | None, angle: float) -> None:
        if key is not None:
            operations.turn_mark(self._workspace, key, angle)

    def update(self, pointer: Pointer, floor: Placement, notches: float, free: bool) -> None:
        """`floor` takes the performers' coordinates to the room."""
        aim = floor.relative(pointer.hand.aim)
        if carry := self._carry:
            self._seat.hint = "Let go to put it down."
            spot = floor_spot(aim.position, space.add(aim.forward, carry.dip))
            x, y = carry.mark[:2]
            if spot and pointer.hand.tracked and pointer.down:
                x, y = spot[0] + carry.offset[0], spot[1] + carry.offset[1]
                inside = min(1.0, (RADIUS - 1) / max(math.hypot(x, y), 1e-9))
                x, y = x * inside, y * inside
            carry.moved = carry.moved or bool(notches) or math.dist((x, y), carry.mark[:2]) > 0.12
            if carry.moved:  # a click only chooses
                carry.mark = Stance(x, y, carry.mark.heading + notches * NOTCH)
            if not pointer.down:
                self._carry = None
                if carry.moved:
                    operations.move_mark(self._workspace, carry.key, carry.mark)
            return

        was, self.hover = self.hover, None
        found = self._pick(aim) if free and pointer.hand.tracked and not pointer.on_panel else None
        if found is None:
            return
        distance, self.hover = found
        pointer.reach = distance * floor.scale
        turner = "push the stick up or down" if self._seat.in_air else "scroll"
        what, them = ("prop", "it") if self.hover in self._stage.props else ("performer", "them")
        self._seat.hint = (
            f"Press to choose this {what}, drag to place {them}, {turner} to turn {them}."
        )
        if was != self.hover:
            self._seat.buzz(pointer.side, 0.15)
        if notches and self._has_a_say(self.hover):
            self.turn(self.hover, notches * NOTCH)
        if pointer.pressed:
            mark, is_prop = self.marks[self.hover], self.hover in self._stage.props
            if self.hover in self._stage.keeper.kept:  # it is dragged from where it lies
                mark = Stance(*self._stage.keeper.place_of(self.hover).position[:2], mark.heading)
            x, y, _ = mark if is_prop else self._stage.place_of(self.hover)
            dip = space.subtract(space.unit(space.subtract((x, y, 0.0), aim.position)), aim.forward)
            if self._has_a_say(self.hover):
                self._carry = _Carry(self.hover, mark, dip, (mark.x - x, mark.y - y))
            if is_prop:
                self._seat.subject = Subject("prop", self.hover)
            else:
                self._seat.choose(self.hover)
            self._seat.buzz(pointer.side, 0.5)

    def _has_a_say(self, key: int) -> bool:
        """Whether a new mark would move it. It would not, if the shot or a hand has it."""
        keeper = self._stage.keeper
        if key in keeper.kept:
            return key not in keeper.held
        return self._stage.carried.get(key) == keeper.rests.get(key)

    def _pick(self, aim: Placement) -> tuple[float, int] | None:
        return self.performer_along(aim) or self._prop_along(aim)

    def performer_along(self, aim: Placement) -> tuple[float, int] | None:
        """How far along a ray the nearest performer is who is not hidden, and their key."""
        stage, hidden, found = self._stage, labels.hidden(self._workspace.document), []
        places = stage.cast.places[stage.cast.middles].tolist()
        for (key, showing), (x, y, z) in zip(stage.shown.items(), places, strict=False):
            scale = stage.outfitter.scale(key)
            size = max(scale * showing.act.clip.skeleton.size, 0.8)
            height = stage.extent_of(key).height  # a head may be far above its joint
            top = max(z + 0.45 * size, scale * showing.rise + height)
            along = _through(aim, x, y, top, 0.2 * max(size, height))
            if along and key in stage.performers and key not in hidden:
                found.append((along, key))
        return min(found, default=None)

    def _prop_along(self, aim: Placement) -> tuple[float, int] | None:
        document, found = self._workspace.document, []
        for key, (act, mark) in self._stage.props.items():
            if act.terrain and key in document[PROPS] and not labels.label_of(document, key).hidden:
                radius = max(min(act.terrain.heights.shape) * act.terrain.cell / 2, 0.15)
                top = max(float(act.body.probes[:, 3].max()) - act.centre[2], 0.1)
                (x, y, z), _, scale = self._stage.carried.get(key) or space.standing(*mark)
                lowered = aim._replace(position=space.add(aim.position, space.UP, -z))
                if along := _through(lowered, x, y, scale * top, min(scale * radius, 1.0)):
                    found.append((key not in self._stage.carried, along, key))
        return min(found)[1:] if found else None  # a mug before the table that it is on


def _through(aim: Placement, x: float, y: float, top: float, radius: float) -> float | None:
    """How far along a ray it passes through an upright column, if it does."""
    (ox, oy, oz), (dx, dy, dz) = aim.position, aim.forward
    along = max(((x - ox) * dx + (y - oy) * dy) / max(dx * dx + dy * dy, 1e-9), 0.0)
    height = space.clamp(oz + along * dz, 0.0, top)
    along = max(space.dot((x - ox, y - oy, height - oz), (dx, dy, dz)), 1e-6)
    miss = math.dist(space.add(aim.position, (dx, dy, dz), along), (x, y, height))
    return along if miss < radius else None
