"""Voxels in a virtual dome."""

import math
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.engine import voxels
from vrcanvas.engine.screen import Framing
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.render import nodes, wires
from vrcanvas.render.lens import Lens

HALF_HEIGHT, DISTANCE = 0.22, 2.45  # the volume is a unit wide


def _glass(height: float) -> list[Wire]:
    """A drum as tall as half the volume, under a cap."""
    around, up = np.linspace(0, math.tau, 97), np.linspace(0, math.pi, 49)
    flat = np.column_stack([np.cos(around), np.sin(around), 0 * around]) * 0.52
    drum = height / 2
    lines = [flat, flat + np.array([0, 0, drum]), flat * 1.06 - (0, 0, 0.03)]
    for x, y, _ in flat[6:54:12]:
        arch = np.column_stack([x * np.cos(up), y * np.cos(up), drum + 0.33 * np.sin(up)])
        lines.append(np.vstack([(x, y, 0), arch, (-x, -y, 0)]))
    return [Wire(Placement(), line, 0.0011, "glass", True) for line in lines]


class DomeView:
    """Previews a volumetric display by drawing its voxels inside a virtual dome."""

    def __init__(self, output: Any) -> None:
        self._output, root = output, p3d.NodePath("dome")
        nodes.uniform(root, "look", p3d.PTA_LVecBase4f, 5)
        self._voxels = wires.WiresView(root, "voxels", 0)
        self._glass = wires.WiresView(root, "glass", 1)
        self._voxels.node.set_depth_write(True)
        self._camera = Lens(output, root)
        self._camera.region.set_clear_color((0.02, 0.02, 0.03, 1))
        self._height = 0.5
        self._glass.show(_glass(self._height))

    def show(self, size: voxels.Size, records: Array) -> None:
        pitch = 1 / max(size[:2])
        if self._height != size[2] * pitch:
            self._height = size[2] * pitch
            self._glass.show(_glass(self._height))
        places = (records[:, :3] + 0.5 - (size[0] / 2, size[1] / 2, 0)) * pitch
        quads = wires.quads_of([Wire(Placement(), places, 0.6 * pitch, "handle")])
        quads[..., wires.PAINT][..., :3] = voxels.rgb_of(records[:, 3])[:, None] / 255
        self._voxels.quads.show(quads)

    def look(self, around: float, above: float) -> None:
        """In degrees."""
        far, up = DISTANCE * max(1.0, self._height + 0.3), math.radians(above)
        aim, (width, height) = 0.52 * self._height, self._output.get_size()
        shot = Framing(around, aim + far * math.sin(up), far * math.cos(up), aim=aim)
        self._camera.look_from(shot.placement(), HALF_HEIGHT * width / max(height, 1), HALF_HEIGHT)
