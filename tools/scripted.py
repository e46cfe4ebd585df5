"""Scripted hands: aim at widgets, curves and performers by name, and yield only device input.

A script looks at the studio as a user would look at the screen, so it survives a new layout.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from vrcanvas.app.editor import Editor
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.studio import Studio
from vrcanvas.controls import space
from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import SIDES, TIP, Controls, Hand, Key, Modifiers, Scroll, Text
from vrcanvas.devices.mouse import hand_at
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.editor.messages import Event
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.shell.interface import STICK_SPEED
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.ui.buttons import LONG_PRESS
from vrcanvas.editor.ui.items import DANGER, DOUBLE_CLICK, Widget, is_same_place
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.panels import SHEET, STRIP_WIDTH, Panel
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas.records import CURVES, FIGURES
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools

Spot = tuple[float, float]  # on the canvas's sheet, in its millimetres


class OnPanel(NamedTuple):
    """A spot on the panels' surface, as a widget's `rect` has it."""

    x: float
    y: float


MOST_TRIES = 24  # at reaching something
Drive = Callable[[Controls, list[Event]], object]
Tremor = Iterator[Placement]  # a small displacement of the hand for each frame


def seeded_tremor(seed: int, metres: float = 0.0008, radians: float = 0.002) -> Tremor:
    generator, state = random.Random(seed), [0.0] * 6
    while True:
        state = [0.8 * value + generator.gauss(0, 0.6) for value in state]
        x, y, z, i, j, k = state
        turn = space.normalised(i * radians / 2, j * radians / 2, k * radians / 2, 1)
        yield Placement(space.scaled((x, y, z), metres), turn)


def wavy(start: Spot, end: Spot, bend: float = 45.0, points: int = 16) -> list[Spot]:
    """An S-shaped stroke between two spots."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    sway = bend / math.hypot(dx, dy)
    shares = [(i / points, sway * math.sin(2 * math.pi * i / points)) for i in range(points + 1)]
    return [(start[0] + s * dx + w * dy, start[1] + s * dy - w * dx) for s, w in shares]


def on_sheet(across: float, down: float) -> Spot:
    """A spot by its shares of the sheet's width and height."""
    x, y, width, height = SHEET
    return x + across * width, y + down * height


