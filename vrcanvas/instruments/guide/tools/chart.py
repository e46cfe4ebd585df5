"""The guide's side of the board: every graph's actions with the live ones lit, and their tools."""

import math
from collections.abc import Callable
from functools import partial

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import BUTTON, GAP, Widget
from vrcanvas.editor.old_widgets import Row, Ui, shortened
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.drawn_graph import NewEdge
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.instruments.guide import jobs, operations
from vrcanvas.instruments.guide.ensemble import Voice
from vrcanvas.instruments.guide.parameters import AUTHORING, FROM_CANVAS
from vrcanvas.instruments.guide.recipe import BODY, Named, Rule
from vrcanvas.instruments.guide.records import RULES
from vrcanvas.instruments.guide.source import GuidedPerformers
from vrcanvas.instruments.guide.tools.clips_page import Browse, ClipsPage
from vrcanvas.instruments.guide.tools.part_page import PartPage
from vrcanvas.jobs import Lane
from vrcanvas.motion.graph.graph import Graph, listed

ROWS, COLUMNS, PITCH = 5, 4, BUTTON + GAP
NAMES_SHOWN = 6  # of the last steps of a sequence
_RULES = {
    "together": "Press an action, then one of another graph that it should bring with it",
    "never": "Press two actions of different graphs that must not play at once",
}


