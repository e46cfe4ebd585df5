"""The panels' letters and icons."""

import ctypes
import functools
from pathlib import Path

import imgui_bundle
import numpy as np
from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6

from vrcanvas import files
from vrcanvas.engine import system_fonts
from vrcanvas.engine.system_fonts import SystemFont
from vrcanvas.kernels import Array

LETTERS = files.DATA / "assets" / "fonts" / "Inter-Medium.ttf"
ICONS = (
    Path(imgui_bundle.__file__).parent / "assets" / "fonts" / "Font_Awesome_6_Free-Solid-900.otf"
)
_TAKEN = (range(0xE300), range(0xEE00, 0xEF00), range(0xF6C3, 0xF6C4))  # numbers that Inter uses
_RENUMBERED = {"plus": "\uf067", "question": "\uf128"}  # each has a second number, which is free
_SIZE = 16.0  # that the figures below are for; both fonts are drawn at whatever size is asked
_LINE = 1.21  # ems of Inter
# The bindings take a pointer only in a capsule that has this name.
_POINTER_NAME = b"nb_handle"
_pointer = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def load() -> None:
    """Into the current context."""
    atlas = imgui.get_io().fonts
    atlas.add_font_from_file_ttf(str(LETTERS), _SIZE)
    merged = imgui.ImFontConfig()
    merged.merge_mode, merged.extra_size_scale = True, 0.78
    merged.glyph_min_advance_x = _SIZE  # so that the labels after a column of icons line up
    atlas.add_font_from_file_ttf(str(ICONS), _SIZE, merged)
    for font in system_fonts.fallbacks():
        atlas.add_font(_merging(font))


@functools.cache
def _mapped(path: Path) -> Array:
    """For as long as the program runs. Only the pages that hold a wanted letter are ever read."""
    return np.memmap(path, mode="r")


def _merging(font: SystemFont) -> imgui.ImFontConfig:
    """Given a path, Dear ImGui would read the whole file, and these are of up to 30 MB."""
    data, merged = _mapped(font.path), imgui.ImFontConfig()
    merged.font_data = _pointer(data.ctypes.data, _POINTER_NAME, None)
    merged.font_data_size, merged.font_data_owned_by_atlas = len(data), False
    merged.merge_mode, merged.font_no, merged.size_pixels = True, font.face, _SIZE
    merged.extra_size_scale = font.line / _LINE  # so that its em is the size of Inter's
    return merged


@functools.cache
def icon(name: str) -> str:
    """The letter that draws one of Font Awesome 6's free icons, such as "floppy-disk"."""
    letter = _RENUMBERED.get(name) or getattr(
        icons_fontawesome_6, f"ICON_FA_{name.upper().replace('-', '_')}"
    )
    if any(ord(letter) in taken for taken in _TAKEN):
        raise ValueError(f"the icon '{name}' has the number of one of Inter's own letters")
    return letter


def with_icon(name: str, text: str) -> str:
    """Either may be empty."""
    if not name:
        return text
    return f"{icon(name)} {text}" if text else icon(name)


def literal(text: str) -> str:
    """For a label. Dear ImGui would hide all that follows two hash signs in a row."""
    return text.replace("#", "#\N{ZERO WIDTH SPACE}") if "##" in text else text


def width_of(text: str) -> float:
    """In the current font."""
    return _width(text, imgui.get_font_size())


@functools.lru_cache(maxsize=4096)
def _width(text: str, size: float) -> float:
    return imgui.calc_text_size(text).x


def height_of(text: str, width: float) -> float:
    """When it is wrapped to a width."""
    return imgui.calc_text_size(text, False, width).y


def fitted(text: str, room: float) -> str:
    """Too long a name loses its middle, since captures and takes often differ only at the end."""
    return _fitted(text, int(room), imgui.get_font_size())


@functools.lru_cache(maxsize=4096)
def _fitted(text: str, room: int, size: float) -> str:
    def cut(letters: int) -> str:
        end = letters * 2 // 5
        return f"{text[: letters - end].rstrip()}…{text[len(text) - end :].lstrip()}"

    if imgui.calc_text_size(text).x <= room + 1:
        return text
    fits, too_many = 0, len(text)
    while too_many - fits > 1:
        middle = (fits + too_many) // 2
        if imgui.calc_text_size(cut(middle)).x <= room:
            fits = middle
        else:
            too_many = middle
    return cut(fits)
