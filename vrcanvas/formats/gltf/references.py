"""Where the parts of a glTF file refer to one another by number, and where it has extensions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from vrcanvas.formats.gltf.asset import Json

LIGHTS, VARIANTS = "KHR_lights_punctual", "KHR_materials_variants"
POINTER = "KHR_animation_pointer"
# Prefixes of the extensions that refer to nothing but what `numbered` finds.
PORTABLE = (
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_mesh_quantization",
    "VRMC_materials_",
    LIGHTS,
)
_FIELDS = {
    "nodes": {"children": "nodes", "mesh": "meshes", "skin": "skins", "camera": "cameras"},
    "skins": {"joints": "nodes", "skeleton": "nodes", "inverseBindMatrices": "accessors"},
    "textures": {"source": "images", "sampler": "samplers"},
    "images": {"bufferView": "bufferViews"},
    "accessors": {"bufferView": "bufferViews"},
}


class Reference(NamedTuple):
    """`holder[key]` is the number of an item in the table `kind`."""

    holder: Any
    key: str | int
    kind: str


def _fields(item: Json, kinds: dict[str, str]) -> Iterator[Reference]:
    for field, kind in kinds.items():
        if isinstance(item.get(field), list):
            yield from (Reference(item[field], place, kind) for place in range(len(item[field])))
        elif field in item:
            yield Reference(item, field, kind)


def _textures(item: Json) -> Iterator[Reference]:
    for key, value in item.items():
        if isinstance(value, dict) and key != "extras":
            if key.endswith("Texture"):
                yield from _fields(value, {"index": "textures"})
            elif key == "extensions":
                yield from _textures({n: v for n, v in value.items() if n.startswith(PORTABLE)})
            else:
                yield from _textures(value)


def primitives(document: Json) -> Iterator[Json]:
    return (primitive for mesh in document.get("meshes", ()) for primitive in mesh["primitives"])


def extension(item: Json, name: str) -> Json:
    """Empty if the item does not have it."""
    return item.get("extensions", {}).get(name, {})


def numbered(document: Json) -> Iterator[Reference]:
    """Those of a model: not of scenes or animations. Two tables are named for their extensions."""
    for table, kinds in _FIELDS.items():
        for item in document.get(table, ()):
            yield from _fields(item, kinds)
    for accessor in document.get("accessors", ()):
        for part in ("indices", "values") if "sparse" in accessor else ():
            yield Reference(accessor["sparse"][part], "bufferView", "bufferViews")
    for node in document.get("nodes", ()):
        yield from _fields(extension(node, LIGHTS), {"light": LIGHTS})
    for primitive in primitives(document):
        yield from _fields(primitive, {"indices": "accessors", "material": "materials"})
        for attributes in (primitive["attributes"], *primitive.get("targets", ())):
            yield from (Reference(attributes, name, "accessors") for name in attributes)
        for mapping in extension(primitive, VARIANTS).get("mappings", ()):
            yield from _fields(mapping, {"material": "materials", "variants": VARIANTS})
    for material in document.get("materials", ()):
        yield from _textures(material)
    for texture in document.get("textures", ()):
        for name, other_source in texture.get("extensions", {}).items():
            if name.startswith(PORTABLE):
                yield from _fields(other_source, {"source": "images"})


def objects(item: Any) -> Iterator[Json]:
    """Every JSON object in an item, itself first. Extras are their owner's, and are not entered."""
    waiting = [item]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict):
            yield part
            waiting += [value for key, value in part.items() if key != "extras"]
        elif isinstance(part, list):
            waiting += [value for value in part if isinstance(value, dict | list)]


def extensions_in(item: Any) -> set[str]:
    tables = (part.get("extensions") for part in objects(item))
    return {name for table in tables if isinstance(table, dict) for name in table}
