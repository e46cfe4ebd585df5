"""What a player on another machine is told, besides the frame."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from vrcanvas.controls.space import Vector

Line = Annotated[str, Meta(max_length=400)]


class MouseStyle(NamedTuple):
    """How a mouse and keys stand in for two hands, for some role."""

    plays: Literal["opposite", "same", "left", "right"] = "opposite"
    carries: bool = False  # sideways moves a hand, instead of tilting it
    rocks: bool = False  # two keys roll the left hand, as for a marionette's leg bar


class Colleague(NamedTuple):
    """Someone else in a headset, on the stage."""

    name: Line
    head: Vector
    hands: Annotated[tuple[Vector, ...], Meta(max_length=2)]


class PlayerCard(NamedTuple):
    """It says how things stand, and not what has changed, so it does not matter if one is lost."""

    role: Line = ""  # in words
    next_role: Line = ""
    light: Literal["", "standby", "go"] = ""
    doing: Line = ""  # such as a count-in
    performer: int = 0  # of their first role
    mouse: MouseStyle = MouseStyle()
    spot: float = 0.0  # metres across the stage at which they stand, in front of it
    colleagues: Annotated[tuple[Colleague, ...], Meta(max_length=64)] = ()
    # For each side: how many haptic pulses they have had, and the last one's strength.
    buzzes: tuple[tuple[int, float], tuple[int, float]] = ((0, 0.0), (0, 0.0))
