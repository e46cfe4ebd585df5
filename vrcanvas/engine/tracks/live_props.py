"""What arming, recording and scrubbing do to the props that live hands have moved."""

from collections.abc import Collection

from vrcanvas.engine import sockets
from vrcanvas.engine.act import Act
from vrcanvas.engine.props import fists
from vrcanvas.engine.props.fists import Fist
from vrcanvas.engine.shots.plan import ShotPlan
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks.live import LiveInput, LiveTrack
from vrcanvas.engine.tracks.recorder import Recorder
from vrcanvas.engine.tracks.takes import LiveSample


class LiveProps:
    """Passes armed tracks' grasps to the stage's keeper, and its props to their takes."""

    def __init__(self, stage: Stage, recorder: Recorder) -> None:
        self._stage, self._keeper, self._recorder = stage, stage.keeper, recorder
        self._was_recording = False

    def begin_frame(self, time: float) -> None:
        """A take begins and ends with the props where the shot has them, so it plays back alike.

        A cue's overdub is part of a show, and so leaves them as they are.
        """
        keeper, recorder = self._keeper, self._recorder
        is_recording = bool(recorder.passes) and not recorder.overdubbing
        keeper.time = time
        keeper.is_waiting = is_recording and (recorder.counting or recorder.at_the_top)
        if keeper.is_waiting or (self._was_recording and not is_recording):
            keeper.put_back()
        elif recorder.at_the_top:
            keeper.start_again()
        self._was_recording = is_recording

    def seek(self, plan: ShotPlan, armed: Collection[int]) -> None:
        """The shot has back the props that it moves, unless one is in a live hand."""
        keeper = self._keeper
        if keeper.kept and not self._stage.in_show:
            in_hand = {key for key in keeper.held if keeper.kept[key].track in armed}
            keeper.put_back(keeper.kept.keys() & plan.moved_props() - in_hand)

    def handled(
        self, track: int, live: LiveTrack, given: LiveInput, sample: LiveSample
    ) -> LiveSample:
        """The sample, with the props that its track has moved."""
        keeper, performer = self._keeper, given.track.owner
        grasps, live.grasps, offset = live.grasps, [], keeper.time - given.time
        if not keeper.small:
            return sample
        if given.waiting and given.over:
            keeper.resume(track, performer, given.over.props(given.time), offset)
        for grasp in grasps:
            shown = self._stage.skeleton_of(performer)
            if shown and shown.names == live.rig.act.clip.skeleton.names:
                hand = self._stage.joint_of(performer, grasp.joint)
                fist = self._fist(performer, live.rig.act, grasp.joint)
                keeper.grasp(track, performer, grasp, hand, fist)
        return sample._replace(props=keeper.noted_by(track, offset))

    def _fist(self, performer: int, act: Act, joint: int) -> Fist | None:
        """Where it was last shown. None if that joint is not of a hand."""
        part = sockets.part_of(act.clip.skeleton, joint)
        if part not in (sockets.LEFT_HAND, sockets.RIGHT_HAND):
            return None
        socket, scale = fists.socket_of(act, part), self._stage.outfitter.scale_in(performer, act)
        holder = self._stage.joint_of(performer, socket.joint)._replace(scale=scale)
        return Fist(holder.carrying(socket.place), part)
