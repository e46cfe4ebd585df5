"""A file's takes: which it has, how long and how fast each is, and what their layers add up to."""

import re
import warnings
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx import legacy, limits, transforms
from vrcanvas.formats.fbx.curves import CurveReader, FbxCurve
from vrcanvas.formats.fbx.limits import FbxError
from vrcanvas.formats.fbx.objects import FbxFile, FbxObject
from vrcanvas.formats.gltf.curves import HIGHEST_RATE, RATES, frames_to, on_frames
from vrcanvas.kernels import Array

Animatable = tuple[FbxObject, str]  # an object, and the name of one of its properties
Resting = Mapping[Animatable, tuple[float, ...]]  # what we play, and its value where it has no keys

_NTSC = 1000 / 1001
# By TimeMode. The one that is left out stands for CustomFrameRate.
_FRAME_RATES = dict(enumerate((30, 120, 100, 60, 50, 48, 30, 30, 30 * _NTSC, 30 * _NTSC, 25, 24)))
_FRAME_RATES |= {12: 1000, 13: 24 * _NTSC, 15: 96, 16: 72, 17: 60 * _NTSC, 18: 120 * _NTSC}
_ADDITIVE, _OVERRIDE = 0, 1  # of BlendMode; any other mixes with the layers below
_ROUNDING = 1e-6  # by which a baked curve wavers, though nothing moves
_FEWEST_BAKED_KEYS, _SLOWEST_BAKE = 8, 10  # keys, and keys a second
# What programs call a take that its maker did not name.
_UNNAMED = re.compile(r"(^|\|)(mixamo\.com|(unreal |default )?take[ _]?\d*|scene|)($|\|)", re.I)


class FbxLayer(NamedTuple):
    """One layer of a take. Each number of a property has a curve, or a value that it holds."""

    settings: FbxObject | None
    channels: dict[Animatable, list[FbxCurve | float]]


class FbxTake(NamedTuple):
    """An animation stack, and the frames at which it is to be sampled."""

    name: str
    layers: list[FbxLayer]
    start: float  # seconds
    fps: float
    frames: int

    @property
    def is_unnamed(self) -> bool:
        return bool(_UNNAMED.search(self.name))

    def values(self, resting: Resting) -> dict[Animatable, Array]:
        """Of each property that it sets, (frames or 1, width)."""
        moments = self.start + np.arange(self.frames) / self.fps
        found: dict[Animatable, Array] = {}
        for number, (settings, channels) in enumerate(self.layers):
            weights = np.ones((1, 1))
            if settings and number:
                stated: list[FbxCurve | float] = [settings.number("Weight", 100)]
                weights = _sampled(channels.get((settings, "Weight"), stated), moments)
                weights = (weights / 100).clip(0, 1)
            for target, parts in channels.items():
                if target not in resting:
                    continue
                values = _sampled(parts, moments)
                if settings and number:
                    below = found.get(target, np.array([resting[target]], float))
                    values = _layered(below, values, weights, settings, target)
                found[target] = values
        return found


def _sampled(parts: list[FbxCurve | float], moments: Array) -> Array:
    """(moments or 1, parts)"""
    values = np.empty((len(parts), len(moments)))
    for row, part in enumerate(parts):
        values[row] = part.at(moments) if isinstance(part, FbxCurve) else part
    is_still = np.abs(values - values[:, :1]).max() < _ROUNDING
    return values[:, :1].T.copy() if is_still else values.T


def _layered(
    below: Array, values: Array, weights: Array, layer: FbxObject, target: Animatable
) -> Array:
    """A property's values with a layer's own laid over them."""
    owner, name = target
    mode = layer.number("BlendMode", _ADDITIVE)
    if mode == _OVERRIDE:
        return values
    kept = 1.0 if mode == _ADDITIVE else 1 - weights
    if name == transforms.SCALING and layer.number("ScaleAccumulationMode", 0) == 0:
        return np.sign(below * values) * np.abs(below) ** kept * np.abs(values) ** weights
    if name != transforms.ROTATION or layer.number("RotationAccumulationMode", 0) != 0:
        return below * kept + values * weights

    from scipy.spatial.transform import Rotation  # slow to import, and few files have layers

    order = transforms.rotation_order(owner)
    axes = ["xyz".index(letter) for letter in order]
    below, values, weights = np.broadcast_arrays(below, values, weights)
    under, over = (Rotation.from_euler(order, part[:, axes], True) for part in (below, values))
    change = over if mode == _ADDITIVE else under.inv() * over
    turns = under * Rotation.from_rotvec(change.as_rotvec() * weights)
    with warnings.catch_warnings(action="ignore"):  # in gimbal lock, any of the answers will do
        return turns.as_euler(order, True)[:, np.argsort(axes)]


