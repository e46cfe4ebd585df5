"""The host's seat as a show's engine has it: in another process, which may go at any moment."""

import time

from vrcanvas.app.attachment import PATIENCE
from vrcanvas.app.peripherals import Peripherals
from vrcanvas.app.seat_reading import (
    CountDrawCalls,
    MouseSample,
    SeatNews,
    SeatReading,
    YieldForeground,
    thinned,
)
from vrcanvas.app.studio import Studio
from vrcanvas.app.supervisor_link import SupervisorLink
from vrcanvas.app.views import StageView
from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.controls.signals import Reading
from vrcanvas.controls.space import clamp
from vrcanvas.controls.state import Buzz, Controls, Key, KeyUp, Modifiers, WindowSize
from vrcanvas.devices.headset import HeadsetFrame
from vrcanvas.devices.mouse import MouseState
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.messages import Event

LONGEST_WAIT = 1 / 62  # seconds from one frame to the next, if the headset's hands do not come
STALE = 0.25  # seconds after which those that came last are no longer tracked
_NO_NEWS = SeatNews(0, 0.0, SeatReading(HeadsetFrame(), False, []), None, False, False, 0)


class DistantSeat:
    """Gives the frame loop the latest of the seat's input, and never waits long for more."""

    closed = False  # the supervisor hears of that, and ends the engine

    def __init__(self, link: SupervisorLink, windowed: bool) -> None:
        self._link, self._peripherals = link, Peripherals(windowed)
        self.speaker, self.lost_headset = self._peripherals.speaker, False
        self._latest = _NO_NEWS._replace(draws=windowed)
        self._unread: list[SeatNews] = []
        self._mouse = MouseState()
        self._releases: dict[str, Event] = {}  # that would let go of all that is held, by its name
        self._frame_began, self._stale_after = 0.0, STALE
        self._counted = -1.0  # when the draw calls were
        self._file_request: object = None

    @property
    def _silence(self) -> float:
        return time.perf_counter() - self._latest.read_at

    @property
    def headset(self) -> bool:
        return self._latest.reading.in_vr

    @property
    def draws(self) -> bool:
        return self._latest.draws

    def wait(self) -> None:
        """A headset sets the pace, so that each of its frames is one step."""
        until = self._frame_began + LONGEST_WAIT if self.headset else 0.0
        self._unread += self._link.seat_news(until)
        self._frame_began = time.perf_counter()

    def _let_go(self) -> MouseSample:
        releases, self._releases = list(self._releases.values()), {}
        return MouseState(), releases

    def _note_held(self, event: Event) -> None:
        match event:
            case Key(name):
                key = name[:-1].rpartition("+")[2] + name[-1]  # it may be "+" itself
                self._releases[key] = KeyUp(key)
            case KeyUp(key):
                self._releases.pop(key, None)
            case Modifiers():
                self._releases["modifiers"] = Modifiers([])
            case Reading(name):
                self._releases[name] = Reading(name, 0.0)

    def _samples_of(self, news: SeatNews) -> list[MouseSample]:
        samples = []
        if news.pid != self._latest.pid:  # the seat is new, or else we are
            samples.append(self._let_go())
            if news.window_size:
                samples[0][1].append(WindowSize(*news.window_size))
        else:  # one that is always slow is not taken for lost
            self._stale_after = clamp(2 * (news.read_at - self._latest.read_at), STALE, PATIENCE)
        for _, events in news.reading.samples:
            for event in events:
                self._note_held(event)
        self._latest, self.lost_headset = news, news.lost_headset
        return samples + news.reading.samples

    def poll(self, desk: Desk, time: float) -> list[tuple[Controls, list[Event]]]:
        unread, self._unread = self._unread, []
        samples: list[MouseSample] = [(self._mouse, self._peripherals.events(time))]
        for news in unread:
            samples += self._samples_of(news)
        frame, silence = self._latest.reading.frame, self._silence
        if not unread:
            frame = HeadsetFrame() if silence > self._stale_after else frame._replace(signals=())
            if silence > PATIENCE:  # a slow window's drag must not end between its frames
                samples.append(self._let_go())
        samples = thinned(samples, self._mouse)
        self._mouse = samples[-1][0]
        self._link.hands_read = self._latest.read_at if silence < self._stale_after else None
        return SeatReading(frame, self.headset, samples).inputs(desk, time)

    def buzz(self, buzzes: list[Buzz]) -> None:
        for buzz in buzzes if self.headset else ():
            self._link.tell_seat(buzz)

    def update(self, studio: Studio) -> None:
        link, workspace = self._link, studio.workspace
        if (request := studio.file_request) and request is not self._file_request:
            link.tell_seat(YieldForeground())
        self._file_request, link.seat_view = request, None
        self._peripherals.update(studio)
        if self.draws:
            overlay = self._peripherals.overlay(studio)
            link.seat_view = StageView(studio.frame, studio.wardrobe, overlay)
            if workspace.value(TIMINGS) and workspace.time > self._counted + 1:
                self._counted, studio.stopwatch.draw_calls = workspace.time, self._latest.draw_calls
                link.tell_seat(CountDrawCalls())

    def draw(self) -> None:
        """The seat draws at its own pace."""

    def close(self) -> None:
        self._peripherals.close()
