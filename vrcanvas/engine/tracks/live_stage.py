"""An armed stage track."""

import numpy as np

from vrcanvas.engine.derived import Memo
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.live import LiveInput, punched
from vrcanvas.engine.tracks.takes import LiveSample
from vrcanvas.engine.tracks.track import Rig
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane
from vrcanvas.motion import slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.retarget import Retargeting


def _retargeting(source: Clip, target: Clip) -> Retargeting | None:
    fits = source.skeleton.anatomy and target.skeleton.anatomy and not obstacle(target, source)
    return Retargeting(source.skeleton, target.skeleton) if fits else None


class LiveStage:
    """Whatever else moves the performer: a clip, the canvas, a VMC body, another instrument."""

    def __init__(self, workspace: Workspace, rig: Rig) -> None:
        self.rig, self.layout = rig, takes.whole(rig.act.clip)
        self._retargetings = Memo(workspace, _retargeting, 8, lane=Lane.QUICK)
        self._likes: dict[bytes, Clip] = {}
        self._last = (rig.doll.pose, rig.act.clip.morphs[0])

    def play(self, cue: LiveInput, performer: Playhead, lost: bool) -> LiveSample:
        """It holds its pose while the performer plays a body of another kind."""
        act, rig_act = performer.act, self.rig.act
        clip: Clip | None = act.clip.sampled(np.array([performer.time * act.clip.fps]))
        assert clip
        clip = clip.carried(performer.shift.then(act.origin), -act.centre[2])
        if act.body is not rig_act.body:
            fit = self._retargetings.get(self._likes.setdefault(act.body.key, clip), rig_act.clip)
            self._retargetings.work()
            clip = fit.of(clip) if fit else None
        if clip:
            self._last = (slots.pack(clip)[0], clip.morphs[0])
        pose, morphs = (part.copy() for part in self._last)
        punched(self.rig, cue, pose, morphs)
        return LiveSample(pose, morphs, lost or clip is None)
