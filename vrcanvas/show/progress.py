"""All that a running show needs in order to carry on after a crash."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from vrcanvas.controls.parameters import Value
from vrcanvas.show.conductor import Position


class ShowProgress(NamedTuple):
    """How far a show has got, and what its operator has done to it."""

    position: Position
    blackout: bool
    dark: bool  # after a panic, or before the first GO
    stopped: bool
    frozen: bool
    levels: dict[str, Value]  # that are not as the cues would have them
    held: dict[str, Value]  # where fades that were stopped had been going
    backdrop: list[float]  # as a stopped fade left it; otherwise empty

    def to_state(self) -> dict[str, Any]:
        """As records of the project's `state` table."""
        current, standby, reached, pending = self.position
        rest = [reached, list(map(list, pending)), self.stopped, self.frozen]
        return {
            "cue": [current, self.blackout, self.dark, standby],
            "show": [*rest, self.levels, self.held, self.backdrop],
        }

    @staticmethod
    def from_state(state: Mapping[str, Any]) -> "ShowProgress | None":
        if "cue" not in state:
            return None
        current, blackout, dark, standby = state["cue"]
        # A version 1 project has only "cue". With nothing pending, nothing fires by itself.
        reached, pending, *rest = state.get("show", (current, [], dark, False, {}, {}, []))
        return ShowProgress(Position(current, standby, reached, pending), blackout, dark, *rest)
