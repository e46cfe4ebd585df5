"""Fit one pose at a time, as a tracked body sends them, with no knowledge of what comes next."""

import numpy as np

from vrcanvas.motion import ik, soles
from vrcanvas.motion.bearing import UNCHANGED, Bearing
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import feet, hands, loose, offsets, steering, volumes
from vrcanvas.motion.fitting.easing import ramp
from vrcanvas.motion.fitting.hulls import WRISTS
from vrcanvas.motion.skeleton import Skeleton

DOWN, UP = 0.01, 0.04  # of the source's size: heights between which its foot leaves the floor


class LiveFit:
    """Keeps a humanoid's soles on the floor and its hands out of its body. It is slow to make.

    Hands are not brought to touch: a sender gives its avatar's turns, but not its proportions.
    """

    def __init__(self, source: Skeleton, target: Skeleton, ratio: float) -> None:
        """The target's strides are `ratio` times as long."""
        self._theirs, self._ours, self._ratio = soles.of(source), soles.of(target), ratio
        self._bulk = volumes.bulk_at_rest(target)

    def of(self, pose: Clip, source: Clip, bearing: Bearing) -> Clip:
        """`pose` is the one frame of `source`, retargeted."""
        pose = offsets.borne(pose, bearing)
        return loose.caught_up(self._hands_out(self._on_the_floor(pose, source)), pose)

    def _on_the_floor(self, pose: Clip, source: Clip) -> Clip:
        assert pose.skeleton.anatomy
        size, traces = source.skeleton.size, [sole.trace(pose) for sole in self._ours]
        theirs = np.array([sole.heights(source)[0] for sole in self._theirs])
        wanted = self._ratio * theirs * ramp(theirs / size, DOWN, UP)
        rises = wanted - [trace.heights[0] for trace in traces]
        near = ramp((theirs - theirs.min()) / size, feet.HIGH, feet.LOW)
        # The hips go with the foot that needs least, so that no leg has to be any straighter.
        hips = (near * rises + (1 - near) * rises[theirs.argmin()]).min()
        goals = [
            ik.Goal(limb, trace.leg[2] + (0, 0, hips + share * (rise - hips)), hinged=True)
            for limb, trace, rise, share in zip(
                pose.skeleton.anatomy.legs, traces, rises, near, strict=True
            )
        ]
        pose = feet.reached(feet.raised(pose, hips), goals)
        sunk = -min(sole.heights(pose)[0] for sole in self._ours)
        return feet.raised(pose, sunk) if sunk > 0 else pose

    def _hands_out(self, pose: Clip) -> Clip:
        places, turns = self._bulk.mounts.paths(pose)
        paths, before, free = (places, turns), places[:, WRISTS:], np.zeros((1, 2))
        wrists, gap = before.copy(), hands.CLEAR * pose.skeleton.size
        shapes = hands.shapes_of(self._bulk)
        steering.keep_out(paths, shapes, np.zeros(1), np.zeros((1, 3)), free, gap, wrists)
        return hands.moved(pose, wrists - before, free, eased=False)


def warm_up(pose: Clip, source: Clip) -> None:
    """Run each kernel that a frame may use. The arguments are as for `LiveFit.of`."""
    LiveFit(source.skeleton, pose.skeleton, 1.0).of(pose, source, UNCHANGED)
    hands.moved(pose, np.ones((1, 2, 3)), np.zeros((1, 2)), eased=False)
