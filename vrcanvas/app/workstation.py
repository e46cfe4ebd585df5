"""The window, the headset and the scene: input from them each frame, and pictures to them."""

from collections.abc import Mapping

from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.studio import Studio
from vrcanvas.app.thumbnail_maker import ThumbnailMaker
from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.controls.state import Buzz, Controls, Hand
from vrcanvas.devices import headset as headsets
from vrcanvas.devices import runtimes
from vrcanvas.devices.desktop import Desktop, has_file_dialogs
from vrcanvas.devices.dropped_files import DropTarget
from vrcanvas.devices.gamepad import Gamepad
from vrcanvas.devices.headset import Headset, HeadsetError, HeadsetFrame
from vrcanvas.devices.microphone import Microphone
from vrcanvas.devices.mouse import Mouse
from vrcanvas.devices.speaker import Speaker
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.messages import Dropped, Event, FileDialogs
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import UserError
from vrcanvas.render.cameras import DeskView, EyeViews
from vrcanvas.render.graphics import NO_DISPLAY, Graphics, has_display
from vrcanvas.render.scene import RoomView
from vrcanvas.render.vsync import Vsync
from vrcanvas.show.records import AUDIO


class Workstation:
    """One person's devices: a headset, or else the desk's window and mouse, and the sound."""

    def __init__(
        self, chosen: Mapping[str, str], vr: str, windowed: bool, window: Graphics | None = None
    ) -> None:
        """With `vr` "auto", a headset that cannot be had leaves the reason in `why_no_vr`."""
        if windowed and not has_display():
            raise UserError(NO_DISPLAY)
        self.headset: Headset | None = None
        self.trackers: headsets.TrackerSystem | None = None  # SteamVR's, when there is no headset
        self.graphics = window  # one that is open already
        self.eyes: EyeViews | None = None
        self.frame = HeadsetFrame()
        self.why_no_vr: str | None = None
        self.lost_headset = False
        self._desk: DeskView | None = None
        self._overlays, self._thumbnails = OverlayMaker(), ThumbnailMaker()
        self._mouse: Mouse | None = None
        self._drops: DropTarget | None = None
        self._desktop = Desktop()
        self._notices: list[Event] = []
        self._counted = -1.0  # when the draw calls were
        self._gamepad, self.speaker = Gamepad(), Speaker(wait=False)
        self.microphone = Microphone()
        try:
            self._open(chosen, vr, windowed)
        except BaseException:
            self.close()
            raise

    def _open(self, chosen: Mapping[str, str], vr: str, windowed: bool) -> None:
        problem = None
        try:
            self.headset = None if vr in ("off", "trackers") else runtimes.connect(vr)
        except HeadsetError as error:
            if vr != "auto":
                raise
            problem = error
        if vr in ("auto", "trackers") and self.headset is None:
            try:
                self.trackers = runtimes.connect_trackers()
            except HeadsetError:
                if vr != "auto":
                    raise
        if windowed or self.headset:
            graphics = self._open_graphics(chosen, windowed)
            self._vsync = Vsync(graphics.engine)
            self.scene = RoomView(graphics)
            if windowed:
                self._mouse, self._drops = Mouse(graphics.surface), DropTarget(graphics.surface)
                self._notices += [FileDialogs()] if has_file_dialogs() else []
            if self.headset:
                graphics.render()  # makes the context current
                try:
                    headsets.require_gl(self.headset, graphics.gl_version)
                    self.headset.start()
                    self.eyes = EyeViews(graphics, self.scene.root, self.headset.eye_size)
                except HeadsetError as error:
                    if vr != "auto":
                        raise
                    problem = error
        self.why_no_vr = str(problem) if problem else None
        if self.eyes is None:
            self._leave_vr()

    def _open_graphics(self, chosen: Mapping[str, str], windowed: bool) -> Graphics:
        """With as new an OpenGL as the headset's runtime needs, if the driver has one."""
        self.graphics = self.graphics or Graphics(chosen, windowed)
        if self.headset and self.graphics.gl_version < self.headset.minimum_gl:
            # Some drivers give just the version that was asked for, though they have a newer one.
            major, minor = self.headset.minimum_gl
            self.graphics.close()
            try:
                self.graphics = Graphics({**chosen, "gl-version": f"{major} {minor}"}, windowed)
            except UserError:
                self.graphics = Graphics(chosen, windowed)
        return self.graphics

    def _leave_vr(self) -> None:
        if self.headset:
            self.headset.close()
        if self.eyes:
            self.eyes.remove()
        self.headset, self.eyes, self.frame = None, None, HeadsetFrame()
        if self.graphics and self.graphics.windowed:
            self._desk = DeskView(self.graphics.surface, self.scene)

    def _lose(self, error: HeadsetError) -> None:
        self.why_no_vr, self.lost_headset = str(error), True
        self._notices.append(Notice(f"{error}. Your work is safe; carrying on at the desk.", True))
        self._leave_vr()

    @property
    def closed(self) -> bool:
        return self._mouse is not None and self._mouse.closed

    def wait(self) -> None:
        """Wait for the headset's next frame, if there is a headset."""
        if self.headset:
            try:
                self.frame = self.headset.begin_frame()
            except HeadsetError as error:
                self._lose(error)
        elif self.trackers:
            try:
                self.frame = HeadsetFrame(signals=self.trackers.poll())
            except HeadsetError as error:
                self._notices.append(Notice(f"{error}, and its trackers with it.", True))
                self.trackers.close()
                self.trackers, self.frame = None, HeadsetFrame()

    def poll(self, desk: Desk, time: float) -> list[tuple[Controls, list[Event]]]:
        frame = self.frame
        samples: list[tuple[Controls, list[Event]]] = []
        self._notices += [*self._desktop.events(), *self._gamepad.poll(time)]
        self._notices += self.microphone.poll(time)
        if self._drops and (paths := self._drops.take()):
            self._notices.append(Dropped(paths))
        for hand, keys in self._mouse.poll(desk) if self._mouse else [(Hand(), [])]:
            controls = Controls(time, desk.camera, right=hand)
            if self.headset:
                controls = Controls(time, frame.head, frame.left, frame.right, in_vr=True)
            samples.append((controls, [*self._notices, *(() if samples else frame.signals), *keys]))
            self._notices = []
        return samples

    def buzz(self, buzzes: list[Buzz]) -> None:
        if self.headset:
            for buzz in buzzes:
                self.headset.buzz(buzz)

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
        if self._mouse:
            self._serve_desktop(studio)
        gear = studio.host.gear
        device = gear.setup.microphone if gear.bodies.voice.is_on else None
        self.microphone.want(device, keeps_samples=studio.engine.tracks.recording)
        audio, levels = studio.workspace.document[AUDIO], studio.show.runner.levels
        self._notices += self.speaker.play_cues(audio, levels)
        self._notices += self.speaker.update(
            studio.engine.tracks, studio.engine.transport, studio.workspace.time
        )
        if self._desk or self.eyes:
            self._thumbnails.update(studio.host.palette.thumbnails)
            overlay = self._overlays.make(studio.host, studio.frame)
            self.show(studio.frame, studio.wardrobe, overlay)
            if studio.workspace.value(TIMINGS) and studio.workspace.time > self._counted + 1:
                self._counted = studio.workspace.time
                studio.stopwatch.draw_calls = self.scene.draw_calls()

    def show(self, frame: Frame, wardrobe: Wardrobe, overlay: Overlay) -> None:
        """Only while it `draws`."""
        self.scene.update(frame, wardrobe, overlay)
        if self._desk:
            self._desk.update(overlay.viewpoint)
        if self.eyes:
            self.eyes.update(self.frame.eyes)

    @property
    def draws(self) -> bool:
        return bool(self._desk or self.eyes)

    def draw(self) -> None:
        if self.graphics and self.draws:
            self._vsync.update(has_headset=self.headset is not None)
            self.graphics.render()
        if self.headset and self.eyes:
            try:
                self.headset.end_frame(self.eyes.texture_names() if self.frame.eyes else None)
            except HeadsetError as error:
                self._lose(error)

    def close(self) -> None:
        self.speaker.close()
        self.microphone.close()
        self._desktop.close()
        if self._drops:
            self._drops.close()
        self._thumbnails.close()
        if self.headset:
            self.headset.close()
        if self.trackers:
            self.trackers.close()
        if self.graphics:
            self.graphics.close()
        self.trackers = self.headset = self.graphics = self._drops = None
