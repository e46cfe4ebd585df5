"""Pip's one texture: the face and an eye above, and a strip for each paint below."""

import numpy as np
from PIL import Image, ImageColor

from vrcanvas.kernels import Array

SIDE = 512  # pixels
FACE_REACH, EYE_REACH = 0.2, 0.062  # metres from the middle of each picture to its edge
IRIS, PUPIL = 0.0265, 0.0165  # radii
_STRIP_WIDTH, _STRIP_HEIGHT, _MARGIN = 32, 128, 12  # pixels; margins keep mipmaps from bleeding

SKIN, ROSE = "#f2b48c", "#ea8570"
MUSTARD, CREAM, TEAL = "#e6a32e", "#f6e7c8", "#2c8c8a"


def _stripes(ground: str, stripe: str, *spans: tuple[float, float]) -> dict[float, str]:
    stops = {0.0: ground}
    for start, end in spans:
        stops |= {start - 0.004: ground, start: stripe, end: stripe, end + 0.004: ground}
    return stops


# A colour; or colours by the share of the way along a part.
PAINTS: dict[str, str | dict[float, str]] = {
    "skin": SKIN,
    "nose": "#ee9a7c",
    "ear": {0.0: SKIN, 0.62: SKIN, 0.8: "#e8967a", 1.0: "#d97f68"},
    "lip": "#9c4034",
    "mouth": {0.0: "#7c2429", 0.35: "#4a1118", 1.0: "#2a080e"},
    "teeth": "#fffaf0",
    "tongue": "#e2646a",
    "lid": "#b8705a",
    "lash": "#2e140d",
    "brow": "#7c3216",
    "hair": {0.0: "#94360f", 0.45: "#bf4f17", 1.0: "#dc7026"},
    "nape": "#a23d12",
    "cap": _stripes(TEAL, MUSTARD, (0.62, 0.69), (0.77, 0.84)),
    "brim": "#58b3a6",
    "wool": "#e0523a",
    "scarf": "#d2452f",
    "scarf end": _stripes("#d2452f", CREAM, (0.68, 0.74), (0.8, 0.86)),
    "jumper": _stripes(MUSTARD, CREAM, (0.27, 0.33), (0.39, 0.45)),
    "sleeve": MUSTARD,
    "ribbing": "#cc8420",
    "trousers": "#2f6470",
    "turn-up": "#5d9aa0",
    "sock": _stripes(CREAM, "#d2452f", (0.25, 0.4), (0.55, 0.7)),
    "boot": "#8f4524",
    "sole": "#ead6b0",
}


def on_strip(paint: str, shares: Array) -> Array:
    """Texture coordinates (n, 2) for shares of the way along a paint's strip."""
    row, column = divmod(list(PAINTS).index(paint), SIDE // _STRIP_WIDTH)
    if isinstance(PAINTS[paint], str):
        shares = np.full(len(shares), 0.5)
    down = SIDE / 2 + row * _STRIP_HEIGHT + _MARGIN + shares * (_STRIP_HEIGHT - 2 * _MARGIN)
    return np.column_stack([np.full(len(shares), (column + 0.5) * _STRIP_WIDTH), down]) / SIDE


def on_face(spots: Array) -> Array:
    """For spots (n, 2) as seen from the front, from the middle of the skull."""
    return 0.25 + 0.25 * spots * (1, -1) / FACE_REACH


def on_eye(spots: Array) -> Array:
    """For spots (n, 2) as seen from the front, from the pupil."""
    return (0.75, 0.25) + 0.25 * spots * (1, -1) / EYE_REACH


def _rgb(colour: str) -> Array:
    return np.array(ImageColor.getrgb(colour), float)


class _Painting:
    """A square picture whose places are in metres from its middle."""

    def __init__(self, reach: float, ground: str) -> None:
        steps = ((np.arange(SIDE // 2) + 0.5) / (SIDE // 4) - 1) * reach
        self._x, self._z = np.meshgrid(steps, -steps)
        self._pixel = 4 * reach / SIDE
        self.pixels = np.tile(_rgb(ground), (SIDE // 2, SIDE // 2, 1))

    def dab(
        self, colour: str, x: float, z: float, radius: float, blur: float = 0, opacity: float = 1
    ) -> None:
        inside = radius - np.hypot(self._x - x, self._z - z)
        cover = np.clip(0.5 + inside / max(blur, 1.3 * self._pixel), 0, 1)
        cover = opacity * cover**2 * (3 - 2 * cover)
        self.pixels += cover[..., None] * (_rgb(colour) - self.pixels)


def _face() -> Array:
    painting = _Painting(FACE_REACH, SKIN)
    for side in (1, -1):
        painting.dab(ROSE, side * 0.103, -0.062, 0.026, blur=0.045, opacity=0.75)
        for x, z in ((0.088, -0.058), (0.104, -0.055), (0.098, -0.068), (0.115, -0.064)):
            painting.dab("#b9623c", side * x, z, 0.0021, opacity=0.75)
    return painting.pixels


def _eye() -> Array:
    painting = _Painting(EYE_REACH, "#fffcf5")
    painting.dab("#14302b", 0, 0, IRIS)
    painting.dab("#276a56", 0, 0, IRIS - 0.002)
    painting.dab("#6fc08a", 0, -0.0105, 0.0115, blur=0.011)
    painting.dab("#100c0c", 0, 0, PUPIL)
    painting.dab("#ffffff", -0.0095, 0.0105, 0.0062)  # on the side of the stage's key light
    painting.dab("#ffffff", 0.0095, -0.009, 0.0024, opacity=0.8)
    return painting.pixels


def texture() -> Image.Image:
    pixels = np.tile(_rgb(SKIN), (SIDE, SIDE, 1))
    pixels[: SIDE // 2] = np.hstack([_face(), _eye()])
    shares = (np.arange(_STRIP_HEIGHT) + 0.5 - _MARGIN) / (_STRIP_HEIGHT - 2 * _MARGIN)
    for number, paint in enumerate(PAINTS.values()):
        stops = {0.0: paint} if isinstance(paint, str) else paint
        channels = np.array([_rgb(colour) for colour in stops.values()]).T
        strip = np.column_stack([np.interp(shares, list(stops), values) for values in channels])
        row, column = divmod(number, SIDE // _STRIP_WIDTH)
        top, left = SIDE // 2 + row * _STRIP_HEIGHT, column * _STRIP_WIDTH
        pixels[top : top + _STRIP_HEIGHT, left : left + _STRIP_WIDTH] = strip[:, None]
    return Image.fromarray(pixels.round().astype(np.uint8))
