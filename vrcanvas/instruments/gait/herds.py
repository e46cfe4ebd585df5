"""Every performer who plays the gait: their bodies, their herds, and how they keep together."""

import math
from dataclasses import dataclass

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.records import COSTUMES, PERFORMERS
from vrcanvas.engine.scene import Scene
from vrcanvas.instruments.gait import jobs, stepping, treading
from vrcanvas.instruments.gait.design import Design, short
from vrcanvas.instruments.gait.following import ROW, SPEED, Ring, follow
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.jobs import Animal
from vrcanvas.instruments.gait.parameters import DESIGN, STEER, VARIETY
from vrcanvas.instruments.gait.records import SHAPES
from vrcanvas.instruments.gait.shape import PRESETS, Shape
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

LEADING, CHASING = 0.25, 0.8  # shares of their grip that a leader and the rest use on a ring
CLEARANCE, WIDEST = 3.5, 7.0  # metres: from other performers to a herd's ring; and of its radius
_CONTROLS = {short(parameter): parameter for parameter in DESIGN}


@dataclass
class BodyGroup:
    """The performers who have one body."""

    animal: Animal
    shape: Shape | None
    keys: list[int]
    herd: Herd
    layers: dict[int, ClipLayer]  # by performer: each is one frame of the herd's poses
    natures: Array  # (animals, 3): how each differs in weight, age and danger, from −1 to 1
    marks: Array  # (animals, 3)
    numbers: Array  # counting on from those of the groups before it


