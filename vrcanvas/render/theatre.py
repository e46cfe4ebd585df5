"""The house, with performers on its floor."""

from vrcanvas.controls.space import Placement
from vrcanvas.engine.cast import Cast
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.house import House
from vrcanvas.render.performers import Performers


class Theatre(House):
    """Draws the room and the stage with the performers on it."""

    def __init__(self, graphics: Graphics, shadow_size: int = 2048) -> None:
        super().__init__(graphics, shadow_size)
        self.performers = Performers(self.floor, self.shadow_scene)

    def strike(self) -> None:
        """Leave only the performers."""
        for name in ("house", "floor", "**/contacts"):
            self.root.find(name).hide()

    def update(self, cast: Cast, stage: Placement, scroll: tuple[float, float]) -> None:
        self.performers.update(cast)
        self.place(stage, scroll)
