"""A mesh's skin and its blend shapes."""

from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx import vertices
from vrcanvas.formats.fbx.bind_pose import matrices_of
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.hierarchy import geometry_of
from vrcanvas.formats.fbx.limits import LARGEST_NUMBER, FbxError
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.formats.fbx.takes import Animatable
from vrcanvas.kernels import Array

MOST_INFLUENCES = 8  # on one point; the weakest of any more are dropped


class FbxSkin(NamedTuple):
    """The bones that move a mesh's points."""

    bones: list[FbxObject]
    binds: Array  # (bones, 4, 4): from the mesh's node to each bone, as they were bound
    are_known: Array  # (bones,): which of those the file has
    joints: Array  # (points, 4 or 8): places in `bones`, strongest first
    weights: Array  # which add up to one, or are all zero


class BlendChannel(NamedTuple):
    """One slider of a mesh. It passes through its in-betweens on the way to its full shape."""

    name: str
    slider: Animatable  # in per cent
    resting: float
    shapes: list[Element]
    stops: Array  # (shapes,): the per cent at which each is at its full strength
    mask: Array | None = None  # (moves, 1): the share of each of its one shape's moves that counts

    def target_names(self) -> list[str]:
        *in_betweens, _ = self.stops
        return [*(f"{self.name} at {stop:g}%" for stop in in_betweens), self.name]

    def weights(self, percents: Array) -> Array:
        """(frames, shapes) for the slider's values (frames,), which may lie past its ends."""
        if len(self.stops) == 1:
            return percents[:, None] / self.stops
        stops = np.append(self.stops, 0.0)  # at zero is the mesh itself
        order = np.argsort(stops)
        lower = (np.searchsorted(stops[order], percents) - 1).clip(0, len(stops) - 2)
        lower, upper = order[lower], order[lower + 1]
        share = (percents - stops[lower]) / np.maximum(stops[upper] - stops[lower], 1e-6)
        weights, frames = np.zeros((len(percents), len(stops))), np.arange(len(percents))
        weights[frames, lower], weights[frames, upper] = 1 - share, share
        return weights[:, :-1]


def skin_of(clusters: list[tuple[FbxObject, FbxObject]], point_count: int) -> FbxSkin | None:
    """From a mesh's clusters and their bones. A bone that moves no point is not in it."""
    elements: dict[FbxObject, Element] = {}  # each bone's first cluster
    numbers: dict[FbxObject, int] = {}
    points, strengths, bones = [], [], []
    for cluster, bone in clusters:
        listing, amounts = cluster.element.find("Indexes"), cluster.element.find("Weights")
        if listing and amounts and len(indices := listing.array(int)):
            points.append(indices)
            strengths.append(amounts.array(float))
            if len(indices) != len(strengths[-1]):
                raise FbxError(f"the skin of '{bone.name}' has more or fewer weights than points")
            elements.setdefault(bone, cluster.element)
            bones.append(numbers.setdefault(bone, len(numbers)))
    if not bones:
        return None
    joints, weights = vertices.strongest(
        np.concatenate(points, dtype=np.int64),
        np.repeat(bones, [len(moved) for moved in points]),
        np.concatenate(strengths, dtype=float).clip(max=LARGEST_NUMBER),
        point_count,
        MOST_INFLUENCES,
    )
    if not weights[:, 4].any():
        joints, weights = joints[:, :4].copy(), weights[:, :4].copy()
    binds, are_known = matrices_of([(element, "Transform") for element in elements.values()])
    return FbxSkin(list(elements), binds, are_known, joints, weights)


def _channel(channel: FbxObject, deformer: FbxObject, is_from_blender: bool) -> BlendChannel:
    shapes = [shape.element for shape in channel.inputs("Geometry", "Shape")]
    stated = channel.element.numbers("FullWeights")
    # In place of stops, Blender puts there the vertex group that masks a shape.
    stops, mask = (np.zeros(0), stated / 100) if is_from_blender else (stated[:, 0], None)
    if len(stops) != len(shapes) or len({*stops.round(3).tolist(), 0}) <= len(shapes):
        stops = np.linspace(0, 100, len(shapes) + 1)[1:]
    order = np.argsort(stops)
    resting = channel.number("DeformPercent", float(channel.element.value("DeformPercent", 0)))
    name = channel.name.removeprefix(f"{deformer.name}.")  # as Maya writes it
    ordered = [shapes[place] for place in order]
    return BlendChannel(name, (channel, "DeformPercent"), resting, ordered, stops[order], mask)


def channels_of(model: FbxObject, is_from_blender: bool) -> list[BlendChannel]:
    geometry = geometry_of(model)
    assert geometry
    found = [
        _channel(channel, deformer, is_from_blender)
        for deformer in geometry.inputs("Deformer", "BlendShape")
        for channel in deformer.inputs("Deformer", "BlendShapeChannel")
    ]
    for shape in geometry.element.all("Shape"):  # before version 7.2, a slider is the node's own
        name = str(shape.values()[0])
        resting = model.number(name, geometry.number(name, 0))
        found.append(BlendChannel(name, (model, name), resting, [shape], np.array([100.0])))
    return [channel for channel in found if channel.shapes]
