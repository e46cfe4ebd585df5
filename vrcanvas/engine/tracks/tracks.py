"""Plays the mix on the stage, with the armed tracks live in it."""

import math
from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.controls.parameters import HALF_SPEED, LOOP, SPEED
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.records import PERFORMERS, RIGS, TAKES, TRACKS
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks import mix, takes
from vrcanvas.engine.tracks.live import LiveInput
from vrcanvas.engine.tracks.live_stage import LiveStage
from vrcanvas.engine.tracks.mix import TakeLayer
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.tracks.recorder import Recorder
from vrcanvas.engine.tracks.track import Track
from vrcanvas.engine.transport import Timeline
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette.live import LiveMarionette
from vrcanvas.instruments.marionette.tools.playing import Marionettes
from vrcanvas.instruments.puppet.live import LivePuppet
from vrcanvas.instruments.puppet.puppeteer import AUDIENCE
from vrcanvas.instruments.puppet.tools.hands import PuppetHands
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

LONGEST_STEP = 0.1  # seconds, for springs and falls; the timeline itself keeps real time
FOLLOW_ON = 0.5  # seconds past the mix's end for which a track that needs no hands is recorded


def _rivals(a: Track, b: Track) -> bool:
    """Marionettes of several performers can hang together, and take turns with the hands."""
    if a.source == b.source == "marionette":
        return a.performer == b.performer
    one, other = (
        {*SIDES} if track.source == "marionette" else track.wiring.grips if track.wiring else set()
        for track in (a, b)
    )
    return bool(one & other)


