"""The hand as a pen round the still copy: what it is over, and the stroke that it is drawing."""

import numpy as np

from vrcanvas.editor.pointer import Pointer
from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.instruments.sketch.tools.stand import RANGE, Stand
from vrcanvas.kernels import Array

MOST_POINTS = 600


class Pen:
    """Its points are in the still character's coordinates."""

    def __init__(self) -> None:
        self.at: Array | None = None
        self.stroke: list[Array] = []

    def move(self, pointer: Pointer, stand: Stand, sight: Sight, bones: Bones) -> None:
        """At a desk it is on the map, or on a view plane. In VR it is the nib."""
        self.at, aim = None, stand.frame.relative(pointer.hand.aim)
        if not pointer.hand.tracked:
            return
        if not sight.flat:
            self.at = np.array(stand.frame.inward(pointer.tip))
            return
        through = np.zeros(3) if stand.mapped else bones.pose.root[0]
        normal = np.array([0.0, 0.0, -1.0]) if stand.mapped else sight.forward
        if (slope := float(normal @ aim.forward)) > 0.05:
            self.at = aim.position + np.multiply(
                aim.forward, (through - aim.position) @ normal / slope
            )
            if stand.mapped and (far := float(np.linalg.norm(self.at))) > 8 * RANGE:
                self.at *= 8 * RANGE / far

    def draw(self, pointer: Pointer, may_begin: bool, in_air: bool) -> Array | None:
        """Returns a stroke as it ends. The jerk of letting go of a trigger is left out."""
        begins = pointer.pressed and may_begin
        if self.at is not None and (begins or (self.stroke and (pointer.down or not in_air))):
            kept = self.stroke if len(self.stroke) < MOST_POINTS else self.stroke[::2]
            self.stroke = [*kept, self.at]
        if not self.stroke or pointer.down:
            return None
        stroke, self.stroke = np.array(self.stroke), []
        return stroke
