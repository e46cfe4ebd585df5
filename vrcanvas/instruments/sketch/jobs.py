"""A sketch's slow work, which runs in the worker process."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Vector
from vrcanvas.engine.act import Act, on_the_mark, prepare
from vrcanvas.engine.body import probe
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.footing import on_scenery
from vrcanvas.engine.scenery import Ground
from vrcanvas.instruments.sketch.bones import Bones, bones_of
from vrcanvas.instruments.sketch.score import Score
from vrcanvas.kernels import Array
from vrcanvas.motion.resting import at_ease
from vrcanvas.motion.stance import Stance

LONGEST = 600.0  # seconds
_DIRECTIONS = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1)


class Still(NamedTuple):
    """A character standing at ease, with its bones and size, for sketching on."""

    act: Act
    bones: Bones
    size: float  # with its flesh
    outline: Array  # (n, 3): the farthest points of its flesh, in many directions
    middle: Vector  # on the floor under it: the point that it is turned about


def still(act: Act) -> Still:
    pose = at_ease(act.clip[:1])
    pose = pose.carried(Stance(), -prepare(pose).centre[2])
    act, bones = replace(on_the_mark(pose), centre=(0.0, 0.0, 0.0)), bones_of(pose)
    flesh = probe(act.body, bones.places[None], bones.turns[None])[0]
    outline = flesh[np.unique((flesh @ _DIRECTIONS).argmax(axis=0))]
    x, y, _ = ((flesh.min(axis=0) + flesh.max(axis=0)) / 2).tolist()
    return Still(act, bones, max(float(np.ptp(flesh, axis=0).max()), 1e-3), outline, (x, y, 0.0))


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
    clip, placed = score.over(clip, times), bool(base and base.grounded)
    if score.path and not placed:
        clip = on_scenery(clip, ground, mark)
    placed, loops = placed or clip.placed, loops and not (base or score.path)
    return prepare(replace(clip, name="sketch", loops=loops, placed=placed), floor=0.0)
