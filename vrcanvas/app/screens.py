"""Keeps a window open for each of the venue's screens whose monitor is there."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vrcanvas.bridges import ndi
from vrcanvas.bridges.courier import Courier
from vrcanvas.devices import monitors
from vrcanvas.devices.monitors import Area, Monitors
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import UserError
from vrcanvas.render.projector import Projector

HEADLESS = "it is not opened, because of --headless"


@dataclass
class _Output:
    wanted: object
    problem: str = ""
    projector: Projector | None = None
    source: Courier[Any] | None = None
    due: float = 0.0  # when its next frame goes to NDI

    def close(self) -> None:
        for part in (self.projector, self.source):
            if part:
                part.close()
        self.projector = self.source = None


class Screens:
    """Opens, updates and closes the window and NDI source of each of the venue's screens."""

    def __init__(self, chosen: Mapping[str, str], windowed: bool) -> None:
        self._chosen, self._windowed = chosen, windowed
        self._monitors: Monitors | None = None
        self._outputs: dict[int, _Output] = {}
        self._seen: object = None
        self._screens: Mapping[int, Screen] = {}

    @property
    def health(self) -> dict[str, str]:
        """What is wrong with each, if anything."""
        return {
            self._screens[key].name: output.problem
            or (output.source.problem if output.source else "")
            for key, output in self._outputs.items()
        }

    def _open(self, screen: Screen, found: list[Area], wanted: object) -> _Output:
        area = monitors.area_of(screen, found)
        if not self._windowed or (screen.monitor and area is None):
            return _Output(wanted, monitors.missing(screen, found) if self._windowed else HEADLESS)
        try:
            output = _Output(wanted, "", Projector(self._chosen, screen, area))
        except UserError as error:
            return _Output(wanted, str(error))
        if screen.ndi and ndi.is_installed():
            source = ndi.NdiSender(f"vrcanvas {screen.name}")
            output.source = Courier(source.send, source.close)
        output.problem = ndi.MISSING if screen.ndi and not output.source else ""
        return output

    def _match(self, found: list[Area]) -> None:
        """One whose monitor goes is closed, or the desktop would move it onto the operator's."""
        wanted = {
            key: (screen.monitor, monitors.area_of(screen, found), screen.ndi)
            for key, screen in self._screens.items()
        }
        for key in [
            key for key, output in self._outputs.items() if wanted.get(key) != output.wanted
        ]:
            self._outputs.pop(key).close()
        for key in wanted:
            if key not in self._outputs:
                self._outputs[key] = self._open(self._screens[key], found, wanted[key])

    def update(
        self, frame: Frame, wardrobe: Wardrobe, screens: Mapping[int, Screen], time: float
    ) -> None:
        """`screens` are those that should be open."""
        self._screens = screens
        if self._monitors is None and self._windowed and screens:
            self._monitors = Monitors()
        found = self._monitors.at(time) if self._monitors and screens else []
        if (screens, found) != self._seen:
            self._seen = (screens, found)
            self._match(found)
        for key, output in self._outputs.items():
            if (projector := output.projector) and projector.closed:
                output.close()
                output.problem = "its window was closed; turn Open screens off and on"
            elif projector:
                projector.update(frame, wardrobe, screens[key])
                if output.source and projector.copy:
                    if picture := projector.copy.swap(again := time >= output.due):
                        output.source.offer(picture)
                    output.due = max(output.due + 1 / ndi.RATE, time) if again else output.due

    def close(self) -> None:
        for output in self._outputs.values():
            output.close()
        if self._monitors:
            self._monitors.close()
