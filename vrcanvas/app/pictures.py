"""Pictures of a studio as its host sees it."""

from collections.abc import Mapping

from vrcanvas.app import thumbnail_maker
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.player import Player
from vrcanvas.app.studio import Studio
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.document.document import Document
from vrcanvas.editor.messages import Opened
from vrcanvas.kernels import Array
from vrcanvas.render import pictures


def of_studio(studio: Studio, settings: Mapping[str, str], size: pictures.Size) -> Array:
    studio.host.resize(*size)
    if (thumbnails := studio.host.palette.thumbnails).wanted:
        thumbnail_maker.make_now(thumbnails)
        studio.host.resize(*size)
    overlay = OverlayMaker().settled(studio.host, studio.frame)
    return pictures.of_seat(studio.frame, studio.wardrobe, overlay, settings, size)


def of_project(
    name: str, document: Document, settings: Mapping[str, str], size: pictures.Size
) -> Array:
    """Of a studio that has just opened it."""
    player = Player(Header({}))
    player.step(Controls(0.0), [Opened(name, document)])
    player.settle()
    return of_studio(player.studio, settings, size)
