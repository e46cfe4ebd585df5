"""Runs the springs' kernels once, so that no frame has to compile them."""

from vrcanvas.engine.springs.records import UNTOUCHED
from vrcanvas.engine.springs.swinger import Swinger
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.springs import rig, sway


def warm_up(clip: Clip) -> None:
    swinger = Swinger(clip.skeleton, UNTOUCHED)
    swinger.rig = rig.assembled(clip.skeleton, [rig.Spring(1, rig.VRM, (0.0, 0.0, 1.0))], [], [])
    swinger.simulate(0.0, (0.0, 0.0, 0.0), 0.0, clip.pose(0), ())
    sway.simulate(swinger.rig, clip, 0.0)  # a job would hold up the quick lane to compile it
