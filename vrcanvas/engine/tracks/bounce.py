"""Between takes and ordinary motion. Both ways are slow, and are done in jobs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.tracks import mix, takes
from vrcanvas.engine.tracks.mix import MixedTake
from vrcanvas.engine.tracks.track import Rig
from vrcanvas.motion.conform import conform


def flattened(
    heard: Sequence[MixedTake], span: tuple[float, float] | None, on_scenery: bool
) -> Act:
    """One performer's takes as one clip, from In to Out or else to their end.

    One that was performed `on_scenery` is shown where it was, and not centred on a mark.
    """
    rig, (first, last) = heard[0].rig, span or (0.0, max(0.0, *(take.end for take in heard)))
    times = first + np.arange(int((last - first) * FPS + 1e-3) + 1) / FPS
    poses, morphs = zip(*(mix.mixed(rig, heard, time) for time in times.tolist()), strict=True)
    clip = mix.as_act(rig, np.array(poses), np.array(morphs)).clip
    return prepare(replace(clip, fps=FPS, placed=on_scenery), floor=0.0)


def as_take(track: int, rig: Rig, act: Act) -> takes.Take:
    """A clip on a rig's body, where the stage would show it."""
    clip = act.clip.carried(act.origin, -act.centre[2])
    return takes.of_clip(track, conform(clip, replace(rig.act.clip, fps=clip.fps)))
