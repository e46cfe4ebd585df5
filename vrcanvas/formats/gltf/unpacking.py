"""Turn a file's Draco and meshopt data into plain buffer views, so that the rest reads as usual."""

import DracoPy
import numpy as np

from vrcanvas.formats.gltf import meshopt, references
from vrcanvas.formats.gltf.asset import COMPONENTS, WIDTHS, Asset, GltfError, Json
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, bounds, bytes_of, padded_rows
from vrcanvas.formats.gltf.limits import MAX_DRACO_COUNT, MAX_UNPACKED
from vrcanvas.kernels import Array

DRACO, MESHOPT = (
    "KHR_draco_mesh_compression",
    ("EXT_meshopt_compression", "KHR_meshopt_compression"),
)
COMPRESSION = (DRACO, *MESHOPT)
_REMEDY = "export it again, with compression off"
_DRACO_HEADER = 11  # bytes: its name, version, kind of geometry, method and flags


def _require_room(size: int) -> None:
    if size > MAX_UNPACKED:
        problem = f"its compressed data comes to over {MAX_UNPACKED // 2**30} GB when unpacked"
        raise GltfError(problem, _REMEDY)


def _packed_views(asset: Asset) -> dict[int, Json]:
    """What meshopt's extension says of each view that has no plain data to fall back on."""
    found = {}
    for index, view in enumerate(asset.all("bufferViews")):
        for name in MESHOPT:
            if fields := references.extension(view, name):
                buffer = asset.item("buffers", view["buffer"])
                is_fallback = references.extension(buffer, name).get("fallback")
                if is_fallback or name in asset.json.get("extensionsRequired", ()):
                    found[index] = fields
    return found


def _unpack_views(asset: Asset) -> None:
    packed = _packed_views(asset)
    for index, fields in packed.items():
        if not all(type(fields[key]) is int and fields[key] > 0 for key in ("count", "byteStride")):
            raise GltfError(f"buffer view {index} has a wrong meshopt count or stride", _REMEDY)
    _require_room(sum(fields["count"] * fields["byteStride"] for fields in packed.values()))
    for index, fields in packed.items():
        data = asset.part_of_buffer(fields, f"buffer view {index}")
        layout = (
            fields["count"],
            fields["byteStride"],
            fields["mode"],
            fields.get("filter", "NONE"),
        )
        try:
            plain = meshopt.decoded(data, *layout)
        except ValueError as error:
            problem = f"buffer view {index} cannot be unpacked from meshopt: {error}"
            raise GltfError(problem, _REMEDY) from None
        asset.item("bufferViews", index).update(asset.add_buffer(bytes_of(plain)))


def _stated_counts(data: bytes) -> list[int]:
    """A Draco stream's vertices and faces, for which its decoder makes room before it reads on.

    Empty if they lie behind metadata, or if the stream is older than glTF's extension.
    """
    if data[:8] != b"DRACO\2\2\1" or data[9:_DRACO_HEADER] != bytes(2):
        return []
    counts, shift = [0], 0
    for byte in data[_DRACO_HEADER + data[8] :][:10]:  # the edgebreaker method has one byte more
        counts[-1] |= (byte & 127) << shift
        shift = shift + 7 if byte > 127 else 0
        counts += [] if shift else [0]
    return counts[:2]


