"""The guide's slow work, which runs in the worker process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from vrcanvas.engine.act import Act, on_the_mark, prepare
from vrcanvas.engine.drawn_graph import NewEdge
from vrcanvas.errors import UserError
from vrcanvas.instruments.guide import ensemble
from vrcanvas.instruments.guide.recipe import Rule, Step
from vrcanvas.instruments.guide.repertoire import Repertoire, repertoire
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import require_fit
from vrcanvas.motion.graph.graph import Graph
from vrcanvas.motion.graph.study import Given, Study, study


class Fitted(NamedTuple):
    """A motion graph fitted to one body and ready to play."""

    repertoire: Repertoire
    act: Act  # of its graph's clip


def studied(batch: list[Given], like: Clip, mirrored: bool, joints: tuple[int, ...]) -> list[Study]:
    return [result for given in batch for result in study(given, like, mirrored, joints)]


def _on_the_mark(clip: Clip) -> Act:
    """A model's clips were each put on the floor by their soles, a capture's by their joints."""
    return on_the_mark(replace(clip, floor=0.0 if clip.skeleton.model else None))


def fitted(graph: Graph, like: Clip) -> Fitted:
    require_fit(like, graph.clip)
    fitted_repertoire = repertoire(graph, like[:1])
    return Fitted(fitted_repertoire, _on_the_mark(fitted_repertoire.graph.clip))


def sequence(
    graphs: Mapping[int, Graph], rules: Sequence[Rule], steps: Sequence[Step], floor: float
) -> Act:
    if (clip := ensemble.performed(graphs, rules, steps)) is None:
        raise UserError("none of the sequence's actions is in the graph any more; clear it")
    return prepare(clip, floor)


def curves(graph: Graph) -> list[NewEdge]:
    """Each action as a motion of its own."""
    motions = (replace(graph.clip[a.first : a.last + 1], name=a.name) for a in graph.actions)
    floor = _on_the_mark(graph.clip).centre[2]
    return [
        NewEdge(prepare(motion, floor), action.start, action.end)
        for action, motion in zip(graph.actions, motions, strict=True)
    ]
