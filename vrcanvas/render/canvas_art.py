"""How each thing on the canvas is drawn, as quads for the ink shader."""

import functools
import math

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.engine.act import stick_figure
from vrcanvas.engine.panels import TEXT
from vrcanvas.instruments.canvas.curve import Curve, Point
from vrcanvas.instruments.canvas.elements import Ink, Note, Region
from vrcanvas.instruments.canvas.tools.easel import (
    FIGURE_HEIGHT,
    KEY_LIFT,
    NOTE_LINE,
    NOTE_WIDTH,
    note_size,
)
from vrcanvas.instruments.canvas.tools.joins import Signs, badge_share
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.render import ink, theme
from vrcanvas.render.lettering import Lettering, Style
from vrcanvas.render.theme import Colour

HALF_WIDTH, HALO, ARROW = 4.2, 3.5, 16.0
LABEL_WIDTH = 300.0
_SEEN_FROM = math.radians(52)  # to the figure's right of straight in front
_TO_PANEL = np.array([
    [math.cos(_SEEN_FROM), 0, -math.sin(_SEEN_FROM)],
    [-math.sin(_SEEN_FROM), 0, -math.cos(_SEEN_FROM)],
    [0, -1, 0],
])  # fmt: skip


def disc(at: Point, radius: float, colour: Colour) -> Array:
    return ink.bar(at, (1, 0), (radius, radius), colour)


def faded(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], opacity


def line(curve: Curve, colour: Colour) -> tuple[Array, Array]:
    """Its line, and its two ends, which go above every line so that joins stay clear."""
    start = disc(curve.ends[0][1], 1.5 * HALF_WIDTH, colour)
    ends = np.concatenate([start, ink.arrowhead(*curve.at(1.0), ARROW, 0, colour)])
    return ink.ribbon(curve.points, HALF_WIDTH, HALO, colour), ends


def _beside(letters: Lettering, curve: Curve, share: float, text: str, side: int) -> Array:
    """Text clear of a curve: on its upper side, or else to its right, unless `side` is −1."""
    at, (dx, dy) = curve.at(share)
    out_x, out_y = (side * dy, -side * dx) if dx > 0 else (-side * dy, side * dx)
    width = min(letters.width(text, TEXT) + 1, LABEL_WIDTH, max(0.9 * curve.length, 90))
    behind, ahead = at[0] - curve.points[:, 0].min(), curve.points[:, 0].max() - at[0]
    if side > 0 and out_x > 0.1 and ahead < min(width, behind) and behind > width / 2:
        out_x, out_y = -out_x, -out_y  # past the curve's end it could leave the sheet
    if curve.start == curve.end and side > 0:  # beyond a loop's far end, clear of any other's
        at = curve.at(0.5)[0]
        out_x, out_y = math.copysign(1, at[0] - curve.points[0, 0]), 0.0
    quads = letters.set(text, (-width / 2, -12, width, 24), Style(TEXT, theme.NOTE)).copy()
    quads[..., ink.OFFSET] += (clamp(out_x * 4, -1, 1) * width / 2 + out_x * 16, out_y * 28)
    quads[..., ink.ANCHOR] = at
    return quads


@functools.cache
def _badge(grade: str) -> Array:
    """A tick, a dash or a "!", for those who cannot tell the colours apart."""
    signs: dict[str, list[tuple[float, ...]]] = {
        "good": [(-5, 0.5, -1.5, 4), (-1.5, 4, 5, -3.5)],
        "fair": [(-5, 0, 5, 0)],
        "poor": [(0, -6, 0, 1), (0, 5.5, 0, 6)],
    }
    ends = np.array(signs.get(grade, [])).reshape(-1, 4)
    sign = ink.strokes(ends, np.full(len(ends), 1.4), np.tile(theme.PAPER, (len(ends), 1)))
    return np.concatenate(
        [disc((0, 0), 13, theme.PAPER), disc((0, 0), 11, theme.GRADES[grade]), sign]
    )


