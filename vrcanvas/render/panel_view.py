"""A seat's panels: flat over a desk's window, or each on its own plane in the room."""

import math
from typing import Any

from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.panels import WINDOW, Panel, strip_of
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render import ink, nodes, sheet_view
from vrcanvas.render.captions import CaptionsView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lettering import Lettering
from vrcanvas.render.monitor import Monitor
from vrcanvas.render.panel_geometry import PanelGeometry, PanelTextures
from vrcanvas.render.sheet_view import SheetView

# Drawing order. Panels go from the farthest to the nearest, with the sheet inside its own.
UPSTAGE, CAPTIONS, FARTHEST, SHEET = 2, 7, 10, 30
NEARER = SHEET + sheet_view.ORDERS
LABELS = 100


class _PanelNodes:
    """One panel's place, and its triangles under the sheet and over it."""

    def __init__(self, parent: Any, geometry: PanelGeometry, strip: int) -> None:
        self.root = parent.attach_new_node("panel")
        self._opacity = nodes.uniform(self.root, "opacity", p3d.PTA_float)[0]
        self._groups = [(strip, is_over) for is_over in (False, True)]
        self._parts = [nodes.attach(self.root, "part", geometry.geom(g), 0) for g in self._groups]
        self._switches = [nodes.SceneSwitch(part) for part in self._parts]
        self._placed: object = None
        self._order = 0

    def show(self, panel: Panel, order: int, groups: Any) -> None:
        self._opacity[0] = panel.opacity
        for switch, group in zip(self._switches, self._groups, strict=True):
            switch.set(group in groups)
        if order != self._order:
            self._order = order
            self._parts[0].set_bin("fixed", order)
            self._parts[1].set_bin("fixed", NEARER)
        if panel.name != WINDOW and (panel.placement, panel.pivot) != self._placed:
            self._placed, (x, y) = (panel.placement, panel.pivot), panel.pivot
            corner = Placement((-x / 1000, y / 1000, 0.0), scale=0.001)
            nodes.place(self.root, panel.placement.carrying(corner))

    def hide(self) -> None:
        for switch in self._switches:
            switch.set(False)


class PanelView:
    """Draws the panels, the sheet among them, and the captions in the room."""

    def __init__(self, graphics: Graphics, room: Any) -> None:
        letters = Lettering()
        self.flat = p3d.NodePath("window")  # a scene of its own, in the surface's units
        self.flat.set_depth_test(False)
        self._floating = room.attach_new_node("panels")
        self._floating.hide(nodes.STAGE_MASK)
        inked = ink.inked(self._floating, "captions", letters.texture)
        self._captions = CaptionsView(inked, CAPTIONS, letters)
        self._labels = CaptionsView(inked, LABELS, letters)  # a controller's, over the panels
        self._sheet, self._monitor = (
            SheetView(graphics, self.flat, SHEET, letters),
            Monitor(graphics),
        )
        self._geometry, self._textures = PanelGeometry(), PanelTextures()
        for root in (self.flat, self._floating):
            root.set_shader(nodes.shader("panel", "panel"))
            root.set_shader_inputs(
                letters=self._textures.glyphs,
                thumbnails=self._textures.thumbnails,
                monitor=self._monitor.texture,
            )
        self._nodes: dict[str, _PanelNodes] = {}

    def _nodes_of(self, panel: Panel) -> _PanelNodes:
        if panel.name not in self._nodes:
            parent = self.flat if panel.name == WINDOW else self._floating
            self._nodes[panel.name] = _PanelNodes(parent, self._geometry, strip_of(panel.rect.x))
        return self._nodes[panel.name]

    def update(self, frame: Frame, wardrobe: Wardrobe, overlay: Overlay) -> None:
        picture, eyes = overlay.panels, overlay.viewpoint.head.position
        self._geometry.show(picture.mesh)
        self._textures.show(picture.glyphs, picture.thumbnails)
        distances = {p.name: math.dist(p.placement.position, eyes) for p in picture.panels}
        for name in self._nodes.keys() - distances.keys():
            self._nodes[name].hide()
        order, sheet_on, to_stage = FARTHEST, None, math.dist(overlay.stage.position, eyes)
        for panel in sorted(picture.panels, key=lambda panel: -distances[panel.name]):
            own = self._nodes_of(panel)
            has_sheet = picture.sheet is not None and panel.rect.holds(picture.sheet.rect.centre)
            is_upstage = distances[panel.name] > to_stage and not has_sheet and sheet_on is None
            own.show(panel, UPSTAGE if is_upstage else order, picture.mesh.triangles)
            order += 1
            if has_sheet:
                order, sheet_on = NEARER + 1, own.root if panel.opacity > 0.5 else None
        self._sheet.update(sheet_on, picture.sheet if sheet_on else None, overlay.canvas)
        seen = frame._replace(camera=overlay.monitored) if overlay.monitored else frame
        self._monitor.update(seen, wardrobe, overlay.monitor, picture.monitor is not None)
        self._captions.show(overlay.captions, overlay.viewpoint)
        self._labels.show(overlay.labels, overlay.viewpoint)
