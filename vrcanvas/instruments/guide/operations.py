"""The edits that can be made to the guide's graphs, rules and sequence."""

from collections.abc import Iterable, Sequence

from vrcanvas.document.history import Project
from vrcanvas.engine.drawn_graph import NewEdge
from vrcanvas.engine.scene import Scene
from vrcanvas.files import unused
from vrcanvas.instruments.guide.parameters import FROM_CANVAS
from vrcanvas.instruments.guide.recipe import BODY, Recipe, Rule, Step
from vrcanvas.instruments.guide.records import RECIPES, RULES, STEPS, recipes_of


def choose_clips(project: Project, graph: int, clips: Iterable[int]) -> None:
    recipe = recipes_of(project.document)[graph]._replace(clips=tuple(sorted(clips)))
    project.command("choose a graph's clips", [RECIPES.change(graph, recipe)])


def mirror_clips(project: Project, graph: int, mirrored: bool) -> None:
    recipe = recipes_of(project.document)[graph]._replace(mirrored=mirrored)
    project.command("mirror a graph's clips", [RECIPES.change(graph, recipe)])


def set_tolerance(project: Project, graph: int, metres: float, group: object = None) -> None:
    """How far apart two poses may be and still join. With 0 it is chosen automatically."""
    recipe = recipes_of(project.document)[graph]._replace(tolerance=metres)
    project.command("change a graph's joins", [RECIPES.change(graph, recipe)], group)


def set_cuts(project: Project, graph: int, clip: int, cuts: Iterable[float] | None) -> None:
    """In seconds. With None the clip is cut automatically again."""
    recipe = recipes_of(project.document)[graph]
    by_clip = {key: times for key, times in recipe.cuts if key != clip}
    if cuts is not None:
        by_clip[clip] = tuple(sorted(cuts))
    change = RECIPES.change(graph, recipe._replace(cuts=tuple(sorted(by_clip.items()))))
    project.command("cut a clip again" if cuts is None else "correct a cut", [change])


def add_part(project: Project, name: str, joints: Sequence[str]) -> int:
    """Give some joints a graph of their own, of the whole body's clips. Returns its key."""
    recipes, key = recipes_of(project.document), project.new_id()
    name = unused(name, {recipe.name for recipe in recipes.values()})
    recipe = Recipe(name, recipes[BODY].clips, tuple(joints))
    project.command("add a part", [RECIPES.change(key, recipe)])
    return key


def delete_part(project: Project, graph: int) -> None:
    """With every rule that names it."""
    rules = [
        RULES.change(key, None)
        for key, rule in project.document[RULES].items()
        if graph in (rule.first[0], rule.second[0])
    ]
    project.command("delete a part", [RECIPES.change(graph, None), *rules])


def add_rule(project: Project, rule: Rule) -> None:
    """It replaces any other between the same two actions."""
    replaced = [
        RULES.change(key, None)
        for key, other in project.document[RULES].items()
        if {other.first, other.second} == {rule.first, rule.second}
    ]
    project.command("add a rule", [*replaced, RULES.change(project.new_id(), rule)])


def drop_rule(project: Project, key: int) -> None:
    project.command("drop a rule", [RULES.change(key, None)])


def append_step(project: Project, step: Step) -> None:
    project.command("add to the sequence", [STEPS.change(project.new_id(), step)])


def take_back(project: Project, count: int) -> None:
    """Drop the last steps of the sequence."""
    newest = sorted(project.document[STEPS], reverse=True)[:count]
    project.command("shorten the sequence", [STEPS.change(key, None) for key in newest])


def lay_out_on_canvas(scene: Scene, edges: Sequence[NewEdge]) -> None:
    """Draw a graph as curves, which the guide then plays."""
    group = object()
    scene.casting.drawn.lay_out(edges, group)
    scene.workspace.set_value(FROM_CANVAS, True, group)
