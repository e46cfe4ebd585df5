"""The studio as the operator's page shows it, in plain data. Only the frame's thread calls this."""

from typing import Any

from vrcanvas.app.studio import Studio
from vrcanvas.editor import page_commands

Json = dict[str, Any]
_ELSEWHERE = (
    "/cue/",
    "/blackout",
    "/freeze",
    "/osc/",
    "/playback/position",
    "/performer/",
    "/record/arm",
)


def _parameters(studio: Studio) -> list[Json]:
    return [
        {
            "address": address,
            "label": endpoint.label,
            "range": (*endpoint.span, endpoint.step) if endpoint.kind == "number" else None,
            "choices": endpoint.choices,
        }
        for address, endpoint in studio.remote.endpoints.items()
        if endpoint.public and endpoint.get and endpoint.set
        if endpoint.kind in ("number", "switch") or endpoint.choices
        if not address.startswith(_ELSEWHERE) or "/shape/" in address
    ]


def layout(studio: Studio) -> Json:
    """What changes only with an edit."""
    workspace = studio.workspace
    cues = [page_commands.card(cue, workspace) for cue in studio.booth.runner.conductor.cues]
    return {"name": workspace.name or "Untitled", "cues": cues, "parameters": _parameters(studio)}


def state(studio: Studio) -> Json:
    runner, now = studio.booth.runner, studio.workspace.time
    standby = runner.conductor.standby
    pending = sorted(runner.conductor.pending, key=lambda entry: entry.time)
    return {
        "current": runner.conductor.current,
        "standby": standby.number if standby else "",
        "countdowns": [(entry.cue.number, max(entry.time - now, 0.0)) for entry in pending],
        "conditions": studio.booth.conditions,
        "blackout": runner.blackout,
        "freeze": runner.frozen,
        "locked": studio.booth.locked,
    }
