"""The cues as a source: it gives each performer their role, and blends from one to the next."""

from collections.abc import Iterator, Mapping

from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.layers import Layer
from vrcanvas.engine.source import Beneath, Level, Source, TimeStep
from vrcanvas.engine.transitions import Transitions
from vrcanvas.show import blocking
from vrcanvas.show.cue import Overdub
from vrcanvas.show.cue_state import BODY, TRACK, CueState, Role
from vrcanvas.show.cued_clips import CuedClips
from vrcanvas.show.live_roles import CHANGE, LiveRoles
from vrcanvas.show.standing import LentMarks

REPEAT = 0.3  # seconds of the blend from a motion's end back to its start
_WAITING = Role("")  # of those who are off stage


class Staging(Source):
    """Makes the stage what the cues so far add up to, and keeps each role playing."""

    name = "cues"
    level = Level.CUES

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._scene, self._cameras = engine.scene, engine.cameras
        self._workspace, self._stage, self._casting, self._transport = engine.scene
        self._faults, self._owner = engine.faults, engine.owner
        self._transitions = Transitions(engine.stage)
        self.roles: dict[int, Role] = {}  # by performer
        self.clips = CuedClips(engine.scene)
        self.live = LiveRoles(engine, self.clips, self._transitions)
        self._tracks, self._marks = engine.tracks, LentMarks(engine.scene)
        self._placed: set[int] = set()  # put on a mark, where the stage has yet to pose them
        self._casting.add(self)

    def expect_clips(self, roles: Mapping[int, Role]) -> None:
        """Have these roles' clips put in their performers' costumes."""
        for performer, role in roles.items():
            if role.source == CLIP:
                self.clips.in_costume(performer, role.key)

    def show(self, state: CueState, restarted: set[int], afresh: bool) -> None:
        """Those whose role and mark are as they were play on, unless they are `restarted`."""
        casting, stage = self._casting, self._stage
        self._placed |= blocking.place(self._marks.kept_in(state, afresh), self._scene)
        if afresh:
            self._placed.update(stage.performers)
            stage.keeper.put_back()
        roles = dict(state.roles) | dict.fromkeys(stage.offstage, _WAITING)
        roles = {key: role for key, role in roles.items() if key in stage.performers}
        changed = {key for key in roles if roles[key] != self.roles.get(key)}
        changed |= (roles.keys() - casting.lent.keys()) | (self.roles.keys() - roles.keys())
        changed |= self._placed | restarted
        on_tracks = {key for key in changed & roles.keys() if roles[key].source == TRACK}
        overdub = self.live.overdub
        if overdub and (on_tracks or overdub.performer in changed):
            self.end_overdub()
        for performer in on_tracks:
            self._choose_mark(performer, roles[performer])
        self._recast(roles, changed)
        if state.lead in stage.performers:
            casting.give_lead(state.lead)
        if stage.lead in self._placed:
            self._cameras.cut()
        if afresh:
            self.live.disarm_all()
        self.live.give_roles(state.players, afresh)
        starts_takes = any(roles[key].layers and not roles[key].key for key in on_tracks)
        self.live.cue_tracks(self.roles, from_the_top=starts_takes)

    def _choose_mark(self, performer: int, role: Role) -> None:
        """Takes play from the mark. A live track with none under it begins where they stand."""
        is_newly_live = self._tracks.armed.keys().isdisjoint(role.live_tracks)
        if role.layers:
            self._marks.give_back(performer)
        elif is_newly_live and performer not in self._placed:
            self._marks.lend(performer)

    def _recast(self, roles: dict[int, Role], changed: set[int]) -> None:
        casting = self._casting
        before, self.roles = self.roles, roles
        for performer in changed:
            self.clips.stop(performer)
            self.live.end(performer)
            if performer in self._placed:
                self._transitions.cut(performer)
            else:
                self._transitions.begin(performer, self._workspace.time, CHANGE)
        casting.lend({key: self._choice(key, role) for key, role in roles.items()})
        for performer in changed & self._stage.performers.keys():
            if performer in roles:
                self._begin(performer, roles[performer], before.get(performer))
            else:
                casting.source_of(performer).restart(performer)
        casting.refresh()

    def _choice(self, performer: int, role: Role) -> SourceChoice:
        """Clips, tracks and tracked bodies are laid over a stand-in, and so are no choice."""
        clip, source = self._casting.choices[performer].clip, self._casting.sources.get(role.source)
        if source and source.label and source.level is Level.CHOSEN:
            return source.cued_choice(clip, role.key)
        return SourceChoice(self.name, clip)

    def _begin(self, performer: int, role: Role, before: Role | None) -> None:
        source, is_placed = self._casting.source_of(performer), performer in self._placed
        if role.source == CLIP:
            self.clips.play(performer, role.key, carrying_on=bool(before) and not is_placed)
        elif role.source == BODY or (role.source == TRACK and role.key):
            self.live.begin(performer, role.live_tracks or (0,))
        elif source is not self and (is_placed or before != role):
            self._faults.stopped.discard(self._owner(source.name))
            source.hand_over(performer)

    def begin_overdub(self, overdub: Overdub) -> None:
        self.live.begin_overdub(overdub, self.roles)

    def end_overdub(self) -> None:
        self.live.end_overdub(self.roles)

    def motion(self, performer: int) -> Act | None:
        return self.clips.playing(performer)

    def length(self, performer: int) -> float | None:
        act = self.motion(performer)
        return act.clip.duration if act else None

    def sync(self) -> None:
        """A performer whom the user has taken back has no role."""
        for performer in self.roles.keys() - self._casting.lent.keys():
            self._stage.offstage -= {performer}
            self.clips.stop(performer)
            self.live.give_back(performer, self.roles.pop(performer))

    def advance(self, step: TimeStep) -> None:
        self._placed = set()
        if not (self.roles or self.live.overdub):
            return
        self.live.advance(self.roles)
        looping = {key for key, role in self.roles.items() if role.loop}
        repeating = self.clips.advance(step.played, looping)
        if self._transport.wrapped:
            repeating += [key for key, role in self.roles.items() if role.source == TRACK]
        for performer in repeating:
            self._transitions.begin(performer, self._workspace.time, REPEAT)

    def layers(self, beneath: Beneath) -> Iterator[tuple[int, Layer]]:
        yield from self.clips.layers()
        yield from self._transitions.layers(beneath, self._workspace.time)
