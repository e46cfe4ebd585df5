"""Dear ImGui's draw lists, as one plain mesh."""

import ctypes

import numpy as np
from imgui_bundle import imgui

from vrcanvas.engine.panels import STRIP_WIDTH, PanelMesh, PanelTexture
from vrcanvas.kernels import Array, kernel

MOST_STRIPS = 16
EMPTY = PanelMesh(np.zeros((0, imgui.VERTEX_SIZE), np.uint8), np.zeros((0, 5), np.float32), {})
_SHEET = int(PanelTexture.SHEET)


@kernel
def _sort(
    commands: Array, indices: Array, points: Array, strip_width: float, clips: Array, rows: Array
) -> Array:
    """Put the triangles into `rows` by group, and give each vertex its command's clip and texture.

    A command is its clip's four edges, its texture, its first vertex, its first index and its
    count. There are two groups for each strip: under the sheet, and over it. Returns where each
    group begins in `rows`.
    """
    groups = np.full(len(indices) // 3, -1, np.int32)
    starts = np.zeros(2 * MOST_STRIPS + 1, np.int64)
    sheet_strip = -1
    for command in commands:
        first_vertex, first, count = int(command[5]), int(command[6]), int(command[7])
        for index in range(first, first + count, 3):
            for corner in range(index, index + 3):
                indices[corner] += first_vertex
                for column in range(5):
                    clips[indices[corner], column] = command[column]
            strip = min(max(int(points[indices[index], 0] / strip_width), 0), MOST_STRIPS - 1)
            if command[4] == _SHEET:
                sheet_strip = strip
            else:
                groups[index // 3] = group = 2 * strip + (strip == sheet_strip)
                starts[group + 1] += 3
    starts = np.cumsum(starts)
    ends = starts.copy()
    for triangle in range(len(groups)):
        if (group := int(groups[triangle])) >= 0:
            for corner in range(3):
                rows[ends[group] + corner] = indices[3 * triangle + corner]
            ends[group] += 3
    return starts


def sorted_mesh(commands: Array, indices: Array, vertices: Array, strip_width: float) -> PanelMesh:
    clips, rows = np.zeros((len(vertices), 5), np.float32), np.empty_like(indices)
    starts = _sort(commands, indices, vertices.view(np.float32), strip_width, clips, rows).tolist()
    triangles = {
        (group // 2, group % 2 == 1): rows[starts[group] : starts[group + 1]]
        for group in range(2 * MOST_STRIPS)
        if starts[group] < starts[group + 1]
    }
    return PanelMesh(vertices, clips, triangles)


def gathered(in_strips: bool) -> PanelMesh:
    """Of the frame that the current context has just ended."""
    data = imgui.get_draw_data()
    if not data.total_idx_count:
        return EMPTY
    vertices = np.empty((data.total_vtx_count, imgui.VERTEX_SIZE), np.uint8)
    indices = np.empty(data.total_idx_count, np.uint32)
    vertex_address, index_address = vertices.ctypes.data, indices.ctypes.data
    commands, first_vertex, first_index = [], 0, 0
    for draw_list in data.cmd_lists:
        own_vertices, own_indices = draw_list.vtx_buffer, draw_list.idx_buffer
        ctypes.memmove(
            vertex_address + first_vertex * imgui.VERTEX_SIZE,
            own_vertices.data_address(),
            len(own_vertices) * imgui.VERTEX_SIZE,
        )
        ctypes.memmove(
            index_address + first_index * indices.itemsize,
            own_indices.data_address(),
            len(own_indices) * indices.itemsize,
        )
        buffer = draw_list.cmd_buffer
        for number in range(len(buffer)):
            command = buffer[number]
            clip, texture = command.clip_rect, command.get_tex_id()
            where = (first_vertex, first_index + command.idx_offset, command.elem_count)
            commands.append((clip.x, clip.y, clip.z, clip.w, texture, *where))
        first_vertex += len(own_vertices)
        first_index += len(own_indices)
    strip_width = STRIP_WIDTH if in_strips else np.inf
    return sorted_mesh(np.array(commands), indices, vertices, strip_width)


def warm_up() -> None:
    sorted_mesh(np.zeros((1, 8)), np.zeros(3, np.uint32), EMPTY.vertices, STRIP_WIDTH)
