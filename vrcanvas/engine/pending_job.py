"""A job between its start and its answer, as the studio sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vrcanvas.jobs import Lane

ALL_OF_IT = (0.0, 1.0)


@dataclass
class PendingJob:
    """What is to follow a job, and how far it has got."""

    id: int
    label: str  # as the user reads it; housekeeping has none
    began: float  # by the workspace's time
    first: int  # the job that began the piece of work which this one carries on
    lane: Lane = Lane.LONG
    then: Callable[[Any], object] | None = None
    otherwise: Callable[[], object] | None = None
    on_cancel: Callable[[], object] | None = None
    writes: bool = False
    began_locked: bool = False
    part: tuple[float, float] = ALL_OF_IT
    reported: float | None = None  # the share of itself that it has done
    is_stopping: bool = False

    @property
    def doing(self) -> str:
        """Its label, for the middle of a sentence."""
        return self.label[:1].lower() + self.label[1:]

    @property
    def share(self) -> float | None:
        """Of the whole piece of work, if that is known."""
        if self.reported is None and self.part == ALL_OF_IT:
            return None
        start, end = self.part
        return start + (end - start) * (self.reported or 0.0)
