"""A show's engine's side of the pipe to its supervisor, which passes things on."""

import functools
import pickle
import time

from vrcanvas.app import views
from vrcanvas.app.attachment import Attachment
from vrcanvas.app.packing import PartPacker
from vrcanvas.app.process_messages import (
    PleaseEnd,
    PreviewPicture,
    ProcessReport,
    ProcessReports,
    Relayed,
    WantedScreens,
)
from vrcanvas.app.seat_reading import SeatNews
from vrcanvas.app.views import StageView


class SupervisorLink:
    """Sends each frame's views for the screens and the seat, and gathers what comes back."""

    def __init__(self, attachment: Attachment, windowed: bool, holds_screens: bool) -> None:
        self.holds_screens = holds_screens  # they are sent nothing, and so keep their pictures
        self.is_asked_to_end = False
        self.preview: PreviewPicture | None = None
        self.seat_view: StageView | None = None  # of this frame
        self.hands_read: float | None = None  # when the hands in this frame were, if there are any
        self._attachment, self._packer = attachment, PartPacker()
        self._windowed = windowed
        self._wanted: WantedScreens | None = None
        self._reports: list[ProcessReport] = []
        self._seat_news: list[SeatNews] = []

    def _gather(self) -> None:
        for message in self._attachment.messages():
            match message:
                case Relayed(data):
                    self._seat_news.append(pickle.loads(data))
                case ProcessReports(reports):
                    self._reports = reports
                case PreviewPicture():
                    self.preview = message
                case PleaseEnd():
                    self.is_asked_to_end = True

    def seat_news(self, until: float = 0.0) -> list[SeatNews]:
        """All that has come since the last call. It waits `until` then for any."""
        self._gather()
        while not self._seat_news and (left := until - time.perf_counter()) > 0:
            self._attachment.wait(left)
            self._gather()
        news, self._seat_news = self._seat_news, []
        return news

    def tell_seat(self, message: object) -> None:
        self._attachment.pipe.tell(Relayed(pickle.dumps(message)))

    def update(self, wanted: WantedScreens, view: StageView | None, now: float) -> None:
        self._gather()
        pipe, made = self._attachment.pipe, time.perf_counter()
        if self.holds_screens or not (self._windowed or wanted.preview):
            view = None
        if wanted != self._wanted and not self.holds_screens:
            self._wanted = wanted
            pipe.tell(wanted)
        if view or self.seat_view:
            times = (made, self.hands_read or made)
            pipe.offer(functools.partial(views.bundle, self._packer, *times, view, self.seat_view))
        self._attachment.problem = pipe.problem

    def reports(self) -> list[ProcessReport]:
        return self._reports

    def close(self) -> None:
        """The screens are the supervisor's to close."""
