"""The palette: every clip in the project, a page at a time."""

from vrcanvas.stage.act import Act
from vrcanvas.stage.stage import Performer, Stage
from vrcanvas.studio.casting import Casting, Part
from vrcanvas.studio.widgets import GAP, Rect, Row, Ui, Widget
from vrcanvas.studio.workspace import Workspace

PER_PAGE = 7


class Palette:
    def __init__(self, workspace: Workspace, stage: Stage, casting: Casting) -> None:
        self._workspace, self._stage, self._casting = workspace, stage, casting
        self._hover: tuple[int, float] | None = None  # the clip, and since when
        self.preview: Performer | None = None
        self.page = self._page_of(self.brush)

    @property
    def brush(self) -> int | None:
        """The clip that a new curve is bound to."""
        document = self._workspace.document
        chosen = document.state.get("brush")
        return chosen if chosen in document.clips else min(document.clips, default=None)

    def _page_of(self, key: int | None) -> int:
        return sum(other < (key or 0) for other in self._workspace.document.clips) // PER_PAGE

    def choose(self, key: int) -> None:
        """Make a clip the brush, show its page, and give it to the active performer."""
        self._workspace.project.set_state("brush", key)
        self.page = self._page_of(key)
        self._casting.sync()
        self._casting.assign(Part(key))

    def add(self, act: Act, label: str) -> int:
        (change,) = self._workspace.new_clips([act])
        self._workspace.project.command(label, [change])
        self._workspace.last_made = change.value.clip
        self._workspace.tell(f"{change.value.clip.name} is on the palette.")
        self.page = self._page_of(int(change.key))
        return int(change.key)

    def draw(self, ui: Ui, area: Rect, pager: Row, scroll: float) -> bool:
        """Returns whether a clip was chosen."""
        clips, brush, now = self._workspace.document.clips, self.brush, self._workspace.time
        pages = max(-(-len(clips) // PER_PAGE), 1)
        if area.holds(ui.pointer.spot):
            self.page -= round(scroll)
        self.page = ui.pager("palette", pager, area.width, min(max(self.page, 0), pages - 1), pages)

        pitch, chosen, hover = (area.height + GAP) / PER_PAGE, False, None
        for row, key in enumerate(sorted(clips)[self.page * PER_PAGE :][:PER_PAGE]):
            act = clips[key]
            rect = Rect(area.x, area.y + row * pitch, area.width, pitch - GAP)
            name, length = act.clip.name, f"{act.clip.duration:.1f} s"
            card = Widget("card", rect, name, f"clip:{name}", "", key == brush, length, act=act)
            if ui.control(card, f"{name}: choose it, then draw on the sheet."):
                self.choose(key)
                chosen = True
            if ui.hovered == card.name:
                hover = self._hover if self._hover and self._hover[0] == key else (key, now)
        self._hover, self.preview = hover, None
        lead = self._stage.lead
        if hover and lead and not (lead.act is clips[hover[0]] and self._stage.playing):
            act = clips[hover[0]]
            self.preview = Performer(act, (now - hover[1]) % (act.clip.duration or 1.0))
        return chosen
