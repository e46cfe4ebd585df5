"""The body that a performer's lanes play."""

from dataclasses import dataclass, replace

import numpy as np

from vrcanvas.engine import body as bodies
from vrcanvas.engine.act import Act
from vrcanvas.engine.figure import still
from vrcanvas.engine.shots.lanes import WHOLE
from vrcanvas.engine.tracks.doll import Doll, at_ease, doll_of
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, layering, soles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance


@dataclass(frozen=True, eq=False)
class Rig:
    """A performer's body, in each of the forms that its lanes need to play it."""

    act: Act  # at ease
    doll: Doll
    flesh: Array  # (points, 3) of its skin, in the order of its body's probes
    parts: dict[str, Array]  # which joints (joints,) are in each that it has

    def parts_of(self, part: str) -> Array:
        """A body that lacks the part is played whole."""
        return self.parts.get(part, self.parts[WHOLE])


def _flesh(clip: Clip, body: bodies.Body) -> Array:
    parents = clip.skeleton.parents
    transforms = kinematics.world_transforms(parents, clip.offsets, clip.root, clip.rotations)
    return bodies.probe(body, *transforms)[0]


def rig_from(clip: Clip) -> Rig:
    """From a pose at ease, standing on the floor."""
    skeleton, body = clip.skeleton, bodies.body_of(clip.skeleton)
    flesh = _flesh(clip, body)
    parts = {WHOLE: np.ones(len(skeleton.names), bool)}
    if anatomy := skeleton.anatomy:
        parts |= {part: layering.joints_of(part, clip) for part in layering.PARTS}
        feet = [joint for foot in anatomy.feet for joint in anatomy.followers.get(foot, ())]
        parts["legs"][[*skeleton.line_to(anatomy.pelvis), *feet]] = True  # legs carry the body
    doll = doll_of(clip, flesh, body.probes[:, 0])
    return Rig(replace(still(clip, body), grounded=True), doll, flesh, parts)


def rig_for(act: Act) -> Rig:
    """It stands on its soles, though a sword or a long arm may hang lower."""
    clip = at_ease(act.clip.skeleton)
    heights = soles.heights(clip) if clip.skeleton.anatomy else _flesh(clip, act.body)[:, 2]
    return rig_from(clip.carried(Stance(), -float(heights.min())))
