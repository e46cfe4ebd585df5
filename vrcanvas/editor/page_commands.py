"""Carries out the commands of the operator's page, and says what became of each."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.show.cue import Cue
from vrcanvas.show.show import Show
from vrcanvas.show.wording import Wording, timing


class Outcome(NamedTuple):
    """What became of a command, and a sentence for the operator if there is more to say."""

    result: str  # "done", "refused", "late", "unknown", or "waiting" for a frame
    detail: str = ""


def card(cue: Cue, wording: Wording) -> dict[str, Any]:
    """What the page shows of a cue. Its `key`, which a GO must quote, changes with any of that."""
    shown = {
        "number": cue.number,
        "name": cue.name,
        "timing": timing(cue),
        "actions": [wording.of_action(action) for action in cue.actions],
        "broken": any(map(wording.lacking, cue.actions)),
    }
    digest = hashlib.blake2s(json.dumps(shown).encode(), digest_size=8).hexdigest()
    return shown | {"key": f"{cue.number} {digest}"}


class PageCommands:
    """Carries out what the operator's page asks for."""

    def __init__(
        self,
        workspace: Workspace,
        show: Show,
        toolbox: Toolbox,
        endpoints: Callable[[], Mapping[str, Endpoint]],
    ) -> None:
        self._workspace, self._runner, self._wording = workspace, show.runner, show.wording
        self._toolbox, self._endpoints = toolbox, endpoints

    def obey(self, address: str, argument: Any) -> Outcome:
        offered = (tools.page_commands() for tools in self._toolbox.all.values())
        command = next((commands[address] for commands in offered if address in commands), None)
        try:
            if address == "/go":
                self._go(str(argument))
            elif address == "/cue/standby":
                self._set(address, self._named(str(argument)).number)
            elif command:
                return Outcome("done", command(str(argument)))
            else:
                self._set(address, argument)
        except UserError as error:
            return Outcome("refused", str(error))
        return Outcome("done")

    def _named(self, key: str) -> Cue:
        """The cue that a key names, if it is still as the page showed it."""
        self._runner.sync()
        if (cue := self._runner.conductor.find(key.partition(" ")[0])) is None:
            raise UserError("The show has no such cue.")
        if card(cue, self._wording)["key"] != key:
            raise UserError(f"That cue has been edited, and is now {cue.title}.")
        return cue

    def _go(self, key: str) -> None:
        cue, conductor = self._named(key), self._runner.conductor
        standby, effects = conductor.standby, self._workspace.effects
        if standby is None or standby.number != cue.number:
            fired = "It has already been fired. " if conductor.current == cue.number else ""
            waiting = f"{standby.title} stands by." if standby else "No cue stands by."
            raise UserError(fired + waiting)
        before = len(effects)
        self._runner.go()
        if conductor.standby == standby:  # firing a cue always moves the standby past it
            notices = (effect for effect in effects[before:] if isinstance(effect, Notice))
            raise UserError(" ".join(notice.text for notice in notices))

    def _set(self, address: str, argument: Any) -> None:
        endpoint = self._endpoints().get(address)
        if endpoint is None or not endpoint.public or (put := endpoint.set) is None:
            raise UserError("The studio has no such control.")
        if argument is None and endpoint.kind == "action":
            argument = 1
        value = None if argument is None else endpoint.parse(argument)
        if value is None or (endpoint.kind == "action" and not value):
            raise UserError("It cannot take that value.")
        put(value)
