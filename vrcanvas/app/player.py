"""Step a studio with no window, clock or saving, as replays and scripts do."""

import pickle
from collections.abc import Iterable
from pathlib import Path

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.studio import Studio
from vrcanvas.app.worker import perform
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.editor.messages import Effect, Event
from vrcanvas.engine.notices import Notice
from vrcanvas.jobs import Finished, Job


class Player:
    """It never writes a file: a recording may come from anyone, and name any path."""

    def __init__(self, header: Header) -> None:
        self.studio = Studio(PARAMETERS.defaults(header.settings), Path(header.folder))
        self.problems: list[str] = []
        self._timed = header.timed_jobs
        self._jobs: dict[int, Job] = {}
        self._controls = Controls(0.0)

    def step(self, controls: Controls, events: Iterable[Event]) -> list[Effect]:
        self._controls = controls
        due = [] if self._timed else [Finished(key) for key in self._jobs]
        effects = self.studio.step(controls, [self._completed(event) for event in (*due, *events)])
        self.studio.workspace.project.take_unsaved()
        self._jobs |= {effect.id: effect for effect in effects if isinstance(effect, Job)}
        self.problems += [e.text for e in effects if isinstance(e, Notice) and e.is_error]
        return effects

    def _completed(self, event: Event) -> Event:
        if not isinstance(event, Finished):
            return event
        job = self._jobs.pop(event.job, None)
        if job is None or job.writes or event.error is not None or (job.observes and self._timed):
            return event
        # As from the worker, what comes back is a copy: nothing may count on its identity.
        return pickle.loads(pickle.dumps(perform(job)))

    def settle(self) -> None:
        """Finish the jobs that were under way when the input ended."""
        self._timed = False
        self.step(self._controls, [])
        while self._jobs:
            self.step(self._controls, [])
