"""The file chooser for Export, with its formats and options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import EXPORT_WHAT, Parameter
from vrcanvas.editor.chooser import SaveChooser
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import delivery
from vrcanvas.engine.springs.records import SPRINGS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import sequences
from vrcanvas.formats.conventions import UNITS

OPTIONS_WIDTH = 19  # lines' heights
WITH_A_BROWSER, OPTIONS_ALONE = (52, 15), (28, 13)  # the page's sizes
_FORMATS = {
    ".bvh": "The skeleton's motion alone",
    ".glb": "The character and its motion",
    ".fbx": "The character and its motion, through Blender",
    ".vrma": "A humanoid's motion, expressions and gaze, for any VRM avatar",
    ".mp4": "A video through the live camera, with the sound",
    ".png": "A numbered picture of each frame, through the live camera",
}
_MOTION, _FOOTAGE = delivery.EXTENSIONS, delivery.FOOTAGE
_OPTIONS = {  # each one's hint, and the formats that it is for
    parameters.EXPORT_FPS: ("Same keeps the shot's or the motion's own rate", tuple(_FORMATS)),
    parameters.EXPORT_IN_PLACE: ("Take the travel out, as a game's loop needs", _MOTION),
    parameters.EXPORT_ROOT_MOTION: (
        "A cycle that runs on the spot travels as its feet do",
        _MOTION,
    ),
    parameters.EXPORT_LOCK: ("Hold each foot still while it is on the floor", _MOTION),
    parameters.EXPORT_UNITS: ("Same keeps those of the file that it came from", (".bvh",)),
    parameters.EXPORT_UP: ("Same keeps that of the file that it came from", (".bvh",)),
    parameters.EXPORT_REDUCE: ("A smaller file, in which no joint strays further", (".glb",)),
    parameters.EXPORT_SIZE: ("Of each picture, in pixels", _FOOTAGE),
    parameters.EXPORT_ALPHA: ("Leave the room out, for compositing", (".png",)),
    parameters.STRINGS: ("Of marionettes, as on the audience's screens", _FOOTAGE),
    parameters.EXPORT_STRINGS: ("Those of marionettes' takes, as one model", (".glb", ".fbx")),
}


class ExportSubject(NamedTuple):
    """One of the things that an export could write."""

    label: str
    icon: str
    hint: str
    about: str  # a sentence that says just what it is
    file_name: str  # to suggest
    formats: tuple[str, ...] = tuple(_FORMATS)


@dataclass
class ExportChoice:
    """What could be written, by the choices of `EXPORT_WHAT`, and which of them is chosen."""

    subjects: Mapping[str, ExportSubject]
    what: str
    is_kept: bool  # in the project, for the next export

    @property
    def subject(self) -> ExportSubject:
        return self.subjects[self.what]


def options(workspace: Workspace, path: Path) -> delivery.Options:
    """Those that apply to the file's format."""
    chosen = (parameters.EXPORT_FPS, parameters.EXPORT_UNITS, parameters.EXPORT_UP)
    fps, units, up = (
        None if (value := workspace.value(parameter)) == "same" else value for parameter in chosen
    )
    suffix = path.suffix.lower()
    width, height = map(int, workspace.value(parameters.EXPORT_SIZE).split("x"))
    return delivery.Options(
        fps and float(fps),
        workspace.value(parameters.EXPORT_IN_PLACE),
        workspace.value(parameters.EXPORT_LOCK),
        UNITS[units] if units and suffix == ".bvh" else None,
        up if suffix == ".bvh" else None,
        workspace.value(parameters.EXPORT_REDUCE) / 1000 if suffix == ".glb" else 0.0,
        springs=dict(workspace.document[SPRINGS]),
        root_motion=workspace.value(parameters.EXPORT_ROOT_MOTION),
        size=(width, height),
        alpha=suffix == ".png" and workspace.value(parameters.EXPORT_ALPHA),
        strings=workspace.value(parameters.EXPORT_STRINGS),
    )


