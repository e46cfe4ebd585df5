"""What buttons and keys do while the Show tab shows, and the few that still work under its lock."""

from collections.abc import Mapping
from functools import partial

from vrcanvas.editor.actions import Action
from vrcanvas.editor.show.cue_editing import CueEditing
from vrcanvas.editor.show.pages import ShowPages
from vrcanvas.editor.show.volume import Volume
from vrcanvas.show.runner import Runner
from vrcanvas.show.show import Show

# How their names begin. None of them changes what the audience sees.
_UNDER_THE_LOCK = (
    "players",
    "lock",
    "microphone",
    "view",
    "recentre",
    "timings",
    "tab:show",
    "maximise",
    "frame",
    "from:",
    "panel:",
)


def _stand_by(runner: Runner, places: int) -> None:
    conductor = runner.conductor
    if 0 <= (index := conductor.standby_index + places) < len(conductor.cues):
        conductor.stand_by(conductor.cues[index])


def running_actions(runner: Runner) -> dict[str, Action]:
    def latch(name: str, label: str, hint: str, key: str, icon: str) -> Action:
        is_on = partial(getattr, runner, name)
        return Action(
            label, hint, lambda: setattr(runner, name, not is_on()), (key,), on=is_on, icon=icon
        )

    def step(label: str, places: int, way: str) -> Action:
        move = partial(_stand_by, runner, places)
        return Action(label, label, move, (f"arrow_{way}",), icon=f"chevron-{way}")

    firing, stopping = "Fire the cue that stands by", "Stop waits, fades, sounds and performers"
    blacking = "Black out every screen, while cues go on"
    return {
        "go": Action("GO", firing, runner.go, ("space",), icon="play", kind="go"),
        "stop": Action("Stop", stopping, runner.stop, ("s",), icon="stop"),
        "panic": Action(
            "Panic",
            "Fade picture and sound out, and stop. Press again to cut them",
            runner.panic,
            ("escape",),
            on=lambda: runner.panicking,
            icon="triangle-exclamation",
            kind="panic",
        ),
        "blackout": latch("blackout", "Blackout", blacking, "b", "moon"),
        "freeze": latch("frozen", "Freeze", "Hold the picture on every screen", "f", "snowflake"),
        "standby-back": step("Stand by the cue before", -1, "up"),
        "standby-on": step("Stand by the next cue", 1, "down"),
    }


def making_actions(
    show: Show, editing: CueEditing, pages: ShowPages, volume: Volume
) -> dict[str, Action]:
    """Those that build a show, and the lock that puts them away."""
    runner = show.runner

    def add_cue() -> None:
        if key := editing.add():
            pages.edit_cue(key)

    def edit_standby() -> None:
        if cue := runner.conductor.standby:
            pages.edit_cue(editing.key_of(cue))

    return {
        "capture": Action(
            "Capture", "Make a cue of the stage as it stands", editing.capture, icon="camera"
        ),
        "add-cue": Action("New cue", "Add an empty cue, and edit it", add_cue, icon="plus"),
        "edit-cue": Action(
            "Edit cue…",
            "Edit the cue that stands by",
            edit_standby,
            enabled=lambda: runner.conductor.standby,
            icon="pen",
        ),
        "reset-show": Action(
            "Reset",
            "Go back to the top, and give the stage back to the project",
            runner.reset,
            enabled=lambda: runner.running,
            icon="backward-fast",
        ),
        "screens": Action(
            "Screens…",
            "Projectors: where they are, and their alignment",
            pages.edit_screens,
            icon="desktop",
        ),
        "move-volume": Action(
            "Drag the volume",
            "Show the display volume, and move it by dragging on the floor",
            lambda: setattr(volume, "is_in_hand", not volume.is_in_hand),
            on=lambda: volume.is_in_hand,
            icon="up-down-left-right",
        ),
        "lock": Action(
            lambda: "Unlock" if show.locked else "Lock",
            "Under the lock, nothing can be edited",
            pages.toggle_lock,
            on=lambda: show.locked,
            icon=lambda: "lock" if show.locked else "lock-open",
        ),
    }


def restricted(offered: Mapping[str, Action], locked: bool) -> dict[str, Action]:
    """Those that give way to the running of the show."""
    if locked:
        return {
            name: action.switched_off()
            for name, action in offered.items()
            if not name.startswith(_UNDER_THE_LOCK)
        }
    return {"play": offered["play"]._replace(keys=()), "fit": offered["fit"].switched_off()}
