"""Copy all of a file but its animations into one GLB, changing only what breaks glTF's rules."""

import copy
from typing import Any

import numpy as np

from vrcanvas.formats.gltf import mending, references
from vrcanvas.formats.gltf.asset import Asset, GltfError, Json
from vrcanvas.formats.gltf.builder import (
    INDICES,
    VERTICES,
    Builder,
    bounds,
    bytes_of,
    digest,
    padded_rows,
)
from vrcanvas.formats.gltf.images import Images
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.kernels import Array

_REBUILT = ("animations", "accessors", "bufferViews", "buffers")
# Prefixes of the extensions that are known to refer to no accessor or buffer view.
_WITHOUT_DATA = (*references.PORTABLE, references.POINTER, "VRM", "KHR_xmp")
_SIZES = {"POSITION": (3,), "NORMAL": (3,), "TANGENT": (3, 4), "TEXCOORD": (2,), "COLOR": (3, 4)}
_SIZES |= {"JOINTS": (4,), "WEIGHTS": (4,)}


def _has_unknown_references(asset: Asset) -> bool:
    """Whether something that is not understood may refer to its accessors or views by number.

    That is so of any unknown extension, and of extras if there is data that nothing else uses.
    """
    model = {name: table for name, table in asset.json.items() if name not in _REBUILT}
    used = {*asset.json.get("extensionsUsed", ()), *references.extensions_in(model)}
    if not all(name.startswith(_WITHOUT_DATA) for name in used):
        return True
    if any("extras" in item for item in (*asset.all("accessors"), *asset.all("bufferViews"))):
        return True
    if not any("extras" in part for part in references.objects(model)):
        return False
    known = {(kind, holder[key]) for holder, key, kind in references.numbered(asset.json)}
    for animation in asset.all("animations"):
        for sampler in animation["samplers"]:
            known |= {("accessors", sampler["input"]), ("accessors", sampler["output"])}
    tables = ("accessors", "bufferViews")
    return any((kind, n) not in known for kind in tables for n in range(len(asset.all(kind))))


