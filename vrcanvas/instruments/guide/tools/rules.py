"""Rules between the actions of different graphs: making them, listing them and dropping them."""

from functools import partial

from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import operations
from vrcanvas.instruments.guide.graphs import Graphs
from vrcanvas.instruments.guide.recipe import Named, Rule
from vrcanvas.instruments.guide.records import RULES

_HINTS = {
    "together": "Press an action, then one of another graph that it should bring with it",
    "never": "Press two actions of different graphs that must not play at once",
}
_ICONS = {"together": "link", "never": "ban"}


class RuleMaker:
    """Takes the next two actions that are pressed as a rule, once its kind has been chosen."""

    def __init__(self, workspace: Workspace, graphs: Graphs) -> None:
        self._workspace, self._graphs = workspace, graphs
        self._kind = ""
        self.first: Named | None = None

    @property
    def is_possible(self) -> bool:
        return len(self._graphs.recipes) > 1 and not self._graphs.on_canvas

    @property
    def hint(self) -> str:
        """What to press next; nothing unless a rule is being made."""
        return _HINTS[self._kind] if self._kind and self.is_possible else ""

    def stop(self) -> None:
        self._kind, self.first = "", None

    def _begin(self, kind: str) -> None:
        self._kind, self.first = "" if kind == self._kind else kind, None

    def take(self, action: Named) -> None:
        first = self.first
        if first is None or first[0] == action[0] or first[0] not in self._graphs.recipes:
            self.first = action
            return
        rule = Rule(self._kind, first, action)
        operations.add_rule(self._workspace.project, rule)
        self._workspace.tell(f"{self._describe(rule)}.")
        self.stop()

    def _describe(self, rule: Rule) -> str:
        recipes = self._graphs.recipes
        first, second = (f"{name} ({recipes[key].name})" for key, name in rule[1:])
        return f"{first} {'brings' if rule.kind == 'together' else 'is never with'} {second}"

    def _drop(self, key: int, words: str) -> None:
        operations.drop_rule(self._workspace.project, key)
        self._workspace.tell(f"Deleted the rule that {words}. Undo brings it back.")

    def draw(self, ui: Ui) -> None:
        ui.heading("Rules between parts")
        ui.buttons(
            *(
                Button(
                    f"rule:{kind}",
                    kind.title(),
                    hint,
                    partial(self._begin, kind),
                    kind == self._kind,
                    icon=_ICONS[kind],
                )
                for kind, hint in _HINTS.items()
            )
        )
        if self.hint:
            ui.warning(f"{self.hint}.")
        for key, rule in sorted(self._workspace.document[RULES].items()):
            words = self._describe(rule)
            if ui.button(f"drop-rule:{key}", "", "Delete this rule", icon="trash", kind="danger"):
                self._drop(key, words)
            ui.beside()
            ui.text(words, kind="rule")
