"""The strings and bars that a performer's takes show as they play back."""

import functools
from collections.abc import Container, Mapping

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.performance import Performance
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion import mirror, quaternions, slots

_ACROSS, _TURNED_ACROSS = np.array([-1, 1, 1]), np.array([1, -1, -1, 1])  # in a mirror across X


@functools.lru_cache(maxsize=64)
def _partners(rig: Rig) -> tuple[list[int], Array]:
    """Each joint's, and the turn from its reflection to the joint at rest."""
    skeleton = rig.act.clip.skeleton
    partners = mirror.partners(skeleton)
    to_the_front = quaternions.about(quaternions.Z, -skeleton.heading(skeleton.rest.rotations))
    at_rest = quaternions.multiply(to_the_front, skeleton.rest_turns)
    reflected = at_rest[partners] * _TURNED_ACROSS
    return partners, quaternions.multiply(quaternions.inverse(reflected), at_rest)


def _reflected(rig: Rig, joints: Array) -> Array:
    partners, onto = _partners(rig)
    turns = quaternions.multiply(joints[partners, slots.TURN] * _TURNED_ACROSS, onto)
    return np.hstack([turns, joints[partners, slots.PLACE] * _ACROSS])


def _reflected_wire(wire: Wire, to_stage: Placement) -> Wire:
    (x, y, z), (i, j, k, w), scale = wire.frame
    frame = Placement((-x, y, z), (i, -j, -k, w), scale)
    return wire._replace(frame=to_stage.carrying(frame), points=wire.points * _ACROSS)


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
            if not timed.strip.mirrored:
                return tuple(draw(joints, to_stage))
            unmirrored = draw(_reflected(rig, joints), Placement())
            return tuple(_reflected_wire(wire, to_stage) for wire in unmirrored)
    return ()