class _Copier:
    def __init__(self, asset: Asset) -> None:
        self._asset, self.builder = asset, Builder()
        self.json = copy.deepcopy({k: v for k, v in asset.json.items() if k not in _REBUILT})
        self.builder.json = self.json
        self._copies: dict[tuple[int, str], int] = {}  # by accessor and what it is used as
        self._views: dict[tuple[Any, ...], int] = {}
        self._skinnings: dict[tuple[int, ...], Json] = {}
        self._keeps_numbers = _has_unknown_references(asset)
        if self._keeps_numbers:
            self.builder.copy_views(asset)
            self.json["accessors"] = copy.deepcopy(asset.all("accessors"))
            for index in range(len(asset.all("accessors"))):
                asset.stored(index)  # so that a fault is named now, and not on export

    def _view(self, values: Array, target: int | None) -> int:
        """Accessors that have the same data share a view, as they may have in the file."""
        fields = {"target": target} if target else {}
        rows = np.ascontiguousarray(values).view(np.uint8)
        if target == VERTICES:
            rows = padded_rows(values)
            fields["byteStride"] = rows.shape[1]
        key = (digest(rows), target)
        if key not in self._views:
            self._views[key] = self.builder.view(bytes_of(rows), fields)
        return self._views[key]

    def _copy(self, index: int, target: int | None, bounded: bool = False) -> int:
        """An accessor in the type that it has, and sparse if it is."""
        asset, number = self._asset, index
        if not self._keeps_numbers:
            accessor = copy.deepcopy(asset.item("accessors", index))
            accessor.pop("byteOffset", None)
            if "bufferView" in accessor:
                accessor["bufferView"] = self._view(asset.stored(index), target)
            if "sparse" in accessor:
                rows, values = asset.replacements(index)
                for part, block in (("indices", rows[:, None]), ("values", values)):
                    accessor["sparse"][part].pop("byteOffset", None)
                    accessor["sparse"][part]["bufferView"] = self._view(block, None)
            number = self.builder.add("accessors", accessor)
        accessor = self.json["accessors"][number]
        if bounded or accessor.keys() & {"min", "max"}:
            accessor |= bounds(asset.raw(index))
        return number

    def _attribute(self, name: str, index: int, count: int, is_change: bool) -> int:
        """A morph target's attributes are changes, so its normals may have any length."""
        sizes = _SIZES.get(name.split("_")[0])
        length, width = self._asset.shape(index)
        if length != count or (sizes and width not in sizes):
            raise GltfError(f"accessor {index} is the wrong size for its mesh's {name}")
        use = (index, f"{name} change" if is_change else name)
        if use not in self._copies:
            mended = None
            if sizes and not is_change:
                mended = mending.attribute(name, self._asset.numbers(index))
            if mended is None:
                self._copies[use] = self._copy(index, VERTICES, name == "POSITION")
            else:
                self._copies[use] = self.builder.accessor(mended, VERTICES)
        return self._copies[use]

    def _skinning(self, attributes: Json, count: int, joint_count: int) -> Json:
        """Its JOINTS_n and WEIGHTS_n. A vertex that has none follows the skin's first joint."""
        sets = [
            number
            for number in range(len(attributes))
            if attributes.keys() >= {f"JOINTS_{number}", f"WEIGHTS_{number}"}
        ]
        names = {kind: [f"{kind}_{number}" for number in sets] for kind in ("JOINTS", "WEIGHTS")}
        accessors = {name: attributes[name] for name in names["JOINTS"] + names["WEIGHTS"]}
        key = (count, joint_count, *accessors.values())
        if key in self._skinnings:
            return self._skinnings[key]
        for name, index in accessors.items():
            if self._asset.shape(index) != (count, 4):
                raise GltfError(f"accessor {index} is the wrong size for its mesh's {name}")
        joints, weights = (
            np.hstack([self._asset.numbers(accessors[n]) for n in kind] or [np.zeros((count, 4))])
            for kind in names.values()
        )
        strays = (joints < 0) | (joints >= joint_count)
        if (strays & (weights > 0)).any():
            raise GltfError("a vertex is bound to a joint that is out of range of its skin")
        mended = mending.influences(joints, weights)
        are_whole = all(self._asset.raw(accessors[n]).dtype.char in "BH" for n in names["JOINTS"])
        if mended is None and (strays.any() or not are_whole or sets != list(range(len(sets)))):
            mended = np.where(strays, 0, joints).astype("<u2"), weights
        if mended is None:
            found = {name: self._copy(index, VERTICES) for name, index in accessors.items()}
        else:
            found = {
                f"{kind}_{number}": self.builder.accessor(four, VERTICES)
                for kind, table in zip(names, mended, strict=True)
                for number, four in enumerate(np.hsplit(table, table.shape[1] // 4))
            }
        self._skinnings[key] = found
        return found

    def _indices(self, index: int, count: int) -> int:
        indices = self._asset.raw(index)
        if indices.min() < 0 or indices.max() >= count:
            raise GltfError(f"accessor {index} has an index out of range of its vertices")
        if (index, "indices") not in self._copies:
            # The largest number of a type would restart a strip, so it may not be an index.
            if indices.dtype.kind == "u" and indices.max() < np.iinfo(indices.dtype).max:
                self._copies[index, "indices"] = self._copy(index, INDICES)
            else:
                wide = indices.astype("<u4")
                self._copies[index, "indices"] = self.builder.accessor(wide, INDICES)
        return self._copies[index, "indices"]

    def primitive(self, primitive: Json, joint_count: int) -> None:
        """`joint_count` is that of its skin, or 0."""
        attributes = primitive["attributes"]
        count = self._asset.shape(attributes["POSITION"])[0]
        primitive["attributes"] = {
            name: self._attribute(name, index, count, is_change=False)
            for name, index in attributes.items()
            if not (joint_count and name.startswith(("JOINTS", "WEIGHTS")))
        }
        if joint_count:
            primitive["attributes"] |= self._skinning(attributes, count, joint_count)
        if not primitive.get("targets", True):
            del primitive["targets"]
        for target in primitive.get("targets", ()):
            for name, index in target.items():
                target[name] = self._attribute(name, index, count, is_change=True)
        if "indices" in primitive:
            primitive["indices"] = self._indices(primitive["indices"], count)

    def skin(self, skin: Json, tree: Tree) -> None:
        if "inverseBindMatrices" in skin:
            index = skin["inverseBindMatrices"]
            binds = self._asset.numbers(index)
            if binds.shape[1] != 16 or len(binds) < len(skin["joints"]):
                raise GltfError(f"accessor {index} is too short for its skin")
            if (binds[:, 3::4] == (0, 0, 0, 1)).all() and len(binds) == len(skin["joints"]):
                skin["inverseBindMatrices"] = self._copy(index, None)
            else:
                binds[:, 3::4] = (0, 0, 0, 1)
                skin["inverseBindMatrices"] = self.builder.accessor(binds[: len(skin["joints"])])
        if "skeleton" in skin:
            is_node = skin["skeleton"] in tree.order and isinstance(skin["skeleton"], int)
            if not is_node or not set(skin["joints"]) <= set(tree.below([skin["skeleton"]])):
                del skin["skeleton"]  # optional, and often wrong

    def images(self) -> list[str]:
        """Returns warnings."""
        images = Images(self._asset, self.json)
        for index, image in enumerate(self.json.get("images", ())):
            data, is_new = images.replacement(index, image)
            image.pop("uri", None)
            if is_new or not (self._keeps_numbers and "bufferView" in image):
                image["bufferView"] = self.builder.view(data)
        images.warn_of_unshown()
        return images.warnings


def _mend_nodes(document: Json, tree: Tree) -> None:
    for index, node in enumerate(document["nodes"]):
        if "mesh" not in node:
            node.pop("skin", None)
        if not node.get("children", True):
            del node["children"]
        if "matrix" in node:
            for path in ("translation", "rotation", "scale"):
                node.pop(path, None)
        elif "rotation" in node and not mending.is_unit(np.array([node["rotation"]], float)):
            node["rotation"] = tree.rotations[index].tolist()
    for scene in document.get("scenes", ()):
        tops = [tree.ancestry(node)[-1] for node in scene.pop("nodes", ())]
        if tops:
            scene["nodes"] = list(dict.fromkeys(tops))


def _declare_extensions(document: Json) -> None:
    declared = document.get("extensionsUsed", ())
    needed = {*references.extensions_in(document), *document.get("extensionsRequired", ())}
    document["extensionsUsed"] = list(dict.fromkeys([*declared, *sorted(needed)]))


def repack(asset: Asset, tree: Tree) -> tuple[bytes, list[str]]:
    """The GLB, and warnings. Nodes, meshes, materials and the like keep their numbers."""
    copier = _Copier(asset)
    document = copier.json
    _mend_nodes(document, tree)
    for holder, key, kind in references.numbered(document):
        if kind not in (references.LIGHTS, references.VARIANTS) and key != "skeleton":
            asset.item(kind, holder[key])
    joint_counts: dict[int, int] = {}  # of each skinned mesh
    for node in document["nodes"]:
        if "skin" in node:
            count = len(asset.item("skins", node["skin"])["joints"])
            joint_counts[node["mesh"]] = min(joint_counts.get(node["mesh"], count), count)
    for index, mesh in enumerate(document.get("meshes", ())):
        for primitive in mesh["primitives"]:
            copier.primitive(primitive, joint_counts.get(index, 0))
    for skin in document.get("skins", ()):
        copier.skin(skin, tree)
    warnings = copier.images()
    _declare_extensions(document)
    document["asset"] |= {"version": "2.0", "generator": "vrcanvas"}
    for table in [name for name, items in document.items() if items == [] and name != "extras"]:
        del document[table]  # glTF allows no empty table
    return copier.builder.glb(), warnings
