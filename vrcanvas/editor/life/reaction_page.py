"""The page on which one reaction is named, given its button, and tried."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from vrcanvas.controls import arkit
from vrcanvas.controls.parameters import REACTION
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.actions import shortcut
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.life.buttons import DOWN, UP, switch_of
from vrcanvas.editor.operations import change_mapping
from vrcanvas.editor.records import MAPPINGS
from vrcanvas.editor.remote import PREFIX, address_part
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.life import operations
from vrcanvas.engine.life.records import REACTIONS, Reaction
from vrcanvas.engine.shots.lanes import PARTS
from vrcanvas.show import operations as cues

EASES = (0.0, 2.0, 0.05)
IN_THE_SHOT = 2.0  # seconds, for a strip that is put there by hand
_CONTROLLERS = {
    f"{side}/{name}": f"{side.title()} {place} button"
    for side in SIDES
    for name, place in (("primary", "lower"), ("secondary", "upper"))
}
_KEPT = ("space", "escape", "enter")  # keys that run a show, or answer a page


def buttons_in_words(reaction: Reaction) -> str:
    control = _CONTROLLERS.get(reaction.control, reaction.control)
    return ", ".join(filter(None, (reaction.key and shortcut(reaction.key), control)))


class ReactionPage(Dialog):
    """It leaves the stage in view, so that the reaction can be tried as it is changed."""

    title, icon, size = "Reaction", "face-laugh-beam", (28, 7)

    def __init__(self, context: ToolContext, key: int) -> None:
        self._workspace, self._gear = context.engine.workspace, context.gear
        self._buttons = context.reactions
        self._tracks, self._transport = context.engine.tracks, context.engine.transport
        self._stage, self._key = context.engine.stage, key
        self._already_down: set[str] | None = None  # while it waits for a button

    @property
    def _reaction(self) -> Reaction:
        return self._workspace.document[REACTIONS][self._key]

    def _change(self, group: object = None, **fields: Any) -> None:
        operations.change_reaction(self._workspace.project, self._key, group, **fields)

    def _readings(self) -> dict[str, float]:
        """Of everything that could be a button."""
        gear = self._gear
        found = {name: gear.read(name) or 0.0 for name in _CONTROLLERS} | gear.readings | gear.peaks
        return {name: value for name, value in found.items() if not name.startswith(arkit.DIALECT)}

    def _wait_for_a_button(self) -> None:
        is_waiting = self._already_down is not None
        down = {name for name, value in self._readings().items() if value > UP}
        self._already_down = None if is_waiting else down

    @property
    def plays_on(self) -> bool:  # type: ignore[override]
        return self._already_down is None

    def listen(self) -> None:
        if (already := self._already_down) is None:
            return
        readings = self._readings()
        self._gear.taken |= readings.keys()  # so that the press does nothing else
        already -= {name for name, value in readings.items() if value < UP}
        pressed = [name for name, value in readings.items() if value > DOWN and name not in already]
        if pressed and self._key in self._workspace.document[REACTIONS]:
            self._already_down = None
            self._change(control=pressed[0])

    def key(self, name: str) -> None:
        if self._already_down is None:
            super().key(name)
        elif name == "escape":
            self._already_down = None
        elif name in _KEPT or "+" in name[:-1]:
            self._workspace.tell(f"{shortcut(name)} is kept for the studio; press another key.")
        else:
            self._already_down = None
            self._change(key=name)

    def _rename(self, typed: str) -> None:
        """Cues and mappings go on working it."""
        project, old, group = self._workspace.project, self._reaction, object()
        self._buttons.turn(old, False)
        name = operations.free_name(project, old.performer, typed, self._key)
        self._change(group, name=name)
        cues.readdress(project, switch_of(old).address, switch_of(self._reaction).address, group)
        was, now = (self._address(each) for each in (old, self._reaction))
        for key, mapping in list(project.document[MAPPINGS].items()):
            if mapping.target == was:
                change_mapping(project, key, group, target=now)

    def _address(self, reaction: Reaction) -> str:
        """As OSC and mappings have it."""
        number = self._stage.number(reaction.performer)
        return f"/performer/{number}/{REACTION}/{address_part(reaction.name)}"

    def draw(self, ui: Ui) -> None:
        if self._key not in self._workspace.document[REACTIONS]:  # it has been undone
            self.close()
            return
        if (
            typed := ui.entry("reaction-name", self._reaction.name, label="Name")
        ) and typed.strip():
            self._rename(typed.strip())
        reaction = self._reaction
        self._draw_button(ui, reaction)
        hint = "One press turns it on, and the next off. Otherwise it lasts while it is held"
        if ui.switch("latches", "Stays on until pressed again", reaction.latches, hint):
            self._buttons.turn(reaction, False)
            self._change(latches=not reaction.latches)
        for field, label in (("ease_in", "Ease in"), ("ease_out", "Ease out")):
            if (ease := ui.slider(field, label, getattr(reaction, field), EASES, "s")) is not None:
                self._change(ui.press, **{field: ease})
        parts = {part: part.capitalize() for part in PARTS}
        if reaction.motion and (part := ui.choice("reaction-part", "Moves", parts, reaction.part)):
            self._change(part=part)
        ui.note(f"OSC: {PREFIX}{self._address(reaction)}")

    def _draw_button(self, ui: Ui, reaction: Reaction) -> None:
        is_waiting = self._already_down is not None
        words = "Press a key, button or pedal…" if is_waiting else buttons_in_words(reaction)
        ui.label("Played by", round(ui.width * LABEL_SHARE), theme.QUIET)
        ui.beside()
        hint = (
            "Press this, and then the key, the controller's button or the pedal that is to play it"
        )
        width = max(ui.width - ui.metrics.row - ui.metrics.gap, 1)
        if ui.button("learn", words or "Choose…", hint, on=is_waiting, kind="named", width=width):
            self._wait_for_a_button()
        ui.beside()
        has_any = bool(reaction.key or reaction.control)
        if ui.button("unlearn", "", "Take its buttons away", icon="xmark", enabled=has_any):
            self._change(key="", control="")

    def _put_in_the_shot(self) -> None:
        now = self._tracks.mixer.on_frame(max(self._transport.time, 0.0))
        self._buttons.turn(self._reaction, False)
        operations.add_strip(self._tracks.mixer, self._key, (now, now + IN_THE_SHOT))
        self.close()

    def _delete(self) -> None:
        self._buttons.turn(reaction := self._reaction, False)
        operations.delete_reaction(self._workspace.project, self._key)
        self._workspace.tell(f"Deleted the reaction {reaction.name}. Undo brings it back.")
        self.close()

    def close(self) -> None:
        if self._key in self._workspace.document[REACTIONS]:
            self._buttons.turn(self._reaction, False)
        super().close()

    def buttons(self) -> Sequence[Button]:
        if (reaction := self._workspace.document[REACTIONS].get(self._key)) is None:
            return super().buttons()
        is_on = self._buttons.is_on(reaction)
        plays_lanes = self._tracks.plays_takes(reaction.performer)
        show = partial(self._buttons.turn, reaction, not is_on)
        putting = "Put a strip of it at the playhead, once they have lanes in the shot"
        return [
            Button("delete", "", "Delete it", self._delete, icon="trash", kind="danger"),
            Button("try", "Try", "Turn it on, or off", show, is_on, icon="play"),
            Button("react-in-shot", "To shot", putting, self._put_in_the_shot, enabled=plays_lanes),
            *super().buttons(),
        ]
