"""A fault of ours in one instrument stops that instrument, and the rest go on."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import reason

Result = TypeVar("Result")


class Faults:
    """Catches an unexpected error in one part of the studio, so the rest can go on."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Ends what an instrument was doing, and says in a sentence what that means.
        self.stop: Callable[[str], str] = lambda name: ""
        self.contained = False  # a replay or a test wants the exception itself
        self.seen: list[str] = []
        self.stopped: set[str] = set()

    def report(self, error: Exception, outcome: str) -> None:
        """Each is told once."""
        where = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__} in {Path(where.filename).name}, line {where.lineno}"
        if fault not in self.seen:
            self.seen.append(fault)
            text = f"Internal fault: {fault} ({reason(error)}). {outcome} Your work is saved."
            self._workspace.tell(" ".join(text.split()), True)

    def run(self, name: str, work: Callable[..., Result], *arguments: Any) -> Result | None:
        if name in self.stopped:
            return None
        try:
            return work(*arguments)
        except Exception as error:
            if not self.contained:
                raise
            self.report(error, self.stop(name))
            return None
