"""What a live studio puts in its input recording: all that a replay needs, and no more."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path

from vrcanvas.editor import tasks
from vrcanvas.editor.messages import Event, Offer, Recent
from vrcanvas.jobs import Finished, Job
from vrcanvas.writing import PROJECT


def recorded(events: Iterable[Event], jobs: Iterable[Job]) -> list[Event]:
    """`jobs` are those that have just finished."""
    observing = {job.id: job for job in jobs if job.observes}

    def kept(event: Event) -> Event:
        match event:
            case Offer(leftovers):
                return Offer([("", "Earlier work")] * len(leftovers))
            case Recent(paths):
                return Recent([f"project {number}{PROJECT}" for number in range(1, len(paths) + 1)])
            case Finished(job) if job not in observing:
                return event._replace(result=None)  # a replay works it out again
            case Finished(job, listing, None) if observing[job].function is tasks.list_folder:
                return event._replace(result=tasks.without_names(listing))
        return event

    return [kept(event) for event in events]


def copy_path(recording: Path) -> Path:
    """A project changes as it is worked on, so a recording keeps it here as it was opened."""
    names = (Path(f"{recording}.{number}{PROJECT}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))
