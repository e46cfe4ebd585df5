"""The file chooser for Export, with its formats and options."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import EXPORT_WHAT
from vrcanvas.editor.chooser import SaveChooser
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import delivery
from vrcanvas.engine.springs.records import SPRINGS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats.conventions import UNITS

OPTIONS_WIDTH = 19  # lines' heights
WITH_A_BROWSER, OPTIONS_ALONE = (52, 15), (26, 11.5)  # the page's sizes
_FORMATS = {
    ".bvh": "The skeleton's motion alone",
    ".glb": "The character and its motion",
    ".fbx": "The character and its motion, through Blender",
    ".vrma": "A humanoid's motion, expressions and gaze, for any VRM avatar",
}
_WHAT = {
    "clip": "What the chosen performer is playing",
    "clips": "Every clip in the library for the chosen performer's body",
    "stage": "Everyone, as the stage plays from its start",
}
_WHAT_ICONS = {"clip": "person-running", "clips": "layer-group", "stage": "users"}
_OPTIONS = {  # each one's hint, and the only format that it is for, if there is one
    parameters.EXPORT_FPS: ("Same keeps the motion's own rate", ""),
    parameters.EXPORT_IN_PLACE: ("Take the travel out, as a game's loop needs", ""),
    parameters.EXPORT_ROOT_MOTION: ("A cycle that runs on the spot travels as its feet do", ""),
    parameters.EXPORT_LOCK: ("Hold each foot still while it is on the floor", ""),
    parameters.EXPORT_UNITS: ("Same keeps those of the file that it came from", ".bvh"),
    parameters.EXPORT_UP: ("Same keeps that of the file that it came from", ".bvh"),
    parameters.EXPORT_REDUCE: ("A smaller file, in which no joint strays further", ".glb"),
}


class ExportSubject(NamedTuple):
    """One of the things that an export could write."""

    about: str  # a sentence that says just what it is
    file_name: str  # to suggest


def options(workspace: Workspace, path: Path) -> delivery.Options:
    """Those that apply to the file's format."""
    chosen = (parameters.EXPORT_FPS, parameters.EXPORT_UNITS, parameters.EXPORT_UP)
    fps, units, up = (
        None if (value := workspace.value(parameter)) == "same" else value for parameter in chosen
    )
    suffix = path.suffix.lower()
    return delivery.Options(
        fps and float(fps),
        workspace.value(parameters.EXPORT_IN_PLACE),
        workspace.value(parameters.EXPORT_LOCK),
        UNITS[units] if units and suffix == ".bvh" else None,
        up if suffix == ".bvh" else None,
        workspace.value(parameters.EXPORT_REDUCE) / 1000 if suffix == ".glb" else 0.0,
        springs=dict(workspace.document[SPRINGS]),
        root_motion=workspace.value(parameters.EXPORT_ROOT_MOTION),
    )


class ExportPage(SaveChooser):
    """The page for choosing what to export, and the file's name, format and options."""

    icon, _asks_at_once = "file-export", False

    def __init__(
        self,
        workspace: Workspace,
        suggestion: Path,
        then: Callable[[Path], None],
        subjects: Mapping[str, ExportSubject] | None = None,
    ) -> None:
        """`subjects` are by the choices of `EXPORT_WHAT`. With none, there is no such choice."""
        super().__init__(workspace, "Export", suggestion, then)
        self._subjects = subjects
        self.size = OPTIONS_ALONE if self._asks_system else WITH_A_BROWSER
        self._has_chosen_format = False
        self._starts_unfolded = any(workspace.value(o) != workspace.usual(o) for o in _OPTIONS)

    def _with_suffix(self, path: Path) -> Path:
        return path if path.suffix.lower() in delivery.EXTENSIONS else super()._with_suffix(path)

    def _use_format(self, suffix: str) -> None:
        self._list.suffixes = (suffix,)
        self._list.go(self.folder)

    def _choose_format(self, suffix: str) -> None:
        if self._list.path_of(self._typed) == (target := self._target()):
            self._fill_in(self._typed.strip().strip('"').removesuffix(target.suffix))
        self._has_chosen_format = self._wants_keyboard = True
        self._use_format(suffix)

    def _choose_subject(self, what: str, subject: ExportSubject) -> None:
        self._workspace.set_value(EXPORT_WHAT, what)
        suggestion = Path(subject.file_name)
        self._suggested = files.printable(suggestion.stem)
        self._use_format(self._suffix if self._has_chosen_format else suggestion.suffix)

    def _browse(self) -> None:
        super()._browse()
        self.size = WITH_A_BROWSER

    def _accept(self) -> None:
        if self._asks_system:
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
        if self._subjects:
            what = self._workspace.value(EXPORT_WHAT)
            ui.heading("What")
            if picked := ui.options(EXPORT_WHAT.address, _WHAT, what, _WHAT_ICONS):
                self._choose_subject(picked, self._subjects[picked])
            ui.text(self._subjects[what].about)
        suffix = self._target().suffix.lower() or self._suffix  # a path of "/" can take none
        ui.heading("Format")
        ui.buttons(*(self._format_button(each, each == suffix) for each in _FORMATS))
        ui.note(f"{_FORMATS[suffix]}.")
        if ui.section("export-options", "Options", self._starts_unfolded, "sliders"):
            for parameter, (hint, only_for) in _OPTIONS.items():
                is_overruled = parameter is parameters.EXPORT_ROOT_MOTION and self._workspace.value(
                    parameters.EXPORT_IN_PLACE
                )
                if only_for in ("", suffix) and not is_overruled:
                    ui.parameter(parameter, hint)

    def _format_button(self, suffix: str, on: bool) -> Button:
        name, choose = suffix[1:], partial(self._choose_format, suffix)
        return Button(name, name.upper(), _FORMATS[suffix], choose, on, kind="option")
