"""The panels' colours and sizes."""

from typing import NamedTuple

from imgui_bundle import imgui

PackedColour = int  # as Dear ImGui has them: opacity, blue, green and red, from the highest byte


def packed(code: int, opacity: float = 1.0) -> PackedColour:
    red, green, blue = code.to_bytes(3)
    return int.from_bytes((round(255 * opacity), blue, green, red))


def faded(colour: PackedColour, opacity: float) -> PackedColour:
    return colour & 0xFFFFFF | round(255 * opacity) << 24


CLEAR = packed(0, 0)
BAR = packed(0x171514)  # menus, the status bar, and the gaps between panels
PANEL = packed(0x272422)
RAISED = packed(0x312D2A)  # a heading, a card or a menu
WELL = packed(0x1A1817)  # whatever holds a value
EDGE = packed(0x4A433E)
BUTTON = packed(0x3F3A36)
HOVER = packed(0x554D47)
TEXT = packed(0xF1ECE4)
QUIET = packed(0xB4AA9E)
FAINT = packed(0x7F766D)
CHOSEN = packed(0x3468C7)
CHOSEN_HOVER = packed(0x487CDC)
GOOD = packed(0x2A9150)
GOOD_HOVER = packed(0x37A860)
ALARM = packed(0xB02C24)
PLAYHEAD = packed(0xE5392F)
SELECTION = packed(0xFFC928)
GOLD = packed(0xE8BC7C)  # icons that say what kind of thing a row is
LEFT, RIGHT = packed(0x4C88E8), packed(0xD8574A)  # of a rig
PAPER = packed(0xF8F5EE)
PENCIL = packed(0x7A7368)  # on paper
WHITE = packed(0xFFFFFF)


class Metrics(NamedTuple):
    """The sizes that all others follow from, in the surface's units."""

    font: float  # the height of a line; its em is 0.83 of that
    row: float  # the height of a button
    gap: float  # between neighbours
    margin: float  # inside a panel's edge
    rounding: float


DOCKED = Metrics(font=16, row=26, gap=5, margin=9, rounding=4)
# From within 0.86 m, these give the 20 mm of text and 64 mm of target per metre that VR needs.
FLOATING = Metrics(font=21, row=50, gap=6, margin=14, rounding=8)

_COLOURS = {
    TEXT: ("text", "input_text_cursor"),
    FAINT: ("text_disabled", "scrollbar_grab_hovered", "scrollbar_grab_active"),
    PANEL: ("window_bg", "tab_selected", "tab_dimmed_selected"),
    BAR: ("title_bg", "title_bg_active", "menu_bar_bg", "tab", "tab_dimmed", "border", "separator"),
    RAISED: ("popup_bg", "table_header_bg"),
    WELL: ("frame_bg",),
    packed(0x121110): ("frame_bg_hovered", "frame_bg_active"),
    BUTTON: ("button", "tab_hovered", "table_border_strong", "table_border_light"),
    HOVER: ("button_hovered", "scrollbar_grab", "resize_grip"),
    faded(TEXT, 0.09): ("header_hovered",),
    CHOSEN: ("button_active", "header", "header_active", "checkbox_selected_bg", "plot_histogram"),
    CHOSEN_HOVER: (
        "separator_hovered",
        "separator_active",
        "resize_grip_hovered",
        "resize_grip_active",
    ),
    faded(CHOSEN_HOVER, 0.55): ("docking_preview", "text_selected_bg"),
    faded(TEXT, 0.025): ("table_row_bg_alt",),
    WHITE: ("check_mark",),
    CLEAR: (
        "child_bg",
        "scrollbar_bg",
        "slider_grab",
        "slider_grab_active",
        "tab_selected_overline",
        "tab_dimmed_selected_overline",
        "nav_cursor",
        "docking_empty_bg",
    ),
}


def apply(metrics: Metrics) -> None:
    """To the current context."""
    style, (font, row, gap, margin, rounding) = imgui.get_style(), metrics
    is_floating = metrics is FLOATING
    for colour, names in _COLOURS.items():
        for name in names:
            style.set_color_(imgui.Col_[name], imgui.color_convert_u32_to_float4(colour))
    if is_floating:  # a docked panel's border is the gap beside it
        style.set_color_(imgui.Col_.border, imgui.color_convert_u32_to_float4(EDGE))
    style.font_size_base, style.disabled_alpha = font, 0.38
    style.window_padding = imgui.ImVec2(margin, margin)
    style.frame_padding = imgui.ImVec2(font / 2, (row - font) / 2)
    style.item_spacing = imgui.ImVec2(gap, gap)
    style.item_inner_spacing = imgui.ImVec2(gap + 2, gap)
    style.cell_padding = imgui.ImVec2(gap / 2, gap / 2)
    slack = gap / 2 if is_floating else 0  # a ray finds no dead gaps
    style.touch_extra_padding = imgui.ImVec2(slack, slack)
    style.frame_rounding = style.child_rounding = style.tab_rounding = rounding
    style.selectable_rounding = style.menu_item_rounding = rounding
    style.window_rounding, style.popup_rounding = 2 * rounding, 1.5 * rounding
    style.window_border_size = style.popup_border_size = 2 if is_floating else 1
    style.window_border_hover_padding = 9 if is_floating else 4
    style.window_menu_button_position = imgui.Dir.none
    style.scrollbar_size = 26 if is_floating else 11
    style.scrollbar_padding = 8 if is_floating else 2
    style.grab_min_size, style.indent_spacing = row, font
    style.tab_bar_border_size, style.docking_separator_size = 0, 3
    style.tab_close_button_min_width_selected = 0  # only while it is pointed at
    style.docking_node_has_close_button = False
    style.hover_delay_short = 0.5
