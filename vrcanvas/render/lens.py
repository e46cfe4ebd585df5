"""A camera with any frustum."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Eye
from vrcanvas.render import nodes

NEAR, FAR = 0.03, 120.0


class Lens:
    """One view of a scene, drawn into part of a window or buffer."""

    def __init__(self, output: Any, root: Any, mask: Any = nodes.TOOLS_MASK, sort: int = 0) -> None:
        self._lens = p3d.PerspectiveLens()
        self._lens.set_near_far(NEAR, FAR)
        self._path = root.attach_new_node(p3d.Camera("camera", self._lens))
        self._path.node().camera_mask = mask
        if mask == nodes.STAGE_MASK:  # an audience sees no rings round what is chosen
            none = p3d.ShaderInput("rings", nodes.zeros(p3d.PTA_LVecBase4f, 2), 1)
            self._path.node().initial_state = p3d.RenderState.make(
                p3d.ShaderAttrib.make().set_shader_input(none)
            )
        self.region = output.make_display_region()
        self.region.camera, self.region.sort = self._path, sort
        self.region.set_clear_depth_active(True)
        self.region.set_clear_color_active(True)
        self.region.set_clear_color((0.1, 0.08, 0.07, 1))
        self._placement = Placement()
        self._tangents: tuple[float, ...] = ()

    def look(self, eye: Eye) -> None:
        if eye.placement != self._placement:
            self._placement = eye.placement
            nodes.place(self._path, eye.placement)
        if eye.tangents != self._tangents:
            self._tangents = left, right, down, up = eye.tangents
            self._lens.set_film_size(right - left, up - down)
            self._lens.set_focal_length(1.0)
            self._lens.set_film_offset((left + right) / 2, (down + up) / 2)

    def look_from(self, placement: Placement, half_width: float, half_height: float) -> None:
        self.look(Eye(placement, (-half_width, half_width, -half_height, half_height)))

    def remove(self) -> None:
        self.region.window.remove_display_region(self.region)
        self._path.remove_node()
