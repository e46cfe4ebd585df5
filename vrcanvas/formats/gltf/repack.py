"""Copy a character, without its animations, into a GLB, mending what validators object to."""

import copy
import io
from typing import Any

import numpy as np
from PIL import Image

from vrcanvas.formats.gltf.asset import Asset, GltfError, Json
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

_NUMBERED = ("nodes", "meshes", "skins", "materials", "textures", "images", "samplers", "cameras")
_KEPT = ("KHR_materials_", "KHR_texture_transform", "VRM", "KHR_lights_punctual")
_SIZES = {"POSITION": (3,), "NORMAL": (3,), "TANGENT": (3, 4), "TEXCOORD": (2,), "COLOR": (3, 4)}
_SIZES |= {"JOINTS": (4,), "WEIGHTS": (4,)}


def _directions(values: Array) -> Array:
    return np.where(np.abs(values).sum(axis=1, keepdims=True) > 1e-6, unit(values), (0, 1, 0))


def _influences(attributes: dict[str, Array]) -> dict[str, Array]:
    """Weights that add up to one, each joint once, and no joint where there is no weight."""
    sets = [
        n[7:]
        for n in sorted(attributes)
        if n.startswith("JOINTS_") and f"WEIGHTS_{n[7:]}" in attributes
    ]
    if not sets:
        return {}
    joints = np.hstack([attributes[f"JOINTS_{n}"] for n in sets]).astype("<u2")
    weights = np.maximum(np.hstack([attributes[f"WEIGHTS_{n}"] for n in sets]), 0)
    for a, b in zip(*np.triu_indices(joints.shape[1], 1), strict=True):
        twice = joints[:, a] == joints[:, b]
        weights[:, a] += weights[:, b] * twice
        weights[:, b] *= ~twice
    weights[:, 0] += weights.sum(axis=1) == 0
    weights /= weights.sum(axis=1, keepdims=True)
    joints *= weights > 0
    tables = {"JOINTS": joints, "WEIGHTS": weights}
    return {
        f"{kind}_{i}": table[:, 4 * i : 4 * i + 4]
        for kind, table in tables.items()
        for i in range(len(sets))
    }


class _Copier:
    def __init__(self, asset: Asset, builder: Builder) -> None:
        self._asset, self._builder = asset, builder
        self.first = {kind: builder.count(kind) for kind in _NUMBERED}
        self.warnings: list[str] = []
        self.json: Json = copy.deepcopy({k: v for k, v in asset.json.items() if k in _NUMBERED})

    def number(self, kind: str, index: Any) -> int:
        self._asset.item(kind, index)
        return self.first[kind] + index

    def renumber(self, item: Json, **kinds: str) -> None:
        for field, kind in kinds.items():
            if isinstance(item.get(field), list):
                item[field] = [self.number(kind, index) for index in item[field]]
            elif field in item:
                item[field] = self.number(kind, item[field])

    def image(self, index: int) -> Json:
        try:
            data = self._asset.image(index)
            with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as picture:
                kind = "png" if picture.format == "PNG" else "jpeg"
        except (OSError, Image.DecompressionBombError) as error:
            missing = isinstance(error, FileNotFoundError)
            problem = str(error) if missing else f"texture image {index} is not a PNG or a JPEG"
            self.warnings.append(f"{problem}; plain white stands in for it")
            stream, kind = io.BytesIO(), "png"
            Image.new("RGB", (1, 1), "white").save(stream, kind)
            data = stream.getvalue()
        name = {
            key: value for key, value in self._asset.item("images", index).items() if key == "name"
        }
        return name | {"bufferView": self._builder.view(data), "mimeType": f"image/{kind}"}

    def textures_in(self, item: Any) -> None:
        for key, value in item.items() if isinstance(item, dict) else ():
            if key.endswith("Texture") and isinstance(value, dict):
                self.renumber(value, index="textures")
            elif key != "extras":
                self.textures_in(value)

    def _attributes(self, accessors: Json, count: int) -> dict[str, Array]:
        found = {}
        for name, index in accessors.items():
            if sizes := _SIZES.get(name.split("_")[0]):
                found[name] = values = self._asset.numbers(index)
                if len(values) != count or values.shape[1] not in sizes:
                    raise GltfError(f"accessor {index} is the wrong size for its mesh's {name}")
        return found

    def _store(self, attributes: dict[str, Array]) -> Json:
        add = self._builder.accessor
        return {
            name: add(values, VERTICES, name == "POSITION") for name, values in attributes.items()
        }

    def primitive(self, primitive: Json, joints: int) -> None:
        count = len(self._asset.raw(primitive["attributes"]["POSITION"]))
        attributes = self._attributes(primitive["attributes"], count)
        skinning = _influences(attributes)
        attributes = {
            n: v for n, v in attributes.items() if not n.startswith(("JOINTS", "WEIGHTS"))
        }
        if joints and any(v.max() >= joints for n, v in skinning.items() if n.startswith("JOINTS")):
            raise GltfError("a vertex is bound to a joint that is out of range of its skin")
        if joints and not skinning:
            skinning = _influences(
                {name: np.zeros((count, 4)) for name in ("JOINTS_0", "WEIGHTS_0")}
            )
        for name, values in attributes.items():
            if name in ("NORMAL", "TANGENT"):
                values[:, :3], values[:, 3:] = (
                    _directions(values[:, :3]),
                    np.where(values[:, 3:] < 0, -1, 1),
                )
            elif name.startswith("COLOR"):
                np.clip(values, 0, 1, out=values)
        primitive["attributes"] = self._store(attributes | skinning)
        if targets := primitive.pop("targets", None):
            primitive["targets"] = [
                self._store(self._attributes(target, count)) for target in targets
            ]
        if "indices" in primitive:
            indices = self._asset.raw(primitive["indices"]).astype(np.int64)
            if indices.min() < 0 or indices.max() >= count:
                raise GltfError(
                    f"accessor {primitive['indices']} has an index out of range of its vertices"
                )
            kind = "<u2" if count < 65535 else "<u4"
            primitive["indices"] = self._builder.accessor(indices.astype(kind), INDICES)
        primitive.pop("extensions", None)  # of compression, whose plain fallback is what was copied
        self.renumber(primitive, material="materials")

    def skin(self, skin: Json) -> None:
        if "inverseBindMatrices" in skin:
            binds = self._asset.numbers(skin["inverseBindMatrices"])
            if binds.shape[1] != 16 or len(binds) < len(skin["joints"]):
                raise GltfError(f"accessor {skin['inverseBindMatrices']} is too short for its skin")
            binds[:, 3::4] = (0, 0, 0, 1)
            skin["inverseBindMatrices"] = self._builder.accessor(binds[: len(skin["joints"])])
        skin.pop("skeleton", None)  # optional, and often wrong
        self.renumber(skin, joints="nodes")


