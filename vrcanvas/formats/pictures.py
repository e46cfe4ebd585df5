"""Pictures that users bring."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vrcanvas.errors import UserError, reason
from vrcanvas.kernels import Array

EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff")


@dataclass(frozen=True, eq=False)
class Picture:
    """The RGB pixels of an image that the user imported."""

    pixels: Array  # (height, width, 3) uint8, from the top


def read(path: Path, longest: int = 1280) -> Picture:
    """The right way up, on white where it is see-through, and no more than `longest` pixels."""
    try:
        with warnings.catch_warnings(action="error"), Image.open(path) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):  # 16 bits of grey
                image = Image.fromarray((np.array(image) >> 8).astype(np.uint8))
            image = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Warning, Image.DecompressionBombError) as error:
        why = "it is not a picture" if isinstance(error, UnidentifiedImageError) else reason(error)
        raise UserError(f"{path}: cannot read it ({why}); save it again as PNG or JPEG") from error
    image.thumbnail((longest, longest))
    paper = Image.new("RGBA", image.size, "white")
    return Picture(np.array(Image.alpha_composite(paper, image).convert("RGB")))
