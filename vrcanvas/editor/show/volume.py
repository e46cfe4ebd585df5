"""The display volume: dragging it, the guides that only it shows, and taps on a real dome."""

from collections.abc import Iterator
from typing import Protocol, runtime_checkable

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import VOLUME
from vrcanvas.controls.space import Placement
from vrcanvas.editor.reaching import floor_spot
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine import RADIUS
from vrcanvas.engine.display_volume import placement_of
from vrcanvas.engine.voxels import RING
from vrcanvas.engine.wires import Wire
from vrcanvas.show import dome

_BUTTONS = {limb: dome.outline(limb) for limb in dome.MENU}
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
_BOX = np.array([(x, y, z) for z in (0, 0.5) for x, y in _CORNERS])


@runtime_checkable
class DomeGuide(Protocol):
    """The tools that taps on the dome work, and whose wires the volume shows."""

    wires: list[Wire]  # in the room
    menu_limb: str | None  # chosen on the menu

    @property
    def guided(self) -> object:
        """Whom they guide, if anyone."""

    @property
    def busy(self) -> bool: ...

    def toggle_repeat(self) -> None: ...


class Volume:
    """The part of the stage that a volumetric display shows, and taps on its dome."""

    def __init__(self, context: ToolContext) -> None:
        self._workspace, self._cameras = context.engine.workspace, context.engine.cameras
        self._gear, self._toolbox = context.gear, context.toolbox
        self.is_in_hand = False  # a drag on the floor moves it, and not the performers
        self._guide_name: str | None = None
        self._points: object = ()
        self._dome: dome.Dome | None = None
        self._down: dict[str, bool] = {}
        self._grasp: tuple[float, float] | None = None  # from the hand's spot to its middle

    @property
    def place(self) -> Placement:
        return placement_of(self._workspace, self._cameras.spot)

    @property
    def _guide(self) -> DomeGuide | None:
        every = self._toolbox.all
        if self._guide_name is None:  # asking a protocol is slow
            self._guide_name = next((n for n in every if isinstance(every[n], DomeGuide)), "")
        return every.get(self._guide_name)  # type: ignore[return-value]

    def guides(self, floor: Placement) -> tuple[Wire, ...]:
        """In the stage's coordinates, which `floor` takes to the room."""
        if (guide := self._guide) is None or not guide.guided:
            return ()
        guides = [
            wire._replace(frame=floor.relative(wire.frame), points=np.array(wire.points))
            for wire in guide.wires
            if wire.joined
        ]
        for limb, outline in _BUTTONS.items() if self._dome else ():
            side = "chosen" if limb == guide.menu_limb else limb.split()[0]
            guides.append(Wire(self.place, outline, 0.0, f"{side} button", True))
        return tuple(guides)

    def listen(self) -> None:
        """A tap on a button chooses that limb. One elsewhere repeats the action, or stops that."""
        gear = self._gear
        if gear.setup.dome != self._points:
            self._points, self._dome = gear.setup.dome, dome.dome_through(gear.setup.dome)
        if self._dome is None or gear.calibrating or (guide := self._guide) is None:
            return
        for side, hand in gear.hands.items():
            if hand.tip is None:
                continue
            was, gap = self._down.get(side, True), self._dome.gap(hand.tip)
            self._down[side] = gap < (dome.UP if was else dome.DOWN)
            if self._down[side] and not was and not guide.busy:
                if limb := self._dome.button(hand.tip):
                    guide.menu_limb = None if guide.menu_limb == limb else limb
                else:
                    guide.toggle_repeat()

    def handle_input(self, given: ToolInput) -> Iterator[Wire]:
        """It is dragged over the floor. Yields its outline."""
        pointer, workspace = given.pointer, self._workspace
        aim = given.floor.relative(pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if pointer.hand.tracked else None
        if not pointer.down:
            self._grasp = None
        elif spot and pointer.pressed and given.free and not pointer.on_panel:
            x, y = map(workspace.value, VOLUME[:2])
            self._grasp = (x - spot[0], y - spot[1])
        elif spot and self._grasp:
            for parameter, value in zip(VOLUME, np.add(spot, self._grasp).tolist(), strict=False):
                workspace.set_value(parameter, round(space.clamp(value, -RADIUS, RADIUS), 2))
        frame = given.floor.carrying(self.place)
        for points in (_BOX, *(_BOX[[corner, corner + 5]] for corner in (1, 2, 3)), RING):
            yield Wire(frame, points, 0.002, "chosen", True)
