"""The file chooser for Export, with its formats and options."""

from collections.abc import Callable
from pathlib import Path

from vrcanvas.controls import parameters
from vrcanvas.editor import keyboard
from vrcanvas.editor.chooser import SaveChooser
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.parameter_page import ParameterPage
from vrcanvas.engine import delivery
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats.conventions import UNITS

_HINTS = {
    ".bvh": "The skeleton's motion alone",
    ".glb": "With the character",
    ".fbx": "Needs Blender installed",
}
_WHAT = "Clip: what is playing. Clips: all on the palette for its body. Stage: everyone."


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
    )


class ExportPage(SaveChooser):
    """The page for choosing an export's file name, format and options."""

    def __init__(
        self, workspace: Workspace, suggestion: Path, then: Callable[[Path], None]
    ) -> None:
        super().__init__(workspace, "Export", suggestion, then)
        self._options: ParameterPage | None = None

    def _target(self) -> Path:
        typed = self._typed_path()
        return typed if typed.suffix.lower() in delivery.EXTENSIONS else super()._target()

    def key(self, name: str) -> None:
        (self._options.key if self._options else super().key)(name)

    def type(self, text: str) -> None:
        if not self._options:
            super().type(text)

    def draw(self, ui: Ui, scroll: float) -> None:
        self._options = self._options if self._options and not self._options.closed else None
        (self._options.draw if self._options else super().draw)(ui, scroll)

    def _draw_actions(self, ui: Ui, row: Row) -> None:
        target = self._target()
        for suffix, hint in _HINTS.items():
            if ui.button(
                suffix[1:],
                row.take(66),
                suffix[1:].upper(),
                hint,
                on=target.suffix.lower() == suffix,
            ):
                if self._typed_path() == target:
                    self.field = keyboard.TextField(self.field.text.strip()[: -len(suffix)])
                self._suffixes = (suffix,)
                self._go(self.folder)
        if ui.button(
            "options", row.take(110), "Options…", "Rate, units, in place, the whole stage and more"
        ):
            self._options = ParameterPage(
                self._workspace, "Export options", _WHAT, parameters.EXPORTING
            )
        super()._draw_actions(ui, row)
