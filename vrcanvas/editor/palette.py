"""The palette: every clip in the project."""

from typing import NamedTuple

from vrcanvas.editor.seat import Seat
from vrcanvas.engine import operations
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene


class DraggedClip(NamedTuple):
    """A clip on its way from the library to the sheet, a performer or the floor."""

    key: int


class Palette:
    """The list of the project's clips, from which the user chooses one to draw with."""

    def __init__(self, seat: Seat, scene: Scene) -> None:
        self._seat, self._scene = seat, scene
        self._workspace, _, self._casting, self._transport = scene
        self._hover: tuple[int, float] | None = None  # the clip, and since when
        self._was_hovering = self._hover
        self.preview: Playhead | None = None

    @property
    def brush(self) -> int | None:
        """The clip that a new curve is bound to."""
        document = self._workspace.document
        chosen = document.state.get("brush")
        return chosen if chosen in document[CLIPS] else min(document[CLIPS], default=None)

    def choose(self, key: int) -> None:
        """Make a clip the brush, and give it to the chosen performer."""
        self._take_up(key)
        self._seat.give(SourceChoice(CLIP, key))

    def reveal(self, key: int, group: object, undoable: bool) -> None:
        """As `choose`, for a clip that has just been opened, in the same undo step."""
        self._take_up(key)
        if (performer := self._seat.performer) is not None:
            self._casting.assign(performer, SourceChoice(CLIP, key), group, undoable=undoable)

    def _take_up(self, key: int) -> None:
        self._workspace.project.set_state("brush", key)
        self._casting.sync()

    def add(self, act: Act, label: str, group: object = None) -> int:
        """Put a new clip on the palette, and say so. Returns its key."""
        key = operations.add_clip(self._workspace, act, label, group)
        self._workspace.tell(f"{self._workspace.document[CLIPS][key].name} is in the library.")
        return key

    def delete(self, key: int) -> None:
        operations.delete_clip(self._scene, key)

    @property
    def hovered(self) -> int | None:
        return self._hover[0] if self._hover else None

    def hide(self) -> None:
        """Before the panels are laid out."""
        self._was_hovering, self._hover, self.preview = self._hover, None, None

    def point_at(self, key: int) -> None:
        """Preview a clip on the stage, for as long as this is called in each layout."""
        was, now, playhead = self._was_hovering, self._workspace.time, self._seat.playhead
        self._hover, act = (
            was if was and was[0] == key else (key, now),
            self._workspace.document[CLIPS][key],
        )
        if (
            playhead
            and not playhead.waits
            and not (playhead.act is act and self._transport.playing)
        ):
            self.preview = Playhead(act, (now - self._hover[1]) % (act.clip.duration or 1.0))