class ExportPage(SaveChooser):
    """The page for choosing what to export, and the file's name, format and options."""

    icon, _asks_at_once = "file-export", False

    def __init__(
        self,
        workspace: Workspace,
        suggestion: Path,
        then: Callable[[Path], None],
        choice: ExportChoice | None = None,
    ) -> None:
        """With no `choice`, it is of one clip."""
        super().__init__(workspace, "Export", suggestion, then)
        self._choice = choice
        self.size = OPTIONS_ALONE if self._asks_system else WITH_A_BROWSER
        self._has_chosen_format = False
        self._starts_unfolded = any(workspace.value(o) != workspace.usual(o) for o in _OPTIONS)

    @property
    def _formats(self) -> tuple[str, ...]:
        return self._choice.subject.formats if self._choice else _MOTION

    def _with_suffix(self, path: Path) -> Path:
        path = path if path.suffix.lower() in _FORMATS else super()._with_suffix(path)
        return sequences.as_pattern(path) if path.suffix.lower() == ".png" else path

    def _first_file(self, target: Path) -> Path:
        return sequences.numbered(target, 1) if target.suffix.lower() == ".png" else target

    def _answered(self, paths: list[Path]) -> None:
        """The system has asked about no picture of a sequence, so its name is checked here."""
        is_sequence = paths and paths[0].suffix.lower() == self._suffix == ".png"
        super()._answered([paths[0].with_suffix("")] if is_sequence else paths)

    def _use_format(self, suffix: str) -> None:
        self._list.suffixes = (suffix,)
        self._list.go(self.folder)

    def _choose_format(self, suffix: str) -> None:
        if (typed := self._list.path_of(self._typed).suffix).lower() in _FORMATS:
            self._fill_in(self._typed.strip().strip('"').removesuffix(typed))
        self._has_chosen_format = self._wants_keyboard = True
        self._use_format(suffix)

    def _choose_subject(self, choice: ExportChoice, what: str) -> None:
        choice.what = what
        if choice.is_kept:
            self._workspace.set_value(EXPORT_WHAT, what)
        suggestion = Path(choice.subject.file_name)
        self._suggested = files.printable(suggestion.stem)
        keeps_format = self._has_chosen_format and self._suffix in self._formats
        self._use_format(self._suffix if keeps_format else suggestion.suffix)

    def _browse(self) -> None:
        super()._browse()
        self.size = WITH_A_BROWSER

    def _refusal(self, suffix: str) -> str:
        kind = suffix[1:].upper()
        if suffix in _FOOTAGE:
            return f"{kind} shows one performer or the whole stage; choose another format"
        return f"{kind} holds one character; export a performer, or choose GLB or FBX"

    def _accept(self) -> None:
        if (suffix := self._target().suffix.lower()) and suffix not in self._formats:
            self._workspace.tell(f"{self._refusal(suffix)}.", is_error=True)
        elif self._asks_system:
            self._ask_system()
        else:
            super()._accept()

    def buttons(self) -> Sequence[Button]:
        cancel, accept = super().buttons()
        if self._asks_system:
            accept = accept._replace(label="Export…", hint="Choose the file's name and folder")
        return [cancel, accept]

    def draw(self, ui: Ui) -> None:
        if self._asks_system:
            ui.say("Choose what to write, and in which format.")
            self._draw_options(ui)
        else:
            super().draw(ui)

    def _draw_middle(self, ui: Ui, height: float) -> None:
        width = min(OPTIONS_WIDTH * ui.metrics.font, 0.6 * ui.width)
        self._list.draw_entries(ui, height, ui.width - width - 2 * ui.metrics.gap)
        ui.beside(ui.metrics.gap)
        with ui.scrolling("export options", height):
            self._draw_options(ui)

    def _draw_options(self, ui: Ui) -> None:
        if choice := self._choice:
            subjects = choice.subjects.items()
            hints = {what: subject.hint for what, subject in subjects}
            icons = {what: subject.icon for what, subject in subjects}
            labels = {what: subject.label for what, subject in subjects}
            ui.heading("What")
            if picked := ui.options(EXPORT_WHAT.address, hints, choice.what, icons, labels):
                self._choose_subject(choice, picked)
            ui.text(choice.subject.about)
        suffix = self._target().suffix.lower() or self._suffix  # a path of "/" can take none
        ui.heading("Format")
        ui.buttons(*(self._format_button(each, each == suffix) for each in self._formats))
        ui.note(f"{_FORMATS[suffix] if suffix in self._formats else self._refusal(suffix)}.")
        if ui.section("export-options", "Options", self._starts_unfolded, "sliders"):
            for parameter, (hint, formats) in _OPTIONS.items():
                if suffix in formats and self._applies(parameter):
                    ui.parameter(parameter, hint)

    def _applies(self, option: Parameter) -> bool:
        if option is parameters.EXPORT_STRINGS:
            return bool(self._choice and self._choice.what == "stage")
        is_in_place = self._workspace.value(parameters.EXPORT_IN_PLACE)
        return not (option is parameters.EXPORT_ROOT_MOTION and is_in_place)

    def _format_button(self, suffix: str, on: bool) -> Button:
        name, choose = suffix[1:], partial(self._choose_format, suffix)
        return Button(name, name.upper(), _FORMATS[suffix], choose, on, kind="option")
