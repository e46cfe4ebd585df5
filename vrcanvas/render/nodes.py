"""From arrays, placements and shader files to Panda3D's nodes."""

import functools
import re
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas import files
from vrcanvas.controls.space import Placement
from vrcanvas.kernels import Array

Layout = tuple[tuple[str, int], ...]  # each column's name and its number of floats
POINTS: Layout = (("vertex", 3),)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
# Cameras draw what shares a bit with their mask, so that an audience never sees the tools.
STAGE_MASK, TOOLS_MASK = p3d.BitMask32.bit(0), p3d.BitMask32.bit(1)


@functools.cache
def shader(vertex: str, fragment: str, defined: tuple[str, ...] = ()) -> Any:
    def source(name: str) -> str:
        text = (files.DATA / "assets" / "shaders" / name).read_text(encoding="utf-8")
        return re.sub(r"(?m)^#include (\S+)$", lambda match: source(match[1]), text)

    names = "".join(f"#define {name}\n" for name in defined)
    preamble = f"#version 330\n{names}{source('defined.glsl')}"
    stages = (preamble + source(name) for name in (f"{vertex}.vert", f"{fragment}.frag"))
    return p3d.Shader.make(p3d.Shader.SL_GLSL, *stages)


@functools.cache
def _format(layout: Layout) -> Any:
    columns = p3d.GeomVertexArrayFormat()
    for name, count in layout:
        meaning = p3d.Geom.C_point if name == "vertex" else p3d.Geom.C_other
        columns.add_column(p3d.InternalName.make(name), count, p3d.Geom.NT_float32, meaning)
    return p3d.GeomVertexFormat.register_format(columns)


@functools.cache
def _quad_table(count: int) -> Array:
    return (np.arange(count)[:, None] * 4 + (0, 1, 2, 0, 2, 3)).astype(np.uint32)


def _primitive(triangles: Array) -> Any:
    primitive = p3d.GeomTriangles(p3d.Geom.UH_static)
    primitive.set_index_type(p3d.Geom.NT_uint32)
    indices = np.ascontiguousarray(triangles, np.uint32).ravel()
    primitive.modify_vertices().modify_handle().copy_data_from(indices)
    return primitive


@functools.lru_cache(maxsize=128)
def _quads(count: int) -> Any:
    return _primitive(_quad_table(max(1024, 1 << count.bit_length()))[:count])


def _write(data: Any, vertices: Array) -> None:
    data.modify_array_handle(0).copy_data_from(np.ascontiguousarray(vertices, np.float32).ravel())


def vertex_data(layout: Layout, vertices: Array) -> Any:
    data = p3d.GeomVertexData("", _format(layout), p3d.Geom.UH_static)
    _write(data, vertices)
    return data


def geom(layout: Layout, vertices: Array, triangles: Array | None = None) -> Any:
    """Geometry by memory copy: quads, if no triangles are given. It is never culled."""
    return geom_of(vertex_data(layout, vertices), triangles)


def geom_of(data: Any, triangles: Array | None = None) -> Any:
    primitive = _quads(data.get_num_rows() // 4) if triangles is None else _primitive(triangles)
    result = p3d.Geom(data)
    result.add_primitive(primitive)
    result.set_bounds(p3d.OmniBoundingVolume())
    return result


@functools.cache
def _bin(name: str, kind: Any, sort: int) -> str:
    """Bins are drawn by their sorts. Opaque things have 20, and "fixed" is made to come last."""
    bins = p3d.CullBinManager.get_global_ptr()
    bins.set_bin_sort(bins.find_bin("fixed"), 100)
    bins.add_bin(name, kind, sort)
    return name


def ground_bin() -> str:
    """For what lies on the floor: before models' blended parts, which are seen against it."""
    return _bin("ground", p3d.CullBinManager.BT_fixed, 25)


def blended_bin(order: int) -> str:
    """For models' blended parts, the furthest first: before the aids and the panels."""
    return _bin(f"blended {order}", p3d.CullBinManager.BT_back_to_front, 60 + order)


def attach(parent: Any, name: str, shape: Any = None, order: int | None = None) -> Any:
    """A node for one piece of geometry. One with an `order` is see-through, and drawn in turn."""
    path = parent.attach_new_node(p3d.GeomNode(name))
    replace(path, shape)
    if order is not None:
        path.set_bin("fixed", order)
        path.set_depth_write(False)
        path.set_two_sided(True)
        blend = p3d.ColorBlendAttrib
        colour = (blend.M_add, blend.O_incoming_alpha, blend.O_one_minus_incoming_alpha)
        path.set_attrib(blend.make(*colour, blend.M_add, blend.O_zero, blend.O_one))
    return path


def replace(path: Any, shape: Any) -> None:
    node = path.node()
    node.remove_all_geoms()
    if shape is not None:
        node.add_geom(shape)


class LiveQuads:
    """A node's quads that change from frame to frame. As many again are written over the old."""

    def __init__(self, path: Any, layout: Layout) -> None:
        self._path, self._format = path, _format(layout)
        self._data: Any = None
        self._count = 0

    def show(self, quads: Array) -> None:
        if len(quads) != self._count:
            self._count = len(quads)
            self._data = p3d.GeomVertexData("", self._format, p3d.Geom.UH_dynamic)
            _write(self._data, quads)
            replace(self._path, geom_of(self._data) if self._count else None)
        elif self._count:
            _write(self._data, quads)


class SceneSwitch:
    """Takes a node out of the scene and puts it back, at no cost while that does not change."""

    def __init__(self, path: Any) -> None:
        self._path, self._present = path, True

    def set(self, present: bool) -> None:
        if present != self._present:
            self._present = present
            (self._path.unstash if present else self._path.stash)()


def square(half: float) -> Any:
    return geom(POINTS, np.column_stack([SQUARE * half, np.zeros(4)]))


def place(path: Any, placement: Placement) -> None:
    x, y, z, w = placement.rotation
    path.set_pos_quat_scale(placement.position, p3d.LQuaternion(w, x, y, z), placement.scale)


def zeros(kind: Any, count: int) -> Any:
    """One of Panda3D's arrays. Its own `empty_array` leaves whatever was in memory."""
    values = kind.empty_array(count)
    np.asarray(memoryview(values))[:] = 0
    return values


def uniform(path: Any, name: str, kind: Any, count: int = 1) -> Array:
    """A shader input as an array: writing to it costs no change of render state."""
    values = zeros(kind, count)
    path.set_shader_input(name, values)
    return np.asarray(memoryview(values)).reshape(count, -1)
