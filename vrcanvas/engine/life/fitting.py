"""A reaction, made ready for one body."""

from dataclasses import dataclass, replace

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.life.records import FaceValue
from vrcanvas.engine.tracks import mix, takes
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.formats.gltf import expressions
from vrcanvas.kernels import Array
from vrcanvas.motion import slots, splice
from vrcanvas.motion.conform import conform, obstacle
from vrcanvas.motion.stance import Stance


@dataclass(frozen=True, eq=False)
class FittedReaction:
    """The morphs that a reaction sets on a body, and the motion that it gives a part of it."""

    columns: Array
    values: Array
    motion: Take | None  # it begins at the origin
    part: str
    loops: bool

    def lay(self, rig: Rig, pose: Array, morphs: Array, weight: float, since: float) -> None:
        """`since` is the seconds from its press, by which a gesture plays."""
        morphs[self.columns] += weight * (self.values - morphs[self.columns])
        if self.motion:
            x, y, _ = pose[0, slots.PLACE].tolist()
            here = Stance(x, y, rig.act.clip.skeleton.heading(pose[:, slots.TURN]))
            time = since % self.motion.span[1] if self.loops else since
            mix.MixedTake(rig, self.motion, self.part).lay(time, pose, morphs, weight, here)


def _morphs(rig: Rig, face: tuple[FaceValue, ...]) -> Array:
    """On another character, each plays whatever means the same."""
    skeleton, controls = rig.act.clip.skeleton, rig.act.body.face.controls
    morphs, alike = np.zeros(len(skeleton.morphs), np.float32), expressions.by_any_name(skeleton)
    for kind, name, value in face:
        if (kind, name) in controls:
            columns, amounts = controls[kind, name]
            morphs[columns] += value * amounts
        elif kind != "gaze" and name.lower() in alike:
            morphs += value * alike[name.lower()]
    return morphs


def fitted(rig: Rig, face: tuple[FaceValue, ...], act: Act | None, part: str) -> FittedReaction:
    """It is slow. A motion that does not suit the body is left out."""
    morphs, motion, loops = _morphs(rig, face), None, False
    if act and not obstacle(rig.act.clip, act.clip):
        clip = act.clip.carried(Stance(), -act.centre[2])
        clip = conform(clip[splice.false_start(clip) :], replace(rig.act.clip, fps=clip.fps))
        clip = clip.carried(clip.stance(0).inverse())
        motion = takes.of_clip(0, clip, takes.whole(clip)._replace(morphs=()))
        is_on_the_spot = not rig.parts_of(part)[0]  # or each repeat would jump back
        loops = bool(act.clip.loops and clip.frames > 1 and is_on_the_spot)
    columns = np.flatnonzero(morphs)
    return FittedReaction(columns, morphs[columns], motion, part, loops)
