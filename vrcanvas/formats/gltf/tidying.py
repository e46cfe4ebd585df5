"""Put right what exporters get wrong in a file's JSON, before any of it is read."""

import math
from typing import Any

from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.asset import Asset, Json

_LOOKS = ("materials", "textures", "images", "samplers")
_OPTIONAL = ("mesh", "skin", "camera", "indices", "material", "inverseBindMatrices")
_COLOURS = {"baseColorFactor": 4, "diffuseFactor": 4, "emissiveFactor": 3, "specularFactor": 3}
_NUMBERS = ("metallicFactor", "roughnessFactor", "glossinessFactor", "alphaCutoff")
_GLOSSY = "KHR_materials_pbrSpecularGlossiness"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e30 and math.isfinite(value)


def _are_numbers(value: Any, count: int) -> bool:
    return isinstance(value, list) and len(value) == count and all(map(_is_number, value))


def _is_in(document: Json, kind: str, index: Any) -> bool:
    return type(index) is int and 0 <= index < len(document.get(kind, ()))


def _drop_nothings(document: Json) -> None:
    """Early VRM exporters write −1 for what is not there, and some list a child twice."""
    primitives = list(references.primitives(document))
    for item in (*document.get("nodes", ()), *document.get("skins", ()), *primitives):
        for key in _OPTIONAL:
            if item.get(key, 0) in (-1, None):
                del item[key]
    for node in document.get("nodes", ()):
        if "children" in node:
            node["children"] = list(dict.fromkeys(node["children"] or ()))
    for primitive in primitives:
        for attributes in (primitive["attributes"], *(primitive.get("targets") or ())):
            for name in [name for name, index in attributes.items() if index == -1]:
                del attributes[name]


class _Looks:
    """Takes out of materials, textures and samplers whatever cannot be used."""

    def __init__(self, document: Json) -> None:
        self._document = document
        self.damaged: list[str] = []  # such as "material 3"

    def _keep_if(self, is_sound: bool, holder: Json, key: str, owner: str) -> None:
        if key in holder and not is_sound:
            means_none = holder[key] in (-1, None, {}, {"index": -1})
            self.damaged += [] if means_none else [owner]
            del holder[key]

    def _keep_object(self, holder: Json, key: str, owner: str) -> Json:
        self._keep_if(isinstance(holder.get(key), dict), holder, key, owner)
        return holder.get(key, {})

    def _keep_reference(self, holder: Json, key: str, kind: str, owner: str) -> None:
        self._keep_if(_is_in(self._document, kind, holder.get(key)), holder, key, owner)

    def _extensions(self, item: Json, owner: str) -> Json:
        table = self._keep_object(item, "extensions", owner)
        for name in list(table):
            self._keep_object(table, name, owner)
        return table

    def _texture_use(self, holder: Json, slot: str, owner: str) -> None:
        use = holder[slot]
        is_there = isinstance(use, dict) and _is_in(self._document, "textures", use.get("index"))
        self._keep_if(is_there, holder, slot, owner)
        if is_there:
            move = self._extensions(use, owner).get("KHR_texture_transform", {})
            for part, key in ((use, "scale"), (use, "strength"), (move, "rotation")):
                self._keep_if(_is_number(part.get(key)), part, key, owner)
            for part in (use, move):
                self._keep_if(type(part.get("texCoord")) is int, part, "texCoord", owner)
            for key in ("offset", "scale"):
                self._keep_if(_are_numbers(move.get(key), 2), move, key, owner)

    def _material(self, material: Json, owner: str) -> None:
        extensions = self._extensions(material, owner)
        own = [material, self._keep_object(material, "pbrMetallicRoughness", owner)]
        for part in (*own, extensions.get(_GLOSSY, {})):
            for key, count in _COLOURS.items():
                self._keep_if(_are_numbers(part.get(key), count), part, key, owner)
            for key in _NUMBERS:
                self._keep_if(_is_number(part.get(key)), part, key, owner)
        is_a_mode = material.get("alphaMode") in ("OPAQUE", "MASK", "BLEND")
        self._keep_if(is_a_mode, material, "alphaMode", owner)
        known = [part for name, part in extensions.items() if name.startswith(references.PORTABLE)]
        for part in (*own, *known):
            for slot in [key for key in part if key.endswith("Texture")]:
                self._texture_use(part, slot, owner)

    def _variants(self, primitive: Json, owner: str) -> None:
        if variants := references.extension(primitive, references.VARIANTS):
            mappings = variants.get("mappings", ())
            sound = [m for m in mappings if _is_in(self._document, "materials", m.get("material"))]
            self.damaged += [owner] * (len(sound) < len(mappings))
            variants["mappings"] = sound
            if not sound:
                del primitive["extensions"][references.VARIANTS]

    def tidy(self) -> None:
        document = self._document
        for kind in _LOOKS:
            self._keep_if(isinstance(document.get(kind), list), document, kind, f"its {kind}")
            for index, item in enumerate(document.get(kind, ())):
                if not isinstance(item, dict):
                    document[kind][index] = {}
                    self.damaged.append(f"{kind[:-1]} {index}")
        for index, material in enumerate(document.get("materials", ())):
            self._material(material, f"material {index}")
        for index, texture in enumerate(document.get("textures", ())):
            owner = f"texture {index}"
            self._keep_reference(texture, "sampler", "samplers", owner)
            self._keep_reference(texture, "source", "images", owner)
            extensions = self._extensions(texture, owner)
            for name in [name for name in extensions if "source" in extensions[name]]:
                is_there = _is_in(document, "images", extensions[name]["source"])
                self._keep_if(
                    is_there or not name.startswith(references.PORTABLE), extensions, name, owner
                )
        for index, image in enumerate(document.get("images", ())):
            self._keep_reference(image, "bufferView", "bufferViews", f"image {index}")
        for index, mesh in enumerate(document.get("meshes", ())):
            for primitive in mesh["primitives"]:
                self._keep_reference(primitive, "material", "materials", f"mesh {index}")
                self._variants(primitive, f"mesh {index}")


def tidy(asset: Asset) -> list[str]:
    """Changes the asset, and returns warnings."""
    _drop_nothings(asset.json)
    looks = _Looks(asset.json)
    looks.tidy()
    if not (damaged := list(dict.fromkeys(looks.damaged))):
        return []
    named = ", ".join(damaged[:4]) + (f" and {len(damaged) - 4} more" if len(damaged) > 4 else "")
    return [f"settings of the look that make no sense are left out, in {named}"]
