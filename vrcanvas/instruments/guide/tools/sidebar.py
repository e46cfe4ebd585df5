"""The guide's modes, tools and limb menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from vrcanvas.controls import parameters
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.parameter_page import ParameterPage
from vrcanvas.instruments.guide.parameters import (
    ANGLE_WEIGHT,
    AUTHORING,
    LENGTH_WEIGHT,
    LOOK_AHEAD,
    PREVIEW,
)
from vrcanvas.instruments.guide.records import STEPS
from vrcanvas.instruments.guide.repertoire import LIMBS

if TYPE_CHECKING:
    from vrcanvas.instruments.guide.tools.guide import GuideTools

TOOLS = {
    "pull": "Pinch a limb, pull it and let go. Pull the waist to steer. A tap repeats the action",
    "curve": "Pinch a limb and draw the curve that it should follow",
    "slow": "Drag a limb or the waist, on top of the motion",
    "ring": "The next actions hang round your hand. Point to preview one; touch it to play it",
    "path": "Draw a path on the floor, and the character walks it",
}
_MODES = {
    "perform": "The character moves for ever, by chance, and answers each pull",
    "author": "The character waits, and each answer is added to a sequence",
}
_OPTIONS = (
    ANGLE_WEIGHT,
    LENGTH_WEIGHT,
    LOOK_AHEAD,
    parameters.SEED,
)


def draw(guide: GuideTools, form: Form) -> str:
    workspace, pulling, sequence = guide.workspace, guide.pulling, guide.sequence
    authoring, count = workspace.value(AUTHORING), len(workspace.document[STEPS])

    def choose_tool(tool: str) -> None:
        guide.cancel()
        guide.tool = tool

    def choose_limb(limb: int) -> None:
        pulling.chosen = None if pulling.chosen == limb else limb
        guide.tool = guide.tool if guide.tool in ("curve", "slow") else "pull"

    mode = "author" if authoring else "perform"
    form.options(
        "guide", _MODES, mode, lambda picked: workspace.set_value(AUTHORING, picked == "author"), 2
    )
    form.options("guide", TOOLS, guide.tool, choose_tool, len(TOOLS))
    limbs = [
        Button(
            f"limb:{name}",
            name.capitalize(),
            f"Make every pull one of the {name}, wherever it begins; press again to let go of it",
            partial(choose_limb, limb),
            pulling.chosen == limb,
        )
        for limb, name in enumerate(LIMBS)
    ]
    form.buttons(*limbs[:2])
    form.buttons(*limbs[2:])
    repeating = bool(guide.guided and guide.guided.ensemble.repeating)
    page = ParameterPage(workspace, "Guiding", "How a pull is matched to an action.", _OPTIONS)
    form.buttons(
        Button(
            "repeat", "Repeat", "Play this action over and over", guide.toggle_repeat, repeating
        ),
        form.switch(PREVIEW, "Show the candidates, and a ghost of the best"),
        Button(
            "guide-options",
            "Options…",
            "Weights, look-ahead and seed",
            partial(guide.show, page),
        ),
    )
    form.buttons(
        *(
            Button(name, label, hint, partial(sequence.take_back, steps), enabled=bool(count))
            for name, label, hint, steps in (
                ("take-back", "Take back", "Drop the sequence's last step", 1),
                ("clear", "Clear", "Empty the sequence", count),
            )
        )
    )
    return f"A sequence of {count}" if count else "Guide a character"
