"""The whole studio as a scene."""

from vrcanvas.app.studio import Studio
from vrcanvas.controls.state import SIDES
from vrcanvas.engine.look import BACKDROPS, Look
from vrcanvas.render.aids import Aids
from vrcanvas.render.controllers import Controller
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.nodes import TOOLS_MASK
from vrcanvas.render.panel_view import PanelView
from vrcanvas.render.theatre import Theatre

CURTAIN = BACKDROPS["curtain"]


class RoomView:
    """Everything drawn for the user: the stage, the board, the aids and the controllers."""

    def __init__(self, graphics: Graphics) -> None:
        self._theatre = Theatre(graphics)
        self.root, self._graphics, self._look = self._theatre.root, graphics, Look()
        self._panel = PanelView(graphics, self.root)
        self._aids = Aids(self.root, self._theatre.floor)
        self._controllers = {side: Controller(self.root, side) for side in SIDES}

    def update(self, studio: Studio) -> None:
        stage = studio.stage
        look = studio.booth.runner.levels.look
        if look is not self._look:  # whoever works here must still see, and not live in a green box
            self._look = look
            self._theatre.light(look._replace(fill=max(look.fill, 0.5), wash=1.0, backdrop=CURTAIN))
        self._theatre.performers.expect(studio.booth.expected_bodies, self._graphics.gsg)
        self._theatre.update(stage.cast, studio.stage_place, stage.scroll)
        chosen = stage.active if len(stage.shown) > 1 else None
        chosen = prop if (prop := studio.room_tools.placing.chosen_prop) in stage.props else chosen
        marked = ((chosen, 0.45, 0.9), (studio.room_tools.placing.hover, 0.52, 0.5))
        for ring, (key, radius, opacity) in zip(self._theatre.rings, marked, strict=True):
            if key in stage.props:
                ring[:] = (*stage.props[key].mark[:2], 2.8 * radius, opacity)
            else:
                ring[:] = (*stage.place_of(key)[:2], radius, opacity) if key in stage.shown else 0
        self._panel.update(studio)
        self._aids.update(studio)
        for side, controller in self._controllers.items():
            pointer = studio.pointers[side]
            controller.update(pointer, studio.workspace.in_vr, pointer is studio.pointer)

    def draw_calls(self) -> int:
        """For one view. Nothing is culled, so each visible piece of geometry is one."""
        paths = self.root.find_all_matches("**/+GeomNode")
        return sum(p.node().get_num_geoms() for p in paths if not p.is_hidden(TOOLS_MASK))

    def settle(self, studio: Studio) -> None:
        """Update until nothing is left for later frames, as a still picture needs."""
        self.update(studio)
        while not self._panel.canvas.complete:
            self.update(studio)
