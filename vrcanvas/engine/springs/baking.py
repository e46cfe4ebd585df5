"""Springs and constraints, put into the frames of a clip that is to be exported or filmed."""

from collections.abc import Callable

import numpy as np

from vrcanvas.engine.act import prepare
from vrcanvas.engine.springs import rigging
from vrcanvas.engine.springs.records import UNTOUCHED, SettingsByCharacter, settings_of
from vrcanvas.formats.gltf import curves, original
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.springs import sway


def is_as_read(clip: Clip) -> bool:
    """Whether it is an animation of its model's own file, which nothing has changed."""
    if not (clip.authored and (model := clip.skeleton.model)):
        return False
    source = original.unpacked(clip.authored)
    frames = curves.frames_to(source.animation.seconds, source.fps)
    if (source.model, source.fps, frames) != (model.checksum, clip.fps, clip.frames):
        return False
    character = GltfCharacter(clip.skeleton)
    keys = {t: curve for t, curve in source.animation.by_target().items() if character.plays(t)}
    read = character.clip(keys, source.fps, frames)
    parts = ("root", "rotations", "offsets", "morphs")
    return all(np.allclose(getattr(clip, p), getattr(read, p), atol=1e-5) for p in parts)


def baked(
    clip: Clip,
    every: SettingsByCharacter,
    as_played: Callable[[], Clip] | None = None,
    may_go_untouched: bool = False,
) -> Clip:
    """With its character's springs as the stage would show them.

    `as_played` gives the motion that the stage would play, if the clip has since been resampled or
    made in place. If it `may_go_untouched`, an animation of the avatar's own file is left as it is.
    """
    settings = settings_of(every, clip.skeleton)
    if not (settings.chains or rigging.declares_any(clip.skeleton)):
        return clip
    if settings == UNTOUCHED and may_go_untouched and is_as_read(clip):
        return clip
    rig = rigging.rig_of(clip.skeleton, settings)
    if not (len(rig.springs) or len(rig.constraints)):
        return clip
    played = as_played() if as_played and len(rig.springs) else clip
    floor = prepare(played).centre[2] if settings.chains else 0.0
    return sway.swayed(clip, sway.simulate(rigging.for_clip(rig, played), played, floor))
