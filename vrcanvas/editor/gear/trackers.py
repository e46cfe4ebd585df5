"""Every tracker that has been heard. Those that are in use are calibrated, steadied and held."""

from dataclasses import dataclass, field

from vrcanvas.controls import space
from vrcanvas.controls.filters import OneEuro
from vrcanvas.controls.setup import Setup
from vrcanvas.controls.signals import Tracker, dialect_of
from vrcanvas.controls.space import Placement
from vrcanvas.engine.live_bodies import EASE, TIMEOUT
from vrcanvas.engine.workspace import Workspace

MOST = 512


@dataclass
class Heard:
    """What a tracker last sent, before calibration, and when."""

    raw: Placement = field(default_factory=Placement)
    has_position: bool = False
    time: float = 0.0
    said_lost: bool = False


@dataclass
class Followed:
    """The calibrated and smoothed place of a tracker that is in use."""

    place: Placement  # in the stage's coordinates
    lost_since: float | None = None
    steady: OneEuro = field(default_factory=OneEuro)
    sampled: float = -1.0  # the time of the last sample that it took in
    latest: Placement = field(default_factory=Placement)
    held: Placement = field(default_factory=Placement)
    back_at: float = -EASE


class Trackers:
    """Keeps each tracker's latest place, and notices when one is lost or comes back."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.heard: dict[str, Heard] = {}
        self._followed: dict[str, Followed] = {}

    def hear(self, tracker: Tracker) -> None:
        name, position, rotation = tracker
        if (heard := self.heard.get(name)) is None:
            if not (position or rotation):
                return
            if len(self.heard) == MOST:
                unused = next((key for key in self.heard if key not in self._followed), None)
                self._followed.pop(unused := unused or next(iter(self.heard)), None)
                del self.heard[unused]
            heard = self.heard[name] = Heard()
        heard.said_lost = not (position or rotation)
        if not heard.said_lost:
            heard.raw = Placement(position or heard.raw.position, rotation or heard.raw.rotation)
            heard.time = self._workspace.time
            heard.has_position = heard.has_position or bool(position)

    def is_live(self, name: str) -> bool:
        heard = self.heard.get(name)
        return (
            heard is not None
            and not heard.said_lost
            and self._workspace.time - heard.time < TIMEOUT
        )

    def calibrated(self, name: str, setup: Setup) -> Placement:
        raw, fit = self.heard[name].raw, setup.spaces.get(dialect_of(name))
        return Placement(*fit.carrying(raw)[:2]) if fit else raw

    def follow(self, name: str, setup: Setup, quietly: bool = False) -> Followed | None:
        if name not in self.heard:
            return None
        time, heard = self._workspace.time, self.heard[name]
        followed = self._followed.get(name) or self._followed.setdefault(
            name, Followed(self.calibrated(name, setup))
        )
        if not self.is_live(name):
            if followed.lost_since is None and not quietly:
                self._workspace.tell(f"{name} is lost, and holds its pose.", is_error=True)
            followed.lost_since = time if followed.lost_since is None else followed.lost_since
            return followed
        if followed.lost_since is not None:
            followed.lost_since = None
            followed.held = followed.place
            followed.back_at = time
            followed.steady = OneEuro()
            if not quietly:
                self._workspace.retract(f"{name} is lost")
                self._workspace.tell(f"{name} is back.")
        if heard.time != followed.sampled:
            strength, followed.sampled = setup.smoothing.get(name, "usual"), heard.time
            followed.latest = followed.steady.step(
                heard.time, self.calibrated(name, setup), strength
            )
        share = space.eased((time - followed.back_at) / EASE)
        followed.place = (
            followed.latest
            if share == 1
            else space.towards(followed.held, followed.latest, share, share)
        )
        return followed
