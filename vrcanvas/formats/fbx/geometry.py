"""An FBX mesh: its points, its polygons, and the layers of values at their corners."""

from functools import cached_property

import numpy as np

from vrcanvas.formats.fbx import polygons
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import LARGEST_NUMBER, Allowance, FbxError
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.kernels import Array


class FbxGeometry:
    """A mesh as its file has it. A *corner* is one polygon's use of a *point*."""

    def __init__(self, mesh: FbxObject, name: str, corners: Allowance) -> None:
        self._element = mesh.element
        self._uv_sets: dict[str, Array | None] = {}
        self._joined: tuple[tuple[int, ...], Array] | None = None
        self.points = self._element.numbers("Vertices", 3)
        marked = self._element.integers("PolygonVertexIndex")  # a last corner has its bits flipped
        self.size = max(len(marked), len(self.points))  # as the limits count it
        corners.spend(self.size)
        is_last = marked < 0
        self.point_of = np.where(is_last, ~marked, marked)
        if self.point_of.max(initial=-1) >= len(self.points):
            raise FbxError(f"a polygon of '{name}' has a point that is out of range")
        is_last[-1:] = True
        self._sizes = np.diff(np.flatnonzero(is_last), prepend=-1)
        self.triangles, self._polygons = polygons.triangulated(
            self.points, self.point_of, self._sizes
        )

    def _rows(self, layer: Element, index_name: str) -> Array | None:
        """Which of a layer's values each corner has; None for a layer that is by edge."""
        mapping, count = layer.value("MappingInformationType", ""), len(self.point_of)
        if mapping == "ByPolygonVertex":
            rows = np.arange(count)
        elif mapping in ("ByVertice", "ByVertex", "ByControlPoint"):
            rows = self.point_of
        elif mapping == "ByPolygon":
            rows = np.arange(len(self._sizes)).repeat(self._sizes)
        elif mapping == "AllSame":
            rows = np.zeros(count, int)
        else:
            return None
        is_direct = layer.value("ReferenceInformationType") == "Direct"
        indices = np.zeros(0) if is_direct else layer.integers(index_name)
        return indices.take(rows, mode="clip") if len(indices) else rows

    def _at_corners(
        self, layer: Element | None, names: tuple[str, str], width: int
    ) -> Array | None:
        """(corners, width) float32. Exporters leave NaN and stray indices for unset values."""
        table = layer.find(names[0]) if layer else None
        if layer is None or table is None or (rows := self._rows(layer, names[1])) is None:
            return None
        values = table.array(float)
        values = values[: len(values) // width * width].astype(np.float32).reshape(-1, width)
        if not np.abs(values).max(initial=0) < LARGEST_NUMBER:
            values[~(np.abs(values) < LARGEST_NUMBER)] = 0
        return values.take(rows, axis=0, mode="clip") if len(values) else None

    @cached_property
    def normals(self) -> Array | None:
        """None for a mesh whose faces are flat."""
        layer = self._element.find("LayerElementNormal")
        stated = self._at_corners(layer, ("Normals", "NormalsIndex"), 3)
        if stated is not None and stated.any():
            return stated
        smoothing = self._element.find("LayerElementSmoothing")
        if smoothing is None or not smoothing.integers("Smoothing").any():
            return None
        points = self.point_of[self.triangles]
        first, second, third = self.points[points.T]
        sums = np.zeros_like(self.points, np.float32)
        np.add.at(sums, points, np.cross(second - first, third - first)[:, None])
        return sums[self.point_of]

    @cached_property
    def colours(self) -> Array | None:
        """In sRGB, without their alpha. None unless they paint something."""
        layer = self._element.find("LayerElementColor")
        found = self._at_corners(layer, ("Colors", "ColorIndex"), 4)
        if found is None or not found[:, :3].any() or (found[:, :3] == 1).all():
            return None
        return found[:, :3].clip(0, 1)

    @cached_property
    def no_uvs(self) -> Array:
        return np.zeros((len(self.point_of), 2), np.float32)

    def uvs(self, name: str) -> Array | None:
        """The set of that name, or else the first. V runs upwards."""
        if name not in self._uv_sets:
            layers = self._element.all("LayerElementUV")
            named = [layer for layer in layers if layer.value("Name") == name]
            layer = next(iter(named + layers), None)
            self._uv_sets[name] = self._at_corners(layer, ("UV", "UVIndex"), 2)
        return self._uv_sets[name]

    def slots(self, layer_name: str, array_name: str) -> Array:
        """Which of its node's materials or textures each triangle has."""
        layer = self._element.find(layer_name)
        slots = layer.integers(array_name) if layer else np.zeros(0, int)
        if layer is None or not len(slots):
            return np.zeros(len(self.triangles), int)
        is_by_polygon = layer.value("MappingInformationType") == "ByPolygon"
        return slots.take(self._polygons * is_by_polygon, mode="clip")

    def side_by_side(self, layers: dict[str, Array]) -> Array:
        """Some of its layers as one table (corners, width), which is kept for the next material."""
        label = tuple(map(id, layers.values()))
        if self._joined is None or self._joined[0] != label:
            nothing = np.zeros((len(self.point_of), 0), np.float32)
            self._joined = label, np.hstack([nothing, *layers.values()])
        return self._joined[1]
