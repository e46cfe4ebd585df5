"""The whole fitting, in order: the character's offsets, then its feet, then its hands."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import soles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import feet, hands, loose, offsets, volumes
from vrcanvas.motion.flesh import for_each_body
from vrcanvas.motion.skeleton import Skeleton

ALIKE = 0.01  # of a body's size
MARGIN = 0.8  # seconds of a cycle that are played before and after it, so that its ends still meet


@for_each_body
def _build(skeleton: Skeleton) -> Array:
    """The box around each foot and, for a person, the sizes of the parts of the body."""
    assert skeleton.anatomy
    feet = [
        sole.skin.posed(skeleton.rest_points, skeleton.rest_turns) for sole in soles.of(skeleton)
    ]
    sizes = [np.ptp(vertices, axis=0) for vertices in feet]
    if not skeleton.anatomy.on_all_fours:
        sizes += list(2 * volumes.of(skeleton).hulls.halves)
    return np.array(sizes)


def are_built_alike(first: Skeleton, second: Skeleton) -> bool:
    """Whether a motion that suits one suits the other, if they have the same joints."""
    ours, theirs = _build(first), _build(second)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, 0, ALIKE * first.size)


def _is_cycle(clip: Clip) -> bool:
    alignment = np.abs((clip.rotations[0] * clip.rotations[-1]).sum(axis=1))
    is_level = abs(clip.root[-1, 2] - clip.root[0, 2]) < 0.001 * clip.skeleton.size
    return clip.frames > 2 and is_level and bool((alignment > 1 - 1e-4).all())


def _repeated(cycle: Clip, margin: int) -> Clip:
    laps, frames = np.divmod(np.arange(-margin, cycle.frames + margin), cycle.frames - 1)
    longer = cycle[frames]
    return replace(longer, root=longer.root + np.outer(laps, cycle.root[-1] - cycle.root[0]))


def _fitted(clip: Clip, source: Clip, ratio: float) -> Clip:
    assert clip.skeleton.anatomy
    on_all_fours = clip.skeleton.anatomy.on_all_fours
    clip = before = offsets.borne(clip, clip.skeleton.bearing)
    clip = feet.on_the_floor(clip, source, ratio)
    clip = clip if on_all_fours else hands.placed(clip, source)
    return loose.caught_up(clip, before)


def fitted(source: Clip, carry: Callable[[Clip], Clip], ratio: float) -> Clip:
    """`carry` puts a motion on a body whose strides are `ratio` times as long as the source's."""
    if not _is_cycle(source):
        return _fitted(carry(source), source, ratio)
    margin = round(MARGIN * source.fps)
    longer = _repeated(source, margin)
    return _fitted(carry(longer), longer, ratio)[margin : margin + source.frames]
