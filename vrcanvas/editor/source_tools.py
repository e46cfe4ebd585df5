"""Tools for a source that a performer can be given to, such as the gait."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from vrcanvas.editor.actions import Action
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tools
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.shots.records import open_strip


def draw_tips(ui: Ui, tips: Iterable[tuple[str, str]]) -> None:
    """Each is an icon, and a few words that wrap beside it."""
    font = ui.metrics.font
    for icon, words in tips:
        Painter().text(ui.reserve(1.4 * font, font), fonts.icon(icon), theme.GOLD, 0.5)
        ui.beside()
        ui.note(words)
        ui.space()


class SourceTools(Tools):
    """The base of those tools. Their tab offers the source, and then works it."""

    source_name: str
    invitation: str  # on the button that gives it the performer, such as "Guide this performer"
    introduction: tuple[tuple[str, str], ...] = ()  # tips, which the Inspector shows until then

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self.seat, self.palette, self.filing = context.seat, context.palette, context.filing
        self.workspace, self.stage, self.casting, self.transport = context.engine.scene
        self._scene = context.engine.scene
        self.surroundings, self.show = context.surroundings, context.toolbox.show
        self._tracks, self._actions = context.engine.tracks, context.actions
        hint = "They leave what they are playing; Undo gives it back"
        self._offer = Action(
            self.invitation,
            hint,
            self.use,
            ("u",),
            lambda: self.seat.choice,
            icon=self.tabs[0].icon,
        )

    @property
    def showing(self) -> bool:
        return any(tab.name == self.seat.tab for tab in self.tabs)

    @property
    def is_chosen(self) -> bool:
        """Whether the performer has this source, though their takes may be playing in its place."""
        return self.seat.choice is not None and self.seat.choice.source == self.source_name

    @property
    def offer(self) -> Action | None:
        tracks, performer = self._tracks, self.seat.performer
        is_shown = tracks.records_stage(performer) or open_strip(self.workspace.document)
        is_hidden = tracks.plays_takes(performer) and not is_shown
        return None if self.is_chosen and not is_hidden else self._offer

    def use(self) -> None:
        """Give it the chosen performer."""
        if choice := self.seat.choice:
            self.seat.give(SourceChoice(self.source_name, choice.clip))
            self.transport.playing = True

    def board_buttons(self) -> Sequence[Button]:
        keep = self._actions.button("keep")
        to_shot = self._actions.button("to-shot")
        return [keep._replace(kind="primary" if keep.enabled else "button"), to_shot]

    def draw_inspector(self, ui: Ui) -> None:
        tab = self.tabs[0]
        ui.title(tab.title, tab.icon)
        if not self.offer:
            self.draw_controls(ui)
            return
        ui.text(f"Press “{self.invitation}” on the {tab.title} panel to begin.")
        ui.heading("How it works")
        draw_tips(ui, self.introduction)

    def draw_controls(self, ui: Ui) -> None:
        """In the Inspector, once it has the performer."""

    def own_actions(self) -> Mapping[str, Action]:
        """Its commands. They are possible only once it has the performer."""
        return {}

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        def once_in_use(action: Action) -> Action:
            return action._replace(enabled=lambda: not self.offer and action.enabled())

        keep = common["keep"]._replace(do=self.keep, enabled=lambda: self.can_keep)
        return {
            name: once_in_use(each) for name, each in {"keep": keep, **self.own_actions()}.items()
        }

    @property
    def can_keep(self) -> bool:
        return False

    def keep(self) -> None:
        """Put what it has made in the library."""

    def add_to_library(self, what: str, label: str, act: Act) -> None:
        """Under the name of its character, and `what` they do. The `label` is for Undo."""
        owner = act.character if act.clip.skeleton.model else ""
        name = what if what.startswith(owner) else f"{owner} {what}"
        self.palette.add(replace(act, clip=replace(act.clip, name=name)), label)
