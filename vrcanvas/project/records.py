"""A document's records as JSON and raw little-endian arrays. docs/formats.md describes them."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from vrcanvas.controls.parameters import REGISTRY
from vrcanvas.formats.conventions import AXES
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import FileSpace, Pose, Skeleton
from vrcanvas.project.document import Chunk, Document
from vrcanvas.stage.act import prepare
from vrcanvas.stage.cast import Mark

Arrays = dict[str, Array]
_KINDS = ("<f4", "<f8", "<i4")


def encode(table: str, value: Any) -> tuple[str, bytes]:
    fields, arrays = _split(table, value)
    layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    data = b"".join(np.ascontiguousarray(array).reshape(-1).data for array in arrays.values())
    return json.dumps({"value": fields, "arrays": layout}), data


def decode(table: str, key: int | str, text: str, data: bytes) -> Any:
    """Raises ValueError, LookupError or TypeError if the record is damaged."""
    record, arrays, start = json.loads(text), {}, 0
    for name, kind, shape in record["arrays"]:
        _require(kind in _KINDS and all(size >= 0 for size in shape), "an array has a bad type")
        array = np.frombuffer(data, kind, math.prod(shape), start)
        _require(np.isfinite(array).all(), "an array holds NaN")
        arrays[name], start = array.reshape(shape).copy(), start + array.nbytes
    return _join(table, key, record["value"], arrays)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _split(table: str, value: Any) -> tuple[Any, Arrays]:
    match table:
        case "clips":
            return _split_clip(value.clip)
        case "takes":
            return _split_clip(value)
        case "curves":
            fields = {"clip": value.clip, "start": value.start, "end": value.end}
            return fields, {"points": value.points}
        case "performers":
            return value._asdict(), {}
        case "chunks":
            return {"take": value.take}, {"rows": value.rows}
    return value, {}


def _join(table: str, key: int | str, fields: Any, arrays: Arrays) -> Any:
    _require(table in Document.__annotations__, "there is no such table")
    _require(isinstance(key, str if table in ("parameters", "state") else int), "it has a bad key")
    match table:
        case "clips":
            return prepare(_join_clip(fields, arrays))
        case "takes":
            return _join_clip(fields, arrays)
        case "curves":
            points = arrays["points"].astype(float)
            _require(points.shape[1:] == (2,) and np.ptp(points, axis=0).any(), "it has no length")
            return Curve(int(fields["clip"]), points, int(fields["start"]), int(fields["end"]))
        case "performers":
            return Mark(*(float(fields[name]) for name in Mark._fields))
        case "chunks":
            return Chunk(int(fields["take"]), arrays["rows"])
        case "parameters":
            return {known.address: known for known in REGISTRY}[str(key)].parse(str(fields))
    return fields


def _split_clip(clip: Clip) -> tuple[Any, Arrays]:
    skeleton = clip.skeleton
    fields = {
        "name": clip.name,
        "fps": clip.fps,
        "leads_with_rest": clip.leads_with_rest,
        "joints": skeleton.names,
        "space": asdict(skeleton.space),
    }
    arrays = {"root": clip.root, "rotations": clip.rotations, "offsets": clip.offsets}
    arrays |= {"parents": skeleton.parents, "bones": skeleton.offsets}
    arrays |= {"tip_parents": skeleton.tip_parents, "tip_offsets": skeleton.tip_offsets}
    return fields, arrays | {f"rest_{name}": part for name, part in skeleton.rest._asdict().items()}


def _join_clip(fields: Any, arrays: Arrays) -> Clip:
    names = [str(name) for name in fields["joints"]]
    joints, frames, tips = len(names), len(arrays["root"]), len(arrays["tip_parents"])

    # Kernels do not check their indices, so every shape and parent is checked here.
    def shaped(name: str, kind: str, *shape: int) -> Array:
        _require(arrays[name].shape == shape, f"its array '{name}' has the wrong shape")
        return arrays[name].astype(kind, copy=False)

    parents, tip_parents = shaped("parents", "i4", joints), shaped("tip_parents", "i4", tips)
    ordered = parents[0] == -1 and (parents[1:] >= 0).all() and (parents < np.arange(joints)).all()
    _require(ordered and ((tip_parents >= 0) & (tip_parents < joints)).all(), "a parent is wrong")
    space = fields["space"]
    channels = tuple(tuple(names) for names in space["channels"])
    space = FileSpace(float(space["metres_per_unit"]), space["up"], float(space["lift"]), channels)
    _require(space.up in AXES and space.metres_per_unit > 0, "its units or axes are wrong")
    _require(frames and fields["fps"] > 0 and len(channels) in (0, joints), "its counts are wrong")

    rest = Pose(
        shaped("rest_root", "f8", 3),
        shaped("rest_rotations", "f4", joints, 4),
        shaped("rest_offsets", "f4", joints, 3),
    )
    bones, tip_offsets = shaped("bones", "f4", joints, 3), shaped("tip_offsets", "f4", tips, 3)
    return Clip(
        str(fields["name"]),
        Skeleton(names, parents, bones, tip_parents, tip_offsets, rest, space),
        float(fields["fps"]),
        shaped("root", "f8", frames, 3),
        shaped("rotations", "f4", frames, joints, 4),
        shaped("offsets", "f4", frames if len(arrays["offsets"]) > 1 else 1, joints, 3),
        bool(fields["leads_with_rest"]),
    )
