"""The display volume: where it is, what is in it, and taps on a real dome."""

import math
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from vrcanvas.controls import parameters as p
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.instrument import ToolInput
from vrcanvas.editor.reaching import floor_spot
from vrcanvas.engine.frame import CENTRE_STAGE, DisplayVolume, FloorSpot
from vrcanvas.engine.voxels import RING
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.show import dome

_BUTTONS = {limb: dome.outline(limb) for limb in dome.MENU}
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
_BOX = np.array([(x, y, z) for z in (0, 0.5) for x, y in _CORNERS])


class DomeGuide(Protocol):
    """The tool that taps on the dome work, and whose wires the volume shows."""

    wires: list[Wire]  # in the room
    menu_limb: str | None  # chosen on the menu

    @property
    def guided(self) -> object:
        """Whom it guides, if anyone."""

    @property
    def busy(self) -> bool: ...

    def toggle_repeat(self) -> None: ...


class Volume:
    """The part of the stage that a volumetric display shows, and taps on its dome."""

    def __init__(self, workspace: Workspace, gear: Gear, guide: Callable[[], DomeGuide]) -> None:
        self._workspace, self._gear, self._guide = workspace, gear, guide
        self._points: object = ()
        self._dome: dome.Dome | None = None
        self._down: dict[str, bool] = {}
        self._grasp: tuple[float, float] | None = None  # from the hand's spot to its middle
        self._followed = CENTRE_STAGE

    @property
    def place(self) -> Placement:
        """Of the middle of its floor, with its width as the scale."""
        x, y, z, turn, width = map(self._workspace.value, p.VOLUME)
        if self._workspace.value(p.VOLUME_FOLLOWS):
            x, y = x + self._followed[0], y + self._followed[1]
        return Placement((x, y, z), space.about(space.UP, math.radians(turn)), width)

    def for_frame(self, followed: FloorSpot, floor: Placement) -> DisplayVolume:
        """`followed` is under the lead, and `floor` is from the stage's coordinates to the room."""
        self._followed = followed
        place, guide = self.place, self._guide()
        guides = [
            wire._replace(frame=floor.relative(wire.frame), points=np.array(wire.points))
            for wire in guide.wires
            if wire.joined
        ]
        if self._dome and guide.guided:
            for limb, outline in _BUTTONS.items():
                side = "chosen" if limb == guide.menu_limb else limb.split()[0]
                guides.append(Wire(place, outline, 0.0, f"{side} button", True))
        return DisplayVolume(place, tuple(guides))

    def listen(self) -> None:
        """A tap on a button chooses that limb. One elsewhere repeats the action, or stops that."""
        gear, guide = self._gear, self._guide()
        if gear.setup.dome != self._points:
            self._points, self._dome = gear.setup.dome, dome.dome_through(gear.setup.dome)
        for side, hand in gear.hands.items() if self._dome and not gear.calibrating else ():
            assert self._dome
            if hand.tip is None:
                continue
            was, gap = self._down.get(side, True), self._dome.gap(hand.tip)
            self._down[side] = gap < (dome.UP if was else dome.DOWN)
            if self._down[side] and not was and not guide.busy:
                if limb := self._dome.button(hand.tip):
                    guide.menu_limb = None if guide.menu_limb == limb else limb
                else:
                    guide.toggle_repeat()

    def feel(self, scene: ToolInput) -> Iterator[Wire]:
        """It is dragged over the floor. Yields its outline."""
        pointer, workspace = scene.pointer, self._workspace
        aim = scene.floor.relative(pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if pointer.hand.tracked else None
        if not pointer.down:
            self._grasp = None
        elif spot and pointer.pressed and scene.free and not pointer.on_panel:
            x, y = map(workspace.value, p.VOLUME[:2])
            self._grasp = (x - spot[0], y - spot[1])
        elif spot and self._grasp:
            for parameter, value in zip(p.VOLUME, np.add(spot, self._grasp).tolist(), strict=False):
                workspace.set_value(parameter, round(space.clamp(value, -8, 8), 2))
        frame = scene.floor.carrying(self.place)
        for points in (_BOX, *(_BOX[[i, i + 5]] for i in (1, 2, 3)), RING):
            yield Wire(frame, points, 0.002, "chosen", True)
