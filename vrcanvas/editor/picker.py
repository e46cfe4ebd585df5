"""A page on which one of many things is chosen."""

from collections.abc import Callable, Mapping, Sequence

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.search import matches
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui

SEARCHED_FROM = 9  # lines; a shorter list needs no search
MOST_ROWS = 14


class Picker(Dialog):
    """A list from which the user picks one item. A long one can be searched."""

    def __init__(
        self,
        title: str,
        labels: Mapping[str, str],
        chosen: str,
        then: Callable[[str], object],
        hints: Mapping[str, str] | None = None,
    ) -> None:
        self.title, self._hints = title, hints or {}
        self._labels, self._chosen, self._then = labels, chosen, then
        self._lines = 2 if any(self._hints.values()) else 1
        self.size = (32, min(len(labels) * (1 + self._lines) / 2 + 1, MOST_ROWS))
        self._words, self._found, self._is_new = "", list(labels), True
        self.pointed: str | None = None

    def _pick(self, name: str) -> None:
        self.close()
        self._then(name)

    def _draw_search(self, ui: Ui) -> None:
        focus = self._is_new and not ui.seat.in_air
        words, is_entered, _ = ui.field("pick-search", self._words, "Search", focus=focus)
        if words != self._words:
            self._words = words
            self._found = [name for name, label in self._labels.items() if matches(words, label)]
        if is_entered and words and self._found and not ui.seat.in_air:
            self._pick(self._found[0])

    def draw(self, ui: Ui) -> None:
        ui.say("Choose one, or go back.")
        if len(self._labels) >= SEARCHED_FROM:
            self._draw_search(ui)
        found, height, self.pointed = self._found, ui.row_height(self._lines), None
        reveal = found.index(self._chosen) if self._is_new and self._chosen in found else None
        self._is_new = False
        with ui.scrolling("choices"):
            for name in ui.lines(found, "pick:{}".format, height, reveal):
                label, hint, on = (
                    self._labels[name],
                    self._hints.get(name, ""),
                    name == self._chosen,
                )
                if ui.row(f"pick:{name}", label, hint or label, below=hint, on=on, height=height):
                    self._pick(name)
                if ui.hovered == f"pick:{name}":
                    self.pointed = name
            if not found:
                ui.empty("magnifying-glass", "Nothing has those words in it.")

    def buttons(self) -> Sequence[Button]:
        return [Button("back", "Back", "Choose nothing", self.close)]
