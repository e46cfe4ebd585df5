"""How each thing on the canvas is drawn, as shapes for a draw list."""

import functools
import math
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import stick_figure
from vrcanvas.engine.drawing import (
    InkArrow,
    InkBox,
    InkDots,
    InkLabel,
    InkLine,
    InkShape,
    InkStrokes,
    InkText,
    Layered,
    Sticker,
)
from vrcanvas.instruments.canvas.curve import Curve, Point
from vrcanvas.instruments.canvas.elements import Ink, Note, Region
from vrcanvas.instruments.canvas.tools.easel import (
    FIGURE_HEIGHT,
    KEY_LIFT,
    NOTE_LINE,
    NOTE_WIDTH,
    note_size,
)
from vrcanvas.instruments.canvas.tools.joins import Place, Signs, badge_share
from vrcanvas.kernels import Array
from vrcanvas.motion import titles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton

HALF_WIDTH, HALO, ARROW = 4.2, 3.5, 16.0  # millimetres
_SEEN_FROM = math.radians(52)  # to the figure's right of straight in front
_TO_PANEL = np.array([
    [math.cos(_SEEN_FROM), 0, -math.sin(_SEEN_FROM)],
    [-math.sin(_SEEN_FROM), 0, -math.cos(_SEEN_FROM)],
    [0, -1, 0],
])  # fmt: skip
_SIDES = ("centre", "left", "right")  # tints, as `stick_figure` numbers them
_DIAGONAL = (0.707, 0.707)
# A tick, a dash and a "!", for those who cannot tell the colours apart.
_GRADE_SIGNS = {
    "good": ((-5, 0.5, -1.5, 4), (-1.5, 4, 5, -3.5)),
    "fair": ((-5, 0, 5, 0),),
    "poor": ((0, -6, 0, 1), (0, 5.5, 0, 6)),
}


class CurveLook(NamedTuple):
    """All that a curve's drawing follows from."""

    curve: Curve
    name: str
    signs: Signs | None


class FigureLook(NamedTuple):
    """All that the drawing of a pose on the canvas follows from."""

    pose: Clip
    at: Point
    reach: tuple[Curve, float, float] | None = None  # of a key: a curve, and two shares of it


def disc(at: Point, radius: float, tint: str) -> InkBox:
    return InkBox(at, (radius, radius), tint)


def line(curve: Curve, tint: str, labels: tuple[InkLabel, ...] = ()) -> list[InkShape]:
    """Its line, and then its two ends."""
    return [
        InkLine(curve.points, HALF_WIDTH, tint, HALO, labels),
        disc(curve.ends[0][1], 1.5 * HALF_WIDTH, tint),
        InkArrow(*curve.at(1.0), ARROW, tint),
    ]


@functools.cache
def _badge(grade: str) -> tuple[InkBox | InkStrokes, ...]:
    rows = tuple((*ends, 1.4) for ends in _GRADE_SIGNS.get(grade, ()))
    sign = InkStrokes(rows, ("paper",) * len(rows))
    return disc((0, 0), 13, "paper"), disc((0, 0), 11, grade or "ungraded"), sign


def named_curve(look: CurveLook) -> Layered:
    """Its line with its words; and its ends and badges, which lie over all lines."""
    curve, name, signs = look
    title = f"{titles.short(name)} · {curve.layer.part}" if curve.layer else titles.short(name)
    words = [InkLabel(title, "note", 0.55, stretch=(0.1, 0.95))]
    if signs and signs.chance is not None:  # near enough to the fork to be read as its own
        share = min(badge_share(curve, 1), 0.4)
        words.append(InkLabel(f"{signs.chance:.0%}", "note", share, False, (share / 3, 0.5)))
    ribbon, *ends = line(curve, "layer" if curve.layer else "curve", tuple(words))
    for index, badge in enumerate(signs.badges if signs else ()):
        ends.append(Sticker(curve.at(badge_share(curve, index))[0], _badge(badge.grade)))
    return [ribbon], ends


def selection(spans: list[tuple[Curve, float, float]]) -> Layered:
    paths = [curve.between(first, last) for curve, first, last in spans]
    bands = [InkLine(path, 2.5 * HALF_WIDTH, "selection") for path in paths]
    cores = [InkLine(path, 0.7 * HALF_WIDTH, "curve") for path in paths]
    return (bands + cores,)


def good_places(places: list[Place]) -> Layered:
    rings = []
    for grade in sorted({place.grade for place in places}):
        points = np.array([place.at for place in places if place.grade == grade])
        for radius, tint in ((15, f"{grade} halo"), (7, "paper"), (5, grade)):
            rings.append(InkDots(points, radius, tint))
    return (rings,)


@functools.lru_cache(maxsize=32)
def _sticks(skeleton: Skeleton) -> tuple[Array, Array, list[str]]:
    """Each one's two points, its radius in millimetres, and its tint."""
    table = np.array(stick_figure(skeleton))
    tints = [_SIDES[int(side)] for side in table[:, 3]]
    return table[:, :2].astype(int), table[:, 2] * FIGURE_HEIGHT * 1.1, tints


@functools.lru_cache(maxsize=256)
def _strokes(pose: Clip, tint: str) -> InkStrokes:
    bones, radii, sides = _sticks(pose.skeleton)
    seen = pose.points()[0] @ _TO_PANEL
    low, high = seen.min(axis=0), seen.max(axis=0)
    size = max(pose.skeleton.size, (high - low).max() / 1.2, 1e-6)
    ends = ((seen - (low + high) / 2) * FIGURE_HEIGHT / size)[bones]
    order = np.argsort(ends[..., 2].sum(axis=1))  # far limbs first
    rows = np.column_stack([ends[..., :2].reshape(-1, 4), radii])[order].tolist()
    return InkStrokes(
        tuple(map(tuple, rows)), tuple(tint or sides[bone] for bone in order.tolist())
    )


def figure(pose: Clip, at: Point, tint: str = "", lift: float = 0.0) -> Sticker:
    """With no tint, its left and right have their own."""
    return Sticker(at, (_strokes(pose, tint),), (0.0, -lift))


def placed_figure(look: FigureLook) -> Layered:
    """Under the curves, the stretch that a key reaches; over them, the figure."""
    pose, at, reach = look
    if reach is None:
        return [], [figure(pose, at)]
    curve, first, last = reach
    band = InkLine(curve.between(first, last), 3.6 * HALF_WIDTH, "key's reach")
    diamond = [
        InkBox(at, (half, half), tint, _DIAGONAL, 1.5)
        for half, tint in ((10, "paper"), (8, "note"))
    ]
    return [band], [figure(pose, at, lift=KEY_LIFT), *diamond]


def outline(points: Array) -> InkDots:
    """Of a region."""
    return InkDots(points[::2], 3.2, "region")


def handwriting(points: Array) -> list[InkShape]:
    return [InkLine(points, 1.5, "note"), InkDots(points, 1.6, "note")]


def scribble(thing: Region | Ink | Note) -> Layered:
    if isinstance(thing, Region):
        return ([InkDots(thing.lattice(30), 1.7, "stipple"), outline(thing.points)],)
    if isinstance(thing, Ink):
        return (handwriting(thing.points),)
    lines = round(note_size(thing)[1] / NOTE_LINE)
    text = InkText(thing.text, NOTE_WIDTH, NOTE_LINE, lines, "note")
    return ([Sticker((thing.x, thing.y), (text,))],)
