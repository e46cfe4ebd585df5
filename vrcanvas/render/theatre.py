"""The house, with a frame's performers and strings on its floor."""

from collections.abc import Collection

from vrcanvas.engine.frame import Frame
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render import wires
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.house import House
from vrcanvas.render.performers import Performers

STRINGS = 4  # drawing order


class Theatre(House):
    """Draws the room and the stage with the performers on it."""

    def __init__(self, graphics: Graphics, shadow_size: int = 2048) -> None:
        super().__init__(graphics, shadow_size)
        self._graphics = graphics
        self.performers = Performers(self.floor, self.shadow_scene)
        self._strings = wires.StringsView(self.floor, "strings and bars", STRINGS)

    def strike(self) -> None:
        """Leave only the performers."""
        for name in ("house", "floor", "**/contacts"):
            self.root.find(name).hide()

    def show(self, frame: Frame, wardrobe: Wardrobe, hidden: Collection[int] = ()) -> None:
        """Everyone who is on stage, but for the `hidden` performers and props."""
        unseen = []
        if hidden or frame.offstage:
            unseen = [
                index
                for index, key in enumerate((*frame.performers, *frame.props))
                if key in hidden or key in frame.offstage
            ]
        self.seconds[0] = frame.time
        self.performers.expect(wardrobe.expected, self._graphics.gsg)
        self.performers.update(frame.poses, wardrobe.bodies, unseen)
        is_bare = hidden and all(key in hidden for key in frame.performers)
        self._strings.show(() if is_bare else frame.strings)
