"""A page on which a venue's screens are placed, aimed and aligned."""

from collections.abc import Sequence
from functools import partial

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.show import screen_settings
from vrcanvas.editor.show.aligning import NUDGES, Aligning
from vrcanvas.editor.show.question import Question
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.screen import MOST_MASKS, MOST_SCREENS, PATTERNS, Screen
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.show import operations
from vrcanvas.show.records import SCREENS
from vrcanvas.show.show import Show

LIST_WIDTH = 11.5  # lines' heights
_TOOLS = {
    "place": "Its monitor, and its part of the picture",
    "camera": "What it sees",
    "corners": "Pin the picture's corners",
    "masks": "Black out parts of it",
    "blend": "Fade its edges into its neighbours'",
}
_TOOL_ICONS = {
    "place": "desktop",
    "camera": "video",
    "corners": "vector-square",
    "masks": "mask",
    "blend": "circle-half-stroke",
}
_PATTERNS = {
    name: "No pattern" if name == "off" else f"{name.title()} pattern" for name in PATTERNS
}
_NEW_MASK = ((0.4, 0.4), (0.6, 0.4), (0.6, 0.6), (0.4, 0.6))


class ScreensPage(Dialog):
    """A page for placing, aiming and aligning a venue's screens."""

    title, icon, size = "Screens", "desktop", (50, 13)

    def __init__(self, workspace: Workspace, show: Show) -> None:
        self._show, self._workspace, self._project = show, workspace, workspace.project
        self._key, self._tool, self._aligning = 0, "place", Aligning()

    def key(self, name: str) -> None:
        super().key(name)
        if name in NUDGES and (screen := self._show.screens.get(self._key)):
            nudged = self._aligning.nudged(screen, self._tool, name)
            operations.change_screen(self._project, self._key, nudged, self._aligning.chosen)

    def draw(self, ui: Ui) -> None:
        ui.say("Changes show on the screens at once, and are saved with this venue.")
        with ui.scrolling("screens", width=LIST_WIDTH * ui.metrics.font):
            self._draw_venue(ui)
            self._draw_list(ui)
        ui.beside(ui.metrics.gap)
        screens = self._show.screens
        self._key = self._key if self._key in screens else next(iter(screens), 0)
        with ui.scrolling("screen"):
            if screens:
                self._draw_screen(ui)
            else:
                ui.empty("desktop", "This venue has no screens yet. Add one for each projector.")

    def _draw_venue(self, ui: Ui) -> None:
        current, row = self._show.venue, ui.metrics.row
        venues = {current, *(screen.venue for screen in self._project.document[SCREENS].values())}
        labels, width = {name: name for name in sorted(venues)}, ui.width - row - ui.metrics.gap
        if venue := ui.choice(
            "venue", "", labels, current, "Each venue has its own screens", width
        ):
            operations.choose_venue(self._project, venue)
        ui.beside()
        if ui.button("add-venue", "", "Add a venue, as a copy of this one", icon="plus"):
            about = f"It starts as a copy of {current}."
            self.inner = Question("Name the venue", about, "", self._add_venue)

    def _add_venue(self, name: str) -> None:
        if not name:
            raise UserError("a venue needs a name")
        operations.add_venue(self._project, name, like=self._show.venue)

    def _draw_list(self, ui: Ui) -> None:
        screens = self._show.screens
        ui.heading("Its screens")
        for key, screen in screens.items():
            name = f"screen:{key}"
            if ui.row(
                name, screen.name, f"Set {screen.name} up", icon="desktop", on=key == self._key
            ):
                self._key = key
            ui.context_menu(name, partial(self._menu, key))
        has_room, share = (
            len(screens) < MOST_SCREENS,
            "Spread the first screen's picture over them all, with blended overlaps",
        )
        if ui.button(
            "add-screen",
            "Add screen",
            "Add an output",
            icon="plus",
            enabled=has_room,
            width=ui.width,
        ):
            self._key = operations.add_screen(self._project, self._show.venue)
            self._show.projecting = True
        if len(screens) > 1 and ui.button(
            "share-out", "Share one picture", share, icon="images", width=ui.width
        ):
            operations.share_picture(self._project, self._show.venue)

    def _menu(self, key: int) -> list[Button]:
        return [self._remover(key)._replace(name="remove-this-screen")]

    def _remover(self, key: int) -> Button:
        def remove() -> None:
            name = self._show.screens[key].name
            operations.remove_screen(self._project, key)
            self._workspace.tell(f"Removed the screen “{name}”. Undo brings it back.")

        hint, is_there = "Undo brings it back", key in self._show.screens
        return Button(
            "remove-screen",
            "Remove screen",
            hint,
            remove,
            enabled=is_there,
            icon="trash",
            kind="danger",
        )

    def _draw_screen(self, ui: Ui) -> None:
        runner, key = self._show.runner, self._key
        with ui.table("name", (1, 1)):
            ui.cell()
            name = ui.entry(
                "screen-name", self._show.screens[key].name, "Name", "This screen's name"
            )
            if name is not None:
                operations.rename_screen(self._project, key, name.strip())
            ui.cell()
            hint = "A test pattern on every screen"
            runner.pattern = (
                ui.choice("pattern", "", _PATTERNS, runner.pattern, hint) or runner.pattern
            )
        self._tool = ui.options("tool", _TOOLS, self._tool, _TOOL_ICONS) or self._tool
        settings = {"place": screen_settings.draw_place, "camera": screen_settings.draw_camera}
        changed = settings.get(self._tool, self._draw_alignment)(ui, self._show.screens[key])
        operations.change_screen(self._project, key, changed, ui.press)

    def _draw_alignment(self, ui: Ui, screen: Screen) -> Screen:
        tool, height = (
            self._tool,
            max(ui.height - ui.rows_height(1) - ui.metrics.gap, ui.rows_height(3)),
        )
        screen, usual = self._aligning.draw(ui, height, screen, tool), Screen._field_defaults[tool]
        with ui.table("alignment", (1, 0.7)):
            ui.cell()
            if tool == "masks":
                has_room, hint = len(screen.masks) < MOST_MASKS, "A black shape of four corners"
                if ui.button("add-mask", "Add mask", hint, icon="plus", enabled=has_room):
                    screen = screen._replace(masks=(*screen.masks, _NEW_MASK))
            elif tool == "blend":
                gamma = ui.slider("gamma", "Projector's gamma", screen.gamma, (1, 3, 0.05))
                screen = screen._replace(gamma=gamma or screen.gamma)
            ui.cell()
            is_set, hint = getattr(screen, tool) != usual, "Undo brings back what you had"
            if ui.button(
                "clear",
                f"Reset the {tool}",
                hint,
                icon="rotate-left",
                enabled=is_set,
                kind="danger",
                width=ui.width,
            ):
                screen = screen._replace(**{tool: usual})
                self._workspace.tell(f"Reset the {tool} of “{screen.name}”. {hint}.")
        return screen

    def buttons(self) -> Sequence[Button]:
        show = self._show
        toggle = partial(setattr, show, "projecting", not show.projecting)
        label = "Close screens" if show.projecting else "Open screens"
        return [
            self._remover(self._key),
            Button(
                "project", label, "Whether the venue's screens show now", toggle, icon="power-off"
            ),
            *super().buttons(),
        ]
