"""Pages that lead to every command: a search, and in a headset the menus side by side."""

from collections.abc import Callable, Sequence
from functools import partial

from imgui_bundle import imgui

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.search import folded, matches
from vrcanvas.editor.shell.menus import Menus
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui

Command = tuple[str, Button]  # where it is found, and itself


def _name_of(command: Command) -> str:
    return f"command:{command[1].name}"


class SearchPage(Dialog):
    """Finds a command by any words of its name or its hint, and performs it."""

    title, icon, size = "Search commands", "magnifying-glass", (36, 14)

    def __init__(self, menus: Menus) -> None:
        self._all = sorted(menus.commands(), key=lambda command: not command[1].enabled)
        self._words, self._found, self._index, self._is_new = "", self._all, 0, True

    def _search(self, words: str) -> None:
        def rank(command: Command) -> tuple[bool, ...]:
            label, is_enabled = command[1].label, command[1].enabled
            begins = folded(label).startswith(folded(words).strip())
            return not matches(words, label), not is_enabled, not begins

        found = (
            (place, button)
            for place, button in self._all
            if matches(words, f"{button.label} {button.hint} {place}")
        )
        self._words, self._found, self._index = words, sorted(found, key=rank), 0

    def _perform(self, button: Button) -> None:
        if button.enabled:
            self.close()
            button.do()

    def draw(self, ui: Ui) -> None:
        words, is_entered, _ = ui.field("field", self._words, "Type a command", focus=self._is_new)
        if words != self._words:
            self._search(words)
        steps = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(
            imgui.Key.up_arrow
        )
        self._index, self._is_new = (self._index + steps) % max(len(self._found), 1), False
        if is_entered and self._found:
            self._perform(self._found[self._index][1])
            self._is_new = True  # if it could not be done, the field keeps the keyboard
        with ui.scrolling("commands"):
            self._draw_commands(ui, self._index if steps else None)

    def _draw_commands(self, ui: Ui, reveal: int | None) -> None:
        height = ui.row_height(2)
        for command in ui.lines(self._found, _name_of, height, reveal):
            place, button = command
            keys = "" if ui.seat.in_air else button.keys
            with ui.disabled(not button.enabled):
                if ui.row(
                    _name_of(command),
                    button.label,
                    icon=button.icon or "angle-right",
                    detail=f"{place} · {keys}" if keys else place,
                    below=button.hint,
                    on=command is self._found[self._index],
                    tint=theme.QUIET,
                    height=height,
                ):
                    self._perform(button)
        if not self._found:
            ui.empty("magnifying-glass", "No command has those words.")

    def buttons(self) -> Sequence[Button]:
        return ()


class MenuPage(Dialog):
    """The menu bar, for panels that float: a row of menus, and the chosen one's commands."""

    title, icon, size = "Menu", "bars", (35, 8)

    def __init__(self, menus: Menus) -> None:
        self._menus, self._chosen = menus.all(), "File"

    def _perform(self, do: Callable[[], object]) -> None:
        self.close()
        do()

    def draw(self, ui: Ui) -> None:
        ui.say("Choose a menu, and then a command.")
        titles = {title: title for title in self._menus}
        chosen = ui.options("menu", dict.fromkeys(titles, ""), self._chosen, labels=titles)
        self._chosen = chosen or self._chosen
        ui.list_openers({f"menu:{title}": lines for title, lines in self._menus.items()})
        ui.space()
        with ui.scrolling("commands"), ui.table("commands", (1, 1)):
            for line in filter(None, self._menus[self._chosen]()):
                ui.cell()
                ui.show(line._replace(do=partial(self._perform, line.do)), ui.width)

    def buttons(self) -> Sequence[Button]:
        return ()
