"""The Library panel: every clip in the project, each on its own character."""

from functools import partial

from imgui_bundle import imgui

from vrcanvas.editor import operations, search
from vrcanvas.editor.palette import DraggedClip
from vrcanvas.editor.panels.library_listing import (
    ClipGroup,
    LibraryLine,
    LibraryListing,
    ListedClip,
    view_of,
)
from vrcanvas.editor.panels.renaming import Renaming
from vrcanvas.editor.records import GROUPINGS, SORTS
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import item_rect, window_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import stock_cast
from vrcanvas.engine.operations import rename_clip, set_costume
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import COSTUMES
from vrcanvas.formats.characters import PIP

LINE_HEIGHT = 3.0  # lines of text
EDGE_SPEED = 0.25  # of a line in each frame, while a clip is carried at the list's top or bottom
_MENU = "menu of a clip"
_HINTS = {  # by `in_air`
    False: "Click to play it and draw with it, or drag it to a performer, the floor or the sheet.",
    True: "Pull the trigger to choose it, hold still for its menu, or carry it to the stage.",
}


def _widget_name(line: LibraryLine) -> str:
    return f"group:{line.title}" if isinstance(line, ClipGroup) else f"clip:{line.name}"


def _length(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s" if seconds else "A pose"
    minutes, left_over = divmod(round(seconds), 60)
    return f"{minutes} min {left_over} s"


class LibraryPanel:
    """Lists the clips to search, choose, carry off, put in order, rename and delete."""

    def __init__(self, context: ToolContext) -> None:
        self._workspace, self._palette = context.engine.workspace, context.palette
        self._toolbox, self._actions, self._seat = context.toolbox, context.actions, context.seat
        self._placing, self._scene = context.placing, context.engine.scene
        self._listing, self._renaming = LibraryListing(self._workspace.project), Renaming()
        self._view = view_of(self._workspace.document)
        self._words = ""
        self._in_menu: int | None = None  # the clip whose menu was last opened
        self._landing: tuple[int, bool] | None = None  # beside which clip; and whether after it

    def draw(self, ui: Ui) -> None:
        listing = self._listing
        listing.update(self._words, self._view)
        if not listing.ordered:
            ui.empty("photo-film", "No clips yet. Open BVH, FBX, glTF or VRM files, or a folder.")
            opener = self._actions.button("open")
            ui.show(opener._replace(name="library-open", kind="primary"), ui.width)
            return
        searched = self._words
        self._draw_search(ui)
        reveal = 0 if self._words != searched else None
        listing.update(self._words, self._view)
        if self._palette.to_reveal is not None:
            reveal = self._reveal(ui, self._palette.to_reveal)
        with ui.scrolling("clips"):
            if listing.lines:
                self._draw_lines(ui, reveal)
            elif search.matches(self._words, PIP):
                ui.empty("face-smile", f"{PIP} is built in, and has a face.")
                adder = self._actions.button("add-pip")
                ui.show(adder._replace(name="library-pip", kind="primary"), ui.width)
            else:
                ui.empty("magnifying-glass", f"No clip matches “{self._words.strip()}”.")

    def _draw_search(self, ui: Ui) -> None:
        count, button = len(self._listing.ordered), ui.metrics.row + ui.metrics.gap
        invitation = fonts.with_icon(
            "magnifying-glass", f"Search {count:,} clip{'s' * (count > 1)}"
        )
        hint = "Find clips by their names, characters or files"
        width = max(ui.width - button * (2 if self._words else 1), 1)
        was_searching = bool(self._words)
        self._words = ui.field("library-search", self._words, invitation, hint, width=width).text
        if was_searching:
            ui.beside()
            if ui.button("library-clear", "", "Show every clip again", icon="xmark", kind="flat"):
                self._words = ""
        ui.beside()
        hint = "Sort and group the clips"
        ui.menu_button("library-view", "", hint, self._view_menu, "arrow-down-wide-short", "flat")

    def _view_menu(self) -> list[Button | None]:
        def options(field: str, labels: dict[str, str]) -> list[Button]:
            return [
                Button(
                    f"{field}:{name}",
                    label,
                    "",
                    partial(self._change_view, **{field: name}),
                    name == getattr(self._view, field),
                )
                for name, label in labels.items()
            ]

        everything = sorted({self._listing.group_of(clip) for clip in self._listing.ordered} - {""})
        fold, unfold = (partial(self._change_view, folded=titles) for titles in (everything, []))
        return [
            *options("sort", SORTS),
            None,
            *options("group", GROUPINGS),
            None,
            Button("fold-all", "Fold all", "", fold, False, bool(everything), "angles-up"),
            Button("unfold-all", "Unfold all", "", unfold, False, bool(everything), "angles-down"),
        ]

    def _change_view(self, **fields: object) -> None:
        self._view = self._view._replace(**fields)  # type: ignore[arg-type]
        if self._seat.is_host:
            self._workspace.project.set_state("library", self._view._asdict())

    def _fold(self, title: str, is_folded: bool) -> None:
        others = [other for other in self._view.folded if other != title]
        self._change_view(folded=[*others, title] if is_folded else others)

    def _reveal(self, ui: Ui, key: int) -> int | None:
        """The index of a clip's line, in its group unfolded. A list that is in use holds still."""
        listing, self._palette.to_reveal = self._listing, None
        is_in_use = window_rect().holds(ui.pointer.spot) or imgui.is_popup_open(_MENU)
        if (clip := listing.clip(key)) is None:
            return None
        if self._words and clip not in listing.lines:
            self._workspace.tell(f"{clip.title} is in the library. Clear the search to see it.")
        if is_in_use:
            return None
        if clip not in listing.lines and not self._words:
            self._fold(listing.group_of(clip), False)
            listing.update(self._words, self._view)
        return listing.lines.index(clip) if clip in listing.lines else None

    def _draw_lines(self, ui: Ui, reveal: int | None) -> None:
        height, painter, brush = LINE_HEIGHT * ui.metrics.font, Painter(), self._palette.brush
        self._scroll(ui, height)
        landing, self._landing = self._landing, None
        for line in ui.lines(self._listing.lines, _widget_name, height, reveal):
            if isinstance(line, ClipGroup):
                self._draw_group(ui, painter, line, height)
            elif line.key == self._renaming.key:
                self._draw_renaming(ui, painter, line, height)
            else:
                self._draw_clip(ui, painter, line, height, line.key == brush)
        if landing and isinstance(ui.carried, DraggedClip) and not ui.pointer.down:
            self._move(ui.carried.key, *landing)
        ui.popup(_MENU, self._clip_menu)

    def _scroll(self, ui: Ui, line: float) -> None:
        """By Page Up and Page Down, and at either edge while a clip is being put in order."""
        page = max(imgui.get_window_height() - line, line)
        distance, self._palette.pages_to_turn = self._palette.pages_to_turn * page, 0
        if self._landing and ui.pointer.spot:
            down = ui.pointer.spot[1] - imgui.get_window_pos().y
            is_at_top, is_at_bottom = down < line / 2, down > page + line / 2
            distance += EDGE_SPEED * line * (is_at_bottom - is_at_top)
        if distance:
            imgui.set_scroll_y(max(imgui.get_scroll_y() + distance, 0.0))

    def _draw_group(self, ui: Ui, painter: Painter, group: ClipGroup, height: float) -> None:
        name, font = _widget_name(group), ui.metrics.font
        clicked = imgui.invisible_button(name, (max(ui.width, 1), height))
        is_hovered = ui.follow(name, f"{group.title}: fold or unfold its clips")
        ui.list_item("group", group.title, name, group.is_open, detail=str(group.size))
        rect = item_rect().inset(0, 0.45 * font)
        painter.box(rect, theme.BUTTON if is_hovered else theme.RAISED, ui.metrics.rounding)
        rect, count = rect.inset(font / 2, 0), f"{group.size:,}"
        painter.text(
            rect, fonts.icon("angle-down" if group.is_open else "angle-right"), theme.QUIET
        )
        painter.text(rect, count, theme.QUIET, 1.0)
        room = rect.width - fonts.width_of(count) - 1.7 * font
        painter.text(Rect(rect.x + 1.2 * font, rect.y, room, rect.height), group.title, theme.GOLD)
        if ui.acts(name, clicked):
            self._fold(group.title, group.is_open)

    def _draw_picture(self, ui: Ui, painter: Painter, clip: ListedClip, line: Rect) -> None:
        rect = Rect(line.x + 2, line.y + 2, line.height - 4, line.height - 4)
        pixels = self._palette.thumbnails.ask(clip.key, clip.act)
        if pixels is None:
            painter.box(rect, theme.RAISED, ui.metrics.rounding)
            painter.text(rect, fonts.icon("person-walking"), theme.HOVER, 0.5)
        else:
            ui.thumbnail(rect, clip.key, pixels)

    def _details(self, clip: ListedClip) -> str:
        """Its length, and whatever else tells it from its neighbours."""
        words = _length(clip.seconds)
        if self._view.group != "character":
            words += f" · {clip.character}"
        if clip.title != clip.name and self._listing.has_namesake(clip):
            words += f" · {clip.name.partition('|')[0]}"
        return words

    def _draw_clip(
        self, ui: Ui, painter: Painter, clip: ListedClip, height: float, is_chosen: bool
    ) -> None:
        name, font, details = _widget_name(clip), ui.metrics.font, self._details(clip)
        # Even a trigger chooses only as it lets go, since its press may be the start of a drag.
        clicked = imgui.invisible_button(name, (max(ui.width, 1), height)) and ui.held == name
        rect = item_rect()
        is_hovered = ui.follow(name, f"{clip.name}. {_HINTS[self._seat.in_air]}")
        is_hovered = is_hovered and ui.carried is None
        ui.list_item("card", clip.title, name, is_chosen, detail=details)
        has_menu = clip.key == self._in_menu and imgui.is_popup_open(_MENU)
        if is_chosen or is_hovered or has_menu or ui.held == name:
            painter.box(rect, theme.CHOSEN if is_chosen else theme.BUTTON, ui.metrics.rounding)
        self._draw_picture(ui, painter, clip, rect)
        left, middle = rect.x + height + font / 3, rect.y + height / 2
        words = Rect(left, middle - font - 1, rect.right - left - font / 4, font)
        painter.text(words, clip.title)
        quiet = theme.TEXT if is_chosen else theme.QUIET
        painter.text(Rect(left, middle + 1, words.width, font), details, quiet)

        if is_hovered:
            self._palette.point_at(clip.key)
            if ui.asks_for_menu:
                self._in_menu = clip.key
                imgui.open_popup(_MENU)
        if isinstance(ui.carried, DraggedClip):
            self._offer_place(ui, painter, clip, rect, ui.carried.key)
        elif ui.held == name and not has_menu:
            ui.drags(name, DraggedClip(clip.key), clip.title)
        if clicked and not has_menu:
            if ui.is_double_click:
                self._renaming.begin(clip.key, clip.name)
            else:
                self._choose(clip.key)

    def _draw_renaming(self, ui: Ui, painter: Painter, clip: ListedClip, height: float) -> None:
        name = self._renaming.draw(ui, height, height + 2)
        self._draw_picture(ui, painter, clip, item_rect())
        if name:
            rename_clip(self._workspace, clip.key, name)

    def _choose(self, key: int) -> None:
        self._palette.choose(key)
        self._seat.subject = None
        for tools in self._toolbox.working.values():
            tools.clip_chosen()

    def _offer_place(
        self, ui: Ui, painter: Painter, clip: ListedClip, rect: Rect, carried: int
    ) -> None:
        """Show where a clip that is over another of its group would land."""
        listing, spot = self._listing, ui.pointer.spot
        moved = listing.clip(carried)
        if not (moved and spot and carried != clip.key and rect.inset(0, -2).holds(spot)):
            return
        if listing.group_of(moved) == listing.group_of(clip):
            is_after = spot[1] > rect.centre[1]
            self._landing, y = (clip.key, is_after), rect.bottom - 1 if is_after else rect.y + 1
            painter.line((rect.x, y), (rect.right, y), theme.SELECTION, 2.0)
            self._seat.hint = f"Let go to put {moved.title} here."

    def _move(self, key: int, beside: int, is_after: bool) -> None:
        """The order that is showing becomes the user's own."""
        keys = [clip.key for clip in self._listing.ordered if clip.key != key]
        if beside in keys:
            keys.insert(keys.index(beside) + is_after, key)
            operations.order_clips(self._workspace.project, keys)
            self._change_view(sort="own")

    def _clip_menu(self) -> list[Button | None]:
        clip, performer = self._listing.clip(self._in_menu), self._seat.performer
        if clip is None:
            return []
        key, workspace = clip.key, self._workspace
        is_worn = workspace.document[COSTUMES].get(performer or 0) == key
        return [
            Button(
                "clip-play",
                "Play",
                "Have the chosen performer play it",
                partial(self._choose, key),
                icon="play",
            ),
            Button(
                "clip-add",
                "Add as a performer",
                "Put its character on the stage, playing it",
                partial(self._placing.add, key, roaming=False),
                icon="user-plus",
            ),
            Button(
                "clip-pip",
                f"Add {PIP}, playing it",
                "Put the built-in character who has a face on the stage",
                partial(stock_cast.add, self._scene, PIP, self._seat.choose, key),
                icon="face-smile",
            ),
            Button(
                "clip-wear",
                "Keep this body",
                "The chosen performer plays every motion in this body",
                partial(set_costume, workspace, performer or 0, None if is_worn else key),
                is_worn,
                performer is not None,
                "shirt",
            ),
            None,
            Button(
                "clip-rename",
                "Rename",
                "Give it another name",
                partial(self._renaming.begin, key, clip.name),
                icon="pen",
            ),
            Button(
                "clip-delete",
                "Delete",
                "Take it out of the library; its curves keep it",
                partial(self._palette.delete, key),
                icon="trash",
                kind="danger",
            ),
        ]
