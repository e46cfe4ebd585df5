"""A simulated motion cannot jump to a time, so it is played there from its start."""

import math

STEP = 1 / 30  # seconds
STEPS_IN_A_FRAME = 6  # more would make the frame late
FARTHEST = 60.0  # seconds that are ever made up


class CatchingUp:
    """Keeps count of how far a simulation is behind the transport, and gives it steps to take."""

    def __init__(self) -> None:
        self._played = 0.0  # seconds since its start; infinite if it has been disturbed since
        self._owed = 0.0
        self._performers: list[int] | None = None

    def seek(self, time: float) -> bool:
        """Returns whether the simulation must start again."""
        time = min(max(time, 0.0), FARTHEST)
        if must_restart := time < self._played - 1e-6:
            self._played = 0.0
        self._owed = time - self._played
        return must_restart

    def disturb(self) -> None:
        """It is no longer where a run from the start would be."""
        self._played, self._owed = math.inf, 0.0

    def notice(self, performers: list[int]) -> None:
        """Someone who joins or leaves disturbs it."""
        if self._performers not in (None, performers):
            self.disturb()
        self._performers = performers

    def wait(self, seconds: float) -> None:
        """The transport has moved, but the simulation is not ready."""
        if math.isfinite(self._played):
            self._owed = min(self._owed + seconds, FARTHEST)

    def steps(self, seconds: float) -> list[float]:
        """For a frame in which the transport has moved this far."""
        steps = [seconds]
        while self._owed > 1e-6 and len(steps) <= STEPS_IN_A_FRAME:
            steps.append(min(STEP, self._owed))
            self._owed -= steps[-1]
        self._played += sum(steps)
        return steps
