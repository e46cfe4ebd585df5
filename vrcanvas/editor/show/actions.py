"""What buttons and keys do while the Show tab shows, and the few that still work under its lock."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from vrcanvas.editor import actions
from vrcanvas.editor.actions import Action
from vrcanvas.editor.tracks import actions as track_actions
from vrcanvas.instruments.canvas.tools.sheet import TOOLS

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

_PUPPET = ("rest", "jerk", "drop", "steer-left", "steer-right", "left-trigger", "right-trigger")


def _stand_by(places: int, studio: Studio) -> None:
    conductor = studio.booth.runner.conductor
    cues, standby = conductor.cues, conductor.standby
    if 0 <= (index := (cues.index(standby) if standby else len(cues)) + places) < len(cues):
        conductor.stand_by(cues[index])


def _latch(name: str, label: str, hint: str, key: str) -> Action:
    def toggle(studio: Studio) -> None:
        setattr(studio.booth.runner, name, not getattr(studio.booth.runner, name))

    return Action(label, hint, toggle, (key,), on=lambda s: getattr(s.booth.runner, name))


_RUNNING = {
    "go": Action("GO", "Fire the cue that stands by", lambda s: s.booth.runner.go(), ("space",)),
    "stop": Action(
        "Stop", "Stop waits, fades, sounds and performers", lambda s: s.booth.runner.stop(), ("s",)
    ),
    "panic": Action(
        "Panic",
        "Fade picture and sound out, and stop. Press again to cut them (Esc)",
        lambda s: s.booth.runner.panic(),
        on=lambda s: s.booth.runner.panicking,
    ),
    "blackout": _latch("blackout", "Blackout", "Black out every screen, while cues go on", "b"),
    "freeze": _latch("frozen", "Freeze", "Hold the picture on every screen", "f"),
    "standby-back": Action("↑", "Stand by the cue before", partial(_stand_by, -1), ("arrow_up",)),
    "standby-on": Action("↓", "Stand by the next cue", partial(_stand_by, 1), ("arrow_down",)),
    **{name: track_actions.ACTIONS[name] for name in _PUPPET},
    **{name: actions.ACTIONS[name] for name in ("view", "recentre", "timings", "tab:show")},
}
_IDLE = (*TOOLS, "window", "delete", "fit", "zoom-in", "zoom-out")


def _off(action: Action) -> Action:
    return action._replace(keys=(), enabled=lambda _: False)


ACTIONS = {
    n: _off(action) if n in _IDLE else action for n, action in actions.ACTIONS.items()
} | _RUNNING
ACTIONS["play"] = ACTIONS["play"]._replace(keys=())
LOCKED = {name: _off(action) for name, action in actions.ACTIONS.items()} | _RUNNING
