"""A glove's hand model, as a wooden hand."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.controls import fingers
from vrcanvas.engine import mesh
from vrcanvas.engine.body import MeshPart
from vrcanvas.engine.mannequin import carver
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import X, Y
from vrcanvas.render import nodes, skins

_ABOVE = np.array(fingers.PARENTS[1:])
_FINGER = (0.0135, 0.0112, 0.0095, 0.0083, 0.0074)
RADII = (0.022, 0.016, 0.0118, 0.01, 0.0088, *_FINGER * 4)  # metres, at each point


def _model(accent: mesh.Tint) -> MeshPart:
    """Bone n moves the ball on point n. Those after them each stretch a rod a metre long."""
    pieces = []
    for point, radius in enumerate(RADII):
        pieces.append(mesh.ball(np.zeros(3), radius, 10))
        pieces[-1].vertices[:, mesh.TINT] = (
            accent if point in (0, *fingers.TIPS[:2]) else carver.MAPLE
        )
        pieces[-1].vertices[:, mesh.SKIN] = (point, point, 0)
    for point, above in enumerate(_ABOVE.tolist(), start=1):
        start, end = min(RADII[above], 0.017) * 0.94, RADII[point] * 0.94
        profile = [(share, *[start + share * (end - start)] * 2) for share in (0, 0.02, 0.98, 1)]
        pieces.append(mesh.turned(np.zeros(3), Y, X, profile, sides=10))
        pieces[-1].vertices[:, mesh.GRAIN] *= (1, 1, 0.04)
        pieces[-1].vertices[:, mesh.NORMAL] *= (1, 0, 1)
        pieces[-1].vertices[:, mesh.NORMAL.start] += 1e-3
        pieces[-1].vertices[:, mesh.TINT] = carver.MAPLE
        pieces[-1].vertices[:, mesh.SKIN] = (*[fingers.COUNT + point - 1] * 2, 0)
    whole = mesh.merged(pieces)
    return MeshPart(mesh.with_four_joints(whole.vertices), whole.triangles)


class Glove:
    """Draws a wooden hand that follows tracked finger joints."""

    def __init__(self, parent: Any, side: str) -> None:
        self._node = skins.part(parent, _model(carver.LEFT if side == "left" else carver.RIGHT))
        self._bones = np.tile(np.eye(3, 4, dtype=np.float32), (2 * fingers.COUNT - 1, 1, 1))
        self._buffer = skins.buffer(3 * len(self._bones))
        self._presence = nodes.SceneSwitch(self._node)
        self._node.hide(nodes.STAGE_MASK)
        self._node.set_shader(nodes.shader("wood", "wood"))
        skins.set_defaults(self._node)
        self._node.set_shader_inputs(bones=self._buffer, first=p3d.LVecBase2i(0), on_stage=0.0)

    def update(self, points: Array | None) -> None:
        self._presence.set(points is not None)
        if points is None:
            return
        rods, along = self._bones[fingers.COUNT :], points[1:] - points[_ABOVE]
        x, y, z = (along / np.sqrt((along * along).sum(axis=1, keepdims=True) + 1e-12)).T
        # The shortest turn from +Y to each rod gives it its two other axes.
        near = 1 / np.maximum(1 + y, 1e-4)
        rods[:, :, 0] = np.array([1 - x * x * near, -x, -x * z * near]).T
        rods[:, :, 2] = np.array([-x * z * near, -z, 1 - z * z * near]).T
        rods[:, :, 1], rods[:, :, 3] = along, points[_ABOVE]
        self._bones[: fingers.COUNT, :, 3] = points
        memoryview(self._buffer.modify_ram_image())[:] = self._bones.data.cast("B")
