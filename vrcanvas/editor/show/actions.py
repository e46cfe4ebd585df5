"""What buttons and keys do while the Show tab shows, and the few that still work under its lock."""

from collections.abc import Mapping
from functools import partial

from vrcanvas.editor.actions import Action
from vrcanvas.show.runner import Runner

# How their names begin. None of them changes what the audience sees.
_UNDER_THE_LOCK = (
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
    cues, standby = runner.conductor.cues, runner.conductor.standby
    if 0 <= (index := (cues.index(standby) if standby else len(cues)) + places) < len(cues):
        runner.conductor.stand_by(cues[index])


def running_actions(runner: Runner) -> dict[str, Action]:
    def latch(name: str, label: str, hint: str, key: str) -> Action:
        is_on = partial(getattr, runner, name)
        return Action(label, hint, lambda: setattr(runner, name, not is_on()), (key,), on=is_on)

    panic = "Fade picture and sound out, and stop. Press again to cut them (Esc)"
    back, on = partial(_stand_by, runner, -1), partial(_stand_by, runner, 1)
    return {
        "go": Action("GO", "Fire the cue that stands by", runner.go, ("space",)),
        "stop": Action("Stop", "Stop waits, fades, sounds and performers", runner.stop, ("s",)),
        "panic": Action("Panic", panic, runner.panic, on=lambda: runner.panicking),
        "blackout": latch("blackout", "Blackout", "Black out every screen, while cues go on", "b"),
        "freeze": latch("frozen", "Freeze", "Hold the picture on every screen", "f"),
        "standby-back": Action("↑", "Stand by the cue before", back, ("arrow_up",)),
        "standby-on": Action("↓", "Stand by the next cue", on, ("arrow_down",)),
    }


def restricted(common: Mapping[str, Action], locked: bool) -> dict[str, Action]:
    """The common actions that give way to the show's own."""
    if locked:
        return {
            name: action.switched_off()
            for name, action in common.items()
            if not name.startswith(_UNDER_THE_LOCK)
        }
    return {"play": common["play"]._replace(keys=()), "fit": common["fit"].switched_off()}
