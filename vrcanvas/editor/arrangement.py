"""Which panels a person has open in each layout, and how they have docked them."""

import zlib
from pathlib import Path

import msgspec

from vrcanvas import files, writing
from vrcanvas.errors import UserError, reason

VERSION = 1
BOARD, LIBRARY, SCENE, INSPECTOR, TIMELINE = "board", "library", "scene", "inspector", "timeline"
MONITOR, VERSIONS, ACTIVITY, TIMINGS = "monitor", "versions", "activity", "timings"
# These only float. The controls stand for a window's top bar, transport and status bar.
CONTROLS, PAGE, KEYBOARD, HAND_MENU = "controls", "page", "keyboard", "hand menu"

ANIMATE, PERFORM, SHOW = "animate", "perform", "show"
LAYOUTS = {ANIMATE: "Animating", PERFORM: "Performing", SHOW: "Running a show"}
_DOCKED = {
    ANIMATE: (LIBRARY, BOARD, SCENE, INSPECTOR, TIMELINE),
    PERFORM: (MONITOR, SCENE, LIBRARY, INSPECTOR, TIMELINE),
    SHOW: (BOARD, MONITOR, INSPECTOR),
}
_FLOATING = {
    ANIMATE: (LIBRARY, BOARD, INSPECTOR, CONTROLS),
    PERFORM: (MONITOR, INSPECTOR, TIMELINE, CONTROLS),
    SHOW: (BOARD, MONITOR, INSPECTOR, CONTROLS),
}


class SavedLayouts(msgspec.Struct):
    """All that layout.json holds. Only the layouts that the user has changed are in it."""

    version: int = VERSION
    open_panels: dict[str, list[str]] = {}  # docked, by layout
    rearranged: list[str] = []  # the layouts whose panels have been moved or resized
    docking: str = ""  # as Dear ImGui writes its settings
    checksum: int = 0  # of that, since Dear ImGui trusts what it reads


def user_file() -> Path:
    return files.config_folder() / "layout.json"


def parse(text: str) -> SavedLayouts:
    saved = msgspec.json.decode(text, type=SavedLayouts)
    if saved.version > VERSION:
        raise ValueError(f"its version, {saved.version}, is newer than this vrcanvas")
    if saved.checksum != zlib.crc32(saved.docking.encode()):
        raise ValueError("its docking is not as the studio wrote it")
    return saved


def read() -> str:
    try:
        parse(text := files.read_text(user_file()))
    except FileNotFoundError:
        return "{}"
    except (OSError, ValueError) as error:
        raise UserError(f"{user_file()}: cannot use it ({reason(error)}); remove it") from None
    return text


def write(text: str) -> None:
    user_file().parent.mkdir(parents=True, exist_ok=True)
    with writing.replacing(user_file()) as scratch:
        scratch.write_text(text, encoding="utf-8")


class PanelArrangement:
    """One person's layouts. They outlast a project."""

    def __init__(self) -> None:
        self.layout = ANIMATE
        self.is_floating = False  # how the panels were last shown
        self.maximised: str | None = None  # the panel that fills a desk's window
        self.raised: str | None = None  # one that is to come to the front
        self.saved = SavedLayouts()
        self.is_saved = True
        self.may_save = False  # until the file has been read: one that cannot be is left as it is
        self._floating = {layout: list(names) for layout, names in _FLOATING.items()}

    @property
    def open_panels(self) -> list[str]:
        if self.is_floating:
            return self._floating[self.layout]
        return self.saved.open_panels.get(self.layout, list(_DOCKED[self.layout]))

    def choose(self, layout: str) -> None:
        if layout != self.layout:
            self.layout, self.maximised = layout, None

    def _set_open(self, names: list[str]) -> None:
        if self.is_floating:
            self._floating[self.layout] = names
        else:
            self.saved.open_panels[self.layout], self.is_saved = names, False

    def open(self, name: str) -> None:
        """And bring it to the front."""
        self.raised = name
        if self.maximised != name:
            self.maximised = None
        if name not in self.open_panels:
            self._set_open([*self.open_panels, name])

    def close(self, name: str) -> None:
        if self.maximised == name:
            self.maximised = None
        self._set_open([other for other in self.open_panels if other != name])

    def toggle(self, name: str) -> None:
        (self.close if name in self.open_panels else self.open)(name)

    def rearrange(self) -> None:
        """The user has moved or resized a docked panel."""
        self.saved.rearranged, self.is_saved = sorted({*self.saved.rearranged, self.layout}), False

    def reset(self) -> None:
        """Put this layout back as it came."""
        layout, self.maximised = self.layout, None
        if self.is_floating:
            self._floating[layout] = list(_FLOATING[layout])
            return
        self.saved.open_panels.pop(layout, None)
        self.saved.rearranged = [other for other in self.saved.rearranged if other != layout]
        self.is_saved = False

    def to_text(self, docking: str) -> str:
        self.saved.docking, self.saved.checksum = docking, zlib.crc32(docking.encode())
        return msgspec.json.format(msgspec.json.encode(self.saved)).decode()
