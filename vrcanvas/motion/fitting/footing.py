"""What a source's feet do: when each is planted, and how far off the floor it is otherwise."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import soles, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting.easing import blurred, lengths, ramp, widened

# Lengths are shares of the body's size, and times are seconds.
STILL, SWINGING = 0.4, 0.8  # a sole's speed over the floor
SETTLED, SETTLING = 0.3, 0.1  # its speeds along and towards the floor, when it shows where that is
DOWN, UP = 0.012, 0.024  # its height, between which a still foot is leaving the floor


class Slack(NamedTuple):
    """How far a floor may be from where it should be, and still be the floor."""

    raised: float  # as a whole, above zero
    uneven: float  # from one step to another


# A capture's floor tilts by centimetres, and the shape of its performer's shoes is a guess.
CAPTURED, MODELLED = Slack(0.1, 0.045), Slack(0.03, 0.03)


class SourceFoot(NamedTuple):
    """One foot of a source, frame by frame."""

    clearance: Array  # metres from its lowest point down to the floor; zero while it is planted
    over_footing: Array  # in sizes: likewise, or down to the other foot if it stands on something
    planted: Array  # from 0 to 1
    swinging: Array  # from 0 to 1: it is on its way somewhere, and not dragged there
    belt: Array  # (frames - 1, 2): metres that it must go while planted, in a cycle on the spot


def _velocity(steps: Array, fps: float, size: float) -> Array:
    """(frames, 3), in sizes a second, from the moves between frames."""
    steps = np.concatenate([steps[:1], steps, steps[-1:]]) if len(steps) else np.zeros((2, 3))
    return blurred((steps[1:] + steps[:-1]) * (fps / size / 2), 0.015 * fps)


def _deepest(lowest: Array, slack: Slack) -> float:
    """That the floor can be, given the body's lowest sole in each frame.

    Animators often let a boot go through the floor, which does not make the floor any lower.
    """
    if slack is MODELLED and lowest.max() > -slack.uneven:
        return 0.0
    return min(float(np.median(lowest)), 0.0) - slack.uneven


def _floor(heights: Array, settled: Array, highest: float, fps: float) -> Array:
    """The height (frames,) at which one foot is on the floor, from wherever it settles."""
    frames = np.flatnonzero(settled & (heights < highest))
    if not len(frames):
        lowest = np.percentile(heights, 2)
        return np.full(len(heights), lowest if lowest < highest else np.nan)
    # The least nearby, so that a foot which rises slowly does not take the floor up with it.
    sunk = np.full(len(heights), -np.inf)
    sunk[frames] = -blurred(heights, 0.025 * fps)[frames]
    levels = -widened(sunk, 0.1 * fps)[frames]
    return blurred(np.interp(np.arange(len(heights)), frames, levels), 0.04 * fps)


def of(clip: Clip) -> list[SourceFoot]:
    """In the order of its anatomy's `feet`."""
    size, fps = clip.skeleton.size, clip.fps
    slack = CAPTURED if clip.skeleton.skin is None else MODELLED
    traces = [sole.trace(clip) for sole in soles.of(clip.skeleton)]
    heights = np.array([trace.heights for trace in traces]) / size
    velocities = np.array([_velocity(trace.slips[1:], fps, size) for trace in traces])
    passing = np.zeros((clip.frames, 3))
    if (pace := travel.pace(clip)) is not None:  # a cycle on the spot, under which the floor moves
        passing[:, :2] = -pace / size
    speeds = lengths((velocities - passing)[..., :2])
    # A foot that pivots on its ball is planted, though most of its sole sweeps the floor.
    balls = np.array([_velocity(np.diff(trace.ball, axis=0), fps, size) for trace in traces])
    speeds = np.minimum(speeds, 2 * lengths(balls - passing))
    settled = (speeds < SETTLED) & (np.abs(velocities[..., 2]) < SETTLING)
    level = float(np.percentile(heights.min(axis=0), 10))
    is_aloft = level > slack.raised  # as in a handstand, or on a platform
    highest = slack.uneven + (0.0 if is_aloft else max(level, 0.0))
    floors = np.array([_floor(*foot, highest, fps) for foot in zip(heights, settled, strict=True)])
    floors = np.nan_to_num(floors, nan=0.0 if is_aloft else level)
    above = np.maximum(heights - floors.clip(_deepest(heights.min(axis=0), slack)), 0)
    planted = ramp(speeds, SWINGING, STILL) * ramp(above, UP, DOWN)
    swinging = ramp(speeds, STILL, SWINGING)
    if slack is MODELLED:  # a capture cannot tell a dragged foot from one that skims the floor
        swinging *= ramp(above, 0, DOWN / 2)
    swinging = blurred(swinging.T, 0.03 * fps).T * (1 - planted)
    above *= 1 - planted
    # A body that is the right way up may be on a step or a platform, however high its feet are.
    drops = np.max([trace.leg[0, :, 2] - trace.leg[2, :, 2] for trace in traces], axis=0)
    over_footing = above - above.min(axis=0) * ramp(drops / size, 0.1, 0.25)
    belt = passing[:-1, :2] * (size / fps)
    feet = zip(above * size, over_footing, planted, swinging, strict=True)
    return [SourceFoot(*foot, belt) for foot in feet]
