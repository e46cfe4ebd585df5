"""The actions that change only what one seat sees: its camera, its layout and its panels."""

from collections.abc import Callable, Mapping
from functools import partial

from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.editor import arrangement as names
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.navigation import Navigation
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.shell.panel_kind import PanelKind
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.engine.workspace import Workspace

_LAYOUT_ICONS = {names.ANIMATE: "pen-nib", names.PERFORM: "hands", names.SHOW: "masks-theater"}
_SIDE_KEYS = {"front": "shift+1", "side": "shift+3", "top": "shift+7"}  # as on Blender's keypad


def at_a_desk(
    around: Surroundings, navigation: Navigation, maximise: Callable[[], None]
) -> dict[str, Action]:
    desk = around.desk

    def when_docked(label: str, hint: str, do: Callable[[], None], key: str, icon: str) -> Action:
        return Action(label, hint, do, (key,), lambda: around.is_docked, icon=icon)

    viewing = "Move between the panels, the whole room, and the stage alone"
    filling = "Fill the window with the panel under the pointer, or put it back"
    framing = "Fill the view with the chosen performer or prop"
    return {
        "view": Action("Next view", viewing, desk.next_view, ("tab",), icon="eye"),
        "maximise": when_docked("Maximise panel", filling, maximise, "ctrl+space", "maximize"),
        "frame": when_docked(
            "Frame chosen", framing, navigation.frame_chosen, "shift+f", "crosshairs"
        ),
        "frame-all": when_docked(
            "Frame everyone", "Keep everyone in view", navigation.frame_all, "shift+a", "users"
        ),
        **{
            f"from:{side}": when_docked(
                f"{side.title()} view",
                f"Look at the stage from the {side}",
                partial(navigation.look_from, side),
                key,
                "cube",
            )
            for side, key in _SIDE_KEYS.items()
        },
    }


def in_a_headset(around: Surroundings) -> dict[str, Action]:
    room, small, large = around.room, "Put the stage on a table", "Stand the stage on the floor"
    recentring = "Bring the panels and the stage in front of you"
    return {
        "recentre": Action("Recentre", recentring, room.recentre, icon="location-crosshairs"),
        "tabletop": Action("Tabletop stage", small, partial(room.size_stage, True), icon="chess"),
        "life-size": Action(
            "Life-size stage", large, partial(room.size_stage, False), icon="person"
        ),
    }


def of_panels(
    workspace: Workspace, seat: Seat, around: Surroundings, kinds: Mapping[str, PanelKind]
) -> dict[str, Action]:
    arrangement = around.arrangement

    def toggle(name: str) -> None:
        """In a headset, one that is open but out of sight is fetched, and not closed."""
        is_lost = seat.in_vr and not around.room.is_in_sight(name, arrangement.open_panels)
        (arrangement.open if is_lost else arrangement.toggle)(name)
        if seat.in_vr and name in arrangement.open_panels:
            around.room.call(name, arrangement.open_panels)

    def layout(name: str, label: str) -> Action:
        return Action(
            label,
            f"Lay the panels out for {label.lower()}",
            partial(arrangement.choose, name),
            on=lambda: arrangement.layout == name,
            icon=_LAYOUT_ICONS[name],
        )

    def panel(name: str, kind: PanelKind) -> Action:
        return Action(
            kind.title,
            kind.hint,
            partial(toggle, name),
            on=lambda: name in arrangement.open_panels,
            icon=kind.icon,
        )

    resetting, timing = "Put this layout's panels back as they came", "Where a frame's time goes"
    return {
        **{f"layout:{name}": layout(name, label) for name, label in names.LAYOUTS.items()},
        **{f"panel:{name}": panel(name, kind) for name, kind in kinds.items() if kind.hint},
        "reset-layout": Action("Reset layout", resetting, arrangement.reset, icon="table-columns"),
        "timings": switch(workspace, TIMINGS, "Frame times", timing, "f3", icon="gauge-high"),
    }
