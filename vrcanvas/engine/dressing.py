"""Putting a motion on another body, and between rest poses. Both are slow, and done in jobs."""

from dataclasses import replace

from vrcanvas.engine.act import Act, prepare
from vrcanvas.motion import resting
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform, obstacle
from vrcanvas.motion.stance import Stance


def needs_wearing(act: Act, costume: Act) -> bool:
    """Whether the costume is another body, and one that the motion fits."""
    return act.body is not costume.body and not obstacle(costume.clip, act.clip)


def worn(act: Act, like: Act) -> Act:
    """On the body of `like`, standing where it did."""
    clip = conform(act.clip.carried(Stance(), -act.centre[2]), replace(like.clip, fps=act.clip.fps))
    return prepare(
        replace(clip, loops=act.clip.loops), floor=0.0 if like.clip.skeleton.model else None
    )


def from_rest(act: Act, like: Clip, rest: Clip | None) -> Act:
    """From and to a rest pose. It keeps the body of `like`, if the motion fits that."""
    clip = act.clip.carried(Stance(), -act.centre[2])
    if not obstacle(like, clip):
        clip = conform(clip, like)
    fits = rest is not None and not obstacle(clip, rest)
    pose = conform(rest, clip) if rest is not None and fits else resting.at_ease(clip)
    staged = prepare(replace(resting.from_rest(clip, pose), name=act.clip.name), floor=0.0)
    return replace(staged, centre=(0.0, 0.0, 0.0))
