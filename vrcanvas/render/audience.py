"""The stage as an audience has it. It is a scene of its own, so no tool can ever be in it."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Eye
from vrcanvas.engine import screen as screens
from vrcanvas.engine.frame import CENTRE_STAGE, Frame, Output
from vrcanvas.engine.look import BACKDROPS
from vrcanvas.engine.poses import Poses
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render import nodes
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens
from vrcanvas.render.theatre import Theatre

PLAIN = Screen("", "")  # the cues' camera, as it is
Size = tuple[int, int]
_UNMOVED = Placement()


class Auditorium:
    """A theatre with nothing in it but a frame, and the audience's camera."""

    def __init__(self, graphics: Graphics, output: Any, shadow_size: int = 2048) -> None:
        self.theatre = Theatre(graphics, shadow_size)
        self.camera = Lens(output, self.theatre.root)
        self._spot = CENTRE_STAGE
        self._aim: object = None  # what the camera was last aimed by

    def show(self, frame: Frame, wardrobe: Wardrobe, screen: Screen, aspect: float) -> None:
        look = frame.look
        if screen.backdrop:
            look = look._replace(backdrop=BACKDROPS[screen.backdrop])
        self.theatre.light(look)
        self.theatre.show(frame, wardrobe)
        camera = frame.camera
        shot = (camera.placement, camera.view, camera.spot) if screen.camera == "cues" else camera
        if (aim := (shot, screen, aspect)) != self._aim:
            eye, self._spot = frame.seen_by(screen, aspect)
            self.theatre.place(_UNMOVED, self._spot)
            self.look(eye)
            self._aim = aim

    def look(self, eye: Eye) -> None:
        """From a place on the stage. The floor has scrolled, to bring the spot under the light."""
        self._aim = None
        (x, y, z), turn, scale = eye.placement
        scrolled = Placement((x - self._spot[0], y - self._spot[1], z), turn, scale)
        self.camera.look(Eye(scrolled, eye.tangents))


class Audience:
    """Draws frames as one screen shows them: framed, fitted to its wall, and dimmed."""

    def __init__(self, graphics: Graphics, size: Size, shadow_size: int = 2048) -> None:
        self._graphics, self.size = graphics, size
        self._buffer, self._picture = graphics.colour_buffer("audience", size, early=True)
        self._picture.wrap_u = self._picture.wrap_v = p3d.SamplerState.WM_clamp
        self._auditorium = Auditorium(graphics, self._buffer, shadow_size)
        self._shadows = self._auditorium.theatre.shadows
        self._flat = p3d.NodePath("projection")
        card = nodes.attach(self._flat, "picture", nodes.square(1.0))
        card.set_shader(nodes.shader("mirror", "project"))
        card.set_shader_inputs(eye=self._picture, crop=p3d.LVecBase2f(1, 1))
        self._fit = nodes.uniform(card, "fit", p3d.PTA_LVecBase4f, 15)
        self._screen: Screen | None = None
        self._output: Output | None = None
        self._poses: Poses | None = None  # that its picture is of
        self._drawing = True

    def project_onto(self, output: Any) -> Lens:
        return Lens(output, self._flat)

    def _switch(self, drawing: bool) -> None:
        if drawing != self._drawing:
            self._drawing = self._buffer.active = self._shadows.active = drawing

    def rest(self) -> None:
        """It keeps its last picture."""
        self._switch(False)

    def _align(self, screen: Screen) -> None:
        """As project.frag lays it out."""
        self._screen, fit = screen, self._fit
        fit[:3, :3], fit[3], fit[4] = screens.unpinning(screen.corners), screen.blend, screen.part
        fit[5, 1:3], fit[6, 0] = (screen.gamma, screen.flip), len(screen.masks)
        fit[7 : 7 + 2 * len(screen.masks)] = np.reshape(screen.masks, (-1, 4))

    def _dim(self, output: Output) -> None:
        self._output, master = output, output.master
        pattern = screens.PATTERNS.index(output.pattern)
        if pattern:  # a test pattern ignores the master level, but not a blackout
            master = 0.0 if output.blackout else 1.0
        self._fit[5, 0], self._fit[5, 3] = master, pattern

    def update(
        self, frame: Frame, wardrobe: Wardrobe, screen: Screen = PLAIN, aspect: float | None = None
    ) -> None:
        """`aspect` is that of the place where its picture is shown, if that stretches it."""
        is_held = frame.output.frozen and frame.poses is self._poses and screen is self._screen
        if screen is not self._screen:
            self._align(screen)
        if frame.output != self._output:
            self._dim(frame.output)
        self._switch(not is_held)
        if not is_held:
            self._poses = frame.poses
            self._auditorium.show(frame, wardrobe, screen, aspect or self.size[0] / self.size[1])

    def close(self) -> None:
        self._graphics.remove(self._buffer)
        self._graphics.remove(self._shadows)


class Copy:
    """An audience's picture, brought back from the GPU by the frame after it is asked for."""

    def __init__(self, graphics: Graphics, audience: Audience) -> None:
        self._graphics, self._size, self._asked = graphics, audience.size, False
        self._buffer, self._image = graphics.flat_buffer("copy", audience.size)
        self._buffer.clear_render_textures()
        self._buffer.add_render_texture(self._image, p3d.GraphicsOutput.RTM_copy_ram)
        audience.project_onto(self._buffer)
        self._buffer.active = False

    def swap(self, again: bool) -> tuple[Size, Any] | None:
        """What was asked for, if anything, as a buffer of BGR or BGRA with the bottom row first."""
        found = None
        if self._asked and self._image.has_ram_image():
            found = (self._size, self._image.get_ram_image())
            self._image.clear_ram_image()  # so that the next is not written over it
        self._buffer.active = self._asked = again
        return found

    def close(self) -> None:
        self._graphics.remove(self._buffer)
