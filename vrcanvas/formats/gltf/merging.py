"""Put several models into one GLB."""

import copy

from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.references import LIGHTS, PORTABLE, VARIANTS

_TABLES = ("nodes", "meshes", "skins", "materials", "textures", "images", "samplers", "cameras")
_TABLES_OF_EXTENSIONS = {LIGHTS: "lights", VARIANTS: "variants"}
_AN_AVATARS = "an avatar's VRM settings (toon shading, licence, and its lists of bones and springs)"


def merge(asset: Asset, builder: Builder) -> list[str]:
    """Add a model that `repack` made, but not its scenes. Returns what could not be kept, in words.

    The first model keeps its numbers, and so even the extensions that are not understood.
    """
    document, merged, lost = copy.deepcopy(asset.json), builder.json, []
    used = set(document.get("extensionsUsed", ())) - {references.POINTER}
    if len(asset.all("scenes")) > 1:
        lost.append("other scenes")
    if builder.count("nodes"):
        foreign = {name for name in used if not name.startswith(PORTABLE)}
        used -= foreign
        lost += sorted({_AN_AVATARS if name.startswith("VRM") else name for name in foreign})
        for item in references.objects(document):
            if isinstance(table := item.get("extensions"), dict):
                item["extensions"] = {name: table[name] for name in table if name in used}
        if "extras" in document or "extras" in document["asset"]:
            lost.append("a file's extras")
        notices = (merged["asset"].get("copyright"), document["asset"].get("copyright"))
        if notices[1] and str(notices[1]) not in str(notices[0]):
            merged["asset"]["copyright"] = "; ".join(str(notice) for notice in notices if notice)
    else:
        merged |= {key: document[key] for key in ("asset", "extras") if key in document}
        for name, fields in document.get("extensions", {}).items():
            if name not in _TABLES_OF_EXTENSIONS:
                merged.setdefault("extensions", {})[name] = fields

    firsts = {kind: builder.count(kind) for kind in (*_TABLES, "accessors", "bufferViews")}
    for name, table_name in _TABLES_OF_EXTENSIONS.items():
        firsts[name] = len(references.extension(merged, name).get(table_name, ()))
        if items := references.extension(document, name).get(table_name):
            fields = merged.setdefault("extensions", {}).setdefault(name, {})
            fields.setdefault(table_name, []).extend(items)
    for holder, key, kind in references.numbered(document):
        holder[key] += firsts[kind]
    builder.copy_views(asset)
    for kind in (*_TABLES, "accessors"):
        for item in document.get(kind, ()):
            builder.add(kind, item)
    for listing in ("extensionsUsed", "extensionsRequired"):
        if names := {*merged.get(listing, ()), *used.intersection(document.get(listing, ()))}:
            merged[listing] = sorted(names)
    return lost
