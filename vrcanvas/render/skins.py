"""Bodies as Panda3D nodes."""

import weakref
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.engine.body import Body, MeshPart
from vrcanvas.engine.finishes import Finish
from vrcanvas.kernels import Array
from vrcanvas.render import nodes, shading

PART = "part"  # the tag that holds a node's place in its body's parts
FRONT, BACK, HULL = 1, -1, 0  # the copies of a mesh, as model.vert knows them
_SKIN = (("vertex", 3), ("normal", 3), ("grain", 3), ("tint", 3), ("joints", 4), ("weights", 4))
_MODEL = (*_SKIN, ("finish", 4), ("second_uv", 2), ("tangent", 4), ("side", 1))
_SPOTS = (("vertex", 3), ("spot", 4))
# A part's vertices and morph targets go to the GPU once, however many ways it is drawn in.
_uploads: weakref.WeakKeyDictionary[Finish, tuple[Any, Any]] = weakref.WeakKeyDictionary()


def buffer(texels: int, values: Array | None = None) -> Any:
    texture = p3d.Texture("buffer")
    usage = p3d.Geom.UH_dynamic if values is None else p3d.Geom.UH_static
    texture.setup_buffer_texture(texels, p3d.Texture.T_float, p3d.Texture.F_rgba32, usage)
    if values is not None:
        texture.set_ram_image(np.ascontiguousarray(values, np.float32).reshape(-1).view(np.uint8))
    return texture


def set_defaults(root: Any) -> None:
    """What a skinning shader needs, for parts that have none of their own."""
    root.set_shader_inputs(shapes=buffer(1, np.zeros(4)), shaping=p3d.LVecBase2i(0))


def _copies(finish: Finish) -> list[int]:
    """Of a part's mesh, in the order in which one draw call draws them."""
    material = finish.material
    has_back = material.two_sided and material.alpha_mode == "BLEND"
    return [BACK] * has_back + [FRONT] + [HULL] * (material.toon.outline_width > 0)


def _uploaded(piece: MeshPart) -> tuple[Any, Any]:
    """Its vertices, and its morph targets if it has any."""
    finish = piece.finish
    if finish is None:
        return nodes.vertex_data(_SKIN, piece.vertices), None
    if finish not in _uploads:
        copies = [
            np.column_stack(
                [piece.vertices, finish.details, np.full(len(piece.vertices), side, "f4")]
            )
            for side in _copies(finish)
        ]
        shapes = None if piece.shapes is None else buffer(len(piece.shapes), piece.shapes)
        _uploads[finish] = nodes.vertex_data(_MODEL, np.concatenate(copies)), shapes
    return _uploads[finish]


def part(parent: Any, piece: MeshPart, all_copies: bool = False) -> Any:
    """A node with its parent's shader, which draws a part's front, or else `all_copies`."""
    vertices, shapes = _uploaded(piece)
    triangles = [
        (piece.triangles if side == FRONT else piece.triangles[:, ::-1])
        + copy * len(piece.vertices)
        for copy, side in enumerate(_copies(piece.finish) if piece.finish else [FRONT])
        if all_copies or side == FRONT
    ]
    shape = nodes.geom_of(vertices, np.concatenate(triangles)) if len(piece.triangles) else None
    path = nodes.attach(parent, "part", shape)
    if shapes is not None:
        shaping = p3d.LVecBase2i(len(piece.vertices), piece.first_morph)
        path.set_shader_inputs(shapes=shapes, shaping=shaping)
    return path


def whole(body: Body) -> Any:
    """In its own materials, or in its parent's wood."""
    root = p3d.NodePath("body")
    for index, piece in enumerate(body.parts):
        paths = [part(root, piece, all_copies=True)]
        if piece.finish:
            shading.shade(paths[0], piece.finish)
            if piece.finish.has_solid_spots:
                paths.append(part(root, piece))
                shading.shade(paths[1], piece.finish, solid_spots=True)
        for path in paths:
            path.set_tag(PART, str(index))
    return root


def bare(body: Body) -> Any:
    """Its shape alone, for its parent's shader."""
    root = p3d.NodePath("body")
    for piece in body.parts:
        part(root, piece)
    return root


def casting_shadow(body: Body) -> Any:
    root = bare(body)
    for index, (path, piece) in enumerate(zip(root.children, body.parts, strict=True)):
        path.set_tag(PART, str(index))
        if piece.finish:
            shading.cut_shadow(path, piece.finish)
    return root


def contact_spots(body: Body) -> Any:
    root, quads = p3d.NodePath("contacts"), np.zeros((len(body.contacts), 4, 7))
    quads[..., 3:5], quads[..., 5:] = nodes.SQUARE, body.contacts[:, None, ::-1]
    nodes.attach(root, "spots", nodes.geom(_SPOTS, quads) if len(quads) else None)
    return root
