"""A sketch's whole motion as one act, which springs are simulated on. It is made in a job."""

from dataclasses import replace

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.instruments.sketch.score import Score
from vrcanvas.motion.springs.rig import RATE


def alone(score: Score, still: Act, seconds: float) -> Act:
    times = np.arange(round(seconds * RATE) + 1) / RATE
    clip = score.over(still.clip[np.zeros(len(times), int)], times)
    return replace(still, clip=replace(clip, fps=RATE))


def on_top(score: Score, beneath: Act) -> Act:
    clip = beneath.clip.carried(beneath.origin, -beneath.centre[2])
    clip = score.over(clip, np.arange(clip.frames) / clip.fps)
    return replace(beneath, clip=clip, centre=(0.0, 0.0, 0.0), heading=0.0)
