"""Find each swinging foot a tread on the scenery, and lift it over whatever is on the way."""

import math

import numpy as np

from vrcanvas.engine import treads
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.surfaces import STEP_UP, Surfaces, storey, surface, walked
from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.stepping import AIM, CLEAR, GROUND, NUDGE, STOOD
from vrcanvas.kernels import Array, kernel

# Lengths are shares of the height of an animal's hips.
SOLE, WIDTH = 0.2, 0.08  # of the room that a hoof or a paw needs
FARTHEST = 0.15  # that a foot is moved to find a tread
CLEARANCE = 0.02


@kernel
def _on_stage(mark: Array, x: float, y: float) -> tuple[float, float]:
    sin, cos = math.sin(mark[2]), math.cos(mark[2])
    return mark[0] + cos * x - sin * y, mark[1] + sin * x + cos * y


@kernel
def _lacks(
    ground: Surfaces, mark: Array, foot: Array, sole: tuple[float, float], height: float
) -> Array:
    """How far under the ground a foot would be, at even steps of a straight swing."""
    start, end = (
        _on_stage(mark, foot[STOOD], foot[STOOD + 1]),
        _on_stage(mark, foot[AIM], foot[AIM + 1]),
    )
    lacks, below = np.zeros(treads.ARC + 1), max(foot[STOOD + 2], foot[AIM + 2]) + STEP_UP
    for spot in range(1, treads.ARC):
        share = stepping.covered(spot / treads.ARC)
        x, y = start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
        level = foot[STOOD + 2] + share * (foot[AIM + 2] - foot[STOOD + 2])
        for along in (-0.5, 0.5):
            dx, dy = along * sole[0], along * sole[1]
            top, rise_x, rise_y = surface(ground, x + dx, y + dy, below)
            step = top - rise_x * dx - rise_y * dy - level
            for near in (spot - 1, spot, spot + 1):
                lacks[near] = max(lacks[near], step + min(CLEARANCE * height, step / 2))
    return lacks


@kernel
def _look_ahead(
    ground: Surfaces, members: Array, marks: Array, bodies: Array, feet: Array, height: float
) -> None:
    for member in members:
        mark, body = marks[member], bodies[member]
        home, heading = storey(ground, mark[0], mark[1]), mark[2] + body[stepping.HEADING]
        east, north = math.sin(heading), -math.cos(heading)
        sole = (SOLE * height * east, SOLE * height * north)
        for foot in feet[member]:
            foot[CLEAR] = 0.0
            if foot[stepping.LEFT_AT] < 0 or foot[stepping.SWING] == 0:
                # Its next landing is not known yet, so it keeps what it has.
                continue
            stood = _on_stage(mark, foot[STOOD], foot[STOOD + 1])
            aim = _on_stage(mark, foot[AIM] - foot[NUDGE], foot[AIM + 1] - foot[NUDGE + 1])
            below = (
                max(walked(ground, stood, aim, foot[STOOD + 2], home), foot[STOOD + 2], home)
                + STEP_UP
            )
            dx, dy, foot[GROUND], rise_x, rise_y = treads.tread(
                ground, aim, sole, WIDTH * height, FARTHEST * height, below
            )
            sin, cos = math.sin(mark[2]), math.cos(mark[2])
            foot[GROUND + 1], foot[GROUND + 2] = cos * dx + sin * dy, cos * dy - sin * dx
            foot[GROUND + 3] = -math.atan(rise_x * east + rise_y * north)
            foot[GROUND + 4] = -math.atan(rise_y * east - rise_x * north)
            seconds = (1 - foot[stepping.LEFT_AT]) * body[stepping.SECONDS]
            foot[CLEAR] = treads.arch(
                _lacks(ground, mark, foot, sole, height), foot[stepping.SWING], seconds
            )


def look_ahead(herd: Herd, members: Array, marks: Array, ground: Ground) -> None:
    """For some of a herd's animals, which all stand on `marks` (animals, 3)."""
    height = float(herd.build.tables.height)
    _look_ahead(ground.surfaces, members, marks, herd.bodies, herd.feet, height)
