"""The performers and props: where they stand, and how they were last posed."""

from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.document.history import Project
from vrcanvas.engine import bounds, scenery
from vrcanvas.engine.act import Act
from vrcanvas.engine.body import Body
from vrcanvas.engine.bounds import Extent
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.footing import Foothold
from vrcanvas.engine.frame import Output
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.look import Backdrop
from vrcanvas.engine.outfits import FIXINGS
from vrcanvas.engine.outfitter import Outfitter, enlargement
from vrcanvas.engine.playhead import AT_THE_MARK, Playhead
from vrcanvas.engine.props.keeper import PropKeeper
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.engine.scenery import Ground, Prop
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.stance import Stance


class Stage:
    """Holds the performers and props, and poses them all in one batch."""

    def __init__(self, lead: int | None = None) -> None:
        self.performers: dict[int, Playhead] = {}  # with the clip that each has, or a stand-in
        self.lead = lead  # the performer whom cameras follow
        self.marks: Mapping[int, Stance] = {}  # of performers
        self.props: dict[int, Prop] = {}
        self.ground = Ground()
        self.keeper = PropKeeper()
        self.outfitter = Outfitter()  # it has the props that are fixed to performers
        self.is_followed = True  # the camera goes wherever the lead does
        self.open_floor = False  # the floor scrolls, so the lead need not keep to the stage
        # What seats are doing to it in this frame.
        self.dragged: dict[int, Stance] = {}  # performers and props on their way to a new mark
        self.volume_guides: tuple[Wire, ...] = ()  # that only a volumetric display shows
        self.previews: dict[int, ClipLayer] = {}
        # What a show is doing to it.
        self.in_show = False
        self.offstage: frozenset[int] = frozenset()  # performers who are posed, but not shown
        self.backdrop: Backdrop | None = None  # in place of the chosen one, during a crossfade
        self.output = Output()
        self.expected: dict[Body, Skeleton] = {}  # that cues may bring on
        # How it was last posed.
        self.stacked: Mapping[int, ClipLayer] = {}
        self.driven: set[int] = set()  # who show something other than their clip or a preview
        self.shown: dict[int, Showing] = {}  # in the order of the cast
        self.carried: Mapping[int, Placement] = {}  # props that are not on the floor at their marks
        self.moving: frozenset[int] = (
            frozenset()
        )  # props that a shot moves, so nobody stands on them
        self.absent: frozenset[int] = frozenset()  # performers who are not in the shot
        self.cast = Cast()
        self._footholds: dict[int, Foothold] = {}  # of those who may be on scenery
        self._placed_from: object = None
        self._off_marks: dict[int, tuple[Act, Placement, Showing]] = {}  # as each was last shown
        self._standing: list[Prop] = []
        self._grounds: dict[tuple[Stance, float], Ground] = {}  # by a mark and a scale

    def number(self, performer: int | None) -> int:
        """From 1, or 0 if there is no such performer."""
        if performer is None or performer not in self.performers:
            return 0
        return list(self.performers).index(performer) + 1

    def act_of(self, performer: int) -> Act:
        """In whose body they are, previews apart. An instrument may bring one, as the gait does."""
        return (self.shown if performer in self.driven else self.performers)[performer].act

    def enlargement(self, performer: int | None) -> Placement:
        """From where sources put a performer, who has their own size there, to the stage."""
        return enlargement(
            self.marks.get(performer or 0, Stance()), self.outfitter.scale(performer)
        )

    def extent_of(self, performer: int) -> Extent:
        """As they are shown."""
        act = self.outfitter.dressed(performer, self.shown[performer].act)
        return bounds.extent_of(act).times(self.outfitter.scale(performer))

    def ground_of(self, performer: int) -> Ground:
        """As they find it at their own size."""
        if performer not in self.outfitter.scales:
            return self.ground
        mark, scale = seen = (self.marks[performer], self.outfitter.scale(performer))
        if seen not in self._grounds:
            self._grounds[seen] = Ground(self._scenery(), about=mark, scale=scale)
        return self._grounds[seen]

    def place(self, project: Project) -> None:
        """Put everyone on their mark, or where a hand has dragged them."""
        document, dragged = project.document, self.dragged
        self.outfitter.sync(project)
        edits = [project.revisions[table.name] for table in (PERFORMERS, PROPS, FIXINGS)]
        if (edits, self.moving, dragged) == self._placed_from:
            return
        self._placed_from, self._grounds = (edits, self.moving, dict(dragged)), {}
        self.marks = {key: dragged.get(key, mark) for key, mark in document[PERFORMERS].items()}
        props = {
            key: Prop(prop.act, dragged.get(key, prop.mark))
            for key, prop in document[PROPS].items()
            if key not in self.outfitter.fixings
        }
        if props != self.props:
            self.props = props
            self.keeper.arrange(props, self.in_show)
        if (standing := self._scenery()) != self._standing:
            self._standing, self.ground = standing, Ground(standing)

    def _scenery(self) -> list[Prop]:
        left_out = self.moving | self.keeper.rests.keys()
        return [prop for key, prop in self.props.items() if key not in left_out]

    @property
    def unseen(self) -> frozenset[int]:
        """The performers who are off stage or not in the shot, and the props that they have."""
        away, kept = self.offstage | self.absent, self.keeper.kept
        held = [key for key in self.keeper.held if kept[key].performer in away]
        return self.outfitter.with_their_props(away).union(held)

    def pose(
        self,
        stacked: Mapping[int, ClipLayer],
        shapes: Mapping[int, Array],
        seconds: float,
        played: float,
    ) -> None:
        """Everyone, on whatever they stand on, and then the props. `shapes` add to morphs.

        So many `seconds` have passed since the last time, and the transport has `played` so many.
        """
        self.shown, self.stacked = {}, stacked
        footholds, self._footholds = self._footholds, {}
        for key, (act, time, shift, _) in stacked.items():
            mark = self.marks[key]
            footing = None
            if (self.props or key in footholds) and not act.grounded:
                foothold, ground = footholds.get(key) or Foothold(), self.ground_of(key)
                footing = foothold.step(ground, act, time, mark, shift, (played, seconds))
                if self.props or not foothold.is_settled:
                    self._footholds[key] = foothold
            morphs = (
                shapes[key] if key in shapes and act.body is self.performers[key].act.body else None
            )
            placed = mark if shift is AT_THE_MARK else mark.then(shift)
            self.shown[key] = Showing(act, time, placed, footing, morphs)
        held, off_marks, self._off_marks = {*self.keeper.held}, self._off_marks, {}
        props = [
            Showing(prop.act, 0.0, Stance())  # it is put in the hand once that is posed
            if key in held
            else self._showing(key, prop, off_marks.get(key))
            for key, prop in self.props.items()
        ]
        self.cast.pose(self.outfitter.showings(self.shown, props))
        self.outfitter.finish(self.cast, self.marks)
        self.carried = self.keeper.follow(self.carried, self.skeleton_of, self.joint_of)
        for index, key in enumerate(self.props, start=len(self.shown)):
            if key in held:
                self.outfitter.move(self.cast, index, self.carried[key])
            elif key in self.carried and self.carried[key].scale != 1:
                self.outfitter.enlarge(self.cast, index, self.carried[key])

    def _showing(
        self, key: int, prop: Prop, last: tuple[Act, Placement, Showing] | None
    ) -> Showing:
        if (place := self.carried.get(key)) is None:
            return Showing(prop.act, 0.0, prop.mark)
        if last is None or last[:2] != (prop.act, place):
            last = (
                prop.act,
                place,
                Showing(scenery.carried(prop.act, [place], 1.0), 0.0, Stance()),
            )
        self._off_marks[key] = last
        return last[2]

    def skeleton_of(self, performer: int) -> Skeleton | None:
        """That they were last posed in."""
        return self.shown[performer].act.clip.skeleton if performer in self.shown else None

    def joint_of(self, performer: int, joint: int) -> Placement:
        """Where one of their joints was last put, and how it was turned."""
        rows, turn = self.cast.rows(list(self.shown).index(performer)), Placement().rotation
        line = self.shown[performer].act.clip.skeleton.line_to(joint)
        for rotation in self.cast.rotations[rows][line].tolist():
            turn = space.multiply(turn, rotation)
        x, y, z = self.cast.places[rows][joint].tolist()
        return Placement((x, y, z), space.normalised(*turn))

    def joints_of(self, performer: int) -> Array:
        """Where each of their joints was last put, (joints, 3)."""
        return self.cast.places[self.cast.rows(list(self.shown).index(performer))]

    def place_of(self, performer: int) -> Vector:
        """Where their hips were last put."""
        x, y, z = self.cast.places[self.cast.middles[list(self.shown).index(performer)]].tolist()
        return x, y, z
