"""The actions that every tab has, unless it puts others in their place."""

import math
from collections.abc import Callable
from functools import partial

from vrcanvas.controls.parameters import LOOP, TIMINGS
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tab

TURN = math.pi / 4  # radians, for each press of Turn


def _left_to_tools(label: str, hint: str, *keys: str, repeats: bool = False) -> Action:
    """One that does nothing, unless the tools in hand give it a meaning."""
    return Action(label, hint, lambda: None, keys, lambda: False, repeats=repeats)


class CommonActions:
    """Makes them for one seat."""

    def __init__(
        self, context: ToolContext, show_settings: Callable[[], None], show_gear: Callable[[], None]
    ) -> None:
        self._context, self._seat, self._toolbox = context, context.seat, context.toolbox
        self._workspace, self._tracks = context.engine.workspace, context.engine.tracks
        self._show_settings, self._show_gear = show_settings, show_gear

    def all(self) -> dict[str, Action]:
        return self._files() | self._tabs() | self._edits() | self._performers() | self._transport()

    def _files(self) -> dict[str, Action]:
        filing, around, project = (
            self._context.filing,
            self._context.surroundings,
            self._workspace.project,
        )
        saving = "Name this project; every change is saved as you make it"
        exporting = "Write what is playing as BVH, GLB or FBX"
        viewing = "Move between the room, the canvas and the stage"
        recentring = "Bring the canvas and the stage in front of you"
        return {
            "open": Action(
                "Open…", "Open motion files, a folder or a project", filing.open, ("ctrl+o",)
            ),
            "save-as": Action("Save as…", saving, filing.save_as, ("ctrl+s", "ctrl+shift+s")),
            "export": Action(
                "Export…", exporting, filing.export, ("ctrl+e",), lambda: filing.can_export
            ),
            "undo": Action(
                "Undo", "Undo the last edit", self.undo, ("ctrl+z",), lambda: project.undo_label
            ),
            "redo": Action(
                "Redo",
                "Redo what was undone",
                self.redo,
                ("ctrl+y", "ctrl+shift+z"),
                lambda: project.redo_label,
            ),
            "view": Action("View", viewing, around.desk.next_view, ("tab",)),
            "recentre": Action("Recentre", recentring, around.room.recentre),
            "settings": Action(
                "Settings", "Blend length, speed, hands and more", self._show_settings
            ),
            "gear": Action(
                "Gear…", "Trackers, gloves, OSC and mappings", self._show_gear, ("ctrl+g",)
            ),
            "timings": switch(self._workspace, TIMINGS, "", "", "f3"),
        }

    def _tabs(self) -> dict[str, Action]:
        def action(tab: Tab) -> Action:
            choose, keys = (
                partial(self._toolbox.choose_tab, tab.name),
                (tab.key,) if tab.key else (),
            )
            return Action(
                tab.name.title(), tab.hint, choose, keys, on=lambda: self._seat.tab == tab.name
            )

        return {f"tab:{tab.name}": action(tab) for tab in self._toolbox.tabs}

    def _edits(self) -> dict[str, Action]:
        keeping = (
            "Put the selection, or what this instrument has made, on the palette as a new clip"
        )
        deleting = "Delete what is under the pointer, or selected"
        return {
            "use": Action("", "", self._use, ("u",), lambda: self._toolbox.current.offer),
            "keep": _left_to_tools("To palette", keeping, "enter"),
            "delete": _left_to_tools("Delete", deleting, "delete", "backspace"),
            "zoom-out": _left_to_tools("−", "Zoom out", "-", repeats=True),
            "zoom-in": _left_to_tools("+", "Zoom in", "+", "=", "shift+=", repeats=True),
            "fit": _left_to_tools("Fit", "Show everything", "f"),
        }

    def _performers(self) -> dict[str, Action]:
        placing, palette, stage = (
            self._context.placing,
            self._context.palette,
            self._context.engine.stage,
        )
        return {
            "add-performer": Action(
                "+ Performer",
                "Add a performer who plays the chosen clip",
                lambda: placing.add(palette.brush or 0),
                ("n",),
                lambda: palette.brush,
            ),
            "turn-performer": Action(
                "Turn",
                "Turn the chosen performer",
                lambda: placing.turn(self._seat.performer, TURN),
                ("t",),
            ),
            "remove-performer": Action(
                "Remove",
                "Take the chosen performer off the stage",
                placing.remove,
                enabled=lambda: len(stage.performers) > 1,
            ),
        }

    def _transport(self) -> dict[str, Action]:
        seat, recording, engine = self._seat, self._context.recording, self._context.engine
        playback, transport = engine.playback, engine.transport

        def step(label: str, hint: str, count: int, key: str) -> Action:
            return Action(
                label,
                hint,
                lambda: playback.step_frames(count, seat.performer),
                (key,),
                repeats=True,
            )

        return {
            "step-back": step("−1", "One frame back", -1, "arrow_left"),
            "play": Action(
                lambda: "Pause" if transport.playing else "Play",
                "Play or pause",
                lambda: playback.toggle(seat.performer),
                ("space",),
            ),
            "step-on": step("+1", "One frame on", 1, "arrow_right"),
            "loop": switch(self._workspace, LOOP, "Loop", "Start again at the end", "l"),
            "record": Action(
                lambda: "Stop" if recording.is_on else "Record",
                "Record what the chosen performer does, scrubbing included, as a clip",
                recording.toggle,
                ("r",),
                lambda: seat.playhead,
                lambda: recording.is_on,
            ),
        }

    def _use(self) -> None:
        if offer := self._toolbox.current.offer:
            offer.do()

    def _may_undo(self) -> bool:
        """Not until a take is kept, or that would cut off the redo of whatever was undone."""
        was_busy = self._toolbox.busy
        self._toolbox.cancel()
        self._context.placing.cancel()
        if was_busy:  # a string goes back where it was, or a gesture is dropped
            return False
        if self._tracks.recording:
            self._tracks.stop()
            self._workspace.tell("Recording has stopped. Undo again to drop that take.")
            return False
        return not self._tracks.recorder.keeping

    def undo(self) -> None:
        if self._may_undo():
            self._workspace.project.undo()

    def redo(self) -> None:
        if self._may_undo():
            self._workspace.project.redo()
