"""A performer who changes what they play is blended from the pose that they were in."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import eased
from vrcanvas.engine.body import Body
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.stage import Stage
from vrcanvas.motion import blending
from vrcanvas.motion.skeleton import Pose


class _Blend(NamedTuple):
    body: Body
    pose: Pose  # as seen from the mark
    rise: float
    began: float
    seconds: float


class Easing:
    """Blends performers out of their last pose when what they play changes."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._blends: dict[int, _Blend] = {}

    def begin(self, key: int, time: float, seconds: float) -> None:
        if showing := self._stage.shown.get(key):
            root, rotations, offsets = self._stage.pose_of(key)[0]
            pose = Pose(root, rotations, offsets.copy())
            self._blends[key] = _Blend(showing.act.body, pose, showing.rise, time, seconds)

    def cut(self, key: int) -> None:
        self._blends.pop(key, None)

    def apply(self, time: float) -> None:
        """After everything that drives performers."""
        stage = self._stage
        for key, (body, pose, rise, began, seconds) in list(self._blends.items()):
            playing = stage.driven.get(key, stage.performers.get(key))
            if playing is None or playing.act.body is not body or time >= began + seconds:
                del self._blends[key]
                continue
            act, share = playing.act, eased((time - began) / seconds)
            clip = act.clip.sampled(np.array([playing.time * act.clip.fps]))
            clip = clip.carried(playing.shift.then(act.origin), -act.centre[2])
            rotations, root = (
                clip.rotations.copy(),
                pose.root - (0, 0, 0.0 if act.grounded else rise),
            )
            blending.blend_rotations(
                pose.rotations[None], clip.rotations, np.array([share]), rotations
            )
            clip = clip.with_frames(
                root + share * (clip.root - root),
                rotations,
                pose.offsets + np.float32(share) * (clip.offsets - pose.offsets),
            )
            placed = replace(act, clip=clip, centre=(0.0, 0.0, 0.0), heading=0.0)
            stage.driven[key] = Playhead(placed)
