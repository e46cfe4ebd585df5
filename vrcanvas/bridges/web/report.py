"""The studio as the operator's page shows it, in plain data. Only the frame's thread calls this."""

from typing import Any

from vrcanvas.studio.show import wording
from vrcanvas.studio.studio import Studio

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


def addresses(studio: Studio) -> list[str]:
    """Of the parameters."""
    return [
        address
        for address, own in studio.remote.endpoints.items()
        if own.public and own.get and own.set and own.kind != "text"
        if not address.startswith(_ELSEWHERE) or "/shape/" in address
    ]


def layout(studio: Studio) -> Json:
    """What changes only with an edit."""
    workspace, endpoints = studio.workspace, studio.remote.endpoints
    cues = [
        {
            "number": cue.number,
            "name": cue.name,
            "timing": wording.timing(cue),
            "deeds": [wording.of_deed(deed, workspace) for deed in cue.deeds],
            "broken": any(wording.lacking(deed, workspace) for deed in cue.deeds),
        }
        for cue in studio.booth.runner.conductor.cues
    ]
    fields = ("address", "label", "kind", "span", "choices")
    parameters = [{n: getattr(endpoints[own], n) for n in fields} for own in addresses(studio)]
    return {"name": workspace.name or "Untitled", "cues": cues, "parameters": parameters}


def state(studio: Studio) -> Json:
    booth, runner = studio.booth, studio.booth.runner
    standby = runner.conductor.standby
    return {
        "current": runner.conductor.current,
        "standby": standby.number if standby else "",
        "waiting": [own.cue.number for own in runner.conductor.pending],
        "doing": booth.doing,
        "blackout": runner.blackout,
        "freeze": runner.frozen,
        "locked": booth.locked,
    }