class Tracks:
    """Plays the mix of tracks on the stage, and arms and records the live ones."""

    def __init__(self, workspace: Workspace, stage: Stage, gear: Gear) -> None:
        self._workspace, self._stage, self._gear = workspace, stage, gear
        self.mixer, self.timeline = Mixer(workspace, stage), Timeline(workspace)
        self.recorder, self.hands = Recorder(workspace, self.timeline), PuppetHands(workspace, gear)
        self.showing = bool(workspace.document.state.get("tracks"))
        self.armed: dict[int, LivePuppet | LiveStage | LiveMarionette] = {}
        self.marionettes = Marionettes(workspace, stage, self.mixer, gear)
        self.standing_by: list[int] = []  # just recorded, and a fresh grip arms them again
        self.camera: Placement | None = None  # a performed one, in the performers' coordinates
        self.cued: set[int] = set()  # tracks that a show plays, over and over
        self.wrapped = False  # they have just gone back to their start
        self._seconds = 0.0  # that the instruments are to advance by
        self._from_the_top = False
        self._recorded: list[int] = []  # together, last time

    @property
    def recording(self) -> bool:
        return bool(self.recorder.passes)

    @property
    def active(self) -> bool:
        """Whether the stage shows the mix."""
        return self.showing or self.recording or bool(self.cued)

    @property
    def _only(self) -> set[int] | None:
        return self.cued if self.cued and not self.showing else None

    @property
    def audible(self) -> bool:
        """Whether their own sound plays. In a show, only cues play sounds."""
        return self.active and self._only is None

    @property
    def puppets(self) -> dict[int, LivePuppet]:
        """Those that have the hands now."""
        armed = self.armed.items() if self.active else ()
        return {key: live for key, live in armed if isinstance(live, LivePuppet)}

    @property
    def has_hands(self) -> bool:
        """Whether an instrument has the grips, the sticks and the mouse."""
        return self.active and any(not isinstance(live, LiveStage) for live in self.armed.values())

    @property
    def audience(self) -> Placement:
        """What the monitor shows, in the performers' coordinates."""
        place = space.add(AUDIENCE, (*self._stage.scroll, 0.0))
        return self.camera or Placement(place, space.looking((0.0, -AUDIENCE[1], -0.5)))

    def show(self, showing: bool) -> None:
        if showing != self.showing:
            self.showing, self.standing_by = showing, []
            self._workspace.project.set_state("tracks", showing)

    def arm(self, key: int, on: bool = True) -> None:
        """Several can be armed at once, unless they need the same hand."""
        workspace, tracks = self._workspace, self._workspace.document[TRACKS]
        track, rig = tracks[key], workspace.document[RIGS][tracks[key].performer]
        if on == (key in self.armed) or track.source == "clip":
            return
        self.recorder.stop()
        self.standing_by = []
        if not on:
            del self.armed[key]
            return
        self.mixer.choose(key)
        for other in [other for other in self.armed if _rivals(track, tracks[other])]:
            del self.armed[other]
        if not track.wiring:
            hung = track.source == "marionette"
            self.armed[key] = (
                self.marionettes.loft.hang(key, rig, track) if hung else LiveStage(workspace, rig)
            )
            return
        if not any(isinstance(live, LivePuppet) for live in self.armed.values()):
            self.hands.begin()
        self.armed[key] = live = LivePuppet(rig, track)
        live.see(track, self._stage.props)
        if problem := live.problem():
            workspace.tell(problem)
        elif track.mute or (
            not track.solo and any(other.solo for other in self.mixer.shown.values())
        ):
            workspace.tell(f"{track.name} is muted, so its take will not show until you unmute it.")

    def rearm(self) -> None:
        chosen = self.mixer.chosen
        for key in self.standing_by:
            if any(key in tracks for tracks in self.mixer.tracks.values()):
                self.arm(key)
        self.mixer.choose(chosen or 0)

    def rest(self) -> None:
        self.hands.rest()
        self.marionettes.rest()

    def steer(self, way: float) -> None:
        self.hands.nudge(way)
        if live := self.marionettes.live:
            self.marionettes.bars.turn(live.marionette, way)

    def trigger(self, side: str) -> None:
        """At a desk: a puppet's trigger, or a rock of a marionette's leg bar."""
        self.hands.flip_trigger(side)
        self.marionettes.bars.kick(side)

    def toggle_recording(self) -> None:
        """With no track armed, it arms the chosen one, and any that were last recorded with it."""
        workspace = self._workspace
        if self.recording:
            self.recorder.drop_out()
            self._wind_up()
            return
        self.rearm()
        if not self.armed and self.mixer.chosen:
            together = self.mixer.chosen in self._recorded
            self.standing_by = self._recorded if together else [self.mixer.chosen]
            self.rearm()
        if not self.armed:
            workspace.tell("Add a track to record on first: + Track.")
        elif workspace.can_record():
            was = self.timeline.time
            layouts = {key: live.layout for key, live in self.armed.items()}
            wirings = [workspace.document[TRACKS][key].wiring for key in self.armed]
            handless = all(
                wiring and not any(link.control for link in wiring.links) for wiring in wirings
            )
            until = self.mixer.seconds + FOLLOW_ON if handless else None
            self.recorder.start(layouts, self._stage.playing, until)
            if self.showing:
                self._stage.playing = True
            self._from_the_top = True
            if self.showing and self.timeline.time != was:
                self._cue_performers(self.timeline.time)

    def overdub(self, key: int, seconds: float) -> None:
        """Record an armed track from the top, at once."""
        if key in self.armed:
            self.recorder.start_now({key: self.armed[key].layout}, seconds)
            self._from_the_top = True

    def stop(self) -> None:
        """At once, with no blend."""
        if self.recording:
            self.recorder.stop()
            self._wind_up()

    def _wind_up(self) -> None:
        """What has just been recorded plays back."""
        if not self.recording and self._only is not None:
            self.seek(0.0)
        elif not self.recording:
            self.standing_by = [
                k for k, live in self.armed.items() if not isinstance(live, LiveStage)
            ]
            self._recorded = list(self.armed)
            self.armed.clear()
            if not self.recorder.punching:
                self.seek(self.recorder.begin)

    def toggle_playing(self) -> None:
        self.stop()
        self._stage.playing = not self._stage.playing
        if self._stage.playing and self.timeline.time >= self.mixer.seconds:
            self.seek(0.0)

    def seek(self, time: float) -> None:
        if not self.recording:
            self.timeline.jump(max(time, 0.0))
            if self.showing:
                self._cue_performers(time)

    def _cue_performers(self, time: float) -> None:
        """Those who play clips keep time with the tracks."""
        for performer in self._stage.performers.values():
            if not (performer.waits or performer.queue):
                performer.shift, performer.time = Stance(), 0.0
                clip, loops = performer.act.clip, self._workspace.value(LOOP)
                performer.run(max(time, 0.0) % (clip.duration or 1.0) if loops else time, False)

    def sync(self) -> None:
        self.mixer.sync()
        document = self._workspace.document
        for key, live in list(self.armed.items()):
            performer = document[TRACKS][key].performer if key in document[TRACKS] else None
            if performer not in self.mixer.tracks or document[RIGS][performer] is not live.rig:
                self.stop()
                self.armed.pop(key, None)
        armed = self.armed.items() if self.active else ()
        self.marionettes.see({key: live for key, live in armed if isinstance(live, LiveMarionette)})

    def advance(self, seconds: float) -> float:
        """By real time, however long the frame took. Returns how far clips should play on."""
        workspace, timeline, was = self._workspace, self.timeline, self.timeline.time
        if self._only is not None:
            return self._advance_cued(seconds * workspace.value(SPEED))
        end, span = self.mixer.seconds, timeline.span
        if self.recording:
            timeline.rate = 0.5 if workspace.value(HALF_SPEED) else 1.0
        elif self._stage.playing and (end or span):
            timeline.rate = workspace.value(SPEED)
        else:
            timeline.rate = 0.0
        clicks = timeline.clicks
        if self._from_the_top and not self.recorder.counting:
            seconds = 0.0  # a take's first row is at its very start
        timeline.run(seconds, self.recorder.begin if self.recording else -math.inf)
        self._seconds = min(seconds * (timeline.rate or 1.0), LONGEST_STEP)
        if timeline.clicks != clicks:
            for side in ("left", "right"):
                workspace.buzz(side, 0.7 if timeline.accent else 0.3)
        first, last = span or (0.0, end)
        if timeline.rate and not self.recording and timeline.time > last:
            if workspace.value(LOOP):
                self.seek(first)
                if was <= last:  # it ran past the end in this frame, so the excess carries over
                    timeline.time += min(was + seconds * timeline.rate - last, LONGEST_STEP)
            else:
                timeline.time, self._stage.playing = last, False
            return 0.0
        return max(timeline.time, 0.0) - max(was, 0.0) if timeline.rate else seconds

    def _advance_cued(self, seconds: float) -> float:
        timeline, end = self.timeline, self.mixer.end_of(self.cued)
        self._seconds = min(seconds, LONGEST_STEP)
        if self._stage.playing and not self._from_the_top:
            timeline.time += seconds
        self._from_the_top, self.wrapped = False, 0 < end < timeline.time and not self.recording
        timeline.time %= end if self.wrapped else math.inf
        return seconds

    def feel(
        self,
        pointers: Mapping[str, Pointer],
        camera: Placement,
        floor: Placement,
        notches: float,
        seconds: float,
    ) -> None:
        self.marionettes.feel(pointers, camera, floor, notches, seconds)
        if puppets := self.puppets.values():
            grips = {grip for live in puppets for grip in live.puppeteer.wiring.grips}
            carries = any(live.puppeteer.has("reach", "camera") for live in puppets)
            self.hands.update(pointers, camera, notches, seconds, grips, carries)

    def drive(self, preview: Playhead | None) -> None:
        """After whatever else drives performers, which is what a stage track records."""
        stage, recorder = self._stage, self.recorder
        self.marionettes.step(self._beneath, self._seconds)
        if not self.active:
            stage.carried, self.camera, self.wrapped = {}, None, False
            return
        live = {key: self._perform(key, preview) for key in self.armed}
        whole = self.mixer.mix(live, self._only)
        poses, stage.carried, self.camera = whole.at(self.timeline.time)
        for key, (pose, morphs) in poses.items():
            stage.driven[key] = Playhead(mix.as_act(whole.rigs[key], pose[None], morphs[None]))
        if self.recording:
            self._from_the_top = recorder.after_frame()
            if self._from_the_top and self.showing:
                self._cue_performers(self.timeline.time)
            self._wind_up()

    def _beneath(self, key: int) -> Array:
        """The mix of the other tracks of its performer."""
        heard = self.mixer.playing(self._only)
        performer = self._workspace.document[TRACKS][key].performer
        others = (heard[k] for k in self.mixer.tracks[performer] if k != key and k in heard)
        return mix.mixed(self.armed[key].rig, others, self.timeline.time)[0]

    def _perform(self, key: int, preview: Playhead | None) -> TakeLayer:
        document, stage, recorder = self._workspace.document, self._stage, self.recorder
        track, live, recording = document[TRACKS][key], self.armed[key], recorder.passes.get(key)
        performer = track.performer
        cue = LiveInput(
            track,
            self.timeline.time - (recording.offset if recording else track.offset),
            self._seconds,
            self._beneath(key),
            document[PERFORMERS][performer],
            bool(recording) and (recorder.counting or self._from_the_top),
            document[TAKES].get(recording.draft.over or 0) if recording else None,
            recorder.share,
        )
        if isinstance(live, LivePuppet):
            live.see(track, stage.props)
            sample = live.play(cue, self.hands.playing, stage.carried)
        elif isinstance(live, LiveMarionette):
            sample = live.play(cue, self.marionettes.loft.world, self.marionettes.loft.stirred)
        else:
            playing = stage.driven.get(performer, stage.performers[performer])
            number = list(stage.performers).index(performer) + 1
            lost = any(
                body.lost and body.number == number for body in self._gear.bodies.all.values()
            )
            sample = live.play(
                cue, preview if preview and performer == stage.active else playing, lost
            )
        layout = recording.draft.layout if recording else live.layout
        row = takes.row_of(layout, cue.time, sample)
        recorder.add(key, row)
        # As a take of one frame, it is mixed exactly as it will be later.
        return TakeLayer(live.rig, track, takes.Take(key, layout, row[None]))
