"""A page on which a graph's clips are chosen, and their cuts corrected."""

import math
from collections.abc import Callable
from typing import NamedTuple

from vrcanvas.controls.space import clamp
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.old_form import Form
from vrcanvas.editor.old_panels import GAP, MARGIN, Widget
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import operations
from vrcanvas.instruments.guide.graphs import Graphs
from vrcanvas.instruments.guide.recipe import BODY, Recipe
from vrcanvas.instruments.guide.records import GRAPHS
from vrcanvas.motion.graph.graph import SourceClip

LINES = 9
REACH = 14.0  # millimetres within which a press takes a cut
_CUTTING = "Press to add a cut. Drag a cut to move it, or press it to take it out."


Browse = Callable[[Act, float], None]  # shows a moment of a clip, in seconds, on a performer


class _HeldCut(NamedTuple):
    """A cut that is being added or moved. Times are seconds into its clip."""

    clip: int
    others: list[float]
    taken_at: float | None  # None for a new one
    at: float


class ClipsPage(Dialog):
    """A page for choosing a motion graph's clips and correcting where they are cut."""

    def __init__(self, workspace: Workspace, graphs: Graphs, key: int, browse: Browse) -> None:
        self._workspace, self._project = workspace, workspace.project
        self._graphs, self._key, self._browse = graphs, key, browse
        first = min(graphs.recipes[key].clips, default=0)
        self._page = sum(other < first for other in workspace.document[CLIPS]) // LINES
        self._held: _HeldCut | None = None

    @property
    def plays_on(self) -> bool:
        return True

    def draw(self, ui: Ui, scroll: float) -> None:
        document, top = self._workspace.document, dialog.row(0)
        if (recipe := self._graphs.recipes.get(self._key)) is None:
            self.closed = True
            return
        keys, progress = sorted(document[CLIPS]), self._graphs.progress
        doing = f": building, {progress[0]} of {progress[1]}" if progress else ""
        ui.show("title", top.until(RIGHT_EDGE - 480), f"Clips of the {recipe.name}{doing}")
        for name, chosen in (("all", tuple(keys)), ("none", ())):
            if ui.button(name, top.take(90), name.title(), f"Use {name} of the palette"):
                operations.choose_clips(self._project, self._key, chosen)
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
        row = Row(MARGIN, LAST_ROW)
        if ui.button(
            "mirror",
            row.take(200),
            "Mirrored clips",
            "Add each clip's mirror image",
            on=recipe.mirrored,
        ):
            operations.mirror_clips(self._project, self._key, not recipe.mirrored)
        text = (
            f"Joins within {100 * recipe.tolerance:.0f} cm"
            if recipe.tolerance
            else "Joins: as close as can be"
        )
        form = Form(self._workspace, ui, [row.take(400)])
        if (metres := form.slider("tolerance", text, recipe.tolerance, (0, 0.4, 0.01))) is not None:
            operations.set_tolerance(self._project, self._key, metres, ui.press)
        rect = row.take(200)
        if self._key != BODY and ui.button("delete-part", rect, "Delete this part"):
            operations.delete_part(self._project, self._key)
        if ui.button("done", row.until(RIGHT_EDGE), "Done", kind="action"):
            self.closed = True

    def _clip(self, ui: Ui, row: Row, recipe: Recipe, key: int, source: SourceClip | None) -> None:
        act, corrected = self._workspace.document[CLIPS][key], dict(recipe.cuts)
        name, used = act.name, key in recipe.clips
        if ui.control(Widget("chip", row.take(260), name, f"use:{name}", on=used), act.clip.title):
            operations.choose_clips(self._project, self._key, {*recipe.clips} ^ {key})
        rect, length = row.until(RIGHT_EDGE - 70 - GAP), act.clip.duration or 1.0
        cuts = list(corrected.get(key, source.cuts if source else ()))
        held = self._held if self._held and self._held.clip == key else None
        shown = sorted([*held.others, held.at]) if held else cuts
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
        if self._held and self._held.clip == key and ui.held != bar.name:
            (_, others, was, at), self._held = self._held, None
            removed = was is not None and abs(at - was) < REACH / 2 * length / rect.width
            kept_cuts = others if removed else [*others, round(at, 4)]
            operations.set_cuts(self._project, self._key, key, kept_cuts)
        if ui.button(
            f"auto:{name}",
            row.take(70),
            "Auto",
            "Have it cut for you again",
            enabled=key in corrected,
        ):
            operations.set_cuts(self._project, self._key, key, None)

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
            others = [cut for cut in cuts if cut != near]
            self._held = _HeldCut(key, others, None if near is None else at, at)
        elif self._held and ui.pointer.down:
            self._held = self._held._replace(at=at)
        self._browse(act, at)
