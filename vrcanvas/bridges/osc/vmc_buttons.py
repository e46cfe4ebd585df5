"""The buttons and axes of a VMC sender's controllers, as controls."""

from collections.abc import Callable, Sequence
from typing import Any

from vrcanvas.bridges.osc.packets import label
from vrcanvas.bridges.osc.profiles import Profile

PRESSED, AXIS = 1, 2  # of a message's states; the other is a release
LET_GO = 0.2  # seconds after which an axis that is no longer repeated is back at zero
_ONE_WAY = ("trigger", "squeeze", "primary", "secondary")  # controls that have no x and y


class Buttons:
    """Several inputs may work one control, as a trigger's click and its pull do.

    The control then has the value of whichever is pressed the farthest.
    """

    def __init__(self, read: Callable[[str, float], None]) -> None:
        """`read` is told each control's new value."""
        self._read = read
        self._inputs: dict[str, dict[str, float]] = {}  # by control, and then by input
        self._heard: dict[tuple[str, str], float] = {}  # when, by control and repeated input

    def hear(self, profile: Profile, arguments: Sequence[Any], time: float) -> None:
        state, name, side, is_touch, _, x, y, _ = arguments[:8]
        hand = f"{profile.dialect}/{profile.sides.get(label(side), 'right')}"
        source = name.lower()
        aliases = None if is_touch else profile.aliases.get(source)
        repeated = state == AXIS and source in profile.repeated
        for alias in aliases or [label(name)]:
            if state != AXIS:
                values = {f"{hand}/{alias}": float(state == PRESSED)}
            elif alias in _ONE_WAY:
                values = {f"{hand}/{alias}": float(x)}
            else:
                values = {f"{hand}/{alias}-x": float(x), f"{hand}/{alias}-y": float(y)}
            for control, value in values.items():
                if aliases or repeated:  # only names in the profile are kept, which bounds them
                    self._set(control, source, value)
                else:
                    self._read(control, value)
                if repeated:
                    self._heard[control, source] = time

    def _set(self, control: str, source: str, value: float) -> None:
        inputs = self._inputs.setdefault(control, {})
        inputs[source] = value
        self._read(control, max(inputs.values(), key=abs))

    def let_go(self, time: float) -> None:
        """VirtualMotionCapture never sends an axis's return to zero: it only stops sending it."""
        for (control, source), heard in list(self._heard.items()):
            if time - heard > LET_GO:
                del self._heard[control, source]
                self._set(control, source, 0.0)
