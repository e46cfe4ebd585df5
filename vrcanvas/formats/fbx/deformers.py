"""A mesh's skin and its blend shapes."""

from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx.bind_pose import matrix_of
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.hierarchy import clusters_of, geometry_of
from vrcanvas.formats.fbx.limits import FbxError
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.formats.fbx.takes import Animatable
from vrcanvas.kernels import Array

MOST_INFLUENCES = 8  # on one point; the weakest of any more are dropped


class FbxSkin(NamedTuple):
    """The bones that move a mesh's points."""

    bones: list[FbxObject]
    binds: list[Array | None]  # from the mesh's node to each bone, as they were bound
    joints: Array  # (points, 4 or 8): places in `bones`, strongest first
    weights: Array  # which add up to one, or are all zero


class BlendChannel(NamedTuple):
    """One slider of a mesh. It passes through its in-betweens on the way to its full shape."""

    name: str
    slider: Animatable  # in per cent
    resting: float
    shapes: list[Element]
    stops: Array  # (shapes,): the per cent at which each is at its full strength

    def target_names(self) -> list[str]:
        *in_betweens, _ = self.stops
        return [*(f"{self.name} at {stop:g}%" for stop in in_betweens), self.name]

    def weights(self, percents: Array) -> Array:
        """(frames, shapes) for the slider's values (frames,). Past its ends it carries straight on."""
        stops = np.append(self.stops, 0.0)  # at zero is the mesh itself
        order = np.argsort(stops)
        lower = (np.searchsorted(stops[order], percents) - 1).clip(0, len(stops) - 2)
        lower, upper = order[lower], order[lower + 1]
        share = (percents - stops[lower]) / np.maximum(stops[upper] - stops[lower], 1e-6)
        weights, frames = np.zeros((len(percents), len(stops))), np.arange(len(percents))
        weights[frames, lower], weights[frames, upper] = 1 - share, share
        return weights[:, :-1]


def skin_of(model: FbxObject, point_count: int) -> FbxSkin | None:
    """A bone that moves no point is not in it."""
    bones: dict[FbxObject, Array | None] = {}
    points, weights, joints = [], [], []
    for cluster, bone in clusters_of(model):
        moved, strengths = cluster.element.integers("Indexes"), cluster.element.numbers("Weights")
        if len(moved) != len(strengths):
            raise FbxError(f"the skin of '{model.name}' has more or fewer weights than points")
        counts = (strengths[:, 0] > 1e-9) & (moved >= 0) & (moved < point_count)
        if counts.any():
            bones.setdefault(bone, matrix_of(cluster.element, "Transform"))
            points.append(moved[counts])
            weights.append(strengths[counts, 0])
            joints.append(np.full(len(points[-1]), list(bones).index(bone)))
    if not bones:
        return None
    point, weight, joint = map(np.concatenate, (points, weights, joints))
    order = np.argsort(point - weight / (2 * weight.max()))  # by point, and the strongest first
    point, weight, joint = point[order], weight[order], joint[order]
    counts = np.bincount(point, minlength=point_count)
    rank = np.arange(len(point)) - (np.cumsum(counts) - counts)[point]
    width = 4 if counts.max() <= 4 else MOST_INFLUENCES
    kept = rank < width
    joint_table, weight_table = (
        np.zeros((point_count, width), "<u2"),
        np.zeros((point_count, width)),
    )
    joint_table[point[kept], rank[kept]] = joint[kept]
    weight_table[point[kept], rank[kept]] = weight[kept]
    weight_table /= np.maximum(weight_table.sum(axis=1, keepdims=True), 1e-30)
    return FbxSkin(list(bones), list(bones.values()), joint_table, weight_table.astype(np.float32))


def _channel(channel: FbxObject, deformer: FbxObject) -> BlendChannel:
    shapes = [shape.element for shape in channel.inputs("Geometry", "Shape")]
    stops = channel.element.numbers("FullWeights")[:, 0]
    # Blender lists a weight for each point there, in place of the stops.
    if len(stops) != len(shapes) or len({*stops.tolist(), 0}) <= len(shapes):
        stops = np.linspace(0, 100, len(shapes) + 1)[1:]
    order = np.argsort(stops)
    resting = channel.number("DeformPercent", float(channel.element.value("DeformPercent", 0)))
    name = channel.name.removeprefix(f"{deformer.name}.")  # as Maya writes it
    ordered = [shapes[place] for place in order]
    return BlendChannel(name, (channel, "DeformPercent"), resting, ordered, stops[order])


def channels_of(model: FbxObject) -> list[BlendChannel]:
    geometry = geometry_of(model)
    assert geometry
    found = [
        _channel(channel, deformer)
        for deformer in geometry.inputs("Deformer", "BlendShape")
        for channel in deformer.inputs("Deformer", "BlendShapeChannel")
    ]
    for shape in geometry.element.all("Shape"):  # before version 7.2, a slider is the node's own
        name = str(shape.values()[0])
        resting = model.number(name, geometry.number(name, 0))
        found.append(BlendChannel(name, (model, name), resting, [shape], np.array([100.0])))
    return [channel for channel in found if channel.shapes]
