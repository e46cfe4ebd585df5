"""The file chooser, for opening and for saving. It needs nothing but a pointer."""

import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vrcanvas import files
from vrcanvas.editor import keyboard, tasks
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.messages import Picked
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.files import unused
from vrcanvas.jobs import Lane

FORBIDDEN = re.compile(r'[<>:"/\\|?*]')  # in a file's name, on some system or other


class Chooser(Dialog):
    """Browses folders. The two kinds below say what a name means."""

    title = placeholder = ""

    def __init__(self, workspace: Workspace, folder: str, suffixes: tuple[str, ...]) -> None:
        self._workspace, self._suffixes = workspace, suffixes
        self.folder = folder
        self.field = keyboard.TextField()
        self._entries: list[tuple[str, bool]] = []  # name, and whether it is a folder
        self._page = 0
        self._keys = False
        self._go(folder)

    def _go(self, path: str) -> None:
        self._workspace.start(
            tasks.list_folder,
            path,
            self._suffixes,
            then=self._listed,
            observes=True,
            lane=Lane.QUICK,
        )

    def _listed(self, listing: dict[str, Any]) -> None:
        self.folder, self._page = listing["folder"], 0
        self._entries = [(name, True) for name in listing["folders"]]
        self._entries += [
            (n, False) for n in listing["files"] if n.lower().endswith(self._suffixes)
        ]

    def _typed_path(self) -> Path:
        text = self.field.text.strip().strip('"')  # Windows copies paths in quotes
        home = text == "~" or text.startswith(("~/", "~\\"))
        return Path.home() / text[2:] if home else Path(self.folder, text)

    def _pick(self, path: Path) -> None:
        raise NotImplementedError

    def _accept(self) -> None:
        raise NotImplementedError

    def _draw_actions(self, ui: Ui, row: Row) -> None:
        raise NotImplementedError

    def key(self, name: str) -> None:
        super().key(name)
        self.field.key(name)
        if name == "enter":
            self._accept()

    def type(self, text: str) -> None:
        self.field.type(text)

    def draw(self, ui: Ui, scroll: float) -> None:
        top = dialog.row(0)
        ui.show("title", top.take(130), self.title)
        if ui.button("up", top.take(90), "↑ Up", "Go to the folder that holds this one"):
            parent = Path(self.folder).parent
            self._go("" if sys.platform == "win32" and parent == Path(self.folder) else str(parent))
        if ui.button("home", top.take(90), "Home", "Go to your home folder"):
            self._go("~")
        ui.show("path", top.until(RIGHT_EDGE - 280 - GAP), files.printable(self.folder))

        lines = 3 if self._keys else 7
        pages = max(math.ceil(len(self._entries) / (2 * lines)), 1)
        page = min(max(self._page - round(scroll), 0), pages - 1)
        self._page = ui.pager("files", top, 280, page, pages)
        width = (RIGHT_EDGE - MARGIN - GAP) / 2
        shown = self._entries[self._page * 2 * lines :][: 2 * lines]
        for index, (name, is_folder) in enumerate(shown):
            column, line = divmod(index, lines)
            rect = Rect(MARGIN + column * (width + GAP), dialog.row(1 + line).y + 10, width, BUTTON)
            kind = "folder" if is_folder else "file"
            if ui.button(f"entry:{name}", rect, files.printable(name), kind=kind):
                if is_folder:
                    self._go(str(Path(self.folder, name)))
                else:
                    picked = Picked(self._workspace.picked or name)
                    self._workspace.effects.append(picked)
                    self._pick(Path(self.folder, picked.name))
        if not shown:
            nothing = f"No folders or {' or '.join(self._suffixes)} files here"
            ui.show("caption", dialog.row(2).until(RIGHT_EDGE), nothing)

        keys_height = keyboard.HEIGHT if self._keys else 0.0
        entry = Row(MARGIN, LAST_ROW - BUTTON - 2 * GAP - keys_height)
        if self.field.draw(ui, entry.until(RIGHT_EDGE - 136), self.placeholder):
            self._keys = self._keys or ui.seat.in_air
        if ui.button("keys", entry.take(130), "Keyboard", "Show or hide the keys", on=self._keys):
            self._keys = not self._keys
        elif self._keys:
            self.field.draw_keys(ui, MARGIN, entry.y + BUTTON + GAP, RIGHT_EDGE - MARGIN)
        actions = Row(MARGIN, LAST_ROW)
        if ui.button("cancel", actions.take(130), "Cancel"):
            self.closed = True
        self._draw_actions(ui, actions)


