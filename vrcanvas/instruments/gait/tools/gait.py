"""The gait in the studio: animals that go as the controls say, and the tools that shape them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor import framings
from vrcanvas.editor.actions import Action
from vrcanvas.editor.floor_line import FloorLine
from vrcanvas.editor.source_tools import SourceTools
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tab, ToolFraming, ToolInput
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import bounds
from vrcanvas.engine.operations import MOST_PERFORMERS
from vrcanvas.engine.overlay import StandingPicture
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.instruments.gait import operations, stepping
from vrcanvas.instruments.gait.herds import BodyGroup
from vrcanvas.instruments.gait.parameters import (
    BONE_SIZE,
    CYCLE_RATE,
    GAIT_VIEW,
    JOINT_SIZE,
    PICTURE,
    PICTURE_MIRROR,
)
from vrcanvas.instruments.gait.records import PICTURES, hidden_regions
from vrcanvas.instruments.gait.shape import Shape
from vrcanvas.instruments.gait.source import Gaits
from vrcanvas.instruments.gait.tools import from_page, inspector, rig_view
from vrcanvas.instruments.gait.tools.chosen_tool import ChosenTool
from vrcanvas.instruments.gait.tools.cycles import CycleKeeper
from vrcanvas.instruments.gait.tools.pages import GaitPages
from vrcanvas.instruments.gait.tools.reins import Reins
from vrcanvas.instruments.gait.tools.samples_page import SamplesPage
from vrcanvas.instruments.gait.tools.shape_page import ShapePage
from vrcanvas.instruments.gait.tools.shaping import Shaping
from vrcanvas.motion.clip import posed
from vrcanvas.motion.stance import Stance

SHORTEST_PATH = 6  # points
HERD = 4  # animals that one press adds
SIDE_ON = math.radians(80)
ROOM_TO_GROW = 0.1  # of a shape's size, in view all round it
HINTS = {
    "": "Set the gait with the sliders. Reins puts it in your hands; “To library” keeps a cycle.",
    "path": "Draw a path on the floor, and the animal follows it. A closed one loops.",
    "shape": "Drag a joint. Tap joints to move them as a group; tap beside them to clear it.",
}
_REINS = {
    True: "Grip and move, or push the stick. Main hand: steer, and forward for pace. "
    "Other hand: weight, and up for age.",
    False: "Drag the stage sideways to steer, and up for pace. Right-drag sets weight and age.",
}


class GaitTools(SourceTools):
    """The instrument that makes four-legged animals walk, trot and gallop under live control."""

    tabs = (Tab("gait", "Design a quadruped's gait, and drive it", "7", "horse"),)
    source_name = Gaits.name
    invitation = "Give this performer a gait"
    introduction = (
        ("horse", "A performer with four legs keeps their body. Any other becomes a horse."),
        ("sliders", "Blend walk, trot and gallop, with weight, age and danger, as it moves."),
        ("hands", "Take the reins to drive it live, or draw a path for it and its herd."),
        ("bookmark", "Keep a looping cycle in the library, or record a take."),
    )
    can_be_cued = True

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context)
        workspace, seat, filing, show = self.workspace, self.seat, self.filing, self.show
        self._source = context.engine.source(Gaits)
        self.shelf, self.herds = self._source.shelf, self._source.herds
        self._tool = ChosenTool(self.cancel)
        self.reins, self.shaping = Reins(workspace, seat), Shaping(workspace, seat)
        self.line = FloorLine(self.surroundings)
        self._cycles = CycleKeeper(
            context.engine.scene, seat, self._source, self.palette, filing, show
        )
        shapes = ShapePage(workspace, seat, self._source, self._tool, self.shaping, filing, show)
        self._pages = GaitPages(workspace, shapes, context.actions)
        self._handings = self._source.handings
        self._shaped_at: tuple[int, Stance] | None = None  # who is being shaped, and where

    @property
    def tool(self) -> str:
        return self._tool.name

    @property
    def group(self) -> BodyGroup | None:
        place = self.herds.places.get(self.seat.performer or 0)
        return place[0] if place else None

    @property
    def framing(self) -> ToolFraming | None:
        key = self.seat.performer or 0
        if self.offer or self.group is None:
            return None
        if self.tool == "path":
            return framings.of_the_floor(self.stage, key)
        if self.tool == "shape" and (shape := self.herds.shape(key)):
            place = self.stage.enlargement(key).carrying(space.standing(*self._side_on(key, shape)))
            low, high = shape.points.min(axis=0), shape.points.max(axis=0)
            spare = ROOM_TO_GROW * (high - low)
            ends = ((low - spare).clip((-np.inf, -np.inf, 0)).tolist(), (high + spare).tolist())
            return ToolFraming("shape", bounds.around(place.outward((x, y, z)) for x, y, z in ends))
        return framings.on_the_move(self.stage)

    @property
    def has_hands(self) -> bool:
        return self.tool == "reins" and not self.offer

    @property
    def floor_rule(self) -> str:
        return "home" if self.tool == "shape" else ""

    @property
    def busy(self) -> bool:
        return self.line.drawing or self.shaping.busy

    def bindings(self, main: bool) -> dict[str, str]:
        if self.tool == "reins":
            return dict.fromkeys(("Grip", "Stick"), "steer and pace" if main else "weight and age")
        return {"Trigger": {"path": "draw a path", "shape": "drag a joint"}.get(self.tool, "press")}

    def cancel(self) -> None:
        self.line.cancel()
        self.shaping.cancel()
        self.reins.drop()

    def _press_reins(self) -> None:
        """Taking them up takes the animals off their path."""
        self._tool.toggle("reins")
        if self.tool == "reins":
            self._leave_path()

    def _leave_path(self) -> None:
        if self._source.path:
            self.workspace.tell("Deleted the path. Undo brings it back.")
        operations.leave_path(self.workspace.project, self._source.performers)

    def _press_path(self) -> None:
        if self._source.path:
            self._tool.choose("")
            self._leave_path()
        else:
            self._tool.toggle("path")

    def _show_samples(self) -> None:
        self.show(SamplesPage(self.workspace, self.shelf, self.filing.write_to))

    def tab_chosen(self, name: str) -> None:
        if self.tool != "reins" and not self.showing:  # the others keep the animal waiting
            self._tool.choose("")

    def begin_frame(self) -> None:
        super().begin_frame()
        if self.seat.is_host and self._handings != self._source.handings:
            self._handings = self._source.handings
            if self.tool != "reins":  # a cue puts them in the host's hands
                self._tool.choose("reins")
        if self.tool != "shape":
            self._shaped_at = None
        self._source.seats_tools[self.seat.number] = (self.seat.performer, self.tool)

    def page_commands(self) -> Mapping[str, Callable[[str], str]]:
        def apply_design(design: str) -> str:
            return from_page.apply(self.workspace, self.stage, self._source.performers, design)

        return {"/gait/design": apply_design}

    def _add_herd(self) -> None:
        assert self.group and self.seat.performer
        count = min(HERD, MOST_PERFORMERS - len(self.stage.performers))
        height = self.group.animal.build.tables.height
        operations.add_herd(self._scene, self.seat.performer, count, height)

    def _side_on(self, performer: int, shape: Shape) -> Stance:
        """Where the animal stands to be shaped: mid-stage, where no panel hides it."""
        if self._shaped_at is None or self._shaped_at[0] != performer:  # a drag does not move it
            along = float(shape.points[:, 1].min() + shape.points[:, 1].max()) / 2
            self._shaped_at = (performer, Stance(heading=SIDE_ON).then(Stance(0.0, -along)))
        return self._shaped_at[1]

    def _follow_line(self, performer: int) -> None:
        if len(points := self.line.points) >= SHORTEST_PATH:
            operations.set_path(self.workspace.project, performer, points, self._source.performers)
        else:
            self.workspace.tell("That path is too short to follow.")

    def handle_input(self, given: ToolInput) -> bool:
        group, key, holding = self.group, self.seat.performer or 0, self.shaping.busy
        if group is None:
            return False
        if not self.line.drawing:
            self.line.points = list(self._source.path)
        if self.tool == "reins":
            self.reins.handle_input(given)
        elif self.tool == "path" and self.line.handle_input(given):
            self._follow_line(key)
        self.wires += self.line.wires(given)
        if self.tool == "shape" and (shape := self.herds.shape(key)):
            floor = given.floor.carrying(self.stage.enlargement(key))
            frame = floor.carrying(space.standing(*self._side_on(key, shape)))
            self.wires += self.shaping.handle_input(given, shape, frame)
            self._show_picture(frame)
            act, skeleton = group.animal.act, (self.shaping.dragged or shape).skeleton()
            if group.shape:
                at_rest = replace(act, clip=posed("", act.clip.skeleton, skeleton.rest))
                mark = self.workspace.document[PERFORMERS][key]
                self.preview = Playhead(
                    at_rest, shift=mark.inverse().then(self._side_on(key, shape))
                )
        if self.showing and self.workspace.value(GAIT_VIEW) != "skin":
            self.hidden = set(self.herds.places)
        if self.tool == "shape":  # the others would stand in its way
            self.hidden |= self.stage.performers.keys() - {key}
        return holding

    def posed(self, floor: Placement) -> None:
        if not self.showing or self.workspace.value(GAIT_VIEW) == "skin":
            return
        value, cast = self.workspace.value, self.stage.cast
        for index, (key, showing) in enumerate(self.stage.shown.items()):
            if key in self.herds.places and (self.tool != "shape" or key == self.seat.performer):
                skeleton, rows = showing.act.clip.skeleton, cast.rows(index)
                points = skeleton.points(
                    cast.roots[index][None], cast.rotations[rows][None], cast.offsets[rows][None]
                )
                size = self.herds.places[key][0].animal.build.tables.height
                bones = rig_view.BONE * value(BONE_SIZE) if value(GAIT_VIEW) == "rig" else 0.0
                sizes = (size * rig_view.JOINT * value(JOINT_SIZE), size * bones)
                frame = floor.carrying(self.stage.enlargement(key))
                self.wires[:0] = rig_view.wires(
                    skeleton, points[0], frame, sizes, hidden_regions(self.workspace.document)
                )

    def _show_picture(self, frame: Placement) -> None:
        if picture := self.workspace.document[PICTURES].get(0):
            height, along, up = map(self.workspace.value, PICTURE)
            turn = space.multiply(
                space.about(space.UP, -math.pi / 2), space.about(space.RIGHT, math.pi / 2)
            )
            place = Placement((0.4, -along, height / 2 + up), turn, height / 2)
            self.backdrop = StandingPicture(
                picture.pixels, frame.carrying(place), self.workspace.value(PICTURE_MIRROR)
            )

    def own_actions(self) -> Mapping[str, Action]:
        cycles, tool = self._cycles, self._tool
        return {
            "reins": Action(
                "Reins",
                "Drive it with your hands",
                self._press_reins,
                on=lambda: tool.name == "reins",
                icon="hands",
            ),
            "path": Action(
                "Path",
                "Draw a path for it on the floor; press again to leave the path",
                self._press_path,
                on=lambda: tool.name == "path" or self._source.path,
                icon="route",
            ),
            "edit-shape": Action(
                "Move joints",
                "Stand it side on, and drag its joints",
                self._press_move_joints,
                enabled=lambda: self.seat.performer and self.herds.shape(self.seat.performer),
                on=lambda: tool.name == "shape",
                icon="up-down-left-right",
            ),
            "add-herd": Action(
                "Add a herd",
                "Add four more, who follow this one",
                self._add_herd,
                enabled=lambda: cycles.is_ready and len(self.stage.performers) < MOST_PERFORMERS,
                icon="plus",
            ),
            "export-cycle": Action(
                "Export cycle…",
                "Write a cycle to a file, with its settings",
                cycles.export,
                enabled=lambda: cycles.is_ready,
                icon="file-export",
            ),
            "reopen": Action(
                "Reopen…", "Bring back a cycle's settings", cycles.reopen, icon="clock-rotate-left"
            ),
            "samples": Action(
                "Samples…",
                "The captured strides that gaits are blended from",
                self._show_samples,
                icon="shoe-prints",
            ),
        }

    def _press_move_joints(self) -> None:
        self._tool.toggle("shape")
        if self.tool == "shape":
            self._pages.page = "shape"

    def draw_controls(self, ui: Ui) -> None:
        inspector.draw(ui, self.workspace, self._actions)

    def draw_board(self, ui: Ui) -> None:
        place = self.herds.places.get(self.seat.performer or 0)
        self._pages.draw(ui, (place[0].herd, place[1]) if place else None)

    def board_buttons(self) -> Sequence[Button]:
        return [*super().board_buttons(), *self._actions.buttons("export-cycle", "reopen")]

    def hint(self) -> str:
        return _REINS[self.seat.in_air] if self.tool == "reins" else HINTS[self.tool]

    def readout(self) -> tuple[str, str]:
        if (place := self.herds.places.get(self.seat.performer or 0)) is None:
            return "Making the body…", ""
        (group, one), fps = place, float(self.workspace.value(CYCLE_RATE))
        speed, seconds = group.herd.bodies[one, [stepping.SPEED, stepping.SECONDS]].tolist()
        return (
            f"{group.herd.kind(one).title()}: {group.animal.act.clip.name}",
            f"{speed:.1f} m/s · {seconds * fps:.0f} frames a cycle",
        )

    @property
    def can_keep(self) -> bool:
        return self._cycles.is_ready

    def keep(self) -> None:
        self._cycles.keep()
