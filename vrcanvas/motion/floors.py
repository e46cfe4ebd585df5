"""The height of a clip's floor, so that clips which are put together all stand on one."""

import numpy as np

from vrcanvas.motion import matching, soles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.stance import Stance

AIRBORNE = 0.05  # of its height: soles that are always higher than this say nothing of the floor


def level(clip: Clip) -> float:
    """A model's is found by its soles, and a capture's by its joints."""
    skeleton = clip.skeleton
    if skeleton.model is None:
        return matching.floor(clip)
    if clip.floor is not None or skeleton.anatomy is None:
        return clip.floor or 0.0
    lowest, usual = np.percentile(soles.heights(clip.spread(48)).min(axis=1), (2, 25)).tolist()
    # A run is mostly in the air, so a clip is let down only as far as it never touches the floor.
    floor = min(usual, max(lowest, 0.0))
    return floor if floor < AIRBORNE * skeleton.size else 0.0


def conformed(clip: Clip, like: Clip) -> Clip:
    """On the skeleton of `like`, with its floor at zero."""
    is_modelled = clip.skeleton.model is not None
    result = conform(clip.carried(Stance(), -level(clip)) if is_modelled else clip, like)
    if is_modelled and like.skeleton.model:
        return result
    return result.carried(Stance(), -level(result))
