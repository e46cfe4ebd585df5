"""The studio as the operator's page shows it, in plain data. Only the frame's thread calls this."""

from collections.abc import Mapping
from typing import Any

from vrcanvas.controls.parameters import PERFORMER_ADDRESS
from vrcanvas.editor import page_commands
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.show.show import Show

Json = dict[str, Any]
_ELSEWHERE = (
    "/cue/",
    "/blackout",
    "/freeze",
    "/osc/",
    "/playback/position",
    "/performer/",
    "/players",
    "/record/arm",
)


def _parameters(endpoints: Mapping[str, Endpoint]) -> list[Json]:
    return [
        {
            "address": address,
            "label": endpoint.label,
            "range": (*endpoint.span, endpoint.step) if endpoint.kind == "number" else None,
            "choices": endpoint.choices,
        }
        for address, endpoint in endpoints.items()
        if endpoint.public and endpoint.get and endpoint.set
        if endpoint.kind in ("number", "switch") or endpoint.choices
        if not address.startswith(_ELSEWHERE) or PERFORMER_ADDRESS.fullmatch(address)
    ]


def layout(endpoints: Mapping[str, Endpoint], show: Show, name: str | None) -> Json:
    """What changes only with an edit."""
    cues = [page_commands.card(cue, show.wording) for cue in show.runner.conductor.cues]
    return {"name": name or "Untitled", "cues": cues, "parameters": _parameters(endpoints)}


def state(show: Show, now: float) -> Json:
    runner = show.runner
    standby = runner.conductor.standby
    pending = sorted(runner.conductor.pending, key=lambda entry: entry.time)
    return {
        "current": runner.conductor.current,
        "standby": standby.number if standby else "",
        "countdowns": [(entry.cue.number, max(entry.time - now, 0.0)) for entry in pending],
        "conditions": show.conditions,
        "blackout": runner.blackout,
        "freeze": runner.frozen,
        "locked": show.locked,
    }
