"""The file choosers, for opening and for saving. They need nothing but a pointer."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from vrcanvas import files
from vrcanvas.editor import tasks
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.folder_list import FolderList, Listing
from vrcanvas.editor.system_dialog import DialogKind, FileRequest, SystemDialogPage
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane

FORBIDDEN = re.compile(r'[<>:"/\\|?*]')  # in a file's name, on some system or other


class Chooser(Dialog):
    """Browses folders, over a field for a name. The kinds below say what a name means."""

    size: tuple[float, float] = (42, 14)
    placeholder = ""
    _asks_at_once = True  # the system's dialog, if it is used, opens in this page's place

    def __init__(self, workspace: Workspace, folder: str, suffixes: tuple[str, ...]) -> None:
        self._workspace = workspace
        self._typed, self._wants_keyboard = "", True
        self._fillings = 0  # how often the field has been filled in by anything but typing
        self._list = FolderList(workspace, folder, suffixes, self._listed, self._pick)
        self._asks_system = workspace.uses_system_dialogs

    @property
    def top(self) -> Dialog:
        if self._asks_system and self._asks_at_once and not (self.inner or self.closed):
            self._ask_system()
        return super().top

    @property
    def folder(self) -> str:
        return self._list.folder

    def _listed(self, listing: Listing) -> None:
        raise NotImplementedError

    def _pick(self, path: Path) -> None:
        raise NotImplementedError

    def _accept(self) -> None:
        raise NotImplementedError

    def _request(self) -> FileRequest:
        raise NotImplementedError

    def _answered(self, paths: list[Path]) -> None:
        """By the system's dialog; with none if that was cancelled."""
        raise NotImplementedError

    def _other_buttons(self) -> list[Button]:
        """Answers that are not files."""
        return []

    def _ask_system(self) -> None:
        others = self._other_buttons()
        self.inner = SystemDialogPage(self._request(), self._answered, self._browse, others)

    def _browse(self) -> None:
        self._asks_system = False

    def _fill_in(self, text: str) -> None:
        if text != self._typed:
            self._typed, self._fillings = text, self._fillings + 1

    def key(self, name: str) -> None:
        super().key(name)
        if name == "enter":
            self._accept()

    def _draw_field(self, ui: Ui, focus: bool, width: float = 0.0) -> None:
        imgui.push_id(self._fillings)  # a field that is being edited would keep its old text
        self._typed, is_entered, _ = ui.field(
            "field", self._typed, self.placeholder, focus=focus, width=width, selects=True
        )
        imgui.pop_id()
        self._wants_keyboard = False
        if is_entered:
            self._wants_keyboard = not ui.seat.in_air
            self._accept()

    def _cancel_button(self) -> Button:
        return Button("cancel", "Cancel", "Close this page, and choose nothing", self.close)


class FileChooser(Chooser):
    """The page for choosing one file to open."""

    title, icon, placeholder = "Open", "folder-open", "Or type a name or a path"

    def __init__(
        self,
        workspace: Workspace,
        folder: str,
        suffixes: tuple[str, ...],
        then: Callable[[Path | None], None],
    ) -> None:
        super().__init__(workspace, folder, suffixes)
        self._then = then

    def _pick(self, path: Path | None) -> None:
        self.close()
        self._then(path)

    def _listed(self, listing: Listing) -> None:
        if listing.get("chosen") and not self.closed:
            self._pick(Path(self.folder, listing["chosen"]))

    def _accept(self) -> None:
        if self._typed.strip():
            self._list.go(str(self._list.path_of(self._typed)))
            self._fill_in("")

    def _request(self) -> FileRequest:
        return FileRequest("file", self.title, Path(self.folder), self._list.suffixes)

    def _answered(self, paths: list[Path]) -> None:
        self.close()
        if paths:
            self._list.folder = str(paths[0].parent)
            self._then(paths[0])

    def _hint(self) -> str:
        return f"Choose a {' or '.join(self._list.suffixes)} file."

    def _draw_places(self, ui: Ui) -> None:
        self._list.draw_path(ui)

    def draw(self, ui: Ui) -> None:
        ui.say(self._hint())
        self._draw_places(ui)
        self._list.draw_entries(ui, max(ui.height - ui.rows_height(1), ui.metrics.row))
        self._draw_field(ui, self._wants_keyboard and not ui.seat.in_air)

    def buttons(self) -> Sequence[Button]:
        hint, is_typed = "Open what you have typed", bool(self._typed.strip())
        accept = Button("accept", "Open", hint, self._accept, enabled=is_typed, kind="primary")
        return [*self._other_buttons(), self._cancel_button(), accept]


