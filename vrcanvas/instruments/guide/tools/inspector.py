"""The guide's Inspector: its modes, its tools, the limb to pull, and how pulls are matched."""

from vrcanvas.controls.parameters import SEED
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide.parameters import (
    ANGLE_WEIGHT,
    AUTHORING,
    LENGTH_WEIGHT,
    LOOK_AHEAD,
    PREVIEW,
)
from vrcanvas.instruments.guide.repertoire import LIMBS
from vrcanvas.instruments.guide.tools.body_notice import BodyNotice
from vrcanvas.instruments.guide.tools.commands import TOOLS, GuideCommands
from vrcanvas.instruments.guide.tools.pulling import Pulling
from vrcanvas.instruments.guide.tools.rules import RuleMaker

_MODES = {
    "perform": "The character moves for ever, by chance, and answers each pull",
    "author": "The character waits, and each answer is added to a sequence",
}
_MODE_ICONS = {"perform": "masks-theater", "author": "list-ol"}
_LIMB_HINTS = {
    name: f"Make every pull one of the {name}, wherever it begins; press again to let go of it"
    for name in LIMBS
}
_MATCHING = {
    ANGLE_WEIGHT: "How much it counts that a limb goes the way of the pull",
    LENGTH_WEIGHT: "How much it counts that a limb goes as far as the pull",
    LOOK_AHEAD: "The most actions that may add up to one answer",
    SEED: "The same seed chooses the same actions",
}


class GuideInspector:
    """Draws it."""

    def __init__(
        self,
        workspace: Workspace,
        actions: Actions,
        commands: GuideCommands,
        pulling: Pulling,
        rules: RuleMaker,
        body_notice: BodyNotice,
    ) -> None:
        self._workspace, self._actions, self._commands = workspace, actions, commands
        self._pulling, self._rules, self._body_notice = pulling, rules, body_notice

    def draw(self, ui: Ui) -> None:
        workspace = self._workspace
        self._body_notice.draw(ui)
        mode = "author" if workspace.value(AUTHORING) else "perform"
        if pressed := ui.options("guide", _MODES, mode, _MODE_ICONS):
            workspace.set_value(AUTHORING, pressed == "author")
        ui.tools(*self._actions.buttons(*(f"guide:{name}" for name in TOOLS)))
        repeat = self._actions.button("repeat")
        if ui.switch(repeat.name, repeat.label, repeat.on, repeat.hint):
            repeat.do()
        ui.parameter(PREVIEW, "Show the candidates, and a ghost of the best")
        if self._rules.is_possible:
            self._rules.draw(ui)
        self._draw_limbs(ui)
        if ui.section("guide-options", "Matching", icon="sliders"):
            for parameter, hint in _MATCHING.items():
                ui.parameter(parameter, hint)

    def _draw_limbs(self, ui: Ui) -> None:
        pulling = self._pulling
        chosen = "" if pulling.chosen is None else LIMBS[pulling.chosen]
        ui.heading("Pull only this limb")
        for pair in (LIMBS[:2], LIMBS[2:]):
            if limb := ui.options("limb", {name: _LIMB_HINTS[name] for name in pair}, chosen):
                pulling.chosen = None if limb == chosen else LIMBS.index(limb)
                if self._commands.tool not in ("curve", "slow"):
                    self._commands.choose_tool("pull")
