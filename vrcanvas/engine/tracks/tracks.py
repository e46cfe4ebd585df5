"""Plays the shot's lanes, with the armed tracks live among them, and records those."""

import math
from collections.abc import Callable, Iterable, Iterator

from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.life.manner import PerformerManner
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots import plan as plans
from vrcanvas.engine.shots.director import Director
from vrcanvas.engine.shots.lanes import CAMERA, PROP, STAGE, VOICE, ShotLane
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.performance import Performance, Posed
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.source import Beneath, Level, Source, TimeStep
from vrcanvas.engine.springs.replay import Replay
from vrcanvas.engine.tracks import mix, played_strings
from vrcanvas.engine.tracks.live import ArmedLane, LiveThing, LiveTrack
from vrcanvas.engine.tracks.live_props import LiveProps
from vrcanvas.engine.tracks.live_stage import LiveStage
from vrcanvas.engine.tracks.playing import TrackPlaying, layout_of
from vrcanvas.engine.tracks.recorder import Recorder
from vrcanvas.engine.tracks.roles import FIRST_PLAYER, HOST, ROLES, PlayerSeats
from vrcanvas.engine.tracks.voice_track import LiveVoiceTrack
from vrcanvas.kernels import Array

FOLLOW_ON = 0.5  # seconds past the mix's end for which a track that needs no hands is recorded


