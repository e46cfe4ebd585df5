"""What serves a studio and needs no window: its sound, microphone, clipboard and file dialogs."""

from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.studio import Studio
from vrcanvas.app.thumbnail_maker import ThumbnailMaker
from vrcanvas.devices.desktop import Desktop, has_file_dialogs
from vrcanvas.devices.microphone import Microphone
from vrcanvas.devices.speaker import Speaker
from vrcanvas.editor.messages import Event, FileDialogs
from vrcanvas.engine.overlay import Overlay
from vrcanvas.show.records import AUDIO


class Peripherals:
    """The devices and helpers that stay with the engine, wherever the host's window is."""

    def __init__(self, windowed: bool) -> None:
        self._windowed = windowed
        self._overlays, self._thumbnails = OverlayMaker(), ThumbnailMaker()
        self._desktop = Desktop()
        self._news: list[Event] = [FileDialogs()] if windowed and has_file_dialogs() else []
        self.speaker, self.microphone = Speaker(wait=False), Microphone()

    def events(self, time: float) -> list[Event]:
        news, self._news = self._news, []
        return [*news, *self._desktop.events(), *self.microphone.poll(time)]

    def _serve_desktop(self, studio: Studio) -> None:
        surface = studio.host.interface.surface
        if surface.is_typing:
            self._desktop.prepare()
        copied, wants_paste = surface.clipboard.take()
        if copied is not None:
            self._desktop.copy(copied)
        if wants_paste:
            self._desktop.paste()
        self._desktop.show_dialog(studio.file_request)

    def update(self, studio: Studio) -> None:
        if self._windowed:
            self._serve_desktop(studio)
        gear = studio.host.gear
        device = gear.setup.microphone if gear.bodies.voice.is_on else None
        self.microphone.want(device, keeps_samples=studio.engine.tracks.recording)
        audio, levels = studio.workspace.document[AUDIO], studio.show.runner.levels
        self._news += self.speaker.play_cues(audio, levels)
        self._news += self.speaker.update(
            studio.engine.tracks, studio.engine.transport, studio.workspace.time
        )

    def overlay(self, studio: Studio) -> Overlay:
        """The host's. Call it in each frame that is drawn."""
        self._thumbnails.update(studio.host.palette.thumbnails)
        return self._overlays.make(studio.host, studio.frame)

    def close(self) -> None:
        self.speaker.close()
        self.microphone.close()
        self._desktop.close()
        self._thumbnails.close()