class OpenChooser(Chooser):
    """The page for choosing a file or a folder to open."""

    title, placeholder = "Open", "Or type a path"

    def __init__(
        self,
        workspace: Workspace,
        folder: str,
        suffixes: tuple[str, ...],
        then: Callable[[Path | None], None],
    ) -> None:
        """`then` is given a file or a folder, or None for the built-in clips."""
        super().__init__(workspace, folder, suffixes)
        self._then = then

    def _pick(self, path: Path | None) -> None:
        self.closed = True
        self._then(path)

    def _listed(self, listing: dict[str, Any]) -> None:
        super()._listed(listing)
        if listing.get("chosen") and not self.closed:
            self._pick(Path(self.folder, listing["chosen"]))

    def _accept(self) -> None:
        if self.field.text.strip():
            self._go(str(self._typed_path()))
            self.field = keyboard.TextField()
        else:
            self._pick(Path(self.folder))

    def _draw_actions(self, ui: Ui, row: Row) -> None:
        ui.seat.hint = ui.seat.hint or "Choose a motion file or a project, or open a whole folder."
        if ui.button("builtin", row.take(180), "Built-in clips", "Add the built-in clips"):
            self._pick(None)
        label = "Go" if self.field.text.strip() else "Open this folder"
        rect = Rect(RIGHT_EDGE - 220, row.y, 220, BUTTON)
        if ui.button("accept", rect, label, kind="action", enabled=bool(self.folder)):
            self._accept()


class FileChooser(OpenChooser):
    """For one file, and never a folder."""

    def _accept(self) -> None:
        if self.field.text.strip():
            super()._accept()

    def _draw_actions(self, ui: Ui, row: Row) -> None:
        ui.say(f"Choose a {' or '.join(self._suffixes)} file.")
        rect, typed = Rect(RIGHT_EDGE - 220, row.y, 220, BUTTON), bool(self.field.text.strip())
        if ui.button("accept", rect, "Go", kind="action", enabled=typed):
            self._accept()


class SoundChooser(FileChooser):
    """`then` is given None for no sound."""

    title = "Sound"

    def _draw_actions(self, ui: Ui, row: Row) -> None:
        if ui.button("no-sound", row.take(180), "No sound", "Take the sound out of the project"):
            self._pick(None)
        super()._draw_actions(ui, row)


class SaveChooser(Chooser):
    """The page for naming a file to write, which asks before replacing one."""

    placeholder = "Name"

    def __init__(
        self,
        workspace: Workspace,
        title: str,
        suggestion: Path,
        then: Callable[[Path], None],
    ) -> None:
        super().__init__(workspace, str(suggestion.parent), (suggestion.suffix,))
        self.title, self._then, self._suggested = title, then, suggestion.stem
        self.field = self._untouched = keyboard.TextField(self._suggested)
        self._is_new = True
        self._replacing: Path | None = None

    def _listed(self, listing: dict[str, Any]) -> None:
        super()._listed(listing)
        if self.field is self._untouched and self.field.selected:
            name = unused(self._suggested, set(listing["files"]), self._suffixes[0])
            self.field = self._untouched = keyboard.TextField(name)

    def draw(self, ui: Ui, scroll: float) -> None:
        if self._is_new:  # a hand in the air has no keys to type a name on
            self._keys, self._is_new = ui.seat.in_air, False
        super().draw(ui, scroll)

    def _pick(self, path: Path) -> None:
        self.field = keyboard.TextField(path.stem)

    def _target(self) -> Path:
        path, suffix = self._typed_path(), self._suffixes[0]
        return path if path.name.lower().endswith(suffix) else Path(f"{path}{suffix}")

    def _accept(self) -> None:
        if not self.field.text.strip(' ."/\\~'):
            self._workspace.tell("Type a name for the file first.", is_error=True)
            return
        target = self._target()
        if FORBIDDEN.search(target.name):
            self._workspace.tell(
                "A file's name cannot hold any of < > : \" \\ | ? *", is_error=True
            )
            return

        on_its_way = self._workspace.is_writing(target)

        def checked(exists: bool) -> None:
            if (exists or on_its_way) and self._replacing != target:
                self._replacing = target
            elif not self.closed:
                self.closed = True
                self._then(target)

        self._workspace.start(
            tasks.exists, str(target), then=checked, observes=True, lane=Lane.QUICK
        )

    def _draw_actions(self, ui: Ui, row: Row) -> None:
        target = self._target()
        replacing = self._replacing == target
        name = files.printable(target.name) if self.field.text.strip() else ""
        ui.seat.hint = ui.seat.hint or "Choose a folder and type a name."
        note = f"{name} exists. Replace it, or change the name." if replacing else name
        ui.show("warning" if replacing else "path", row.until(RIGHT_EDGE - 226), note)
        if ui.button(
            "accept", row.take(220), "Replace" if replacing else self.title, kind="action"
        ):
            self._accept()