class Tracks(Source):
    """Gives a layer for each performer whose lanes play. It arms tracks for every seat."""

    name = "tracks"
    level = Level.TRACKS
    timed_as = "tracks"

    def __init__(self, scene: Scene, bodies: Bodies) -> None:
        super().__init__()
        self._workspace, self._stage, self._casting, self._transport = scene
        self._bodies = bodies
        self.mixer = Mixer(scene)
        self.director = Director(scene, self.mixer)
        self.recorder = Recorder(scene.workspace, scene.transport, self.mixer, bodies)
        self._props = LiveProps(scene.stage, self.recorder)
        self._live_frames = TrackPlaying(scene, self.mixer, self.recorder, self._props)
        self.armed: dict[int, ArmedLane] = {}  # by track
        self.seats = PlayerSeats()
        self._roles_seen = -1  # their table's revision
        self.standing_by: dict[int, int] = {}  # tracks just recorded, and the seat that did
        self.cued: frozenset[int] = frozenset()  # tracks that a show plays, over and over
        self.first = 0.0  # seconds at which the shot begins
        self.seconds = 0.0  # and at which it ends; 0 if there is nothing in it
        self._playing: dict[int, list[int]] = {}  # each performer's lanes, from the lowest
        self._recorded: dict[int, int] = {}  # together, last time, as `standing_by`
        self._performed: dict[int, MotionLane] = {}  # the latest frame of each armed track
        self._shown: dict[int, tuple[Posed, Act]] = {}  # by performer, in the last frame
        self._step = TimeStep(0.0, 0.0)

    @property
    def recording(self) -> bool:
        return bool(self.recorder.passes)

    @property
    def is_audible(self) -> bool:
        """Whether their own sound and the metronome play. In a show, only cues play sounds."""
        return not self._stage.in_show or (self.recording and not self.recorder.overdubbing)

    def plays_takes(self, performer: int | None) -> bool:
        """Whether a performer is showing their lanes, recorded or live."""
        return performer in self._playing

    @property
    def rate(self) -> float | None:
        """Frames a second that the shot is delivered at.

        None in a show, before it has any lanes, and in a project from before there were shots.
        """
        mixer = self.mixer
        has_lanes = any(mixer.of(owner) for owner in mixer.lanes)
        return mixer.shot.fps if has_lanes and not self._stage.in_show else None

    def records_stage(self, performer: int | None) -> bool:
        """Whether they have a stage track armed, which shows whatever else moves them."""
        keys = self._playing.get(performer or 0, ())
        return any(isinstance(self.armed.get(key), LiveStage) for key in keys)

    def has_the_face(self, performer: int) -> bool:
        """Whether their lanes play back, or an armed stage track has a phone's face in it."""
        keys = self._playing.get(performer, ())
        plays_back = bool(keys) and self.armed.keys().isdisjoint(keys) and not self._stage.in_show
        return plays_back or self.records_stage(performer)

    def has_free_legs(self, performer: int) -> bool:
        """Whether none of their lanes that play moves a leg, live or in a strip. Keys may."""
        rig = self._workspace.document[RIGS][performer]
        for key in self._playing.get(performer, ()):
            played = self._performed.get(key) if key in self.armed else self.mixer.heard.get(key)
            if isinstance(played, MotionLane) and played.strips:
                layout = played.strips[0].motion.take.layout
                if mix.moves_legs(rig, layout, played.lane.part):
                    return False
        return True

    def can_arm(self, track: ShotLane) -> bool:
        return track.source in (STAGE, VOICE, CAMERA, PROP) or track.source in self.mixer.sources

    def sync(self) -> None:
        self.mixer.sync()
        document = self._workspace.document
        for key, live in list(self.armed.items()):
            owner = document[LANES][key].owner if key in document[LANES] else 0
            is_there = key in self.mixer.lanes.get(owner, ()) and key in {
                *self.mixer.of(owner),
                *self.cued,
            }
            if not is_there or (
                isinstance(live, LiveTrack) and document[RIGS][owner] is not live.rig
            ):
                self._stop_seat(live.seat)
                self.armed.pop(key, None)
        self._follow_roles()
        self._choose_tracks()

    def _follow_roles(self) -> None:
        """An armed track that has been given to someone else carries on, in their hands."""
        project, moved = self._workspace.project, []
        if project.revisions[ROLES.name] == self._roles_seen:
            return
        self._roles_seen = project.revisions[ROLES.name]
        for key, live in self.armed.items():
            if (seat := self._seat_for(key, live.seat)) != live.seat:
                live.seat = seat
                moved.append(key)
        for key in moved:
            if live_now := self.armed.get(key):
                self._displace(key, live_now)

    def _seat_for(self, key: int, wanted: int) -> int:
        """A track that has been given to a player is theirs, whoever arms it."""
        given = self.seats.of_track(self._workspace.document, key)
        return given if given is not None else HOST if wanted >= FIRST_PLAYER else wanted

    def _displace(self, key: int, live: ArmedLane) -> None:
        others = self.armed.items()
        displaced = [rival for rival, other in others if rival != key and live.excludes(other)]
        self.recorder.stop_tracks(displaced)
        for rival in displaced:
            del self.armed[rival]

    def _choose_tracks(self) -> None:
        """A cue names the tracks that it plays. Otherwise all play, if the performer's takes do."""
        casting, heard, self._playing = self._casting, self.mixer.heard, {}
        mixer, in_show = self.mixer, self._stage.in_show
        for performer, tracks in mixer.lanes.items():
            if performer not in casting.choices:
                continue
            if performer in casting.lent:
                wanted = self.cued & tracks.keys()
            elif casting.choices[performer].takes or self.armed.keys() & tracks.keys():
                wanted = frozenset(mixer.of(performer))
            else:
                continue
            recorded = (wanted & heard.keys()) - self.armed.keys()
            playing = {*self.armed, *(key for key in recorded if not tracks[key].speaks_for)}
            playing |= {
                k for k, lane in tracks.items() if lane.speaks_for in recorded and k in heard
            }
            if keys := [key for key in tracks if key in playing]:
                self._playing[performer] = keys
        self.first, self.seconds = self._range(
            [key for keys in self._playing.values() for key in keys]
        )
        self._stage.moving = self.director.moving_props(self._playing)
        self._stage.absent = frozenset(() if in_show else mixer.shot.absent)
        every, armed = self._workspace.document[LANES], self.armed.items()
        for name, source in self.mixer.sources.items():
            source.armed = {
                key: live
                for key, live in armed
                if key in every and every[key].source == name and isinstance(live, LiveTrack)
            }

    def _range(self, lanes: list[int]) -> tuple[float, float]:
        """Of the shot, if those are the performers' lanes that play. A show has only those."""
        mixer, shot = self.mixer, self.mixer.shot
        if self._stage.in_show:
            return 0.0, mixer.end_of(lanes)
        things = [key for key, thing in mixer.things.items() if thing.lane.shot == mixer.shot_key]
        sound_end = shot.sound_start + mixer.sound.seconds if mixer.sound else 0.0
        last = shot.last or max(mixer.end_of([*lanes, *things]), sound_end)
        return (shot.first, last) if last > shot.first else (0.0, 0.0)

    @property
    def whole_length(self) -> float:
        """Of the shot, with everyone playing their lanes."""
        return self._range([key for owner in self.mixer.lanes for key in self.mixer.of(owner)])[1]

    def cue(self, tracks: Iterable[int]) -> None:
        self.cued = frozenset(tracks)
        self._choose_tracks()

    def notice_choice(self, performer: int) -> None:
        """They cannot be on strings, or in someone's hands, and play something else too."""
        if self.recording:
            return
        for key in self.mixer.of(performer):
            if key in self.armed and self.armed[key].takes_hands:
                self.disarm(key)

    def played_live(self, performer: int) -> list[int]:
        """Their armed tracks that an instrument plays, from the lowest."""
        own = self.mixer.of(performer).items()
        return [key for key, lane in own if key in self.armed and lane.source in self.mixer.sources]

    def armed_by(self, seat: int) -> dict[int, ArmedLane]:
        return {key: live for key, live in self.armed.items() if live.seat == seat}

    def arm(self, key: int, seat: int | None = None) -> None:
        """Several can be armed at once, unless they need the same hand.

        With no seat, a track stays with whoever has it, or else goes to the host.
        """
        workspace, track = self._workspace, self._workspace.document[LANES][key]
        self._follow_roles()
        if seat is None:
            seat = self.armed[key].seat if key in self.armed else HOST
        seat = self._seat_for(key, seat)
        if not self.can_arm(track) or (key in self.armed and seat == self.armed[key].seat):
            return
        self.stand_down(seat)
        live = self._live(key, track)
        live.seat = seat
        self.recorder.stop_tracks([key, *self.armed_by(seat)])
        self._displace(key, live)
        self.armed[key] = live
        self.standing_by.pop(key, None)  # another seat may just have recorded it
        self._performed.pop(key, None)
        self._choose_tracks()
        if problem := live.problem():
            workspace.tell(problem)
        elif live.takes_hands and self.mixer.is_silenced(key):
            workspace.tell(f"{track.name} is muted, so its take will not show until you unmute it.")

    def _live(self, key: int, track: ShotLane) -> ArmedLane:
        self.director.prepare(self._playing)
        now = plans.Instant(self.director.plan, self._transport.time)
        if track.source == CAMERA:
            return LiveThing(now.camera(key)[0])
        if track.source == PROP:
            return LiveThing(
                now.prop(track.owner) if track.owner in now.plan.props else Placement()
            )
        rig = self._workspace.document[RIGS][track.owner]
        if track.source == STAGE:
            return LiveStage(self._workspace, self._stage, self._bodies, rig)
        if track.source == VOICE:
            return LiveVoiceTrack(self._bodies.voice, rig)
        return self.mixer.sources[track.source].arm(key, rig)

    def disarm(self, key: int) -> None:
        if live := self.armed.get(key):
            self.recorder.stop_tracks(self.armed_by(live.seat))
            self.stand_down(live.seat)
            del self.armed[key]
            self._choose_tracks()

    def disarm_all(self) -> None:
        self.stop()
        self.armed.clear()
        self._choose_tracks()

    def stand_down(self, seat: int) -> None:
        """A fresh grip no longer arms what this seat has just recorded."""
        self.standing_by = {key: whose for key, whose in self.standing_by.items() if whose != seat}

    def rearm(self, seat: int | None = None) -> None:
        """The tracks that one seat, or any, has just recorded."""
        waiting = self.standing_by.items()
        self._arm_all({key: whose for key, whose in waiting if seat in (None, whose)})

    def _arm_all(self, seats: dict[int, int]) -> None:
        for key, seat in seats.items():
            if any(key in tracks for tracks in self.mixer.lanes.values()):
                self.arm(key, seat)

    def start_recording(self, chosen: int | None, seat: int = HOST, from_now: bool = False) -> None:
        """With no track armed, it arms the chosen one, and any that were last recorded with it."""
        workspace, was_idle = self._workspace, not self.armed
        self.rearm()
        if was_idle and chosen and not self.armed_by(seat):
            self._arm_all(self._recorded if chosen in self._recorded else {chosen: seat})
        if not self.armed:
            workspace.tell("Add a track to record on first.")
        elif workspace.can_record():
            layouts = {key: layout_of(live) for key, live in self.armed.items()}
            plays_itself = all(live.plays_itself for live in self.armed.values())
            until = self.whole_length + FOLLOW_ON if plays_itself else None
            self.recorder.start(layouts, until, from_now)
            self._transport.playing = True

    def end_recording(self) -> None:
        """A punch first blends back into its old take."""
        self._wind_up_after(self.recorder.drop_out)

    def overdub(self, key: int, seconds: float) -> None:
        """Record an armed track from the top, at once."""
        if key in self.armed:
            self.recorder.start_overdub({key: layout_of(self.armed[key])}, seconds)

    def stop(self) -> None:
        """End any recording at once, with no blend."""
        self._wind_up_after(self.recorder.stop)

    def _stop_seat(self, seat: int) -> None:
        self._wind_up_after(lambda: self.recorder.stop_tracks(self.armed_by(seat)))

    def _wind_up_after(self, may_stop: Callable[[], None]) -> None:
        """Call on the recorder, and wind up if that has ended its recording."""
        if recorded := list(self.recorder.passes):
            may_stop()
            if not self.recording:
                self._wind_up(recorded)

    def _wind_up(self, recorded: list[int]) -> None:
        """What has just been recorded plays back. A seat that was only rehearsing plays on."""
        if self.recorder.overdubbing:
            self._transport.seek(0.0, longest=0.0)
            return
        lives = {key: self.armed.pop(key) for key in recorded}
        self._recorded = {key: live.seat for key, live in lives.items()}
        self.standing_by = {key: live.seat for key, live in lives.items() if live.takes_hands}
        self._choose_tracks()
        if not self.recorder.punching:
            self._transport.seek(self.recorder.begin)

    def seek(self, time: float, longest: float = math.inf) -> None:
        self._props.seek(self.director.plan, self.armed)

    def advance(self, step: TimeStep) -> None:
        self._step = step
        if self.mixer.sync():  # marks have moved
            self._choose_tracks()
        self.director.prepare(self._playing)
        self._props.begin_frame(self._transport.time)
        for source in self.mixer.sources.values():
            source.simulate(self._others_of, step.live)
        self._stage.keeper.step(step.live)

    def layers(self, beneath: Beneath) -> Iterator[tuple[int, Layer]]:
        document, time, in_hand = self._workspace.document, self._transport.time, {}
        for key, live in self.armed.items():
            if isinstance(live, LiveTrack):
                others, seconds = self._others_of(key), self._step.live
                live_input = self._live_frames.given_to(key, live, others, seconds, self.first)
                self._performed[key] = self._live_frames.perform(key, live, live_input, beneath)
            elif isinstance(live, LiveThing):
                in_hand[document[LANES][key].owner] = self._live_frames.move(key, live)
        players = {document[LANES][key].owner for key in self.armed} & self._playing.keys()
        live_ones = {player: self._performance(player) for player in players}
        armed = frozenset(self.armed)
        instant = self.director.show(time, beneath, live_ones, in_hand, armed, self.recording)
        shown, self._shown, self.strings = self._shown, {}, {}
        for performer, performance in instant.plan.performances.items():
            if not self._gives_way(performer):
                pose, morphs = posed = instant.posed(performer)
                if (last := shown.get(performer)) is None or last[0] is not posed:
                    last = (posed, mix.as_act(performance.rig, pose[None], morphs[None]))
                self._shown[performer] = last
                given = (performance, time, pose, self.mixer.sources, self.armed)
                if strings := played_strings.strings_of(*given):
                    self.strings[performer] = strings
                yield performer, ClipLayer(last[1])
        self._wind_up_after(self.recorder.after_frame)

    def replay(self, performer: int) -> Replay | None:
        plan, time = self.director.plan, self._transport.time
        if not self.armed.keys().isdisjoint(self._playing[performer]):
            return None
        if plan.performances[performer].aims:
            reactions = self.director.manners.get(performer, PerformerManner()).reactions
            given = (plan, performer, None, True, PerformerManner(reactions=reactions))
            return Replay(plans.flattened, given, time)
        return Replay(plans.replayed, (plan.performances[performer],), time)

    def _performance(self, performer: int, without: int | None = None) -> Performance:
        """With what was last performed on each armed track, in the place of its strips."""
        performed, heard = self._performed, self.mixer.heard
        keys = (key for key in self._playing.get(performer, ()) if key != without)
        found = (performed.get(key) if key in self.armed else heard.get(key) for key in keys)
        return self.director.performance(performer, [lane for lane in found if lane])

    def _gives_way(self, performer: int) -> bool:
        """To a preview, unless they are being recorded or a cue has them."""
        if performer not in self._stage.previews or performer in self._casting.lent:
            return False
        return not (self.recording or self.records_stage(performer))

    def _others_of(self, key: int) -> Array:
        """The mix of the other lanes of an armed track's performer, as slots."""
        performer = self._workspace.document[LANES][key].owner
        return self._performance(performer, without=key).beneath(self._transport.time)[0]
