"""The edits of whole cues that the list, its menu and a cue's page share."""

from vrcanvas.editor.show.question import sentence
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.show import operations
from vrcanvas.show.capture import Captured, StageCapture
from vrcanvas.show.cue import Cue
from vrcanvas.show.records import CUES
from vrcanvas.show.runner import Runner


class CueEditing:
    """Adds, copies and deletes cues, and tells the user what came of it."""

    def __init__(self, workspace: Workspace, runner: Runner, capture: StageCapture) -> None:
        self._workspace, self._project = workspace, workspace.project
        self._runner, self._capture = runner, capture
        self.added: Cue | None = None  # until the list has brought it into view

    def key_of(self, cue: Cue) -> int:
        cues = self._project.document[CUES]
        return next(key for key, other in cues.items() if other.number == cue.number)

    def add(self, captured: Captured | None = None) -> int | None:
        """Just before the one that stands by, once the show is under way; or else at the end."""
        conductor = self._runner.conductor
        before = conductor.before(conductor.standby) if conductor.standby else []
        try:
            key = operations.add_cue(self._project, before[-1].number if before else "", captured)
        except UserError as error:
            self._workspace.tell(sentence(error), True)
            return None
        self._runner.sync()
        self.added = self._project.document[CUES][key]
        if before:
            conductor.stand_by(self.added)
        return key

    def capture(self) -> None:
        self.add(self._capture.everything())

    def duplicate(self, key: int) -> int:
        """Returns the copy's key, or the same one if there is no number free for a copy."""
        try:
            key = operations.copy_cue(self._project, key)
        except UserError as error:
            self._workspace.tell(sentence(error), True)
        self.added = self._project.document[CUES][key]
        return key

    def recapture(self, key: int) -> None:
        operations.recapture_cue(self._project, key, self._capture.everything())
        title = self._project.document[CUES][key].title
        self._workspace.tell(f"Cue {title} now holds the stage as it stands.")

    def toggle_armed(self, key: int) -> None:
        operations.edit_cue(self._project, key, armed=not self._project.document[CUES][key].armed)

    def delete(self, key: int) -> None:
        title = self._project.document[CUES][key].title
        operations.delete_cue(self._project, key)
        self._workspace.tell(f"Deleted cue {title}. Undo brings it back.")
