"""Dear ImGui's windows, as the shells use them."""

import contextlib
from collections.abc import Iterator

from imgui_bundle import imgui

from vrcanvas.engine.panels import Rect

_FLAGS = imgui.WindowFlags_
# It cannot be moved, docked or folded, and its place is not saved.
FIXED = (
    _FLAGS.no_title_bar
    | _FLAGS.no_move
    | _FLAGS.no_collapse
    | _FLAGS.no_docking
    | _FLAGS.no_saved_settings
    | _FLAGS.no_focus_on_appearing
    | _FLAGS.no_nav_focus
)
UNSCROLLED = _FLAGS.no_scrollbar | _FLAGS.no_scroll_with_mouse
BAR = FIXED | UNSCROLLED | _FLAGS.no_resize
BACKMOST = _FLAGS.no_bring_to_front_on_focus.value


@contextlib.contextmanager
def window(
    name: str,
    rect: Rect | None,
    flags: int,
    padding: tuple[float, float] | None = None,
    is_square: bool = False,
) -> Iterator[bool]:
    """Yields whether to lay it out.

    With no `rect`, it stays where it is. One that `is_square` has no border either.
    """
    if rect:
        imgui.set_next_window_pos((rect.x, rect.y))
        imgui.set_next_window_size((rect.width, rect.height))
    if padding:
        imgui.push_style_var(imgui.StyleVar_.window_padding, padding)
    if is_square:
        imgui.push_style_var(imgui.StyleVar_.window_rounding, 0.0)
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 0.0)
    is_shown, _ = imgui.begin(name, None, flags)
    imgui.pop_style_var(bool(padding) + 2 * is_square)
    try:
        yield is_shown
    finally:
        imgui.end()


def keep_in_front() -> None:
    """The window that is being laid out, even if another has been clicked."""
    imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