def curve(letters: Lettering, look: tuple[Curve, str, Signs | None]) -> tuple[Array, Array, Array]:
    """Its words, its line, and its ends and badges."""
    shape, name, signs = look
    words = [
        _beside(letters, shape, 0.55, f"{name} · {shape.layer.part}" if shape.layer else name, 1)
    ]
    ribbon, *ends = line(shape, theme.LAYER if shape.layer else theme.CURVE)
    for index, badge in enumerate(signs.badges if signs else ()):
        ends.append(ink.pinned(_badge(badge.grade), shape.at(badge_share(shape, index))[0]))
    if signs and signs.chance is not None:
        words.append(
            _beside(letters, shape, min(badge_share(shape, 1), 0.4), f"{signs.chance:.0%}", -1)
        )
    return np.concatenate(words), ribbon, np.concatenate(ends)


@functools.lru_cache(maxsize=32)
def _sticks(skeleton: Skeleton) -> tuple[Array, Array, Array]:
    table = np.array(stick_figure(skeleton))
    return table[:, :2].astype(int), table[:, 2], np.array(theme.SIDES)[table[:, 3].astype(int)]


@functools.lru_cache(maxsize=256)
def _figure(pose: Clip, colour: Colour | None) -> Array:
    bones, radii, colours = _sticks(pose.skeleton)
    seen = pose.points()[0] @ _TO_PANEL
    low, high = seen.min(axis=0), seen.max(axis=0)
    size = max(pose.skeleton.size, (high - low).max() / 1.2, 1e-6)
    ends = ((seen - (low + high) / 2) * FIGURE_HEIGHT / size)[bones]
    order = np.argsort(ends[..., 2].sum(axis=1))  # far limbs first
    paint = np.tile(colour, (len(bones), 1)) if colour else colours[order]
    return ink.strokes(ends[order, :, :2].reshape(-1, 4), radii[order] * FIGURE_HEIGHT * 1.1, paint)


def figure(pose: Clip, at: Point, colour: Colour | None = None, lift: float = 0.0) -> Array:
    return ink.pinned(_figure(pose, colour), at, (0.0, -lift))


def placed_figure(
    look: tuple[Clip, Point, tuple[Curve, float, float] | None],
) -> tuple[Array, Array]:
    """Under the curves, the stretch that a key reaches; over them, the figure."""
    pose, at, keyed = look
    if keyed is None:
        return ink.NOTHING, figure(pose, at)
    shape, first, last = keyed
    band = ink.ribbon(shape.between(first, last), 3.6 * HALF_WIDTH, 0, faded(theme.NOTE, 0.16))
    diamond = [
        ink.stamp(at, (0.707, 0.707), (half, half), (half, half, 1.5, ink.BOX), colour)
        for half, colour in ((10, theme.PAPER), (8, theme.NOTE))
    ]
    return band, np.concatenate([figure(pose, at, lift=KEY_LIFT), *diamond])


def dotted(points: Array, colour: Colour) -> Array:
    return ink.dots(points[::2], 3.2, colour)


def scribble(letters: Lettering, thing: Region | Ink | Note) -> tuple[Array]:
    if isinstance(thing, Region):
        stipple = ink.dots(thing.lattice(30), 1.7, faded(theme.REGION, 0.5))
        return (np.concatenate([stipple, dotted(thing.points, theme.REGION)]),)
    if isinstance(thing, Ink):
        return (handwriting(thing.points),)
    style = Style(TEXT, theme.NOTE, lines=round(note_size(thing)[1] / NOTE_LINE), from_top=True)
    return (ink.pinned(letters.set(thing.text, (0, 0, NOTE_WIDTH, NOTE_LINE), style), thing[:2]),)


def handwriting(points: Array) -> Array:
    return np.concatenate(
        [ink.ribbon(points, 1.5, 0, theme.NOTE), ink.dots(points, 1.6, theme.NOTE)]
    )
