"""The guide's slow work, which runs in the worker process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from vrcanvas.engine.act import Act, on_the_mark, prepare
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas import layout
from vrcanvas.instruments.guide import ensemble
from vrcanvas.instruments.guide.recipe import Rule, Step
from vrcanvas.instruments.guide.repertoire import Repertoire, repertoire
from vrcanvas.kernels import Array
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


def fitted(graph: Graph, like: Clip) -> Fitted:
    require_fit(like, graph.clip)
    fitted_repertoire = repertoire(graph, like[:1])
    return Fitted(fitted_repertoire, on_the_mark(fitted_repertoire.graph.clip))


def sequence(graphs: Mapping[int, Graph], rules: Sequence[Rule], steps: Sequence[Step]) -> Act:
    if (clip := ensemble.performed(graphs, rules, steps)) is None:
        raise UserError("none of the sequence's actions is in the graph any more; clear it")
    return prepare(clip)


def curves(graph: Graph) -> list[tuple[Act, Array]]:
    """Each action's motion and its line."""
    lines = layout.lines([(action.start, action.end) for action in graph.actions])
    return [
        (prepare(replace(graph.clip[action.first : action.last + 1], name=action.name)), line)
        for action, line in zip(graph.actions, lines, strict=True)
    ]
