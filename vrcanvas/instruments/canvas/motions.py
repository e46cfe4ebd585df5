"""What each curve plays, once its keys and layers are applied, and how it blends into the next."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from vrcanvas.controls.parameters import BLEND
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice, Span
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.drawn_graph import DrawnEdge, DrawnGraph, NewEdge
from vrcanvas.engine.figure import Figure, Pin
from vrcanvas.engine.records import CLIPS, MOTIONS, act_of
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas import composing, layout
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.elements import join_key
from vrcanvas.instruments.canvas.graph import CurveGraph
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.splice import Blend

SELECTION = "selection"  # the source that plays along curves
DRAWN_LENGTH = 300.0  # millimetres, of a curve that is drawn for a strip
APART = 150.0  # millimetres between a graph that is laid out and what was drawn before


class Motions(DrawnGraph):
    """Keeps the graph of curves, and the motion that each one plays, up to date."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._graph, self._curves_seen = CurveGraph({}), -1
        self._dressed = Derived(workspace, composing.with_layers, lane=Lane.QUICK)
        self.scores: dict[int, composing.Arrangement] = {}  # of the curves that have keys or layers
        self._edited: set[int] = set()
        self._seen: object = None

    @property
    def graph(self) -> CurveGraph:
        revision = self.workspace.project.revisions[CURVES.name]
        if revision != self._curves_seen:
            changed = self.workspace.project.changed_since("curves", self._curves_seen)
            self._graph.update(self.workspace.document[CURVES], changed)
            self._curves_seen = revision
        return self._graph

    @property
    def revision(self) -> object:
        """Changes whenever what any curve plays may have."""
        revisions = self.workspace.project.revisions
        return self.graph.rewirings, revisions[CLIPS.name], self._dressed.revision

    @property
    def rest_pose(self) -> Clip | None:
        document = self.workspace.document
        figure = document[FIGURES].get(document.state.get("rest", 0))
        return figure.act.clip if figure else None

    def edges(self) -> tuple[DrawnEdge, ...]:
        acts = self.all_played()
        return tuple(
            DrawnEdge(key, acts[key].clip, curve.start, curve.end, curve.chance)
            for key, curve in sorted(self.graph.curves.items())
            if not curve.layer
        )

    def drawing_of(self, clip: int) -> tuple[SourceChoice, tuple[Change, ...]]:
        """Under whatever has been drawn before."""
        project, curves = self.workspace.project, self.workspace.document[CURVES].values()
        left = min((curve.box[0] for curve in curves), default=APART / 2)
        top = max((curve.box[3] for curve in curves), default=0.0) + APART
        line = np.linspace((left, top), (left + DRAWN_LENGTH, top), 30)
        key, curve = project.new_id(), Curve(clip, line, project.new_id(), project.new_id())
        return SourceChoice(SELECTION, clip, (Span(key, 0.0, 1.0),)), (CURVES.change(key, curve),)

    @property
    def blend_length(self) -> float:
        """Seconds, of a join that has none of its own."""
        return self.workspace.value(BLEND)

    def lay_out(self, edges: Sequence[NewEdge], group: object) -> None:
        project, curves = self.workspace.project, self.workspace.document[CURVES].values()
        left = max((curve.box[2] + APART for curve in curves), default=0.0)
        ends = [(edge.start, edge.end) for edge in edges]
        nodes = {node: project.new_id() for node in dict.fromkeys(chain.from_iterable(ends))}
        changes = []
        for (act, start, end), line in zip(edges, layout.lines(ends), strict=True):
            motion = project.new_id()
            curve = Curve(motion, np.add(line, (left, 0)), nodes[start], nodes[end])
            changes += [MOTIONS.change(motion, act), CURVES.change(project.new_id(), curve)]
        project.command("lay out a graph", changes, group)

    def are_joined(self, spans: Sequence[Span]) -> bool:
        """Whether there are some, and their curves still follow each other."""
        curves = self.workspace.document[CURVES]
        if not spans or any(span.curve not in curves for span in spans):
            return False
        return all(curves[a.curve].end == curves[b.curve].start for a, b in pairwise(spans))

    def keys(self, curve: int) -> list[tuple[int, Figure, Pin]]:
        figures = sorted(self.workspace.document[FIGURES].items())
        return [
            (key, figure, figure.pin)
            for key, figure in figures
            if figure.pin and figure.pin.curve == curve
        ]

    def sync(self) -> None:
        document, graph = self.workspace.document, self.graph
        revisions = self.workspace.project.revisions
        seen = (graph.rewirings, revisions[CLIPS.name], revisions[FIGURES.name])
        if seen == self._seen:
            return
        self._seen = seen

        def keyed(curve: int) -> composing.Keyed:
            keys = tuple(
                (pin.share, figure.act.clip, pin.falloff) for _, figure, pin in self.keys(curve)
            )
            return composing.Keyed(self.plain(curve), keys)

        layers: dict[int, list[tuple[composing.Keyed, float, str]]]
        layers = {figure.pin.curve: [] for figure in document[FIGURES].values() if figure.pin}
        for key, curve in sorted(graph.layers.items()):
            assert curve.layer
            over, share, part = curve.layer
            layers.setdefault(over, []).append(layer := (keyed(key), share, part))
            self._dressed.want(key, composing.Arrangement(keyed(over), (layer,)), True)
        bases = layers.keys() - graph.layers.keys()
        self.scores = {key: composing.Arrangement(keyed(key), tuple(layers[key])) for key in bases}
        for key, score in self.scores.items():
            self._dressed.want(key, score, False)
        self._edited = layers.keys() | graph.layers.keys()
        self._dressed.keep(self._edited)

    def plain(self, curve: int) -> Act:
        document = self.workspace.document
        return act_of(document, document[CURVES][curve].clip)

    def _versions(self, curve: int) -> composing.Dressed:
        plain, dressed = self.plain(curve), self._dressed.latest(curve)
        if dressed:
            score, alone = self._dressed.made_from(curve)
            if (score.layers[0][0] if alone else score.base).act is plain:
                return dressed
        return composing.Dressed(plain, plain)

    def keyed(self, curve: int) -> Act:
        return self._versions(curve).keyed

    def played(self, curve: int) -> Act:
        return self._versions(curve).played

    def all_played(self) -> dict[int, Act]:
        document = self.workspace.document
        plain = document[MOTIONS] | document[CLIPS]
        acts = {key: plain[curve.clip] for key, curve in document[CURVES].items()}
        return acts | {key: self.played(key) for key in self._edited if key in acts}

    def pending(self, curve: int) -> bool:
        return self._dressed.pending(curve)

    def blend(self, outgoing: int, incoming: int) -> Blend:
        usual = float(self.workspace.value(BLEND))
        spare = (self.spare(outgoing)[1], self.spare(incoming)[0])
        join = self.workspace.document[JOINS].get(join_key(outgoing, incoming))
        if join is None:
            return Blend(usual, spare=spare)
        return Blend(usual if join.seconds is None else join.seconds, join.shape, True, spare)

    def spare(self, curve: int) -> tuple[float, float]:
        """Seconds before its first key and after its last, which a join may leave out."""
        if curve not in self.scores or not (keyed := self.scores[curve].base).keys:
            return math.inf, math.inf
        shares, duration = [key[0] for key in keyed.keys], keyed.act.clip.duration
        return min(shares) * duration, (1 - max(shares)) * duration
