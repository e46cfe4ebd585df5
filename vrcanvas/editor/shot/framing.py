"""What a desk's view takes in on the Shot tab."""

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.editor.shot.bench import ARRANGE, PATH, POSE, Bench
from vrcanvas.editor.tools import ToolFraming
from vrcanvas.engine import bounds
from vrcanvas.engine.shots.motion_lane import MotionLane

MOMENTS = 12  # at which each performer's place is looked at
AROUND = 10.0  # seconds on each side of the playhead that count, in a long shot
FLOOR = 3.5  # metres of floor on each side of a performer, to draw a path on


class ShotFraming:
    """All the ground that the shot covers; or the performer who is being posed."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._framing: ToolFraming | None = None
        self._framed_from: object = None
        self._made: tuple[object, bool] = (None, False)

    @property
    def is_laid_out(self) -> bool:
        """Whether the shot has strips or cameras placed on the stage, and not only takes."""
        bench = self._bench
        if self._made[0] is not (plan := bench.director.plan):
            lanes = (lane for each in plan.performances.values() for lane in each.lanes)
            firsts = (lane.strips[0] for lane in lanes if isinstance(lane, MotionLane))
            self._made = (plan, bool(plan.cameras) or not all(timed.is_take for timed in firsts))
        return self._made[1]

    def _room_of(self, performer: int, foot: Vector, reach: float = 0.0) -> list[Vector]:
        radius, height = self._bench.stage.extent_of(performer)
        reach = max(reach, 1.2 * radius)
        return [
            space.add(foot, (-reach, -reach, 0.0)),
            space.add(foot, (reach, reach, 1.15 * height)),
        ]

    def _ground_covered(self) -> list[Vector]:
        bench, corners = self._bench, []
        middle = round(bench.now / AROUND) * AROUND
        for performer, mark in bench.stage.marks.items():
            base, scale = bench.mixer.base_of(performer), bench.stage.outfitter.scale(performer)
            if performer not in bench.stage.shown or performer in bench.stage.absent:
                continue
            spots = [space.standing(*mark).position]
            if base and bench.tracks.plays_takes(performer):
                first, last = (
                    (0.0, base.end) if base.end < 4 * AROUND else (middle - AROUND, middle + AROUND)
                )
                stances = (
                    base.stance(first + (last - first) * n / MOMENTS) for n in range(MOMENTS + 1)
                )
                spots = [
                    space.standing(*mark).outward((scale * x, scale * y, 0.0))
                    for x, y, _ in stances
                ]
            low, high = bounds.around(spots)
            corners += self._room_of(performer, low) + self._room_of(performer, high)
        return corners

    def now(self, is_held: bool) -> ToolFraming | None:
        """It stays as it is while a drag `is_held`."""
        bench, performer = self._bench, self._bench.seat.performer
        if performer not in bench.stage.shown or (bench.mode == ARRANGE and not self.is_laid_out):
            return None
        assert performer is not None
        x, y, _ = bench.stage.place_of(performer)
        here = (
            round(2 * x) / 2,
            round(2 * y) / 2,
            0.0,
        )  # to half a metre, so that the view holds still
        is_long = bench.tracks.seconds >= 4 * AROUND
        state: object = (bench.mode, bench.mixer.revision, is_long and round(bench.now / AROUND))
        if bench.mode == POSE:
            state = (bench.mode, performer, here if bench.transport.playing else bench.now)
        if state != self._framed_from and not (is_held and self._framing):
            self._framed_from = state
            corners = (
                self._room_of(performer, here) if bench.mode == POSE else self._ground_covered()
            )
            corners += self._room_of(performer, here, FLOOR) if bench.mode == PATH else []
            self._framing = ToolFraming(
                f"shot {bench.mode}", bounds.around(corners or [here]), bench.mode == PATH
            )
        return self._framing
