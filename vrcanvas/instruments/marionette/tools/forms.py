"""The controls of what a press on the stage does, of one string, and of the marionettes' feel."""

from functools import partial

from vrcanvas.controls import fingers
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette.operations import Restringing
from vrcanvas.instruments.marionette.parameters import (
    ASSISTANCE,
    DAMPING,
    GRAVITY,
    LED,
    LEVERAGE,
    STIFFNESS,
    WEIGHT,
)
from vrcanvas.instruments.marionette.stringing import LONGEST, SHORTEST, String
from vrcanvas.instruments.marionette.tools.handling import TOOLS, Handling

REEL = 0.01  # metres each time that a held button repeats
FINGERS = {"none": "None"} | {
    f"{side}/{finger}": f"{side.title()} {finger}" for side in SIDES for finger in fingers.NAMES
}
_TOOL_ICONS = {"play": "hand", "pin": "thumbtack", "cut": "scissors", "add": "plus"}
_FEEL = {
    ASSISTANCE: "Keeps its feet on the floor when your hand wobbles, or is a little high or low",
    LEVERAGE: "How many times as far as your hand the bar moves",
    WEIGHT: "A heavier puppet is held back less by its joints and the air",
    GRAVITY: "How fast it falls",
    DAMPING: "How soon a swing dies away",
    STIFFNESS: "How firmly its joints spring back",
    LED: "From limp, at 0, to keeping to the performer's other tracks, at 1",
}


def draw_tools(ui: Ui, handling: Handling) -> None:
    ui.tools(
        *(
            Button(
                f"strings:{tool}",
                tool.title(),
                hint,
                partial(setattr, handling, "tool", tool),
                tool == handling.tool,
                icon=_TOOL_ICONS[tool],
            )
            for tool, hint in TOOLS.items()
        )
    )


def draw_string(ui: Ui, edits: Restringing, string: String) -> None:
    name = string.name

    def reel(way: float) -> None:
        edits.lengthen(name, way * REEL, ui.press)

    ui.heading(name[:1].upper() + name[1:])
    ui.label("Length", round(ui.width * LABEL_SHARE), theme.QUIET)
    ui.beside()
    if length := ui.number("length", "Length", string.length, (SHORTEST, LONGEST, REEL), "m"):
        edits.lengthen(name, length - string.length)
    slowly, at_once = "Slowly, for as long as you hold it", "Change its length at once"
    ui.buttons(
        Button("reel-in", "Reel in", slowly, partial(reel, -1), icon="angle-up", repeats=True),
        Button("pay-out", "Pay out", slowly, partial(reel, 1), icon="angle-down", repeats=True),
    )
    ui.buttons(
        Button("shorter", "Jerk up", at_once, partial(edits.jerk, name, -1), icon="angles-up"),
        Button("longer", "Drop", at_once, partial(edits.jerk, name, 1), icon="angles-down"),
    )
    hint = "Draw it in by curling a finger of a glove"
    if finger := ui.choice("finger", "Finger", FINGERS, string.finger or "none", hint):
        edits.give_to_finger(name, "" if finger == "none" else finger)
    unpin = Button("unpin", "Unpin", "Take its pin out", partial(edits.unpin, name))
    cut = Button("cut", "Cut", "Take this string off", partial(edits.cut, name))
    ui.buttons(
        unpin._replace(enabled=bool(string.pin), icon="thumbtack"),
        cut._replace(icon="scissors", kind="danger"),
    )


def draw_feel(ui: Ui, workspace: Workspace) -> None:
    """Folded away."""
    if not ui.section("feel", "Feel of every marionette", icon="sliders"):
        return
    for parameter, hint in _FEEL.items():
        ui.parameter(parameter, hint)
    if ui.button("usual-feel", "Usual feel", "Put these sliders back", icon="rotate-left"):
        for parameter in _FEEL:
            workspace.set_value(parameter, workspace.usual(parameter))
