"""A graph of motions that one instrument draws, and that others can play."""

from collections.abc import Sequence
from typing import NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.errors import UserError
from vrcanvas.motion.clip import Clip


class DrawnEdge(NamedTuple):
    """One motion of the graph, from one of its nodes to another."""

    key: int
    clip: Clip
    start: int
    end: int
    chance: float


class NewEdge(NamedTuple):
    """A motion that is to be drawn. Its nodes are numbered only among the others that are."""

    act: Act
    start: int
    end: int


class DrawnGraph:
    """It is empty, unless an instrument puts one of its own in its place."""

    def __init__(self) -> None:
        # Where other sources' performers are on it: an edge's key, and a share of its length.
        self.visitors: list[tuple[int, float]] = []

    @property
    def revision(self) -> object:
        """Changes whenever the edges may have."""
        return None

    @property
    def rest_pose(self) -> Clip | None:
        """The pose to come back to between motions that carry on, if one was chosen."""
        return None

    def edges(self) -> tuple[DrawnEdge, ...]:
        return ()

    def drawing_of(self, clip: int) -> tuple[SourceChoice, tuple[Change, ...]]:
        """The changes that would draw a clip as a curve, and the choice that would then play it."""
        raise UserError("The canvas is not installed, so a clip cannot be edited.")

    def lay_out(self, edges: Sequence[NewEdge], group: object) -> None:
        """Draw a whole graph beside what is there, as part of an undo step."""
