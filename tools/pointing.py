"""Scripted hands as devices: where they point, and which of their buttons are down."""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from vrcanvas.app.editor import Editor
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.studio import Studio
from vrcanvas.controls import space
from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import SIDES, TIP, Controls, Hand, Key, Modifiers, Scroll
from vrcanvas.devices.mouse import hand_at
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.editor.messages import Event
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.ui.items import Widget
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.panels import STRIP_WIDTH, Panel
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.workspace import Workspace

Spot = tuple[float, float]  # on the canvas's sheet, in its millimetres


class OnPanel(NamedTuple):
    """A spot on the panels' surface, as a widget's `rect` has it."""

    x: float
    y: float


MOST_TRIES = 24  # at reaching something
POINTING = 0.16  # seconds for which a hand is on something before it presses
# While hands that are `hasty` leave the panels alone, those are laid out only now and then, or when
# the script asks what they show. That halves the time of a test.
WATCHED, GLANCE = 6, 8  # frames after the panels were last used; and from one look to the next
Step = TypeVar("Step")
Drive = Callable[[Controls, list[Event]], object]
Tremor = Iterator[Placement]  # a small displacement of the hand for each frame


def seeded_tremor(seed: int, metres: float = 0.0008, radians: float = 0.002) -> Tremor:
    generator, state = random.Random(seed), [0.0] * 6
    while True:
        state = [0.8 * value + generator.gauss(0, 0.6) for value in state]
        x, y, z, i, j, k = state
        turn = space.normalised(i * radians / 2, j * radians / 2, k * radians / 2, 1)
        yield Placement(space.scaled((x, y, z), metres), turn)


