"""The window, the headset and the scene: input from them each frame, and pictures to them."""

from collections.abc import Mapping

from vrcanvas.app.seat_reading import MouseSample, SeatReading
from vrcanvas.controls.state import Buzz
from vrcanvas.devices import headset as headsets
from vrcanvas.devices import runtimes
from vrcanvas.devices.dropped_files import DropTarget
from vrcanvas.devices.gamepad import Gamepad
from vrcanvas.devices.headset import Headset, HeadsetError, HeadsetFrame, TrackerSystem
from vrcanvas.devices.mouse import Mouse, MouseState
from vrcanvas.editor.messages import Dropped, Event
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import UserError
from vrcanvas.render.cameras import DeskView, EyeViews
from vrcanvas.render.graphics import NO_DISPLAY, Graphics, has_display
from vrcanvas.render.scene import RoomView
from vrcanvas.render.vsync import Vsync


class SeatDevices:
    """What one person looks through and holds: a headset, or else the desk's window and mouse."""

    def __init__(
        self, chosen: Mapping[str, str], vr: str, windowed: bool, window: Graphics | None = None
    ) -> None:
        """With `vr` "auto", a headset that cannot be had leaves the reason in `why_no_vr`."""
        if windowed and not has_display():
            raise UserError(NO_DISPLAY)
        self._chosen, self._windowed = chosen, windowed
        self.headset: Headset | None = None
        self.trackers: TrackerSystem | None = None  # SteamVR's, when there is no headset
        self.graphics = window  # one that is open already
        self.eyes: EyeViews | None = None
        self.frame = HeadsetFrame()
        self.why_no_vr: str | None = None
        self.lost_headset = False
        self._desk: DeskView | None = None
        self._mouse: Mouse | None = None
        self._drops: DropTarget | None = None
        self._notices: list[Event] = []
        self._gamepad = Gamepad()
        try:
            self._open(vr)
        except BaseException:
            SeatDevices.close(self)
            raise

    def _open(self, vr: str) -> None:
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
        if self._windowed or self.headset:
            self._open_scene()
        try:
            self._enter_vr()
        except HeadsetError as error:
            if vr != "auto":
                raise
            problem = error
        self.why_no_vr = str(problem) if problem else None
        if self.eyes is None:
            self._leave_vr()

    def _open_scene(self) -> None:
        graphics = self._open_graphics(self._chosen, self._windowed)
        self._vsync = Vsync(graphics.surface)
        self.scene = RoomView(graphics)
        if self._windowed:
            self._mouse, self._drops = Mouse(graphics.surface), DropTarget(graphics.surface)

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

    def _enter_vr(self) -> None:
        if self.headset and self.graphics:
            self.graphics.render()  # makes the context current
            headsets.require_gl(self.headset, self.graphics.gl_version)
            self.headset.start()
            self.eyes = EyeViews(self.graphics, self.scene.root, self.headset.eye_size)

    def _leave_vr(self) -> None:
        if self.headset:
            self.headset.close()
        if self.eyes:
            self.eyes.remove()
        self.headset, self.eyes, self.frame = None, None, HeadsetFrame()
        if self.graphics and self.graphics.windowed and self._desk is None:
            self._desk = DeskView(self.graphics.surface, self.scene)

    def _lose(self, error: HeadsetError) -> None:
        self.why_no_vr, self.lost_headset = str(error), True
        self._notices.append(Notice(f"{error}. Your work is safe; carrying on at the desk.", True))
        self._leave_vr()

    def regain_headset(self, headset: Headset) -> None:
        """From a runtime that has come back. If it does not start, it is closed."""
        self.headset = headset
        if self.graphics is None:
            self._open_scene()
        try:
            self._enter_vr()
        except HeadsetError:
            self._leave_vr()
            return
        if self._desk:
            self._desk.remove()
        self._desk, self.why_no_vr, self.lost_headset = None, None, False
        self._notices.append(Notice("The headset is back."))

    def regain_trackers(self, trackers: TrackerSystem) -> None:
        self.trackers = trackers
        self._notices.append(Notice("The trackers are back."))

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

    def read(self, time: float, news: list[Event]) -> SeatReading:
        """`news` goes before the devices' own events."""
        news, self._notices = [*news, *self._notices, *self._gamepad.poll(time)], []
        if self._drops and (paths := self._drops.take()):
            news.append(Dropped(paths))
        samples: list[MouseSample] = []
        for mouse, keys in self._mouse.read() if self._mouse else [(MouseState(), [])]:
            samples.append((mouse, [*news, *keys]))
            news = []
        return SeatReading(self.frame, self.headset is not None, samples)

    def buzz(self, buzzes: list[Buzz]) -> None:
        if self.headset:
            for buzz in buzzes:
                self.headset.buzz(buzz)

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
        if self._drops:
            self._drops.close()
        if self.headset:
            self.headset.close()
        if self.trackers:
            self.trackers.close()
        if self.graphics:
            self.graphics.close()
        self.trackers = self.headset = self.graphics = self._drops = None
