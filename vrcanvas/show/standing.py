"""Has a live track begin where its performer stands, by lending them a mark there."""

from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.scene import Scene
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue_state import CueState


class LentMarks:
    """Keeps each such mark until a cue gives another, or plays takes that begin from the old."""

    def __init__(self, scene: Scene) -> None:
        self._workspace, self._stage, self._casting, _ = scene
        self._cued: dict[int, Stance] = {}  # the marks that those who have one were given

    def kept_in(self, state: CueState, afresh: bool) -> CueState:
        """The state, with the lent marks in the place of those that it has not changed."""
        project = self._workspace.project
        cast = project.owned(PERFORMERS.name) if state.cast is None else state.cast
        marks = self._workspace.document[PERFORMERS]
        self._cued = {
            key: mark
            for key, mark in self._cued.items()
            if not afresh and key in marks and cast.get(key) == mark
        }
        lent = {key: marks[key] for key in self._cued}
        return state._replace(cast={**cast, **lent}) if lent else state

    def lend(self, performer: int) -> None:
        if layer := self._stage.stacked.get(performer):
            pose, mark = layer.pose(), self._stage.marks[performer]
            x, y, _ = (self._stage.outfitter.scale(performer) * pose.root[0]).tolist()
            self._cued.setdefault(performer, mark)
            self._move(performer, mark.then(Stance(x, y, pose.skeleton.heading(pose.rotations[0]))))

    def give_back(self, performer: int) -> None:
        if performer in self._cued:
            self._move(performer, self._cued.pop(performer))

    def _move(self, performer: int, mark: Stance) -> None:
        """Their last pose, from which the next role blends, stays where it is on the stage."""
        stage, scale = self._stage, self._stage.outfitter.scale(performer)
        x, y, heading = mark.inverse().then(stage.marks[performer])
        if layer := stage.stacked.get(performer):
            shift = Stance(x / scale, y / scale, heading).then(layer.shift)
            stage.stacked = {**stage.stacked, performer: layer._replace(shift=shift)}
        self._workspace.project.lend(PERFORMERS.change(performer, mark))
        self._casting.sync()
