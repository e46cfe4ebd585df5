"""The clips that cues play, and those that stand in for a live performer."""

from collections.abc import Iterator

from vrcanvas.controls.parameters import STAY
from vrcanvas.engine import dressing
from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.jobs import Lane
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.stance import Stance


class CuedClips:
    """Plays a clip on each performer whom a cue has given one, in their costume."""

    def __init__(self, scene: Scene) -> None:
        self._workspace, self._stage, self._casting, _ = scene
        self._playheads: dict[int, Playhead] = {}  # by performer
        self._worn = Derived(scene.workspace, dressing.worn, lane=Lane.QUICK)
        self.dressings: set[tuple[int, Act]] = set()  # each clip and costume that has had a job

    def in_costume(self, performer: int, clip: int) -> Act | None:
        """It is as the library has it until a job has dressed it, and None if it is gone."""
        act = self._workspace.document[CLIPS].get(clip)
        costume = self._casting.costume(performer)
        if not (act and costume) or act.body is costume.body or obstacle(costume.clip, act.clip):
            return act
        self.dressings.add((clip, costume))
        self._worn.want((clip, costume), act, costume)
        return self._worn.latest((clip, costume)) or act

    def play(self, performer: int, clip: int, carrying_on: bool) -> None:
        """From their mark, or if `carrying_on` from where they stand."""
        if (act := self.in_costume(performer, clip)) is None:
            return
        self._playheads[performer] = playhead = Playhead(act, waits=True)
        if carrying_on and (layer := self._stage.stacked.get(performer)):
            pose = layer.pose()
            x, y, _ = pose.root[0].tolist()
            here = Stance(x, y, pose.skeleton.heading(pose.rotations[0]))
            playhead.shift = here.then(act.stance(0.0).inverse())

    def playing(self, performer: int) -> Act | None:
        playhead = self._playheads.get(performer)
        return playhead.act if playhead else None

    def stop(self, performer: int) -> None:
        self._playheads.pop(performer, None)

    def advance(self, seconds: float, looping: set[int]) -> list[int]:
        """Returns those of the `looping` performers whose pose has jumped back to its start."""
        jumped = []
        for performer, playhead in self._playheads.items():
            clip = playhead.act.clip
            if playhead.time >= clip.duration > 0 and performer in looping and seconds:
                playhead.carry_on(playhead.act)
                if not clip.loops:
                    jumped.append(performer)
            playhead.run(seconds, False)
            if self._workspace.value(STAY):
                playhead.turn_back(seconds)
        return jumped

    def layers(self) -> Iterator[tuple[int, ClipLayer]]:
        for performer, playhead in self._playheads.items():
            yield performer, ClipLayer(playhead.act, playhead.time, playhead.shift)
