"""All that shows the stage outside the studio: screens, volumetric displays and the page."""

import contextlib
import ipaddress
import socket
import time
from collections import defaultdict, deque
from typing import Any

from vrcanvas.app import health
from vrcanvas.app.host_devices import HostDevices
from vrcanvas.app.process_messages import WantedScreens
from vrcanvas.app.screen_feed import ScreenFeed
from vrcanvas.app.screens import HEADLESS
from vrcanvas.app.studio import Studio
from vrcanvas.app.views import StageView
from vrcanvas.app.worker import Helper
from vrcanvas.bridges.courier import Courier
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.volume.sender import VolumeSender
from vrcanvas.bridges.web import guards
from vrcanvas.bridges.web.page import Page
from vrcanvas.editor.messages import Event
from vrcanvas.engine import voxels
from vrcanvas.engine.freeze import Freeze
from vrcanvas.engine.notices import Notice

VOLUMES, CHECKS = 30, 4  # a second
MOST_NOTICES, TIMED = 8, 180  # TIMED is how many frames


class Outputs:
    """Feeds the stage to the venue's screens, volumetric displays and the web page."""

    def __init__(
        self, network: Network, devices: HostDevices, screens: ScreenFeed, keeps_token: bool
    ) -> None:
        self._network, self._devices, self.screens = network, devices, screens
        self._helper = Helper() if network.web_port else None
        self.page = (
            Page(network, self._helper.call, guards.token(network, keeps_token))
            if self._helper
            else None
        )
        self._freeze = Freeze()
        senders = {display.name: VolumeSender(display) for display in network.displays}
        self._displays = {
            name: Courier(sender.send, sender.close) for name, sender in senders.items()
        }
        self._elsewhere: set[str] = set()  # the screens that another machine has run
        self._watched_since: float | None = None  # the preview, by `perf_counter`
        self._due = defaultdict[int, float](float)
        self._health: dict[str, str] = {}
        self._news: list[Event] = []
        self._notices: deque[tuple[str, bool]] = deque(maxlen=MOST_NOTICES)
        self._noticed: list[Any] = []
        self._times: deque[float] = deque(maxlen=TIMED)
        self._work = (0.0, 0.0)

    @property
    def address(self) -> str:
        """Of the page, with its token."""
        assert self.page
        host = self._network.listen
        if ipaddress.ip_address(host).is_unspecified:
            host = socket.gethostname().partition(".")[0] + ".local"
        host = f"[{host}]" if ":" in host else host
        return f"http://{host}:{self._network.web_port}/?token={self.page.token}"

    def events(self) -> list[Event]:
        events, self._news = self._news, []
        return [*events, *self.page.commands()] if self.page else events

    def _is_due(self, rate: int, now: float) -> bool:
        if due := now >= self._due[rate]:
            self._due[rate] = max(self._due[rate] + 1 / rate, now)
        return due

    def update(self, studio: Studio) -> None:
        now = studio.workspace.time
        self._times.append(now)
        frame, wardrobe = self._freeze.shown(studio.frame, studio.wardrobe)
        screens = studio.show.screens if studio.show.projecting else {}
        peers = studio.company.link.peers
        self._elsewhere |= {peer.name.casefold() for peer in peers if peer.kind == "screen"}
        if self._elsewhere:
            here = (
                item for item in screens.items() if item[1].name.casefold() not in self._elsewhere
            )
            screens = dict(here)
        wanted = WantedScreens(screens, self._serve_preview())
        is_drawn = wanted.preview or screens
        self.screens.update(wanted, StageView(frame, wardrobe) if is_drawn else None, now)
        if self._displays and self._is_due(VOLUMES, now):
            contents = voxels.contents_of(frame, wardrobe)
            for courier in self._displays.values():
                courier.offer(contents)
        if self._is_due(CHECKS, now):
            self._check()
        if self.page:
            self._note(studio)
            self.page.update(
                studio.host.remote, studio.show, studio.workspace, lambda: self._report(studio)
            )

    def _check(self) -> None:
        found = {report.name: report.problem for report in self.screens.reports()}
        found |= {name: courier.problem for name, courier in self._displays.items()}
        for name, problem in found.items():
            if problem not in ("", HEADLESS) and not self._health.get(name):
                self._news.append(Notice(f"{name}: {problem}. The show goes on.", True))
            elif self._health.get(name) and not problem:
                self._news.append(Notice(f"{name} is back."))
        self._health = found

    def _note(self, studio: Studio) -> None:
        for notice, _ in (
            posted for posted in studio.workspace.notices if posted not in self._noticed
        ):
            self._notices.appendleft(
                (f"{time.strftime('%H:%M:%S')} {notice.text}", notice.is_error)
            )
        self._noticed = studio.workspace.notices

    def _serve_preview(self) -> bool:
        """Returns whether anyone is watching it. Whoever comes to look must not see the past."""
        if not self.page:
            return False
        if not self.page.wants("preview"):
            self._watched_since = self.page.picture = None
            return False
        self._watched_since = self._watched_since or time.perf_counter()
        if (picture := self.screens.preview) and picture.made >= self._watched_since:
            self.page.picture = (picture.size, picture.pixels)
        return True

    def _report(self, studio: Studio) -> dict[str, Any]:
        found, reports = health.of_devices(studio, self._devices), self.screens.reports()
        found |= {name: courier.problem for name, courier in self._displays.items()}
        lines = list(found.items())
        for report in reports:
            name = f"{report.name} ({report.detail})" if report.detail else report.name
            lines.append((name, report.problem))
        if self._is_due(1, studio.workspace.time):
            work = sorted(map(sum, studio.stopwatch.frames)) or [0.0]
            self._work = (work[len(work) // 2], work[-1])
        seconds = self._times[-1] - self._times[0]
        return {
            "health": [
                (f"{name}: {problem}" if problem else name, bool(problem))
                for name, problem in lines
            ],
            "processes": [
                {"name": name, "pid": pid, "restarts": restarts, **vitals._asdict()}
                for name, _, pid, restarts, vitals in reports
            ],
            "notices": list(self._notices),
            "frames": {
                "rate": round((len(self._times) - 1) / seconds) if seconds else 0,
                "median": round(1e3 * self._work[0], 1),
                "worst": round(1e3 * self._work[1], 1),
            },
        }

    def close(self) -> None:
        parts = (self._helper, self.page, *self._displays.values())
        with contextlib.ExitStack() as stack:
            for part in filter(None, parts):
                stack.callback(part.close)
