"""Scripted hands that sketch. Places are in the still character's own coordinates."""

import math

import numpy as np

from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import TIP
from vrcanvas.instruments.sketch.tools.sketch import SketchTools
from vrcanvas.kernels import Array
from vrcanvas.motion.path import evenly
from vrcanvas.motion.quaternions import unit


def sketch_of(hands: Hands) -> SketchTools:
    return hands.editor.toolbox.of(SketchTools)


def bone(hands: Hands, name: str, share: float) -> Array:
    still = sketch_of(hands).still
    assert still
    index = still.bones.named(name)
    assert index is not None
    start, end = still.bones.samples[index, [0, -1]]
    return start + share * (end - start)


def view_axes(hands: Hands) -> Array:
    """Right, up and away, as the user sees the copy."""
    head = sketch_of(hands).stand.frame.relative(hands.seat.head)
    if hands.style != "mouse":  # they look at it
        head = Placement(rotation=space.looking(space.subtract((0.0, 0.0, 1.0), head.position)))
    return np.array(
        [space.rotate(head.rotation, a) for a in (space.RIGHT, space.UP, space.FORWARD)]
    )


def move_to(hands: Hands, point: Array) -> None:
    x, y, z = point.tolist()
    hands.target = place = sketch_of(hands).stand.frame.outward((x, y, z))
    if hands.style != "mouse":
        aim = Placement(place, space.looking(space.subtract(place, (0.1, 0.0, 1.3))))
        aim = aim._replace(position=space.add(place, aim.forward, -TIP))
        hands.held[hands.side]["aim"] = aim.carrying(next(hands.tremor))
    hands.frame()


def draw(hands: Hands, *strokes: Array) -> None:
    for stroke in strokes:
        for _ in range(3):
            move_to(hands, stroke[0])
        hands.press()
        for point in hands.paced(stroke[1:]):
            move_to(hands, point)
        hands.release()
    hands.held[hands.side].pop("aim", None)
    hands.target = None
    hands.settle()


def head(line: Array, normal: Array, size: float) -> Array:
    back = unit(line[-3] - line[-1]) * size
    aside = 0.6 * np.cross(back, normal)
    return evenly(line[-1] + np.array([back + aside, 0 * back, back - aside]), 9)


def arrow(
    hands: Hands, line: Array, normal: Array, double: bool = False, size: float = 0.08
) -> None:
    heads = [head(shaft, normal, size) for shaft in ((line, line[::-1]) if double else (line,))]
    draw(hands, line, *heads)


def arc(
    hands: Hands, name: str, axis: Array, first: float, last: float, share: float = 0.8
) -> Array:
    """About a bone's joint, through a point on it, between two angles in degrees."""
    pivot, angles = bone(hands, name, 0), np.radians(np.linspace(first, last, 20))[:, None]
    spoke = bone(hands, name, share) - pivot
    along = axis * (axis @ spoke)
    return pivot + along + np.cos(angles) * (spoke - along) + np.sin(angles) * np.cross(axis, spoke)


def ring(hands: Hands, centre: Array, across: float, up: float) -> Array:
    angles, (right, above, _) = np.linspace(0.3, 0.3 + math.tau, 30)[:, None], view_axes(hands)
    return centre + across * np.cos(angles) * right + up * np.sin(angles) * above


def ring_character(hands: Hands) -> None:
    still = sketch_of(hands).still
    assert still
    points = still.bones.samples.reshape(-1, 3)
    seen = points @ view_axes(hands).T
    across, up, _ = 0.62 * np.ptp(seen, axis=0) + 0.1 * still.act.clip.skeleton.size
    draw(hands, ring(hands, (points.min(axis=0) + points.max(axis=0)) / 2, across, up))
    hands.wait(0.4)


def path(hands: Hands, points: Array) -> None:
    """Ring the character, and draw an arrow through points (n, 2) of the map."""
    ring_character(hands)
    arrow(hands, np.pad(points, ((0, 0), (0, 1))), np.array([0.0, 0.0, 1.0]), size=0.4)
    hands.wait(2.6)


def swing_legs(hands: Hands) -> None:
    """At a desk the copy is first turned side on. Both arrows are drawn the same way."""
    sketch, left = sketch_of(hands), np.array([1.0, 0.0, 0.0])
    while hands.style == "mouse" and abs(view_axes(hands)[2, 0]) < 0.97:
        move_to(hands, bone(hands, "Spine", 0.5))
        hands.scroll(1)
    for name in ("LeftUpLeg", "RightUpLeg")[:: -1 if view_axes(hands)[2, 0] > 0 else 1]:
        arrow(hands, arc(hands, name, left, 28, -28), left, double=True)
        while sketch.drafting.strokes:
            hands.frame()


def sketch_job(hands: Hands) -> None:
    """The study's sixth task: swinging legs and a path make a walk, which is kept."""
    hands.settle()
    hands.use("sketch")
    hands.wait(0.3)
    swing_legs(hands)
    along = np.linspace(0, 1, 30)
    path(hands, np.column_stack([1.1 * (1 - np.cos(np.pi * along)) / 2, -2.6 * along]))
    hands.click("keep")
