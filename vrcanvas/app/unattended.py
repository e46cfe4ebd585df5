"""An engine that nobody is watching."""

from collections.abc import Mapping

from vrcanvas.app.instruments import INSTALLED, PARAMETERS
from vrcanvas.app.worker import perform
from vrcanvas.controls.parameters import Value
from vrcanvas.document.document import Document
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Job


class Unattended:
    """An engine whose jobs are done in this process when they are asked for, in their order."""

    def __init__(
        self, document: Document, defaults: Mapping[str, Value], overrides: Mapping[str, Value]
    ) -> None:
        self.workspace = Workspace(PARAMETERS, defaults)
        self.workspace.switch_to(None, document)
        self.workspace.overrides |= overrides
        self.engine = Engine(self.workspace, INSTALLED)
        self.problems: list[str] = []  # that a studio would have shown as notices

    def do_jobs(self) -> bool:
        """Those that write no file. Returns whether there were any."""
        workspace = self.workspace
        effects, workspace.effects = workspace.effects, []
        jobs = [effect for effect in effects if isinstance(effect, Job) and not effect.writes]
        self.problems += [e.text for e in effects if isinstance(e, Notice) and e.is_error]
        for job in jobs:
            workspace.finish(perform(job))
        return bool(jobs)
