"""A glTF player written from the specification, which shares no code with vrcanvas."""

import base64
import json
import struct
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from scipy.spatial.transform import Rotation

TYPES = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Player:
    def __init__(self, path):
        path, binary = Path(path), None
        data = path.read_bytes()
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            data, binary = data[20 : 20 + length], data[28 + length :]
        self.json, self._buffers, self._read = json.loads(data), [], {}
        for buffer in self.json.get("buffers", ()):
            uri = buffer.get("uri")
            if uri is None:
                self._buffers.append(binary)
            elif uri.startswith("data:"):
                self._buffers.append(base64.b64decode(uri.split(",")[1]))
            else:
                self._buffers.append((path.parent / unquote(uri)).read_bytes())
        self.animations = self.json.get("animations", [])

    def view(self, index):
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self._buffers[view["buffer"]][start : start + view["byteLength"]]

    def _table(self, place, kind, count, width):
        size = np.dtype(kind).itemsize
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride", size * width)
        data, start = self.view(place["bufferView"]), place.get("byteOffset", 0)
        return np.ndarray((count, width), kind, data, start, (stride, size))

    def accessor(self, index):
        if index not in self._read:
            accessor = self.json["accessors"][index]
            kind, width = TYPES[accessor["componentType"]], WIDTHS[accessor["type"]]
            values = np.zeros((accessor["count"], width))
            if "bufferView" in accessor:
                values[:] = self._table(accessor, kind, accessor["count"], width)
            if sparse := accessor.get("sparse"):
                row_kind = TYPES[sparse["indices"]["componentType"]]
                rows = self._table(sparse["indices"], row_kind, sparse["count"], 1)[:, 0]
                values[rows] = self._table(sparse["values"], kind, sparse["count"], width)
            if accessor.get("normalized"):
                values = np.maximum(values / np.iinfo(kind).max, -1)
            self._read[index] = values
        return self._read[index]

    def keys(self, animation):
        """For each channel: its target, interpolation, times and values."""
        found = []
        for channel in self.animations[animation]["channels"]:
            sampler = self.animations[animation]["samplers"][channel["sampler"]]
            times, values = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
            found.append((channel["target"], sampler.get("interpolation", "LINEAR"), times, values))
        return found

    def seconds(self, animation):
        return max(times[-1] for _, _, times, _ in self.keys(animation))

    def properties(self, animation, time):
        """What an animation sets, by node and path, or by pointer."""
        found = {}
        for target, method, times, values in self.keys(animation) if self.animations else ():
            key = (target.get("node"), target["path"])
            if target["path"] == "pointer":
                key = target["extensions"]["KHR_animation_pointer"]["pointer"]
                if key.startswith("/nodes/") and key.count("/") == 3:
                    key = (int(key.split("/")[2]), key.split("/")[3])
            found[key] = _value(method, times, values, time, key[-1] == "rotation")
        return found

    def matrices(self, properties):
        nodes, world = self.json["nodes"], {}
        parents = {c: index for index, node in enumerate(nodes) for c in node.get("children", ())}

        def of(index):
            if index not in world:
                node, local = nodes[index], np.eye(4)
                if "matrix" in node:
                    local = np.reshape(node["matrix"], (4, 4)).T
                else:
                    turn = properties.get((index, "rotation"), node.get("rotation", (0, 0, 0, 1)))
                    scale = properties.get((index, "scale"), node.get("scale", (1, 1, 1)))
                    local[:3, :3] = Rotation.from_quat(turn).as_matrix() * scale
                    rest = node.get("translation", (0, 0, 0))
                    local[:3, 3] = properties.get((index, "translation"), rest)
                world[index] = of(parents[index]) @ local if index in parents else local
            return world[index]

        return np.array([of(index) for index in range(len(nodes))])

    def meshes(self, animation, time):
        """The vertices in the world of each node's mesh, in any scene."""
        properties, found = self.properties(animation, time), {}
        world = self.matrices(properties)
        for index, node in enumerate(self.json["nodes"]):
            if "mesh" in node:
                mesh = self.json["meshes"][node["mesh"]]
                resting = node.get("weights", mesh.get("weights", ()))
                weights = properties.get((index, "weights"), resting)
                found[index] = np.vstack(
                    [self._posed(part, node, world, index, weights) for part in mesh["primitives"]]
                )
        return found

    def vertices(self, animation, time):
        return np.vstack(list(self.meshes(animation, time).values()))

    def _posed(self, primitive, node, world, index, weights):
        attributes = primitive["attributes"]
        points = self.accessor(attributes["POSITION"])
        for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
            if "POSITION" in target:
                points = points + weight * self.accessor(target["POSITION"])
        points = np.column_stack([points, np.ones(len(points))])
        if "skin" not in node:
            return points @ world[index, :3].T
        skin = self.json["skins"][node["skin"]]
        bones = world[skin["joints"]]
        if "inverseBindMatrices" in skin:
            binds = self.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
            bones = bones @ binds[: len(bones)]
        posed = np.zeros((len(points), 4))
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            joints = self.accessor(attributes[name]).astype(int)
            shares = self.accessor(attributes[name.replace("JOINTS", "WEIGHTS")])
            for joint, share in zip(joints.T, shares.T, strict=True):
                posed += share[:, None] * np.einsum("vij,vj->vi", bones[joint], points)
        return posed[:, :3] / posed[:, 3:]  # as on a GPU, where weights need not add up to one


def _value(method, times, values, time, is_rotation):
    values = values.reshape(len(times), 3 if method == "CUBICSPLINE" else 1, -1)
    points = values[:, values.shape[1] // 2]
    if time <= times[0] or time >= times[-1]:
        return points[-1 if time >= times[-1] else 0]
    key = np.searchsorted(times, time, side="right") - 1
    span = times[key + 1] - times[key]
    t, start, end = (time - times[key]) / span, points[key], points[key + 1]
    if method == "STEP":
        return start
    if method == "CUBICSPLINE":
        return (
            (2 * t**3 - 3 * t**2 + 1) * start
            + span * (t**3 - 2 * t**2 + t) * values[key, 2]
            + (-2 * t**3 + 3 * t**2) * end
            + span * (t**3 - t**2) * values[key + 1, 0]
        )
    if not is_rotation:
        return (1 - t) * start + t * end
    end = end if start @ end >= 0 else -end
    angle = np.arccos(min(start @ end / np.linalg.norm(start) / np.linalg.norm(end), 1))
    if angle < 1e-6:
        return start
    return (np.sin((1 - t) * angle) * start + np.sin(t * angle) * end) / np.sin(angle)


def worst_error(before, after, pairs=None, moments=5, seed=0):
    """The farthest that any vertex is off, at random times of animations that should be alike."""
    generator, worst = np.random.default_rng(seed), 0.0
    for old, new in pairs or [(n, n) for n in range(max(len(before.animations), 1))]:
        seconds = before.seconds(old) if before.animations else 0
        for time in generator.uniform(0, 1.02 * seconds, moments):
            gaps = before.vertices(old, time) - after.vertices(new, time)
            worst = max(worst, np.linalg.norm(gaps, axis=1).max())
    return worst
