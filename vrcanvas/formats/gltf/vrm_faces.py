"""What a VRM file declares of its expressions and its gaze, in one form for both versions.

A damaged entry costs only itself.
"""

import contextlib
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from vrcanvas.errors import MALFORMED
from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.curves import CUBIC, KeyCurve
from vrcanvas.formats.gltf.mtoon0 import GAMMA
from vrcanvas.kernels import Array
from vrcanvas.motion.face import BLEND, BLOCK, CURVE_POINTS
from vrcanvas.motion.morph_matching import preset_of

UV = "uv"  # the property of a texture transform bind
COLOURS = ("color", "emissionColor", "shadeColor", "matcapColor", "rimColor", "outlineColor")
_VRM_0_PROPERTIES = {f"_{name[0].upper()}{name[1:]}": name for name in COLOURS}
_VRM_0_PROPERTIES |= dict.fromkeys(("_MainTex_ST", "_MainTex_ST_S", "_MainTex_ST_T"), UV)
_RANGE_MAPS = ("HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp")
_SHORTEST_REACH = 0.01  # degrees; a range map of none has its whole output at once

Read = TypeVar("Read")
Four = tuple[float, ...]


class VrmExpression(NamedTuple):
    """One of an avatar's expressions. A preset has VRM 1's name."""

    name: str
    shapes: list[tuple[int, int, float]]  # a node, its mesh's morph target, and the weight
    materials: list[tuple[int, str, Four]]  # a material, its property, and the target value
    is_binary: bool = False
    overrides: tuple[int, ...] = (0, 0, 0)  # of blinks, looks and mouth shapes

    @property
    def does_something(self) -> bool:
        return bool(self.shapes or self.materials or any(self.overrides))


class VrmGaze(NamedTuple):
    """How an avatar shows where it looks. The rest is as `FaceRig` has it."""

    turns_eyes: bool  # or else it plays expressions
    reaches: Array
    curves: Array


def is_avatar(asset: Asset) -> bool:
    return any(references.extension(asset.json, name) for name in ("VRM", "VRMC_vrm"))


def _each(items: Any, read: Callable[[Any], Iterable[Read]]) -> list[Read]:
    found: list[Read] = []
    for item in items if isinstance(items, list) else ():
        with contextlib.suppress(*MALFORMED):
            found += list(read(item))
    return found


def _table(holder: Json, *keys: str) -> Json:
    """Empty unless there is an object at the end of these keys."""
    for key in keys:
        holder = holder[key] if isinstance(holder.get(key), dict) else {}
    return holder


def _number(value: Any) -> float:
    if not abs(number := float(value)) < 1e6:
        raise ValueError("a number is out of range")
    return number


def _four(values: Any) -> Four:
    red, green, blue, alpha = map(_number, values)
    return red, green, blue, alpha


def _linear(colour: Four) -> Four:
    """VRM 0 has Unity's colours, which are sRGB."""
    return (*(max(part, 0.0) ** GAMMA for part in colour[:3]), colour[3])


def _vrm_0_expression(asset: Asset, group: Json) -> Iterable[VrmExpression]:
    def shapes(bind: Json) -> Iterable[tuple[int, int, float]]:
        for number, node in enumerate(asset.all("nodes")):
            if node.get("mesh", -1) == bind["mesh"]:
                yield number, int(bind["index"]), _number(bind.get("weight", 100)) / 100

    def materials(bind: Json) -> Iterable[tuple[int, str, Four]]:
        name, target = _VRM_0_PROPERTIES[bind["propertyName"]], _four(bind["targetValue"])
        moved = (*target[:3], 1 - target[3] - target[1])  # Unity's v runs upwards
        target = moved if name == UV else _linear(target)
        for number, material in enumerate(asset.all("materials")):
            if material.get("name") == bind["materialName"]:
                yield number, name, target

    yield VrmExpression(
        preset_of(str(group.get("presetName"))) or str(group["name"]),
        _each(group.get("binds"), shapes),
        _each(group.get("materialValues"), materials),
        bool(group.get("isBinary")),
    )


