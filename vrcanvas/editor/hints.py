"""The line that says what the hands can do, when they point at nothing with a hint of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls.state import Controls
from vrcanvas.instruments.marionette.tools.handling import TOOLS

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

_BARS_BY_HAND = "Grip to take the bar; the other hand rocks the leg bar. Or point at a string."
_BARS_AT_A_DESK = (
    "Drag to move the bar, scroll to raise it, right-drag to tilt it. Q and E lift the knees; "
    "comma and full stop turn it."
)


def _of_tracks(studio: Studio) -> str:
    workspace, puppets = studio.workspace, studio.tracks.puppets
    if studio.tracks.standing_by and workspace.in_air:
        return "This is your take. Grip to rehearse again, or Record another."
    if (
        studio.tracks.marionettes.live
        and (tool := studio.tracks.marionettes.handling.tool) != "play"
    ):
        return f"{tool.title()} is on: {TOOLS[tool].lower()}. Choose Play under Strings to end it."
    if studio.tracks.marionettes.live and workspace.in_air:
        return _BARS_BY_HAND
    if studio.tracks.marionettes.live:
        return _BARS_AT_A_DESK
    if not puppets:
        return "Add or arm a track, and press Record. Flatten puts the mix on the palette."
    about = next(iter(puppets.values())).puppeteer.wiring.about
    if workspace.in_air:
        return f"{about}. Grip to hold. The stick steers; your other hand's lower button records."
    return f"{about}. Drag the stage to tilt and raise, right-drag to twist, scroll to push."


def general(studio: Studio, controls: Controls) -> str:
    if controls.left.tracked or controls.right.tracked or not controls.in_vr:
        if studio.tracks.showing:
            return _of_tracks(studio)
        if studio.instrument:
            return studio.instrument.hint()
    if not controls.in_vr:
        if studio.desk.view == "stage":
            return (
                "Drag a performer to place them. Right-drag orbits, the wheel zooms, "
                "Tab returns to the room."
            )
        return (
            "Choose a motion and draw it on the sheet. Right-drag pans the sheet or turns the "
            "stage, the wheel zooms, Space plays, Tab changes the view."
        )
    if not (controls.left.tracked or controls.right.tracked):
        return "No controller is tracked. Switch one on, or close the headset's own menu."
    return (
        "Point and pull the trigger, or touch the board. Grip carries the canvas or the stage; "
        "two grips turn and resize it. Raise a controller and look at it to see its buttons."
    )
