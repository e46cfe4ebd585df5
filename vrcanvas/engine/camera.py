"""Where each screen looks from, in the performers' coordinates."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

from vrcanvas.controls import parameters as p
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Eye
from vrcanvas.engine.screen import Framing, Screen

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

Spot = tuple[float, float]
FOLLOWING, STEADYING = 0.25, 0.08  # half-lives, in seconds


@functools.lru_cache(maxsize=32)
def _framed(screen: Screen, shot: Framing, spot: Spot, aspect: float) -> Eye:
    return screen.through(shot.placement(spot), shot.view, aspect)


class Cameras:
    """Works out where each screen's camera is, whether fixed, following or hand-held."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._workspace = studio, studio.workspace
        self.spot: Spot = (0.0, 0.0)  # on the floor, under the chosen performer
        self._spots: list[complex] = []
        self.hand = Framing().placement()

    def cut(self) -> None:
        """The performer who is followed has been put somewhere else."""
        self._spots = []

    def step(self, seconds: float) -> None:
        studio, stage = self._studio, self._studio.stage
        if stage.active in stage.shown and stage.active not in studio.booth.runner.staging.offstage:
            here = complex(*stage.place_of(stage.active)[:2])
            share, (near, far) = 1 - 0.5 ** (seconds / FOLLOWING), self._spots or (here, here)
            near += share * (here - near)
            far += share * (near - far)
            # Twice smoothed and carried on, it does not lag behind a steady walk or a gallop.
            self._spots, self.spot = [near, far], ((2 * near - far).real, (2 * near - far).imag)
        held = studio.tracks.camera or self._held()
        share = 1 - 0.5 ** (seconds / STEADYING)
        self.hand = space.towards(self.hand, held, share, share) if held else self.hand

    def _held(self) -> Placement | None:
        """The other hand; or at a desk, its own view. A hand that is lost holds still."""
        studio, workspace = self._studio, self._workspace
        other = "right" if workspace.value(p.LEFT_HANDED) else "left"
        hand = studio.pointers[other].hand
        if workspace.in_vr or hand.in_air:
            return studio.floor.relative(hand.aim) if hand.tracked else None
        return None if workspace.project.locked else studio.floor.relative(studio.desk.camera)

    def view(self, screen: Screen, aspect: float) -> tuple[Eye, Spot]:
        """And the spot that the pool of light is on."""
        value, mode, shot = self._workspace.value, screen.camera, screen.shot
        if mode == "measured":
            return screen.measured(), (0.0, 0.0)
        if mode == "cues":
            mode, shot = value(p.CAMERA), Framing(*map(value, p.SHOT))
        spot = self.spot if mode == "following" else (0.0, 0.0)
        if mode == "hand":
            return screen.through(self.hand, shot.view, aspect), spot
        return _framed(screen, shot, spot, aspect), spot

    def take_mine(self) -> None:
        """Put the cues' camera where the user sees the stage from."""
        x, y, z = self._studio.floor.inward(self._studio.head.position)
        found = (math.degrees(math.atan2(x, -y)), z, math.hypot(x, y), 0.0, 0.0)
        for parameter, value in zip(p.SHOT, found, strict=False):
            assert parameter.range
            self._workspace.set_value(parameter, round(space.clamp(value, *parameter.range[:2]), 1))
