"""What a performer has been given to play."""

from typing import NamedTuple

CLIP = "clip"  # the source that plays a clip of the library


class Span(NamedTuple):
    """A stretch of one drawn curve."""

    curve: int
    first: float  # shares of the curve, first ≤ last
    last: float


class SourceChoice(NamedTuple):
    """The source that moves one performer, and what it is to play."""

    source: str = CLIP
    clip: int = 0  # for other sources, it gives the body that stands in until they are ready
    spans: tuple[Span, ...] = ()  # for sources that play curves
    takes: bool = False  # whether the performer's lanes in the shot play in its place
