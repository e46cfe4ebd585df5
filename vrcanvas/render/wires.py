"""Lines and beads in the room."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import rotate
from vrcanvas.render import nodes, theme

PAINT = slice(9, 13)  # of a quad's corner
_WIRE = (("vertex", 3), ("other", 4), ("corner", 2), ("paint", 4))


@kernel
def _fill(points: Array, wires: Array, quads: Array) -> None:
    """A row of `wires` is a count of points, whether they are joined, a turn, a place, a scale,
    a radius and a colour.
    """
    first = quad = 0
    for wire in wires:
        count, joined, turn = int(wire[0]), int(wire[1]), (wire[2], wire[3], wire[4], wire[5])
        for index in range(first, first + count - joined):
            for end in range(2):
                at = index + end * joined
                point = rotate(turn, points[at, 0], points[at, 1], points[at, 2])
                for corner in range(4):
                    for axis in range(3):
                        quads[quad, corner, 3 * end + axis] = point[axis] * wire[9] + wire[6 + axis]
            for corner, (along, across) in enumerate(((-1, -1), (1, -1), (1, 1), (-1, 1))):
                quads[quad, corner, 6] = wire[10] * wire[9]
                quads[quad, corner, 7], quads[quad, corner, 8] = along, across
                for part in range(4):
                    quads[quad, corner, 9 + part] = wire[11 + part]
            quad += 1
        first += count


def quads_of(wires: Sequence[Wire]) -> Array:
    rows = [
        (len(points), joined, *turn, *place, scale, radius, *theme.WIRES[tint])
        for (place, turn, scale), points, radius, tint, joined in wires
        if len(points)
    ]
    quads = np.empty((sum(row[0] - row[1] for row in rows), 4, 13), np.float32)
    if rows:
        points = np.concatenate([wire.points for wire in wires if len(wire.points)], dtype=float)
        _fill(np.ascontiguousarray(points), np.array(rows, float), quads)
    return quads


def geom(quads: Array) -> Any:
    return nodes.geom(_WIRE, quads) if len(quads) else None


def show(node: Any, wires: Sequence[Wire]) -> None:
    nodes.replace(node, geom(quads_of(wires)) if wires else None)


def attach(parent: Any, name: str, order: int) -> Any:
    node = nodes.attach(parent, name, order=order)
    node.set_shader(nodes.shader("wire", "wire"))
    return node


class StringsView:
    """Draws a frame's strings. The studio and every screen share one piece of geometry."""

    _latest: ClassVar[tuple[Sequence[Wire], Any]] = ((), None)

    def __init__(self, parent: Any, order: int) -> None:
        self._node = attach(parent, "strings and bars", order)
        self._shown: Sequence[Wire] = ()

    def show(self, strings: Sequence[Wire]) -> None:
        if strings is self._shown:
            return
        self._shown = strings
        if strings is not StringsView._latest[0]:
            StringsView._latest = (strings, geom(quads_of(strings)))
        nodes.replace(self._node, StringsView._latest[1])
