"""Puts a scene's cast and scenery on the stage, and keeps its roles playing.

Nothing here is saved: the project only lends its records, and has them back at the end.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from vrcanvas.controls.parameters import STAY
from vrcanvas.controls.state import Controls
from vrcanvas.engine import dressing
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS, TRACKS
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.source import Beneath, Level, Source, TimeStep
from vrcanvas.engine.transitions import Transitions
from vrcanvas.jobs import Lane
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.stance import Stance
from vrcanvas.show import cue as deeds
from vrcanvas.show.cue import Cue
from vrcanvas.show.scene import CueState, Role
from vrcanvas.show.tracking import Presence, Watch

CHANGE, UNDERSTUDY, REPEAT = 0.4, 0.7, 0.3  # seconds of each blend
_WAITING = Role("")  # of those who are off stage


class Staging(Source):
    """Puts a scene's cast and scenery on the stage, and keeps each role playing."""

    name = "cues"
    level = Level.CUES
    timed_as = "posing"

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._workspace, self._stage, self._casting, self._transport = engine.scene
        self._tracks, self._bodies, self._cameras = engine.tracks, engine.bodies, engine.cameras
        self._faults, self._owner = engine.faults, engine.owner
        self.roles: dict[int, Role] = {}
        self.watches: dict[int, Watch] = {}  # of live roles
        self.overdub: deeds.Overdub | None = None
        self.controls = Controls(0.0)  # of whoever plays the live roles
        self._players: dict[int, Playhead] = {}
        self._unshown: set[int] = set()  # put on a mark, where the stage has yet to pose them
        self._transitions, self._puppeteer = Transitions(engine.stage), Presence()
        self._worn = Derived(engine.workspace, dressing.worn, lane=Lane.QUICK)
        self._casting.add(self)

    def prepare(self, cues: list[Cue]) -> list[Act]:
        """Have everything made that any cue will need. Returns the clips that are ready."""
        clips, handed = set[tuple[int, int]](), dict[str, set[int]]()
        for deed in (deed for cue in cues for deed in cue.deeds):
            if isinstance(deed, deeds.PlayClip | deeds.HandOver):
                present = {*deed.performers} & self._stage.performers.keys()
                clip = deed.clip if isinstance(deed, deeds.PlayClip) else deed.understudy
                clips |= {(key, clip) for key in present if clip in self._workspace.document[CLIPS]}
                if isinstance(deed, deeds.HandOver):
                    handed.setdefault(deed.to, set()).update(present)
        for name, source in self._casting.sources.items():
            source.expected = sorted(handed.get(name, ()))
        for name, track_source in self._tracks.mixer.sources.items():
            track_source.expect(self._live_scenes(cues, name))
        return [act for pair in sorted(clips) if (act := self.act(*pair))]

    def expect_clips(self, roles: Mapping[int, Role]) -> None:
        """Have these roles' clips put in their performers' costumes."""
        for performer, role in roles.items():
            if role.source == CLIP:
                self.act(performer, role.key)

    def _live_scenes(
        self, cues: list[Cue], source: str
    ) -> list[tuple[dict[int, Stance], dict[int, Prop]]]:
        """Each way that a source's tracks will be live together: their marks, and the props."""
        tracks, scene, wanted = self._workspace.document[TRACKS], CueState(), []
        for cue in cues:
            scene = scene.after([cue])
            live = {role.key for role in scene.roles.values() if role.source == "track"}
            live |= {deed.track for deed in cue.deeds if isinstance(deed, deeds.Overdub)}
            marks = (
                self._workspace.project.owned("performers") if scene.cast is None else scene.cast
            )
            live_marks = {
                key: marks[tracks[key].performer]
                for key in sorted(live & tracks.keys())
                if tracks[key].source == source and tracks[key].performer in marks
            }
            if live_marks and (setting := (live_marks, self._props(scene))) not in wanted:
                wanted.append(setting)
        return wanted

    def _props(self, scene: CueState) -> dict[int, Prop]:
        props, marks = self._workspace.project.owned("props"), scene.scenery
        return (
            props
            if marks is None
            else {k: Prop(props[k].act, marks[k]) for k in marks if k in props}
        )

    def act(self, performer: int, clip: int) -> Act | None:
        """In the performer's costume, once that has been made."""
        act = self._workspace.document[CLIPS].get(clip)
        worn = self._casting.costume(performer)
        if not (act and worn) or act.body is worn.body or obstacle(worn.clip, act.clip):
            return act
        self._worn.want((clip, worn), act, worn)
        return self._worn.latest((clip, worn)) or act

    def show(self, scene: CueState, restarted: set[int], afresh: bool) -> None:
        """Those whose role and mark are as they were play on, unless they are `restarted`."""
        casting, stage, time = self._casting, self._stage, self._workspace.time
        placed = self._unshown = self._unshown | self._place(scene, afresh)
        roles = dict(scene.roles) | dict.fromkeys(stage.offstage, _WAITING)
        roles = {key: role for key, role in roles.items() if key in stage.performers}
        changed = {k for k in roles if roles[k] != self.roles.get(k) or k not in casting.lent}
        changed |= placed | restarted | (self.roles.keys() - roles.keys())
        if self.overdub and (self.overdub.performer in changed or self._rivals(roles, changed)):
            self.end_overdub()
        before, self.roles = self.roles, roles
        for key in changed:
            self._players.pop(key, None)
            self.watches.pop(key, None)
            if key in placed:
                self._transitions.cut(key)
            else:
                self._transitions.begin(key, time, CHANGE)
        casting.lend({key: self._choice(key, role) for key, role in roles.items()})
        for key in changed & stage.performers.keys():
            if key in roles:
                self._begin(key, roles[key], before.get(key), key in placed)
            else:
                casting.source_of(key).restart(key)
        casting.refresh()
        if scene.lead in stage.performers:
            casting.give_lead(scene.lead)
        if stage.lead in placed:
            self._cameras.cut()
        for key in list(self._tracks.armed) if afresh else ():
            self._tracks.disarm(key)
        self._cue_tracks(changed)

    def _rivals(self, roles: dict[int, Role], changed: set[int]) -> bool:
        return any(role.source == "track" and key in changed for key, role in roles.items())

    def _place(self, scene: CueState, afresh: bool) -> set[int]:
        """Returns the performers who have been put on a new mark."""
        project, document = self._workspace.project, self._workspace.document
        marks = project.owned("performers")
        before, on_stage = self._stage.offstage, marks if scene.cast is None else scene.cast
        self._stage.offstage = frozenset(marks.keys() - on_stage.keys())
        marks |= {key: mark for key, mark in (scene.cast or {}).items() if key in marks}
        moved = {key for key, mark in marks.items() if document[PERFORMERS][key] != mark}
        project.lend(*(PERFORMERS.change(key, marks[key]) for key in moved))
        props = self._props(scene)
        for key in project.owned("props"):
            if props.get(key) != document[PROPS].get(key):
                project.lend(PROPS.change(key, props.get(key)))
        self._casting.sync()
        return {*marks} if afresh else moved | (before - self._stage.offstage)

    def _choice(self, performer: int, role: Role) -> SourceChoice:
        """Clips, tracks and tracked bodies are laid over a stand-in, and so are no choice."""
        clip, source = self._casting.choices[performer].clip, self._casting.sources.get(role.source)
        if source and source.label and source.level is Level.CHOSEN:
            return source.cued_choice(clip, role.key)
        return SourceChoice(self.name, clip)

    def _begin(self, key: int, role: Role, before: Role | None, placed: bool) -> None:
        source = self._casting.source_of(key)
        if role.source == CLIP:
            self._play(key, role.key, carrying_on=bool(before) and not placed)
        elif role.source == "body" or (role.source == "track" and role.key):
            self.watches[key] = Watch()
            self._puppeteer.begin()
        elif source is not self and (placed or before != role):
            self._faults.stopped.discard(self._owner(source.name))
            source.hand_over(key)

    def _play(self, key: int, clip: int, carrying_on: bool) -> None:
        if act := self.act(key, clip):
            self._players[key] = player = Playhead(act, waits=True)
            if carrying_on and (layer := self._stage.stacked.get(key)):
                pose = layer.pose()
                x, y, _ = pose.root[0].tolist()
                here = Stance(x, y, pose.skeleton.heading(pose.rotations[0]))
                player.shift = here.then(act.stance(0.0).inverse())

    def _cue_tracks(self, changed: set[int]) -> None:
        """Arm the tracks that are live, and play those that are layers or understudies."""
        tracks, known = self._tracks, self._workspace.document[TRACKS]
        track_roles = {key: role for key, role in self.roles.items() if role.source == "track"}
        lost = {key for key, watch in self.watches.items() if watch.lost}
        live = {role.key for key, role in track_roles.items() if key not in lost} & known.keys()
        live |= {self.overdub.track} if self.overdub else set()
        was_playing, ours = bool(tracks.cued), {*tracks.cued}
        tracks.cue(
            k for role in track_roles.values() for k in (role.key, *role.layers) if k in known
        )
        for key in [
            key for key in tracks.armed if key not in live and (track_roles or key in ours)
        ]:
            tracks.disarm(key)
        for key in sorted(live):
            tracks.arm(key)
        begins = any(
            track_roles[key].layers and not track_roles[key].key
            for key in changed & track_roles.keys()
        )
        if tracks.cued and (begins or not was_playing) and not tracks.recording:
            self._transport.seek(0.0, longest=0.0)

    def begin_overdub(self, deed: deeds.Overdub) -> None:
        self.end_overdub()
        if deed.performer in self._stage.offstage or not self._workspace.saving:
            return
        self.overdub, self.watches[deed.performer] = deed, Watch()
        self._puppeteer.begin()
        self._cue_tracks(set())
        self._tracks.overdub(deed.track, deed.seconds)

    def end_overdub(self) -> None:
        """One that is cut short is kept, but the track's earlier take plays."""
        if deed := self.overdub:
            self.overdub = None
            self._tracks.recorder.stop(chosen=False)
            self.watches.pop(deed.performer, None)
            self._transitions.begin(deed.performer, self._workspace.time, CHANGE)
            self._cue_tracks(set())

    def _watch(self) -> None:
        workspace = self._workspace
        hands = self._puppeteer.missing(self.controls)
        for key, watch in list(self.watches.items()):
            role, number, missing = self.roles[key], self._stage.number(key), hands
            if role.source == "body":
                live = self._bodies.state_of(number) == "live"
                missing = "" if live else "The tracked body"
            if not watch.changed(bool(missing), workspace.time):
                continue
            self._players.pop(key, None)
            self._transitions.begin(key, workspace.time, UNDERSTUDY)
            if watch.lost:
                usual_clip = self._casting.choices[key].clip if role.source == "body" else 0
                self._play(key, role.understudy or usual_clip, carrying_on=True)
                workspace.tell(f"{missing} is lost. Performer {number}'s understudy is on.", True)
                if self.overdub and self.overdub.performer == key:
                    self.end_overdub()
            else:
                workspace.tell(f"Performer {number} is live again.")
            self._cue_tracks(set())

    def sync(self) -> None:
        """A performer whom the user has taken back has no role."""
        if not (taken := self.roles.keys() - self._casting.lent.keys()):
            return
        self._stage.offstage -= taken
        for key in taken:
            role = self.roles.pop(key)
            self.watches.pop(key, None)
            self._players.pop(key, None)
            self._tracks.cue(self._tracks.cued - {role.key, *role.layers})
            if role.source == "track":
                self._tracks.disarm(role.key)

    def advance(self, step: TimeStep) -> None:
        self._unshown = set()
        if not self.roles:
            return
        if self.overdub and not self._tracks.recording:
            self.end_overdub()
        self._watch()
        time, seconds = self._workspace.time, step.played
        for key, player in self._players.items():
            if player.time >= player.act.clip.duration > 0 and self.roles[key].loop and seconds:
                player.carry_on(player.act)
                if not player.act.clip.loops:
                    self._transitions.begin(key, time, REPEAT)
            player.run(seconds, False)
            if self._workspace.value(STAY):
                player.turn_back(seconds)
        for key, role in self.roles.items() if self._transport.wrapped else ():
            if role.source == "track":
                self._transitions.begin(key, time, REPEAT)

    def layers(self, beneath: Beneath) -> Iterator[tuple[int, Layer]]:
        for key, player in self._players.items():
            yield key, ClipLayer(player.act, player.time, player.shift)
        yield from self._transitions.layers(beneath, self._workspace.time)
