"""Ways of looking at the room: a desk's window, a headset's eyes, and the mirror of one eye."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.controls.state import Eye
from vrcanvas.engine.viewpoint import Viewpoint, widened
from vrcanvas.render import nodes
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens

# One metre away: how far right the board reaches when face on, and half the side view's height.
BOARD_EDGE, SIDE_VIEW = 0.272, 0.3


class DeskView:
    """The studio from the head, with the stage beside the canvas when that is face on."""

    def __init__(self, output: Any, root: Any) -> None:
        self._output = output
        self._main, self._inset = Lens(output, root), Lens(output, root, nodes.STAGE_MASK, 1)

    def update(self, viewpoint: Viewpoint) -> None:
        width, height = max(self._output.get_x_size(), 1), max(self._output.get_y_size(), 1)
        across, up = widened(viewpoint.half_view, width / height)
        self._main.look_from(viewpoint.head, across, up)
        self._inset.region.active = viewpoint.side_camera is not None
        if viewpoint.side_camera:
            left = 0.5 + BOARD_EDGE / (2 * across)
            self._inset.region.dimensions = (left, 1, 0, 1)
            aspect = (1 - left) * width / height
            self._inset.look_from(viewpoint.side_camera, SIDE_VIEW * aspect, SIDE_VIEW)

    def remove(self) -> None:
        self._main.remove()
        self._inset.remove()


class EyeViews:
    """Two buffers for a headset. The window, if there is one, shows the middle of the left one."""

    def __init__(self, graphics: Graphics, root: Any, size: tuple[int, int]) -> None:
        self._graphics, self._size = graphics, size
        pairs = [graphics.colour_buffer(f"{side} eye", size) for side in ("left", "right")]
        self._buffers, self.textures = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        self._cameras = [Lens(buffer, root) for buffer in self._buffers]

        scene = p3d.NodePath("mirror")
        card = nodes.attach(scene, "eye", nodes.square(1.0))
        card.set_shader(nodes.shader("mirror", "mirror"))
        card.set_shader_input("eye", self.textures[0])
        self._crop = nodes.uniform(card, "crop", p3d.PTA_LVecBase2f)[0]
        self._mirror = Lens(graphics.surface, scene)

    def update(self, eyes: tuple[Eye, Eye] | None) -> None:
        """With no eyes, as when the headset sleeps, nothing is drawn for it."""
        for buffer in self._buffers:
            buffer.active = eyes is not None
        for camera, eye in zip(self._cameras, eyes or (), strict=False):
            camera.look(eye)
        surface = self._graphics.surface
        width, height = max(surface.get_x_size(), 1), max(surface.get_y_size(), 1)
        wider = (width / height) / (self._size[0] / self._size[1])
        self._crop[:] = (min(wider, 1), min(1 / wider, 1))

    def texture_names(self) -> list[int]:
        """The textures as OpenGL knows them."""
        gsg = self._graphics.gsg
        return [t.prepare_now(0, gsg.prepared_objects, gsg).get_native_id() for t in self.textures]

    def remove(self) -> None:
        for camera in (*self._cameras, self._mirror):
            camera.remove()
        for buffer in self._buffers:
            self._graphics.remove(buffer)