def _extensions_in(item: Any) -> set[str]:
    """Drop those that may point at what was not copied, and name the rest."""
    if isinstance(item, list):
        return set().union(*(_extensions_in(part) for part in item if isinstance(part, dict)))
    own = {
        name: value for name, value in item.pop("extensions", {}).items() if name.startswith(_KEPT)
    }
    item.update({"extensions": own} if own else {})
    inside = [
        part for key, part in item.items() if isinstance(part, dict | list) and key != "extras"
    ]
    return set(own).union(*map(_extensions_in, inside))


def repack(asset: Asset, tree: Tree, builder: Builder) -> list[str]:
    """Its nodes keep their order, after those that the builder has. Returns warnings."""
    copier, alone = _Copier(asset, builder), not builder.count("nodes")
    json = copier.json
    skinned: dict[int, int] = {}  # the joints of each skinned mesh
    for index, node in enumerate(json["nodes"]):
        if "mesh" in node and "skin" in node:
            joints = len(asset.item("skins", node["skin"])["joints"])
            skinned[node["mesh"]] = min(skinned.get(node["mesh"], joints), joints)
        for field in (
            "matrix",
            "translation",
            "rotation",
            "scale",
            *(() if "mesh" in node else ("skin",)),
        ):
            node.pop(field, None)
        transform = {
            "translation": (tree.translations, 0),
            "rotation": (tree.rotations, (0, 0, 0, 1)),
            "scale": (tree.scales, 1),
        }
        node |= {
            name: v[index].tolist()
            for name, (v, usual) in transform.items()
            if (v[index] != usual).any()
        }
        if not node.get("children", True):
            del node["children"]
        if not alone:
            node.pop("extensions", None)
        copier.renumber(node, children="nodes", mesh="meshes", skin="skins", camera="cameras")
    for index, mesh in enumerate(json.get("meshes", ())):
        for primitive in mesh["primitives"]:
            copier.primitive(primitive, skinned.get(index, 0))
    for skin in json.get("skins", ()):
        copier.skin(skin)
    for material in json.get("materials", ()):
        copier.textures_in(material)
    for texture in json.get("textures", ()):
        copier.renumber(texture, source="images", sampler="samplers")
    json["images"] = [copier.image(index) for index in range(len(asset.all("images")))]
    for kind, items in json.items():
        for item in items:
            builder.add(kind, item)
    builder.roots.extend(
        copier.first["nodes"] + node for node in tree.shown if tree.parents[node] < 0
    )
    if alone:
        builder.json["extensions"] = copy.deepcopy(asset.json.get("extensions", {}))
        builder.json["asset"] |= {
            k: v for k, v in asset.json["asset"].items() if k in ("copyright", "extras")
        }
    if used := _extensions_in(builder.json):
        builder.json["extensionsUsed"] = sorted(used)
    return copier.warnings
