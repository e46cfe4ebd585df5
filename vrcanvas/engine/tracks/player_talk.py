"""A player's mouth and face, which go into the track that they play, and so into its takes."""

import functools
from typing import NamedTuple

from vrcanvas.engine import mouth_fit
from vrcanvas.engine.face_fit import FaceSample
from vrcanvas.engine.tracks import faces
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout, LiveSample
from vrcanvas.kernels import Array
from vrcanvas.motion import slots


@functools.lru_cache(maxsize=256)
def _widened(rig: Rig, layout: Layout, has_voice: bool, has_face: bool) -> Layout:
    joints, morphs = set(layout.joints), set(layout.morphs)
    if has_voice:
        mouth = mouth_fit.fit_of(rig.act.clip.skeleton)
        joints, morphs = joints | {*mouth.joints}, morphs | {*mouth.morphs}
    if has_face:
        face = faces.fit_of(rig)
        joints, morphs = joints | {*face.joints}, morphs | {*face.morphs}
    return layout._replace(joints=tuple(sorted(joints)), morphs=tuple(sorted(morphs)))


class PlayerTalk(NamedTuple):
    """What their microphone and their phone give in this frame."""

    visemes: Array | None = None  # while their microphone is on
    share: float = 0.0  # of the mouth that their voice has
    face: FaceSample | None = None

    def widened(self, rig: Rig, layout: Layout) -> Layout:
        """With all that it moves."""
        if self.visemes is None and self.face is None:
            return layout
        return _widened(rig, layout, self.visemes is not None, self.face is not None)

    def lay(self, rig: Rig, sample: LiveSample) -> None:
        rotations, offsets = sample.pose[:, slots.TURN], sample.pose[:, slots.PLACE]
        if self.face:
            faces.fit_of(rig).lay(self.face, rotations, offsets, sample.morphs)
        if self.visemes is not None and self.share:
            fit = mouth_fit.fit_of(rig.act.clip.skeleton)
            fit.lay(self.visemes, self.share, rotations, sample.morphs)
