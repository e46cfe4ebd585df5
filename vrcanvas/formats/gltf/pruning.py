"""Take meshes out of a GLB, with all that only they used."""

from collections.abc import Collection, Iterator

from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.animations import target_of
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.references import Reference

# Each table comes before those that it refers to.
_TABLES = ("meshes", "materials", "textures", "images", "accessors", "bufferViews")
_BESIDE_VRM = ("meshes", "accessors", "bufferViews")  # VRM has its own references to the others
_PLAIN = (*references.PORTABLE, "KHR_xmp")  # extensions with no references that are not known


def _vrm_lists(document: Json) -> Iterator[tuple[Json, str, str]]:
    """Where VRM lists meshes: a list's holder, its key, and its entries' field for the mesh."""
    old, new = (references.extension(document, name) for name in ("VRM", "VRMC_vrm"))
    yield old.get("firstPerson", {}), "meshAnnotations", "mesh"
    for group in old.get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        yield group, "binds", "mesh"
    yield new.get("firstPerson", {}), "meshAnnotations", "node"
    for kind in ("preset", "custom"):
        for expression in new.get("expressions", {}).get(kind, {}).values():
            yield expression, "morphTargetBinds", "node"


def _references(document: Json) -> Iterator[Reference]:
    yield from references.numbered(document)
    for nodes in (scene.get("nodes", []) for scene in document.get("scenes", ())):
        yield from (Reference(nodes, place, "nodes") for place in range(len(nodes)))
    for animation in document.get("animations", ()):
        for sampler in animation["samplers"]:
            yield from (Reference(sampler, key, "accessors") for key in ("input", "output"))
        targets = (channel["target"] for channel in animation["channels"])
        yield from (Reference(target, "node", "nodes") for target in targets if "node" in target)
    for holder, key, field in _vrm_lists(document):
        if field == "mesh":
            entries = (entry for entry in holder.get(key, ()) if entry.get(field, -1) >= 0)
            yield from (Reference(entry, field, "meshes") for entry in entries)


def _used(document: Json, table: str) -> set[int]:
    return {holder[key] for holder, key, kind in _references(document) if kind == table}


def _keep(holder: Json, key: str, items: list[object]) -> None:
    """glTF allows no empty list."""
    if items:
        holder[key] = items
    else:
        holder.pop(key, None)


def _drop(document: Json, table: str, dropped: Collection[int]) -> list[int]:
    """Items to which nothing refers. Returns the old numbers of those that are left."""
    items = document.get(table, [])
    kept = [number for number in range(len(items)) if number not in dropped]
    new_numbers = {old: new for new, old in enumerate(kept)}
    for holder, key, kind in list(_references(document)):
        if kind == table:
            holder[key] = new_numbers.get(holder[key], -1)
    _keep(document, table, [items[number] for number in kept])
    return kept


def _drop_shape_keys(document: Json, nodes: Collection[int]) -> None:
    gone = {(node, "weights") for node in nodes}
    for animation in document.get("animations", ()):
        channels = [each for each in animation["channels"] if target_of(each) not in gone]
        samplers = sorted({channel["sampler"] for channel in channels})
        animation["samplers"] = [animation["samplers"][number] for number in samplers]
        new_numbers = {old: new for new, old in enumerate(samplers)}
        animation["channels"] = [
            channel | {"sampler": new_numbers[channel["sampler"]]} for channel in channels
        ]
    animations = document.get("animations", ())
    _keep(document, "animations", [each for each in animations if each["channels"]])


def _detach(document: Json, nodes: Collection[int]) -> None:
    """Leave the nodes empty."""
    for node in nodes:
        for field in ("mesh", "skin", "weights"):
            document["nodes"][node].pop(field, None)
    _drop_shape_keys(document, nodes)
    shown = {node["mesh"] for node in document["nodes"] if "mesh" in node}
    for holder, key, field in _vrm_lists(document):
        gone = nodes if field == "node" else set(range(len(document["meshes"]))) - shown
        _keep(holder, key, [entry for entry in holder.get(key, ()) if entry.get(field) not in gone])


def _drop_empty_nodes(document: Json, nodes: Collection[int]) -> None:
    """Unless they are joints, move, or carry something else."""
    needed = {
        node
        for skin in document.get("skins", ())
        for node in (*skin["joints"], skin.get("skeleton"))
    }
    for animation in document.get("animations", ()):
        needed |= {channel["target"].get("node") for channel in animation["channels"]}
    empty = {
        node
        for node in set(nodes) - needed
        if not document["nodes"][node].keys() & {"children", "camera", "extensions"}
    }
    for table, key in (("nodes", "children"), ("scenes", "nodes")):
        for holder in document.get(table, ()):
            _keep(holder, key, [node for node in holder.get(key, ()) if node not in empty])
    _drop(document, "nodes", empty)


def without_meshes(builder: Builder, nodes: Collection[int]) -> Builder:
    """What an unknown extension may refer to by its number stays, though nothing shows it."""
    if not nodes:
        return builder
    asset = Asset(builder.glb())
    pruned = Builder.of(asset)
    document = pruned.json
    foreign = [name for name in document.get("extensionsUsed", ()) if not name.startswith(_PLAIN)]
    used_before = {table: _used(document, table) for table in _TABLES}
    _detach(document, nodes)
    if not all(name.startswith("VRM") for name in foreign):
        return pruned
    if not foreign:
        _drop_empty_nodes(document, nodes)
    for table in _BESIDE_VRM if foreign else _TABLES:
        kept = _drop(document, table, used_before[table] - _used(document, table))

    compact, views = Builder(), document.pop("bufferViews", [])
    compact.json = document
    for number, fields in zip(kept, views, strict=True):  # views are the last of the tables
        compact.view(asset.view(number), fields)
    return compact
