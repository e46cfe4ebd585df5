"""The process of a show's seat: it reads the headset or the desk, and draws what it is sent."""

import contextlib
import functools
import gc
import os
import pickle
import time
import traceback

from vrcanvas.app.attachment import LOADING_ALLOWANCE, Attachment, frame_allowance
from vrcanvas.app.packing import PartUnpacker
from vrcanvas.app.pipe_end import FrameBundle
from vrcanvas.app.process_messages import SEAT, ClosedByUser, PleaseEnd, Relayed, SeatOrder
from vrcanvas.app.seat_devices import SeatDevices
from vrcanvas.app.seat_reading import CountDrawCalls, SeatNews, YieldForeground
from vrcanvas.app.views import StageView
from vrcanvas.console import say
from vrcanvas.controls.state import Buzz
from vrcanvas.devices import foreground, runtimes
from vrcanvas.devices.headset import BACKENDS
from vrcanvas.devices.reconnection import Reconnection
from vrcanvas.editor.messages import Event
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import reason
from vrcanvas.render import warming

SHORTEST_FRAME = 1 / 144  # seconds, where neither a headset nor a monitor sets the pace
ANSWER = 0.006  # seconds for which a frame waits for the engine to step the hands just read
AWAY = 0.1  # seconds with no frame from the engine, after which it is not waited for
IDLE_FRAME = 0.2  # seconds, at a desk whose engine is away


def warm_up() -> None:
    warming.lines()


def _successor(order: SeatOrder, devices: SeatDevices) -> SeatOrder:
    """It looks only for what this one found, and opens with an OpenGL that will do for that."""
    chosen, vr = dict(order.chosen), "trackers" if devices.trackers else "off"
    if headset := devices.headset:
        vr = headset.backend
        if headset.minimum_gl > (3, 3):
            chosen["gl-version"] = " ".join(map(str, headset.minimum_gl))
    return SeatOrder(chosen, vr, order.windowed, is_restart=True)


class _SeatLoop:
    def __init__(self, attachment: Attachment, order: SeatOrder, devices: SeatDevices) -> None:
        self._attachment, self._order, self._devices = attachment, order, devices
        self._unpacker = PartUnpacker()
        self._wardrobe: Wardrobe | None = None
        self._news: list[Event] = []
        self._draw_calls = 0
        self._fault = ""
        is_software = devices.graphics is not None and devices.graphics.is_software
        self._allowance = frame_allowance(order.windowed, is_software)
        self._headset = Reconnection(functools.partial(runtimes.connect, order.vr))
        self._trackers = Reconnection(runtimes.connect_trackers)
        self.is_ended = False
        if why := devices.why_no_vr:
            say(f"working at the desk. {why}. (--vr off skips this search.)")
            self._news.append(Notice(f"Working at the desk. {why}."))

    def frame(self) -> None:
        attachment, devices, began = self._attachment, self._devices, time.perf_counter()
        self._reconnect()
        self._attachment.allow(self._allowance)
        if devices.draws and attachment.bundle is None:  # a scene cannot be drawn empty
            self._send_input()
            self._obey()
            attachment.wait(IDLE_FRAME)
            return
        devices.wait()
        bundle = self._answer_to(self._send_input())
        self._obey()
        if devices.draws and bundle:
            self._show(bundle)
            devices.draw()
            attachment.note_drawn(bundle)
        else:
            attachment.count_frame()
        if devices.headset is None:
            is_idle = devices.draws and not (bundle and began - bundle.made < AWAY)
            period = IDLE_FRAME if is_idle else SHORTEST_FRAME
            rest = attachment.wait if is_idle else time.sleep
            rest(max(began + period - time.perf_counter(), 0))

    def _reconnect(self) -> None:
        devices, vr = self._devices, self._order.vr
        if vr in BACKENDS and devices.headset is None:
            devices.lost_headset = True
            if headset := self._headset.result():
                self._attachment.allow(LOADING_ALLOWANCE, patience=LOADING_ALLOWANCE)
                devices.regain_headset(headset)
                self._wardrobe = None
        elif vr == "trackers" and not devices.trackers and (trackers := self._trackers.result()):
            devices.regain_trackers(trackers)

    def _send_input(self) -> float:
        devices, read_at = self._devices, time.perf_counter()
        reading, self._news = devices.read(read_at, self._news), []
        size = None
        if devices.graphics and self._order.windowed:
            width, height = devices.graphics.surface.get_size()
            size = (max(width, 1), max(height, 1))
        state = (size, devices.draws, devices.lost_headset, self._draw_calls)
        news = SeatNews(os.getpid(), read_at, reading, *state)
        self._attachment.pipe.tell(Relayed(pickle.dumps(news)))
        return read_at

    def _answer_to(self, read_at: float) -> FrameBundle | None:
        """The newest frame, which if the engine is quick shows the hands that were just read."""
        attachment = self._attachment
        while self._devices.draws and (bundle := attachment.bundle):
            left = read_at + ANSWER - time.perf_counter()
            if bundle.hands_read >= read_at or read_at - bundle.made > AWAY or left <= 0:
                break
            attachment.wait(left)
        return attachment.bundle

    def _obey(self) -> None:
        for message in self._attachment.messages():
            match pickle.loads(message.data) if isinstance(message, Relayed) else message:
                case Buzz() as buzz:
                    self._devices.buzz([buzz])
                case CountDrawCalls() if self._devices.draws:
                    self._draw_calls = self._devices.scene.draw_calls()
                case YieldForeground():
                    foreground.give_way()
                case PleaseEnd():
                    self.is_ended = True

    def _show(self, bundle: FrameBundle) -> None:
        """A fault of ours must not cost the operator their window, in every frame."""
        self._attachment.allow(max(LOADING_ALLOWANCE, self._allowance))
        try:
            view: StageView = self._unpacker.unpack(bundle.views[SEAT])
            assert view.overlay
            self._devices.show(view.frame, view.wardrobe, view.overlay)
        except Exception as error:
            if (fault := reason(error)) != self._fault:
                self._fault = fault
                traceback.print_exc()
                self._news.append(Notice(f"A fault in vrcanvas's drawing ({fault}).", True))
            return
        if view.wardrobe is self._wardrobe:
            self._attachment.allow(self._allowance)
        self._wardrobe = view.wardrobe


def run_seat(attachment: Attachment, order: SeatOrder) -> None:
    """One that is restarted opens at the desk, so that a runtime that hangs cannot hold it up."""
    vr = "off" if order.is_restart else order.vr
    with contextlib.closing(SeatDevices(order.chosen, vr, order.windowed)) as devices:
        if not order.is_restart:
            order = _successor(order, devices)
        attachment.pipe.tell(order)
        loop = _SeatLoop(attachment, order, devices)
        gc.freeze()
        while not (loop.is_ended or devices.closed):
            loop.frame()
        if devices.closed:
            attachment.pipe.tell(ClosedByUser())
