"""A document's records as JSON and raw little-endian arrays. docs/formats.md describes them."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from vrcanvas.controls import mapping, parameters
from vrcanvas.document import (
    gait_records,
    guide_records,
    show_records,
    sketch_records,
    state_records,
    track_records,
)
from vrcanvas.engine.act import prepare
from vrcanvas.engine.body import body_of
from vrcanvas.engine.figure import Figure, Pin, still
from vrcanvas.engine.records import Chunk
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.tracks.track import rig_from
from vrcanvas.formats.conventions import AXES
from vrcanvas.instruments.canvas.curve import Curve, LayerLink
from vrcanvas.instruments.canvas.elements import (
    METHODS,
    Ink,
    Join,
    Note,
    Region,
    Window,
    join_curves,
)
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Authored, Clip
from vrcanvas.motion.layering import PARTS
from vrcanvas.motion.skeleton import FileSpace, Model, MorphChannel, Pose, Skeleton
from vrcanvas.motion.stance import Stance

Arrays = dict[str, Array]
_MODULES = (track_records, guide_records, sketch_records, gait_records, show_records)
_ELSEWHERE = {table: module for module in _MODULES for table in module.TABLES}
_KNOWN = (
    "clips",
    "motions",
    "performers",
    "costumes",
    "props",
    "tracks",
    "reels",
    "rigs",
    "sounds",
    "takes",
    "drafts",
    "chunks",
    "mappings",
    "cues",
    "audio",
    "screens",
    "curves",
    "joins",
    "figures",
    "regions",
    "inks",
    "notes",
    "windows",
    "recipes",
    "rules",
    "steps",
    "graphs",
    "marks",
    "slots",
    "overlays",
    "shapes",
    "designs",
    "pictures",
    "state",
    "parameters",
)
_KINDS = ("<f4", "<f8", "<i4", "|u1")


def encode(table: str, value: Any) -> tuple[str, list[memoryview]]:
    """Its JSON, and the bytes of each array, which are not copied."""
    fields, arrays = _split(table, value)
    layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    data = [
        np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays.values()
    ]
    return json.dumps({"value": fields, "arrays": layout}), data


def model_in(value: Any) -> Model | None:
    """A record names its model, which is stored once for all that share it."""
    clip = getattr(getattr(value, "act", value), "clip", value)
    return clip.skeleton.model if isinstance(clip, Clip) else None


def encode_model(model: Model) -> tuple[str, bytes]:
    names = ("metres_per_unit", "nodes", "rigged", "stage_scale")
    fields = {name: getattr(model, name) for name in names} | {"dials": model.morphs}
    return json.dumps({"value": fields, "arrays": []}), model.glb


def decode_model(key: int | str, text: str, data: bytes) -> Model:
    fields = json.loads(text)["value"]
    morphs = tuple(MorphChannel(*morph) for morph in fields["dials"])
    model = Model(
        data,
        fields["metres_per_unit"],
        tuple(fields["nodes"]),
        morphs,
        bool(fields["rigged"]),
        _number(fields.get("stage_scale", 1), 1e-15, 1e15),
    )
    _require(model.key == key, "its checksum is wrong")
    return model


def decode(table: str, key: int | str, text: str, data: bytes, models: Mapping[str, Model]) -> Any:
    """Raises one of `errors.MALFORMED` if the record is damaged."""
    record, arrays, start = json.loads(text), {}, 0
    for name, kind, shape in record["arrays"]:
        _require(kind in _KINDS and all(size >= 0 for size in shape), "an array has a bad type")
        array = np.frombuffer(data, kind, math.prod(shape), start)
        _require(np.isfinite(array).all(), "an array holds NaN")
        arrays[name], start = array.reshape(shape).copy(), start + array.nbytes
    fields = record["value"]
    if table != "state" and isinstance(fields, dict) and fields.get("model"):
        # A motion outlives a model that has been lost, and plays on the mannequin.
        _require(table != "props" or fields["model"] in models, "its model is missing")
        fields["model"] = models.get(fields["model"])
    return _join(table, key, fields, arrays)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _split(table: str, value: Any) -> tuple[Any, Arrays]:
    def named(record: Any) -> Any:
        return record._asdict() if record else None

    if table in _ELSEWHERE:
        return _ELSEWHERE[table].split(table, value)
    match table:
        case "clips" | "motions":
            return _split_clip(value.clip)
        case "graphs":
            fields, arrays = _split_clip(value.clip)
            return fields | guide_records.split_graph(value), arrays
        case "rigs":
            return _split_clip(value.act.clip)
        case "takes":
            return _split_clip(value)
        case "curves":
            fields = {"clip": value.clip, "start": value.start, "end": value.end}
            fields |= {"chance": value.chance, "layer": named(value.layer)}
            return fields, {"points": value.points}
        case "figures":
            fields, arrays = _split_clip(value.act.clip)
            return fields | {"at": value.at, "pin": named(value.pin)}, arrays
        case "props":
            fields, arrays = _split_clip(value.act.clip)
            return fields | {"mark": named(value.mark)}, arrays
        case "regions":
            fields = {"method": value.method, "power": value.power, "walks": value.walks}
            return fields, {"points": value.points}
        case "inks":
            return {}, {"points": value.points}
        case "performers" | "joins" | "notes" | "windows" | "mappings":
            return named(value), {}
        case "chunks":
            return {"take": value.take}, {"rows": value.rows}
    return value, {}


def _number(value: Any, low: float = -1e12, high: float = 1e12) -> float:
    _require(low <= float(value) <= high, f"{value} is out of range")
    return float(value)


def _line(arrays: Arrays) -> Array:
    points = arrays["points"].astype(float)
    _require(points.shape[1:] == (2,) and np.ptp(points, axis=0).any(), "it has no length")
    return points


def _join(table: str, key: int | str, fields: Any, arrays: Arrays) -> Any:
    _require(table in _KNOWN, "there is no such table")
    named = table in ("parameters", "state", "joins")
    _require(isinstance(key, str if named else int), "it has a bad key")
    if table == "state":
        return state_records.sound(str(key), fields)
    if table in _ELSEWHERE:
        return _ELSEWHERE[table].join(table, fields, arrays)
    match table:
        case "clips" | "motions":
            return prepare(_join_clip(fields, arrays))
        case "graphs":
            return guide_records.join_graph(fields, _join_clip(fields, arrays))
        case "rigs":
            return rig_from(_join_clip(fields, arrays)[:1])
        case "takes":
            return _join_clip(fields, arrays)
        case "curves":
            return _join_curve(fields, _line(arrays))
        case "joins":
            join_curves(str(key))
            seconds = None if fields["seconds"] is None else _number(fields["seconds"], 0, 60)
            return Join(seconds, tuple(_number(share, 0, 1) for share in fields["shape"]))
        case "figures":
            return _join_figure(fields, _join_clip(fields, arrays))
        case "regions":
            _require(fields["method"] in METHODS, "its method is unknown")
            return Region(
                _line(arrays),
                fields["method"],
                _number(fields["power"], 0.1, 100),
                bool(fields.get("walks")),
            )
        case "props":
            return Prop(
                prepare(_join_clip(fields, arrays)), _join("performers", key, fields["mark"], {})
            )
        case "mappings":
            numbers = {name: _number(fields[name]) for name in mapping.Mapping._fields[2:]}
            _require(numbers["curve"] > 0 and numbers["smoothing"] >= 0, "its curve is wrong")
            return mapping.Mapping(str(fields["control"]), str(fields["target"]), **numbers)
        case "costumes":
            return int(fields)
        case "inks":
            return Ink(_line(arrays))
        case "notes":
            return Note(_number(fields["x"]), _number(fields["y"]), str(fields["text"]))
        case "windows":
            x, y, width, height, yaw, pitch, away = (_number(fields[n]) for n in Window._fields[:7])
            _require(min(width, height, away) > 0, "it has no size")
            curve = None if fields["curve"] is None else int(fields["curve"])
            return Window(x, y, width, height, yaw, pitch, away, curve)
        case "performers":
            return Stance(*(_number(fields[name]) for name in Stance._fields))
        case "chunks":
            return Chunk(int(fields["take"]), arrays["rows"])
        case "parameters":
            return parameters.at(str(key)).parse(str(fields))
    return fields


def _join_curve(fields: Any, points: Array) -> Curve:
    fields, layer = {"chance": 1, "layer": None} | fields, None
    if over := fields["layer"]:
        _require(over["part"] in PARTS, "its part of the body is unknown")
        layer = LayerLink(int(over["over"]), _number(over["share"], 0, 1), over["part"])
    nodes = (int(fields["start"]), int(fields["end"]))
    return Curve(int(fields["clip"]), points, *nodes, _number(fields["chance"], 0), layer)


def _join_figure(fields: Any, pose: Clip) -> Figure:
    at, pin = tuple(map(_number, fields["at"])), None
    _require(len(at) in (0, 2, 3) and pose.frames == 1, "it is not one pose in one place")
    if key := fields["pin"]:
        pin = Pin(int(key["curve"]), _number(key["share"], 0, 1), _number(key["falloff"], 0))
    return Figure(still(pose, body_of(pose.skeleton)), at, pin)


def _split_clip(clip: Clip) -> tuple[Any, Arrays]:
    skeleton = clip.skeleton
    fields = {
        "name": clip.name,
        "fps": clip.fps,
        "leads_with_rest": clip.leads_with_rest,
        "loops": clip.loops,
        "placed": clip.placed,
        "joints": skeleton.names,
        "roles": skeleton.roles,
        "model": skeleton.model and skeleton.model.key,
        "space": asdict(skeleton.space),
    }
    arrays = {"root": clip.root, "rotations": clip.rotations, "offsets": clip.offsets}
    arrays |= {"dials": clip.morphs} if skeleton.morphs else {}
    if clip.authored:
        fields["authored"] = clip.authored.details
        arrays["authored"] = np.frombuffer(clip.authored.data, np.uint8)
    if clip.lost:
        fields["lost"] = clip.lost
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
    space = FileSpace(
        float(space["metres_per_unit"]),
        space["up"],
        float(space["lift"]),
        channels,
        str(space.get("file", "")),
    )
    _require(space.up in AXES and space.metres_per_unit > 0, "its units or axes are wrong")
    _require(frames and len(channels) in (0, joints), "its counts are wrong")

    roles, model = (
        tuple((str(role), int(joint)) for role, joint in fields.get("roles", ())),
        fields.get("model"),
    )
    _require(all(0 <= joint < joints for _, joint in roles), "a limb's joint is wrong")
    _require(model is None or len(model.nodes) == joints, "it does not fit its model")
    rest = Pose(
        shaped("rest_root", "f8", 3),
        shaped("rest_rotations", "f4", joints, 4),
        shaped("rest_offsets", "f4", joints, 3),
    )
    bones, tip_offsets = shaped("bones", "f4", joints, 3), shaped("tip_offsets", "f4", tips, 3)
    authored = None
    if model and "authored" in arrays:
        authored = Authored(arrays["authored"].tobytes(), tuple(map(str, fields["authored"])))
    return Clip(
        str(fields["name"]),
        Skeleton(names, parents, bones, tip_parents, tip_offsets, rest, space, roles, model),
        _number(fields["fps"], 1e-4, 1e5),
        shaped("root", "f8", frames, 3),
        shaped("rotations", "f4", frames, joints, 4),
        shaped("offsets", "f4", frames if len(arrays["offsets"]) > 1 else 1, joints, 3),
        shaped("dials", "f4", frames, len(model.morphs)) if model and model.morphs else np.zeros(0),
        bool(fields["leads_with_rest"]),
        loops=bool(fields.get("loops")),
        placed=bool(fields.get("placed")),
        authored=authored,
        lost=tuple(map(str, fields.get("lost", ()))),
    )
