"""Numbers with units, as they are shown and as they may be typed."""

import math
import re

from vrcanvas.errors import UserError

# Each kind of quantity, with its units as multiples of one of them.
_KINDS = (
    {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "in": 0.0254, "ft": 0.3048},
    {"s": 1.0, "sec": 1.0, "ms": 0.001, "min": 60.0},
    {"°": 1.0, "deg": 1.0, "rad": 180 / math.pi},
    {"m/s": 1.0, "km/h": 1 / 3.6, "mph": 0.44704},
    {"kg": 1.0, "g": 0.001, "lb": 0.45359237},
    {"": 1.0, "×": 1.0, "x": 1.0, "%": 0.01},
)
_QUANTITY = re.compile(r"\s*([-+−]?(?:\d+[.,]?\d*|[.,]\d+))\s*(\S*)\s*")
_TIGHT = ("°", "%", "×", "")  # follow their number with no space


def shown(value: float, step: float, unit: str) -> str:
    """With as many decimals as its step needs, or up to three if it lies between steps."""
    decimals = 0 if step >= 1 and step % 1 == 0 else 1 if round(step * 10, 6) % 1 == 0 else 2
    while decimals < 3 and abs(round(value, decimals) - value) > max(step / 50, 1e-9):
        decimals += 1
    number = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return f"{number}{unit}" if unit in _TIGHT else f"{number} {unit}"


def parse(text: str, label: str, low: float, high: float, unit: str) -> float:
    """What was typed, in `unit`. A number with no unit is taken to be in that one."""
    units = next((kind for kind in _KINDS if unit in kind), {unit.lower(): 1.0})
    match = _QUANTITY.fullmatch(text.lower())
    if not match:
        raise UserError(f"{label} cannot be '{text.strip()}'; type a number.")
    number, typed_unit = float(match[1].replace(",", ".").replace("−", "-")), match[2]
    if typed_unit and typed_unit not in units:
        known = ", ".join(filter(None, units))
        raise UserError(f"{label} cannot be in '{typed_unit}'; use {known}.")
    if typed_unit:
        number *= units[typed_unit] / units.get(unit, 1.0)
    if not low <= (number := round(number, 6)) <= high:
        limits = f"{low:g} to {high:g} {unit}".rstrip()
        raise UserError(f"{label} cannot be {text.strip()}; use {limits}.")
    return number
