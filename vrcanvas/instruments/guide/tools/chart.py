"""The guide's board: every graph's actions with the live ones lit, and the sequence so far."""

import math
from functools import partial

from imgui_bundle import imgui

from vrcanvas.controls.space import clamp
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide.ensemble import Voice
from vrcanvas.instruments.guide.parameters import AUTHORING
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.records import RECIPES, STEPS
from vrcanvas.instruments.guide.source import GuidedPerformers
from vrcanvas.instruments.guide.tools.commands import GuideCommands
from vrcanvas.instruments.guide.tools.rules import RuleMaker
from vrcanvas.motion import titles
from vrcanvas.motion.graph.graph import listed

COLUMN, TIMED = 10.5, 14.0  # lines' heights that an action needs across; and with its length
SEQUENCE_SHARE = 0.25  # of the board's height
STEPS_SHOWN = 40  # the last ones
_NO_STEPS = "Pull a limb or press an action, and it is added here."


class Chart:
    """Draws it. A press on an action goes there, or makes it part of a rule."""

    def __init__(
        self,
        workspace: Workspace,
        seat: Seat,
        source: GuidedPerformers,
        commands: GuideCommands,
        rules: RuleMaker,
        actions: Actions,
    ) -> None:
        self._workspace, self._seat, self._actions = workspace, seat, actions
        self._source, self._graphs = source, source.graphs
        self._commands, self._rules = commands, rules
        self.pointed: tuple[int, list[int]] | None = None  # a graph, and the action under the hand
        self._followed = -1  # the live action that was last scrolled to
        # Each of these has what it was made from, and its words.
        self._report: tuple[object, str] = (None, "")
        self._steps: tuple[object, str] = (None, "")

    def draw(self, ui: Ui) -> None:
        workspace, graphs = self._workspace, self._graphs
        if not graphs.on_canvas:
            ui.buttons(*self._actions.buttons("clips:whole body", "add-part"))
        has_sequence = workspace.value(AUTHORING) or workspace.document[STEPS]
        height = max(ui.height * (1 - SEQUENCE_SHARE if has_sequence else 1), 1)
        if graphs.on_canvas:
            ui.show_sheet(height)
        else:
            with ui.scrolling("graphs", height):
                self._draw_graphs(ui)
        if has_sequence:
            self._draw_sequence(ui)

    def _draw_graphs(self, ui: Ui) -> None:
        guided = self._source.everyone.get(self._seat.performer or 0)
        self._draw_building(ui)
        for key, recipe in sorted(self._graphs.recipes.items()):
            voice = guided.ensemble.voices.get(key) if guided else None
            count = len(voice.graph.actions) if voice else 0
            title = (
                f"{recipe.name[:1].upper()}{recipe.name[1:]}: {count} action{'s' * (count != 1)}"
            )
            if key == BODY:
                ui.heading(title)
            else:
                hint = "Choose the clips of this part's graph, or delete the part"
                choose = partial(self._commands.choose_clips, key)
                button = Button(
                    f"clips:{recipe.name}", "Choose clips…", hint, choose, icon="list-check"
                )
                _draw_header(ui, title, button)
            if voice:
                self._draw_actions(ui, key, voice)
        if report := self._reported():
            ui.space()
            ui.text(report, theme.QUIET, "report")

    def _draw_building(self, ui: Ui) -> None:
        graphs = self._graphs
        if progress := graphs.progress:
            width = ui.width - ui.width_for("Cancel") - ui.metrics.gap
            ui.meter(f"Building: {progress[0]} of {progress[1]}", progress[0] / progress[1], width)
            ui.beside()
            if ui.button(
                "cancel-build", "Cancel", "Stop building, and keep the graph that there was"
            ):
                graphs.cancel()
        elif graphs.stopped:
            build = Button(
                "build", "Build", "Build what was cancelled", graphs.resume, icon="hammer"
            )
            _draw_header(ui, "The graph is not up to date.", build)

    def _reported(self) -> str:
        """Which clips are not in the whole body's graph, and why."""
        document, revisions = self._workspace.document, self._workspace.project.revisions
        body = self._graphs.graph(BODY)
        seen = (body, revisions[CLIPS.name], revisions[RECIPES.name])
        if body and seen != self._report[0]:
            newest = max(self._graphs.recipes[BODY].clips, default=0)
            later = [titles.short(act.name) for key, act in document[CLIPS].items() if key > newest]
            unchosen = [f"Not chosen yet: {listed(later, 2)}."] if later else []
            self._report = (seen, "\n".join([*body.report(most=2), *unchosen]))
        return self._report[1] if body else ""

    def _draw_actions(self, ui: Ui, key: int, voice: Voice) -> None:
        """In as many columns as fit. However many there are, only those in view are laid out."""
        graph, metrics, top = voice.graph, ui.metrics, imgui.get_cursor_screen_pos()
        prefix = "action:" if key == BODY else f"action:{self._graphs.recipes[key].name}:"
        across = max(int(ui.width // (COLUMN * metrics.font)), 1)
        width = (ui.width + metrics.gap) // across - metrics.gap
        first = Rect(top.x, top.y, width, metrics.row)

        def place_of(name: str) -> Rect | None:
            index = (
                graph.by_name.get(name.removeprefix(prefix)) if name.startswith(prefix) else None
            )
            pitch = metrics.row + (metrics.gap if ui.is_floating else 1)
            return None if index is None else first._replace(y=top.y + index // across * pitch)

        ui.list_item("list", rect=first, leads_to=None if ui.is_inert else place_of)
        reveal = None  # a lone graph follows its live action, until a hand comes
        if len(self._graphs.recipes) == 1 and voice.live and voice.action != self._followed:
            self._followed = voice.action
            reveal = None if ui.pointer.on_panel else voice.action // across
        lines = range(math.ceil(len(graph.actions) / across))
        for line in ui.lines(lines, lambda _: "", reveal=reveal):
            for index in range(line * across, min((line + 1) * across, len(graph.actions))):
                if index % across:
                    ui.beside()
                self._draw_action(ui, prefix, key, voice, index, width)

    def _draw_action(
        self, ui: Ui, prefix: str, key: int, voice: Voice, index: int, width: float
    ) -> None:
        graph, painter, rounding = voice.graph, Painter(), ui.metrics.rounding
        action, is_live = graph.actions[index], voice.live and voice.action == index
        name, frames = prefix + action.name, action.last - action.first
        seconds = f"{frames / graph.clip.fps:.1f} s"
        is_next = action.start == graph.actions[voice.action].end
        is_pressed = ui.row(
            name,
            titles.short(action.name),
            self._rules.hint or f"{action.name}, {seconds}: press to go to it",
            icon="play" if is_live else "caret-right" if is_next else "ellipsis",
            detail=seconds if width > TIMED * ui.metrics.font else "",
            on=is_live,
            tint=theme.GOOD_HOVER if is_next else theme.FAINT,
            width=width,
            height=ui.metrics.row,
            kind="action",
        )
        if is_live:
            rect, share = item_rect(), clamp((voice.player.frame - action.first) / frames, 0, 1)
            painter.box(Rect(rect.x, rect.bottom - 2, rect.width * share, 2), theme.WHITE)
        if self._rules.first == (key, action.name):
            painter.outline(item_rect(), theme.SELECTION, rounding, 2)
        if ui.hovered == name:
            self.pointed = (key, [index])
        if is_pressed and self._rules.hint:
            self._rules.take((key, action.name))
        elif is_pressed:
            self._source.answer(self._seat.performer or 0, {key: graph.route(voice.action, index)})

    def _draw_sequence(self, ui: Ui) -> None:
        count = len(self._workspace.document[STEPS])
        take_back, clear = self._actions.buttons("take-back", "clear")
        title = f"Sequence: {count} step{'s' * (count != 1)}"
        _draw_header(ui, title, take_back, clear._replace(label="Clear"))
        revision = self._workspace.project.revisions[STEPS.name]
        is_new = revision != self._steps[0]
        if is_new:
            names = self._source.sequence.names
            earlier = ["…"] if len(names) > STEPS_SHOWN else []
            self._steps = (revision, "  →  ".join([*earlier, *names[-STEPS_SHOWN:]]))
        with ui.scrolling("sequence"):
            if self._steps[1]:
                ui.text(self._steps[1], kind="sequence")
            else:
                ui.note(_NO_STEPS)
            if is_new:
                imgui.set_scroll_here_y(1.0)


def _draw_header(ui: Ui, title: str, *buttons: Button) -> None:
    ui.label(title, max(ui.width - ui.toolbar_width(buttons) - ui.metrics.gap, 1), theme.QUIET)
    for button in buttons:
        ui.beside()
        ui.show(button)
