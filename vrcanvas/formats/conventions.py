"""Units and up axes that files are written in."""

from __future__ import annotations

import math
from dataclasses import dataclass

from vrcanvas.errors import UserError

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.056444}
# For each up axis, the rows of the turn from the file's axes to ours.
AXES = {
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "x": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "-z": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "-x": ((0, 1, 0), (0, 0, -1), (-1, 0, 0)),
}


@dataclass(frozen=True)
class Overrides:
    """What the user knows about a file; None leaves it to be guessed."""

    metres_per_unit: float | None = None
    up: str | None = None
    life_size: bool = False  # a model that is far too large or small for the stage is scaled to fit

    @staticmethod
    def parse(units: str | float | None, up: str | None) -> Overrides:
        axis = None if up is None else up.strip().lower().removeprefix("+")
        if axis is not None and axis not in AXES:
            raise UserError(f"'{up}' is not an up axis; use one of {', '.join(AXES)}")
        return Overrides(None if units is None else _metres_per_unit(units), axis)


def _metres_per_unit(units: str | float) -> float:
    text = str(units).strip().lower()
    try:
        value = UNITS.get(text) or float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 1e-9 <= value <= 1e6:
        raise UserError(
            f"'{units}' is not a unit; use {', '.join(UNITS)} or the metres in one unit"
        )
    return value


def unit_name(metres_per_unit: float) -> str | None:
    return next((name for name, size in UNITS.items() if size == metres_per_unit), None)
