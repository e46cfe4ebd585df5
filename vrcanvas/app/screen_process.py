"""The process of one of the venue's screens, or of the page's preview."""

import time
from collections.abc import Mapping
from typing import Any

from vrcanvas.app.attachment import ALLOWANCE, LOADING_ALLOWANCE, Attachment, frame_allowance
from vrcanvas.app.packing import PartUnpacker
from vrcanvas.app.process_messages import AUDIENCE, ClosedByUser, PreviewPicture, ScreenPlace
from vrcanvas.app.views import StageView
from vrcanvas.bridges import ndi
from vrcanvas.bridges.courier import Courier
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render import warming
from vrcanvas.render.audience import Audience, Copy
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.projector import Projector

REDRAW = 0.2  # seconds between drawings of a picture that is held, in case it was covered
PREVIEW_SIZE, PREVIEW_SHADOWS = (640, 360), 1024  # pixels
SOFTWARE_PREVIEWS = 2  # a second


def warm_up() -> None:
    warming.strings()


class ScreenWindow:
    """A screen's window, and its NDI source."""

    def __init__(self, chosen: Mapping[str, str], place: ScreenPlace) -> None:
        self.place, screen = place, place.screen
        self.projector = Projector(chosen, screen, place.area)
        self._source: Courier[Any] | None = None
        self._due = 0.0  # when its next frame goes to NDI
        if screen.ndi and ndi.is_installed():
            sender = ndi.NdiSender(f"vrcanvas {screen.name}")
            self._source = Courier(sender.send, sender.close)

    @property
    def problem(self) -> str:
        if self._source:
            return self._source.problem
        return ndi.MISSING if self.place.screen.ndi else ""

    def suits(self, place: ScreenPlace) -> bool:
        return (place.area, place.screen.ndi) == (self.place.area, self.place.screen.ndi)

    def draw(self, view: StageView) -> None:
        projector, now = self.projector, time.monotonic()
        projector.update(view.frame, view.wardrobe, self.place.screen)
        if self._source and projector.copy:
            if picture := projector.copy.swap(again := now >= self._due):
                self._source.offer(picture)
            if again:
                self._due = max(self._due + 1 / ndi.RATE, now)
        projector.draw()

    def close(self) -> None:
        self.projector.close()
        if self._source:
            self._source.close()


def run_screen(attachment: Attachment, chosen: Mapping[str, str]) -> None:
    """It draws the newest frame that it has, and so holds its picture while none comes."""
    unpacker = PartUnpacker()
    window: ScreenWindow | None = None
    place: ScreenPlace | None = None
    wardrobe: Wardrobe | None = None
    while not (window and window.projector.closed):
        attachment.allow(ALLOWANCE)
        attachment.wait(REDRAW)
        bundle = attachment.bundle
        for message in attachment.messages():
            if isinstance(message, ScreenPlace):
                place = message
        if bundle is None or place is None:
            continue
        if window is None or not window.suits(place):
            attachment.allow(LOADING_ALLOWANCE, patience=LOADING_ALLOWANCE)
            if window:
                window.close()
            window, wardrobe = ScreenWindow(chosen, place), None
        else:
            attachment.allow(LOADING_ALLOWANCE)
        view: StageView = unpacker.unpack(bundle.views[AUDIENCE])
        usual = frame_allowance(place.area is None, window.projector.is_software)
        if view.wardrobe is wardrobe or usual > LOADING_ALLOWANCE:
            attachment.allow(usual)
        window.place, wardrobe = place, view.wardrobe
        window.draw(view)
        attachment.problem = window.problem
        attachment.note_drawn(bundle)
    attachment.pipe.tell(ClosedByUser())


def run_preview(attachment: Attachment, chosen: Mapping[str, str]) -> None:
    graphics, unpacker, made = Graphics(chosen, windowed=False), PartUnpacker(), 0.0
    audience = Audience(graphics, PREVIEW_SIZE, PREVIEW_SHADOWS)
    copy = Copy(graphics, audience)
    while True:
        attachment.allow(LOADING_ALLOWANCE)
        attachment.wait(REDRAW)
        if (bundle := attachment.bundle) is None or bundle.made == made:
            continue
        made, view = bundle.made, unpacker.unpack(bundle.views[AUDIENCE])
        audience.update(view.frame, view.wardrobe)
        copy.swap(True)
        graphics.render()
        if picture := copy.swap(False):
            size, pixels = picture
            attachment.pipe.tell(PreviewPicture(made, size, bytes(memoryview(pixels))))
        attachment.note_drawn(bundle)
        if graphics.is_software:
            time.sleep(max(made + 1 / SOFTWARE_PREVIEWS - time.perf_counter(), 0))
