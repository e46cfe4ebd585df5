"""The guide's commands, which its panels, the Tools menu and the search all offer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.engine.drawn_graph import NewEdge
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import jobs, operations
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.parameters import FROM_CANVAS
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.records import STEPS
from vrcanvas.instruments.guide.source import GuidedPerformers
from vrcanvas.instruments.guide.tools.clips_page import Browse, ClipsPage
from vrcanvas.instruments.guide.tools.part_page import PartPage
from vrcanvas.jobs import Lane

MOST_PARTS = 3


class GuideTool(NamedTuple):
    """One of the ways to ask for an action."""

    icon: str
    hint: str


TOOLS = {
    "pull": GuideTool(
        "hand-back-fist",
        "Pinch a limb, pull it and let go. Pull the waist to steer. A tap repeats the action",
    ),
    "curve": GuideTool("bezier-curve", "Pinch a limb and draw the curve that it should follow"),
    "slow": GuideTool("hand", "Drag a limb or the waist, on top of the motion"),
    "ring": GuideTool(
        "circle-nodes",
        "The next actions hang in a ring. Point at one to see it; press it to play it",
    ),
    "path": GuideTool("route", "Draw a path on the floor, and the character walks it"),
}


def toggle_repeat(workspace: Workspace, guided: Guided | None) -> None:
    """Start or stop playing the present action over and over, and say so."""
    if guided is None:
        return
    ensemble = guided.ensemble
    ensemble.repeating = not ensemble.repeating
    workspace.retract("Repeating")
    if ensemble.repeating:
        ((_, name),) = guided.named({BODY: [ensemble.voices[BODY].action]})
        workspace.tell(f"Repeating {name}, until the next tap.")


class GuideCommands:
    """Makes them for one seat, and holds the tool that is in its hand."""

    def __init__(
        self,
        context: ToolContext,
        source: GuidedPerformers,
        browse: Browse,
        cancel_gesture: Callable[[], None],
    ) -> None:
        self._scene, self._workspace = context.engine.scene, context.engine.workspace
        self._seat, self._show, self._actions = context.seat, context.toolbox.show, context.actions
        self._source, self._graphs = source, source.graphs
        self._browse, self._cancel_gesture = browse, cancel_gesture
        self.tool = "pull"

    def all(self) -> dict[str, Action]:
        tools = {f"guide:{name}": self._taking_up(name) for name in TOOLS}
        return tools | self._of_playing() | self._of_the_graph()

    def _taking_up(self, name: str) -> Action:
        (icon, hint), choose = TOOLS[name], partial(self.choose_tool, name)
        return Action(name.title(), hint, choose, on=lambda: self.tool == name, icon=icon)

    def choose_tool(self, tool: str) -> None:
        self._cancel_gesture()
        self.tool = tool

    def _of_playing(self) -> dict[str, Action]:
        workspace = self._workspace

        def guided() -> Guided | None:
            return self._source.everyone.get(self._seat.performer or 0)

        return {
            "repeat": Action(
                "Repeat this action",
                "Play this action over and over",
                lambda: toggle_repeat(workspace, guided()),
                enabled=guided,
                on=lambda: (playing := guided()) and playing.ensemble.repeating,
                icon="repeat",
            ),
            "take-back": Action(
                "Take back",
                "Drop the sequence's last step",
                self._take_back,
                enabled=lambda: workspace.document[STEPS],
                icon="delete-left",
            ),
            "clear": Action(
                "Clear sequence",
                "Drop every step of the sequence",
                self._clear,
                enabled=lambda: workspace.document[STEPS],
                icon="trash",
                kind="danger",
            ),
        }

    def _take_back(self) -> None:
        name = self._source.sequence.names[-1]
        operations.take_back(self._workspace.project, 1)
        self._workspace.tell(f"Took back {name}. Undo brings it back.")

    def _clear(self) -> None:
        count = len(self._workspace.document[STEPS])
        operations.take_back(self._workspace.project, count)
        steps = "1 step" if count == 1 else f"{count} steps"
        self._workspace.tell(f"Cleared the sequence of {steps}. Undo brings it back.")

    def _of_the_graph(self) -> dict[str, Action]:
        graphs, drawn = self._graphs, "Guide the graph that is drawn on the canvas"

        def is_listed() -> bool:
            return not graphs.on_canvas and graphs.graph(BODY) is not None

        return {
            "clips:whole body": Action(
                "Choose clips…",
                "Choose which of the library's clips the graph is made of, and correct their cuts",
                partial(self.choose_clips, BODY),
                enabled=lambda: not graphs.on_canvas,
                icon="list-check",
            ),
            "add-part": Action(
                "Add part…",
                "Give a part of the body a graph of its own",
                self._add_part,
                enabled=lambda: is_listed() and len(graphs.recipes) <= MOST_PARTS,
                icon="puzzle-piece",
            ),
            "to-canvas": Action(
                "To canvas",
                "Lay the graph out as curves",
                self._lay_out,
                enabled=is_listed,
                icon="share-nodes",
            ),
            FROM_CANVAS.address: switch(
                self._workspace, FROM_CANVAS, "Use canvas", drawn, icon="pen-nib"
            ),
        }

    def choose_clips(self, graph: int) -> None:
        self._show(ClipsPage(self._workspace, self._graphs, graph, self._browse))

    def _add_part(self) -> None:
        if body := self._graphs.graph(BODY):
            self._show(PartPage(self._workspace, self._seat, body.clip))

    def _lay_out(self) -> None:
        def place(edges: list[NewEdge]) -> None:
            operations.lay_out_on_canvas(self._scene, edges)
            self._actions.perform("fit")

        self._workspace.start(
            jobs.curves,
            self._graphs.graph(BODY),
            then=place,
            label="Laying the graph out",
            lane=Lane.QUICK,
        )
