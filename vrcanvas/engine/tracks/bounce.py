"""A take as ordinary motion. It is slow, and is done in jobs."""

import math
from dataclasses import replace

import numpy as np

from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip


def sampled(rig: Rig, take: Take, times: Array) -> Clip:
    """A frame for each time. The joints that it leaves out stand at ease."""
    mixed, poses = mix.MixedTake(rig, take), []
    for time in times.tolist():
        poses.append(mix.at_ease(rig))
        mixed.lay(time, *poses[-1])
    slotted, morphs = map(np.array, zip(*poses, strict=True))
    return replace(mix.as_act(rig, slotted, morphs).clip, fps=FPS, floor=0.0)


def as_clip(rig: Rig, take: Take) -> Clip:
    """From its time zero."""
    return sampled(rig, take, np.arange(math.ceil(take.span[1] * FPS - 1e-3) + 1) / FPS)
