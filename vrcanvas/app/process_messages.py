"""What a show's processes tell each other. This loads little, as the supervisor must."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.bridges.network import Network
from vrcanvas.engine.screen import Screen

AUDIENCE, SEAT = "audience", "seat"  # the views of a frame


class Duty(NamedTuple):
    """What a process that has started is to be: a function of a module, and its arguments."""

    module: str
    function: str
    arguments: tuple[Any, ...]


class Vitals(NamedTuple):
    """A process is alive, and this is how its frames go. Times are seconds."""

    patience: float  # after so long with no more of these, it is to be killed
    frames: int = 0
    missed: int = 0  # refreshes of a 60 Hz monitor for which it had no new frame
    delay: float = 0.0  # lately, from reading the hands until their frame was drawn
    drawn: float = 0.0  # when the latest frame that it drew was made
    problem: str = ""


class CannotOpen(NamedTuple):
    """The last words of a process that has met a `UserError`."""

    reason: str


class ClosedByUser(NamedTuple):
    """The last words of a process whose window was closed, or whose user chose Quit."""


class PleaseEnd(NamedTuple):
    """Asks a process to put its work away and end."""


class ProcessReport(NamedTuple):
    """What the operator is told of one process."""

    name: str
    problem: str = ""
    pid: int | None = None
    restarts: int = 0
    vitals: Vitals = Vitals(0.0)

    @property
    def detail(self) -> str:
        """Such as "9 ms behind the hands, restarted once"."""
        delay, count = self.vitals.delay, self.restarts
        details = [f"{1e3 * delay:.0f} ms behind the hands"] if delay else []
        if count:
            details.append("restarted once" if count == 1 else f"restarted {count} times")
        return ", ".join(details)


class ProcessReports(NamedTuple):
    """For the engine: of itself, the seat and the screens."""

    reports: list[ProcessReport]


class WantedScreens(NamedTuple):
    """The screens that should be open, and whether the page's preview is being watched."""

    screens: Mapping[int, Screen] = {}
    preview: bool = False


class ScreenPlace(NamedTuple):
    """A screen's settings, and its window's left, top, width and height if it is on a monitor."""

    screen: Screen
    area: tuple[int, int, int, int] | None


class PreviewPicture(NamedTuple):
    """The audience's view for the page, as `Copy` gives it."""

    made: float  # when its frame was
    size: tuple[int, int]
    pixels: bytes


class ShowPlace(NamedTuple):
    """Where a show has got to. The project's file can be a moment behind this."""

    project: Path
    progress: Mapping[str, Any] | None = None  # records of `state`; None until anything is done


class ShowOrder(NamedTuple):
    """All that an engine is started with."""

    chosen: Mapping[str, str]
    network: Network
    place: ShowPlace
    venue: str
    resume: bool
    vr: str
    windowed: bool
    microphone: bool
    is_restart: bool = False

    @property
    def has_seat(self) -> bool:
        return self.windowed or self.vr != "off"


class EngineRunning(NamedTuple):
    """The engine has its project and its ports."""

    lines: list[str]  # for the terminal


class EngineLoaded(NamedTuple):
    """The engine has all that its cues need."""

    lines: list[str]  # for the terminal


class SeatOrder(NamedTuple):
    """All that a seat is started with. One that has opened answers with its successor's."""

    chosen: Mapping[str, str]
    vr: str
    windowed: bool
    is_restart: bool = False


class Relayed(NamedTuple):
    """A pickle from the seat to the engine, or back, which the supervisor does not load."""

    data: bytes
