"""A page on which a graph's clips are chosen, and their cuts corrected."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.search import matches
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Area, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import operations
from vrcanvas.instruments.guide.graphs import Graphs
from vrcanvas.instruments.guide.recipe import BODY, Recipe
from vrcanvas.instruments.guide.records import GRAPHS
from vrcanvas.motion import titles
from vrcanvas.motion.graph.graph import SourceClip

REACH = 0.6  # lines' heights within which a press takes a cut
NAME_SHARE = 0.38  # of a line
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

    icon, size, plays_on = "diagram-project", (37, 16), True

    def __init__(self, workspace: Workspace, graphs: Graphs, key: int, browse: Browse) -> None:
        self._workspace, self._project = workspace, workspace.project
        self._graphs, self._key, self._browse = graphs, key, browse
        self.title = f"Clips in the graph of the {graphs.recipes[key].name}"
        self._held: _HeldCut | None = None
        self._words, self._is_new = "", True
        # These follow from the project and the search.
        self._seen: object = None
        self._found: list[int] = []
        self._used: set[int] = set()
        self._sources: dict[int, SourceClip] = {}

    def _look_up(self, recipe: Recipe) -> None:
        document, revisions = self._workspace.document, self._project.revisions
        built = document[GRAPHS].get(self._key)
        seen = (revisions.total(), built and built.graph, self._words)
        if seen != self._seen:
            self._seen, self._used = seen, set(recipe.clips)
            clips = sorted(document[CLIPS].items())
            self._found = [
                key for key, act in clips if matches(self._words, f"{act.character} {act.name}")
            ]
            sources = built.graph.sources if built else ()
            self._sources = {source.key: source for source in sources if not source.mirrored}

    def draw(self, ui: Ui) -> None:
        if (recipe := self._graphs.recipes.get(self._key)) is None:
            self.close()
            return
        ui.say("Tick a clip to put it in the graph. The graph is built as you go.")
        self._look_up(recipe)
        self._draw_search(ui)
        found, clips = self._found, self._workspace.document[CLIPS]
        reveal = None
        if self._is_new:
            reveal = next((line for line, key in enumerate(found) if key in self._used), None)
        self._is_new = False
        with ui.scrolling("clips", -ui.rows_height(2) - ui.metrics.gap):
            for key in ui.lines(found, lambda key: f"use:{clips[key].name}", reveal=reveal):
                self._draw_clip(ui, recipe, key)
            if not found:
                ui.empty("magnifying-glass", "No clip has those words in its name.")
        self._draw_joining(ui, recipe)

    def _draw_search(self, ui: Ui) -> None:
        def choose(clips: set[int]) -> None:
            operations.choose_clips(self._project, self._key, clips)

        buttons = (
            Button(
                "all",
                "All",
                "Use every clip that is listed",
                lambda: choose(self._used | {*self._found}),
            ),
            Button(
                "none",
                "None",
                "Use none of those that are listed",
                lambda: choose(self._used - {*self._found}),
            ),
        )
        width = ui.width - ui.toolbar_width(buttons) - ui.metrics.gap
        self._words = ui.field("clips-search", self._words, "Search the library", width=width).text
        for button in buttons:
            ui.beside()
            ui.show(button)

    def _draw_joining(self, ui: Ui, recipe: Recipe) -> None:
        hint = "How far apart two poses may be and still join. A larger distance keeps more clips"
        text, shown = "" if recipe.tolerance else "auto", round(100 * recipe.tolerance, 3)
        centimetres = ui.slider(
            "tolerance", "Joins within", shown, (0, 40, 1), "cm", hint, text=text
        )
        if centimetres is not None:
            operations.set_tolerance(self._project, self._key, centimetres / 100, ui.press)
        with ui.table("mirroring", (1, 1)):
            ui.cell()
            if ui.switch(
                "mirror", "Mirrored clips", recipe.mirrored, "Add each clip's mirror image"
            ):
                operations.mirror_clips(self._project, self._key, not recipe.mirrored)
            ui.cell()
            if progress := self._graphs.progress:
                ui.meter(f"Building: {progress[0]} of {progress[1]}", progress[0] / progress[1])
            else:
                ui.label(f"{len(self._used)} chosen", colour=theme.QUIET, align=1.0)

    def _draw_clip(self, ui: Ui, recipe: Recipe, key: int) -> None:
        act, is_used = self._workspace.document[CLIPS][key], key in self._used
        if ui.row(
            f"use:{act.name}",
            titles.short(act.name),
            f"{act.name}: press to {'take it out of' if is_used else 'put it in'} the graph",
            icon="square-check" if is_used else "square",
            detail=act.character if act.summary.model else "",
            on=is_used,
            tint=theme.HOVER,
            width=NAME_SHARE * ui.width,
            height=ui.metrics.row,
        ):
            operations.choose_clips(self._project, self._key, self._used ^ {key})
        ui.beside()
        corrected = dict(recipe.cuts).get(key)
        self._draw_cuts(ui, key, corrected, ui.width - ui.width_for("Auto") - ui.metrics.gap)
        if corrected is not None:
            ui.beside()
            if ui.button(f"auto:{act.name}", "Auto", "Have it cut for you again"):
                operations.set_cuts(self._project, self._key, key, None)

    def _draw_cuts(self, ui: Ui, key: int, corrected: Sequence[float] | None, width: float) -> None:
        act, is_used = self._workspace.document[CLIPS][key], key in self._used
        source = self._sources.get(key) if is_used else None
        cuts = corrected if corrected is not None else source.cuts if source else ()
        text = _described(source, len(cuts), corrected is not None) if source else ""
        hint = f"{text}. {_CUTTING}" if source else "This clip is not in the graph."
        is_kept = bool(source and not source.left_out)
        bar = ui.area(f"cuts:{act.name}", width, hint=hint, text=text, on=is_kept, kind="cuts")
        if bar.spot or (self._held and self._held.clip == key):
            self._cut(bar, key, cuts, REACH * ui.metrics.font / bar.rect.width)
        if self._held and self._held.clip == key:
            cuts = [*self._held.others, self._held.at]
        painter, rect, notch = Painter(), bar.rect, bar.rect.height / 5
        face = theme.faded(theme.GOOD, 0.4) if is_kept else theme.WELL
        if is_used or bar.spot:
            painter.box(rect, face, ui.metrics.rounding)
        for cut in cuts if is_used else ():
            x = rect.x + rect.width * cut / (act.clip.duration or 1.0)
            for y in (rect.y, rect.bottom - notch):  # clear of the words between them
                painter.box(Rect(x - 1, y, 2, notch), theme.WHITE)
            painter.box(Rect(x - 1, rect.y, 2, rect.height), theme.faded(theme.WHITE, 0.15))
        if bar.spot:
            painter.box(
                Rect(rect.x + bar.share * rect.width - 1, rect.y, 2, rect.height), theme.PLAYHEAD
            )
        words = "Left out; point here for why" if source and source.left_out else text
        painter.text(
            rect.inset(ui.metrics.font / 2, 0), words, theme.TEXT if is_kept else theme.SELECTION
        )

    def _cut(self, bar: Area, key: int, cuts: Sequence[float], reach: float) -> None:
        """`reach` is the share of the bar within which a press takes a cut."""
        act, held = self._workspace.document[CLIPS][key], self._held
        at, near = bar.share * act.clip.duration, reach * act.clip.duration
        if bar.spot:
            self._browse(act, at)
        if bar.is_pressed and key in self._used:
            nearest = min(cuts, key=lambda cut: abs(cut - at), default=None)
            taken = nearest if nearest is not None and abs(nearest - at) < near else None
            others = [cut for cut in cuts if cut != taken]
            self._held = _HeldCut(key, others, None if taken is None else at, at)
        elif held and held.clip == key and bar.is_held:
            self._held = held._replace(at=at)
        elif held and held.clip == key:
            is_removed = held.taken_at is not None and abs(held.at - held.taken_at) < near / 2
            kept = held.others if is_removed else [*held.others, round(held.at, 4)]
            operations.set_cuts(self._project, self._key, key, kept)
            self._held = None

    def _delete_part(self) -> None:
        name = self._graphs.recipes[self._key].name
        operations.delete_part(self._project, self._key)
        self._workspace.tell(f"Deleted the part {name}, with its rules. Undo brings it back.")
        self.close()

    def buttons(self) -> Sequence[Button]:
        hint = "Its joints follow the whole body again"
        delete = Button(
            "delete-part", "Delete this part", hint, self._delete_part, icon="trash", kind="danger"
        )
        return [*([] if self._key == BODY else [delete]), *super().buttons()]


def _described(source: SourceClip, cuts: int, is_corrected: bool) -> str:
    if source.left_out:
        return f"Left out: {source.left_out}"
    return (f"{cuts + 1} actions" if cuts else "1 action") + (
        ", cut by you" if is_corrected else ""
    )
