"""The menus, and every command that they and the search can reach."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.ui.buttons import Button

MenuLines = list[Button | None]
# Actions' names, with a dash between groups. One that ends in a colon is all that begin so.
_MENUS = {
    "File": "open open-folder - recent: - save-as export - panel:versions - quit",
    "Edit": "undo redo - keep delete inspect - search - settings gear players",
    "View": "view maximise recentre tabletop life-size - frame frame-all from: - "
    "zoom-in zoom-out fit - timings",
    "Scene": "add-performer add-pip change-into-pip next-performer turn-performer "
    "remove-performer - "
    "play rewind step-back step-on loop record record-here microphone - to-shot",
    "Window": "layout: reset-layout - panel:",
    "Help": "tour drills search",
}
_STAGE = "frame frame-all from: - add-performer add-pip turn-performer remove-performer"
_ONLY_IN_VR = ("recentre", "tabletop", "life-size")
_ONLY_AT_A_DESK = ("view", "maximise", "frame", "from:")


class Menus:
    """Makes the lines of each menu from the actions that are offered just now."""

    def __init__(self, seat: Seat, toolbox: Toolbox, actions: Actions) -> None:
        self._seat, self._toolbox, self._actions = seat, toolbox, actions

    def _applies(self, name: str) -> bool:
        if name == "panel:controls":
            return self._toolbox.arrangement.is_floating
        return not name.startswith(_ONLY_AT_A_DESK if self._seat.in_vr else _ONLY_IN_VR)

    def _lines(self, listed: str) -> MenuLines:
        offered, lines = self._actions.offered(), MenuLines()
        for word in listed.split():
            if word == "-" and lines and lines[-1]:
                lines.append(None)
            names = [n for n in offered if n.startswith(word)] if word.endswith(":") else [word]
            lines += self._actions.buttons(*(n for n in names if n in offered and self._applies(n)))
        return lines if lines and lines[-1] else lines[:-1]

    def _of_the_tab(self) -> MenuLines:
        own = (name for name in self._actions.offered() if name not in self._actions.common)
        return [button for button in self._actions.buttons(*own) if button.label]

    def all(self) -> Mapping[str, Callable[[], MenuLines]]:
        """By their titles. Tools has whatever the open tab adds."""
        *first, window, last = ((t, partial(self._lines, names)) for t, names in _MENUS.items())
        return dict((*first, ("Tools", self._of_the_tab), window, last))

    def every_line(self) -> MenuLines:
        return [line for lines in self.all().values() for line in lines()]

    def of_the_stage(self) -> MenuLines:
        return self._lines(_STAGE)

    def commands(self) -> Iterator[tuple[str, Button]]:
        """Each with the name of its menu or tab. Another tab's command opens that tab first."""
        seen = set()
        for title, lines in self.all().items():
            for line in filter(None, lines()):
                if line.name not in seen and line.kind != "named":  # a replay has other names
                    seen.add(line.name)
                    yield self._toolbox.tab.title if title == "Tools" else title, line
        common = self._actions.common
        for tab in self._toolbox.tabs:
            opener = self._actions.button(f"tab:{tab.name}")
            yield "Tab", opener
            if not opener.enabled:
                continue
            for name, action in self._toolbox.owner_of(tab.name).actions(common).items():
                if name not in seen and name not in common and action.label:
                    seen.add(name)
                    yield tab.title, action.as_button(name, partial(self._do_on, tab.name, name))

    def _do_on(self, tab: str, name: str) -> None:
        self._toolbox.choose_tab(tab)
        self._actions.perform(name)
