"""Lines and beads in the room."""

from typing import Any

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import rotate
from vrcanvas.studio.stagecraft.reaching import Wire
from vrcanvas.view import nodes, theme

PAINT = slice(9, 13)  # of a quad's corner
_WIRE = (("vertex", 3), ("other", 4), ("corner", 2), ("paint", 4))


@kernel
def _fill(points: Array, frame: Array, look: Array, quads: Array) -> None:
    """`frame` is a turn, a place and a scale, and `look` a radius and a colour."""
    joined, turn = len(points) - len(quads), (frame[0], frame[1], frame[2], frame[3])
    for index in range(len(quads)):
        for end in range(2):
            x, y, z = points[index + end * joined]
            point = rotate(turn, x, y, z)
            for axis in range(3):
                quads[index, :, 3 * end + axis] = point[axis] * frame[7] + frame[4 + axis]
        for corner, (along, across) in enumerate(((-1, -1), (1, -1), (1, 1), (-1, 1))):
            row = quads[index, corner]
            row[6], row[7], row[8] = look[0] * frame[7], along, across
            for part in range(4):
                row[9 + part] = look[1 + part]


def quads_of(wire: Wire) -> Array:
    position, rotation, scale = wire.frame
    quads = np.empty((max(len(wire.points) - wire.joined, 0), 4, 13), np.float32)
    frame, look = (
        np.array([*rotation, *position, scale], float),
        np.array([wire.radius, *theme.WIRES[wire.tint]]),
    )
    _fill(np.array(wire.points, float, order="C"), frame, look, quads)
    return quads


def show(node: Any, wires: list[Array]) -> None:
    quads = np.concatenate(wires) if wires else np.zeros(0)
    nodes.replace(node, nodes.geom(_WIRE, quads) if len(quads) else None)


def attach(parent: Any, name: str, order: int) -> Any:
    node = nodes.attach(parent, name, order=order)
    node.set_shader(nodes.shader("wire", "wire"))
    return node
