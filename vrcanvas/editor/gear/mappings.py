"""Running the project's mappings, and learning a control from the user's moving it."""

from collections.abc import Callable, Mapping

from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.gear.gear import COORDINATES, Gear
from vrcanvas.editor.records import MAPPINGS
from vrcanvas.engine.workspace import Workspace

SETTLE = 0.5  # seconds in which what moves by itself shows itself
LINGER, LONGEST = 1.5, 20.0  # seconds after its range last grew, and after it first moved
# The least travel that counts as meant: in metres, in degrees, and for anything else.
TRAVELS = dict(zip(COORDINATES, (0.15, 0.15, 0.15, 30, 30, 30), strict=True))
TRAVEL = 0.3


class Mappings:
    """Passes each mapped control's value to its target, once a frame."""

    def __init__(
        self, workspace: Workspace, gear: Gear, endpoints: Callable[[], Mapping[str, Endpoint]]
    ) -> None:
        self._workspace, self._gear, self._endpoints = workspace, gear, endpoints
        self._shares: dict[tuple[int, str], float] = {}  # by mapping and target

    def run(self, seconds: float) -> None:
        mappings = self._workspace.document[MAPPINGS]
        if not (mappings or self._shares):
            return
        endpoints, before, self._shares = self._endpoints(), self._shares, {}
        for key, mapping in list(mappings.items()):
            endpoint, was = endpoints.get(mapping.target), before.pop((key, mapping.target), None)
            if endpoint is None or endpoint.set is None:
                continue
            if (value := self._gear.read(mapping.control)) is None:
                if was is not None:
                    self._shares[key, mapping.target] = was
                continue
            share = mapping.share(value)
            if endpoint.kind == "action":
                highest = max(share, mapping.share(self._gear.peaks.get(mapping.control, value)))
                fresh = was is not None or mapping.control in self._gear.peaks
                if highest > 0.6 and not was and fresh:
                    endpoint.set(True)
                share = float(share > (0.4 if was else 0.6))
            else:
                if was is not None and mapping.smoothing and abs(share - was) > 1e-4:
                    share += (was - share) * 0.5 ** (seconds / mapping.smoothing)
                # Only a change is passed on, so that a panel or OSC can take over meanwhile.
                if was is None or endpoint.at(share) != endpoint.at(was):
                    endpoint.set(endpoint.at(share))
            self._shares[key, mapping.target] = share
        for _, target in before:
            if (endpoint := endpoints.get(target)) and endpoint.set and endpoint.kind != "action":
                endpoint.set(None)


class Learning:
    """Works out which control the user is moving, and over what range."""

    def __init__(self, gear: Gear, time: float) -> None:
        self._gear, self._began = gear, time
        self._ranges: dict[str, tuple[float, float]] = {}
        self._restless: dict[str, float] | None = None  # how far each moved by itself
        self._moved_at: float | None = None
        self._grown = (0.0, time)  # its score when it last grew, and when that was
        self.best: tuple[str, float, float] | None = None  # the control, and its range

    def _score(self, name: str) -> tuple[bool, float]:
        """Any button, fader or finger beats a pose, as hands move in reaching for those."""
        (low, high), part = self._ranges[name], name.rpartition("/")[2]
        is_pose = part in TRAVELS and name not in self._gear.readings
        least = max(TRAVELS[part] if is_pose else TRAVEL, 8 * (self._restless or {}).get(name, 0.0))
        return high - low >= least and not is_pose, (high - low) / least

    def step(self, time: float, heard: Mapping[str, float]) -> bool:
        """Whether it has finished. `heard` is the highest of each reading of this frame."""
        for name, value in (*self._gear.everything(), *heard.items()):
            is_new = self._restless is not None and name in self._gear.readings
            low, high = self._ranges.get(name, (0.0, 0.0) if is_new else (value, value))
            self._ranges[name] = (min(low, value), max(high, value))
        if self._restless is None:
            if time - self._began > SETTLE:
                self._restless = {name: high - low for name, (low, high) in self._ranges.items()}
            return False
        name = max(self._ranges, key=self._score, default="")
        if name and self._score(name)[1] >= 1:
            self.best, self._moved_at = (name, *self._ranges[name]), self._moved_at or time
            if (score := self._score(name)[1]) > 1.01 * self._grown[0]:
                self._grown = (score, time)
        if self._moved_at is None:
            return False
        return time - self._grown[1] > LINGER or time - self._moved_at > LONGEST
