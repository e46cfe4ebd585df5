"""A motion's beats, and changing when its moments happen."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.clip import Clip

CLOSEST_BEATS = 0.2  # seconds


def beats(clip: Clip) -> list[int]:
    """The frames of its footfalls, or if it has few, those at which it is stillest."""
    from scipy.signal import find_peaks  # on demand: it takes half a second

    if clip.frames < 3:
        return sorted({0, clip.frames - 1})
    size, apart = clip.skeleton.size, max(round(CLOSEST_BEATS * clip.fps), 1)
    velocity = contacts.smooth(np.gradient(clip.points(), axis=0), 0.02 * clip.fps)
    speeds, falls = np.linalg.norm(velocity, axis=2) * clip.fps, []
    for leg in clip.skeleton.anatomy.legs if clip.skeleton.anatomy else ():
        swinging = False
        for frame, speed in enumerate(speeds[:, leg.end].tolist()):
            if swinging and speed < 0.45 * size:
                falls.append(frame)
            swinging = speed > (0.45 if swinging else 0.8) * size
    found: list[int] = []
    for frame in sorted(falls):
        if not found or frame - found[-1] >= apart:
            found.append(frame)
    if len(found) < 3:
        pace = speeds.mean(axis=1)
        found = find_peaks(-pace, distance=apart, prominence=0.04 * pace.max() + 1e-6)[0].tolist()
    return found if len(found) > 1 else [0, *found, clip.frames - 1]


def time_map(clip: Clip, frames: Array, seconds: Array) -> Array:
    """The source frame of each frame of a clip in which `frames` come `seconds` after the first.

    Both rise. Before the first and after the last, the clip keeps its own pace.
    """
    from scipy.interpolate import PchipInterpolator

    at = round(frames[0]) + np.round((seconds - seconds[0]) * clip.fps)
    distinct = np.concatenate([np.diff(at) > 0, [True]])
    at, frames = at[distinct], np.asarray(frames, float)[distinct]
    before = np.linspace(0, frames[0], int(at[0]) + 1)[:-1]
    after = np.linspace(frames[-1], clip.frames - 1, round(clip.frames - 1 - frames[-1]) + 1)[1:]
    if len(at) < 2:
        return np.concatenate([before, frames, after])
    # A frame of the clip's own pace at each end eases the change of speed.
    knots = ([at[0] - 1, *at, at[-1] + 1], [frames[0] - 1, *frames, frames[-1] + 1])
    return np.concatenate([before, PchipInterpolator(*knots)(np.arange(at[0], at[-1] + 1)), after])


def paced(frames: Array, seconds: Array) -> tuple[Array, Array]:
    """A hand's progress through a clip, with its tremor, backing up and waits at the ends gone."""
    frames = np.maximum.accumulate(frames)
    slack = 0.01 * (frames[-1] - frames[0])
    first = max(int(np.argmax(frames > frames[0] + slack)) - 1, 0)
    last = int(np.argmax(frames >= frames[-1] - slack))
    steps = max(round((seconds[last] - seconds[first]) / 0.1), 1)
    even = np.linspace(seconds[first], seconds[last], steps + 1)
    return np.interp(even, seconds, frames), even
