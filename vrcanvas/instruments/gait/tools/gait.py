"""The gait in the studio: animals that go as the controls say, and the tools that shape them."""

import math
from dataclasses import replace

import numpy as np

from vrcanvas.controls import parameters as p
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.document.tables import Change
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.floor_line import FloorLine
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.instrument import Instrument, ToolInput
from vrcanvas.editor.placing import MOST_PERFORMERS
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.casting import Part
from vrcanvas.engine.overlay import StandingPicture
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.gait import stepping as st
from vrcanvas.instruments.gait.course import Course, round_about, towards
from vrcanvas.instruments.gait.following import Ring
from vrcanvas.instruments.gait.pasture import Drove, Pasture
from vrcanvas.instruments.gait.records import PICTURES
from vrcanvas.instruments.gait.shelf import Shelf
from vrcanvas.instruments.gait.tools import cycles, rig_view
from vrcanvas.instruments.gait.tools.pages import GaitPages
from vrcanvas.instruments.gait.tools.reins import Reins
from vrcanvas.instruments.gait.tools.shaping import Shaping
from vrcanvas.motion.clip import posed
from vrcanvas.motion.stance import Stance

RANGE = 3.0  # metres from the middle, beyond which an animal that is not followed turns back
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


class Gait(Instrument):
    """The instrument that makes four-legged animals walk, trot and gallop under live control."""

    name = "gait"
    wide = True

    def __init__(self, easel: Easel, filing: Filing) -> None:
        super().__init__(easel, filing)
        self._tab = easel.tab
        self.tool = ""
        self.shelf, self.pasture, self.reins = (
            Shelf(self.workspace),
            Pasture(easel),
            Reins(self.workspace),
        )
        self.shaping, self.line, self.pages = Shaping(self), FloorLine(self), GaitPages(self)
        self._course: Course | None = None
        self._leader = 0

    @property
    def drove(self) -> Drove | None:
        place = self.pasture.places.get(self.stage.active or 0)
        return place[0] if place else None

    @property
    def stage_aside(self) -> float:
        return -0.35

    @property
    def has_hands(self) -> bool:
        return self.tool == "reins"

    @property
    def treadmill(self) -> bool:
        return bool(self.workspace.value(p.TREADMILL)) and self.tool != "path"

    @property
    def busy(self) -> bool:
        return self.line.drawing or self.shaping.busy

    @property
    def hidden(self) -> list[str]:
        """Regions."""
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
        self.cancel()
        self.tool, self._course, self.line.points = "" if tool == self.tool else tool, None, []

    @property
    def prepared(self) -> list[Act]:
        return self.pasture.acts

    def hand_over(self, performer: int) -> None:
        self.tool, self._course = "reins", None
        self.pasture.restart(performer)

    def add_herd(self, count: int = 4) -> None:
        """Beside and behind the chosen one, and if possible with nobody else in their way."""
        drove, document, project = self.drove, self.workspace.document, self.workspace.project
        assert drove and self.stage.active
        leader, taken = self.stage.active, document[PERFORMERS]
        apart, mark = 1.15 * drove.animal.build.tables.height, document[PERFORMERS][leader]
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
        others = [at for key, at in taken.items() if key not in self.pasture.places]
        free.sort(key=lambda spot: any(abs(spot.inverse().then(at).x) < apart for at in others))
        keys = {project.new_id(): spot for spot in free[: min(count, MOST_PERFORMERS - len(taken))]}
        changes = [PERFORMERS.change(key, spot) for key, spot in keys.items()]
        for table in ("shapes", "costumes"):
            changes += [Change(table, key, document.tables[table].get(leader)) for key in keys]
        project.command("add to a herd", changes)
        part = self.easel.casting.parts[leader]
        for key in (*keys, leader):
            self.easel.casting.assign(Part(part.clip, instrument=self.name), key)

    def drive(self, seconds: float) -> None:
        keys, stage, pasture = self.performers, self.stage, self.pasture
        if not (keys or pasture.droves or self.expected):
            return
        self.shelf.open()
        self._come_on(keys)
        pasture.sync(keys, self.expected)
        if self.shelf.table is None or not pasture.places:
            return
        if stage.active in pasture.places or self._leader not in pasture.places:
            self._leader = stage.active if stage.active in pasture.places else min(pasture.places)
        shaping = self.showing and self.tool == "shape"
        ring = pasture.ring() if (stays := self._stays) else Ring()
        course = self._steering(stays, ring)
        pasture.advance(self.shelf.table, self._leader, course, ring, 0.0 if shaping else seconds)
        for drove in pasture.droves:
            stage.driven = drove.performers | stage.driven
        if shaping and self.drove and self.drove.shape and stage.active:
            skeleton = (
                self.shaping.dragged or self.pasture.shape(stage.active) or self.drove.shape
            ).skeleton()
            act = self.drove.animal.act
            stage.driven[stage.active] = Playhead(
                replace(act, clip=posed("", act.clip.skeleton, skeleton.rest)),
                shift=self._side_on(),
            )
        if self.showing and self.workspace.value(p.GAIT_VIEW) != "skin":
            stage.unseen = {*pasture.places}
        elif shaping:  # the rest of a herd would stand in its way
            stage.unseen = pasture.places.keys() - {stage.active or 0}

    def _come_on(self, keys: list[int]) -> None:
        """Animals that have been followed far off are back on their marks for setting up a show."""
        tab, self._tab = self._tab, self.easel.tab
        arrived = self._tab == "show" and tab != "show" and self._leader in self.pasture.places
        if arrived and math.hypot(*self.pasture.stance(self._leader)[:2]) > RANGE:
            for key in keys:
                self.pasture.restart(key)

    def _side_on(self) -> Stance:
        """Where the animal stands to be shaped, as seen from its mark."""
        drove, one = self.pasture.places[self.stage.active or 0]
        return drove.herd.stance(one)._replace(heading=SIDE_ON - drove.marks[one, 2])

    @property
    def _stays(self) -> bool:
        """Whether it is left to keep on the stage by itself."""
        value, has_path = (
            self.workspace.value,
            self._course or (self.showing and self.tool == "path"),
        )
        followed = self._leader == self.stage.active and (
            (self.showing and self.treadmill) or self.easel.follows
        )
        return bool(value(p.STAY)) and not (has_path or followed or value(p.STEER))

    def _steering(self, stays: bool, ring: Ring) -> tuple[float, float] | None:
        drove, one = self.pasture.places[self._leader]
        here, speed = self.pasture.stance(self._leader), float(drove.herd.bodies[one, st.SPEED])
        if self._course:
            return self._course.steer(here, speed)
        if self.showing and self.tool == "path":  # it waits for one
            return 0.0, 0.0
        if ring.radius:
            return round_about(here, complex(ring.x, ring.y), ring.radius, speed)
        if stays and math.hypot(*here[:2]) > RANGE:
            return space.clamp(towards(here, (0.0, 0.0), speed), -1, 1), 1.0
        return None

    def feel(self, scene: ToolInput) -> bool:
        drove, key, holding = self.drove, self.stage.active or 0, self.shaping.busy
        if drove is None:
            return False
        if self.tool == "reins":
            self.reins.feel(scene)
        elif self.tool == "path" and self.line.feel(scene):
            self._course = Course(np.array(self.line.points)) if len(self.line.points) > 5 else None
            if self._course is None:
                self.workspace.tell("That path is too short to follow.")
        self.line.draw(scene)
        if self.tool == "shape" and (shape := self.pasture.shape(key)):
            frame = scene.floor.carrying(
                space.standing(*self.workspace.document[PERFORMERS][key].then(self._side_on()))
            )
            self.shaping.feel(scene, shape, frame)
            self._show_picture(frame)
        return holding

    def posed(self, floor: Placement) -> None:
        if not self.showing or self.workspace.value(p.GAIT_VIEW) == "skin":
            return
        value, cast = self.workspace.value, self.stage.cast
        for index, (key, showing) in enumerate(self.stage.shown.items()):
            if key in self.pasture.places and (self.tool != "shape" or key == self.stage.active):
                skeleton, rows = showing.act.clip.skeleton, cast.rows(index)
                points = skeleton.points(
                    cast.roots[index][None], cast.rotations[rows][None], cast.offsets[rows][None]
                )
                size = self.pasture.places[key][0].animal.build.tables.height
                bones = rig_view.BONE * value(p.BONE_SIZE) if value(p.GAIT_VIEW) == "rig" else 0.0
                sizes = (size * rig_view.JOINT * value(p.JOINT_SIZE), size * bones)
                self.wires[:0] = rig_view.wires(skeleton, points[0], floor, sizes, self.hidden)

    def _show_picture(self, frame: Placement) -> None:
        if picture := self.workspace.document[PICTURES].get(0):
            height, along, up = map(self.workspace.value, p.PICTURE)
            turn = space.multiply(
                space.about(space.UP, -math.pi / 2), space.about(space.RIGHT, math.pi / 2)
            )
            place = Placement((0.4, -along, height / 2 + up), turn, height / 2)
            self.backdrop = StandingPicture(
                picture.pixels, frame.carrying(place), self.workspace.value(p.PICTURE_MIRROR)
            )

    def draw_form(self, form: Form) -> str:
        if self.workspace.value(p.BY_SPEED):
            form.ui.show("caption", form.slot(), "The speed chooses the gait")
        else:
            form.number(p.GAIT)
        for parameter in (p.PACE, p.HEAVINESS, p.AGE, p.DANGER):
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
                self.tool == "path",
            ),
            form.switch(p.BY_SPEED, "Let the speed choose between walk, trot and gallop"),
        )
        return "Gait 0 walks, 10 trots, 20 gallops"

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        self.pages.draw(ui, area, tools, scroll)

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        self.pages.draw_moving(ui, area)

    def look(self) -> object:
        return (
            self.tool,
            self.drove and self.drove.animal.build,
            id(self.shelf.library),
            tuple(self.workspace.live.items()),
        )

    def hint(self) -> str:
        return _REINS[self.workspace.in_air] if self.tool == "reins" else HINTS[self.tool]

    def readout(self) -> tuple[str, str]:
        if (place := self.pasture.places.get(self.stage.active or 0)) is None:
            return "Making the body…", ""
        (drove, one), fps = place, float(self.workspace.value(p.CYCLE_RATE))
        speed, seconds = drove.herd.bodies[one, [st.SPEED, st.SECONDS]].tolist()
        return (
            f"{drove.herd.kind(one).title()}: {drove.animal.act.clip.name}",
            f"{speed:.1f} m/s · {seconds * fps:.0f} frames a cycle",
        )

    @property
    def can_keep(self) -> bool:
        return self.drove is not None and self.shelf.table is not None

    def keep(self) -> None:
        cycles.keep(self)
