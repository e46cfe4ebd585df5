"""The room as one seat sees it: a frame, and that seat's overlay."""

from vrcanvas.controls.state import SIDES
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.look import BACKDROPS, Look
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render import performers, wires
from vrcanvas.render.backdrop import BackdropView
from vrcanvas.render.controllers import Controller
from vrcanvas.render.doubles import DoublesView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.nodes import STAGE_MASK, TOOLS_MASK
from vrcanvas.render.panel_view import PanelView
from vrcanvas.render.theatre import Theatre

CURTAIN = BACKDROPS["curtain"]
GHOSTS, WIRES = 3, 5  # drawing order: after the floor, before the panels


class RoomView:
    """Everything drawn for the user: the stage, the panels, the aids and the controllers."""

    def __init__(self, graphics: Graphics) -> None:
        self._theatre, self._look = Theatre(graphics), Look()
        self.root = room = self._theatre.root
        self._rings: object = None
        self.panels = PanelView(graphics, room)
        self.flat = self.panels.flat
        self._onion_skins = DoublesView(performers.ghostly(room, GHOSTS))
        self._ghosts = DoublesView(performers.ghostly(room, GHOSTS))
        self._models = DoublesView(performers.solid(room, on_stage=False))
        self._hung_poses = DoublesView(performers.solid(room, on_stage=False))
        self._picture = BackdropView(room)
        self._wires = wires.WiresView(room, "wires", WIRES)
        self._wires.node.set_depth_test(False)  # a handle lies inside the body
        self._wires.node.hide(STAGE_MASK)
        self._controllers = {side: Controller(room, side) for side in SIDES}

    def update(self, frame: Frame, wardrobe: Wardrobe, overlay: Overlay) -> None:
        theatre, look = self._theatre, frame.look
        if look != self._look:  # whoever works here must still see, and not live in a green box
            self._look = look
            theatre.light(look._replace(fill=max(look.fill, 0.5), wash=1.0, backdrop=CURTAIN))
        theatre.show(frame, wardrobe, overlay.hidden)
        theatre.place(overlay.stage, overlay.scroll)
        if overlay.rings != self._rings:
            theatre.rings[0], theatre.rings[1] = self._rings = overlay.rings
        self.panels.update(frame, wardrobe, overlay)
        self._onion_skins.show(overlay.onion_skins)
        self._ghosts.show(overlay.ghosts)
        self._models.show(overlay.models)
        self._hung_poses.show(overlay.hung_poses)
        self._picture.show(overlay.picture)
        self._wires.show(overlay.wires)
        for side, controller in self._controllers.items():
            controller.update(overlay.hands[side], overlay.viewpoint.in_vr)

    def draw_calls(self) -> int:
        """For one view. Nothing is culled, so each visible piece of geometry is one."""
        paths = (
            p for root in (self.root, self.flat) for p in root.find_all_matches("**/+GeomNode")
        )
        return sum(path.node().get_num_geoms() for path in paths if not path.is_hidden(TOOLS_MASK))
