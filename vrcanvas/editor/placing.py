"""Adding, choosing, placing and turning performers and props."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.document.tables import Change
from vrcanvas.editor.importer import FIRST_MARK
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import floor_spot
from vrcanvas.editor.seat import Seat
from vrcanvas.engine import RADIUS
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CHOICES, PERFORMERS, PROPS
from vrcanvas.engine.scene import Scene
from vrcanvas.motion.stance import Stance

MOST_PERFORMERS = 100
NOTCH = math.radians(15)
APART = 0.9  # metres between marks that are handed out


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
        self._seat = seat
        self._workspace, self._stage, self._casting, _ = scene
        self.hover: int | None = None
        self.chosen_prop: int | None = None
        self._carry: _Carry | None = None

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
        return {self._carry.key: self._carry.mark} if self._carry else {}

    def _put(self, key: int, mark: Stance) -> Change:
        prop = self._workspace.document[PROPS].get(key)
        return PROPS.change(key, prop._replace(mark=mark)) if prop else PERFORMERS.change(key, mark)

    def cancel(self) -> None:
        self._carry = self.hover = None

    def add(self, clip: int, roaming: bool = True) -> None:
        """Beside one who roams, they roam too, unless told."""
        taken = self._workspace.document[PERFORMERS].values()
        if len(taken) >= MOST_PERFORMERS:
            self._workspace.tell(f"The stage holds {MOST_PERFORMERS} performers at most.", True)
            return
        spots = [
            ((x + y % 2 / 2) * APART, y * APART)
            for x, y in itertools.product(range(-6, 7), range(-1, 7))
        ]
        free = [s for s in spots if all(math.dist(s, mark[:2]) > 0.7 * APART for mark in taken)]
        # Side by side before one behind another, and first on the side that a desk shows more of.
        x, y = min(free or spots, key=lambda s: math.hypot(s[0] + 0.2, 1.6 * (s[1] - 0.2)))
        key = self._workspace.project.new_id()
        mark = FIRST_MARK._replace(x=x, y=y)
        beside, choice = self._seat.choice, SourceChoice(CLIP, clip)
        if roaming and beside and self._casting.sources[beside.source].is_catching:
            choice = beside._replace(takes=False)
        changes = [PERFORMERS.change(key, mark), CHOICES.change(key, choice)]
        self._workspace.project.command("add a performer", changes)
        self._casting.sync()
        self._seat.choose(key)

    def remove(self) -> None:
        if self._seat.performer is not None and len(self._stage.performers) > 1:
            self.cancel()
            change = PERFORMERS.change(self._seat.performer, None)
            self._workspace.project.command("remove a performer", [change])

    def turn(self, key: int | None, angle: float) -> None:
        if key is not None and key in self.marks:
            mark = self.marks[key]
            change = self._put(key, mark._replace(heading=mark.heading + angle))
            self._workspace.project.command("turn a performer", [change], ("turn", key))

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
                    change = self._put(carry.key, carry.mark)
                    self._workspace.project.command("move a performer", [change])
            return

        was, self.hover = self.hover, None
        found = self._pick(aim) if free and pointer.hand.tracked and not pointer.on_panel else None
        if found is None:
            return
        distance, self.hover = found
        pointer.reach = distance * floor.scale
        turner = "push the stick up or down" if self._seat.in_vr else "scroll"
        what, them = ("prop", "it") if self.hover in self._stage.props else ("performer", "them")
        self._seat.hint = (
            f"Press to choose this {what}, drag to place {them}, {turner} to turn {them}."
        )
        if was != self.hover:
            self._seat.buzz(pointer.side, 0.15)
        if notches:
            self.turn(self.hover, notches * NOTCH)
        if pointer.pressed:
            mark, is_prop = self.marks[self.hover], self.hover in self._stage.props
            x, y, _ = mark if is_prop else self._stage.place_of(self.hover)
            dip = space.subtract(space.unit(space.subtract((x, y, 0.0), aim.position)), aim.forward)
            self._carry = _Carry(self.hover, mark, dip, (mark.x - x, mark.y - y))
            self.chosen_prop = self.hover if is_prop else None
            if not is_prop:
                self._seat.choose(self.hover)
            self._seat.buzz(pointer.side, 0.5)

    def _pick(self, aim: Placement) -> tuple[float, int] | None:
        """The nearest performer that the ray passes through, or else the nearest prop."""
        stage, performers, props = self._stage, [], []
        places = stage.cast.places[stage.cast.middles].tolist()
        for (key, showing), (x, y, z) in zip(stage.shown.items(), places, strict=False):
            size = max(showing.act.clip.skeleton.size, 0.8)
            if key in stage.performers and (
                along := _through(aim, x, y, z + 0.45 * size, 0.2 * size)
            ):
                performers.append((along, key))
        for key, (act, mark) in stage.props.items():
            if act.terrain and key in self._workspace.document[PROPS]:
                radius = max(min(act.terrain.heights.shape) * act.terrain.cell / 2, 0.15)
                top = max(float(act.body.probes[:, 3].max()) - act.centre[2], 0.1)
                if along := _through(aim, mark.x, mark.y, top, min(radius, 1.0)):
                    props.append((along, key))
        return min(performers or props, default=None)


def _through(aim: Placement, x: float, y: float, top: float, radius: float) -> float | None:
    """How far along a ray it passes through an upright column, if it does."""
    (ox, oy, oz), (dx, dy, dz) = aim.position, aim.forward
    along = max(((x - ox) * dx + (y - oy) * dy) / max(dx * dx + dy * dy, 1e-9), 0.0)
    height = space.clamp(oz + along * dz, 0.0, top)
    along = max(space.dot((x - ox, y - oy, height - oz), (dx, dy, dz)), 1e-6)
    miss = math.dist(space.add(aim.position, (dx, dy, dz), along), (x, y, height))
    return along if miss < radius else None
