"""The Scene panel: everyone and everything on the stage."""

from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.editor.panels.renaming import Renaming
from vrcanvas.editor.seat import FIRST_TAB, Subject
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels, operations, outfits, stock_props
from vrcanvas.engine.labels import CAMERA, LIGHT, SceneKey
from vrcanvas.engine.panels import Rect

ICONS = {"performer": "person", "prop": "cube", LIGHT: "lightbulb", CAMERA: "video"}
_MENU = "menu of the scene"


class _SceneLine(NamedTuple):
    key: SceneKey
    kind: str  # "performer", "prop", "light" or "camera"
    widget: str  # its name
    name: str
    is_hidden: bool
    is_fixed: bool  # it is a prop that a performer carries


class ScenePanel:
    """Lists the performers, the props, the light and the camera, to choose, name and hide them."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._actions, self._placing = context.seat, context.actions, context.placing
        self._scene = context.engine.scene
        self._workspace, self._stage, self._casting, _ = self._scene
        self._renaming = Renaming()
        self._lines: list[_SceneLine] = []
        self._listed_from: object = None
        self._in_menu: SceneKey | None = None
        self._was_chosen: SceneKey | None = None

    def draw(self, ui: Ui) -> None:
        self._list()
        chosen, reveal = self._chosen, None
        if chosen != self._was_chosen:
            keys, self._was_chosen = [line.key for line in self._lines], chosen
            reveal = keys.index(chosen) if chosen in keys else None
        with ui.scrolling("scene", max(ui.height - ui.rows_height(1), ui.metrics.row)):
            for line in ui.lines(self._lines, lambda line: line.widget, reveal=reveal):
                if line.key == self._renaming.key:
                    self._draw_renaming(ui, line)
                else:
                    self._draw_line(ui, line, line.key == chosen)
            ui.popup(_MENU, self._menu)
        half = (ui.width - ui.metrics.gap) / 2
        ui.show(self._actions.button("add-performer")._replace(label="Performer"), half)
        ui.beside()
        hint = "Add scenery or a prop. A model that you open becomes one too"
        ui.menu_button("add-prop", "Prop", hint, self._props_menu, "plus", width=half)

    @property
    def _chosen(self) -> SceneKey | None:
        subject = self._seat.subject
        if subject and subject.kind in (LIGHT, CAMERA):
            return subject.kind
        return self._placing.chosen_prop or self._seat.performer

    def _list(self) -> None:
        document, edits = self._workspace.document, self._workspace.project.revisions.total()
        if (state := (edits, self._casting.revision, self._stage.cast.bodies)) == self._listed_from:
            return
        self._listed_from, fixed = state, outfits.fixings_in_force(document)

        def line(key: SceneKey, kind: str, widget: str, name: str) -> _SceneLine:
            is_hidden = labels.label_of(document, key).hidden
            return _SceneLine(key, kind, widget, name, is_hidden, key in fixed)

        named = {
            "performer": labels.performer_names(self._scene),
            "prop": labels.prop_names(document),
        }
        self._lines = [
            line(key, kind, f"{kind}:{number}", name)
            for kind, names in named.items()
            for number, (key, name) in enumerate(names.items(), start=1)
        ]
        for key in (LIGHT, CAMERA):
            self._lines.append(line(key, key, f"scene:{key}", labels.name_of(self._scene, key)))

    def _draw_line(self, ui: Ui, line: _SceneLine, is_chosen: bool) -> None:
        row, font, painter = ui.metrics.row, ui.metrics.font, Painter()
        start, name = imgui.get_cursor_screen_pos(), line.widget
        clicked = imgui.invisible_button(name, (max(ui.width - row, 1), row))
        rect = item_rect()
        is_hovered = ui.follow(name, f"Choose {line.name}, to see and change it in the Inspector")
        ui.list_item("row", line.name, name, is_chosen, detail=line.kind)
        if is_chosen or is_hovered or (line.key == self._in_menu and imgui.is_popup_open(_MENU)):
            face = theme.CHOSEN if is_chosen else theme.BUTTON
            painter.box(Rect(start.x, start.y, rect.width + row, row), face, ui.metrics.rounding)
        # A hidden marker takes nothing from the stage, so its line is not dimmed.
        is_dim = line.is_hidden and isinstance(line.key, int)
        text = theme.QUIET if is_dim and is_chosen else theme.FAINT if is_dim else theme.TEXT
        tint = text if is_chosen or is_dim else theme.GOLD
        painter.text(Rect(rect.x + font / 4, rect.y, 1.6 * font, row), _icon(line), tint, 0.5)
        painter.text(Rect(rect.x + 2 * font, rect.y, rect.width - 2 * font, row), line.name, text)
        if is_hovered:
            self._seat.pointed = line.key
        if is_hovered and ui.asks_for_menu:
            self._in_menu = line.key
            imgui.open_popup(_MENU)
        if ui.acts(name, clicked):
            self._choose(line)
            if ui.is_double_click:
                self._renaming.begin(line.key, line.name)
        imgui.same_line(0.0, 0.0)
        self._draw_eye(ui, painter, line, is_chosen)

    def _draw_eye(self, ui: Ui, painter: Painter, line: _SceneLine, is_chosen: bool) -> None:
        name, row = f"hide:{line.widget}", ui.metrics.row
        clicked = imgui.invisible_button(name, (row, row))
        is_lit = ui.follow(name, _hiding_hint(line)) or is_chosen
        ui.list_item("eye", "", name, line.is_hidden)
        tint = theme.TEXT if is_lit else theme.FAINT if line.is_hidden else theme.QUIET
        painter.text(item_rect(), fonts.icon("eye-slash" if line.is_hidden else "eye"), tint, 0.5)
        if ui.acts(name, clicked):
            operations.set_hidden(self._workspace, [line.key], not line.is_hidden)

    def _draw_renaming(self, ui: Ui, line: _SceneLine) -> None:
        font, row = ui.metrics.font, ui.metrics.row
        name = self._renaming.draw(ui, row, 1.6 * font)
        Painter().text(item_rect()._replace(width=1.6 * font), _icon(line), theme.GOLD, 0.5)
        if name is not None:
            operations.set_name(self._scene, line.key, name)

    def _choose(self, line: _SceneLine) -> None:
        if isinstance(line.key, str):
            self._seat.subject = Subject(line.kind)
        elif line.kind == "prop":
            self._seat.subject = Subject(line.kind, line.key)
        else:
            self._seat.choose(line.key)
            if self._seat.tab == FIRST_TAB:  # another tab's controls are for this performer too
                self._seat.subject = Subject(line.kind)

    def _change_into_pip(self, performer: int) -> None:
        self._seat.choose(performer)
        self._actions.perform("change-into-pip")

    def _props_menu(self) -> list[Button | None]:
        return [
            Button(
                f"add:{name}", name.title(), "", partial(self._placing.add_prop, name), icon="cube"
            )
            for name in stock_props.SHAPES
        ] + [None, self._actions.button("props-back")]

    def _menu(self) -> list[Button | None]:
        line = next((line for line in self._lines if line.key == self._in_menu), None)
        if line is None:
            return []
        key, hide = line.key, partial(operations.set_hidden, self._workspace)
        cast = [other.key for other in self._lines if isinstance(other.key, int)]
        rename = partial(self._renaming.begin, key, line.name)
        lines: list[Button | None] = [
            Button("scene-rename", "Rename", "Give it another name", rename, icon="pen"),
            Button(
                "scene-hide",
                "Show" if line.is_hidden else "Hide",
                _hiding_hint(line),
                partial(hide, [key], not line.is_hidden),
                icon="eye" if line.is_hidden else "eye-slash",
            ),
        ]
        if isinstance(key, str):
            return lines
        if line.kind == "performer":
            change = self._actions.button("change-into-pip")
            lines.append(change._replace(name="scene-pip", do=partial(self._change_into_pip, key)))
        others = [other for other in cast if other != key]
        return [
            *lines,
            Button(
                "scene-hide-others",
                "Hide the others",
                "Only in your own view",
                partial(hide, others, True),
                enabled=bool(others),
                icon="eye-low-vision",
            ),
            Button(
                "scene-show-all",
                "Show all",
                "Every performer and prop",
                partial(hide, cast, False),
                enabled=not labels.hidden(self._workspace.document).isdisjoint(cast),
                icon="users",
            ),
            None,
            Button(
                "scene-remove",
                "Remove",
                "Take it off the stage. The last performer stays",
                partial(self._placing.remove, key),
                enabled=line.kind == "prop" or len(self._stage.performers) > 1,
                icon="trash",
                kind="danger",
            ),
        ]


def _icon(line: _SceneLine) -> str:
    return fonts.icon("link" if line.is_fixed else ICONS[line.kind])


def _hiding_hint(line: _SceneLine) -> str:
    if isinstance(line.key, str):
        return f"Show or hide the marker of where the {line.kind} is"
    if line.is_hidden:
        return f"Show {line.name} again"
    return f"Hide {line.name} while you work. Audiences and exports lose nothing"
