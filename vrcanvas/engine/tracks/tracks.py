"""Plays performers' takes, with the armed tracks live among them, and records those."""

from collections.abc import Callable, Iterable, Iterator

from vrcanvas.controls.space import Placement
from vrcanvas.engine.layers import ClipLayer, Layer, TakeLayer
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.records import PERFORMERS, RIGS, TAKES, TRACKS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Beneath, Level, Source, TimeStep
from vrcanvas.engine.springs.replay import Replay
from vrcanvas.engine.tracks import bounce, mix, takes
from vrcanvas.engine.tracks.live import LiveInput, LiveTrack
from vrcanvas.engine.tracks.live_stage import LiveStage
from vrcanvas.engine.tracks.mix import MixedTake
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.tracks.recorder import Recorder
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import STAGE, Track
from vrcanvas.kernels import Array

FOLLOW_ON = 0.5  # seconds past the mix's end for which a track that needs no hands is recorded
HOST = 0  # the seat of whoever started the studio


class Tracks(Source):
    """Gives a layer for each track that plays. It arms tracks, for any number of seats."""

    name = "tracks"
    level = Level.TRACKS
    timed_as = "tracks"

    def __init__(self, scene: Scene, bodies: Bodies) -> None:
        super().__init__()
        self._workspace, self._stage, self._casting, self._transport = scene
        self._bodies = bodies
        self.mixer = Mixer(scene.workspace, scene.casting)
        self.recorder = Recorder(scene.workspace, scene.transport, self.mixer)
        self.armed: dict[int, LiveTrack] = {}  # by track
        self.standing_by: dict[int, int] = {}  # tracks just recorded, and the seat that did
        self.cued: frozenset[int] = frozenset()  # tracks that a show plays, over and over
        self.seconds = 0.0  # until the last take that plays, or the sound, ends
        self.carried: dict[int, Placement] = {}  # props that the takes have moved
        self.camera: Placement | None = None  # a performed one, in the stage's coordinates
        self._playing: dict[int, list[int]] = {}  # each performer's tracks, from the lowest
        self._recorded: dict[int, int] = {}  # together, last time, as `standing_by`
        self._performed: dict[int, MixedTake] = {}  # the latest frame of each armed track
        self._step = TimeStep(0.0, 0.0)

    @property
    def recording(self) -> bool:
        return bool(self.recorder.passes)

    @property
    def is_audible(self) -> bool:
        """Whether their own sound and the metronome play. In a show, only cues play sounds."""
        return not self._stage.in_show or (self.recording and not self.recorder.overdubbing)

    def plays_takes(self, performer: int | None) -> bool:
        """Whether a performer is showing their tracks, recorded or live."""
        return performer in self._playing

    def records_stage(self, performer: int | None) -> bool:
        """Whether they have a stage track armed, which shows whatever else moves them."""
        keys = self._playing.get(performer or 0, ())
        return any(isinstance(self.armed.get(key), LiveStage) for key in keys)

    def can_arm(self, track: Track) -> bool:
        return track.source == STAGE or track.source in self.mixer.sources

    def sync(self) -> None:
        self.mixer.sync()
        document = self._workspace.document
        for key, live in list(self.armed.items()):
            performer = document[TRACKS][key].performer if key in document[TRACKS] else None
            if performer not in self.mixer.tracks or document[RIGS][performer] is not live.rig:
                self._stop_seat(live.seat)
                self.armed.pop(key, None)
        self._choose_tracks()

    def _choose_tracks(self) -> None:
        """A cue names the tracks that it plays. Otherwise all play, if the performer's takes do."""
        casting, heard, self._playing = self._casting, self.mixer.heard, {}
        for performer, tracks in self.mixer.tracks.items():
            if performer not in casting.choices:
                continue
            if performer in casting.lent:
                wanted = self.cued & tracks.keys()
            elif casting.choices[performer].takes or self.armed.keys() & tracks.keys():
                wanted = frozenset(tracks)
            else:
                continue
            playing = self.armed.keys() | (wanted & heard.keys())
            if keys := [key for key in tracks if key in playing]:
                self._playing[performer] = keys
        ends = [self.mixer.end_of(key for keys in self._playing.values() for key in keys)]
        if self.mixer.sound and not self._stage.in_show:
            ends.append(self.mixer.sound.seconds)
        self.seconds = max(ends)
        every, armed = self._workspace.document[TRACKS], self.armed.items()
        for name, source in self.mixer.sources.items():
            source.armed = {
                key: live for key, live in armed if key in every and every[key].source == name
            }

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

    def armed_by(self, seat: int) -> dict[int, LiveTrack]:
        return {key: live for key, live in self.armed.items() if live.seat == seat}

    def arm(self, key: int, seat: int | None = None) -> None:
        """Several can be armed at once, unless they need the same hand.

        With no seat, a track stays with whoever has it, or else goes to the host.
        """
        workspace, track = self._workspace, self._workspace.document[TRACKS][key]
        if not self.can_arm(track) or (key in self.armed and seat in (None, self.armed[key].seat)):
            return
        seat = HOST if seat is None else seat
        self.stand_down(seat)
        rig, sources = workspace.document[RIGS][track.performer], self.mixer.sources
        live: LiveTrack
        if track.source == STAGE:
            live = LiveStage(self._workspace, self._stage, self._bodies, rig)
        else:
            live = sources[track.source].arm(key, rig)
        live.seat = seat
        displaced = [rival for rival, other in self.armed.items() if live.excludes(other)]
        self.recorder.stop_tracks([key, *displaced, *self.armed_by(seat)])
        for rival in displaced:
            del self.armed[rival]
        self.armed[key] = live
        self.standing_by.pop(key, None)  # another seat may just have recorded it
        self._performed.pop(key, None)
        self._choose_tracks()
        if problem := live.problem():
            workspace.tell(problem)
        elif live.takes_hands and self.mixer.is_silenced(key):
            workspace.tell(f"{track.name} is muted, so its take will not show until you unmute it.")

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
            if any(key in tracks for tracks in self.mixer.tracks.values()):
                self.arm(key, seat)

    def start_recording(self, chosen: int | None, seat: int = HOST) -> None:
        """With no track armed, it arms the chosen one, and any that were last recorded with it."""
        workspace, was_idle = self._workspace, not self.armed
        self.rearm()
        if was_idle and chosen and not self.armed_by(seat):
            self._arm_all(self._recorded if chosen in self._recorded else {chosen: seat})
        if not self.armed:
            workspace.tell("Add a track to record on first.")
        elif workspace.can_record():
            layouts = {key: live.layout for key, live in self.armed.items()}
            plays_itself = all(live.plays_itself for live in self.armed.values())
            self.recorder.start(layouts, self.mixer.seconds + FOLLOW_ON if plays_itself else None)
            self._transport.playing = True

    def end_recording(self) -> None:
        """A punch first blends back into its old take."""
        self._wind_up_after(self.recorder.drop_out)

    def overdub(self, key: int, seconds: float) -> None:
        """Record an armed track from the top, at once."""
        if key in self.armed:
            self.recorder.start_overdub({key: self.armed[key].layout}, seconds)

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

    def advance(self, step: TimeStep) -> None:
        self._step = step
        for source in self.mixer.sources.values():
            source.simulate(self._others_of, step.live)

    def layers(self, beneath: Beneath) -> Iterator[tuple[int, Layer]]:
        self.carried, self.camera = {}, None
        if not self._playing:
            return
        document, time = self._workspace.document, self._transport.time
        for key in self.armed:
            self._performed[key] = self._perform(key, beneath)
        playing = {
            performer: self._takes_of(keys)
            for performer, keys in self._playing.items()
            if not self._gives_way(performer)
        }
        for performer, mixed_takes in playing.items():
            yield performer, ClipLayer(document[RIGS][performer].act)  # at ease, where none plays
            for take in mixed_takes:
                yield performer, TakeLayer(take, time)
        self.carried = mix.carried_props(
            playing, self._stage.marks, self._stage.outfitter.scales, time
        )
        self.camera = mix.performed_camera(playing, time)
        self._wind_up_after(self.recorder.after_frame)

    def replay(self, performer: int) -> Replay | None:
        keys = self._playing[performer]
        if not self.armed.keys().isdisjoint(keys):
            return None
        given = (tuple(self._takes_of(keys)), None, True)
        return Replay(bounce.flattened, given, self._transport.time)

    def _takes_of(self, tracks: Iterable[int]) -> list[MixedTake]:
        """What each plays: its take, or what was last performed on it if it is armed."""
        performed, heard = self._performed, self.mixer.heard
        found = (performed.get(key) if key in self.armed else heard.get(key) for key in tracks)
        return [take for take in found if take]

    def _gives_way(self, performer: int) -> bool:
        """To a preview, unless they are being recorded or a cue has them."""
        if performer not in self._stage.previews or performer in self._casting.lent:
            return False
        return not (self.recording or self.records_stage(performer))

    def _others_of(self, key: int) -> Array:
        """The mix of the other tracks of an armed track's performer, as slots."""
        performer = self._workspace.document[TRACKS][key].performer
        others = (other for other in self._playing.get(performer, ()) if other != key)
        return mix.mixed(self.armed[key].rig, self._takes_of(others), self._transport.time)[0]

    def _perform(self, key: int, beneath: Beneath) -> MixedTake:
        document, recorder = self._workspace.document, self.recorder
        track, live, recording = document[TRACKS][key], self.armed[key], recorder.passes.get(key)
        given = LiveInput(
            track,
            self._transport.time - (recording.offset if recording else track.offset),
            self._step.live,
            self._others_of(key),
            document[PERFORMERS][track.performer],
            bool(recording) and (recorder.counting or recorder.at_the_top),
            document[TAKES].get(recording.draft.over or 0) if recording else None,
            recorder.share,
        )
        sample = live.play(given, beneath)
        layout = recording.draft.layout if recording else live.layout
        row = takes.row_of(layout, given.time, sample)
        recorder.add(key, row)
        # As a take of one frame, it is mixed exactly as it will be later.
        return MixedTake(live.rig, track, Take(key, layout, row[None]))
