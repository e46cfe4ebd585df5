"""Small FBX files made from nothing, in both forms, for the tests and the fuzzing."""

import base64
import io
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

TICKS = 46_186_158_000  # in a second
LINEAR = 0x4
_LETTERS = {"int32": b"i", "int64": b"l", "float32": b"f", "float64": b"d"}


class Entry(NamedTuple):
    """An element. An array is its only value."""

    name: str
    values: list[Any]
    children: list["Entry"]


def entry(name: str, *parts: Any) -> Entry:
    """Those of `parts` that are entries are its children, and the others its values."""
    values = [part for part in parts if not isinstance(part, Entry)]
    return Entry(name, values, [part for part in parts if isinstance(part, Entry)])


def properties(table: dict[str, Any]) -> Entry:
    rows = (
        entry("P", name, "", "", "", *np.ravel(value).tolist()) for name, value in table.items()
    )
    return entry("Properties70", *rows)


def _as_text(element: Entry) -> str:
    words = []
    for value in element.values:
        if isinstance(value, np.ndarray):
            numbers = value.view("<i4") if element.name == "KeyAttrDataFloat" else value
            words.append(f"*{value.size} {{\na: {','.join(map(str, numbers.ravel().tolist()))}\n}}")
        elif isinstance(value, bytes):
            words.append(f',\n"{base64.b64encode(value).decode()}"')
        else:
            words.append(f'"{value}"' if isinstance(value, str) else str(value))
    inner = "".join(map(_as_text, element.children))
    return f"{element.name}: {', '.join(words)}" + (f" {{\n{inner}}}\n" if inner else "\n")


def _packed(value: Any) -> bytes:
    if isinstance(value, np.ndarray):
        data = zlib.compress(value.tobytes())
        return _LETTERS[value.dtype.name] + struct.pack("<III", value.size, 1, len(data)) + data
    if isinstance(value, bytes):
        return b"R" + struct.pack("<I", len(value)) + value
    if isinstance(value, str):
        data = "\0\x01".join(value.split("::")[::-1]).encode(errors="replace")
        return b"S" + struct.pack("<I", len(data)) + data
    return (
        b"L" + struct.pack("<q", value)
        if isinstance(value, int)
        else b"D" + struct.pack("<d", value)
    )


def _as_bytes(elements: list[Entry], at: int, header: struct.Struct) -> bytes:
    """`at` is where in the file they begin."""
    data = b""
    for name, values, children in elements:
        body = b"".join(map(_packed, values))
        middle = at + len(data) + header.size + len(name) + len(body)
        inner = _as_bytes(children, middle, header) if children else b""
        data += header.pack(middle + len(inner), len(values), len(body), len(name))
        data += name.encode() + body + inner
    return data + bytes(header.size)


