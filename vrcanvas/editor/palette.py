"""The palette: every clip in the project, a page at a time."""

import math
from dataclasses import replace

from vrcanvas.editor.seat import Seat
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.panels import GAP, Rect, Widget
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS, MOTIONS
from vrcanvas.engine.scene import Scene
from vrcanvas.files import unused

PER_PAGE = 6
PAGER = 200.0  # millimetres wide


class Palette:
    """The list of the project's clips, from which the user chooses one to draw with."""

    def __init__(self, seat: Seat, scene: Scene) -> None:
        self._seat = seat
        self._workspace, _, self._casting, self._transport = scene
        self._hover: tuple[int, float] | None = None  # the clip, and since when
        self.preview: Playhead | None = None
        self.page = self._page_of(self.brush)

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
        (change,) = self._workspace.new_clips([act])
        self._workspace.project.command(label, [change], group)
        self._workspace.last_made = change.value.clip
        self._workspace.tell(f"{change.value.clip.name} is on the palette.")
        self.page = self._page_of(int(change.key))
        return int(change.key)

    def rename(self, key: int, name: str) -> None:
        clips = self._workspace.document[CLIPS]
        if key in clips and name and name != clips[key].clip.name:
            name = unused(name, {act.name for other_key, act in clips.items() if other_key != key})
            act = replace(clips[key], clip=replace(clips[key].clip, name=name))
            self._workspace.project.command("rename a clip", [CLIPS.change(key, act)])

    def delete(self, key: int) -> None:
        """Curves that were drawn with it keep it."""
        document, changes = self._workspace.document, [CLIPS.change(key, None)]
        if len(document[CLIPS]) == 1:
            self._workspace.tell("The palette's last clip stays; open another first.", True)
            return
        if any(source.keeps_clip(key) for source in self._casting.sources.values()):
            changes.append(MOTIONS.change(key, document[CLIPS][key]))
        self._workspace.project.command("delete a clip", changes)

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
        for row, key in enumerate(sorted(clips)[self.page * PER_PAGE :][:PER_PAGE]):
            act = clips[key]
            rect = Rect(area.x, area.y + row * pitch, area.width, pitch - GAP)
            name, length = act.clip.name, f"{act.clip.duration:.1f} s"
            card = Widget("card", rect, name, f"clip:{name}", "", key == brush, length, act=act)
            if ui.control(card, f"{act.clip.title}: choose it, then draw on the sheet."):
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
