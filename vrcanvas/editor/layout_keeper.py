"""While the hands are away from the board, its last layout serves again."""

from vrcanvas.editor.widgets import Ui
from vrcanvas.engine.panels import Panel


class LayoutKeeper:
    """Keeps the board's last layout, to use again while nothing has changed."""

    def __init__(self) -> None:
        self._kept: tuple[object, Panel] | None = None

    def keep(self, ui: Ui, state: object) -> None:
        """`state` is all that the widgets so far follow from, apart from the pointer."""
        panel, touched = ui.panel, ui.pointer.on_panel or ui.held
        copy = Panel(panel.placement, panel.width, panel.height, list(panel.widgets))
        copy.sheet, copy.monitor = panel.sheet, panel.monitor
        self._kept = None if touched else (state, copy)

    def restore(self, ui: Ui, state: object) -> bool:
        """Says whether it has."""
        if ui.pointer.on_panel or ui.held or self._kept is None or state != self._kept[0]:
            self._kept = None
            return False
        kept = self._kept[1]
        ui.panel.widgets, ui.panel.sheet, ui.panel.monitor = (
            list(kept.widgets),
            kept.sheet,
            kept.monitor,
        )
        return True
