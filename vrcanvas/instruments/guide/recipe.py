"""What a project keeps of the guide."""

from typing import NamedTuple

from vrcanvas.motion.clip import Clip
from vrcanvas.motion.graph.graph import Graph

BODY = 0  # the key of the whole body's graph
KINDS = ("together", "never")
Named = tuple[int, str]  # a graph's key, and one of its actions


class Recipe(NamedTuple):
    """What a graph is built from."""

    name: str
    clips: tuple[int, ...]  # keys in the library
    joints: tuple[str, ...] = ()  # of a part of the body
    mirrored: bool = False
    tolerance: float = 0.0  # metres, or none to have it chosen
    cuts: tuple[tuple[int, tuple[float, ...]], ...] = ()  # its user's, in seconds, by clip


class BuiltGraph(NamedTuple):
    """A motion graph, with the recipe that it was built from."""

    recipe: Recipe
    graph: Graph

    @property
    def clip(self) -> Clip:
        return self.graph.clip


class Rule(NamedTuple):
    """Together: the first action brings the second with it. Never: they do not play at once."""

    kind: str
    first: Named
    second: Named


class Step(NamedTuple):
    """Of an authored sequence: actions, each graph's in turn and all graphs at once; or a path."""

    actions: tuple[Named, ...] = ()
    path: tuple[tuple[float, float], ...] = ()  # as seen from where the character stands before it


class KeptSequence(NamedTuple):
    """The steps that a strip plays."""

    steps: tuple[Step, ...]
    shelved: tuple[Step, ...] = ()  # what was being authored, for as long as this one is open
