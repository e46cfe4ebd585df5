"""One performer's springs, from frame to frame."""

import numpy as np

from vrcanvas.controls.space import eased
from vrcanvas.engine.springs.records import SpringSettings
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.springs import posing
from vrcanvas.motion.springs.live import LiveSprings
from vrcanvas.motion.springs.rig import SpringRig
from vrcanvas.motion.springs.sway import Sway

EASING = 0.3  # seconds in which springs pass from how they were to a motion's own sway


class Swinger:
    """Shows a motion's sway if it has one, and else simulates. Either carries on from the other."""

    def __init__(self, skeleton: Skeleton, settings: SpringSettings) -> None:
        self.skeleton, self.settings = skeleton, settings
        self.rig: SpringRig | None = None  # once a job has made it
        self.rigged_with: SpringSettings | None = None
        self.sway: Sway | None = None
        self.motion: object = None  # that the sway is for, or is awaited for
        self.swayed_with: SpringSettings | None = None
        self.time = 0.0  # seconds into that motion
        self.is_driven = False  # their motion has no known past
        self._live: LiveSprings | None = None
        self._live_from: object = None
        self._shown: SpringRig | None = None  # the rig that `_bends` are of
        self._bends = np.zeros((0, 4), np.float32)
        self._easing: Array | None = None  # (2, springs, 4): the bends to ease from, and to
        self._eased = 0.0

    def cut(self) -> None:
        """Time has jumped."""
        self._easing = None
        if self._live:
            self._live.cut(self._bends)

    def ease(self) -> None:
        """From the bends that they have now, to those of the next sway."""
        self._easing, self._eased = np.stack([self._bends, self._bends]), 0.0

    def _show(self, rig: SpringRig) -> None:
        if rig is not self._shown:
            if self._shown is None or self._shown.names != rig.names:
                self._bends, self._easing = rig.hanging.copy(), None
            self._shown = rig

    def play(self, seconds: float, rotations: Array, offsets: Array) -> None:
        """Bend a pose by the sway."""
        assert self.sway
        rig, bends, rate, _ = self.sway
        self._show(rig)
        self._live = None
        posing.bends_at(bends, self.time * rate, self._bends)
        if self._easing is not None:
            self._eased += seconds / EASING
            self._easing[1] = self._bends
            posing.bends_at(self._easing, eased(min(self._eased, 1.0)), self._bends)
            self._easing = self._easing if self._eased < 1 else None
        posing.bend(rig.parents, rig.springs, rig.constraints, self._bends, rotations, offsets)

    def simulate(
        self,
        seconds: float,
        mark: tuple[float, float, float],
        floor: float,
        pose: tuple[Array, Array, Array],
        baked: tuple[str, ...],
    ) -> None:
        """Bend a pose by a live simulation. Joints that have `baked` springs swing afresh."""
        assert self.rig
        if self._live is None or self._live_from != (self.rig, baked):
            rig, self._live_from = self.rig.resetting(baked), (self.rig, baked)
            self._show(rig)
            self._live = LiveSprings(rig, self._bends)
        rig, (_, rotations, offsets) = self._live.rig, pose
        if len(rig.springs):
            self._live.advance(seconds, mark, floor, pose, self._bends)
        posing.bend(rig.parents, rig.springs, rig.constraints, self._bends, rotations, offsets)