class OpenChooser(FileChooser):
    """The page for opening motion files, a whole folder or a project."""

    def __init__(
        self,
        workspace: Workspace,
        folder: str,
        suffixes: tuple[str, ...],
        then: Callable[[list[Path]], None],
        recent: Sequence[Button],
        kind: DialogKind = "files",
    ) -> None:
        """`then` is given no paths for the built-in clips. `kind` is what the system asks for."""
        super().__init__(workspace, folder, suffixes, lambda path: then([path] if path else []))
        self._open, self._kind = then, kind
        self._recent = [line._replace(do=partial(self._leave_by, line)) for line in recent]

    def _leave_by(self, button: Button) -> None:
        self.close()
        button.do()

    def _request(self) -> FileRequest:
        return super()._request()._replace(kind=self._kind)

    def _answered(self, paths: list[Path]) -> None:
        self.close()
        if paths:
            self._list.folder = str(paths[0].parent)
            self._open(paths)

    def _draw_places(self, ui: Ui) -> None:
        if self._recent:
            hint, icon = "Projects that you have had open", "clock-rotate-left"
            ui.menu_button("recent", "Recent", hint, lambda: self._recent, icon)
            ui.beside()
        super()._draw_places(ui)

    def _accept(self) -> None:
        if self._typed.strip():
            super()._accept()
        elif self.folder:
            self._pick(Path(self.folder))

    def _hint(self) -> str:
        return "Choose a motion file or a project, or open a whole folder."

    def buttons(self) -> Sequence[Button]:
        *others, accept = super().buttons()
        if not accept.enabled:
            hint = "Open every motion file in this folder, and in those inside it"
            accept = accept._replace(label="Open this folder", hint=hint, enabled=bool(self.folder))
        return [*others, accept]

    def _other_buttons(self) -> list[Button]:
        hint = "Add the built-in clips to the library"
        return [Button("builtin", "Built-in clips", hint, lambda: self._pick(None), icon="person")]


class SoundChooser(FileChooser):
    """`then` is given None for no sound."""

    title, icon = "Sound", "music"

    def _other_buttons(self) -> list[Button]:
        hint, silence = "Take the sound out of the project", partial(self._pick, None)
        return [Button("no-sound", "No sound", hint, silence, icon="volume-xmark")]


class SaveChooser(Chooser):
    """The page for naming a file to write, which asks before replacing one."""

    icon, placeholder = "floppy-disk", "Name"

    def __init__(
        self,
        workspace: Workspace,
        title: str,
        suggestion: Path,
        then: Callable[[Path], None],
    ) -> None:
        super().__init__(workspace, str(suggestion.parent), (suggestion.suffix,))
        self.title, self._then = title, then
        self._suggested = files.printable(suggestion.stem)
        self._typed = self._offered = self._suggested  # and then with a number, if that is taken
        self._replacing: Path | None = None
        self._came_to: str | None = None  # the folder that was last listed

    @property
    def _suffix(self) -> str:
        return self._list.suffixes[0]

    def _listed(self, listing: Listing) -> None:
        if self._typed == self._offered:
            self._offered = files.unused(self._suggested, set(listing["files"]), self._suffix)
            self._fill_in(self._offered)
        if self.folder != self._came_to:  # all that is left to do there is to name the file
            self._came_to = self.folder
            self._wants_keyboard = self._wants_keyboard or self._typed == self._offered

    def _pick(self, path: Path) -> None:
        self._fill_in(files.printable(path.stem))
        self._offered = ""

    def _with_suffix(self, path: Path) -> Path:
        return path if path.name.lower().endswith(self._suffix) else Path(f"{path}{self._suffix}")

    def _first_file(self, target: Path) -> Path:
        """Of those that a name stands for."""
        return target

    def _target(self) -> Path:
        return self._with_suffix(self._list.path_of(self._typed))

    def _accept(self) -> None:
        if not self._typed.strip(' ."/\\~'):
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
                self.close()
                self._then(target)

        first = str(self._first_file(target))
        self._workspace.start(tasks.exists, first, then=checked, observes=True, lane=Lane.QUICK)

    def _request(self) -> FileRequest:
        return FileRequest("save", self.title, self._target(), self._list.suffixes)

    def _answered(self, paths: list[Path]) -> None:
        """The system has asked about replacing the name that it gives, but not about any other."""
        if not paths:
            self.closed = self._asks_at_once
            return
        target = self._with_suffix(paths[0])
        if target == paths[0] and not self._workspace.is_writing(target):
            self.close()
            self._then(target)
            return
        self._browse()
        self._list.folder, self._offered = str(target.parent), ""
        self._list.go(self.folder)
        self._fill_in(target.name)
        self._accept()

    def draw(self, ui: Ui) -> None:
        ui.say("Choose a folder and type a name.")
        self._list.draw_path(ui)
        is_replacing = self._replacing == self._target()
        self._draw_middle(ui, max(ui.height - ui.rows_height(1 + is_replacing), ui.metrics.row))
        suffix = self._suffix if self._list.path_of(self._typed) != self._target() else ""
        ui.label("Name", 3 * ui.metrics.font, theme.QUIET)
        ui.beside()
        self._draw_field(ui, self._wants_keyboard, max(ui.width - 5.5 * ui.metrics.font, 1))
        ui.beside()
        ui.label(suffix, colour=theme.QUIET)
        if is_replacing:
            name = files.printable(self._first_file(self._target()).name)
            ui.warning(f"{name} exists. Replace it, or change the name.")

    def _draw_middle(self, ui: Ui, height: float) -> None:
        self._list.draw_entries(ui, height)

    def buttons(self) -> Sequence[Button]:
        accept = Button("accept", self.title, "Write the file", self._accept, kind="primary")
        if self._replacing == self._target():
            hint = "Write over the file that is there"
            accept = accept._replace(label="Replace", hint=hint, on=True, kind="danger")
        return [self._cancel_button(), accept]
