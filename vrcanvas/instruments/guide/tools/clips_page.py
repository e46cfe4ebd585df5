"""A page on which a graph's clips are chosen, and their cuts corrected."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from vrcanvas.controls.space import clamp
from vrcanvas.editor import dialog
from vrcanvas.editor.dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.form import Form
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.panels import GAP, MARGIN, Rect, Widget
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.guide.recipe import BODY, Recipe
from vrcanvas.instruments.guide.records import GRAPHS, RECIPES, RULES
from vrcanvas.motion.graph.graph import SourceClip

if TYPE_CHECKING:
    from vrcanvas.instruments.guide.tools.guide import GuideTools

LINES = 9
REACH = 14.0  # millimetres within which a press takes a cut
_CUTTING = "Press to add a cut. Drag a cut to move it, or press it to take it out."


class ClipsPage(Dialog):
    """A page for choosing a motion graph's clips and correcting where they are cut."""

    def __init__(self, guide: GuideTools, key: int) -> None:
        self._guide, self._workspace, self._key = guide, guide.workspace, key
        first = min(guide.graphs.recipes[key].clips, default=0)
        self._page = sum(other < first for other in guide.workspace.document[CLIPS]) // LINES
        # The clip, its other cuts, and where the one in the hand was and is.
        self._held: tuple[int, list[float], float | None, float] | None = None

    @property
    def plays_on(self) -> bool:
        return True

    def _change(self, label: str, group: object = None, **changes: Any) -> None:
        recipe = self._guide.graphs.recipes[self._key]._replace(**changes)
        self._workspace.project.command(label, [RECIPES.change(self._key, recipe)], group)

    def draw(self, ui: Ui, scroll: float) -> None:
        document, top = self._workspace.document, dialog.row(0)
        if (recipe := self._guide.graphs.recipes.get(self._key)) is None:
            self.closed = True
            return
        keys, progress = sorted(document[CLIPS]), self._guide.graphs.progress
        doing = f": building, {progress[0]} of {progress[1]}" if progress else ""
        ui.show("title", top.until(RIGHT_EDGE - 480), f"Clips of the {recipe.name}{doing}")
        for name, chosen in (("all", tuple(keys)), ("none", ())):
            if ui.button(name, top.take(90), name.title(), f"Use {name} of the palette"):
                self._change("choose a graph's clips", clips=chosen)
        pages = math.ceil(len(keys) / LINES)
        self._page = ui.pager(
            "clips", top, 280, min(max(self._page - round(scroll), 0), pages - 1), pages
        )
        built = document[GRAPHS].get(self._key)
        sources = (
            {source.key: source for source in built.graph.sources if not source.mirrored}
            if built
            else {}
        )
        for line, key in enumerate(keys[self._page * LINES :][:LINES], start=1):
            source = sources.get(key) if key in recipe.clips else None
            self._clip(ui, dialog.row(line), recipe, key, source)
        self._footer(ui, recipe)
        ui.say("Press a clip to put it in the graph or take it out. The graph is built as you go.")

    def _footer(self, ui: Ui, recipe: Recipe) -> None:
        row, document = Row(MARGIN, LAST_ROW), self._workspace.document
        if ui.button(
            "mirror",
            row.take(200),
            "Mirrored clips",
            "Add each clip's mirror image",
            on=recipe.mirrored,
        ):
            self._change("mirror a graph's clips", mirrored=not recipe.mirrored)
        text = (
            f"Joins within {100 * recipe.tolerance:.0f} cm"
            if recipe.tolerance
            else "Joins: as close as can be"
        )
        form = Form(self._workspace, ui, [row.take(400)])
        if (metres := form.slider("tolerance", text, recipe.tolerance, (0, 0.4, 0.01))) is not None:
            self._change("change a graph's joins", ui.press, tolerance=metres)
        rect = row.take(200)
        if self._key != BODY and ui.button("delete-part", rect, "Delete this part"):
            rules = [
                k
                for k, rule in document[RULES].items()
                if self._key in (rule.first[0], rule.second[0])
            ]
            gone = [RECIPES.change(self._key, None), *(RULES.change(k, None) for k in rules)]
            self._workspace.project.command("delete a part", gone)
        if ui.button("done", row.until(RIGHT_EDGE), "Done", kind="action"):
            self.closed = True

    def _clip(self, ui: Ui, row: Row, recipe: Recipe, key: int, source: SourceClip | None) -> None:
        act, corrected, used = (
            self._workspace.document[CLIPS][key],
            dict(recipe.cuts),
            key in recipe.clips,
        )
        name = act.clip.name
        if ui.control(Widget("chip", row.take(260), name, f"use:{name}", on=used), act.clip.title):
            self._change("choose a graph's clips", clips=tuple(sorted({*recipe.clips} ^ {key})))
        rect, length = row.until(RIGHT_EDGE - 70 - GAP), act.clip.duration or 1.0
        cuts = list(corrected.get(key, source.cuts if source else ()))
        shown = (
            sorted([*self._held[1], self._held[3]]) if self._held and self._held[0] == key else cuts
        )
        text = f"{len(cuts) + 1} actions" if cuts else "1 action"
        if key in corrected:
            text += ", cut by you"
        text = "" if not source else f"Left out: {source.left_out}" if source.left_out else text
        kept = bool(source and not source.left_out)
        values = tuple(at / length for at in shown)
        bar = Widget("cuts", rect, text, f"cuts:{name}", on=kept, values=values)
        pressed = ui.control(
            bar, f"{text}. {_CUTTING}" if used else "This clip is not in the graph."
        )
        if ui.pointer.spot and bar.name in (ui.hovered, ui.held):
            self._cut(ui, rect, act, key, cuts, pressed and used)
        if self._held and self._held[0] == key and ui.held != bar.name:
            (_, others, was, at), self._held = self._held, None
            removed = was is not None and abs(at - was) < REACH / 2 * length / rect.width
            corrected[key] = tuple(sorted(others if removed else [*others, round(at, 4)]))
            self._change("correct a cut", cuts=tuple(sorted(corrected.items())))
        if ui.button(
            f"auto:{name}",
            row.take(70),
            "Auto",
            "Have it cut for you again",
            enabled=key in corrected,
        ):
            self._change(
                "cut a clip again", cuts=tuple(pair for pair in recipe.cuts if pair[0] != key)
            )

    def _cut(
        self, ui: Ui, rect: Rect, act: Act, key: int, cuts: list[float], pressed: bool
    ) -> None:
        assert ui.pointer.spot
        length = act.clip.duration
        at = clamp((ui.pointer.spot[0] - rect.x) / rect.width, 0, 1) * length
        if pressed:
            near = min(cuts, key=lambda cut: abs(cut - at), default=None)
            near = (
                near if near is not None and abs(near - at) < REACH * length / rect.width else None
            )
            self._held = (
                key,
                [cut for cut in cuts if cut != near],
                None if near is None else at,
                at,
            )
        elif self._held and ui.pointer.down:
            self._held = (*self._held[:3], at)
        self._guide.browse(act, at)
