"""The actions that every tab has, unless it puts others in their place."""

import math
from collections.abc import Callable
from functools import partial

from vrcanvas.controls.parameters import LOOP
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.arrangement import INSPECTOR
from vrcanvas.editor.messages import Quit
from vrcanvas.editor.seat import FIRST_TAB
from vrcanvas.editor.settings_page import SettingsPage
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tab
from vrcanvas.engine import stock_cast
from vrcanvas.formats.characters import PIP

TURN = math.pi / 4  # radians, for each press of Turn
SURE = 5.0  # seconds within which Quit must be chosen again, if work would be lost


def _left_to_tools(label: str, icon: str, hint: str, *keys: str, repeats: bool = False) -> Action:
    """One that does nothing, unless the tools in hand give it a meaning."""
    return Action(label, hint, lambda: None, keys, lambda: False, repeats=repeats, icon=icon)


class CommonActions:
    """Makes them for one seat."""

    def __init__(
        self, context: ToolContext, show_gear: Callable[[], None], start_tour: Callable[[], None]
    ) -> None:
        self._context, self._seat, self._toolbox = context, context.seat, context.toolbox
        self._workspace, self._tracks = context.engine.workspace, context.engine.tracks
        self._show_gear, self._start_tour = show_gear, start_tour
        self._warned_at = -math.inf

    def all(self) -> dict[str, Action]:
        kinds = (
            self._files,
            self._pages,
            self._tabs,
            self._edits,
            self._performers,
            self._transport,
        )
        return {name: action for kind in kinds for name, action in kind().items()}

    def _files(self) -> dict[str, Action]:
        filing = self._context.filing
        opening = "Open motion files, a folder or a project"
        saving = "Name this project; every change is saved as you make it"
        exporting = "Write what is playing as BVH, GLB, FBX, pictures or a video"
        return {
            "open": Action("Open…", opening, filing.open, ("ctrl+o",), icon="folder-open"),
            "open-folder": Action(
                "Open folder…",
                "Open every motion file in a folder",
                lambda: filing.open("folder"),
                icon="folder-tree",
            ),
            "save-as": Action(
                "Save as…", saving, filing.save_as, ("ctrl+s", "ctrl+shift+s"), icon="floppy-disk"
            ),
            "export": Action(
                "Export…",
                exporting,
                filing.export,
                ("ctrl+e",),
                lambda: filing.can_export,
                icon="file-export",
            ),
            "quit": Action("Quit", "Close the studio", self._quit, icon="power-off"),
        }

    def _quit(self) -> None:
        workspace = self._workspace
        if workspace.saving or workspace.time < self._warned_at + SURE:
            workspace.effects.append(Quit())
            return
        self._warned_at = workspace.time
        problem = "Your latest changes are not saved anywhere"
        workspace.tell(f"{problem}. Use Save as first, or Quit again to lose them.", is_error=True)

    def _pages(self) -> dict[str, Action]:
        gear, settings = "Trackers, gloves, OSC and mappings", "Blend length, speed, hands and more"
        return {
            "settings": Action(
                "Settings…", settings, lambda: self._toolbox.show(SettingsPage()), icon="gear"
            ),
            "gear": Action("Gear…", gear, self._show_gear, ("ctrl+g",), icon="gamepad"),
            "tour": Action(
                "Take the tour", "A few steps, learnt by doing them", self._start_tour, icon="route"
            ),
        }

    def _tabs(self) -> dict[str, Action]:
        def action(tab: Tab) -> Action:
            return Action(
                tab.title,
                tab.hint,
                partial(self._toolbox.choose_tab, tab.name),
                (tab.key,) if tab.key else (),
                on=lambda: self._seat.tab == tab.name,
                icon=tab.icon,
                kind="tab",
            )

        hint = "Show what can be done to the thing that you last touched on the canvas"
        inspect = Action("Inspect", hint, self._inspect, ("2",), icon="sliders")
        return {f"tab:{tab.name}": action(tab) for tab in self._toolbox.tabs} | {"inspect": inspect}

    def _inspect(self) -> None:
        self._toolbox.choose_tab(FIRST_TAB)
        self._context.surroundings.arrangement.open(INSPECTOR)

    def _edits(self) -> dict[str, Action]:
        project = self._workspace.project
        keeping = "Put the selection, or what this instrument has made, in the library as a clip"
        deleting = "Delete what is under the pointer, or selected"
        return {
            "undo": Action(
                lambda: f"Undo {project.undo_label or ''}".rstrip(),
                "Undo the last edit",
                self.undo,
                ("ctrl+z",),
                lambda: project.undo_label,
                icon="rotate-left",
            ),
            "redo": Action(
                lambda: f"Redo {project.redo_label or ''}".rstrip(),
                "Redo what was undone",
                self.redo,
                ("ctrl+y", "ctrl+shift+z"),
                lambda: project.redo_label,
                icon="rotate-right",
            ),
            "use": Action("", "", self._use, ("u",), lambda: self._toolbox.current.offer),
            "keep": _left_to_tools("To library", "bookmark", keeping, "enter"),
            "delete": _left_to_tools("Delete", "trash", deleting, "delete", "backspace"),
            "zoom-out": _left_to_tools(
                "Zoom out", "magnifying-glass-minus", "Zoom out", "-", repeats=True
            ),
            "zoom-in": _left_to_tools(
                "Zoom in", "magnifying-glass-plus", "Zoom in", "+", "=", "shift+=", repeats=True
            ),
            "fit": _left_to_tools("Fit", "expand", "Show everything", "f"),
        }

    def _performers(self) -> dict[str, Action]:
        placing, palette = self._context.placing, self._context.palette
        stage, scene = self._context.engine.stage, self._context.engine.scene
        return {
            "add-performer": Action(
                "Add performer",
                "Add a performer who plays the chosen clip",
                lambda: placing.add(palette.brush or 0),
                ("n",),
                lambda: palette.brush,
                icon="user-plus",
            ),
            "add-pip": Action(
                f"Add {PIP}",
                "Add the built-in character who has a face",
                lambda: stock_cast.add(scene, PIP, self._seat.choose),
                enabled=lambda: palette.brush,
                icon="face-smile",
            ),
            "change-into-pip": Action(
                f"Change into {PIP}",
                "Give the chosen performer the built-in character who has a face",
                lambda: stock_cast.change_into(self._tracks.mixer, self._seat.performer or 0, PIP),
                enabled=lambda: self._seat.performer and not self._tracks.recording,
                icon="shirt",
            ),
            "next-performer": Action(
                "Next performer",
                "Turn to the next performer",
                self._seat.choose_next,
                enabled=lambda: len(stage.performers) > 1,
                icon="user-group",
            ),
            "turn-performer": Action(
                "Turn performer",
                "Turn the chosen performer",
                lambda: placing.turn(self._seat.performer, TURN),
                ("t",),
                icon="arrows-spin",
            ),
            "remove-performer": Action(
                "Remove performer",
                "Take the chosen performer off the stage",
                placing.remove,
                enabled=lambda: len(stage.performers) > 1,
                icon="user-minus",
                kind="danger",
            ),
        }

    def _transport(self) -> dict[str, Action]:
        seat, recording, engine = self._seat, self._context.recording, self._context.engine
        playback, transport = engine.playback, engine.transport

        def step(label: str, count: int, key: str, icon: str) -> Action:
            def move() -> None:
                playback.step_frames(count, seat.performer)

            return Action(label, label, move, (key,), repeats=True, icon=icon)

        return {
            "rewind": Action(
                "Rewind",
                "Go to In, or to the start",
                playback.rewind,
                ("home",),
                lambda: not self._tracks.recording,
                icon="backward-fast",
            ),
            "step-back": step("One frame back", -1, "arrow_left", "backward-step"),
            "play": Action(
                lambda: "Pause" if transport.playing else "Play",
                "Play or pause",
                lambda: playback.toggle(seat.performer),
                ("space",),
                icon=lambda: "pause" if transport.playing else "play",
            ),
            "step-on": step("One frame on", 1, "arrow_right", "forward-step"),
            "loop": switch(
                self._workspace, LOOP, "Loop", "Start again at the end", "l", icon="repeat"
            ),
            "record": Action(
                lambda: "Stop" if recording.is_on else "Record",
                "Record what the chosen performer does, scrubbing included, as a clip",
                recording.toggle,
                ("r",),
                lambda: seat.playhead,
                lambda: recording.is_on,
                icon=lambda: "stop" if recording.is_on else "circle",
                kind="record",
            ),
            "record-here": Action(
                "Record into the shot",
                "From the playhead, on a lane of its own, while the rest of the shot plays",
                self._context.seat_tracks.record_here,
                ("shift+r",),
                lambda: seat.playhead and not (recording.is_on or self._tracks.cued),
                icon="circle-dot",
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
