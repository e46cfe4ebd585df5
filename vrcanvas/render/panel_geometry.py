"""The panels' triangles and textures on the GPU, written by memory copy."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.engine import panels
from vrcanvas.engine.panels import THUMBNAIL_SHEET, THUMBNAIL_SIZE, PanelMesh
from vrcanvas.kernels import Array


@functools.cache
def _format() -> Any:
    """Dear ImGui's own vertices, and beside them what its commands say of each."""
    geom, name = p3d.Geom, p3d.InternalName.make
    own, added = p3d.GeomVertexArrayFormat(), p3d.GeomVertexArrayFormat()
    own.add_column(name("vertex"), 2, geom.NT_float32, geom.C_point)
    own.add_column(name("within"), 2, geom.NT_float32, geom.C_other)
    own.add_column(name("color"), 4, geom.NT_uint8, geom.C_color)
    added.add_column(name("clip"), 4, geom.NT_float32, geom.C_other)
    added.add_column(name("source"), 1, geom.NT_float32, geom.C_other)
    both = p3d.GeomVertexFormat(own)
    both.add_array(added)
    return p3d.GeomVertexFormat.register_format(both)


class PanelGeometry:
    """One buffer of vertices, and a piece of geometry for each group of a mesh's triangles."""

    def __init__(self) -> None:
        self._data = p3d.GeomVertexData("panels", _format(), p3d.Geom.UH_dynamic)
        self._geoms: dict[tuple[int, bool], Any] = {}
        self._no_rows = p3d.GeomVertexArrayData(_format().arrays[1], p3d.Geom.UH_static)
        self._mesh: PanelMesh | None = None

    def geom(self, group: tuple[int, bool]) -> Any:
        if group not in self._geoms:
            triangles = p3d.GeomTriangles(p3d.Geom.UH_dynamic)
            triangles.set_index_type(p3d.Geom.NT_uint32)
            self._geoms[group] = geom = p3d.Geom(self._data)
            geom.add_primitive(triangles)
            geom.set_bounds(p3d.OmniBoundingVolume())
        return self._geoms[group]

    def show(self, mesh: PanelMesh) -> None:
        """Only the groups that it has may be drawn afterwards."""
        if mesh is self._mesh:
            return
        # A panel that is new may take up a group's geometry, which must not outrun the vertices.
        for group in self._mesh.triangles.keys() - mesh.triangles.keys() if self._mesh else ():
            self._geoms[group].modify_primitive(0).modify_vertices().clear_rows()
        self._mesh = mesh
        self._data.modify_array_handle(0).copy_data_from(mesh.vertices.ravel())
        self._data.modify_array_handle(1).copy_data_from(mesh.clips.ravel())
        for group, rows in mesh.triangles.items():
            triangles = self.geom(group).modify_primitive(0)
            triangles.modify_vertices().modify_handle().copy_data_from(rows)
            # Unless it is told their range, Panda3D reads every row. Only strips need the arrays.
            triangles.set_minmax(0, len(mesh.vertices) - 1, self._no_rows, self._no_rows)


def _texture(name: str, size: tuple[int, int], kind: Any) -> Any:
    texture = p3d.Texture(name)
    texture.setup_2d_texture(*size, p3d.Texture.T_unsigned_byte, kind)
    texture.minfilter = p3d.SamplerState.FT_linear_mipmap_linear
    texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
    texture.clear_color = (0, 0, 0, 0)
    return texture


class PanelTextures:
    """The letters and the thumbnails, kept as a picture of the panels has them."""

    def __init__(self) -> None:
        self.glyphs = _texture("panel glyphs", (1, 1), p3d.Texture.F_red)
        self.thumbnails = _texture("thumbnails", (THUMBNAIL_SHEET,) * 2, p3d.Texture.F_rgba8)
        self._glyphs: Array | None = None
        self._thumbnails: Mapping[int, Array] = {}

    def show(self, glyphs: Array, thumbnails: Mapping[int, Array]) -> None:
        if glyphs is not self._glyphs:
            self._glyphs, (height, width) = glyphs, glyphs.shape
            self.glyphs.x_size, self.glyphs.y_size = width, height
            self.glyphs.set_ram_image(glyphs)
        if thumbnails is not self._thumbnails:
            for slot, pixels in thumbnails.items():
                if self._thumbnails.get(slot) is not pixels:
                    self._write(slot, pixels)
            self._thumbnails = thumbnails

    def _write(self, slot: int, pixels: Array) -> None:
        image = np.asarray(memoryview(self.thumbnails.modify_ram_image()))
        sheet, (left, top) = image.reshape(THUMBNAIL_SHEET, -1, 4), panels.thumbnail_corner(slot)
        # Panda3D keeps blue first.
        sheet[top : top + THUMBNAIL_SIZE, left : left + THUMBNAIL_SIZE] = pixels[..., (2, 1, 0, 3)]
