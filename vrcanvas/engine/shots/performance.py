"""One performer's lanes together."""

from collections.abc import Iterator
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine import footing
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.shots import key_layer
from vrcanvas.engine.shots.aims import AimLane
from vrcanvas.engine.shots.key_layer import BODY, MOVE, KeyLane
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import slots
from vrcanvas.motion.stance import Stance

MIDDLE = 0.6  # of a performer's height: what a camera aims at
PoseLane = MotionLane | KeyLane
PlayedLane = PoseLane | AimLane
Posed = tuple[Array, Array]  # a pose as slots, seen from the performer's mark; and morphs


class Performance(NamedTuple):
    """All that decides how one performer moves, but for what they aim at."""

    rig: Rig
    lanes: tuple[PoseLane, ...]  # from the lowest
    aims: tuple[AimLane, ...]
    mark: Stance
    scale: float
    ground: Ground  # as they find it at their own size

    @property
    def to_stage(self) -> Placement:
        """From their own size on their mark."""
        return space.standing(*self.mark)._replace(scale=self.scale)

    @property
    def end(self) -> float:
        return max((lane.end for lane in (*self.lanes, *self.aims)), default=0.0)

    def beneath(self, time: float, count: int | None = None) -> Posed:
        """With the lowest `count` lanes laid on one another."""
        pose, morphs = mix.at_ease(self.rig)
        for lane in self.lanes[:count]:
            lane.lay(time, pose, morphs)
            if isinstance(lane, MotionLane) and lane.is_base and not self.ground.is_bare:
                self._stand_on_scenery(lane, time, pose)
        return pose, morphs

    def _stand_on_scenery(self, lane: MotionLane, time: float, pose: Array) -> None:
        """A take was performed on it already."""
        playing, weight, _ = lane.playing(time)
        plans = [
            weight * share * footing.plan_of(self.ground, clip, within, self.mark, place)
            for timed, within, place, share in playing
            if (clip := timed.motion.clip) and not timed.is_take
        ]
        if plans and (
            fitting := footing.needed(self.rig.act.clip.skeleton, sum(plans[1:], plans[0]))
        ):
            mark = space.standing(*self.mark)
            key_layer.carry(pose, mark)
            root, rotations, offsets = staged = slots.unpack(self.rig.act.clip, pose[None]).pose(0)
            fitting.fit(*staged)
            pose[:, slots.TURN] = rotations
            pose[:, slots.PLACE] = offsets
            pose[0, slots.PLACE] = root
            key_layer.carry(pose, mark.relative(Placement()))

    def steadied(self, time: float, hips: Vector) -> Vector:
        """Their middle, with none of the bob and sway that would shake a camera."""
        lanes = (lane for lane in self.lanes if isinstance(lane, MotionLane))
        base = next((lane for lane in lanes if lane.is_base and lane.has_courses), None)
        x, y = base.stance(time)[:2] if base else hips[:2]
        floor = self.ground.height(*self.mark.then(Stance(x, y))[:2], hips[2])
        middle = (x, y, floor + MIDDLE * float(self.rig.flesh[:, 2].max()))
        for lane in self.lanes if base else ():
            if isinstance(lane, KeyLane):
                values = lane.curves.values(time)
                x, y, z = (values.get(trait, 0.0) for trait in key_layer.traits(BODY, MOVE))
                middle = space.add(middle, (x, y, z))
        return middle

    def takes(self, time: float) -> Iterator[tuple[TimedStrip, float, float]]:
        """As `MotionLane.takes`, of the lanes that may move a prop or the camera."""
        for lane in self.lanes:
            if isinstance(lane, MotionLane) and lane.moves_things:
                yield from lane.takes(time)
