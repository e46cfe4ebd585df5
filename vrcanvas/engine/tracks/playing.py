"""One frame of an armed track: what is performed, as a row for its take and a lane for the mix."""

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.records import PERFORMERS, TAKES
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots.lanes import TAKE, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.motions import StripMotion
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.live import ArmedLane, LiveInput, LiveThing, LiveTrack
from vrcanvas.engine.tracks.live_props import LiveProps
from vrcanvas.engine.tracks.recorder import Recorder
from vrcanvas.engine.tracks.takes import Layout, LiveSample, Take
from vrcanvas.kernels import Array
from vrcanvas.motion import slots


def layout_of(live: ArmedLane) -> Layout:
    """With whatever a distant player's voice and face move."""
    return live.talk.widened(live.rig, live.layout) if isinstance(live, LiveTrack) else live.layout


class TrackPlaying:
    """Asks armed tracks what they play, and gives that to the recorder."""

    def __init__(self, scene: Scene, mixer: Mixer, recorder: Recorder, props: LiveProps) -> None:
        self._workspace, self._transport = scene.workspace, scene.transport
        self._mixer, self._recorder, self._props = mixer, recorder, props

    def given_to(
        self, key: int, live: LiveTrack, others: Array, seconds: float, shot_start: float
    ) -> LiveInput:
        """`others` is the mix of its performer's other lanes, as slots."""
        document, recorder, now = self._workspace.document, self._recorder, self._transport.time
        track = document[LANES][key]
        mark = document[PERFORMERS][track.owner]
        if not (recording := recorder.passes.get(key)):
            return LiveInput(track, now, seconds, others, mark, waiting=False)
        base = self._mixer.base_of(track.owner)
        is_midway = base and base.lane.order < track.order and recorder.begin > shot_start
        return LiveInput(
            track,
            now - (recording.offset + live.delay * self._transport.rate),
            seconds,
            others,
            mark,
            waiting=recorder.counting or recorder.at_the_top,
            over=document[TAKES].get(recording.draft.over or 0),
            share=recorder.share,
            stance=base.stance(recorder.begin) if base and is_midway else None,
            is_recorded=True,
        )

    def perform(self, key: int, live: LiveTrack, given: LiveInput, beneath: Beneath) -> MotionLane:
        recorder, mixer, track = self._recorder, self._mixer, given.track
        sample = self._props.handled(key, live, given, live.play(given, beneath))
        live.talk.lay(live.rig, sample)
        recording = recorder.passes.get(key)
        layout = recording.draft.layout if recording else layout_of(live)
        row = takes.row_of(layout, given.time, sample)
        if not live.delay or recorder.is_in_order(key, given.time):
            recorder.add(key, row)
        # As a take of one frame, it is mixed exactly as it will be later.
        now = self._transport.time
        strip = Strip(key, TAKE, now, 0.0, slip=given.time, holds=True, carries_on=False)
        timed = TimedStrip(0, strip, StripMotion(live.rig, Take(key, layout, row[None])))
        return MotionLane(live.rig, track, [timed], mixer.curves(key), mixer.base_of(track.owner))

    def move(self, key: int, live: LiveThing) -> Placement:
        """An armed camera or prop."""
        place, now = live.place, self._transport.time
        if recording := self._recorder.passes.get(key):
            if over := self._workspace.document[TAKES].get(recording.draft.over or 0):
                was, share = over.camera(now - recording.offset), self._recorder.share
                place = space.towards(was, place, share, share)._replace(scale=place.scale)
            sample = LiveSample(np.zeros((0, slots.WIDTH)), np.zeros(0), camera=place)
            self._recorder.add(key, takes.row_of(live.layout, now - recording.offset, sample))
        return place