def _layer(curves: CurveReader, layer: FbxObject, resting: Resting) -> FbxLayer:
    channels: dict[Animatable, list[FbxCurve | float]] = {}
    for group in layer.inputs("AnimationCurveNode"):
        for target in group.targets:
            rest = (100.0,) if target == (layer, "Weight") else resting.get(target)
            if rest is None:
                continue
            keyed = {
                name: curves.curve(source.element)
                for source, name in group.sources
                if source.kind == "AnimationCurve"
            }
            names = ["d|X", "d|Y", "d|Z"] if len(rest) == 3 else [*keyed, f"d|{target[1]}"][:1]
            channels[target] = [
                keyed.get(name) or group.number(name, value)
                for name, value in zip(names, rest, strict=True)
            ]
    return FbxLayer(layer, channels)


def _stacks(file: FbxFile, resting: Resting) -> Iterator[tuple[str, list[FbxLayer], list[int]]]:
    """Each take's name, its layers, and the ticks at which it says that it starts and stops."""
    listed = {
        str(take.values()[0]): take for take in file.root.within("Takes") if take.name == "Take"
    }
    spans = {name: span.values() for name, take in listed.items() for span in take.all("LocalTime")}
    stacks, curves = file.all("AnimationStack"), CurveReader(file.ticks_in_a_second)
    if len(listed if file.is_legacy else stacks) > limits.MAX_TAKES:
        raise FbxError(f"it has over {limits.MAX_TAKES:,} takes, the limit", limits.SMALLER)
    for stack in stacks:
        layers = stack.inputs("AnimationLayer")
        heard = layers[:1] + [layer for layer in layers[1:] if not layer.number("Mute", 0)]
        span = [next(iter(stack.property(end)), 0) for end in ("LocalStart", "LocalStop")]
        span = span if any(span) else spans.get(stack.name, span)
        yield stack.name, [_layer(curves, layer, resting) for layer in heard], span
    for name, take in listed.items() if file.is_legacy else ():
        channels: dict[Animatable, list[FbxCurve | float]] = {}
        for keyed in take.all("Model"):
            owner = file.by_id.get(keyed.values()[0])
            for label, parts in legacy.channels(keyed):
                if owner and len(parts) == len(rest := resting.get((owner, label), ())):
                    channels[owner, label] = [
                        legacy.curve(part, file.ticks_in_a_second)
                        or float(part.value("Default", value))
                        for part, value in zip(parts, rest, strict=True)
                    ]
        yield name, [FbxLayer(None, channels)], spans.get(name, [0, 0])


def _usual(fps: float) -> float:
    """Files round the rates of television."""
    return float(next((rate for rate in RATES if abs(fps / rate - 1) < 1e-4), round(fps, 5)))


def scene_rate(file: FbxFile) -> float:
    fps = _FRAME_RATES.get(int(file.settings.number("TimeMode", -1)))
    fps = fps or file.settings.number("CustomFrameRate", -1)
    older = file.root.find("Version5")
    for settings in older.all("Settings") if older and fps <= 0 else ():
        fps = float(settings.value("FrameRate", -1))
    return _usual(fps) if 0.01 <= fps <= HIGHEST_RATE else 30.0


def _rate(times: Array, scene_fps: float) -> float:
    """The scene's, unless keys were baked at another, as a capture's often are."""
    if len(times) < _FEWEST_BAKED_KEYS or on_frames(times - times[0], scene_fps):
        return scene_fps
    gaps = np.diff(times)
    is_usual = np.abs(gaps - np.median(gaps)) <= 0.01 * np.median(gaps)
    if is_usual.mean() < 0.7 or not 1 / HIGHEST_RATE <= gaps[is_usual].mean() <= 1 / _SLOWEST_BAKE:
        return scene_fps
    return _usual(1 / float(gaps[is_usual].mean()))


def read(file: FbxFile, resting: Resting, width: int) -> list[FbxTake]:
    """The takes that have keys. `width` is how many nodes and blend shapes each frame holds."""
    allowance = limits.Allowance(limits.MAX_NODE_FRAMES, "nodes × frames in its takes")
    found, width = [], max(width, limits.NARROWEST_FRAME)
    for name, layers, span in _stacks(file, resting):
        times = {
            part.times: None
            for layer in layers
            for parts in layer.channels.values()
            for part in parts
            if isinstance(part, FbxCurve)
        }
        if not times:
            continue
        fps = _rate(max((keys.seconds for keys in times), key=len), scene_rate(file))
        first, last = min(keys.first for keys in times), max(keys.last for keys in times)
        start, stop = (ticks / file.ticks_in_a_second for ticks in span)
        is_endless = (stop - start) * fps * width > allowance.left
        if not start < stop or start > last or stop < first or is_endless:
            start, stop = first, last
        frames = frames_to(stop - start, fps)
        allowance.spend(frames * width)
        found.append(FbxTake(name, layers, float(start), fps, frames))
    return found
