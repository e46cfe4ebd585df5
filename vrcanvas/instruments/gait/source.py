"""The gait as a source: animals that go as the controls say, or along a path."""

import math
from collections.abc import Iterable

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import STAY
from vrcanvas.engine.act import Act
from vrcanvas.engine.catching_up import CatchingUp
from vrcanvas.engine.layers import Layer
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Beneath, Source, TimeStep
from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.course import Course, round_about, towards
from vrcanvas.instruments.gait.following import Ring
from vrcanvas.instruments.gait.herds import Herds
from vrcanvas.instruments.gait.parameters import DESIGN, STEER, TREADMILL
from vrcanvas.instruments.gait.records import PATHS, SHAPES
from vrcanvas.instruments.gait.shelf import Shelf
from vrcanvas.instruments.gait.strips import GAIT, GaitStrips

RANGE = 3.0  # metres from the middle, beyond which an animal that is not followed turns back
OUT_OF_SIGHT = 6.0  # metres from its mark


class Gaits(Source):
    """Has four-legged animals walk, trot and gallop. One leads, and the others keep with it."""

    name = GAIT
    label = "the gait"
    tables = (SHAPES,)
    cued_parameters = (*DESIGN, STEER)

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._workspace, self._stage, self._casting, _ = scene
        self.shelf, self.herds = Shelf(scene.workspace), Herds(scene)
        self.strips = GaitStrips(scene.workspace, self.shelf, self.herds)
        self.handings = 0  # how often a cue has handed it a performer
        # By seat: their performer and their tool. "shape" or "path" on the leader stops all.
        self.seats_tools: dict[int, tuple[int | None, str]] = {}
        self._leader, self._was_followed = 0, False
        self._catching_up = CatchingUp()
        self._course: tuple[object, Course | None] = (None, None)

    @property
    def prepared(self) -> list[Act]:
        return self.herds.acts

    @property
    def _is_alone(self) -> bool:
        """Whether its animals have the stage to themselves, and so leave nobody behind."""
        return len(self.performers) + len(self._stage.offstage) >= len(self._stage.performers)

    @property
    def path(self) -> tuple[tuple[float, float], ...]:
        """That the leader follows, and the rest with it."""
        return self._path_of(self._leader)

    @property
    def _awaits_path(self) -> bool:
        return (self._leader, "path") in self.seats_tools.values()

    def restart(self, performer: int, time: float = 0.0) -> None:
        self._catching_up.disturb()
        self.herds.restart(performer)
        if performer == self._leader:
            self._course = (None, None)

    def seek(self, time: float, longest: float = math.inf) -> None:
        if longest == math.inf and self._catching_up.seek(time):
            self._return_to_marks()

    def _return_to_marks(self) -> None:
        self._course = (None, None)
        for performer in self.performers:
            self.herds.restart(performer)
        self.herds.sync(self.performers, self.expected)

    def hand_over(self, performer: int) -> None:
        self.restart(performer)
        self.handings += 1

    def _path_of(self, performer: int) -> tuple[tuple[float, float], ...]:
        """A cue's animals are steered by hand, whatever path they have of their own."""
        route = self._workspace.document[PATHS].get(performer)
        return route.points if route and performer not in self._casting.lent else ()

    def is_on_treadmill(self, performer: int) -> bool:
        has_path = self._awaits_path or self.path
        is_wanted = self._workspace.value(TREADMILL) and self._stage.is_followed and self._is_alone
        return bool(is_wanted and not (has_path or self._stage.in_show))

    def advance(self, step: TimeStep) -> None:
        herds = self.herds
        self._catching_up.notice(self.performers)
        if not (self.performers or herds.groups or self.expected):
            return
        self.shelf.open()
        herds.sync(self.performers, self.expected)
        if self.shelf.table is None or not herds.places:
            self._catching_up.wait(step.played)
            return
        self._choose_leader()
        path, enlarged = self.path, self._stage.enlargement(self._leader)
        if (path, enlarged) != self._course[0]:
            points = [enlarged.inward((x, y, 0.0))[:2] for x, y in path]
            self._course = ((path, enlarged), Course(np.array(points)) if path else None)
        self._bring_back_if_left()
        stays = self._stays()
        ring = herds.ring() if stays else Ring()
        is_being_shaped = (self._leader, "shape") in self.seats_tools.values()
        for seconds in self._catching_up.steps(0.0 if is_being_shaped else step.played):
            steering = self._steering(stays, ring)
            herds.advance(self.shelf.table, self._leader, steering, ring, seconds)

    def _choose_leader(self) -> None:
        """An animal that has a path; or else the stage's lead; or else whichever led before."""
        places, paths = self.herds.places, self._workspace.document[PATHS]
        on_paths = sorted(key for key in paths if key in places and self._path_of(key))
        candidates = on_paths or places
        for key in (self._stage.lead, self._leader, min(candidates)):
            if key is not None and key in candidates:
                self._leader = key
                return

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        for group in self.herds.groups if self.shelf.table is not None else ():
            yield from group.layers.items()

    @property
    def _is_followed(self) -> bool:
        stage, leader = self._stage, self._leader
        has_the_floor = stage.open_floor and self._is_alone
        return leader == stage.lead and (has_the_floor or self.is_on_treadmill(leader))

    def _bring_back_if_left(self) -> None:
        """Animals that the view stops following start again on their marks, if they are far off."""
        was_followed, self._was_followed = self._was_followed, self._is_followed
        if was_followed and not self._was_followed and not (self.path or self._awaits_path):
            mark, here = self._stage.marks[self._leader], self.herds.stance(self._leader)
            if math.dist(mark[:2], here[:2]) > OUT_OF_SIGHT:
                self._catching_up.disturb()
                self._return_to_marks()

    def _stays(self) -> bool:
        """Whether it is left to keep on the stage by itself."""
        is_steered = self._course[1] or self._awaits_path or self._workspace.value(STEER)
        return bool(self._workspace.value(STAY)) and not (is_steered or self._was_followed)

    def _steering(self, stays: bool, ring: Ring) -> tuple[float, float] | None:
        """The leader's steering and share of the speed, unless the controls steer."""
        group, index = self.herds.places[self._leader]
        here = self.herds.stance(self._leader)
        speed = float(group.herd.bodies[index, stepping.SPEED])
        if course := self._course[1]:
            return course.steer(here, speed)
        if self._awaits_path:
            return 0.0, 0.0
        enlarged = self._stage.enlargement(self._leader)
        x, y, _ = enlarged.inward((ring.x, ring.y, 0.0))  # with no ring, it is centre stage
        if ring.radius:
            return round_about(here, complex(x, y), ring.radius / enlarged.scale, speed)
        if stays and math.dist(here[:2], (x, y)) * enlarged.scale > RANGE:
            return space.clamp(towards(here, (x, y), speed), -1, 1), 1.0
        return None


def sources(scene: Scene) -> list[Source]:
    return [Gaits(scene)]