def _vrm_1_expression(asset: Asset, name: str, fields: Json) -> Iterable[VrmExpression]:
    def shapes(bind: Json) -> Iterable[tuple[int, int, float]]:
        yield int(bind["node"]), int(bind["index"]), _number(bind.get("weight", 1))

    def colours(bind: Json) -> Iterable[tuple[int, str, Four]]:
        if bind["type"] in COLOURS:
            yield int(bind["material"]), bind["type"], _four(bind["targetValue"])

    def moves(bind: Json) -> Iterable[tuple[int, str, Four]]:
        target = _four([*bind.get("scale", (1, 1)), *bind.get("offset", (0, 0))])
        yield int(bind["material"]), UV, target

    materials = _each(fields.get("materialColorBinds"), colours)
    materials += _each(fields.get("textureTransformBinds"), moves)
    overrides = (fields.get(f"override{group}") for group in ("Blink", "LookAt", "Mouth"))
    yield VrmExpression(
        name,
        _each(fields.get("morphTargetBinds"), shapes),
        [bind for bind in materials if 0 <= bind[0] < len(asset.all("materials"))],
        bool(fields.get("isBinary")),
        tuple({"blend": BLEND, "block": BLOCK}.get(str(how), 0) for how in overrides),
    )


def expressions(asset: Asset) -> list[VrmExpression]:
    """Of several with one name, the first."""
    if new := _table(asset.json, "extensions", "VRMC_vrm"):
        named = [*_table(new, "expressions", "preset").items()]
        named += _table(new, "expressions", "custom").items()
        found = _each(named, lambda item: _vrm_1_expression(asset, *item))
    else:
        master = _table(asset.json, "extensions", "VRM", "blendShapeMaster")
        found = _each(master.get("blendShapeGroups"), lambda group: _vrm_0_expression(asset, group))
    firsts: dict[str, VrmExpression] = {}
    for expression in found:
        firsts.setdefault(expression.name, expression)
    return list(firsts.values())


def _shaped(keys: Any, shares: Array) -> Array:
    """VRM 0's curve: for each key a time, a value, and the slopes before and after it.

    It is moved to begin at zero, so that eyes which look ahead are as they were modelled.
    """
    rows = np.array([_number(number) for number in keys]).reshape(-1, 4)
    if len(rows) < 2 or (np.diff(rows[:, 0]) <= 0).any():
        return shares
    values = KeyCurve(rows[:, 0], rows[:, [2, 1, 3]].reshape(-1, 1), CUBIC).at(shares)[:, 0]
    return values - values[0]


def gaze(asset: Asset, has_eyes: bool) -> VrmGaze:
    """With the specification's defaults for whatever the file leaves out."""
    if new := _table(asset.json, "extensions", "VRMC_vrm"):
        fields, keys = _table(new, "lookAt"), ("type", "rangeMap", "inputMaxValue", "outputScale")
    else:
        fields = _table(asset.json, "extensions", "VRM", "firstPerson")
        keys = ("lookAtTypeName", "lookAt", "xRange", "yRange")
    kind, prefix, reach, scale = keys
    turns_eyes = fields[kind] not in ("expression", "BlendShape") if kind in fields else has_eyes
    shares, usual_scale = np.linspace(0, 1, CURVE_POINTS), 10.0 if turns_eyes else 1.0
    reaches, curves = np.full(4, 90.0), np.tile(shares * usual_scale, (4, 1))
    for row, name in enumerate(_RANGE_MAPS):
        range_map = _table(fields, prefix + name)
        with contextlib.suppress(*MALFORMED):
            reaches[row] = max(_number(range_map.get(reach, 90)), _SHORTEST_REACH)
            shape = _shaped(range_map.get("curve") or (), shares)
            curves[row] = shape * _number(range_map.get(scale, usual_scale))
    return VrmGaze(turns_eyes, np.radians(reaches), curves * (math.pi / 180 if turns_eyes else 1))
