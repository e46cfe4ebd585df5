"""The room, the stage's floor, and the key light and its shadows. It loads no kernel."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import RADIUS
from vrcanvas.engine.look import Look
from vrcanvas.render import nodes
from vrcanvas.render.graphics import Graphics

SHADOW_SPAN = 14.0  # metres; light.glsl measures its blur by this too
HOUSE_RADIUS, HOUSE_HEIGHT = 16.0, 30.0


class House:
    """Draws the empty room and the stage's floor, with their light and shadows."""

    def __init__(self, graphics: Graphics, shadow_size: int = 2048) -> None:
        self._shadow_size = shadow_size
        self._placed: object = None
        self.root = root = p3d.NodePath("room")
        root.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_less_equal))
        root.set_antialias(p3d.AntialiasAttrib.M_multisample)
        self._lighting, self._look = (
            nodes.uniform(root, "look", p3d.PTA_LVecBase4f, 5),
            Look(pool=0),
        )
        self.light(Look())
        house = nodes.attach(root, "house", _drum())
        house.set_shader(nodes.shader("plain", "house"))
        house.set_bin("background", 0)
        house.set_depth_write(False)
        house.set_two_sided(True)

        self._stage = nodes.attach(root, "floor", nodes.square(RADIUS), order=1)
        self._stage.set_bin(nodes.ground_bin(), 1)
        self._stage.set_shader(nodes.shader("plain", "floor"))
        self._stage.set_shader_input("radius", RADIUS)
        self._scroll = nodes.uniform(self._stage, "scroll", p3d.PTA_LVecBase2f)[0]
        self.rings = nodes.uniform(self._stage, "rings", p3d.PTA_LVecBase4f, 2)
        self.floor = root.attach_new_node("on the floor")
        self._shadow_matrix = nodes.zeros(p3d.PTA_LMatrix4f, 1)
        self.seconds = nodes.zeros(p3d.PTA_float, 1)  # by which textures scroll
        self.shadow_scene = self._cast_shadows(graphics)

    def _cast_shadows(self, graphics: Graphics) -> Any:
        """The scene whose depth, as the lamp sees it, is the shadow map."""
        self.shadows, depths = graphics.depth_buffer("shadows", self._shadow_size)
        depths.minfilter = depths.magfilter = p3d.SamplerState.FT_shadow
        scene = p3d.NodePath("shadows")
        scene.set_shader(nodes.shader("shadow", "shadow"))
        scene.set_two_sided(True)
        self.shadows.make_display_region().camera = scene.attach_new_node(p3d.Camera("lamp"))
        for root in (self.root, scene):
            root.set_shader_inputs(shadow_matrix=self._shadow_matrix, seconds=self.seconds)
        self.root.set_shader_input("shadow_map", depths)
        return scene

    def light(self, look: Look) -> None:
        """As light.glsl lays it out."""
        if look != self._look:
            self._look, (*colours, curtain, shadows, keyed) = look, look.backdrop
            wash = look.wash + keyed * (1 - look.wash)
            colours = [wash * colour for colour in colours]
            self._lighting[:] = (
                (*look.direction, look.fill),
                (*look.key, look.pool),
                (*colours[:3], curtain * wash),
                (*colours[3:], shadows),
                (keyed, 0, 0, 0),
            )

    def place(self, stage: Placement, scroll: tuple[float, float]) -> None:
        if (placed := (stage, scroll, self._look.direction)) == self._placed:
            return
        self._placed = placed
        nodes.place(self._stage, stage)
        nodes.place(self.floor, stage.carrying(Placement((-scroll[0], -scroll[1], 0.0))))
        self._scroll[:] = scroll

        away = space.scaled(space.rotate(space.inverse(stage.rotation), self._look.direction), -1)
        across = space.unit(space.cross(away, space.UP))
        axes = [space.scaled(a, 1 / SHADOW_SPAN) for a in (across, space.cross(across, away), away)]
        # Moving by whole texels keeps the shadows' edges from crawling as the floor scrolls.
        shift = [
            0.5 - round(space.dot(a, (*scroll, 0.0)) * self._shadow_size) / self._shadow_size
            for a in axes
        ]
        rows = [(*column, 0.0) for column in zip(*axes, strict=True)] + [(*shift, 1.0)]
        self._shadow_matrix[0] = p3d.LMatrix4f(*(value for row in rows for value in row))


def _drum() -> Any:
    """A drum: floor, wall and ceiling."""
    angles = np.linspace(0, 2 * np.pi, 49)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    profile = [(0, 0), (HOUSE_RADIUS, 0), (HOUSE_RADIUS, HOUSE_HEIGHT), (0, HOUSE_HEIGHT)]
    grid = np.array([np.column_stack([ring * r, np.full(len(ring), z)]) for r, z in profile])
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return nodes.geom(nodes.POINTS, quads)
