"""The strings and bars that a performer's takes show as they play back."""

import functools
from collections.abc import Container, Mapping

from vrcanvas.controls.space import Placement
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.performance import Performance
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion import mirror


def _reflected_wire(wire: Wire, to_stage: Placement) -> Wire:
    (x, y, z), (i, j, k, w), scale = wire.frame
    frame = Placement((-x, y, z), (i, -j, -k, w), scale)
    return wire._replace(frame=to_stage.carrying(frame), points=wire.points * mirror.ACROSS)


def strings_of(
    performance: Performance,
    time: float,
    pose: Array,
    sources: Mapping[str, TrackSource],
    armed: Container[int],
) -> tuple[Wire, ...]:
    """On their pose, from the highest take that has any. An armed track shows its own."""
    rig, to_stage = performance.rig, performance.to_stage
    for lane in reversed(performance.lanes):
        if not (isinstance(lane, MotionLane) and lane.moves_things and lane.lane.source in sources):
            continue
        for timed, within, weight in lane.takes(time):
            if not (take := timed.motion.take).layout.rigging or weight < 0.5:
                continue
            if take.track in armed:
                return ()
            draw = functools.partial(sources[lane.lane.source].strings_of, take.rigging(within))
            joints = limbs.world_of(rig, pose)
            if not (unmirroring := timed.motion.unmirroring):
                return tuple(draw(joints, to_stage))
            unmirrored = draw(unmirroring.of(joints), Placement())
            return tuple(_reflected_wire(wire, to_stage) for wire in unmirrored)
    return ()
