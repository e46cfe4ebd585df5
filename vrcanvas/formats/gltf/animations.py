"""glTF animations: read from a file, changed channel by channel, and added to a GLB."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import curves, mending, references
from vrcanvas.formats.gltf.asset import Asset, GltfError, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.curves import CUBIC, LINEAR, STEP, KeyCurve
from vrcanvas.kernels import Array

WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
HIGHEST_STATED_RATE = 1e5
_TO_A_NODE = re.compile(r"/nodes/([0-9]+)/(translation|rotation|scale|weights)")

Target = tuple[int, str]  # a node, and "translation", "rotation", "scale" or "weights"


def target_of(channel: Json) -> Target | None:
    """None if it moves something other than a node's transform or morph weights."""
    target = channel["target"]
    if target["path"] == "pointer":
        pointer = references.extension(target, references.POINTER).get("pointer", "")
        found = _TO_A_NODE.fullmatch(pointer)
        return (int(found[1]), found[2]) if found else None
    if target.get("node") is None or target["path"] not in (*WIDTHS, "weights"):
        return None
    return target["node"], target["path"]


class Animation(NamedTuple):
    """An animation's JSON, and the keys of its samplers. Neither is ever changed in place."""

    json: Json
    curves: list[KeyCurve]  # of each sampler
    widths: list[int]  # of each sampler's output accessor; morph weights are stored singly

    @staticmethod
    def empty(fields: Json | None = None) -> Animation:
        return Animation((fields or {}) | {"channels": [], "samplers": []}, [], [])

    def by_target(self) -> dict[Target, KeyCurve]:
        found = ((target_of(channel), channel["sampler"]) for channel in self.json["channels"])
        return {target: self.curves[sampler] for target, sampler in found if target}

    def key_times(self) -> Array:
        """Sorted, with zero among them."""
        distinct = {id(curve.times): curve.times for curve in self.curves}
        times = np.zeros(1, np.float32)
        for more in distinct.values():
            if len(more) != len(times) or (more != times).any():
                times = np.union1d(times, more.astype(np.float32))
        return times

    @property
    def seconds(self) -> float:
        return max((float(curve.times[-1]) for curve in self.curves), default=0.0)

    @property
    def lead_in(self) -> float:
        """The seconds by which its first key comes before zero, which glTF does not allow."""
        return max([0.0, *(-float(curve.times[0]) for curve in self.curves)])

    def from_zero(self) -> Animation:
        """Moved later by its lead-in."""
        if not (lead_in := self.lead_in):
            return self
        moved = {id(curve.times): curve.times + np.float32(lead_in) for curve in self.curves}
        return self._replace(curves=[c._replace(times=moved[id(c.times)]) for c in self.curves])

    def rate(self) -> float:
        """As its extras state it, or else as its keys suggest."""
        extras = self.json.get("extras")
        stated = extras.get("fps") if isinstance(extras, dict) else None
        if (
            isinstance(stated, int | float)
            and 1 / HIGHEST_STATED_RATE <= stated <= HIGHEST_STATED_RATE
        ):
            return float(stated)
        return curves.rate_of(self.key_times()) if self.curves else float(curves.RATES[0])

    def stating(self, fps: float) -> Animation:
        """With a rate in its extras. Extras that are not an object are left as they are."""
        extras = self.json.get("extras", {})
        if not isinstance(extras, dict):
            return self
        return self._replace(json=self.json | {"extras": extras | {"fps": fps}})

    def with_curves(self, new: Mapping[Target, KeyCurve]) -> Animation:
        """Channels that it has keep their place and their extras; the others come after them."""
        channels, samplers = list(self.json["channels"]), list(self.json["samplers"])
        keys, widths = list(self.curves), list(self.widths)
        places = {target_of(channel): place for place, channel in enumerate(channels)}
        users = Counter(channel["sampler"] for channel in channels)
        for (node, path), curve in new.items():
            place = places.get((node, path))
            if place is not None and users[channels[place]["sampler"]] == 1:
                keys[channels[place]["sampler"]] = curve
                continue
            if place is None:
                channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            else:
                users[channels[place]["sampler"]] -= 1
                channels[place] = channels[place] | {"sampler": len(samplers)}
            samplers.append({})
            keys.append(curve)
            widths.append(WIDTHS.get(path, 1))
        return Animation(self.json | {"channels": channels, "samplers": samplers}, keys, widths)

    def with_pointers(self, new: Mapping[str, KeyCurve]) -> Animation:
        """With channels of KHR_animation_pointer, in place of any to the same things."""
        if not new:
            return self
        channels = [
            channel
            for channel in self.json["channels"]
            if references.extension(channel["target"], references.POINTER).get("pointer") not in new
        ]
        for sampler, pointer in enumerate(new, start=len(self.curves)):
            target = {"path": "pointer", "extensions": {references.POINTER: {"pointer": pointer}}}
            channels.append({"sampler": sampler, "target": target})
        fields = {"channels": channels, "samplers": self.json["samplers"] + [{}] * len(new)}
        widths = [curve.values.shape[1] for curve in new.values()]
        return Animation(self.json | fields, [*self.curves, *new.values()], self.widths + widths)

    def add_to(self, builder: Builder) -> None:
        samplers, inputs = [], {}
        for fields, curve, width in zip(
            self.json["samplers"], self.curves, self.widths, strict=True
        ):
            if id(curve.times) not in inputs:
                inputs[id(curve.times)] = builder.keys(curve.times[:, None], bounded=True)
            output = builder.keys(curve.values.reshape(-1, width))
            sampler = fields | {"input": inputs[id(curve.times)], "output": output}
            if curve.interpolation != sampler.get("interpolation", LINEAR):
                sampler["interpolation"] = curve.interpolation
            samplers.append(sampler)
        builder.add("animations", self.json | {"samplers": samplers})


