"""Layers, and the one function that stacks them into a performer's pose."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.playhead import AT_THE_MARK
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.mix import MixedTake
from vrcanvas.engine.tracks.track import Rig
from vrcanvas.motion import blending, slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance


class ClipLayer(NamedTuple):
    """A pose for the whole body: one moment of a clip."""

    act: Act
    time: float = 0.0  # seconds into the clip
    shift: Stance = AT_THE_MARK  # of the clip, from the performer's mark
    weight: float = 1.0  # below 1, what lies beneath shows through

    def pose(self) -> Clip:
        """As a clip of one frame, seen from the performer's mark."""
        act = self.act
        sampled = act.clip.sampled(np.array([self.time * act.clip.fps]))
        return sampled.carried(self.shift.then(act.origin), -act.centre[2])


class TakeLayer(NamedTuple):
    """A pose for some of the joints: one moment of a take, with its track's weight."""

    take: MixedTake
    time: float  # seconds, by the transport


Layer = ClipLayer | TakeLayer


def stack(layers: Sequence[Layer]) -> ClipLayer:
    """Lay each over those before it. The first must be for the whole body.

    A layer that is for another body than the one beneath it replaces that body.
    """
    if isinstance(top := layers[-1], ClipLayer) and top.weight >= 1:
        return top
    shown = layers[0]
    assert isinstance(shown, ClipLayer)
    mixing: _Mixing | None = None
    for layer in layers[1:]:
        if isinstance(layer, TakeLayer):
            mixing = mixing or _Mixing(layer.take.rig, shown)
            layer.take.lay(layer.time, mixing.pose, mixing.morphs)
        else:
            shown, mixing = _over(mixing.finished() if mixing else shown, layer), None
    return mixing.finished() if mixing else shown


class _Mixing:
    """A pose that takes are being laid on, joint by joint."""

    def __init__(self, rig: Rig, beneath: ClipLayer) -> None:
        self._rig = rig
        if beneath.act is rig.act or beneath.act.body is not rig.act.body:
            self.pose, self.morphs = mix.at_ease(rig)
        else:
            clip = beneath.pose()
            self.pose, self.morphs = slots.pack(clip)[0], clip.morphs[0].copy()

    def finished(self) -> ClipLayer:
        return ClipLayer(mix.as_act(self._rig, self.pose[None], self.morphs[None]))


def _over(beneath: ClipLayer, layer: ClipLayer) -> ClipLayer:
    if layer.weight >= 1 or layer.act.body is not beneath.act.body:
        return layer
    under, over, weight = beneath.pose(), layer.pose(), np.float32(layer.weight)
    rotations = under.rotations.copy()
    blending.blend_rotations(under.rotations, over.rotations, np.array([layer.weight]), rotations)
    blended = replace(
        under,
        root=under.root + weight * (over.root - under.root),
        rotations=rotations,
        offsets=under.offsets + weight * (over.offsets - under.offsets),
        morphs=under.morphs + weight * (over.morphs - under.morphs),
    )
    return ClipLayer(replace(beneath.act, clip=blended, centre=(0.0, 0.0, 0.0), heading=0.0))
