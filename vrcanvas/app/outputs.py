"""All that shows the stage outside the studio: screens, volumetric displays and the page."""

import contextlib
import ipaddress
import socket
import time
from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any

from vrcanvas.app import health
from vrcanvas.app.screens import HEADLESS, Screens
from vrcanvas.app.studio import Studio
from vrcanvas.app.worker import Helper
from vrcanvas.app.workstation import Workstation
from vrcanvas.bridges.courier import Courier
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.volume.sender import VolumeSender
from vrcanvas.bridges.web import guards
from vrcanvas.bridges.web.page import Page
from vrcanvas.editor.messages import Event
from vrcanvas.engine import voxels
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.freeze import Freeze
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import UserError
from vrcanvas.render.audience import Audience, Copy
from vrcanvas.render.graphics import Graphics

VOLUMES, CHECKS = 30, 4  # a second
PREVIEWS, SOFTWARE_PREVIEWS = 8, 2
PREVIEW, MOST_NOTICES, TIMED = (640, 360), 8, 180  # TIMED is how many frames


class Outputs:
    """Feeds the stage to the venue's screens, volumetric displays and the web page."""

    def __init__(
        self,
        chosen: Mapping[str, str],
        network: Network,
        workstation: Workstation,
        windowed: bool,
        resumed: bool,
    ) -> None:
        self._chosen, self._network, self._workstation = chosen, network, workstation
        self._helper = Helper() if network.web_port else None
        self.page = (
            Page(network, self._helper.call, guards.token(network, resumed))
            if self._helper
            else None
        )
        self._screens, self._freeze = Screens(chosen, windowed), Freeze()
        senders = {display.name: VolumeSender(display) for display in network.displays}
        self._displays = {
            name: Courier(sender.send, sender.close) for name, sender in senders.items()
        }
        self._graphics: Graphics | None = None  # for the preview, if the workstation has none
        self._preview: tuple[Audience, Copy] | None = None
        self._no_preview = ""
        self.drawing = False  # whether the preview needs this frame drawn
        self._previews, self._due = PREVIEWS, defaultdict[int, float](float)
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
        self._screens.update(frame, wardrobe, screens, now)
        if self._displays and self._is_due(VOLUMES, now):
            contents = voxels.contents_of(frame, wardrobe)
            for courier in self._displays.values():
                courier.offer(contents)
        if self._is_due(CHECKS, now):
            self._check()
        if self.page:
            self._note(studio)
            self._film(frame, wardrobe, now, studio.show.projecting)
            self.page.update(
                studio.host.remote, studio.show, studio.workspace, lambda: self._report(studio)
            )

    def _check(self) -> None:
        found = self._screens.health | {n: courier.problem for n, courier in self._displays.items()}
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

    def _film(self, frame: Frame, wardrobe: Wardrobe, now: float, projecting: bool) -> None:
        assert self.page
        watched = self.page.wants("preview")
        is_new = (watched or projecting) and not (self._preview or self._no_preview)
        if is_new:
            self._open_preview()
        if self._preview is None:
            return
        audience, copy = self._preview
        # A new one is drawn at once, so that its shaders are not compiled during a cue.
        self.drawing = is_new or (watched and self._is_due(self._previews, now))
        picture = copy.swap(self.drawing) or self.page.picture
        self.page.picture = picture if watched else None  # or the next to look would see the past
        if self.drawing:
            audience.update(frame, wardrobe)
        else:
            audience.rest()

    def _open_preview(self) -> None:
        try:
            graphics = self._workstation.graphics
            if graphics is None:
                graphics = self._graphics = Graphics(self._chosen, windowed=False)
            self._previews = SOFTWARE_PREVIEWS if graphics.is_software else PREVIEWS
            audience = Audience(graphics, PREVIEW, 1024)
            self._preview = (audience, Copy(graphics, audience))
        except UserError as error:
            self._no_preview = str(error)

    def draw(self) -> None:
        """For when the workstation draws nothing."""
        if self.drawing and (graphics := self._graphics or self._workstation.graphics):
            graphics.render()

    def _report(self, studio: Studio) -> dict[str, Any]:
        found = health.of_devices(studio, self._workstation) | self._health
        if self._no_preview:
            found["Preview"] = self._no_preview
        if self._is_due(1, studio.workspace.time):
            work = sorted(map(sum, studio.stopwatch.frames)) or [0.0]
            self._work = (work[len(work) // 2], work[-1])
        seconds = self._times[-1] - self._times[0]
        return {
            "health": [
                (f"{name}: {problem}" if problem else name, bool(problem))
                for name, problem in found.items()
            ],
            "notices": list(self._notices),
            "frames": {
                "rate": round((len(self._times) - 1) / seconds) if seconds else 0,
                "median": round(1e3 * self._work[0], 1),
                "worst": round(1e3 * self._work[1], 1),
            },
        }

    def close(self) -> None:
        parts = (self._graphics, self._screens, self._helper, self.page, *self._displays.values())
        with contextlib.ExitStack() as stack:
            for part in filter(None, parts):
                stack.callback(part.close)
