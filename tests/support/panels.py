"""What tests ask of the panels."""

import math

from tools.pointing import OnPanel
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Modifiers


def open_panels(hands):
    """Where each is on the surface, by its name."""
    return {widget.detail: widget.rect for widget in hands.shown("panel")}


def stage_part(hands):
    """Of a desk's window."""
    return hands.overlay.viewpoint.part


def floating(hands):
    """Those that can be seen in the room, by their names."""
    return {panel.name: panel for panel in hands.overlay.panels.panels}


def pixel_of(hands, point):
    """Where a point of the room shows in a desk's window, worked out from its viewpoint alone."""
    head, (least_across, least_up), _, _, part = hands.overlay.viewpoint
    focal = min(part.width / least_across, part.height / least_up) / 2
    x, ahead, z = head.inward(point)
    return part.centre[0] + focal * x / ahead, part.centre[1] - focal * z / ahead


def right_drag(hands, across, down, *modifiers):
    """From near the stage's top right corner, by so many points."""
    x, y, width, _ = stage_part(hands)
    start = OnPanel(x + 0.8 * width, y + 80)
    hands.point(start)
    hands.frame(Modifiers(list(modifiers)))
    hands.held["right"] = {"squeeze": 1.0}
    hands.glide(OnPanel(start.x + across * i / 8, start.y + down * i / 8) for i in range(9))
    hands.held["right"] = {}
    hands.frame(Modifiers([]))


def raise_other_hand(hands):
    """And look at it, until its menu opens."""
    raised = Placement(hands.head.outward((-0.03, 0.38, -0.04)), space.about(space.RIGHT, 1.2))
    hands.held["left"] = {"aim": raised, "grip": raised}
    hands.wait(0.5)


def look_towards(hands, degrees_left):
    hands.head = hands.head._replace(rotation=space.about(space.UP, math.radians(degrees_left)))
    hands.frame()
