"""Tools for a source that a performer can be given to, such as the gait."""

from collections.abc import Mapping, Sequence

from vrcanvas.editor.actions import Action
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tools
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.engine.choice import SourceChoice


class SourceTools(Tools):
    """The base of those tools. Their tab offers the source, and then works it."""

    source_name: str
    invitation: str  # on the button that gives it the performer, such as "Guide this performer"

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self.seat, self.palette, self.filing = context.seat, context.palette, context.filing
        self.workspace, self.stage, self.casting, self.transport = context.engine.scene
        self.surroundings, self.show = context.surroundings, context.toolbox.show
        self._tracks, self._actions = context.engine.tracks, context.actions
        hint = "They leave what they are playing; Undo gives it back"
        self._offer = Action(self.invitation, hint, self.use, ("u",), lambda: self.seat.choice)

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
        is_hidden = tracks.plays_takes(performer) and not tracks.records_stage(performer)
        return None if self.is_chosen and not is_hidden else self._offer

    def use(self) -> None:
        """Give it the chosen performer."""
        if choice := self.seat.choice:
            self.seat.give(SourceChoice(self.source_name, choice.clip))
            self.transport.playing = True

    def board_buttons(self) -> Sequence[Button]:
        return self._actions.buttons("keep")

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        keep = common["keep"]._replace(
            do=self.keep, enabled=lambda: not self.offer and self.can_keep
        )
        return {"keep": keep}

    @property
    def can_keep(self) -> bool:
        return False

    def keep(self) -> None:
        """Put what it has made in the library."""
