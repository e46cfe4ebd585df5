"""A show's freeze: the audience goes on seeing one frame, while the stage plays on."""

from vrcanvas.engine.frame import Frame
from vrcanvas.engine.wardrobe import Wardrobe


class Freeze:
    """Holds the last frame before a freeze. It must see every frame, drawn or not."""

    def __init__(self) -> None:
        self._held: tuple[Frame, Wardrobe] | None = None

    def shown(self, frame: Frame, wardrobe: Wardrobe) -> tuple[Frame, Wardrobe]:
        """What the audience is to see. Blackouts and fades act on a held frame too."""
        if not frame.output.frozen or self._held is None:
            self._held = (frame, wardrobe)
            return self._held
        held_frame, held_wardrobe = self._held
        return held_frame._replace(output=frame.output), held_wardrobe