class FbxScene:
    """A file in the making. It is in metres and at 30 fps, unless `settings` say otherwise."""

    def __init__(self, version: int = 7500, **settings: Any) -> None:
        self.version = version
        self._objects, self._connections = entry("Objects"), entry("Connections")
        self.elements = [
            entry("FBXHeaderExtension", entry("FBXVersion", version)),
            entry("GlobalSettings", properties({"UnitScaleFactor": 100, "TimeMode": 6} | settings)),
            self._objects,
            self._connections,
        ]

    def add(
        self, kind: str, name: str, subtype: str, *parts: Entry, to: int = 0, slot: str = ""
    ) -> int:
        """An object's id. It is connected `to` another, or to the scene."""
        number = 1000 + len(self._objects.children)
        self._objects.children.append(entry(kind, number, f"{kind}::{name}", subtype, *parts))
        self.connect(number, to, slot)
        return number

    def connect(self, source: int, target: int, slot: str = "") -> None:
        values = ("OP", source, target, slot) if slot else ("OO", source, target)
        self._connections.children.append(entry("C", *values))

    def node(self, name: str, parent: int = 0, subtype: str = "LimbNode", **stated: Any) -> int:
        """T, R and S stand for its translation, rotation and scaling."""
        names = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}
        table = {names.get(key, key): value for key, value in stated.items()}
        return self.add("Model", name, subtype, properties(table), to=parent)

    def mesh(self, node: int, points: Any, faces: Sequence[Sequence[int]], *layers: Entry) -> int:
        marked = np.array([n for *rest, last in faces for n in (*rest, ~last)], np.int32)
        arrays = entry("Vertices", np.array(points, float)), entry("PolygonVertexIndex", marked)
        return self.add("Geometry", "", "Mesh", *arrays, *layers, to=node)

    def skin(self, mesh: int, bones: dict[int, tuple[dict[int, float], Any]]) -> None:
        """Each bone has its weight on some points, and its world matrix when it was bound."""
        skin = self.add("Deformer", "", "Skin", to=mesh)
        for bone, (weights, bound) in bones.items():
            arrays = (
                entry("Indexes", np.array(list(weights), np.int32)),
                entry("Weights", np.array(list(weights.values()), float)),
                entry("Transform", np.linalg.inv(bound).T),
                entry("TransformLink", np.array(bound, float).T),
            )
            self.connect(bone, self.add("Deformer", "", "Cluster", *arrays, to=skin))

    def texture(self, material: int, slot: str, path: str, content: bytes | None = None) -> None:
        named = entry("RelativeFilename", path)
        texture = self.add("Texture", slot, "", named, to=material, slot=slot)
        if content:
            self.add("Video", slot, "Clip", named, entry("Content", content), to=texture)

    def take(self, name: str, start: float, stop: float) -> int:
        """The id of its one layer."""
        span = properties({"LocalStart": round(start * TICKS), "LocalStop": round(stop * TICKS)})
        return self.add("AnimationLayer", "", "", to=self.add("AnimationStack", name, "", span))

    def keys(
        self,
        layer: int,
        owner: int,
        name: str,
        seconds: Any,
        values: Any,
        flags: int = LINEAR,
        slope: float = 0,
    ) -> None:
        """`values` are (keys, 3), or (keys, 1)."""
        group = self.add("AnimationCurveNode", name, "", to=layer)
        self.connect(group, owner, name)
        columns = np.array(values, np.float32).T
        for slot, column in zip("XYZ" if len(columns) == 3 else [name], columns, strict=True):
            arrays = (
                entry("KeyTime", np.round(np.array(seconds) * TICKS).astype(np.int64)),
                entry("KeyValueFloat", column),
                entry("KeyAttrFlags", np.array([flags], np.int32)),
                entry("KeyAttrDataFloat", np.array([slope, slope, 0, 0], np.float32)),
                entry("KeyAttrRefCount", np.array([len(column)], np.int32)),
            )
            self.add("AnimationCurve", "", "", *arrays, to=group, slot=f"d|{slot}")

    def write(self, path: Path, as_text: bool = False) -> Path:
        start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", self.version)
        header = struct.Struct("<QQQB" if self.version >= 7500 else "<IIIB")
        if as_text:
            path.write_bytes("".join(map(_as_text, self.elements)).encode(errors="replace"))
        else:
            path.write_bytes(start + _as_bytes(self.elements, len(start), header))
        return path


def layer(kind: str, mapping: str, array: str, values: Any) -> Entry:
    """Of a mesh, such as its UV or its Normal."""
    fields = entry("MappingInformationType", mapping), entry(array, np.array(values))
    return entry(f"LayerElement{kind}", 0, *fields)


def picture(pixels: Any, kind: str = "png") -> bytes:
    stream = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(stream, kind)
    return stream.getvalue()


def flag() -> FbxScene:
    """A strip 2 m high on two bones, with a texture and a blend shape, and a take that bends it."""
    scene, points = FbxScene(), [(x, y, 0) for y in (0, 1, 2) for x in (0, 1)]
    pole = scene.node("pole")
    top = scene.node("top", pole, T=(0, 1, 0))
    cloth = scene.node("cloth", subtype="Mesh")
    uvs = layer("UV", "ByVertice", "UV", np.array(points, float)[:, :2] / 2)
    normals = layer("Normal", "AllSame", "Normals", [0.0, 0, 1])
    mesh = scene.mesh(cloth, points, [(0, 1, 3, 2), (2, 3, 5, 4)], uvs, normals)
    raised = np.eye(4)
    raised[1, 3] = 1
    scene.skin(mesh, {pole: (dict.fromkeys(range(4), 1), np.eye(4)), top: ({4: 1, 5: 1}, raised)})
    material = scene.add("Material", "silk", "", properties({"DiffuseColor": (1, 0, 0)}), to=cloth)
    scene.texture(material, "DiffuseColor", "silk.png", picture([[(0, 0, 255)]]))
    deformer = scene.add("Deformer", "shapes", "BlendShape", to=mesh)
    channel = scene.add("Deformer", "shapes.billow", "BlendShapeChannel", to=deformer)
    moves = entry("Indexes", np.array([1], np.int32)), entry("Vertices", np.array([0, 0, 0.5]))
    scene.add("Geometry", "billow", "Shape", *moves, to=channel)
    take = scene.take("wave", 0, 1)
    scene.keys(take, top, "Lcl Rotation", [0, 1], [(0, 0, 0), (90, 0, 0)])
    scene.keys(take, channel, "DeformPercent", [0, 1], [[0], [100]])
    return scene