class Chart:
    """Draws each motion graph's actions on the board, with tools for parts and rules."""

    def __init__(
        self,
        scene: Scene,
        seat: Seat,
        source: GuidedPerformers,
        show: Callable[[Dialog], None],
        browse: Browse,
        fit_sheet: Callable[[], object],
    ) -> None:
        self._scene, self._workspace, self._seat = scene, scene.workspace, seat
        self._source, self._graphs = source, source.graphs
        self._show, self._browse, self._fit_sheet = show, browse, fit_sheet
        self.pointed: tuple[int, list[int]] | None = None  # a graph, and the action under the hand
        self._pages: dict[int, int] = {}
        self._rule: tuple[str, Named | None] | None = None  # being made

    def draw(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        graphs, guided = self._graphs, self._source.everyone.get(self._seat.performer or 0)
        self._tools(Form(self._workspace, ui, [tools.take(area.width)]))
        if graphs.on_canvas:
            ui.panel.sheet = area
            return
        keys = sorted(self._graphs.recipes)
        voices = guided.ensemble.voices if guided else {}
        each, spare = divmod(COLUMNS, len(keys))
        across = [each + 1 if i < spare else each for i in range(len(keys))]
        pitch = (area.width + GAP) / COLUMNS
        for index, key in enumerate(keys):
            x, width = area.x + sum(across[:index]) * pitch, across[index] * pitch - GAP
            column = Rect(x, area.y, width, (ROWS + 1) * PITCH)
            self._column(ui, column, across[index], key, voices.get(key), scroll)
        below = Rect(area.x, area.y + (ROWS + 1) * PITCH, area.width, BUTTON)
        if progress := graphs.progress:
            text = f"Building: {progress[0]} of {progress[1]}. Press to cancel"
            bar = Widget("slider", below, text, "cancel-build", value=progress[0] / progress[1])
            if ui.control(bar, "Stop building, and keep the graph that there was"):
                graphs.cancel()
        elif graphs.stopped:
            if ui.button("build", below, "Build", "Build what was cancelled", kind="action"):
                graphs.resume()
        elif body := graphs.graph(BODY):
            ui.show(
                "report", below._replace(height=area.y + area.height - below.y), self._report(body)
            )

    def _report(self, body: Graph) -> str:
        document, recipe = self._workspace.document, self._graphs.recipes[BODY]
        if names := self._source.sequence.names if self._workspace.value(AUTHORING) else None:
            return (
                "Sequence: "
                + ("… " if len(names) > NAMES_SHOWN else "")
                + " → ".join(shortened(n, 24) for n in names[-NAMES_SHOWN:])
            )
        newest = max(recipe.clips, default=0)
        later = [shortened(act.name, 24) for key, act in document[CLIPS].items() if key > newest]
        lines = body.report(most=2)
        if later:
            lines = [*lines, f"Not chosen yet: {listed(later, 2)}."]
        text = " ".join(lines) or "Every chosen clip is in the graph."
        return text if len(text) < 170 else f"{text[:130]}… Press Clips for each clip's reason."

    def _column(
        self, ui: Ui, area: Rect, across: int, key: int, voice: Voice | None, scroll: float
    ) -> None:
        name, actions = self._graphs.recipes[key].name, voice.graph.actions if voice else ()
        pages, top = max(math.ceil(len(actions) / (ROWS * across)), 1), Row(area.x, area.y)
        page = self._pages.get(key, 0)
        if area.holds(ui.pointer.spot):
            page -= round(scroll)
        elif voice and not self._rule:  # the page follows the live action, until a hand comes
            page = voice.action // (ROWS * across)
        title = top.take(area.width - PITCH if pages > 1 else area.width)
        text = f"{name.capitalize()}…" if across == 1 else f"Clips of the {name}…"
        if ui.button(f"clips:{name}", title, text, "Choose its clips, and correct their cuts"):
            self._show(ClipsPage(self._workspace, self._graphs, key, self._browse))
        if pages > 1 and ui.button(
            f"actions:{name}-next", top.take(), f"{page % pages + 1}/{pages}", "Next page"
        ):
            page += 1
        self._pages[key] = page = page % pages
        first, pitch = page * ROWS * across, (area.width + GAP) / across
        for place, action in enumerate(actions[first : first + ROWS * across]):
            assert voice
            x, y = area.x + place % across * pitch, area.y + (place // across + 1) * PITCH
            live = voice.live and voice.action == first + place
            marked = self._rule and self._rule[1]
            chip_name = f"action:{action.name}" if key == BODY else f"action:{name}:{action.name}"
            chip = Widget(
                "chip",
                Rect(x, y, pitch - GAP, BUTTON),
                shortened(action.name, 24),
                chip_name,
                value=live,
            )
            hint = _RULES[self._rule[0]] if self._rule else f"{action.name}: press to go to it"
            if ui.control(chip._replace(on=marked == (key, action.name)), hint):
                self._press(key, voice, first + place)
            if ui.hovered == chip_name:
                self.pointed = (key, [first + place])

    def _press(self, key: int, voice: Voice, action: int) -> None:
        named, project = (key, voice.graph.actions[action].name), self._workspace.project
        if self._rule is None:
            self._source.answer(
                self._seat.performer or 0, {key: voice.graph.route(voice.action, action)}
            )
        elif self._rule[1] is None or self._rule[1][0] == key:
            self._rule = (self._rule[0], named)
        else:
            rule, self._rule = Rule(self._rule[0], self._rule[1], named), None
            operations.add_rule(project, rule)
            self._workspace.tell(f"{self._describe(rule)}.")

    def _describe(self, rule: Rule) -> str:
        recipes = self._graphs.recipes
        first, second = (f"{name} ({recipes[key].name})" for key, name in rule[1:])
        return f"{first} {'brings' if rule.kind == 'together' else 'is never with'} {second}"

    def _tools(self, form: Form) -> None:
        workspace, document = self._workspace, self._workspace.document
        body, is_listed = self._graphs.graph(BODY), not self._graphs.on_canvas
        has_parts = len(self._graphs.recipes) > 1 and is_listed
        self._rule = self._rule if has_parts else None

        def begin(kind: str) -> None:
            self._rule = None if self._rule and self._rule[0] == kind else (kind, None)

        def add_part() -> None:
            assert body
            self._show(PartPage(workspace, self._seat, body.clip))

        def lay_out() -> None:
            workspace.start(jobs.curves, body, then=self._lay_out, lane=Lane.QUICK)

        has_room = bool(body) and len(self._graphs.recipes) < COLUMNS and is_listed
        making = self._rule and self._rule[0]
        form.buttons(
            Button(
                "add-part",
                "+ Part…",
                "Give a part of the body a graph of its own",
                add_part,
                enabled=has_room,
            ),
            *(
                Button(
                    f"rule:{kind}",
                    kind.title(),
                    hint,
                    partial(begin, kind),
                    making == kind,
                    has_parts,
                )
                for kind, hint in _RULES.items()
            ),
            Button(
                "rules",
                "Rules…",
                "List the rules, and drop one",
                self._list_rules,
                enabled=bool(document[RULES]),
            ),
            Button(
                "to-canvas",
                "To canvas",
                "Lay the graph out as curves",
                lay_out,
                enabled=bool(body) and is_listed,
            ),
            form.switch(FROM_CANVAS, "Guide the graph that is drawn on the canvas"),
        )

    def _list_rules(self) -> None:
        rules, project = self._workspace.document[RULES], self._workspace.project
        signs = {"together": "→", "never": "≠"}
        labels = {str(k): f"{r.first[1]} {signs[r.kind]} {r.second[1]}" for k, r in rules.items()}
        hints = {str(key): self._describe(rule) for key, rule in rules.items()}

        def drop(key: str) -> None:
            operations.drop_rule(project, int(key))

        self._show(Picker("Press a rule to drop it", labels, "", drop, hints))

    def _lay_out(self, edges: list[NewEdge]) -> None:
        operations.lay_out_on_canvas(self._scene, edges)
        self._fit_sheet()
