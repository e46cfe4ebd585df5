"""Keeps the project's graphs built, a few clips at a time so that it can be cancelled."""

from dataclasses import dataclass, field
from functools import partial

from vrcanvas.engine.casting import Casting
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import jobs
from vrcanvas.instruments.guide.jobs import Fitted
from vrcanvas.instruments.guide.parameters import FROM_CANVAS
from vrcanvas.instruments.guide.recipe import BODY, BuiltGraph, Recipe
from vrcanvas.instruments.guide.records import GRAPHS, recipes_of
from vrcanvas.motion.builtin import repertoire
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.graph import building
from vrcanvas.motion.graph.graph import Graph
from vrcanvas.motion.graph.study import Given, Study

BATCH = 4
_FOR_PATHS = ("walk", "turn")
_OTHER_BUILT_IN = ("idle", "run", "jump", "wave")


@dataclass
class _Build:
    key: int
    recipe: Recipe
    like: Clip
    joints: tuple[int, ...]
    waiting: list[Given]
    total: int
    studies: list[Study] = field(default_factory=list)
    job: int | None = None


class Graphs:
    """Builds the project's motion graphs in the background and fits them to performers."""

    def __init__(self, workspace: Workspace, casting: Casting) -> None:
        self._workspace, self._casting = workspace, casting
        self._build: _Build | None = None
        self._stopped: dict[int, Recipe] = {}  # cancelled, or it could not be built
        self._drawn = Derived(workspace, building.drawn, label="Making a graph of the canvas")
        self._fitted = Derived(workspace, jobs.fitted, label="Fitting the graph to a performer")
        self._curves_seen: object = None
        self._ready: tuple[object, dict[int, dict[int, Fitted]]] = (None, {})
        self._told: Graph | None = None

    @property
    def progress(self) -> tuple[int, int] | None:
        """Steps done and steps in all: each clip, and then the joins."""
        if (build := self._build) is None:
            return None
        return (len({study.source.key for study in build.studies}), build.total + 1)

    @property
    def recipes(self) -> dict[int, Recipe]:
        return recipes_of(self._workspace.document)

    @property
    def stopped(self) -> bool:
        recipes = self.recipes
        return any(recipes.get(key) == recipe for key, recipe in self._stopped.items())

    @property
    def on_canvas(self) -> bool:
        return bool(self._workspace.value(FROM_CANVAS))

    def graph(self, key: int) -> Graph | None:
        if key == BODY and self.on_canvas:
            return self._drawn.latest(BODY)
        built = self._workspace.document[GRAPHS].get(key)
        return built and built.graph

    def fitted(self, performers: list[int]) -> dict[int, dict[int, Fitted]]:
        """For each performer, those of the graphs that are ready, on their own body."""
        workspace = self._workspace
        seen = (performers, workspace.project.revisions.total(), workspace.jobs_ended)
        if (*seen, self._drawn.revision) != self._ready[0]:
            self._ready = ((*seen, self._drawn.revision), self._fit(performers))
        return self._ready[1]

    def _fit(self, performers: list[int]) -> dict[int, dict[int, Fitted]]:
        body, found, wanted = self.graph(BODY), {}, set()
        for performer in performers if body else ():
            assert body
            worn = self._casting.costume(performer)
            worn = None if worn is None or obstacle(worn.clip, body.clip) else worn
            like = worn.clip if worn else body.clip
            by_graph = {}
            for key in self.recipes:
                if graph := self.graph(key):
                    wanted.add(slot := (key, worn))
                    self._fitted.want(slot, graph, like)
                    if ready := self._fitted.latest(slot):
                        by_graph[key] = ready
            found[performer] = by_graph if BODY in by_graph else {}
        self._fitted.keep(wanted)
        return found

    def _first_clips(self) -> list[int]:
        """The user's own clips if there are any, and otherwise the built-in actions."""
        names = {key: act.name for key, act in sorted(self._workspace.document[CLIPS].items())}
        stock = (*repertoire.MAKERS, *_FOR_PATHS)
        chosen = [key for key, name in names.items() if name not in (*stock, *_OTHER_BUILT_IN)]
        if len(chosen) < 2 and {*repertoire.MAKERS} <= {*names.values()}:
            chosen = sorted(key for key, name in names.items() if name in stock)
        return chosen if len(chosen) > 1 else list(names)

    def sync(self) -> None:
        project, document = self._workspace.project, self._workspace.document
        if "guide" not in document.state:
            project.set_state("guide", self._first_clips())
        recipes = self.recipes
        for key in document[GRAPHS].keys() - recipes.keys():
            project.note(GRAPHS.change(key, None))
        if self._build and recipes.get(self._build.key) != self._build.recipe:
            self._workspace.forget(self._build.job)
            self._build = None
        for key, recipe in sorted(recipes.items()):
            done = (
                key in document[GRAPHS] and document[GRAPHS][key].recipe,
                self._stopped.get(key),
            )
            if recipe not in done and not self._build:
                self._begin(key, recipe)
        if self.on_canvas:
            self._read_canvas()

    def _read_canvas(self) -> None:
        drawn = self._casting.drawn
        if drawn.revision != self._curves_seen:
            self._curves_seen = drawn.revision
            self._drawn.want(BODY, drawn.edges())
        if (graph := self._drawn.current(BODY)) and graph is not self._told:
            if graph.report() and graph.report() != (self._told and self._told.report()):
                self._workspace.tell(" ".join(graph.report(most=2)))
            self._told = graph

    def _begin(self, key: int, recipe: Recipe) -> None:
        document, cuts = self._workspace.document, dict(recipe.cuts)
        givens = [
            Given(k, document[CLIPS][k].clip, cuts.get(k))
            for k in recipe.clips
            if k in document[CLIPS]
        ]
        bodies = [graph.clip for k in (BODY, key) if recipe.joints and (graph := self.graph(k))]
        bodies += [given.clip for given in givens]
        like = next((clip for clip in bodies if {*recipe.joints} <= {*clip.skeleton.names}), None)
        if like is None or not givens:
            self._stopped[key] = recipe
            why = "no clip has its joints" if givens else "it has no clips"
            self._workspace.tell(f"The graph of the {recipe.name} stays as it was: {why}.")
            return
        self._workspace.retract(f"The graph of the {recipe.name} stays")
        joints = tuple(map(like.skeleton.names.index, recipe.joints))
        self._build = _Build(key, recipe, like[:1], joints, givens, len(givens))
        self._go_on([])

    def _go_on(self, studies: list[Study]) -> None:
        build = self._build
        assert build
        label = f"Building the graph of the {build.recipe.name}"
        start = partial(self._workspace.start, otherwise=self._give_up, label=label)
        done, steps = build.total - len(build.waiting), build.total + 1
        build.studies += studies
        batch, build.waiting = build.waiting[:BATCH], build.waiting[BATCH:]
        if batch:
            work = (batch, build.like, build.recipe.mirrored, build.joints)
            build.job = start(
                jobs.studied,
                *work,
                then=self._go_on,
                part=(done / steps, (done + len(batch)) / steps),
            )
        else:
            joining = (build.studies, build.joints, build.recipe.tolerance)
            build.job = start(building.link, *joining, then=self._finish, part=(done / steps, 1.0))

    def _finish(self, graph: Graph) -> None:
        assert self._build
        self._workspace.project.note(
            GRAPHS.change(self._build.key, BuiltGraph(self._build.recipe, graph))
        )
        self._build = None
        self.sync()

    def cancel(self) -> None:
        """The graph that there was before goes on playing."""
        if self._build:
            self._workspace.cancel(self._build.job)

    def _give_up(self) -> None:
        if self._build:
            self._stopped[self._build.key], self._build = self._build.recipe, None

    def resume(self) -> None:
        self._stopped.clear()
