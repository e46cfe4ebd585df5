"""Scripted hands: aim at widgets, curves and performers by name, and yield only device input.

A script looks at the studio as a user would look at the screen, so it survives a new layout.
"""

import math

from tools.pointing import Spot
from tools.pressing import PressingHands
from vrcanvas.controls.space import Vector
from vrcanvas.engine.panels import SHEET
from vrcanvas.instruments.canvas.records import CURVES, FIGURES
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools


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


class Hands(PressingHands):
    """They also know the tabs, the library and the canvas."""

    @property
    def canvas(self) -> CanvasTools:
        return self.editor.toolbox.of(CanvasTools)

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
