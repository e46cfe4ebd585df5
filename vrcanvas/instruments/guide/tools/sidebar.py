"""The guide's modes, tools and limb menu."""

from collections.abc import Callable
from functools import partial

from vrcanvas.controls import parameters
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.parameter_page import ParameterPage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import operations
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.parameters import (
    ANGLE_WEIGHT,
    AUTHORING,
    LENGTH_WEIGHT,
    LOOK_AHEAD,
    PREVIEW,
)
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.records import STEPS
from vrcanvas.instruments.guide.repertoire import LIMBS
from vrcanvas.instruments.guide.tools.pulling import Pulling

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
_OPTIONS = (ANGLE_WEIGHT, LENGTH_WEIGHT, LOOK_AHEAD, parameters.SEED)


def toggle_repeat(workspace: Workspace, guided: Guided | None) -> None:
    """Start or stop playing the present action over and over, and say so."""
    if guided is None:
        return
    ensemble = guided.ensemble
    ensemble.repeating = not ensemble.repeating
    workspace.retract("Repeating")
    if ensemble.repeating:
        ((_, name),) = guided.named({BODY: [ensemble.voices[BODY].action]})
        workspace.tell(f"Repeating {name}, until the next tap.")


class GuideSidebar:
    """Draws the guide's form, and holds the tool that is chosen on it."""

    def __init__(
        self,
        workspace: Workspace,
        pulling: Pulling,
        show: Callable[[Dialog], None],
        cancel_gesture: Callable[[], None],
    ) -> None:
        self._workspace, self._pulling = workspace, pulling
        self._show, self._cancel_gesture = show, cancel_gesture
        self.tool = "pull"

    def _choose_mode(self, mode: str) -> None:
        self._workspace.set_value(AUTHORING, mode == "author")

    def _choose_tool(self, tool: str) -> None:
        self._cancel_gesture()
        self.tool = tool

    def _choose_limb(self, limb: int) -> None:
        self._pulling.chosen = None if self._pulling.chosen == limb else limb
        if self.tool not in ("curve", "slow"):
            self.tool = "pull"

    def _show_options(self) -> None:
        about = "How a pull is matched to an action."
        self._show(ParameterPage("Guiding", about, _OPTIONS))

    def draw(self, form: Form, guided: Guided | None) -> str:
        """Returns its title."""
        workspace = self._workspace
        mode = "author" if workspace.value(AUTHORING) else "perform"
        form.options("guide", _MODES, mode, self._choose_mode, len(_MODES))
        form.options("guide", TOOLS, self.tool, self._choose_tool, len(TOOLS))
        limbs = [
            Button(
                f"limb:{name}",
                name.capitalize(),
                f"Make every pull one of the {name}, wherever it begins; "
                "press again to let go of it",
                partial(self._choose_limb, limb),
                self._pulling.chosen == limb,
            )
            for limb, name in enumerate(LIMBS)
        ]
        form.buttons(*limbs[:2])
        form.buttons(*limbs[2:])
        repeat = partial(toggle_repeat, workspace, guided)
        is_repeating = bool(guided and guided.ensemble.repeating)
        form.buttons(
            Button("repeat", "Repeat", "Play this action over and over", repeat, is_repeating),
            form.switch(PREVIEW, "Show the candidates, and a ghost of the best"),
            Button("guide-options", "Options…", "Weights, look-ahead and seed", self._show_options),
        )
        count = len(workspace.document[STEPS])
        take_back = partial(operations.take_back, workspace.project)
        form.buttons(
            *(
                Button(name, label, hint, partial(take_back, steps), enabled=bool(count))
                for name, label, hint, steps in (
                    ("take-back", "Take back", "Drop the sequence's last step", 1),
                    ("clear", "Clear", "Empty the sequence", count),
                )
            )
        )
        return f"A sequence of {count}" if count else "Guide a character"
