"""The part of a file chooser that shows one folder, and goes to others."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from imgui_bundle import imgui

from vrcanvas import files
from vrcanvas.editor import tasks
from vrcanvas.editor.messages import Picked
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import clips, sound
from vrcanvas.jobs import Lane
from vrcanvas.writing import PROJECT

Listing = dict[str, Any]  # as `tasks.list_folder` gives it
_KINDS = {  # an icon and a word, by suffix
    PROJECT: ("masks-theater", "Project"),
    **dict.fromkeys(clips.EXTENSIONS, ("person-running", "Motion")),
    **dict.fromkeys(sound.EXTENSIONS, ("music", "Sound")),
}


class _FolderEntry(NamedTuple):
    name: str  # as the system has it, which may not be printable
    is_folder: bool


def _widget_name(entry: _FolderEntry) -> str:
    return f"entry:{files.printable(entry.name)}"


@contextlib.contextmanager
def well(ui: Ui, name: str, height: float, width: float = 0.0) -> Iterator[None]:
    """A part that scrolls, on a darker ground."""
    corner = imgui.get_cursor_screen_pos()
    Painter().box(
        Rect(corner.x, corner.y, width or ui.width, height), theme.WELL, ui.metrics.rounding
    )
    with ui.scrolling(name, height, width):
        yield


class FolderList:
    """A folder's path, which can be typed, over the folders and the wanted files in it."""

    def __init__(
        self,
        workspace: Workspace,
        folder: str,
        suffixes: tuple[str, ...],
        listed: Callable[[Listing], None],
        pick: Callable[[Path], None],
    ) -> None:
        """`listed` is told of each folder that has been read, and `pick` of a file's click."""
        self._workspace, self._listed, self._pick = workspace, listed, pick
        self.folder, self.suffixes = folder, suffixes
        self._entries: list[_FolderEntry] | None = None  # until the first folder has been read
        self._is_new = False  # the list is to be scrolled back to its top
        self.go(folder)

    def go(self, path: str) -> None:
        self._workspace.start(
            tasks.list_folder, path, self.suffixes, then=self._show, observes=True, lane=Lane.QUICK
        )

    def _show(self, listing: Listing) -> None:
        self.folder, self._is_new = listing["folder"], True
        self._entries = [_FolderEntry(name, True) for name in listing["folders"]]
        wanted = (name for name in listing["files"] if name.lower().endswith(self.suffixes))
        self._entries += [_FolderEntry(name, False) for name in wanted]
        self._listed(listing)

    def path_of(self, typed: str) -> Path:
        """What some typed text means, in this folder."""
        text = typed.strip().strip('"')  # Windows copies paths in quotes
        is_home = text == "~" or text.startswith(("~/", "~\\"))
        return Path.home() / text[2:] if is_home else Path(self.folder, text)

    def draw_path(self, ui: Ui) -> None:
        if ui.button("up", "Up", "Go to the folder that holds this one", icon="arrow-up"):
            parent = Path(self.folder).parent
            self.go("" if sys.platform == "win32" and parent == Path(self.folder) else str(parent))
        ui.beside()
        if ui.button("home", "Home", "Go to your home folder", icon="house"):
            self.go("~")
        ui.beside()
        shown = files.printable(self.folder)
        if typed := ui.entry("path", shown, "Drives", "This folder. Type a path to go there"):
            self.go(str(self.path_of(typed)))

    def draw_entries(self, ui: Ui, height: float, width: float = 0.0) -> None:
        reveal, self._is_new = 0 if self._is_new else None, False
        with well(ui, "entries", height, width):
            if self._entries == []:
                kinds = " or ".join(self.suffixes) if len(self.suffixes) < 4 else "usable"
                ui.empty("folder-open", f"No folders or {kinds} files here")
            for entry in ui.lines(self._entries or [], _widget_name, reveal=reveal):
                self._draw_entry(ui, entry)

    def _draw_entry(self, ui: Ui, entry: _FolderEntry) -> None:
        name, text = _widget_name(entry), files.printable(entry.name)
        if entry.is_folder:
            if ui.row(name, text, icon="folder", kind="folder"):
                self.go(str(Path(self.folder, entry.name)))
            return
        icon, word = _KINDS.get(Path(entry.name).suffix.lower(), ("file", ""))
        if ui.row(name, text, icon=icon, detail=word, tint=theme.QUIET, kind="file"):
            picked = Picked(self._workspace.picked or entry.name)
            self._workspace.effects.append(picked)
            self._pick(Path(self.folder, picked.name))
