"""A user's picture, standing in the room."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.engine.overlay import StandingPicture
from vrcanvas.kernels import Array
from vrcanvas.render import nodes


def texture_of(pixels: Array) -> Any:
    """From (height, width, 3) bytes, top row first."""
    made, (height, width, _) = p3d.Texture("picture"), pixels.shape
    made.setup_2d_texture(width, height, p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgb8)
    made.set_ram_image_as(pixels[::-1].tobytes(), "RGB")
    made.minfilter = p3d.SamplerState.FT_linear_mipmap_linear
    made.wrap_u = made.wrap_v = p3d.SamplerState.WM_clamp
    return made


class BackdropView:
    """Draws a picture that the user has stood in the room."""

    def __init__(self, room: Any) -> None:
        self._node = nodes.attach(room, "backdrop", nodes.square(1.0))
        self._node.set_shader(nodes.shader("pane", "mirror"))
        self._node.set_two_sided(True)
        self._node.hide(nodes.STAGE_MASK)
        self._presence = nodes.SceneSwitch(self._node)
        self._pixels: Array | None = None

    def show(self, backdrop: StandingPicture | None) -> None:
        self._presence.set(backdrop is not None)
        if backdrop:
            if backdrop.pixels is not self._pixels:
                self._pixels = backdrop.pixels
                self._node.set_shader_input("eye", texture_of(backdrop.pixels))
            across = backdrop.pixels.shape[1] / backdrop.pixels.shape[0]
            self._node.set_shader_input(
                "pane", p3d.LVecBase4(0, 0, -across if backdrop.mirrored else across, 1)
            )
            nodes.place(self._node, backdrop.frame)
