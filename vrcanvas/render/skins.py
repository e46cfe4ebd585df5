"""Bodies as Panda3D nodes."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.engine.body import Body, MeshPart
from vrcanvas.formats.gltf.meshes import Texture
from vrcanvas.kernels import Array
from vrcanvas.render import nodes

_SKIN = (("vertex", 3), ("normal", 3), ("grain", 3), ("tint", 3), ("joints", 4), ("weights", 4))
_SPOTS = (("vertex", 3), ("spot", 4))
_WHITE = Texture((1, 1), b"\xff" * 4, True)


def buffer(texels: int, values: Array | None = None) -> Any:
    texture = p3d.Texture("buffer")
    usage = p3d.Geom.UH_dynamic if values is None else p3d.Geom.UH_static
    texture.setup_buffer_texture(texels, p3d.Texture.T_float, p3d.Texture.F_rgba32, usage)
    if values is not None:
        texture.set_ram_image(np.ascontiguousarray(values, np.float32).reshape(-1).view(np.uint8))
    return texture


def _painting(texture: Texture) -> Any:
    made = p3d.Texture("paint")
    made.setup_2d_texture(*texture.size, p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
    made.set_ram_image_as(texture.rgba, "RGBA")  # top row first, as glTF's v runs downwards
    made.minfilter = p3d.SamplerState.FT_linear_mipmap_linear
    made.wrap_u = made.wrap_v = (
        p3d.SamplerState.WM_repeat if texture.repeats else p3d.SamplerState.WM_clamp
    )
    return made


def set_defaults(root: Any) -> None:
    """What a skinning shader needs, for parts that have none of their own."""
    root.set_shader_inputs(
        shapes=buffer(1, np.zeros(4)),
        shaping=p3d.LVecBase2i(0),
        paint=_painting(_WHITE),
        finish=p3d.LVecBase2(1, 0),
    )


def part(parent: Any, piece: MeshPart) -> Any:
    path = nodes.attach(parent, "part", nodes.geom(_SKIN, piece.vertices, piece.triangles))
    if not piece.wooden:
        path.set_shader_input("finish", p3d.LVecBase2(0, piece.cutoff))
    if piece.texture:
        path.set_shader_input("paint", _painting(piece.texture))
    if piece.two_sided:
        path.set_two_sided(True)
    if piece.shapes is not None:
        shapes = buffer(len(piece.shapes), piece.shapes)
        path.set_shader_inputs(shapes=shapes, shaping=p3d.LVecBase2i(1, piece.first_morph))
    return path


def whole(body: Body) -> Any:
    root = p3d.NodePath("body")
    for piece in body.parts:
        part(root, piece)
    return root


def contact_spots(body: Body) -> Any:
    root, quads = p3d.NodePath("contacts"), np.zeros((len(body.contacts), 4, 7))
    quads[..., 3:5], quads[..., 5:] = nodes.SQUARE, body.contacts[:, None, ::-1]
    nodes.attach(root, "spots", nodes.geom(_SPOTS, quads) if len(quads) else None)
    return root
