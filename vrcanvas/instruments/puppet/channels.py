"""From a control to a link's value: gain, mirror, viscosity, spring and limits."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector, clamp
from vrcanvas.instruments.puppet.grip import Held
from vrcanvas.instruments.puppet.links import AXES, Link

TRAVEL = 0.25  # metres of a hand's movement that count as a whole control
QUARTER = math.pi / 2  # what a whole control turns a joint by, at a gain of one
SPRING_HERTZ = (7.0, 1.6)  # at the least spring and at the most
DAMPING = 0.3  # of critical
NOTHING: Vector = (0.0, 0.0, 0.0)


class Playing(NamedTuple):
    """What the user does in one frame."""

    grips: Mapping[str, Held]  # of those there are
    read: Callable[[str], float | None] = lambda _: None  # any other control
    steer: float = 0.0  # radians a second, to the left
    gain: float = 1.0  # times every link's
    viscosity: float = 0.0  # seconds added to every link's
    springs: bool = False
    leaps: bool = True
    sure_feet: bool = True
    balance: float = 1.0
    moved: Mapping[Link, tuple[str, ...]] = {}  # the controls of links that have had to give way

    def controls(self, link: Link) -> tuple[str, ...]:
        return self.moved.get(link, link.control) if self.moved else link.control

    def has(self, control: str) -> bool:
        return control in self.grips or self.value(control) is not None

    def grip(self, link: Link) -> str | None:
        """Which hand, or the head, plays a link."""
        for control in self.controls(link):
            if self.has(control):
                return owner if (owner := control.partition("/")[0]) in self.grips else None
        return None

    def value(self, control: str) -> float | None:
        owner, _, part = control.partition("/")
        if (held := self.grips.get(owner)) is None:
            return self.read(control)
        if part in ("x", "y", "z"):
            return held.shift["xyz".index(part)] / TRAVEL
        if part in AXES:
            return space.to_vector(held.turn)[AXES.index(part)] / QUARTER
        return held.values.get(part, 0.0 if part in ("trigger", "open") else None)


def asked(link: Link, playing: Playing) -> Vector:
    """In the character's frame: a rotation vector, a shift in limb lengths, or a share in X."""
    gain, flip = link.gain * playing.gain, -1 if link.mirror else 1
    if link.kind in ("turn", "reach", "camera"):
        held = playing.grips.get(playing.grip(link) or "", Held())
        ahead = 1 if link.kind == "camera" else -1  # a puppet faces the other way
        if link.kind == "reach" or link.target == ("place",):
            x, y, z = space.scaled(held.shift, gain / (2 * TRAVEL))
            return ahead * flip * x, ahead * y, z + link.rest / 100
        x, y, z = space.scaled(space.to_vector(held.turn), gain)
        return ahead * x + math.radians(link.rest), ahead * flip * y, flip * z
    values = (playing.value(control) for control in playing.controls(link))
    value = next((reading for reading in values if reading is not None), 0.0) * gain * flip
    if link.kind in ("shape", "hold"):
        return value + link.rest / 100, 0.0, 0.0
    return value * QUARTER + math.radians(link.rest), 0.0, 0.0


def limited(link: Link, value: Vector) -> Vector:
    shifts = link.kind == "reach" or link.target == ("place",)
    unit = 0.01 if shifts or link.kind in ("shape", "hold") else math.pi / 180
    (x, y, z), low, high, side = value, link.low * unit, link.high * unit, link.side * unit
    if shifts:
        return clamp(x, -side, side), clamp(y, -side, side), clamp(z, low, high)
    return clamp(x, low, high), clamp(y, -side, side), clamp(z, -side, side)


@dataclass
class Smoothing:
    """Both filters are solved exactly, so that the frame rate does not change the feel."""

    thick: Vector | None = None  # after viscosity
    value: Vector = NOTHING  # after the spring
    speed: Vector = NOTHING

    def step(self, wanted: Vector, half_life: float, spring: float, seconds: float) -> Vector:
        if self.thick is None:
            self.thick = self.value = wanted
        kept = 0.5 ** (seconds / half_life) if half_life else 0.0
        self.thick = space.add(wanted, space.subtract(self.thick, wanted), kept)
        if not spring:
            self.value, self.speed = self.thick, NOTHING
            return self.value
        natural = math.tau * (SPRING_HERTZ[0] + spring * (SPRING_HERTZ[1] - SPRING_HERTZ[0]))
        decay, ringing = DAMPING * natural, natural * math.sqrt(1 - DAMPING**2)
        fade = math.exp(-decay * seconds)
        cos, sin = fade * math.cos(ringing * seconds), fade * math.sin(ringing * seconds) / ringing
        gap, speed = space.subtract(self.value, self.thick), self.speed
        self.value = space.add(space.add(self.thick, gap, cos + decay * sin), speed, sin)
        self.speed = space.add(space.scaled(speed, cos - decay * sin), gap, -(natural**2) * sin)
        return self.value
