"""Carries out the commands of the operator's page, and says what became of each."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from vrcanvas.engine.notices import Notice
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.instruments.gait.tools import from_page
from vrcanvas.show import wording
from vrcanvas.show.cue import Cue

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio


class Outcome(NamedTuple):
    """What became of a command, and a sentence for the operator if there is more to say."""

    result: str  # "done", "refused", "late", "unknown", or "waiting" for a frame
    detail: str = ""


def card(cue: Cue, workspace: Workspace) -> dict[str, Any]:
    """What the page shows of a cue. Its `key`, which a GO must quote, changes with any of that."""
    shown = {
        "number": cue.number,
        "name": cue.name,
        "timing": wording.timing(cue),
        "deeds": [wording.of_deed(deed, workspace) for deed in cue.deeds],
        "broken": any(wording.lacking(deed, workspace) for deed in cue.deeds),
    }
    digest = hashlib.blake2s(json.dumps(shown).encode(), digest_size=8).hexdigest()
    return shown | {"key": f"{cue.number} {digest}"}


def obey(studio: Studio, address: str, argument: Any) -> Outcome:
    try:
        if address == "/go":
            _go(studio, str(argument))
        elif address == "/cue/standby":
            _set(studio, address, _named(studio, str(argument)).number)
        elif address == "/gait/design":
            return Outcome("done", from_page.apply(studio, str(argument)))
        else:
            _set(studio, address, argument)
    except UserError as error:
        return Outcome("refused", str(error))
    return Outcome("done")


def _named(studio: Studio, key: str) -> Cue:
    """The cue that a key names, if it is still as the page showed it."""
    runner, number = studio.booth.runner, key.partition(" ")[0]
    runner.sync()
    cue = next((cue for cue in runner.conductor.cues if cue.number == number), None)
    if cue is None:
        raise UserError("The show has no such cue.")
    if card(cue, studio.workspace)["key"] != key:
        raise UserError(f"That cue has been edited, and is now {cue.title}.")
    return cue


def _go(studio: Studio, key: str) -> None:
    cue, runner = _named(studio, key), studio.booth.runner
    standby = runner.conductor.standby
    if standby is None or standby.number != cue.number:
        fired = "It has already been fired. " if runner.conductor.current == cue.number else ""
        raise UserError(fired + (f"{standby.title} stands by." if standby else "No cue stands by."))
    notices = _notices_from(studio.workspace, runner.go)
    if runner.conductor.standby == standby:  # firing a cue always moves the standby past it
        raise UserError(" ".join(notice.text for notice in notices))


def _set(studio: Studio, address: str, argument: Any) -> None:
    endpoint = studio.remote.endpoints.get(address)
    if endpoint is None or not endpoint.public or (put := endpoint.set) is None:
        raise UserError("The studio has no such control.")
    if argument is None and endpoint.kind == "action":
        argument = 1
    value = None if argument is None else endpoint.parse(argument)
    if value is None or (endpoint.kind == "action" and not value):
        raise UserError("It cannot take that value.")
    put(value)


def _notices_from(workspace: Workspace, action: Callable[[], object]) -> list[Notice]:
    before = len(workspace.effects)
    action()
    return [effect for effect in workspace.effects[before:] if isinstance(effect, Notice)]
