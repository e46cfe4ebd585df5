"""The palette: every clip in the project, a page at a time."""

import math

from vrcanvas.editor.seat import Seat
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine import operations
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.deferred_act import DeferredAct
from vrcanvas.engine.panels import GAP, Rect, Widget
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene

PER_PAGE = 6
PAGER = 200.0  # millimetres wide


class Palette:
    """The list of the project's clips, from which the user chooses one to draw with."""

    def __init__(self, seat: Seat, scene: Scene) -> None:
        self._seat, self._scene = seat, scene
        self._workspace, _, self._casting, self._transport = scene
        self._hover: tuple[int, float] | None = None  # the clip, and since when
        self.preview: Playhead | None = None
        self.page = self._page_of(self.brush)
        self.pictures_made = 0  # the board must be laid out again after each

    @property
    def brush(self) -> int | None:
        """The clip that a new curve is bound to."""
        document = self._workspace.document
        chosen = document.state.get("brush")
        return chosen if chosen in document[CLIPS] else min(document[CLIPS], default=None)

    def _page_of(self, key: int | None) -> int:
        return sum(other < (key or 0) for other in self._workspace.document[CLIPS]) // PER_PAGE

    def choose(self, key: int) -> None:
        """Make a clip the brush, show its page, and give it to the chosen performer."""
        self._take_up(key)
        self._seat.give(SourceChoice(CLIP, key))

    def reveal(self, key: int, group: object, undoable: bool) -> None:
        """As `choose`, for a clip that has just been opened, in the same undo step."""
        self._take_up(key)
        if (performer := self._seat.performer) is not None:
            self._casting.assign(performer, SourceChoice(CLIP, key), group, undoable=undoable)

    def _take_up(self, key: int) -> None:
        self._workspace.project.set_state("brush", key)
        self.page = self._page_of(key)
        self._casting.sync()

    def add(self, act: Act, label: str, group: object = None) -> int:
        """Put a new clip on the palette, say so, and show its page. Returns its key."""
        key = operations.add_clip(self._workspace, act, label, group)
        self._workspace.tell(f"{self._workspace.document[CLIPS][key].name} is on the palette.")
        self.page = self._page_of(key)
        return key

    def delete(self, key: int) -> None:
        operations.delete_clip(self._scene, key)

    @property
    def hovered(self) -> int | None:
        return self._hover[0] if self._hover else None

    def hide(self) -> None:
        self._hover = self.preview = None

    def draw(self, ui: Ui, area: Rect, pager: Row, scroll: float) -> bool:
        """Returns whether a clip was chosen."""
        clips, brush, now = self._workspace.document[CLIPS], self.brush, self._workspace.time
        pages = max(math.ceil(len(clips) / PER_PAGE), 1)
        if area.holds(ui.pointer.spot):
            self.page -= round(scroll)
        self.page = ui.pager("palette", pager, PAGER, min(max(self.page, 0), pages - 1), pages)

        pitch, chosen, hover = (area.height + GAP) / PER_PAGE, False, None
        keys = sorted(clips)[self.page * PER_PAGE :][:PER_PAGE]
        # Preparing a stored clip takes most of a frame, so cards get their pictures one by one.
        waiting = [key for key in keys if not clips[key].is_prepared]
        if waiting and isinstance(act := clips[waiting.pop(0)], DeferredAct):
            act.prepare()
            self.pictures_made += 1
        for row, key in enumerate(keys):
            act = clips[key]
            rect = Rect(area.x, area.y + row * pitch, area.width, pitch - GAP)
            card = Widget("card", rect, act.name, f"clip:{act.name}", on=key == brush)
            title = act.name
            if key not in waiting:
                card = card._replace(detail=f"{act.clip.duration:.1f} s", act=act)
                title = act.clip.title
            if ui.control(card, f"{title}: choose it, then draw on the sheet."):
                self.choose(key)
                chosen = True
            if ui.hovered == card.name:
                hover = self._hover if self._hover and self._hover[0] == key else (key, now)
        self._hover, self.preview = hover, None
        playhead = self._seat.playhead
        if (
            hover
            and playhead
            and not playhead.waits
            and not (playhead.act is clips[hover[0]] and self._transport.playing)
        ):
            act = clips[hover[0]]
            self.preview = Playhead(act, (now - hover[1]) % (act.clip.duration or 1.0))
        return chosen
