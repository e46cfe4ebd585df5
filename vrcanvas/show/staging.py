"""Puts a scene's cast and scenery on the stage, and keeps its roles playing.

Nothing here is saved: the project only lends its records, and has them back at the end.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls.parameters import STAY
from vrcanvas.editor import tasks
from vrcanvas.engine.act import Act
from vrcanvas.engine.casting import Part
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS, TRACKS
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.transitions import Easing
from vrcanvas.instruments.canvas.selection import Span
from vrcanvas.jobs import Lane
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.stance import Stance
from vrcanvas.show import cue as deeds
from vrcanvas.show.cue import Cue
from vrcanvas.show.scene import CueState, Role
from vrcanvas.show.tracking import Presence, Watch

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

TAB = "show"
CHANGE, UNDERSTUDY, REPEAT = 0.4, 0.7, 0.3  # seconds of each blend
_WAITING = Role("")  # of those who are off stage


class Staging:
    """Puts a scene's cast and scenery on the stage, and keeps each role playing."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._workspace, self._stage = studio, studio.workspace, studio.stage
        self.roles: dict[int, Role] = {}
        self.offstage: set[int] = set()
        self.watches: dict[int, Watch] = {}  # of live roles
        self.overdub: deeds.Overdub | None = None
        self.expected: list[Act] = []  # whatever a cue may put on stage
        self._players: dict[int, Playhead] = {}
        self._unshown: set[int] = set()  # put on a mark, where the stage has yet to pose them
        self._easing, self._puppeteer = Easing(studio.stage), Presence()
        self._worn = Derived(studio.workspace, tasks.worn, lane=Lane.QUICK)

    def prepare(self, cues: list[Cue]) -> None:
        """Have everything made that any cue will need."""
        clips, handed = set[tuple[int, int]](), dict[str, set[int]]()
        for deed in (deed for cue in cues for deed in cue.deeds):
            if isinstance(deed, deeds.PlayClip | deeds.HandOver):
                present = {*deed.performers} & self._stage.performers.keys()
                clip = deed.clip if isinstance(deed, deeds.PlayClip) else deed.understudy
                clips |= {(key, clip) for key in present if clip in self._workspace.document[CLIPS]}
                if isinstance(deed, deeds.HandOver):
                    handed.setdefault(deed.to, set()).update(present)
        for name, instrument in self._studio.instruments.items():
            instrument.expected = sorted(handed.get(name, ()))
        self.expected = [act for pair in sorted(clips) if (act := self.act(*pair))]

        self._expect_marionettes(cues)

    def _expect_marionettes(self, cues: list[Cue]) -> None:
        tracks, scene, wanted = self._workspace.document[TRACKS], CueState(), []
        for cue in cues:
            scene = scene.after([cue])
            live = {role.key for role in scene.roles.values() if role.source == "track"}
            live |= {deed.track for deed in cue.deeds if isinstance(deed, deeds.Overdub)}
            marks = (
                self._workspace.project.owned("performers") if scene.cast is None else scene.cast
            )
            hung = {
                key: marks[tracks[key].performer]
                for key in sorted(live & tracks.keys())
                if tracks[key].source == "marionette" and tracks[key].performer in marks
            }
            if hung and (setting := (hung, self._props(scene))) not in wanted:
                wanted.append(setting)
        self._studio.tracks.marionettes.loft.expect(wanted)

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
        worn = self._studio.casting.costume(performer)
        if not (act and worn) or act.body is worn.body or obstacle(worn.clip, act.clip):
            return act
        self._worn.want((clip, worn), act, worn)
        return self._worn.latest((clip, worn)) or act

    def show(self, scene: CueState, restarted: set[int], afresh: bool) -> None:
        """Those whose role and mark are as they were play on, unless they are `restarted`."""
        studio, time = self._studio, self._workspace.time
        placed = self._unshown = self._unshown | self._place(scene, afresh)
        roles = dict(scene.roles) | dict.fromkeys(self.offstage, _WAITING)
        roles = {key: role for key, role in roles.items() if key in self._stage.performers}
        lent = studio.casting.lent
        changed = {k for k in roles if roles[k] != self.roles.get(k) or k not in lent} | placed
        changed |= restarted | (self.roles.keys() - roles.keys())
        if self.overdub and (self.overdub.performer in changed or self._rivals(roles, changed)):
            self.end_overdub()
        before, self.roles = self.roles, roles
        for key in changed:
            self._players.pop(key, None)
            self.watches.pop(key, None)
            self._easing.cut(key) if key in placed else self._easing.begin(key, time, CHANGE)
        studio.casting.lend({key: self._part(key, role) for key, role in roles.items()}, changed)
        for key in changed & roles.keys():
            self._begin(key, roles[key], before.get(key), key in placed)
        if scene.lead in self._stage.performers:
            studio.casting.activate(scene.lead)
        if self._stage.active in placed:
            studio.booth.cameras.cut()
        for key in [*studio.tracks.armed] if afresh else ():
            studio.tracks.arm(key, False)
        self._cue_tracks(changed)

    def _rivals(self, roles: dict[int, Role], changed: set[int]) -> bool:
        return any(role.source == "track" and key in changed for key, role in roles.items())

    def _place(self, scene: CueState, afresh: bool) -> set[int]:
        """Returns the performers who have been put on a new mark."""
        project, document = self._workspace.project, self._workspace.document
        marks = project.owned("performers")
        before, self.offstage = self.offstage, set(() if scene.cast is None else marks)
        self.offstage -= {*(scene.cast or ())}
        marks |= {key: mark for key, mark in (scene.cast or {}).items() if key in marks}
        moved = {key for key, mark in marks.items() if document[PERFORMERS][key] != mark}
        project.lend(*(PERFORMERS.change(key, marks[key]) for key in moved))
        props = self._props(scene)
        for key in project.owned("props"):
            if props.get(key) != document[PROPS].get(key):
                project.lend(PROPS.change(key, props.get(key)))
        self._studio.sync()
        return {*marks} if afresh else moved | (before - self.offstage)

    def _part(self, key: int, role: Role) -> Part:
        clip = self._studio.casting.parts[key].clip
        if role.source == "roam":
            return Part(clip, (Span(role.key, 0.0, 1.0),), roams=True)
        return Part(
            clip, instrument=role.source if role.source in self._studio.instruments else TAB
        )

    def _begin(self, key: int, role: Role, before: Role | None, placed: bool) -> None:
        if role.source == "clip":
            self._play(key, role.key, carrying_on=bool(before) and not placed)
        elif instrument := self._studio.instruments.get(role.source):
            if placed or before != role:
                self._studio.faults.stopped.discard(role.source)
                instrument.hand_over(key)
        elif role.source == "body" or (role.source == "track" and role.key):
            self.watches[key] = Watch()
            self._puppeteer.begin()

    def _play(self, key: int, clip: int, carrying_on: bool) -> None:
        if act := self.act(key, clip):
            self._players[key] = player = Playhead(act, waits=True)
            if carrying_on and (showing := self._stage.shown.get(key)):
                root, rotations, _ = self._stage.pose_of(key)[0]
                here = Stance(
                    float(root[0]), float(root[1]), showing.act.clip.skeleton.heading(rotations)
                )
                player.shift = here.then(act.stance(0.0).inverse())

    def _cue_tracks(self, changed: set[int]) -> None:
        """Arm the tracks that are live, and play those that are layers or understudies."""
        tracks, known = self._studio.tracks, self._workspace.document[TRACKS]
        track_roles = {key: role for key, role in self.roles.items() if role.source == "track"}
        lost = {key for key, watch in self.watches.items() if watch.lost}
        live = {role.key for key, role in track_roles.items() if key not in lost} & known.keys()
        live |= {self.overdub.track} if self.overdub else set()
        was_playing, ours = bool(tracks.cued), {*tracks.cued}
        tracks.cued = {
            k for role in track_roles.values() for k in (role.key, *role.layers) if k in known
        }
        for key in [
            key for key in tracks.armed if key not in live and (track_roles or key in ours)
        ]:
            tracks.arm(key, False)
        for key in sorted(live):
            tracks.arm(key)
        begins = any(
            track_roles[key].layers and not track_roles[key].key
            for key in changed & track_roles.keys()
        )
        if tracks.cued and (begins or not was_playing):
            tracks.seek(0.0)

    def begin_overdub(self, deed: deeds.Overdub) -> None:
        self.end_overdub()
        if deed.performer in self.offstage or not self._workspace.saving:
            return
        self._studio.takes.stop()
        self.overdub, self.watches[deed.performer] = deed, Watch()
        self._puppeteer.begin()
        self._cue_tracks(set())
        self._studio.tracks.overdub(deed.track, deed.seconds)

    def end_overdub(self) -> None:
        """One that is cut short is kept, but the track's earlier take plays."""
        if deed := self.overdub:
            self.overdub = None
            self._studio.tracks.recorder.stop(chosen=False)
            self.watches.pop(deed.performer, None)
            self._easing.begin(deed.performer, self._workspace.time, CHANGE)
            self._cue_tracks(set())

    def _watch(self) -> None:
        gear, workspace = self._studio.gear, self._workspace
        hands = self._puppeteer.missing(gear.controls)
        for key, watch in list(self.watches.items()):
            role, number, missing = self.roles[key], self.number(key), hands
            if role.source == "body":
                live = any(
                    body.number == number and not body.lost for body in gear.bodies.all.values()
                )
                missing = "" if live else "The tracked body"
            if not watch.changed(bool(missing), workspace.time):
                continue
            self._players.pop(key, None)
            self._easing.begin(key, workspace.time, UNDERSTUDY)
            if watch.lost:
                usual_clip = self._studio.casting.parts[key].clip if role.source == "body" else 0
                self._play(key, role.understudy or usual_clip, carrying_on=True)
                workspace.tell(f"{missing} is lost. Performer {number}'s understudy is on.", True)
                if self.overdub and self.overdub.performer == key:
                    self.end_overdub()
            else:
                workspace.tell(f"Performer {number} is live again.")
            self._cue_tracks(set())

    def number(self, performer: int) -> int:
        """From 1, or 0 if there is no such performer."""
        keys = list(self._stage.performers)
        return keys.index(performer) + 1 if performer in keys else 0

    def drive(self, seconds: float) -> None:
        """After the instruments and the tracks, so that it has the last word."""
        stage, time, lent = self._stage, self._workspace.time, self._studio.casting.lent
        for key in [key for key in self.roles if key not in lent]:  # the user has recast them
            self.offstage.discard(key)
            for table in (self.roles, self.watches, self._players):
                table.pop(key, None)
            self._cue_tracks(set())
        if self.overdub and not self._studio.tracks.recording:
            self.end_overdub()
        self._unshown = set()
        self._watch()
        turning_back = self._workspace.value(STAY)
        for key, player in self._players.items():
            if player.time >= player.act.clip.duration > 0 and self.roles[key].loop and seconds:
                player.carry_on(player.act)
                if not player.act.clip.loops:
                    self._easing.begin(key, time, REPEAT)
            player.run(seconds, False)
            if turning_back:
                player.turn_back(seconds)
            stage.driven[key] = player
        if self._studio.tracks.wrapped:
            for key in (key for key, role in self.roles.items() if role.source == "track"):
                self._easing.begin(key, time, REPEAT)
        self._easing.apply(time)
        stage.unseen |= self.offstage
