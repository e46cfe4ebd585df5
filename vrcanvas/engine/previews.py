"""What a hand points at shows on the stage for as long as it does."""

from collections.abc import Iterable

from vrcanvas.engine.layers import Layer
from vrcanvas.engine.source import Beneath, Level, Source
from vrcanvas.engine.stage import Stage


class Previews(Source):
    """Gives the moments that seats are scrubbing or browsing, in place of what is playing."""

    name = "previews"
    level = Level.PREVIEW
    drives = False

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        return self._stage.previews.items()
