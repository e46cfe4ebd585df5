"""A file's pictures, checked as they are copied. None that is missing or damaged refuses a file."""

import io
import warnings
from collections.abc import Iterator

from PIL import Image

from vrcanvas.errors import MALFORMED
from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.asset import Asset, GltfError, Json

# The kinds of picture that each extension's `source` may be and that are shown; "" is glTF's own.
_SHOWN = {"": ("PNG", "JPEG"), "EXT_texture_webp": ("WEBP",), "EXT_texture_avif": ("AVIF",)}
_READABLE = ("PNG", "JPEG", "WEBP", "AVIF", "BMP", "GIF", "TIFF", "DDS", "TGA")
_UNREADABLE = {b"\xabKTX": "image/ktx2", b"DDS ": "image/vnd-ms.dds"}  # by their first bytes
_FAULTS = (OSError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError, *MALFORMED)
# What stands in for a map in these slots, so that the surface looks as it would without one.
_NEUTRAL = {
    "normalTexture": ("a flat surface", (128, 128, 255)),
    "clearcoatNormalTexture": ("a flat surface", (128, 128, 255)),
    "emissiveTexture": ("plain black", (0, 0, 0)),
    "matcapTexture": ("plain black", (0, 0, 0)),
    "metallicRoughnessTexture": ("a matt surface", (255, 255, 0)),
}
_WHITE = ("plain white", (255, 255, 255))


def _sources(texture: Json) -> dict[str, int]:
    """Its images, by the extension that names each."""
    holders = {"": texture} | texture.get("extensions", {})
    return {
        name: holder["source"]
        for name, holder in holders.items()
        if isinstance(holder, dict) and type(holder.get("source")) is int
    }


def _as_png(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.convert("RGBA" if picture.has_transparency_data else "RGB").save(stream, "png")
    return stream.getvalue()


def _opened(data: bytes) -> Image.Image:
    Image.init()
    with warnings.catch_warnings(action="ignore"):  # of its size, or of its metadata
        return Image.open(io.BytesIO(data), formats=[k for k in _READABLE if k in Image.OPEN])


def _kind_of(data: bytes) -> str:
    """Pillow's name for it, once it is known to be whole. Raises one of `_FAULTS` if it is not."""
    with _opened(data) as picture:
        if picture.format == "JPEG":  # it has no checksums, but decodes quickly at an eighth
            picture.draft(None, (1, 1))
            picture.load()
        else:
            picture.verify()
        return "JPEG" if picture.format == "MPO" else str(picture.format)


class Images:
    """Gives the data to store for each image of a document, and changes its textures to suit."""

    def __init__(self, asset: Asset, document: Json) -> None:
        self._asset, self._document = asset, document
        self._textures: list[Json] = document.get("textures", [])
        self._uses: dict[int, list[tuple[int, str]]] = {}  # each image's textures, and extensions
        for number, texture in enumerate(self._textures):
            for extension, image in _sources(texture).items():
                self._uses.setdefault(image, []).append((number, extension))
        self._unshown: set[int] = set()
        self.warnings: list[str] = []

    def _slots(self, index: int) -> Iterator[str]:
        textures = {number for number, _ in self._uses.get(index, ())}
        for holder in references.objects(self._document.get("materials", [])):
            for slot, use in holder.items():
                if slot.endswith("Texture") and isinstance(use, dict):
                    yield from [slot] if use.get("index") in textures else []

    def _replaced(self, index: int, image: Json, png: bytes) -> bytes:
        """A PNG is glTF's own kind, so no extension may name it."""
        for number, extension in self._uses.get(index, ()):
            texture = self._textures[number]
            if extension in _SHOWN.keys() | {"KHR_texture_basisu", "MSFT_texture_dds"} - {""}:
                texture.setdefault("source", index)
                texture.get("extensions", {}).pop(extension, None)
        image["mimeType"] = "image/png"
        return png

    def _stand_in(self, index: int, image: Json, problem: str) -> bytes:
        looks = {_NEUTRAL.get(slot, _WHITE) for slot in self._slots(index)}
        words, colour = looks.pop() if len(looks) == 1 else _WHITE
        self.warnings.append(f"{problem}; {words} stands in for it")
        return self._replaced(index, image, _as_png(Image.new("RGB", (1, 1), colour)))

    def replacement(self, index: int, image: Json) -> tuple[bytes, bool]:
        """Its data, and whether that is other than the file's. It is given its `mimeType`."""
        try:
            data = self._asset.image(index)
        except (FileNotFoundError, GltfError) as error:
            return self._stand_in(index, image, str(error)), True
        except MALFORMED:
            return self._stand_in(index, image, f"texture image {index} has no data"), True
        extensions = {extension for _, extension in self._uses.get(index, ())}
        try:
            kind = _kind_of(data)
            if all(kind in _SHOWN.get(extension, (kind,)) for extension in extensions):
                image["mimeType"] = f"image/{kind.lower()}"
                return data, False
            with _opened(data) as picture:
                return self._replaced(index, image, _as_png(picture)), True
        except _FAULTS:
            mime_type = _UNREADABLE.get(data[:4]) or image.get("mimeType")
            is_for_others = not extensions & {"", "EXT_texture_webp"}
            if data and isinstance(mime_type, str) and is_for_others:
                image["mimeType"] = mime_type
                self._unshown.add(index)
                return data, False
            problem = f"texture image {index} is damaged, or of a kind that cannot be shown"
            return self._stand_in(index, image, problem), True

    def warn_of_unshown(self) -> None:
        """Of textures that have only pictures for other programs; call it last."""
        counts: dict[str, int] = {}
        for sources in map(_sources, self._textures):
            shown = [name for name in sources if name in _SHOWN]
            if sources and all(sources[name] in self._unshown for name in shown):
                name = next(iter(sources))
                counts[name] = counts.get(name, 0) + 1
        for name, count in counts.items():
            kind = f"KTX2 ({name})" if name == "KHR_texture_basisu" else name
            textures = "1 texture needs" if count == 1 else f"{count} textures need"
            self.warnings.append(
                f"{textures} {kind}, which cannot be shown; plain colours stand in, "
                "and GLB exports keep the pictures"
            )
