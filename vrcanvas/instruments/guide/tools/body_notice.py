"""Says when guiding has put a performer in another body, and offers them their own back."""

from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import operations
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.motion.conform import obstacle


class BodyNotice:
    """A graph plays on its first clip's body, unless the performer has a costume that it fits."""

    def __init__(self, scene: Scene, seat: Seat) -> None:
        self._workspace, self._seat = scene.workspace, seat
        self._seen: tuple[object, ...] = ()
        self._told: tuple[int | None, str, str] | None = None
        self._swap: tuple[str, str] | None = None  # their own body, and the one that they have now
        self._obstacle: str | None = None  # to playing the graph in their own

    def follow(self, guided: Guided | None) -> None:
        """Call in each frame in which the guide's tab shows."""
        performer, playhead = self._seat.performer, self._seat.playhead
        if (seen := (performer, guided, playhead and playhead.act)) == self._seen:
            return
        self._seen, self._swap = seen, None
        played = guided and guided.fitted[BODY].act
        if not (played and playhead) or playhead.act.character == played.character:
            self._told = None
            return
        own, now = self._swap = playhead.act.character, played.character
        self._obstacle = obstacle(playhead.act.clip, played.clip)
        if self._told != (performer, own, now):
            self._told = (performer, own, now)
            remedy = "Choose their own clips" if self._obstacle else "Press “Keep own body”"
            self._workspace.tell(
                f"{own} has changed into {now}, the body of the graph's first clip. "
                f"{remedy} to guide them as they were."
            )

    def draw(self, ui: Ui) -> None:
        performer, choice = self._seat.performer, self._seat.choice
        if not (self._swap and performer and choice):
            return
        own, now = self._swap
        ui.warning(f"The graph plays on {now}, not on {own}.")
        if self._obstacle:
            ui.note("It does not fit their own body. Choose clips of that body for the graph.")
        elif choice.clip in self._workspace.document[CLIPS]:
            hint = f"Make {own} their costume, which the graph is then fitted to"
            if ui.button("keep-body", "Keep own body", hint, icon="shirt", width=ui.width):
                operations.set_costume(self._workspace, performer, choice.clip)
