"""The way to the pages on which a show is edited, and the lock that shuts it."""

from vrcanvas.editor.arrangement import BOARD
from vrcanvas.editor.show.cue_editing import CueEditing
from vrcanvas.editor.show.cue_page import CuePage
from vrcanvas.editor.show.cue_words import CueWords
from vrcanvas.editor.show.screens_page import ScreensPage
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOW_TAB
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.show import Show

SURE = 3.0  # seconds within which Unlock must be pressed again


class ShowPages:
    """Opens a cue's page or the screens', and locks and unlocks the show."""

    def __init__(
        self,
        context: ToolContext,
        show: Show,
        editing: CueEditing,
        capture: StageCapture,
        words: CueWords,
    ) -> None:
        self._engine, self._workspace, self._show = context.engine, context.engine.workspace, show
        self._toolbox, self._recording = context.toolbox, context.recording
        self._filing, self._editing = context.filing, editing
        self._capture, self._words = capture, words
        self._asked = -SURE  # when Unlock was first pressed

    def edit_cue(self, key: int) -> None:
        parts = (self._engine, self._words, self._editing, self._capture)
        self._toolbox.show(CuePage(*parts, self._filing.write_to, key))

    def edit_screens(self) -> None:
        self._toolbox.show(ScreensPage(self._workspace, self._show))

    def lock(self, locked: bool) -> None:
        """Under the lock nothing can be edited, and only this tab shows, with its cue list."""
        if locked:
            self._recording.stop()
            self._toolbox.reset()
            self._toolbox.choose_tab(SHOW_TAB)
            self._toolbox.arrangement.open(BOARD)
        self._workspace.project.locked = locked

    def toggle_lock(self) -> None:
        show, time = self._show, self._workspace.time
        if show.locked and time - self._asked > SURE:
            self._asked = time
            self._workspace.tell("Press Unlock again to allow edits. The show goes on.")
        else:
            self._asked = -SURE
            self.lock(not show.locked)
