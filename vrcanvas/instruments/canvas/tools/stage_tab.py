"""The Stage tab: the tools for the room, and the chosen one's options."""

from functools import partial

from vrcanvas.controls.parameters import CARRY_ON, ONION, SEED
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.parameter_page import ParameterPage
from vrcanvas.engine import scenery, shapes
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.operations import add_prop, bind_prop, remove_prop
from vrcanvas.engine.records import PROPS
from vrcanvas.instruments.canvas.parameters import FALLOFF, SPACE_POWER, SPACE_RADIAL
from vrcanvas.instruments.canvas.records import FIGURES
from vrcanvas.instruments.canvas.tools import trails, windows
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.room_tools import MODES, RoomTools
from vrcanvas.jobs import Lane
from vrcanvas.motion.handles import TRAILS

_ONION_HINT = "Show ghosts of the moments before and after"


def draw(form: Form, easel: Easel, tools: RoomTools) -> str:
    """Returns its title."""
    form.options("room", MODES, tools.mode, tools.choose, across=4)
    pages = {"place": _place, "body": _body, "trail": _trail, "space": _space}
    return pages[tools.mode](form, easel, tools)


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


def _place(form: Form, easel: Easel, tools: RoomTools) -> str:
    form.buttons(
        form.switch(CARRY_ON, "Play each motion from where the last one ended, resting in between"),
        Button(
            "roam",
            "Roam",
            "Let the chosen performer walk the graph alone",
            partial(toggle_roaming, easel),
            easel.is_roaming,
            bool(easel.graph.curves),
        ),
    )
    form.number(SEED)
    form.buttons(
        form.switch(ONION, _ONION_HINT),
        Button(
            "window", "+ Window", "Open a viewing window on the sheet", partial(windows.add, easel)
        ),
    )
    workspace = easel.workspace

    def add(name: str) -> None:
        workspace.start(scenery.built_in, name, then=partial(add_prop, workspace), lane=Lane.QUICK)

    row = [
        Button(
            name,
            f"+ {name.title()}",
            "Add a prop for a puppet to pick up" if name == "staff" else "Add scenery to stand on",
            partial(add, name),
        )
        for name in scenery.OUTLINES
    ]
    form.buttons(*row)
    row = []
    if known := shapes.of(easel.stage, easel.seat.performer):
        page = ParameterPage(
            workspace, "Shapes", "They add to the clip's own, and to its export.", known
        )
        row.append(
            Button(
                "shapes", "Shapes…", "Set this character's morph targets", partial(easel.show, page)
            )
        )
    key = tools.placing.chosen_prop
    if key is not None and key in easel.document[PROPS]:
        remove = partial(remove_prop, workspace, key)
        row += (
            Button(
                "bind",
                "Bind" if row else "Bind to skeleton",
                "Make this prop a character, on the skeleton and in the pose that is showing",
                partial(_bind, easel, tools, key),
            ),
            Button(
                "remove-prop",
                "Remove" if row else "Remove prop",
                "Take the chosen prop off the stage",
                remove,
            ),
        )
    if row:
        form.buttons(*row)
    return "Performers and scenery"


def _bind(easel: Easel, tools: RoomTools, key: int) -> None:
    if pose := tools.posing.pose():
        bind_prop(easel.workspace, key, pose, easel.seat.performer)


def _body(form: Form, easel: Easel, tools: RoomTools) -> str:
    posing, figure = tools.posing, easel.document[FIGURES].get(tools.posing.subject or 0)
    form.buttons(
        Button("to-canvas", "To canvas", "Put this pose on the canvas", posing.to_canvas),
        Button("hang", "Hang pose", "Hang this pose in the room", tools.hang),
    )
    form.buttons(
        form.switch(ONION, _ONION_HINT),
        Button(
            "new-pose",
            "New pose",
            "Start again from the frame that is playing",
            posing.start_again,
            enabled=bool(figure),
        ),
    )
    return f"Changing {figure.act.clip.name}" if figure and not figure.on_stage else "A new pose"


def _trail(form: Form, _: Easel, tools: RoomTools) -> str:
    tool = tools.trails
    joints = {joint: f"Show the {joint}'s trail" for joint in TRAILS}
    form.options("trail", joints, tool.joint, partial(setattr, tool, "joint"), across=2)
    form.options("trail", trails.ACTIONS, tool.action, partial(setattr, tool, "action"), across=3)
    form.number(FALLOFF)
    return "The selected curve's trail"


def _space(form: Form, easel: Easel, tools: RoomTools) -> str:
    tool = tools.hanging
    form.buttons(
        Button(
            "hang", "Hang pose", "Hang the chosen pose, or the frame that is showing", tools.hang
        )
    )
    form.buttons(
        Button(
            "perform",
            "Perform",
            "Move among the poses to blend them",
            partial(setattr, tool, "arranging", False),
            not tool.arranging,
        ),
        Button(
            "arrange",
            "Arrange",
            "Move the poses about",
            partial(setattr, tool, "arranging", True),
            tool.arranging,
        ),
    )
    form.buttons(
        form.switch(SPACE_RADIAL, "Smoother than inverse distance, and goes beyond the poses")
    )
    if not easel.workspace.value(SPACE_RADIAL):
        form.number(SPACE_POWER)
    return "Poses hung in the room"
