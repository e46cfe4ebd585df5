"""The guide's side of the board: every graph's actions with the live ones lit, and their tools."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.widgets import Row, Ui, shortened
from vrcanvas.engine.drawn_graph import NewEdge
from vrcanvas.engine.panels import BUTTON, GAP, Rect, Widget
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.guide import jobs
from vrcanvas.instruments.guide.ensemble import Voice
from vrcanvas.instruments.guide.parameters import AUTHORING, FROM_CANVAS
from vrcanvas.instruments.guide.recipe import BODY, Named, Rule
from vrcanvas.instruments.guide.records import RULES
from vrcanvas.instruments.guide.tools.clips_page import ClipsPage
from vrcanvas.instruments.guide.tools.part_page import PartPage
from vrcanvas.jobs import Lane
from vrcanvas.motion.graph.graph import Graph, listed

if TYPE_CHECKING:
    from vrcanvas.instruments.guide.tools.guide import GuideTools

ROWS, COLUMNS, PITCH = 5, 4, BUTTON + GAP
NAMES_SHOWN = 6  # of the last steps of a sequence
_RULES = {
    "together": "Press an action, then one of another graph that it should bring with it",
    "never": "Press two actions of different graphs that must not play at once",
}


class Chart:
    """Draws each motion graph's actions on the board, with tools for parts and rules."""

    def __init__(self, guide: GuideTools) -> None:
        self._guide, self._workspace = guide, guide.workspace
        self._pages: dict[int, int] = {}
        self._rule: tuple[str, Named | None] | None = None  # being made

    def draw(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        guide, graphs = self._guide, self._guide.graphs
        self._tools(Form(self._workspace, ui, [tools.take(area.width)]))
        if graphs.on_canvas:
            ui.panel.sheet = area
            return
        keys = sorted(self._guide.graphs.recipes)
        voices = guide.guided.ensemble.voices if guide.guided else {}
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
        document, recipe = self._workspace.document, self._guide.graphs.recipes[BODY]
        if names := self._guide.sequence.names if self._workspace.value(AUTHORING) else None:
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
        name, actions = (
            self._guide.graphs.recipes[key].name,
            voice.graph.actions if voice else (),
        )
        pages, top = max(math.ceil(len(actions) / (ROWS * across)), 1), Row(area.x, area.y)
        page = self._pages.get(key, 0)
        if area.holds(ui.pointer.spot):
            page -= round(scroll)
        elif voice and not self._rule:  # the page follows the live action, until a hand comes
            page = voice.action // (ROWS * across)
        title = top.take(area.width - PITCH if pages > 1 else area.width)
        text = f"{name.capitalize()}…" if across == 1 else f"Clips of the {name}…"
        if ui.button(f"clips:{name}", title, text, "Choose its clips, and correct their cuts"):
            self._guide.show(ClipsPage(self._guide, key))
        if pages > 1 and ui.button(
            f"actions:{name}-next", top.take(), f"{page % pages + 1}/{pages}", "Next page"
        ):
            page += 1
        self._pages[key] = page = page % pages
        first, pitch = page * ROWS * across, (area.width + GAP) / across
        for place, action in enumerate(actions[first : first + ROWS * across]):
            assert voice
            x, y = area.x + place % across * pitch, area.y + (place // across + 1) * PITCH
            live, marked = (
                voice.live and voice.action == first + place,
                self._rule and self._rule[1],
            )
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
                self._guide.pointed = (key, [first + place])

    def _press(self, key: int, voice: Voice, action: int) -> None:
        named, project = (key, voice.graph.actions[action].name), self._workspace.project
        if self._rule is None:
            self._guide.accept({key: voice.graph.route(voice.action, action)})
        elif self._rule[1] is None or self._rule[1][0] == key:
            self._rule = (self._rule[0], named)
        else:
            rule, self._rule = Rule(self._rule[0], self._rule[1], named), None
            rules = self._workspace.document[RULES].items()
            old = [RULES.change(k, None) for k, other in rules if {*other[1:]} == {*rule[1:]}]
            project.command("add a rule", [*old, RULES.change(project.new_id(), rule)])
            self._workspace.tell(f"{self._describe(rule)}.")

    def _describe(self, rule: Rule) -> str:
        recipes = self._guide.graphs.recipes
        first, second = (f"{name} ({recipes[key].name})" for key, name in rule[1:])
        return f"{first} {'brings' if rule.kind == 'together' else 'is never with'} {second}"

    def _tools(self, form: Form) -> None:
        guide, workspace, document = self._guide, self._workspace, self._workspace.document
        body, listed = guide.graphs.graph(BODY), not guide.graphs.on_canvas
        parted = len(self._guide.graphs.recipes) > 1 and listed
        self._rule = self._rule if parted else None

        def begin(kind: str) -> None:
            self._rule = None if self._rule and self._rule[0] == kind else (kind, None)

        def add_part() -> None:
            assert body
            self._guide.show(PartPage(workspace, self._guide.seat, body.clip, guide.graphs.recipes))

        def lay_out() -> None:
            workspace.start(jobs.curves, body, then=self._lay_out, lane=Lane.QUICK)

        room = bool(body) and len(self._guide.graphs.recipes) < COLUMNS and listed
        making = self._rule and self._rule[0]
        form.buttons(
            Button(
                "add-part",
                "+ Part…",
                "Give a part of the body a graph of its own",
                add_part,
                enabled=room,
            ),
            *(
                Button(
                    f"rule:{kind}", kind.title(), hint, partial(begin, kind), making == kind, parted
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
                enabled=bool(body) and listed,
            ),
            form.switch(FROM_CANVAS, "GuideTools the graph that is drawn on the canvas"),
        )

    def _list_rules(self) -> None:
        rules, project = self._workspace.document[RULES], self._workspace.project
        signs = {"together": "→", "never": "≠"}
        labels = {str(k): f"{r.first[1]} {signs[r.kind]} {r.second[1]}" for k, r in rules.items()}
        hints = {str(key): self._describe(rule) for key, rule in rules.items()}

        def drop(key: str) -> None:
            project.command("drop a rule", [RULES.change(int(key), None)])

        self._guide.show(Picker("Press a rule to drop it", labels, "", drop, hints))

    def _lay_out(self, edges: list[NewEdge]) -> None:
        group = object()
        self._guide.casting.drawn.lay_out(edges, group)
        self._workspace.set_value(FROM_CANVAS, True, group)
        self._guide.fit_sheet()
