"""How the engine's frames reach the screens' processes."""

import time
from collections.abc import Mapping
from typing import Protocol

from vrcanvas.app import views
from vrcanvas.app.children import ProcessStarter
from vrcanvas.app.packing import PartPacker
from vrcanvas.app.process_messages import PreviewPicture, ProcessReport, WantedScreens
from vrcanvas.app.screens import Screens
from vrcanvas.app.views import StageView
from vrcanvas.bridges.courier import Courier


class ScreenFeed(Protocol):
    """The screens as an engine has them: its own children, or else its supervisor's."""

    preview: PreviewPicture | None  # the latest

    def update(self, wanted: WantedScreens, view: StageView | None, now: float) -> None:
        """Call in each frame. There is no `view` if nothing would draw it."""

    def reports(self) -> list[ProcessReport]: ...

    def close(self) -> None: ...


class StudioScreens:
    """The screens of a studio, which has no supervisor, and keeps them itself."""

    def __init__(self, chosen: Mapping[str, str], windowed: bool) -> None:
        self.preview: PreviewPicture | None = None
        self._screens = Screens(chosen, windowed, ProcessStarter(), self._keep_preview)
        self._packer, self._windowed = PartPacker(), windowed
        self._courier = Courier(self._send, lambda: None)

    def _keep_preview(self, picture: PreviewPicture) -> None:
        self.preview = picture

    def _send(self, timed_view: tuple[float, StageView]) -> None:
        made, view = timed_view
        self._screens.offer(views.bundle(self._packer, made, made, view))

    def update(self, wanted: WantedScreens, view: StageView | None, now: float) -> None:
        self._screens.tend(wanted, now)
        if view and (self._windowed or wanted.preview):
            self._courier.offer((time.perf_counter(), view))

    def reports(self) -> list[ProcessReport]:
        return self._screens.reports()

    def close(self) -> None:
        self._courier.close()
        self._screens.close()