class Herds:
    """Keeps a body for each performer who plays the gait, and moves them all as herds."""

    def __init__(self, scene: Scene) -> None:
        self._workspace, self._stage, self._casting, _ = scene
        self._shaped = Derived(scene.workspace, jobs.animal, lane=Lane.QUICK)
        self._imported = Derived(scene.workspace, jobs.imported, lane=Lane.QUICK)
        self._wanted: dict[object, Shape | Act] = {}
        self._seen: object = None
        self._looked_at: object = None
        self._ring: tuple[object, Ring] = (None, Ring())
        self.groups: list[BodyGroup] = []
        self.places: dict[int, tuple[BodyGroup, int]] = {}  # by performer

    def own_body(self, key: int) -> Act | None:
        """The quadruped that a performer wears or last played."""
        act = self._stage.performers[key].act
        anatomy = act.clip.skeleton.anatomy
        return act if anatomy and anatomy.on_all_fours else None

    def shape(self, key: int) -> Shape | None:
        return self._workspace.document[SHAPES].get(key) or (
            None if self.own_body(key) else PRESETS["horse"]
        )

    def design(self, shape: Shape | None) -> Design:
        return Design(
            {name: self._workspace.value(parameter) for name, parameter in _CONTROLS.items()}, shape
        )

    def restart(self, key: int) -> None:
        self.places.pop(key, None)
        self._seen = None

    @property
    def acts(self) -> list[Act]:
        """Every body that has been made."""
        made = (self._shaped.latest(name) or self._imported.latest(name) for name in self._wanted)
        return [animal.act for animal in made if animal]

    def sync(self, keys: list[int], expected: list[int]) -> None:
        """The bodies of those who are `expected` are made too."""
        revisions = self._workspace.project.revisions
        anything = (
            keys,
            expected,
            revisions.total(),
            self._workspace.jobs_ended,
            self._casting.revision,
        )
        if self._seen and anything == self._looked_at:
            return
        self._looked_at = anything
        every = [key for key in dict.fromkeys(keys + expected) if key in self._stage.performers]
        edits = [revisions[table.name] for table in (SHAPES, PERFORMERS, COSTUMES)]
        clips = [self._casting.choices[key].clip for key in every]
        seen = (keys, every, clips, edits, self._shaped.revision, self._imported.revision)
        if seen == self._seen:
            return
        self._seen, members, wanted = seen, dict[object, list[int]](), dict[object, Shape | Act]()
        for key in every:
            source = self.shape(key) or self._stage.performers[key].act
            name: object = source.key if isinstance(source, Shape) else source.body
            wanted[name] = self._wanted.get(name, source)
            maker = self._shaped if isinstance(source, Shape) else self._imported
            maker.want(name, wanted[name])
            if maker.latest(name) is None and key in self.places:
                name = self.places[key][0].animal.build  # the old body, until the new is made
            if key in keys:
                members.setdefault(name, []).append(key)
        self._wanted = wanted
        self._shaped.keep(wanted)
        self._imported.keep(wanted)
        self._regroup(members)

    def _regroup(self, members: dict[object, list[int]]) -> None:
        before, self.groups, self.places = self.places, [], {}
        for name, keys in members.items():
            animal, source = (
                self._shaped.latest(name) or self._imported.latest(name),
                self._wanted.get(name),
            )
            if animal is None and keys[0] in before:
                animal, source = before[keys[0]][0].animal, before[keys[0]][0].shape
            if animal is None:
                continue
            shape = source if isinstance(source, Shape) else None
            herd = Herd(animal.build, [self.design(shape).settings()] * len(keys))
            act = Act(
                herd.poses,
                animal.act.body,
                (0.0, 0.0, 0.0),
                0.0,
                grounded=True,
            )
            chances = np.array([np.random.default_rng(key).uniform(-1, 1, 4) for key in keys])
            marks = np.array([self._workspace.document[PERFORMERS][key] for key in keys], float)
            layers = {key: ClipLayer(act, float(member)) for member, key in enumerate(keys)}
            numbers = len(self.places) + np.arange(len(keys))
            group = BodyGroup(animal, shape, keys, herd, layers, chances[:, :3], marks, numbers)
            self.groups.append(group)
            herd.bodies[:, stepping.PHASE] = chances[:, 3] % 1
            for member, key in enumerate(keys):
                herd.feet[member, :, stepping.GROUND] = self._stage.ground_of(key).storey(
                    Stance(*marks[member].tolist())
                )
                if key in before:
                    herd.carry_on(member, before[key][0].herd, before[key][1])
                self.places[key] = (group, member)

    def stance(self, key: int) -> Stance:
        """In the stage's coordinates, but for its scale."""
        group, member = self.places[key]
        return Stance(*group.marks[member].tolist()).then(group.herd.stance(member))

    def ring(self) -> Ring:
        """Round whoever else is on the stage, if anyone is."""
        marks, stage = self._workspace.document[PERFORMERS], self._stage
        if (seen := (self._seen, stage.offstage)) != self._ring[0]:
            others = [
                complex(*marks[key][:2])
                for key in stage.performers
                if key in marks and key not in self.places and key not in stage.offstage
            ]
            self._ring = (seen, self._round(others) if others else Ring())
        return self._ring[1]

    def _round(self, spots: list[complex]) -> Ring:
        centre = sum(spots) / len(spots)
        radius = min(max(abs(spot - centre) for spot in spots) + CLEARANCE, WIDEST)
        height = float(max(group.animal.build.tables.height for group in self.groups))
        rows = max(int(0.6 * math.tau * radius / (ROW * height)), 1)
        lanes = float(math.ceil(len(self.places) / rows))
        return Ring(centre.real, centre.imag, radius, height, lanes)

    def advance(
        self,
        table: Array,
        leader: int,
        course: tuple[float, float] | None,
        ring: Ring,
        seconds: float,
    ) -> None:
        """`course` is the leader's steering and share of the speed, unless the controls steer."""
        steer, share = course or (self._workspace.value(STEER), 1.0)
        values = self.design(None).values
        for group in self.groups:
            wanted = group.herd.wanted
            wanted[:] = Design(values, group.shape).settings()._replace(steer=steer)
            wanted[:, SPEED] *= share
            if ring.radius:
                group.herd.hold_to(ring.speed(LEADING))
            if len(self.places) > 1:
                self._follow(group, leader, ring)
            if ring.radius:
                group.herd.hold_to(ring.speed(CHASING))
            if self._stage.props:
                self._tread(group)
            else:
                group.herd.feet[:, :, stepping.GROUND : stepping.BASE] = 0
                group.herd.feet[:, :, stepping.CLEAR] = 0
        for group in self.groups:
            group.herd.advance(table, seconds)

    def _follow(self, group: BodyGroup, leader: int, ring: Ring) -> None:
        leading, member = self.places[leader]
        body, herd = leading.herd.bodies[member].tolist(), group.herd
        outfitter, bodies = self._stage.outfitter, herd.bodies
        (x, y, heading), enlarged = self.stance(leader), self._stage.enlargement(leader)
        if outfitter.scales:  # they keep their places as they are seen, so a foal must hurry
            scales, bodies = np.array([outfitter.scale(key) for key in group.keys]), bodies.copy()
            bodies[:, [stepping.X, stepping.Y]] *= scales[:, None]
            herd.wanted[:, SPEED] *= enlarged.scale / scales
        lead = (
            *enlarged.outward((x, y, 0.0))[:2],
            heading,
            *leading.marks[member, :2].tolist(),
            body[stepping.HEADING],
            body[stepping.SPEED] * enlarged.scale,
            body[stepping.TURNING],
        )
        natures = 50 * self._workspace.value(VARIETY) * group.natures
        ranks = (group.numbers - leading.numbers[member]) % len(self.places)
        follow(herd.wanted, bodies, group.marks, natures, ranks, lead, (*ring,))

    def _tread(self, group: BodyGroup) -> None:
        grounds = [self._stage.ground_of(key) for key in group.keys]
        for ground in set(grounds):
            members = np.flatnonzero([each is ground for each in grounds])
            treading.look_ahead(group.herd, members, group.marks, ground)
