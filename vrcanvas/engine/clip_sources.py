"""Sources whose motion is one finished clip, which a job may first have to make."""

import math
import weakref
from functools import partial
from typing import Any, NamedTuple

from vrcanvas.controls.parameters import CARRY_ON, LOOP
from vrcanvas.engine import dressing
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.playhead_sources import PlayheadSource
from vrcanvas.engine.records import CLIPS, COSTUMES, act_of
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots.clip_strips import ClipStrips
from vrcanvas.engine.shots.records import STRIPS
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle


class _Staging(NamedTuple):
    """Everything that decides what a performer's motion looks like."""

    order: MotionOrder
    costume: Act | None
    carries_on: bool
    rest: Clip | None


class _Made(NamedTuple):
    act: Act
    staged: Act  # the act; or if it carries on, the act from and to a rest pose
    notes: Any


def _made(staging: _Staging, body: Clip | None) -> _Made:
    """A motion that carries on keeps the `body` that the performer has."""
    make, given, like = staging.order
    act, notes = make(given) if make else (like, None)
    if staging.costume:
        act = dressing.worn(act, staging.costume)
    return _Made(act, dressing.from_rest(act, body, staging.rest) if body else act, notes)


class MadeClipSource(PlayheadSource):
    """The base of those sources. It adds the performer's costume, and carrying on."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._staged: dict[int, _Staging] = {}
        self._motions: dict[int, Act] = {}
        self._notes: weakref.WeakKeyDictionary[Act, Any] = weakref.WeakKeyDictionary()
        self._jobs: dict[int, int] = {}
        self._start_at: dict[int, float] = {}
        self._sought: dict[int, float] = {}  # where the transport jumped to during each one's job
        self._seen: object = None

    def order(self, choice: SourceChoice) -> MotionOrder | None:
        """None while something that it needs is still being made."""
        raise NotImplementedError

    def edition(self) -> object:
        """Changes whenever any order may have."""
        return self._workspace.project.revisions[CLIPS.name]

    def notes(self, performer: int) -> Any:
        """On the motion that they are playing now, if this source made it."""
        return self._notes.get(self._stage.performers[performer].act)

    def motion(self, performer: int) -> Act | None:
        return self._motions.get(performer)

    def length(self, performer: int) -> float | None:
        return self._stage.performers[performer].act.clip.duration

    def restart(self, performer: int, time: float = 0.0) -> None:
        self._staged.pop(performer, None)
        self._start_at[performer] = time

    def seek(self, time: float, longest: float = math.inf) -> None:
        super().seek(time, longest)
        self._sought = dict.fromkeys(self._jobs, time)

    def _begin(self, key: int, act: Act, time: float) -> None:
        """On a paused stage they join the others' moment, so that it is the one that is filmed."""
        stage, transport = self._stage, self._transport
        playhead = stage.performers[key] = Playhead(act, min(time, act.clip.duration))
        joins = not (time or transport.playing or stage.in_show) and len(stage.performers) > 1
        if joins or key in self._sought:
            playhead.seek(self._sought.pop(key, transport.time), self._workspace.value(LOOP))

    def sync(self) -> None:
        casting, revisions = self._casting, self._workspace.project.revisions
        edits = (revisions["parameters"], revisions[COSTUMES.name], casting.drawn.rest_pose)
        if (seen := (casting.revision, edits, self.edition())) == self._seen:
            return
        self._seen = seen
        for key in {*self._staged, *self._motions, *self._jobs} - {*self.performers}:
            self._unstage(key)
        for key in self.performers:
            self._stage_performer(key)

    def _unstage(self, key: int) -> None:
        self._staged.pop(key, None)
        self._motions.pop(key, None)
        self._sought.pop(key, None)
        self._workspace.forget(self._jobs.pop(key, None))

    def _staging(self, key: int, order: MotionOrder) -> _Staging:
        costume, carries_on = self._casting.costume(key), self._workspace.value(CARRY_ON)
        if costume and not dressing.needs_wearing(order.like, costume):
            costume = None
        rest = self._casting.drawn.rest_pose if carries_on else None
        return _Staging(order, costume, carries_on, rest)

    def _stage_performer(self, key: int) -> None:
        """What they are playing goes on until a job has made what they are to play."""
        workspace, playhead = self._workspace, self._stage.performers[key]
        order = self.order(self._casting.choices[key])
        staging = order and self._staging(key, order)
        if staging and staging == self._staged.get(key):
            return
        self._unstage(key)
        if order is None or staging is None:
            return
        self._staged[key], costume = staging, self._casting.costume(key)
        if costume and (problem := obstacle(costume.clip, order.like.clip)):
            workspace.tell(f"It plays in its own body, because {problem}.")
        start_at = self._start_at.pop(key, playhead.time)  # an edit does not start it again
        if not (order.make or staging.costume or staging.carries_on):
            self._motions[key] = order.like
            self._begin(key, order.like, 0.0)
            return
        if staging.costume and playhead.act.body is not staging.costume.body:
            self._stage.performers[key] = Playhead(staging.costume)  # or they would be a stranger
        body = (staging.costume or playhead.act).clip[:1] if staging.carries_on else None
        then = partial(self._play, key, staging, start_at)
        self._jobs[key] = workspace.start(_made, staging, body, then=then, lane=Lane.QUICK)

    def _play(self, key: int, staging: _Staging, start_at: float, made: _Made) -> None:
        del self._jobs[key]
        self._motions[key], self._notes[made.staged] = made.act, made.notes
        if staging.order.make or staging.costume:
            self._workspace.last_made = made.act.clip
        if staging.carries_on:
            self._stage.performers[key].follow_with(made.staged)
            self._transport.playing = True
        else:
            self._begin(key, made.staged, start_at)


class Clips(MadeClipSource):
    """Plays a clip of the library."""

    name = CLIP

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.strips = ClipStrips(scene)

    def keeps_clip(self, clip: int) -> bool:
        strips = self._workspace.document[STRIPS].values()
        return any((strip.kind, strip.key) == (CLIP, clip) for strip in strips)

    def order(self, choice: SourceChoice) -> MotionOrder:
        return MotionOrder(None, None, act_of(self._workspace.document, choice.clip))