class Hands:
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
        self._last_press: tuple[Vector, float, str] = ((0.0, 0.0, 0.0), 0.0, "")
        self._aimed: tuple[Vector | None, Panel | None] = (None, None)
        self._overlays = OverlayMaker()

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
        return self.editor.interface.ui.widgets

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
    def canvas(self) -> CanvasTools:
        return self.editor.toolbox.of(CanvasTools)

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
        if self.style != "mouse":
            return Controls(self.time, self.head, self._hand("left"), self._hand("right"), True)
        camera, hand = self.around.desk.camera, Hand()
        if target := self._aimed_at()[0]:
            x, ahead, z = camera.inward(target)
            hand = hand_at(camera, x / ahead, z / ahead, self._down, False)
        return Controls(self.time, camera, right=hand._replace(**self.held["right"]))

    def frame(self, *events: Event) -> None:
        self.time += 1 / self.fps
        self.editor.interface.surface.is_listed = True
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

    def point_at(self, target: Vector) -> None:
        self.bring_into_view([target])
        self.target = target
        self.wait(0.16)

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
        self.wait(0.16)

    def press(self) -> None:
        self._down = True
        self.frame()

    def release(self) -> None:
        self._down = False
        self.frame()

    def glide(self, spots: Iterable[Spot]) -> None:
        for self.target in spots:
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

    def showing(self, name: str) -> Widget | None:
        """The widget of that name, if it has been laid out. One in a menu hides any behind it."""
        found = [widget for widget in self.widgets if widget.name == name]
        return next((w for w in found if w.kind == "menu item"), found[0] if found else None)

    def reach(self, name: str) -> Widget:
        """Scroll, and open menus and folds, as a user would, until a widget is in view."""
        unfolded: set[str] = set()
        for _ in range(MOST_TRIES):
            widget = self.showing(name)
            if widget and widget.is_in_view:
                return widget
            if way := widget or self._way_to(name, unfolded):
                self._go_through(way)
            else:
                break
        names = ", ".join(widget.name for widget in self.widgets if widget.name)
        raise LookupError(f"no widget '{name}' can be reached; there are {names}")

    def _way_to(self, name: str, unfolded: set[str]) -> Widget | None:
        """Its place in a long list, or the menu that holds it, or else a fold not yet tried."""
        for widget in self.widgets:
            if widget.leads_to and (rect := widget.leads_to(name)):
                return widget._replace(rect=rect)
        for widget in self.widgets:
            if widget.kind == "fold" and widget.name and not (widget.on or widget.name in unfolded):
                unfolded |= {widget.name} if widget.is_in_view else set()
                return widget
        return None

    def _go_through(self, widget: Widget) -> None:
        if widget.is_in_view:
            self._press_widget(widget)
            return
        assert widget.view
        self.point(OnPanel(widget.view.x + 2, widget.view.centre[1]))
        notches = (widget.view.centre[1] - widget.rect.centre[1]) / (5 * self._font)
        if self.style == "mouse":
            self.frame(Scroll(space.clamp(notches, -100, 100)))
        else:
            self.held[self.side] = {"stick": (0.0, math.copysign(1.0, notches))}
            self.wait(abs(notches) / STICK_SPEED)
            self.held[self.side] = {}
        self.wait(0.1)

    @property
    def _font(self) -> float:
        return self.editor.interface.ui.metrics.font

    def _press_widget(self, widget: Widget) -> None:
        """Not so soon after another in the same place that the two would be a double click."""
        spot, (before, then, name) = OnPanel(*widget.rect.centre), self._last_press
        is_near = is_same_place(self.seat, before, self.to_room(spot), times=2)
        if is_near and (name != widget.name or widget.kind in (DANGER, "card", "row")):
            self.wait(DOUBLE_CLICK + then - self.time)
        self.point(spot)
        self._last_press = (self.to_room(spot), self.time, widget.name)
        self.press()
        self.frame()
        self.release()
        self.settle()

    def widget(self, name: str) -> OnPanel:
        return OnPanel(*self.reach(name).rect.centre)

    def spot_on(self, name: str, across: float, down: float = 0.5) -> OnPanel:
        """By its shares of a widget's width and height."""
        x, y, width, height = self.reach(name).rect
        return OnPanel(x + across * width, y + down * height)

    def click(self, name: str) -> None:
        self._press_widget(self.reach(name))

    def double_click(self, name: str) -> None:
        self.point(self.widget(name))
        self.wait(DOUBLE_CLICK)
        for _ in range(2):
            self.press()
            self.release()
            self.wait(0.1)
        self.settle()

    def open_menu_of(self, spot: Spot) -> None:
        """By the right button, or by holding the trigger."""
        self.point(spot)
        if self.style == "mouse":
            self.pulse("right", squeeze=1.0)
        else:
            self.wait(DOUBLE_CLICK)
            self.press()
            self.wait(LONG_PRESS + 0.1)
            self.release()
        self.wait(0.1)

    def enter(self, name: str, text: str) -> None:
        """Type in the place of what a field holds, and press Enter."""
        self.click(name)
        self.wait(0.1)
        self.type(text)
        if self.style == "mouse":
            self.key("enter")
        else:
            self.click("key:enter")
        self.wait(0.1)
        self.settle()

    def shown(self, kind: str) -> list[Widget]:
        return [widget for widget in self.widgets if widget.kind == kind]

    def choose(self, clip: str) -> None:
        self.tab("clips")
        self.click(f"clip:{clip}")

    def tab(self, name: str) -> None:
        if self.seat.tab != name:
            self.click(f"tab:{name}")

    def use(self, name: str) -> None:
        """Open an instrument's tab, and give it the chosen performer if it does not have them."""
        self.tab(name)
        if self.showing("use"):
            self.click("use")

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

    def type(self, text: str) -> None:
        """On the real keyboard at a desk, and on the drawn one in VR."""
        self.wait(0.1)  # a field takes the keyboard a moment after its page opens
        for character in text:
            if self.style == "mouse":
                self.frame(Text(character))
                continue
            for shift in ("key:shift", "key:more", "key:more"):
                if not self.showing(f"key:{character}"):
                    self.click(shift)
            self.click(f"key:{character}")

    def on_curve(self, curve: int, share: float) -> Spot:
        point = self.document[CURVES][curve].at(share)[0]
        return self.canvas.easel.viewport.to_sheet(point)

    def along(self, curve: int, first: float, last: float, steps: int = 8) -> list[Spot]:
        return [self.on_curve(curve, first + (last - first) * i / steps) for i in range(steps + 1)]

    def draw(self, clip: str, spots: list[Spot]) -> int:
        """Returns the new curve."""
        before = set(self.document[CURVES])
        self.choose(clip)
        self.drag(spots)
        (curve,) = self.document[CURVES].keys() - before
        return curve

    def wire_point(self, wire: int, index: int) -> Vector:
        """A point of what a room tool is showing: a handle, or a place on a trail."""
        shown = self.canvas.room_tools.wires[wire]
        x, y, z = shown.points[index].tolist()
        return shown.frame.outward((x, y, z))

    def carry(self, path: list[Vector]) -> None:
        """Drag through points of the room."""
        self.bring_into_view(path)
        self.point_at(path[0])
        self.press()
        for self.target in path[1:]:
            self.frame()
        self.frame()
        self.release()
        self.settle()

    def slide(self, name: str, share: float) -> None:
        self.drag([self.spot_on(name, 0.1 if share > 0.5 else 0.9), self.spot_on(name, share)])

    def performer(self, key: int) -> Vector:
        return self.around.floor.outward(self.seen.place_of(key))


