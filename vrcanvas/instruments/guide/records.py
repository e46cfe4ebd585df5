"""The tables and views that the guide keeps in a project."""

from dataclasses import dataclass

from vrcanvas.document.document import Document
from vrcanvas.document.tables import Arrays, Attachments, StoredForm, Table, View, require
from vrcanvas.engine.stored_clips import StoredClip, restore_clip, store_clip_as
from vrcanvas.instruments.guide.recipe import (
    BODY,
    KINDS,
    BuiltGraph,
    KeptSequence,
    Recipe,
    Rule,
    Step,
)
from vrcanvas.motion.graph.graph import Graph, GraphAction, SourceClip, cycles
from vrcanvas.motion.skeleton import Model


def _require_cuts(cuts: tuple[float, ...]) -> None:
    require(all(0 <= seconds < 1e6 for seconds in cuts), "a cut is out of range")


def _checked_recipe(recipe: Recipe) -> Recipe:
    for _, cuts in recipe.cuts:
        _require_cuts(cuts)
    return recipe


def _checked_rule(rule: Rule) -> Rule:
    require(rule.kind in KINDS, "its kind is unknown")
    return rule


def _checked_sequence(kept: KeptSequence) -> KeptSequence:
    require(kept.steps, "it has no steps")
    return kept


@dataclass(kw_only=True)
class _StoredGraph(StoredClip):
    recipe: Recipe
    part: tuple[int, ...]
    notes: tuple[str, ...]
    sources: tuple[SourceClip, ...]
    actions: tuple[GraphAction, ...]
    spare: tuple[GraphAction, ...]


def _store_graph(built: BuiltGraph) -> tuple[_StoredGraph, Arrays]:
    graph = built.graph
    return store_clip_as(
        _StoredGraph,
        graph.clip,
        recipe=built.recipe,
        part=graph.joints,
        notes=graph.notes,
        sources=graph.sources,
        actions=graph.actions,
        spare=graph.spare,
    )


def _restore_graph(stored: _StoredGraph, attachments: Attachments) -> BuiltGraph:
    """Kernels do not check their indices, so every frame and joint is checked here."""
    clip, problem = restore_clip(stored, attachments), "its actions do not fit its clip"
    for source in stored.sources:
        _require_cuts(source.cuts)
    actions, spare = (
        tuple(action._replace(chance=max(action.chance, 0.0)) for action in given)
        for given in (stored.actions, stored.spare)
    )
    for action in actions + spare:
        require(0 <= action.first < action.last < clip.frames, problem)
        require(0 <= action.source < len(stored.sources), problem)
    require(all(0 < joint < len(clip.skeleton.names) for joint in stored.part), problem)
    require(cycles(actions) == [list(actions)], problem)
    graph = Graph(clip, stored.sources, actions, spare, stored.part, stored.notes)
    return BuiltGraph(_checked_recipe(stored.recipe), graph)


def _model_of_graph(built: BuiltGraph) -> Model | None:
    return built.graph.clip.skeleton.model


_GRAPH_FORM = StoredForm(_StoredGraph, _store_graph, _restore_graph, _model_of_graph)

RECIPES = Table("recipes", int, Recipe, checked=_checked_recipe)  # of the guide's graphs
RULES = Table("rules", int, Rule, checked=_checked_rule)  # between them
STEPS = Table("steps", int, Step)  # the sequence being authored
SEQUENCES = Table("sequences", int, KeptSequence, checked=_checked_sequence)  # of strips
# Each recipe's, as last built; outside undo.
GRAPHS = Table("graphs", int, BuiltGraph, form=_GRAPH_FORM, is_edit=False)

TABLES = (RECIPES, RULES, STEPS, SEQUENCES, GRAPHS)
VIEWS = (View("guide", list[int]),)  # its first choice of clips


def recipes_of(document: Document) -> dict[int, Recipe]:
    """Of every graph. The whole body's is not in the table until its user changes it."""
    first = Recipe("whole body", tuple(document.state.get("guide", ())))
    return {BODY: first} | document[RECIPES]
