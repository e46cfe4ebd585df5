"""The system's fonts for Chinese, Japanese and Korean, whose letters our own font lacks."""

import contextlib
import functools
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

LANGUAGES = ("ja", "zh-cn", "zh-tw", "ko")  # as fontconfig names them
PATIENCE = 2.0  # seconds for fontconfig, which takes a hundredth unless its cache is stale
_MEASURED_AT = 1000  # pixels
# Those that come with every installation, in whatever language.
_WINDOWS = ("YuGothM.ttc", "msyh.ttc", "msjh.ttc", "malgun.ttf")
_MACOS = ("ヒラギノ角ゴシック W4.ttc", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc")


class SystemFont(NamedTuple):
    """One face of a font file."""

    path: Path
    face: int  # its number within a collection
    line: float  # ems from the top of a line to its bottom

    def at_size(self, pixels: int) -> ImageFont.FreeTypeFont:
        """Its em is that high. Letters are read from the file only as they are drawn."""
        return ImageFont.truetype(
            self.path, pixels, self.face, layout_engine=ImageFont.Layout.BASIC
        )


def _from_fontconfig() -> list[tuple[Path, int]]:
    """For each language, the first font that has it, in the order that the user prefers."""
    command = ["fc-match", "--sort", "--format", "%{lang}\t%{index}\t%{file}\n", "sans-serif"]
    try:
        listed = subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    faces, wanted = [], set(LANGUAGES)
    for line in os.fsdecode(listed).splitlines():
        languages, face, path = line.split("\t", 2)
        if found := wanted & set(languages.split("|")):
            wanted -= found
            faces.append((Path(path), int(face)))
    return faces


def _candidates() -> list[tuple[Path, int]]:
    if sys.platform == "win32":
        return [(Path(os.environ["WINDIR"], "Fonts", name), 0) for name in _WINDOWS]
    if sys.platform == "darwin":
        return [(Path("/System/Library/Fonts", name), 0) for name in _MACOS]
    return _from_fontconfig()


@functools.cache
def fallbacks() -> tuple[SystemFont, ...]:
    """In the order in which to look for a letter. A system may have none."""
    fonts = []
    for path, face in _candidates():
        with contextlib.suppress(OSError):  # it is not there, or is not made of outlines
            font = SystemFont(path, face, 0.0)
            line = sum(font.at_size(_MEASURED_AT).getmetrics()) / _MEASURED_AT
            fonts.append(font._replace(line=line))
    return tuple(fonts)
