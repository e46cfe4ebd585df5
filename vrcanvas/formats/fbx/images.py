"""Finding a texture's image, in the file or beside it, and making it one that glTF can hold."""

import contextlib
import io
import itertools
import os
import re
import struct
import warnings
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from PIL import Image

from vrcanvas import writing
from vrcanvas.formats.fbx import limits
from vrcanvas.formats.fbx.hierarchy import listed
from vrcanvas.formats.fbx.objects import FbxFile, FbxObject

FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "DDS", "PSD", "WEBP", "GIF", "TGA")
_SUFFIXES = (".png", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".bmp", ".dds", ".webp", ".psd")
_DEEPEST, _MOST_ENTRIES = 3, 20_000  # of the search of a file's folder
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, NotImplementedError, struct.error)
_UNREADABLE_OR_HUGE = (*_UNREADABLE, Image.DecompressionBombError)


class TextureImage:
    """An image whose header has been read. Its pixels are decoded only if they are needed."""

    def __init__(self, name: str, data: bytes, most_pixels: int) -> None:
        self.name, self.data = name, data
        opened = self._opened()
        self.is_portable = opened.format in ("PNG", "JPEG")
        self.may_have_alpha = opened.has_transparency_data
        self.area = opened.width * opened.height
        if self.area > most_pixels:
            raise ValueError("too many pixels")
        if opened.format == "PNG":  # its checksums show damage without its being decoded
            opened.verify()
        elif not self.is_portable:
            opened.load()

    def _opened(self) -> Image.Image:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(io.BytesIO(self.data), formats=FORMATS)

    def pixels(self) -> Image.Image:
        """In RGBA, and white if they turn out to be damaged."""
        try:
            opened = self._opened()
            if opened.mode.startswith("I"):  # 16 bits of grey
                opened = opened.convert("I").point(lambda value: value / 257)
            return opened.convert("RGBA")
        except _UNREADABLE:
            return Image.new("RGBA", (1, 1), "white")


def png_of(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, "png", compress_level=1)
    return stream.getvalue()


def paths_of(owner: FbxObject) -> list[PurePosixPath]:
    """Where a texture or a video says that its image is, the relative path first."""
    stated = (owner.element.value(name) for name in ("RelativeFilename", "FileName", "Filename"))
    paths = (PurePosixPath(path.replace("\\", "/")) for path in stated if isinstance(path, str))
    return [path for path in paths if path.name]


class ImageFinder:
    """The images of a file's textures. Nothing outside the file's folder is ever read."""

    def __init__(self, file: FbxFile, path: Path) -> None:
        self._file, self._path, self._folder = file, path, path.parent.resolve()
        self._found: dict[tuple[PurePosixPath, ...], TextureImage | None] = {}
        self._pixels_left = limits.MAX_PIXELS_IN_ALL
        self._missing: list[str] = []
        self._unreadable: list[str] = []

    def warnings(self) -> list[str]:
        found = []
        if names := list(dict.fromkeys(self._missing)):
            problem = f"textures are neither in the file nor in its folder ({listed(names)})"
            found.append(f"{problem}; copy them there, or export it again with media embedded")
        if names := list(dict.fromkeys(self._unreadable)):
            problem = f"textures are damaged, too large or of an unknown kind ({listed(names)})"
            found.append(f"{problem}; save them again as PNG or JPEG")
        return found

    @cached_property
    def _embedded(self) -> dict[PurePosixPath, bytes]:
        """By path, since an image that several textures use is embedded only once."""
        found: dict[PurePosixPath, bytes] = {}
        for video in self._file.all("Video"):
            content = video.element.find("Content")
            if content and (data := content.content()):
                found |= dict.fromkeys(paths_of(video), data)
        return found

    @cached_property
    def _beside(self) -> dict[str, list[Path]]:
        """The images in the folder and below it, by their stems in lower case."""
        found: dict[str, list[Path]] = {}
        level, left = [self._folder], _MOST_ENTRIES
        for _ in range(_DEEPEST):
            entries: list[os.DirEntry[str]] = []
            for folder in level:
                with contextlib.suppress(OSError), os.scandir(folder) as listing:
                    entries += itertools.islice(listing, left - len(entries))
            left, level = left - len(entries), []
            for entry in sorted(entries, key=lambda entry: entry.path):
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    level.append(Path(entry))
                elif entry.name.lower().endswith(_SUFFIXES):
                    found.setdefault(Path(entry).stem.casefold(), []).append(Path(entry))
        return found

    def _candidates(self, paths: list[PurePosixPath]) -> Iterator[Path]:
        """Where it is said to be, and then wherever it may have been moved or converted to."""
        for path in paths:
            if (
                not path.is_absolute()
                and ".." not in path.parts
                and not re.search("[:\0]", str(path))
            ):
                yield self._folder / path
        for path in paths:
            # Autodesk's programs unpack embedded images into a folder of this name.
            folders = (f"{self._path.stem}.fbm".casefold(), path.parent.name.casefold())
            yield from sorted(
                self._beside.get(path.stem.casefold(), ()),
                key=lambda near: (
                    near.name.casefold() != path.name.casefold(),
                    near.parent.name.casefold() not in folders,
                ),
            )

    def _read(self, paths: list[PurePosixPath]) -> bytes | None:
        for candidate in self._candidates(paths):
            with contextlib.suppress(OSError, RuntimeError):  # the second is a loop of links
                if candidate.resolve().is_relative_to(self._folder) and candidate.is_file():
                    writing.note_input(candidate)
                    is_too_large = candidate.stat().st_size > limits.MAX_IMAGE_BYTES
                    return b"" if is_too_large else candidate.read_bytes()
        return None

    def image(self, texture: FbxObject) -> TextureImage | None:
        """None, with a warning, if it cannot be had."""
        paths = [path for owner in (texture, *texture.inputs("Video")) for path in paths_of(owner)]
        label = tuple(dict.fromkeys(paths))
        if paths and label not in self._found:
            self._found[label], name = None, paths[0].name
            embedded = (self._embedded[path] for path in paths if path in self._embedded)
            data = next(embedded, None) or self._read(paths)
            if data is None:
                self._missing.append(name)
            else:
                try:
                    most = min(limits.MAX_PIXELS, self._pixels_left)
                    self._found[label] = image = TextureImage(name, data, most)
                    self._pixels_left -= image.area
                except _UNREADABLE_OR_HUGE:
                    self._unreadable.append(name)
        return self._found.get(label)
