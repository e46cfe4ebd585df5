"""Everything that a button or a key can do: its label, its keys, and when it is on or possible."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from vrcanvas.controls.parameters import LOOP, TIMINGS
from vrcanvas.instruments.canvas.tools import windows
from vrcanvas.instruments.canvas.tools.retiming import Nudging
from vrcanvas.instruments.canvas.tools.sheet import TOOLS

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio


class Action(NamedTuple):
    """Something that a button or a key does, with its label and when it is possible."""

    label: str
    hint: str
    do: Callable[[Studio], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[Studio], object] = lambda _: True
    on: Callable[[Studio], object] = lambda _: False
    repeats: bool = False


def _tool(mode: str) -> Action:
    label, key, summary, *_ = TOOLS[mode]
    return Action(
        label, summary, lambda s: s.sheet.choose(mode), (key,), on=lambda s: s.easel.mode == mode
    )


def _tab(name: str, hint: str, key: str) -> Action:
    def choose(studio: Studio) -> None:
        studio.choose_tab(name)

    return Action(name.title(), hint, choose, (key,), on=lambda s: s.tab == name)


def _play(studio: Studio) -> None:
    if studio.sheet.tapping:
        studio.sheet.tapping.tap()
    else:
        studio.stage.toggle()


def _delete(studio: Studio) -> None:
    if studio.palette.hovered is not None:
        studio.palette.delete(studio.palette.hovered)
    elif studio.panel.sheet or not studio.instrument:
        studio.room_tools.cancel()
        studio.sheet.delete()
    else:
        studio.instrument.delete()


def _frame(label: str, hint: str, count: int, key: str) -> Action:
    def step(studio: Studio) -> None:
        if isinstance(studio.sheet.tapping, Nudging):
            studio.sheet.tapping.nudge(count)
        else:
            studio.stage.step_frames(count, studio.workspace.value(LOOP))

    return Action(label, hint, step, (key,), repeats=True)


def _zoom(label: str, hint: str, factor: float, *keys: str) -> Action:
    return Action(label, hint, lambda s: s.easel.viewport.magnify(factor), keys, repeats=True)


def _keep_selection(studio: Studio) -> None:
    if studio.instrument:
        studio.instrument.keep()
    elif act := studio.casting.ready:
        studio.palette.add(act, "add to the palette")


def _add_performer(studio: Studio) -> None:
    if brush := studio.palette.brush:
        studio.room_tools.placing.add(brush)


def _turn_page(pages: int) -> Callable[[Studio], None]:
    def turn(studio: Studio) -> None:
        studio.palette.page += pages

    return turn


ACTIONS = {
    "open": Action(
        "Open…", "Open motion files, a folder or a project", lambda s: s.filing.open(), ("ctrl+o",)
    ),
    "save-as": Action(
        "Save as…",
        "Name this project; every change is saved as you make it",
        lambda s: s.filing.save_as(),
        ("ctrl+s", "ctrl+shift+s"),
    ),
    "undo": Action(
        "Undo",
        "Undo the last edit",
        lambda s: s.undo(),
        ("ctrl+z",),
        lambda s: s.workspace.project.undo_label,
    ),
    "redo": Action(
        "Redo",
        "Redo what was undone",
        lambda s: s.redo(),
        ("ctrl+y", "ctrl+shift+z"),
        lambda s: s.workspace.project.redo_label,
    ),
    "view": Action(
        "View",
        "Move between the room, the canvas and the stage",
        lambda s: s.desk.next_view(),
        ("tab",),
    ),
    "recentre": Action(
        "Recentre", "Bring the canvas and the stage in front of you", lambda s: s.room.recentre()
    ),
    "settings": Action(
        "Settings", "Blend length, speed, hands and more", lambda s: s.show_settings()
    ),
    "timings": Action("", "", lambda s: s.workspace.toggle(TIMINGS), ("f3",)),
    "gear": Action(
        "Gear…", "Trackers, gloves, OSC and mappings", lambda s: s.show_gear(), ("ctrl+g",)
    ),
    **{mode: _tool(mode) for mode, tool in TOOLS.items() if tool.key},
    "tab:clips": _tab("clips", "The palette", "1"),
    "tab:edit": _tab("edit", "What can be done to the thing you last touched", "2"),
    "tab:stage": _tab("stage", "Posing, trails, hung poses, and how performers play", "3"),
    "tab:tracks": _tab("tracks", "Play a puppet with your hands, and record in layers", "4"),
    "tab:guide": _tab("guide", "Pull a limb, and captured motion answers", "5"),
    "tab:sketch": _tab("sketch", "Draw arrows on a character", "6"),
    "tab:gait": _tab("gait", "Design a quadruped's gait, and drive it", "7"),
    "tab:show": _tab("show", "Cues, lights, cameras and screens", "8"),
    "window": Action("Window", "Open a viewing window", lambda s: windows.add(s.easel), ("w",)),
    "delete": Action(
        "Delete", "Delete what is under the pointer, or selected", _delete, ("delete", "backspace")
    ),
    "zoom-out": _zoom("−", "Zoom out", 0.8, "-"),
    "zoom-in": _zoom("+", "Zoom in", 1.25, "+", "=", "shift+="),
    "fit": Action("Fit", "Show everything", lambda s: s.easel.viewport.fit(), ("f",)),
    "keep": Action(
        "To palette",
        "Put the selection, or what this instrument has made, on the palette as a new clip",
        _keep_selection,
        ("enter",),
        lambda s: s.instrument.can_keep if s.instrument else s.casting.spans and s.casting.ready,
    ),
    "export": Action(
        "Export…",
        "Write the selection, or what is playing, as BVH, GLB or FBX",
        lambda s: s.filing.export(s.casting.ready, s.stage),
        ("ctrl+e",),
        lambda s: s.casting.ready,
    ),
    "page-back": Action("←", "Previous page of the palette", _turn_page(-1), ("page_up",)),
    "page-on": Action("→", "Next page of the palette", _turn_page(1), ("page_down",)),
    "add-performer": Action(
        "+ Performer",
        "Add a performer who plays the chosen clip",
        _add_performer,
        ("n",),
        lambda s: s.palette.brush,
    ),
    "turn-performer": Action(
        "Turn",
        "Turn the chosen performer",
        lambda s: s.room_tools.placing.turn(s.stage.active, math.pi / 4),
        ("t",),
    ),
    "remove-performer": Action(
        "Remove",
        "Take the chosen performer off the stage",
        lambda s: s.room_tools.placing.remove(),
        enabled=lambda s: len(s.stage.performers) > 1,
    ),
    "step-back": _frame("−1", "One frame back", -1, "arrow_left"),
    "play": Action("Play", "Play or pause", _play, ("space",)),
    "step-on": _frame("+1", "One frame on", 1, "arrow_right"),
    "loop": Action(
        "Loop",
        "Start again at the end",
        lambda s: s.workspace.toggle(LOOP),
        ("l",),
        on=lambda s: s.workspace.value(LOOP),
    ),
    "record": Action(
        "Record",
        "Record what the chosen performer does, scrubbing included, as a clip",
        lambda s: s.toggle_recording(),
        ("r",),
        lambda s: s.stage.lead,
        lambda s: s.recording,
    ),
}


def label(studio: Studio, name: str) -> str:
    """As it is now."""
    if name == "play" and studio.stage.playing:
        return "Pause"
    if name == "record" and studio.recording:
        return "Stop"
    return studio.actions[name].label


def perform(studio: Studio, name: str) -> None:
    if (action := studio.actions[name]).enabled(studio):
        action.do(studio)


def press(studio: Studio, key: str) -> None:
    for name, action in studio.actions.items():
        if key in action.keys:
            perform(studio, name)
            return
