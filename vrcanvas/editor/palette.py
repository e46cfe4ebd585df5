"""What one seat has chosen in the library, and what it is pointing at there."""

from collections.abc import Callable
from typing import NamedTuple

from vrcanvas.editor.seat import Seat
from vrcanvas.editor.thumbnails import Thumbnails
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.engine import operations
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.deferred_act import prepared
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots.records import LANES
from vrcanvas.jobs import Lane

LINGERING = 0.12  # seconds on a stored clip's row before a job prepares it
MOST_PREVIEWS = 8  # that are kept


class DraggedClip(NamedTuple):
    """A clip on its way from the library to the sheet, a performer or the floor."""

    key: int


class Palette:
    """The project's clips, from which the user chooses one to play and to draw with."""

    def __init__(self, seat: Seat, scene: Scene) -> None:
        self._seat, self._scene = seat, scene
        self._workspace, _, self._casting, self._transport = scene
        self._hover: tuple[int, float] | None = None  # the clip, and since when
        self._was_hovering: tuple[int, float] | None = None
        self._previews = Memo(self._workspace, prepared, MOST_PREVIEWS, Lane.QUICK)
        self.preview: Playhead | None = None
        self.thumbnails = Thumbnails()
        # For the panel to take up when it is next laid out.
        self.to_reveal = self.brush  # a clip to scroll to
        self.pages_to_turn = 0
        # Given a clip and a performer, it says whether that has gone into the shot.
        self.add_to_shot: Callable[[int, int], bool] = lambda clip, performer: False

    @property
    def brush(self) -> int | None:
        """The clip that a new curve is bound to."""
        document = self._workspace.document
        chosen = document.state.get("brush")
        return chosen if chosen in document[CLIPS] else min(document[CLIPS], default=None)

    def choose(self, key: int) -> None:
        """Make a clip the brush, and give it to the chosen performer."""
        self.take_up(key)
        if not self.is_in_shot:
            self._seat.give(SourceChoice(CLIP, key))

    @property
    def is_in_shot(self) -> bool:
        """Whether the chosen performer's lanes are in use, so a click must not stop them."""
        lanes, seat = self._workspace.document[LANES].values(), self._seat
        return seat.tab == SHOT_TAB and any(lane.owner == seat.performer for lane in lanes)

    def reveal(self, key: int, group: object, undoable: bool) -> None:
        """As `choose`, for a clip that has just been opened, in the same undo step.

        Only a lone performer who was playing a plain clip is given it: anything else is work.
        """
        self.take_up(key)
        self.to_reveal = key
        choice, performer = self._seat.choice, self._seat.performer
        tracks = self._workspace.document[LANES].values()
        has_tracks = any(track.owner == performer for track in tracks)
        is_idle = choice is None or (choice.source == CLIP and not (choice.takes and has_tracks))
        if performer is not None and is_idle and len(self._scene.stage.performers) == 1:
            self._casting.assign(performer, SourceChoice(CLIP, key), group, undoable=undoable)

    def take_up(self, key: int) -> None:
        """Make a clip the brush."""
        self._workspace.project.set_state("brush", key)
        self._casting.sync()

    def add(self, act: Act, label: str, group: object = None) -> int:
        """Put a new clip in the library, say so, and scroll to it. Returns its key."""
        self.to_reveal = key = operations.add_clip(self._workspace, act, label, group)
        self._workspace.tell(f"{self._workspace.document[CLIPS][key].name} is in the library.")
        return key

    def delete(self, key: int) -> None:
        operations.delete_clip(self._scene, key)

    def turn_pages(self, count: int) -> None:
        self.pages_to_turn += count

    def ready(self, key: int) -> Act | None:
        """A clip to preview. For one that is still as it was stored, None until a job has run."""
        act = self._workspace.document[CLIPS][key]
        if act.is_prepared:
            return act
        copy = self._previews.get(act)
        self._previews.work()
        return copy

    @property
    def hovered(self) -> int | None:
        return self._hover[0] if self._hover else None

    def hide(self) -> None:
        """Before the panels are laid out."""
        self._was_hovering, self._hover, self.preview = self._hover, None, None
        self.thumbnails.wanted.clear()

    def point_at(self, key: int) -> None:
        """Preview a clip on the stage, for as long as this is called in each layout."""
        was, now, playhead = self._was_hovering, self._workspace.time, self._seat.playhead
        self._hover = was if was and was[0] == key else (key, now)
        seconds, stored = now - self._hover[1], self._workspace.document[CLIPS][key]
        if not playhead or playhead.waits or (playhead.act is stored and self._transport.playing):
            return
        if (stored.is_prepared or seconds >= LINGERING) and (act := self.ready(key)):
            self.preview = Playhead(act, seconds % (act.clip.duration or 1.0))
