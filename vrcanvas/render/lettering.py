"""Text as quads over one mipmapped sheet of glyphs."""

import functools
import re
import unicodedata
from typing import NamedTuple

import numpy as np
from panda3d import core as p3d
from PIL import Image, ImageDraw, ImageFont

from vrcanvas import files
from vrcanvas.engine import system_fonts
from vrcanvas.kernels import Array
from vrcanvas.render import ink
from vrcanvas.render.theme import Colour

FONT = files.DATA / "assets" / "fonts" / "Inter-Medium.ttf"  # of Inter 4.1, as released
EM = 56  # pixels
SHEET = 2048
PADDING = 6  # pixels round a glyph, so that neighbours stay out of its mipmaps
LINE = 1.24  # ems
CAP_HEIGHT = 0.727
COMMON = "".join(map(chr, [*range(32, 127), *range(161, 256)])) + "…←→↑−⌫"
_BREAKS = r" _/\\\u3000-\u30ff\u3400-\u9fff-"  # Chinese and Japanese have no spaces to break at
_PIECES = re.compile(f"[^{_BREAKS}]*[{_BREAKS}]?")  # a line may break after each
_NO_LETTER = "\U0010ffff"  # so a font draws it as it draws any letter that it lacks


class Style(NamedTuple):
    """The size, colour and layout of a piece of text."""

    size: float
    colour: Colour
    align: float = 0.0  # 0 left, 0.5 centre, 1 right
    lines: int = 1
    keep_end: bool = False  # cut text that is too long at its start, as suits a path
    from_top: bool = False  # only the first line is centred on the height; others hang below


def font(pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, pixels, layout_engine=ImageFont.Layout.BASIC)


def _has(typeface: ImageFont.FreeTypeFont, character: str) -> bool:
    drawn, missing = (typeface.getmask(each) for each in (character, _NO_LETTER))
    return drawn.size != missing.size or bytes(drawn) != bytes(missing)


class Lettering:
    """Lays out text as quads, and keeps the texture of glyphs that they use."""

    def __init__(self) -> None:
        self._fonts = [font(EM), *(other.at_size(EM) for other in system_fonts.fallbacks())]
        self.texture = p3d.Texture("glyphs")
        self.texture.setup_2d_texture(SHEET, SHEET, p3d.Texture.T_unsigned_byte, p3d.Texture.F_red)
        self.texture.minfilter = p3d.SamplerState.FT_linear_mipmap_linear
        self._index: dict[str, int] = {}
        self._advances: dict[str, float] = {}  # ems
        self._corners = np.zeros((SHEET * SHEET // 256, 4, 4), np.float32)  # x, y in ems, then u, v
        self._cursor = (0, 0, 0)  # x, y, and the height of the shelf being filled
        self._learn(COMMON)
        self.set = functools.lru_cache(maxsize=1024)(self._set)

    def _font_for(self, character: str) -> ImageFont.FreeTypeFont:
        able = (each for each in self._fonts if character in COMMON or _has(each, character))
        return next(able, self._fonts[0])

    def _learn(self, text: str) -> None:
        for character in sorted(set(text) - self._index.keys()):
            typeface = self._font_for(character)
            left, top, right, bottom = map(int, typeface.getbbox(character, anchor="ls"))
            width, height = right - left + 2 * PADDING, bottom - top + 2 * PADDING
            x, y, shelf = self._cursor
            if x + width > SHEET:
                x, y, shelf = 0, y + shelf, 0
            if y + height > SHEET or len(self._index) >= len(self._corners):
                self._index[character] = self._index["?"]
                self._advances[character] = self._advances["?"]
                continue
            self._cursor = (x + width, y, max(shelf, height))
            image = Image.new("L", (width, height))
            origin = (PADDING - left, PADDING - top)
            ImageDraw.Draw(image).text(origin, character, 255, typeface, anchor="ls")
            sheet = np.asarray(memoryview(self.texture.modify_ram_image())).reshape(SHEET, SHEET)
            sheet[y : y + height, x : x + width] = np.asarray(image)

            corners = np.array([(0, 0), (width, 0), (width, height), (0, height)])
            self._index[character] = index = len(self._index)
            self._corners[index] = np.column_stack(
                [(corners - origin) / EM, (corners + np.array([x, y])) / SHEET]
            )
            self._advances[character] = typeface.getlength(character) / EM

    def width(self, text: str, size: float) -> float:
        try:
            return size * sum(map(self._advances.__getitem__, text))
        except KeyError:
            self._learn(text)
            return self.width(text, size)

    def _shortened(self, text: str, room: float, keep_end: bool) -> str:
        if self.width(text, 1) <= room:
            return text
        letters = text[::-1] if keep_end else text
        ends = np.cumsum([self._advances[letter] for letter in letters])
        kept = letters[: np.searchsorted(ends, room - self._advances["…"])] + "…"
        return kept[::-1] if keep_end else kept

    def _wrapped(self, text: str, room: float, style: Style) -> list[str]:
        lines, used = [""], 0.0
        for piece in _PIECES.findall(text) if style.lines > 1 else [text]:
            if used and used + self.width(piece.rstrip(), 1) > room and len(lines) < style.lines:
                lines.append("")
                used = 0.0
            lines[-1] += piece
            used += self.width(piece, 1)
        return [self._shortened(line.rstrip(), room, style.keep_end) for line in lines]

    def _set(self, text: str, rect: tuple[float, ...], style: Style) -> Array:
        """Text fitted to a rectangle and centred on its height, as offsets from a zero anchor."""
        x, y, width, height = rect
        text = unicodedata.normalize("NFC", text[:600])
        lines = self._wrapped(text, width / style.size, style)
        below = 0 if style.from_top else len(lines) - 1
        baseline = y + height / 2 + style.size * (CAP_HEIGHT - LINE * below) / 2
        pens, glyphs = [], []
        for line in lines:
            pen = x + style.align * (width - self.width(line, style.size))
            for character in line:
                if character != " ":
                    pens.append((pen, baseline))
                    glyphs.append(self._index[character])
                pen += self._advances[character] * style.size
            baseline += LINE * style.size
        if not glyphs:
            return ink.NOTHING
        corners = self._corners[glyphs]
        quads = np.empty((len(glyphs), 4, 14), np.float32)
        quads[:] = (0, 0, 0, 0, 0, 0, 0, 0, 0, ink.GLYPH, *style.colour)
        quads[..., ink.OFFSET] = corners[..., :2] * style.size + np.array(pens)[:, None]
        quads[..., ink.WITHIN] = corners[..., 2:]
        return quads
