"""When someone who is at rest blinks, breathes, glances and shifts their weight.

Each follows from the time and a seed alone, so that scrubbing, playing and exporting agree.
"""

import math

from vrcanvas.controls.space import eased

BLINK_SLOT = 1.75  # seconds. Usually every other one has a blink, which makes 17 a minute.
CLOSING, SHUT, OPENING = 0.07, 0.04, 0.15  # seconds of a blink
BLINK = CLOSING + SHUT + OPENING
DOUBLE_BLINKS = 0.1  # their share of all
BREATH = 4.0  # seconds, on average
BREATHING_IN = 0.4  # the share of a breath
GLANCE_SLOT, SACCADE = 0.9, 0.05  # seconds for each glance, and for the eyes to get there
STANCE_SLOT, SHIFT = 6.0, 1.8  # seconds for each way of standing, and to get there
_WORD = 2**64 - 1
# Each rhythm draws numbers of its own.
_BLINKS, _BREATHS, _GLANCES, _STANCES = range(0, 16, 4)


def _chance(seed: int, stream: int, slot: int) -> float:
    """From 0 to 1, by SplitMix64's mixing. A generator would take far longer to seed."""
    word = ((seed << 40) + (stream << 32) + slot) * 0x9E3779B97F4A7C15 & _WORD
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB & _WORD
    return (word ^ word >> 31) / 2**64


def _lid(since: float) -> float:
    return eased(since / CLOSING) * eased((BLINK - since) / OPENING)


def blink(time: float, seed: int, amount: float) -> float:
    """How far the eyes are shut, from 0 to 1. An `amount` of 2 blinks twice as often."""
    slot, within = divmod(time, BLINK_SLOT)
    number = int(slot)
    if _chance(seed, _BLINKS, number) >= amount - (number + seed) % 2:
        return 0.0
    since = within - _chance(seed, _BLINKS + 1, number) * (BLINK_SLOT - 2 * BLINK)
    is_double = _chance(seed, _BLINKS + 2, number) < DOUBLE_BLINKS
    return _lid(since - BLINK if is_double and since > BLINK else since)


def breath(time: float, seed: int) -> float:
    """How full the lungs are, from −1 to 1. No two breaths take quite as long."""
    breaths = time / BREATH + _chance(seed, _BREATHS, 0)
    phase = (breaths + 0.12 * math.sin(1.3 * breaths)) % 1
    if phase < BREATHING_IN:
        return -math.cos(math.pi * phase / BREATHING_IN)
    return math.cos(math.pi * (phase - BREATHING_IN) / (1 - BREATHING_IN))


def _move(time: float, seed: int, stream: int, slot: float, takes: float) -> tuple[int, float]:
    """The slot that a time is in, and how far its one move has got."""
    number = math.floor(time / slot)
    start = number * slot + _chance(seed, stream, number) * (slot - takes)
    return number, eased((time - start) / takes)


def _spot(seed: int, slot: int) -> complex:
    """Most are near the middle, and eyes stray further across than up."""
    across, up = (2 * _chance(seed, _GLANCES + way, slot) - 1 for way in (1, 2))
    return complex(across * abs(across), up * abs(up) / 2)


def glance(time: float, seed: int) -> tuple[float, float]:
    """To the left and up, from −1 to 1. The eyes rest, and then dart."""
    slot, share = _move(time, seed, _GLANCES, GLANCE_SLOT, SACCADE)
    was = _spot(seed, slot - 1)
    now = was + share * (_spot(seed, slot) - was)
    return now.real, now.imag


def _stance(seed: int, slot: int) -> float:
    return (-1) ** (slot + seed) * (0.35 + 0.55 * _chance(seed, _STANCES + 1, slot))


def weight(time: float, seed: int) -> float:
    """From −1, over the right foot, to 1. It sways a little between its shifts."""
    slot, share = _move(time, seed, _STANCES, STANCE_SLOT, SHIFT)
    was, sway = _stance(seed, slot - 1), 0.1 * math.sin(1.1 * time + seed)
    return was + share * (_stance(seed, slot) - was) + sway