def main_job(hands: Hands, first: str, second: str, name: str) -> tuple[int, int]:
    """Draw a motion, scrub it, join a second, select across both, keep that and export it."""
    hands.settle()
    one = hands.draw(first, wavy(on_sheet(0.08, 0.3), on_sheet(0.5, 0.4)))
    hands.glide(hands.along(one, 0.1, 0.9))
    two = hands.draw(second, wavy(hands.on_curve(one, 1.0), on_sheet(0.9, 0.62)))
    hands.drag(hands.along(one, 0.2, 1.0) + hands.along(two, 0.0, 0.85))
    hands.click("keep")
    hands.click("export")
    hands.type(name)
    hands.click("accept")
    return one, two


def loop(centre: Spot, across: float, down: float, points: int = 24) -> list[Spot]:
    """An ellipse with these half-axes."""
    angles = (2 * math.pi * i / points for i in range(points + 1))
    return [(centre[0] + across * math.cos(a), centre[1] + down * math.sin(a)) for a in angles]


def pull_pose(hands: Hands, curve: int, share: float, to: Spot) -> int:
    """With the Pose tool. Returns the new figure."""
    hands.drag(wavy(hands.on_curve(curve, share), to, 0, 6))
    return max(hands.document[FIGURES])


def canvas_job(hands: Hands) -> None:
    """A graph with a cycle and a fork, a key, a region of poses, and a performance in it."""
    hands.settle()
    walk = hands.draw("walk", wavy(on_sheet(0.07, 0.27), on_sheet(0.5, 0.2), 20))
    fork, home = hands.on_curve(walk, 1.0), hands.on_curve(walk, 0.0)
    back = [fork, on_sheet(0.52, 0.36), on_sheet(0.45, 0.48), on_sheet(0.28, 0.53)]
    run = hands.draw("run", [*back, on_sheet(0.1, 0.47), on_sheet(0.05, 0.38), home])
    jump = hands.draw("jump", wavy(fork, on_sheet(0.94, 0.14), 22))
    wave = hands.draw("wave", wavy(on_sheet(0.06, 0.85), on_sheet(0.4, 0.85), 16))
    hands.drag(hands.along(walk, 0.4, 1) + hands.along(run, 0, 1) + hands.along(walk, 0, 0.5))

    hands.click("pose")
    greeting = hands.on_curve(wave, 0.45)
    hands.drag([greeting, on_sheet(0.25, 0.68), hands.on_curve(walk, 0.5)])
    for curve, share, (x, y) in (
        (jump, 0.27, (0.6, 0.82)),
        (jump, 0.42, (0.74, 0.52)),
        (wave, 0.4, (0.89, 0.82)),
    ):
        pull_pose(hands, curve, share, on_sheet(x, y))
    hands.click("region")
    hands.drag(loop(on_sheet(0.745, 0.7), 165, 135))
    hands.drag(loop(on_sheet(0.745, 0.72), 80, 60, points=75))
