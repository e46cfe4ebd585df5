"""The colours of the sheet and of the aids in the room, as sRGB with opacity."""

Colour = tuple[float, float, float, float]


def _hex(code: int, opacity: float = 1.0) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, opacity


def _faded(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], opacity


BUTTON = _hex(0x3F3A36)
TEXT = _hex(0xF6EFE4)
QUIET = _hex(0xC9BCAB)
CHOSEN = _hex(0x3468C7)

PAPER = _hex(0xF8F5EE)
GRID = _hex(0xD5CDBE)
NOTE = _hex(0x45423F)
CURVE = _hex(0x2563D6)
SELECTION = _hex(0xFFC928)
PLAYHEAD = _hex(0xE02D24)
TAG = _hex(0x1A1614, 0.85)  # behind a caption
LAYER = _hex(0x8A4FD0)
REGION = _hex(0x2E9E55)
GRADES = {"good": REGION, "fair": _hex(0xF09A1A), "poor": PLAYHEAD}
SIDES = (_hex(0x3B3734), _hex(0x3C78D8), _hex(0xC8473A))  # of a figure: centre, left and right
WIRES = {
    "handle": TEXT,
    "glass": _hex(0xA8C8E8, 0.3),
    "cord": _hex(0xE9DFC8),
    "wood": _hex(0xC99552),
    "brass": _hex(0xF0C040),
    "lit": _hex(0x7BE0A0, 0.45),
    "chosen": SELECTION,
    "halo": _hex(0xFFC928, 0.25),
    "bubble": _hex(0x7BE0A0, 0.13),
    "playhead": PLAYHEAD,
    "near": _hex(0x4FE07A, 0.85),  # a limb that a pinch would take
    "held": _hex(0xFF4034, 0.85),
    "guide": _hex(0x4A90FF),
    "candidate": _hex(0xB872F0),
    "best": _hex(0x4FE07A),
    "left": _hex(0x5C9BFF),
    "right": _hex(0xFF6A58),
    "centre": _hex(0x55CC7A),
    "ghost": _hex(0x9FE8FF),  # a drill's
    "ghost hand": _hex(0x9FE8FF, 0.4),
    "astray": _hex(0xFFC928, 0.6),  # a limb that is not where that ghost's is
    "past": _hex(0x7FB4FF),  # onion skins
    "future": _hex(0x9BE8A8),
}
WIRES |= {f"{side} faint": _faded(WIRES[side], 0.35) for side in ("left", "right", "centre")}
# The tints of shapes on the sheet.
INKS = {
    "paper": PAPER,
    "note": NOTE,
    "curve": CURVE,
    "layer": LAYER,
    "region": REGION,
    "selection": SELECTION,
    "playhead": PLAYHEAD,
    "centre": SIDES[0],
    "left": SIDES[1],
    "right": SIDES[2],
    "ungraded": GRID,
    "stipple": _faded(REGION, 0.5),
    "key's reach": _faded(NOTE, 0.16),
    "trace": _faded(PLAYHEAD, 0.55),
    "focus": _faded(CURVE, 0.16),
    "upcoming": _faded(SELECTION, 0.8),
    "pointed at": _faded(SELECTION, 0.5),
    "to be erased": _faded(PLAYHEAD, 0.5),
    **GRADES,
    **{f"{grade} halo": _faded(colour, 0.3) for grade, colour in GRADES.items()},
}