class PointingHands:
    """`style` is "mouse", or "ray" or "touch" for a controller in the hand on `side`."""

    def __init__(
        self,
        studio: Studio,
        drive: Drive,
        style: str = "mouse",
        side: str = "right",
        tremor: Tremor | None = None,
        fps: float = 30.0,
        seat: int = 0,
    ) -> None:
        self.studio, self._drive, self.style, self.side = studio, drive, style, side
        self.tremor, self.fps = tremor or itertools.repeat(Placement()), fps
        self.time, self._seat_number = 0.0, seat
        self.head: Placement | None = Placement((0.0, 0.0, 1.6))
        self.target: Vector | Spot | None = None  # in the room, on the sheet, or `OnPanel`
        self.held: dict[str, dict[str, Any]] = {side: {} for side in SIDES}  # overrides of a Hand
        self._down = False
        self._aimed: tuple[Vector | None, Panel | None] = (None, None)
        self._overlays = OverlayMaker()
        self.is_hasty = False
        self.needs_names = True  # of widgets. Listing them costs time that no user pays.
        self._left_alone = 0  # frames
        self._last_use: object = None

    @property
    def editor(self) -> Editor:
        """Of their seat. It is another once a project has been opened."""
        return self.studio.editors[self._seat_number]

    @property
    def seat(self) -> Seat:
        return self.editor.seat

    @property
    def around(self) -> Surroundings:
        return self.editor.surroundings

    @property
    def widgets(self) -> list[Widget]:
        """All that was last laid out, whether it is scrolled into view or not."""
        self._look()
        return self.editor.interface.ui.widgets

    def _look(self) -> None:
        interface = self.editor.interface
        if not interface.surface.is_seen:
            interface.surface.is_seen = interface.surface.is_listed = True
            interface.lay_out_now()
            interface.place()

    def _glance(self) -> None:
        """Say whether the panels are looked at in this frame."""
        editor, is_held = self.editor, any(self.held.values())
        pointers = editor.seat.pointers.values()
        on_panels = [pointer.on_panel for pointer in pointers]
        buttons = (self._down, [hand.get("squeeze") for hand in self.held.values()])
        use = (on_panels, any(on_panels) and self.target, buttons, editor.toolbox.page)
        is_used = any(each.on_panel and (each.down or is_held) for each in pointers)
        is_used = is_used or use != self._last_use or editor.interface.has_pointer
        self._left_alone, self._last_use = 0 if is_used else self._left_alone + 1, use
        surface = editor.interface.surface
        is_looking = self._left_alone < WATCHED or self._left_alone % GLANCE == 0
        surface.is_seen = surface.is_listed = is_looking

    def panel_at(self, spot: Spot) -> Panel:
        """The one whose part of the surface a spot is on, or is nearest."""
        return min(self.around.panels, key=lambda panel: abs(panel.rect.centre[0] - spot[0]))

    def on_panel(self, spot: Spot) -> OnPanel:
        if isinstance(spot, OnPanel):
            return spot
        if self.around.sheet is None:
            raise LookupError("the sheet is not showing")
        return OnPanel(*self.around.sheet.to_surface(spot))

    def to_room(self, spot: Spot, above: float = 0.0) -> Vector:
        spot = self.on_panel(spot)
        return self.panel_at(spot).to_room(*spot, above)

    def _aimed_at(self) -> tuple[Vector | None, Panel | None]:
        """The target in the room, and the panel that it is on."""
        target = self.target
        if target is None or len(target) == 3:
            return target, None
        if not (isinstance(target, OnPanel) or self.around.sheet) or not self.around.panels:
            return self._aimed  # a hand stays where it was when its panel goes
        spot = self.on_panel(target)
        panel = self.panel_at(spot)
        if abs(panel.rect.centre[0] - spot.x) < STRIP_WIDTH / 2:
            self._aimed = (panel.to_room(*spot), panel)
        return self._aimed

    @property
    def engine(self) -> Engine:
        return self.studio.engine

    @property
    def document(self) -> Document:
        return self.studio.workspace.document

    @property
    def seen(self) -> Frame:
        """The latest frame."""
        return self.studio.frame

    @property
    def scene(self) -> Scene:
        """For operations, as `project` and `workspace` are."""
        return self.engine.scene

    @property
    def workspace(self) -> Workspace:
        return self.studio.workspace

    @property
    def project(self) -> Project:
        return self.workspace.project

    @property
    def overlay(self) -> Overlay:
        """All that their seat sees over the frame."""
        self._look()
        return self._overlays.settled(self.editor, self.seen)

    def value(self, parameter: Parameter) -> Any:
        return self.workspace.value(parameter)

    def _hand(self, side: str) -> Hand:
        eyes = self.head.position if self.head else (0.0, 0.0, 1.6)
        origin = space.add(eyes, (0.15 if side == "right" else -0.15, 0.08, -0.36))
        aim = Placement(origin, space.looking((0.0, 0.3, -1.0)))
        down = self._down and side == self.side
        target, panel = self._aimed_at()
        if side == self.side and target:
            aim = Placement(origin, space.looking(space.subtract(target, origin)))
            if self.style == "touch" and panel:
                normal = space.rotate(panel.placement.rotation, space.UP)
                tip = space.add(target, normal, -0.008 if down else 0.03)
                aim, down = aim._replace(position=space.add(tip, aim.forward, -TIP)), False
            aim = aim.carrying(next(self.tremor))
        return Hand(True, aim, aim, float(down))._replace(**self.held[side])

    def controls(self) -> Controls:
        self.editor.interface.surface.is_listed = self.needs_names
        if self.is_hasty:
            self._glance()
        if self.style != "mouse":
            return Controls(self.time, self.head, self._hand("left"), self._hand("right"), True)
        camera, hand = self.around.desk.camera, Hand()
        if target := self._aimed_at()[0]:
            x, ahead, z = camera.inward(target)
            hand = hand_at(camera, x / ahead, z / ahead, self._down, False)
        return Controls(self.time, camera, right=hand._replace(**self.held["right"]))

    def frame(self, *events: Event) -> None:
        self.time += 1 / self.fps
        self._left_alone = -1 if events else self._left_alone
        self._drive(self.controls(), list(events))

    def wait(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds * self.fps)):
            self.frame()

    def settle(self, most: int = 5000) -> None:
        """Wait until every job has finished."""
        for _ in range(most):
            self.frame()
            if not self.studio.workspace.busy:
                return
        raise TimeoutError("the studio's jobs did not finish")

    def take_aim(self, seconds: float) -> None:
        """They are to be on their target in so many seconds. These hands always are."""

    def meant_aim(self) -> Placement:
        """Where the controller would be if it did not shake."""
        tremor, self.tremor = self.tremor, itertools.repeat(Placement())
        aim, self.tremor = self._hand(self.side).aim, tremor
        return aim

    def point_at(self, target: Vector) -> None:
        self.bring_into_view([target])
        self.target = target
        self.take_aim(POINTING)
        self.wait(POINTING)

    def bring_into_view(self, points: Sequence[Vector]) -> None:
        """Among docked panels, zoom out until the mouse can reach some points of the room."""
        desk = self.around.desk
        if self.style != "mouse" or self._down or self.held["right"] or not desk.is_docked:
            return
        for _ in range(MOST_TRIES):
            across, up = desk.half_view
            seen = [desk.camera.inward(point) for point in points]
            if all(abs(x) < 0.95 * across * y and abs(z) < 0.84 * up * y for x, y, z in seen):
                return
            # Whatever has the mouse, a drag with the middle button and Ctrl zooms.
            assert desk.stage_part
            x, y = desk.stage_part.centre
            self.target = OnPanel(x, y)
            self.frame()
            self.held["right"] = {"squeeze": 1.0}
            self.frame(Modifiers(["ctrl", "middle"]))
            self.glide([OnPanel(x, y + 40)])
            self.held["right"] = {}
            self.frame(Modifiers([]))
        raise LookupError(f"{points} cannot be brought into view")

    def point(self, spot: Spot) -> None:
        self.target = spot
        self.take_aim(POINTING)
        self.wait(POINTING)

    def press(self) -> None:
        self._down = True
        self.frame()

    def release(self) -> None:
        self._down = False
        self.frame()

    def paced(self, steps: Iterable[Step]) -> Iterable[Step]:
        """Where a stroke is in each of its frames. These hands take one frame for each step."""
        return steps

    def glide(self, spots: Iterable[Spot]) -> None:
        for spot in self.paced(spots):
            self.target = spot
            self.frame()

    def drag(self, spots: list[Spot]) -> None:
        self.point(spots[0])
        self.press()
        self.glide(spots[1:])
        self.frame()
        self.release()
        self.settle()

    def tap(self, spot: Spot) -> None:
        self.drag([spot])

    def key(self, name: str) -> None:
        self.frame(Key(name))
        self.settle()

    def scroll(self, notches: int) -> None:
        for _ in range(abs(notches)):
            sign = math.copysign(1.0, notches)
            if self.style == "mouse":
                self.frame(Scroll(sign))
            else:
                self.pulse(self.side, stick=(0.0, sign))

    def pulse(self, side: str, **buttons: Any) -> None:
        """Press some of a controller's buttons for a frame."""
        self.held[side] = buttons
        self.frame()
        self.held[side] = {}
        self.frame()

    def carry(self, path: list[Vector]) -> None:
        """Drag through points of the room."""
        self.bring_into_view(path)
        self.point_at(path[0])
        self.press()
        for point in self.paced(path[1:]):
            self.target = point
            self.frame()
        self.frame()
        self.release()
        self.settle()

    def performer(self, key: int) -> Vector:
        return self.around.floor.outward(self.seen.place_of(key))