def _curve(asset: Asset, sampler: Json, times: Array, path: str | None) -> KeyCurve:
    index, interpolation = sampler["output"], sampler.get("interpolation")
    interpolation = interpolation if interpolation in (STEP, CUBIC) else LINEAR
    values = asset.raw(index)
    # Only a pointer may set whole numbers.
    if values.dtype.kind != "f" and (path or asset.item("accessors", index).get("normalized")):
        values = asset.numbers(index)
    rows = len(times) * (3 if interpolation == CUBIC else 1)
    if values.size % rows or (path in WIDTHS and values.size != rows * WIDTHS[path]):
        raise GltfError(f"accessor {index} is the wrong size for its animation")
    curve = KeyCurve(times, values.reshape(rows, -1), interpolation, path == "rotation")
    if curve.turning and interpolation != CUBIC and not mending.is_unit(curve.values):
        as_played = KeyCurve(np.arange(rows), curve.values, STEP, True).at(np.arange(rows))
        return curve._replace(values=as_played.astype(np.float32))
    return curve


def read(asset: Asset, animation: Json) -> Animation:
    samplers = animation["samplers"]
    paths: dict[int, str] = {}  # of each sampler that moves a node
    for channel in animation["channels"]:
        number, target = channel["sampler"], target_of(channel)
        if type(number) is not int or not 0 <= number < len(samplers):
            raise GltfError(f"an animation refers to samplers[{number}], which is not there")
        if target and WIDTHS.get(paths.setdefault(number, target[1])) != WIDTHS.get(target[1]):
            raise GltfError(f"sampler {number} of an animation is used for unlike things")
    inputs = {sampler["input"] for sampler in samplers}
    times = {index: asset.raw(index)[:, 0].astype(np.float32, copy=False) for index in inputs}
    keys = [
        _curve(asset, sampler, times[sampler["input"]], paths.get(number))
        for number, sampler in enumerate(samplers)
    ]
    widths = [
        WIDTHS.get(paths[number], 1) if number in paths else asset.shape(sampler["output"])[1]
        for number, sampler in enumerate(samplers)
    ]
    return Animation(animation, keys, widths)
