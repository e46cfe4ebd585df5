"""The stage as an audience has it. It is a scene of its own, so no tool can ever be in it."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.app.studio import Studio
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Eye
from vrcanvas.engine import screen as screens
from vrcanvas.engine.look import BACKDROPS
from vrcanvas.engine.screen import Screen
from vrcanvas.render import nodes, wires
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens
from vrcanvas.render.theatre import Theatre

PLAIN = Screen("", "")  # the cues' camera, as it is
Size = tuple[int, int]


class Audience:
    """Renders the stage as the audience sees it, with none of the studio's tools."""

    def __init__(self, graphics: Graphics, size: Size, shadow_size: int = 2048) -> None:
        self._graphics, self.size = graphics, size
        self._theatre = Theatre(graphics, shadow_size)
        self._buffer, self._picture = graphics.colour_buffer("audience", size, early=True)
        self._picture.wrap_u = self._picture.wrap_v = p3d.SamplerState.WM_clamp
        self._camera = Lens(self._buffer, self._theatre.root)
        self._strings = wires.attach(self._theatre.floor, "strings and bars", 4)
        self._flat = p3d.NodePath("projection")
        card = nodes.attach(self._flat, "picture", nodes.square(1.0))
        card.set_shader(nodes.shader("mirror", "project"))
        card.set_shader_inputs(eye=self._picture, crop=p3d.LVecBase2f(1, 1))
        self._fit = nodes.uniform(card, "fit", p3d.PTA_LVecBase4f, 15)
        self._screen: Screen | None = None
        self._posed = False  # its scene has been set from the stage
        self._drawn = False  # its picture is of that scene

    def project_onto(self, output: Any) -> Lens:
        return Lens(output, self._flat)

    def rest(self) -> None:
        """It keeps its last picture."""
        self._buffer.active = self._theatre.shadows.active = False

    def forget(self) -> None:
        """It rests, and a freeze will not hold what it saw before."""
        self.rest()
        self._posed = False

    def _align(self, screen: Screen) -> None:
        """As project.frag lays it out."""
        self._screen, fit = screen, self._fit
        fit[:3, :3], fit[3], fit[4] = screens.unpinning(screen.corners), screen.blend, screen.part
        fit[5, 1:3], fit[6, 0] = (screen.gamma, screen.flip), len(screen.masks)
        fit[7 : 7 + 2 * len(screen.masks)] = np.reshape(screen.masks, (-1, 4))

    def update(self, studio: Studio, screen: Screen = PLAIN, draw: bool = True) -> None:
        """Without `draw` only its scene is set, which a freeze then holds until it is drawn."""
        booth = studio.booth
        runner, pattern = booth.runner, screens.PATTERNS.index(booth.pattern)
        if screen is not self._screen:
            self._align(screen)
        master = runner.master
        if pattern:  # a test pattern ignores the master level, but not a blackout
            master = 0.0 if runner.blackout else 1.0
        self._fit[5, 0], self._fit[5, 3] = master, pattern
        if not (runner.frozen and self._posed):
            self._pose(studio, screen)
            self._posed, self._drawn = True, False
        self._buffer.active = self._theatre.shadows.active = draw and not self._drawn
        if draw:
            self._drawn = True

    def _pose(self, studio: Studio, screen: Screen) -> None:
        booth, theatre = studio.booth, self._theatre
        look = booth.runner.levels.look
        theatre.light(
            look._replace(backdrop=BACKDROPS[screen.backdrop]) if screen.backdrop else look
        )
        eye, (x, y) = booth.cameras.view(screen, self.size[0] / self.size[1])
        theatre.performers.expect(booth.expected_bodies, self._graphics.gsg)
        theatre.update(studio.stage.cast, Placement(), (x, y))
        self._camera.look(Eye(Placement((-x, -y, 0.0)).carrying(eye.placement), eye.tangents))
        wires.show_rigging(self._strings, studio.tracks.marionettes.rigging)

    def close(self) -> None:
        self._graphics.remove(self._buffer)
        self._graphics.remove(self._theatre.shadows)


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
