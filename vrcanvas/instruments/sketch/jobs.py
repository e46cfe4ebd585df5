"""A sketch's slow work, which runs in the worker process."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act, on_the_mark, prepare
from vrcanvas.engine.body import probe
from vrcanvas.engine.bounds import Extent
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.scenery import Ground
from vrcanvas.instruments.sketch.bones import Bones, bones_of
from vrcanvas.instruments.sketch.score import Score
from vrcanvas.motion.resting import at_ease
from vrcanvas.motion.stance import Stance

LONGEST = 600.0  # seconds


class Still(NamedTuple):
    """A character standing at ease, with its bones and size, for sketching on."""

    act: Act
    bones: Bones
    size: float  # with its flesh
    extent: Extent  # as it stands, about the point that it turns on


def still(act: Act) -> Still:
    pose = at_ease(act.clip[:1])
    pose = pose.carried(Stance(), -prepare(pose).centre[2])
    act, bones = replace(on_the_mark(pose), centre=(0.0, 0.0, 0.0)), bones_of(pose)
    flesh = probe(act.body, bones.places[None], bones.turns[None])[0]
    radius, height = np.linalg.norm(flesh[:, :2], axis=1).max(), flesh[:, 2].max()
    extent = Extent(max(float(radius), 1e-3), max(float(height), 1e-3))
    return Still(act, bones, max(float(np.ptp(flesh, axis=0).max()), 1e-3), extent)


def kept(
    score: Score, seconds: float, loops: bool, base: Act | None, ground: Ground, mark: Stance
) -> Act:
    """Over the still pose, or over `base`, which gives it its length unless it has a path."""
    if base:
        clip = base.clip.carried(base.origin, -base.centre[2])
        frames = np.arange(max(clip.frames, round(seconds * clip.fps) + 1 if score.path else 0))
        clip, times = (
            clip[frames % max(clip.frames - 1, 1) if score.path else frames],
            frames / clip.fps,
        )
    else:
        seconds = min(seconds, LONGEST)
        times = np.linspace(0, seconds, max(round(seconds * FPS), 1) + 1)
        clip = replace(score.bones.pose[np.zeros(len(times), int)], fps=FPS)
    clip = ground.bearing(score.over(clip, times), mark) if score.path else score.over(clip, times)
    return prepare(replace(clip, name="sketch", loops=loops and not base and not score.path))
