"""Lines and beads in the room."""

import struct
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import rotate
from vrcanvas.render import nodes, theme

PAINT = slice(9, 13)  # of a quad's corner
_WIRE = (("vertex", 3), ("other", 4), ("corner", 2), ("paint", 4))
_ROW = struct.Struct("15d")  # as `_fill` reads it; packing is quicker than an array from lists
_NONE = np.zeros((0, 4, 13), np.float32)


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
    rows, lines, count = [], [], 0
    for (place, turn, scale), points, radius, tint, joined in wires:
        if length := len(points):
            rows.append(_ROW.pack(length, joined, *turn, *place, scale, radius, *theme.WIRES[tint]))
            lines.append(points)
            count += length - 1 if joined else length
    quads = np.empty((count, 4, 13), np.float32)
    if rows:
        table = np.frombuffer(b"".join(rows)).reshape(len(rows), -1)
        _fill(np.ascontiguousarray(np.concatenate(lines, dtype=float)), table, quads)
    return quads


class WiresView:
    """Draws some wires, which may change in every frame."""

    _defined: ClassVar[tuple[str, ...]] = ()  # for the shader; handles show in any light

    def __init__(self, parent: Any, name: str, order: int) -> None:
        self.node = nodes.attach(parent, name, order=order)
        self.node.set_shader(nodes.shader("wire", "wire", self._defined))
        self.quads = nodes.LiveQuads(self.node, _WIRE)

    def show(self, wires: Sequence[Wire]) -> None:
        self.quads.show(quads_of(wires) if wires else _NONE)


class StringsView(WiresView):
    """Draws a frame's strings. The studio and every screen share the work of making their quads."""

    _defined = ("LIT",)
    _latest: ClassVar[tuple[Sequence[Wire], Array]] = ((), _NONE)

    def show(self, wires: Sequence[Wire]) -> None:
        if wires is not StringsView._latest[0]:
            StringsView._latest = (wires, quads_of(wires))
        self.quads.show(StringsView._latest[1])
