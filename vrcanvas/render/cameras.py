"""Ways of looking at the room: a desk's window, a headset's eyes, and the mirror of one eye."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.controls.space import clamp
from vrcanvas.controls.state import Eye
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.viewpoint import Viewpoint, widened
from vrcanvas.render import nodes
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens
from vrcanvas.render.scene import RoomView


class DeskView:
    """The room from the head; and over it, any docked panels."""

    def __init__(self, output: Any, scene: RoomView) -> None:
        self._output, self._room = output, Lens(output, scene.root)
        self._flat_lens = p3d.OrthographicLens()
        self._flat_lens.set_near_far(-1, 1)
        self._flat_camera = scene.flat.attach_new_node(p3d.Camera("camera", self._flat_lens))
        self._flat_camera.set_p(-90)
        self._flat = output.make_display_region()
        self._flat.camera, self._flat.sort = self._flat_camera, 1
        self._laid_out: object = None

    def update(self, viewpoint: Viewpoint) -> None:
        window, part = viewpoint.window, viewpoint.part
        if (window, part) != self._laid_out:
            self._laid_out = (window, part)
            self._lay_out(window, part)
        width, height = max(self._output.get_x_size(), 1), max(self._output.get_y_size(), 1)
        aspect = part.width / part.height if part else width / height
        self._room.look_from(viewpoint.head, *widened(viewpoint.half_view, aspect))

    def _lay_out(self, window: Rect | None, part: Rect | None) -> None:
        self._flat.active, self._room.region.active = window is not None, bool(part or not window)
        self._output.set_clear_color_active(window is not None)  # between the panels
        self._output.set_clear_color((0.09, 0.08, 0.08, 1))
        self._room.region.dimensions = (0, 1, 0, 1)
        if window:
            self._flat_lens.set_film_size(window.width, window.height)
            self._flat_lens.set_film_offset(window.width / 2, -window.height / 2)
        if window and part:
            across = (part.x / window.width, part.right / window.width)
            up = (1 - part.bottom / window.height, 1 - part.y / window.height)
            self._room.region.dimensions = tuple(clamp(share, 0, 1) for share in (*across, *up))

    def remove(self) -> None:
        self._room.remove()
        self._output.remove_display_region(self._flat)
        self._flat_camera.remove_node()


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
