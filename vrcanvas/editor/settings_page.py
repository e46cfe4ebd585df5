"""The settings page."""

from vrcanvas.controls import parameters
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.ui.widgets import Ui

_PLAYING = {
    parameters.BLEND: "How long one motion takes to become the next",
    parameters.SPEED: "Of playback only; exports keep their own",
    parameters.LOOP: "Start again at the end",
    parameters.FOLLOW: "The floor scrolls to keep the chosen performer in view",
    parameters.STAY: "A performer who roams turns back at the edge of the stage",
}
_OPENING = {
    parameters.SOURCE_UNITS: "For files that do not say, or that say wrongly",
    parameters.SOURCE_UP: "For files that come in lying down",
}
_PERSON = {
    parameters.LEFT_HANDED: "The left controller points, and the right one records",
    parameters.SEATED: "In a headset, panels stand higher, to clear a lap or a desk",
    parameters.HAPTICS: "Controllers tick as they point and press",
    parameters.BINDINGS: "Raise a controller and look at it to see what its buttons do",
    parameters.PANEL_SIZE: "At a desk. Auto follows the size of the window",
    parameters.SYSTEM_DIALOGS: "At a desk. Off, files are chosen in the studio's own browser",
    parameters.TIMINGS: "Show where each frame's time goes",
}
_GROUPS = {"Playing": _PLAYING, "Opening files": _OPENING, "You, in every project": _PERSON}


class SettingsPage(Dialog):
    """The page of general settings."""

    title, icon, size = "Settings", "gear", (30, 16)

    def draw(self, ui: Ui) -> None:
        ui.say("Changes take effect at once.")
        groups = list(_GROUPS.items())
        for heading, hints in reversed(groups) if ui.seat.in_vr else groups:
            ui.heading(heading)
            for parameter, hint in hints.items():
                ui.parameter(parameter, hint)