class _DracoMeshes:
    """Gives the accessors of Draco primitives their data."""

    def __init__(self, asset: Asset) -> None:
        self._asset, self._size = asset, 0
        self._meshes: dict[int, DracoPy.DracoMesh] = {}  # by buffer view
        self._filled: dict[tuple[int, int, int | None], int] = {}

    def _mesh(self, view: int) -> DracoPy.DracoMesh:
        if view not in self._meshes:
            data = bytes(self._asset.view(view))
            if max(_stated_counts(data), default=0) > MAX_DRACO_COUNT:
                size = f"over {MAX_DRACO_COUNT:,} vertices or faces"
                raise GltfError(f"the Draco mesh in buffer view {view} has {size}", _REMEDY)
            try:
                self._meshes[view] = DracoPy.decode(data)
            except (DracoPy.FileTypeException, ValueError, TypeError, RuntimeError, MemoryError):
                raise GltfError(
                    f"the Draco data in buffer view {view} is damaged", _REMEDY
                ) from None
        return self._meshes[view]

    def _values(self, view: int, unique_id: int | None) -> Array:
        """An attribute (vertices, width), or with None the indices."""
        mesh = self._mesh(view)
        if unique_id is None:
            return np.asarray(mesh.faces, "<u4").reshape(-1, 1)
        if (attribute := mesh.get_attribute_by_unique_id(unique_id)) is None:
            raise GltfError(f"the Draco data in buffer view {view} lacks an attribute", _REMEDY)
        return attribute["data"].reshape(len(attribute["data"]), -1)

    def _accessor(self, index: int, view: int, unique_id: int | None) -> int:
        """The count is the stream's: encoders merge and split vertices after stating theirs."""
        if (index, view, unique_id) in self._filled:
            return self._filled[index, view, unique_id]
        asset, values = self._asset, self._values(view, unique_id)
        accessor, number = dict(asset.item("accessors", index)), index
        if values.shape[1] != WIDTHS[accessor["type"]] or not len(values):
            raise GltfError(f"accessor {index} does not fit its Draco data", _REMEDY)
        kind = np.dtype(COMPONENTS[accessor["componentType"]])
        if unique_id is None:
            if kind.kind != "u" or values.max() >= np.iinfo(kind).max:
                accessor["componentType"], kind = 5125, values.dtype
            rows, fields = values.astype(kind), {"target": INDICES}
        else:
            if values.dtype.kind == "f" and kind.kind != "f" and accessor.get("normalized"):
                values = np.rint(values.clip(-1, 1) * np.iinfo(kind).max)
            rows = padded_rows(values.astype(kind))
            fields = {"target": VERTICES, "byteStride": rows.shape[1]}
        if accessor.keys() & {"min", "max"}:  # those that are stated are from before quantising
            accessor |= bounds(values.astype(kind))
        self._size += rows.nbytes
        _require_room(self._size)
        asset.all("bufferViews").append(fields | asset.add_buffer(bytes_of(rows)))
        if "bufferView" in accessor:  # another primitive has it, with other data
            number = len(asset.all("accessors"))
            asset.all("accessors").append({})
        place = {"bufferView": len(asset.all("bufferViews")) - 1, "byteOffset": 0}
        asset.all("accessors")[number] = accessor | place | {"count": len(values)}
        self._filled[index, view, unique_id] = number
        return number

    def fill(self, primitive: Json) -> None:
        fields, attributes = references.extension(primitive, DRACO), primitive["attributes"]
        view = fields["bufferView"]
        for name, unique_id in fields["attributes"].items():
            if name in attributes:
                attributes[name] = self._accessor(attributes[name], view, int(unique_id))
        if isinstance(self._mesh(view), DracoPy.DracoMesh):  # or else it is a cloud of points
            if "indices" not in primitive:
                primitive["indices"] = len(self._asset.all("accessors"))
                self._asset.all("accessors").append({"componentType": 5125, "type": "SCALAR"})
            primitive["indices"] = self._accessor(primitive["indices"], view, None)
            if "mode" in primitive:
                primitive["mode"] = 4  # a strip comes out as separate triangles


def _needs_draco(asset: Asset, primitive: Json) -> bool:
    """Unless it has plain data too."""
    if not references.extension(primitive, DRACO):
        return False
    used = [*primitive["attributes"].values(), *filter(None, [primitive.get("indices")])]
    return any("bufferView" not in asset.item("accessors", index) for index in used)


def unpack(asset: Asset) -> None:
    """Change an asset so that it neither uses nor requires compression."""
    _unpack_views(asset)
    packed = [part for part in references.primitives(asset.json) if _needs_draco(asset, part)]
    meshes = _DracoMeshes(asset)
    for primitive in packed:
        meshes.fill(primitive)
    for primitive in packed:  # or else a file that keeps its views' numbers would keep their data
        spent = references.extension(primitive, DRACO)["bufferView"]
        asset.all("bufferViews")[spent] = asset.add_buffer(memoryview(bytes(4)))
    for item in (*asset.all("bufferViews"), *references.primitives(asset.json)):
        if isinstance(table := item.get("extensions"), dict) and table.keys() & COMPRESSION:
            item["extensions"] = {name: table[name] for name in table if name not in COMPRESSION}
            if not item["extensions"]:
                del item["extensions"]
    for listing in ("extensionsUsed", "extensionsRequired"):
        if listing in asset.json:
            asset.json[listing] = [name for name in asset.json[listing] if name not in COMPRESSION]
