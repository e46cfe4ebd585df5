"""A model's images, decoded, and made smaller if together they would take too much memory."""

import io
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from PIL import Image

from vrcanvas.errors import MALFORMED
from vrcanvas.formats.gltf.asset import Asset, GltfError
from vrcanvas.kernels import Array

LARGEST_SIDE = 2048  # pixels
_KINDS = ("PNG", "JPEG", "WEBP", "AVIF")
_UNREADABLE = (GltfError, OSError, SyntaxError, Image.DecompressionBombError, *MALFORMED)


@dataclass(frozen=True, eq=False)
class Bitmap:
    """A decoded image."""

    size: tuple[int, int]
    bgra: bytes  # top row first, in the order of channels that Panda3D takes with no conversion
    opacity: tuple[float, float]  # its least and its greatest

    @property
    def pixels(self) -> Array:
        """(height, width, 4): blue, green, red and opacity."""
        return np.frombuffer(self.bgra, np.uint8).reshape(*self.size[::-1], 4)


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    share = min(side / max(size), 1)
    return max(round(size[0] * share), 1), max(round(size[1] * share), 1)


def _bitmap(picture: Image.Image, side: int) -> Bitmap:
    size = _fitted(picture.size, side)
    picture.draft(None, size)
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    picture = picture.convert("RGBA")
    if picture.size != size:
        # Band by band, since Pillow would otherwise lose the colour wherever the opacity is 0.
        bands = [band.resize(size, Image.Resampling.BOX) for band in picture.split()]
        picture = Image.merge("RGBA", bands)
    least, greatest = np.array(picture.getchannel("A").getextrema()) / 255
    return Bitmap(size, picture.tobytes("raw", "BGRA"), (float(least), float(greatest)))


def decoded(asset: Asset, images: Collection[int], most_pixels: int) -> dict[int, Bitmap]:
    """Those of some images that can be read. Their largest side is halved until they fit."""
    opened, bitmaps, side = {}, {}, LARGEST_SIDE
    for image in images:
        try:
            opened[image] = Image.open(io.BytesIO(asset.image(image)), formats=_KINDS)
        except _UNREADABLE:
            continue  # the file's reader has given the warning
    sizes = [picture.size for picture in opened.values()]
    while side > 1 and sum(np.prod(_fitted(size, side)) for size in sizes) > most_pixels:
        side //= 2
    while opened:
        image, picture = opened.popitem()  # so that only one is ever in memory at its full size
        try:
            bitmaps[image] = _bitmap(picture, side)
        except _UNREADABLE:
            continue
    return bitmaps
