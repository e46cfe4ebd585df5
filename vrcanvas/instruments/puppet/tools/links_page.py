"""The page on which a track's mapping is edited, while the puppet goes on being played."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from vrcanvas.editor.chooser import FORBIDDEN
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.text_page import TextPage
from vrcanvas.editor.tracks.setup_page import SetupPage
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.puppet import library
from vrcanvas.instruments.puppet.links import GRIPS, MOST_LINKS, POSED, Link, Wiring
from vrcanvas.instruments.puppet.operations import change_mapping
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.instruments.puppet.tools.link_form import LinkForm
from vrcanvas.instruments.puppet.tools.link_names import ICONS, KINDS, summary
from vrcanvas.jobs import Lane


class LinksPage(SetupPage):
    """A page for editing which control plays which part of a track's puppet."""

    icon = "link"

    def __init__(self, workspace: Workspace, gear: Gear, track: int) -> None:
        super().__init__(workspace, track)
        played = workspace.document[LANES][track]
        self.title = f"Mapping of {played.name}"
        self._doll = workspace.document[RIGS][played.owner].doll
        show = partial(setattr, self, "inner")
        self._form = LinkForm(workspace, gear, self._doll, self._change, show)
        self._chosen = 0
        self._reveal: int | None = None  # a new link, until it has been scrolled to

    @property
    def _wiring(self) -> Wiring:
        return self._workspace.document[WIRINGS][self._track]

    def _rewire(self, group: object = None, **fields: Any) -> None:
        wiring = self._wiring._replace(**fields)
        change_mapping(self._workspace.project, self._track, wiring, group)

    def _change(self, group: object, **fields: Any) -> None:
        edited = list(self._wiring.links)
        link = edited[self._chosen]._replace(**fields)
        if link.low > link.high:  # the limit that is dragged pushes the other along
            both = fields.get("low", link.high)
            link = link._replace(low=both, high=both)
        edited[self._chosen] = link
        self._rewire(group, links=tuple(edited))

    def draw_list(self, ui: Ui) -> None:
        ui.say("Changes show at once if the track is armed. Takes stay as they were performed.")
        links, walks = self._wiring.links, self._wiring.walks
        self._chosen = max(min(self._chosen, len(links) - 1), 0)
        if ui.switch("walks", "Walks", walks, "Let the root follow from the feet"):
            self._rewire(walks=not walks)
        reveal, self._reveal = self._reveal, None
        with ui.scrolling("links", -ui.rows_height(1)):
            for index in ui.lines(range(len(links)), "link:{}".format, reveal=reveal):
                kind, text = links[index].kind, summary(self._doll, links[index])
                is_chosen = index == self._chosen
                if ui.row(f"link:{index}", text, KINDS[kind], icon=ICONS[kind], on=is_chosen):
                    self._chosen = index
        add = Button("add-link", "Add link…", "Play another part", self._add, icon="plus")
        remove = Button("remove-link", "Remove", "Remove the chosen link", self._remove)
        ui.buttons(
            add._replace(enabled=len(links) < MOST_LINKS),
            remove._replace(enabled=bool(links), icon="trash", kind="danger"),
        )

    def draw_details(self, ui: Ui) -> None:
        links = self._wiring.links
        if self._chosen < len(links):
            ui.heading(f"{links[self._chosen].kind.title()} link")
            self._form.draw(ui, links[self._chosen])
        elif not links:
            ui.empty("link", "Add a link, for a hand to play a part of this character.")

    def buttons(self) -> Sequence[Button]:
        return [
            Button("swap", "Swap hands", "Play it as in a mirror", self._swap),
            Button("save-mapping", "Save…", "Keep it as a file, for every project", self._save),
            Button("done", "Done", "Back to the tracks", self.close, kind="primary"),
        ]

    def _swap(self) -> None:
        self._rewire(links=self._wiring.swapped().links)

    def _add(self) -> None:
        def added(kind: str) -> None:
            control = () if kind == "loose" else (GRIPS[1] if kind in POSED else "right/trigger",)
            link = Link(kind, (), control, spring=0.8 if kind == "loose" else 0.0)
            self._chosen = self._reveal = len(self._wiring.links)
            self._rewire(links=(*self._wiring.links, link))
            self._form.choose_part(link)

        labels = {kind: kind.title() for kind in KINDS}
        self.inner = Picker("What kind of link?", labels, "", added, KINDS)

    def _remove(self) -> None:
        links = list(self._wiring.links)
        gone = summary(self._doll, links.pop(self._chosen))
        self._rewire(links=tuple(links))
        self._workspace.tell(f"Removed the link {gone}. Undo brings it back.")

    def _save(self) -> None:
        def named(name: str) -> None:
            if not (stem := FORBIDDEN.sub("_", name).strip(". ")[:100]):
                self._workspace.tell("Type a name for the mapping first.", True)
                return
            path = library.user_folder() / f"{stem}.toml"
            self._rewire(name=name)

            def written(where: Path | None) -> None:
                self._workspace.tell(f"Saved the mapping as {where or path}")

            self._workspace.start(
                library.write, self._wiring, path, then=written, writes=True, lane=Lane.QUICK
            )

        self.inner = TextPage("Save the mapping as", self._wiring.name, named)
