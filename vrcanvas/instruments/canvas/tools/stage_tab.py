"""The Stage tab's Inspector: the tools for the room, and the chosen one's options."""

from functools import partial

from vrcanvas.controls.parameters import CARRY_ON, ONION, SEED
from vrcanvas.editor.actions import Action, Actions, switch
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import stock_props
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.operations import bind_prop
from vrcanvas.engine.records import PROPS
from vrcanvas.instruments.canvas.parameters import FALLOFF, SPACE_POWER, SPACE_RADIAL
from vrcanvas.instruments.canvas.records import FIGURES
from vrcanvas.instruments.canvas.tools import trails
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.room_tools import MODES, RoomTools
from vrcanvas.motion import titles
from vrcanvas.motion.handles import TRAILS

_ONION_HINT = "Show ghosts of the moments before and after"
_CARRY_HINT = "Play each motion from where the last one ended, resting in between"
_ICONS = {"place": "location-dot", "body": "child-reaching", "trail": "route", "space": "cubes"}


def actions(easel: Easel) -> dict[str, Action]:
    return {
        "roam": Action(
            "Roam",
            "Let the chosen performer walk the graph alone",
            partial(toggle_roaming, easel),
            enabled=lambda: easel.graph.curves,
            on=lambda: easel.is_roaming,
            icon="shuffle",
        ),
        "carry-on": switch(easel.workspace, CARRY_ON, "Carry on", _CARRY_HINT, icon="forward"),
        "onion-skins": switch(easel.workspace, ONION, "Onion skins", _ONION_HINT, icon="ghost"),
    }


def draw(ui: Ui, easel: Easel, tools: RoomTools, offered: Actions) -> None:
    ui.tools(
        *(
            Button(
                f"room:{mode}",
                mode.capitalize(),
                hint,
                partial(tools.choose, mode),
                mode == tools.mode,
                icon=_ICONS[mode],
            )
            for mode, hint in MODES.items()
        )
    )
    if tools.mode == "place":
        _place(ui, easel, tools, offered)
    else:
        {"body": _body, "trail": _trail, "space": _space}[tools.mode](ui, easel, tools)


def toggle_roaming(easel: Easel) -> None:
    """From the selection, or the curve last touched, or else the first that was drawn."""
    choice, focus = easel.seat.choice, easel.focus
    starts = [span.curve for span in easel.spans]
    starts += [focus.key] if focus and focus.table == "curves" else []
    starts = [
        key for key in (*starts, *sorted(easel.graph.curves)) if key not in easel.graph.layers
    ]
    if choice and choice.source == easel.roaming.name:
        easel.seat.give(SourceChoice(CLIP, choice.clip))
    elif starts:
        easel.roam_from(starts[0])


def _place(ui: Ui, easel: Easel, tools: RoomTools, offered: Actions) -> None:
    def add(name: str) -> Button:
        is_held = name == "staff"
        hint = "Add a prop for a puppet to pick up" if is_held else "Add scenery to stand on"
        return Button(name, name.title(), hint, partial(tools.placing.add_prop, name), icon="plus")

    key = tools.placing.chosen_prop
    if key is not None and key in easel.document[PROPS]:
        hint = "Make this prop a character, on the skeleton and in the pose that is showing"
        bind = partial(_bind, easel, tools, key)
        ui.buttons(Button("bind", "Bind to skeleton", hint, bind, icon="bone"))
    ui.heading("Playing")
    ui.buttons(offered.button("roam"))
    ui.parameter(CARRY_ON, _CARRY_HINT)
    ui.parameter(SEED, "The same seed roams the same way")
    ui.heading("Seeing")
    ui.parameter(ONION, _ONION_HINT)
    ui.buttons(offered.button("window"))
    if ui.section("scenery", "Add scenery", icon="cube"):
        ui.buttons(*map(add, stock_props.SHAPES))


def _bind(easel: Easel, tools: RoomTools, key: int) -> None:
    if pose := tools.posing.pose():
        bind_prop(easel.workspace, key, pose, easel.seat.performer)


def _body(ui: Ui, easel: Easel, tools: RoomTools) -> None:
    posing, figure = tools.posing, easel.document[FIGURES].get(tools.posing.subject or 0)
    is_kept = figure and not figure.on_stage
    ui.heading(f"Changing {titles.short(figure.act.name)}" if figure and is_kept else "A new pose")
    ui.buttons(
        Button(
            "to-canvas",
            "To canvas",
            "Put this pose on the canvas",
            posing.to_canvas,
            icon="pen-nib",
        ),
        Button("hang", "Hang pose", "Hang this pose in the room", tools.hang, icon="cubes"),
    )
    hint = "Start again from the frame that is playing"
    ui.buttons(
        Button("new-pose", "New pose", hint, posing.start_again, False, bool(figure), "plus")
    )
    ui.parameter(ONION, _ONION_HINT)


def _trail(ui: Ui, easel: Easel, tools: RoomTools) -> None:
    tool, joints = tools.trails, {joint: f"Show the {joint}'s trail" for joint in TRAILS}
    ui.heading("The selected curve's trail")
    if not easel.spans:
        ui.note("Select a curve on the sheet first.")
    tool.joint = ui.options("trail", joints, tool.joint) or tool.joint
    ui.heading("A drag on it")
    actions = {name: hint.format(easel.verbs) for name, hint in trails.ACTIONS.items()}
    tool.action = ui.options("trail", actions, tool.action) or tool.action
    ui.parameter(FALLOFF, "How far before and after a change reaches")


def _space(ui: Ui, easel: Easel, tools: RoomTools) -> None:
    tool, hint = tools.hanging, "Hang the chosen pose, or the frame that is showing"

    def mode(name: str, hint: str, arranging: bool) -> Button:
        choose = partial(setattr, tool, "arranging", arranging)
        return Button(name, name.title(), hint, choose, tool.arranging == arranging, kind="option")

    ui.heading("Poses hung in the room")
    ui.buttons(Button("hang", "Hang pose", hint, tools.hang, icon="plus"))
    ui.buttons(
        mode("perform", "Move among the poses to blend them", False),
        mode("arrange", "Move the poses about", True),
    )
    ui.heading("Blending")
    ui.parameter(SPACE_RADIAL, "Smoother than inverse distance, and goes beyond the poses")
    if not easel.workspace.value(SPACE_RADIAL):
        ui.parameter(SPACE_POWER, "The higher, the more the nearest pose counts")
