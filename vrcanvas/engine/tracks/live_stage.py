"""An armed stage track."""

from vrcanvas.engine.derived import Memo
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.live import LiveInput, LiveTrack, punched
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout, LiveSample
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane
from vrcanvas.motion import slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.stance import Stance


def _retargeting(source: Clip, target: Clip) -> Retargeting | None:
    fits = source.skeleton.anatomy and target.skeleton.anatomy and not obstacle(target, source)
    return Retargeting(source.skeleton, target.skeleton) if fits else None


class LiveStage(LiveTrack):
    """Whatever else moves the performer: a clip, the canvas, a VMC body, another instrument."""

    takes_hands = False

    def __init__(self, workspace: Workspace, stage: Stage, bodies: Bodies, rig: Rig) -> None:
        super().__init__(rig)
        self._stage, self._bodies = stage, bodies
        self._layout = takes.whole(rig.act.clip)
        self._retargetings = Memo(workspace, _retargeting, 8, lane=Lane.QUICK)
        self._shift = Stance()
        self._likes: dict[bytes, Clip] = {}
        self._last = (rig.doll.pose, rig.act.clip.morphs[0])

    @property
    def layout(self) -> Layout:
        return self._layout

    def play(self, given: LiveInput, beneath: Beneath) -> LiveSample:
        """It holds its pose while the performer plays a body of another kind."""
        performer, at_ease = given.track.owner, self.rig.act
        layer = beneath(performer)
        pose_beneath = layer.pose()
        clip: Clip | None = pose_beneath
        if layer.act.body is not at_ease.body:
            like = self._likes.setdefault(layer.act.body.key, pose_beneath)
            fit = self._retargetings.get(like, at_ease.clip)
            self._retargetings.work()
            clip = fit.of(pose_beneath) if fit else None
        if clip:
            clip = self._carrying_on(clip, given)
            self._last = (slots.pack(clip)[0], clip.morphs[0])
        pose, morphs = (part.copy() for part in self._last)
        if lay_face := self._bodies.faces.layer(self._stage.number(performer), at_ease):
            lay_face(pose[:, slots.TURN], pose[:, slots.PLACE], morphs)
        punched(self.rig, given, pose, morphs)
        is_lost = self._bodies.state_of(self._stage.number(performer)) == "lost"
        return LiveSample(pose, morphs, is_lost or clip is None)

    def _carrying_on(self, pose: Clip, given: LiveInput) -> Clip:
        """A take that begins part of the way through a shot starts from where that has them."""
        if given.waiting and given.stance and not given.over:
            self._shift = given.stance.then(pose.stance(0).inverse())
        return pose if self._shift == Stance() else pose.carried(self._shift)
