"""The gait in the studio: animals that go as the controls say, and the tools that shape them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.document.tables import Change
from vrcanvas.editor.floor_line import FloorLine
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.source_tools import SourceTools
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tab, ToolInput
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.operations import MOST_PERFORMERS
from vrcanvas.engine.overlay import StandingPicture
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CHOICES, PERFORMERS
from vrcanvas.instruments.gait import stepping as st
from vrcanvas.instruments.gait.herds import BodyGroup
from vrcanvas.instruments.gait.parameters import (
    AGE,
    BONE_SIZE,
    BY_SPEED,
    CYCLE_RATE,
    DANGER,
    GAIT,
    GAIT_VIEW,
    HEAVINESS,
    JOINT_SIZE,
    PACE,
    PICTURE,
    PICTURE_MIRROR,
)
from vrcanvas.instruments.gait.records import PATHS, PICTURES, FloorRoute
from vrcanvas.instruments.gait.source import Gaits
from vrcanvas.instruments.gait.tools import cycles, from_page, rig_view
from vrcanvas.instruments.gait.tools.pages import GaitPages
from vrcanvas.instruments.gait.tools.reins import Reins
from vrcanvas.instruments.gait.tools.shaping import Shaping
from vrcanvas.motion.clip import posed
from vrcanvas.motion.stance import Stance

SHORTEST_PATH = 6  # points
SIDE_ON = math.radians(80)
HINTS = {
    "": "Set the gait with the sliders. Reins puts it in your hands; To palette keeps a cycle.",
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

    tabs = (Tab("gait", "Design a quadruped's gait, and drive it", "7"),)
    source_name = Gaits.name
    invitation = "Give this performer a gait"
    can_be_cued = True

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context)
        self._source = context.engine.source(Gaits)
        self.shelf, self.herds = self._source.shelf, self._source.herds
        self.tool = ""
        self.reins = Reins(self.workspace, self.seat)
        self.shaping, self.line, self.pages = Shaping(self), FloorLine(self), GaitPages(self)
        self._handings = self._source.handings

    @property
    def group(self) -> BodyGroup | None:
        place = self.herds.places.get(self.seat.performer or 0)
        return place[0] if place else None

    @property
    def stage_aside(self) -> float:
        return -0.35

    @property
    def has_hands(self) -> bool:
        return self.tool == "reins" and not self.offer

    @property
    def draws_back(self) -> bool:
        return True

    @property
    def path(self) -> tuple[tuple[float, float], ...]:
        return self._source.path_of(self.seat.performer or 0)

    @property
    def busy(self) -> bool:
        return self.line.drawing or self.shaping.busy

    @property
    def hidden_regions(self) -> list[str]:
        return self.workspace.document.state.get("hidden", [])

    def bindings(self, main: bool) -> dict[str, str]:
        if self.tool == "reins":
            return dict.fromkeys(("Grip", "Stick"), "steer and pace" if main else "weight and age")
        return {"Trigger": {"path": "draw a path", "shape": "drag a joint"}.get(self.tool, "press")}

    def cancel(self) -> None:
        self.line.cancel()
        self.shaping.cancel()
        self.reins.drop()

    def choose(self, tool: str) -> None:
        """Any other tool takes the animal off its path, and so does Path itself if it has one."""
        self.cancel()
        was = "path" if self.path else self.tool
        self.tool, self.line.points = "" if tool == was else tool, []
        self._set_path(None)

    def _set_path(self, points: tuple[tuple[float, float], ...] | None) -> None:
        performer, route = self.seat.performer, FloorRoute(points) if points else None
        if performer is not None and route != self.workspace.document[PATHS].get(performer):
            label = "draw a path" if points else "leave a path"
            self.workspace.project.command(label, [PATHS.change(performer, route)])

    def tab_chosen(self, name: str) -> None:
        if self.tool != "reins" and not self.showing:  # the others keep the animal waiting
            self.tool = ""

    def begin_frame(self) -> None:
        super().begin_frame()
        if self._handings != self._source.handings:  # a cue puts the reins in the hands
            self._handings, self.tool = self._source.handings, "reins"
        self._source.seats_tools[self.seat.number] = self.tool

    def page_commands(self) -> Mapping[str, Callable[[str], str]]:
        return {
            "/gait/design": partial(
                from_page.apply, self.workspace, self.stage, self._source.performers
            )
        }

    def add_herd(self, count: int = 4) -> None:
        """Beside and behind the chosen one, and if possible with nobody else in their way."""
        group, document, project = self.group, self.workspace.document, self.workspace.project
        assert group and self.seat.performer
        leader, taken = self.seat.performer, document[PERFORMERS]
        apart, mark = 1.15 * group.animal.build.tables.height, document[PERFORMERS][leader]
        spots = [(x + y % 2 / 2, 1.9 * y) for x in range(-6, 7) for y in range(9)]
        marks = [
            mark.then(Stance(x * apart, y * apart))
            for x, y in sorted(spots, key=lambda s: math.hypot(*s))
        ]
        free = [
            spot
            for spot in marks
            if all(math.dist(spot[:2], at[:2]) > apart / 2 for at in taken.values())
        ]
        others = [at for key, at in taken.items() if key not in self.herds.places]
        free.sort(key=lambda spot: any(abs(spot.inverse().then(at).x) < apart for at in others))
        keys = {project.new_id(): spot for spot in free[: min(count, MOST_PERFORMERS - len(taken))]}
        changes = [PERFORMERS.change(key, spot) for key, spot in keys.items()]
        for table in ("shapes", "costumes"):
            changes += [Change(table, key, document.tables[table].get(leader)) for key in keys]
        choice = SourceChoice(self.source_name, self.casting.choices[leader].clip)
        project.command("add to a herd", changes + [CHOICES.change(key, choice) for key in keys])

    def _side_on(self) -> Stance:
        """Where the animal stands to be shaped, as seen from its mark."""
        group, one = self.herds.places[self.seat.performer or 0]
        return group.herd.stance(one)._replace(heading=SIDE_ON - group.marks[one, 2])

    def handle_input(self, given: ToolInput) -> bool:
        group, key, holding = self.group, self.seat.performer or 0, self.shaping.busy
        if group is None:
            return False
        if self.tool == "reins":
            self.reins.handle_input(given)
        elif self.tool == "path" and self.line.handle_input(given):
            if len(self.line.points) >= SHORTEST_PATH:
                self._set_path(tuple(self.line.points))
            else:
                self.workspace.tell("That path is too short to follow.")
        if not self.line.drawing:
            self.line.points = list(self.path)
        self.line.draw(given)
        if self.tool == "shape" and (shape := self.herds.shape(key)):
            frame = given.floor.carrying(
                space.standing(*self.workspace.document[PERFORMERS][key].then(self._side_on()))
            )
            self.shaping.handle_input(given, shape, frame)
            self._show_picture(frame)
            act, skeleton = group.animal.act, (self.shaping.dragged or shape).skeleton()
            if group.shape:
                at_rest = replace(act, clip=posed("", act.clip.skeleton, skeleton.rest))
                self.preview = Playhead(at_rest, shift=self._side_on())
        if self.showing and self.workspace.value(GAIT_VIEW) != "skin":
            self.hidden = set(self.herds.places)
        elif self.tool == "shape":  # the rest of a herd would stand in its way
            self.hidden = self.herds.places.keys() - {key}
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
                self.wires[:0] = rig_view.wires(
                    skeleton, points[0], floor, sizes, self.hidden_regions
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

    def draw_form(self, form: Form) -> str:
        if self.workspace.value(BY_SPEED):
            form.ui.show("caption", form.slot(), "The speed chooses the gait")
        else:
            form.number(GAIT)
        for parameter in (PACE, HEAVINESS, AGE, DANGER):
            form.number(parameter)
        form.buttons(
            Button(
                "reins",
                "Reins",
                "Drive it with your hands",
                lambda: self.choose("reins"),
                self.tool == "reins",
            ),
            Button(
                "path",
                "Path",
                "Draw a path for it",
                lambda: self.choose("path"),
                self.tool == "path" or bool(self.path),
            ),
            form.switch(BY_SPEED, "Let the speed choose between walk, trot and gallop"),
        )
        return "Gait 0 walks, 10 trots, 20 gallops"

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        self.pages.draw(ui, area, tools, scroll)

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        self.pages.draw_moving(ui, area)

    def cache_key(self) -> object:
        return (
            self.tool,
            self.group and self.group.animal.build,
            id(self.shelf.library),
            tuple(self.workspace.live.items()),
        )

    def hint(self) -> str:
        return _REINS[self.seat.in_air] if self.tool == "reins" else HINTS[self.tool]

    def readout(self) -> tuple[str, str]:
        if (place := self.herds.places.get(self.seat.performer or 0)) is None:
            return "Making the body…", ""
        (group, one), fps = place, float(self.workspace.value(CYCLE_RATE))
        speed, seconds = group.herd.bodies[one, [st.SPEED, st.SECONDS]].tolist()
        return (
            f"{group.herd.kind(one).title()}: {group.animal.act.clip.name}",
            f"{speed:.1f} m/s · {seconds * fps:.0f} frames a cycle",
        )

    @property
    def can_keep(self) -> bool:
        return self.group is not None and self.shelf.table is not None

    def keep(self) -> None:
        cycles.keep(self)
