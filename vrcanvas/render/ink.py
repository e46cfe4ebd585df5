"""Flat shapes as quads (n, 4, 14) for the ink shader. Lengths are millimetres, Y down."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.kernels import Array, kernel
from vrcanvas.render import nodes, theme
from vrcanvas.render.theme import Colour

LAYOUT = (("vertex", 2), ("place", 4), ("shape", 4), ("paint", 4))
ANCHOR, OFFSET, WITHIN, SHAPE, PAINT = (
    slice(0, 2),
    slice(2, 4),
    slice(4, 6),
    slice(6, 10),
    slice(10, 14),
)
BOX, GLYPH, RIBBON, ARROW, DOTS = range(5)
FRINGE = 2.0  # room round a shape for its soft edge
NOTHING = np.zeros((0, 4, 14), np.float32)
Point = tuple[float, float]


def inked(parent: Any, name: str, glyphs: Any) -> Any:
    """A node under which quads are drawn as ink, with this texture for their letters."""
    node = parent.attach_new_node(name)
    node.set_shader(nodes.shader("ink", "ink"))
    node.set_shader_inputs(
        glyphs=glyphs,
        grid=p3d.LVecBase4(0, 0, 1, 0),
        paper=p3d.LVecBase3(*theme.PAPER[:3]),
        viewport=p3d.LVecBase4(0, 0, 1, 1),
        clip=p3d.LVecBase4(-1e6, -1e6, 1e6, 1e6),
    )
    return node


def joined(parts: list[Array]) -> Array:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate(parts) if parts else NOTHING


def geom(parts: list[Array]) -> object:
    quads = joined(parts)
    return nodes.geom(LAYOUT, quads) if len(quads) else None


def stamp(
    at: Point, direction: Point, half: Point, shape: tuple[float, ...], colour: Colour
) -> Array:
    """One quad that reaches `half` along and across a unit direction."""
    (dx, dy), along, across = direction, half[0] + FRINGE, half[1] + FRINGE
    corners = ((-along, -across), (along, -across), (along, across), (-along, across))
    rows = [(*at, u * dx - v * dy, u * dy + v * dx, u, v, *shape, *colour) for u, v in corners]
    return np.array([rows], np.float32)


def box(rect: tuple[float, ...], colour: Colour, radius: float = 9.0, kind: int = BOX) -> Array:
    x, y, width, height = rect
    half = (width / 2, height / 2)
    return stamp(
        (x + half[0], y + half[1]), (1, 0), half, (*half, min(radius, *half), kind), colour
    )


def bar(at: Point, direction: Point, half: Point, colour: Colour) -> Array:
    """A rounded bar, or a disc if it is as long as it is wide."""
    return stamp(at, direction, half, (*half, min(half), BOX), colour)


def arrowhead(at: Point, direction: Point, size: float, halo: float, colour: Colour) -> Array:
    reach = 1.2 * size + 2.5 * halo
    return stamp(at, direction, (reach, reach), (size, halo, 0, ARROW), colour)


def dots(points: Array, radius: float, colour: Colour) -> Array:
    quads = np.repeat(bar((0, 0), (1, 0), (radius, radius), colour), len(points), axis=0)
    quads[..., ANCHOR] = points[:, None]
    return quads


def pinned(quads: Array, at: Point, offset: Point = (0.0, 0.0)) -> Array:
    """A drawing about the origin as one that hangs on a point, and so keeps its size."""
    quads = quads.copy()
    quads[..., OFFSET] += quads[..., ANCHOR] + offset
    quads[..., ANCHOR] = at
    return quads


@kernel
def _fill_strokes(ends: Array, radii: Array, colours: Array, quads: Array) -> None:
    for i in range(len(ends)):
        dx, dy = ends[i, 2] - ends[i, 0], ends[i, 3] - ends[i, 1]
        length, radius = np.sqrt(dx * dx + dy * dy), radii[i]
        cos, sin = (dx / length, dy / length) if length > 0 else (1.0, 0.0)
        for corner, (along, across) in enumerate(((-1, -1), (1, -1), (1, 1), (-1, 1))):
            u, v = along * (length / 2 + radius + FRINGE), across * (radius + FRINGE)
            row = quads[i, corner]
            row[0], row[1] = ends[i, 0] + dx / 2, ends[i, 1] + dy / 2
            row[2], row[3], row[4], row[5] = u * cos - v * sin, u * sin + v * cos, u, v
            row[6], row[7], row[8], row[9] = length / 2 + radius, radius, radius, BOX
            for part in range(4):
                row[10 + part] = colours[i, part]


def strokes(ends: Array, radii: Array, colours: Array) -> Array:
    """Round-ended lines, each given as x, y, x, y."""
    quads = np.empty((len(ends), 4, 14), np.float32)
    ends, radii, colours = (np.array(part, float, order="C") for part in (ends, radii, colours))
    _fill_strokes(ends, radii, colours, quads)
    return quads


@kernel
def _fill_ribbon(points: Array, reach: float, look: Array, quads: Array) -> None:
    last = len(points) - 1
    for i in range(last + 1):
        ahead, behind = min(i + 1, last), max(i - 1, 0)
        dx, dy = points[ahead, 0] - points[behind, 0], points[ahead, 1] - points[behind, 1]
        scale = reach / max(np.sqrt(dx * dx + dy * dy), 1e-9)
        # Each point gives two corners to the quad that it starts and two to the one that it ends.
        for quad, corner, side in ((i, 0, -1), (i, 3, 1), (i - 1, 1, -1), (i - 1, 2, 1)):
            if 0 <= quad < last:
                row = quads[quad, corner]
                row[0], row[1] = points[i, 0], points[i, 1]
                row[2], row[3] = -dy * scale * side, dx * scale * side
                row[4], row[5] = 0.0, reach * side
                for column in range(8):
                    row[6 + column] = look[column]


def ribbon(points: Array, half_width: float, halo: float, colour: Colour) -> Array:
    quads = np.empty((len(points) - 1, 4, 14), np.float32)
    look = np.array((half_width, halo, 0, RIBBON, *colour), np.float32)
    _fill_ribbon(points, half_width + halo + FRINGE, look, quads)
    return quads
