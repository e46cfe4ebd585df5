"""The actions that add tracks, play them and record them."""

from collections.abc import Callable, Mapping
from functools import partial

from vrcanvas.controls import parameters
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.tracks.kinds import track_tools
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.editor.tracks.track_tools import NewTrack, TrackTools
from vrcanvas.engine.shots.lanes import STAGE, VOICE, ShotLane
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.lines import VOICE_TRACK

PICKER_WIDTH = 45  # lines' heights, which hold a mapping's whole description
_STAGE_HINT = "Record whatever else moves the performer: the canvas, a clip, a VMC body"
_VOICE_HINT = "Record only the microphone, which moves the mouth. It needs no hands"


def playing_actions(toolbox: Toolbox, seat_tracks: SeatTracks) -> dict[str, Action]:
    """Those that play an armed track, which a show allows too."""

    def each(do: Callable[[TrackTools], None]) -> Callable[[], object]:
        def for_all() -> None:
            for tools in track_tools(toolbox):
                do(tools)

        return for_all

    rest, hint = each(lambda tools: tools.rest()), "Ease the puppet back to standing, or hanging"
    keys = {
        name: action
        for tools in track_tools(toolbox)
        for name, action in tools.track_actions().items()
        if not action.label
    }
    return keys | {
        "rest": Action("Rest", hint, rest, ("h",), lambda: seat_tracks.in_hand, icon="person"),
        "steer-left": Action("", "", each(lambda tools: tools.steer(1)), (",",)),
        "steer-right": Action("", "", each(lambda tools: tools.steer(-1)), (".",)),
        "left-trigger": Action("", "", each(lambda tools: tools.trigger("left")), ("q",)),
        "right-trigger": Action("", "", each(lambda tools: tools.trigger("right")), ("e",)),
    }


class TrackActions:
    """Makes the Shot tab's actions for tracks and takes, for one seat."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._seat_tracks, engine = context.seat, context.seat_tracks, context.engine
        self._toolbox = context.toolbox
        self._palette = context.palette
        self._workspace = engine.workspace
        self._scene, self._tracks, self._playback = engine.scene, engine.tracks, engine.playback

    def over(self, common: Mapping[str, Action]) -> dict[str, Action]:
        added = {
            name: action
            for tools in track_tools(self._toolbox)
            for name, action in tools.track_actions().items()
        }
        playing = playing_actions(self._toolbox, self._seat_tracks)
        return self._in_place_of(common) | self._for_recording() | added | playing

    def _in_place_of(self, common: Mapping[str, Action]) -> dict[str, Action]:
        return {
            "play": common["play"]._replace(do=self._play),
            "record": common["record"]._replace(hint="Record the armed track while the rest plays"),
            "keep": common["keep"]._replace(
                label="Flatten",
                hint="Make a library clip of this performer's lanes, from In to Out if marked",
                icon="layer-group",
                do=self._flatten,
                enabled=lambda: (
                    self._seat.performer in self._tracks.director.plan.performances
                    and self._tracks.mixer.heard_of(self._seat.performer)
                ),
            ),
            "next-performer": common["next-performer"]._replace(keys=("p",)),
            "add-track": Action(
                "A track to play live…",
                "A puppet, a marionette, or whatever else moves the performer",
                partial(self._list_tracks, track_tools(self._toolbox), []),
                ("a",),
                lambda: self._seat.playhead and self._is_idle(),
                icon="hands",
            ),
        }

    def _for_recording(self) -> dict[str, Action]:
        workspace, transport = self._workspace, self._scene.transport

        def mark(which: int | None, label: str, hint: str, icon: str, *keys: str) -> Action:
            return Action(
                label,
                hint,
                lambda: transport.mark(which, self._tracks.whole_length),
                keys,
                lambda: self._is_idle() and (which is not None or transport.span),
                icon=icon,
            )

        punching = "Record into the chosen take, between In and Out or from now"
        clicking = "Sound the metronome; its tempo is in the Inspector, under Recording"
        slowing = "Record with everything at half speed"
        return {
            "mark-in": mark(
                0, "In", "Begin the loop or the punch at the playhead", "right-from-bracket", "i"
            ),
            "mark-out": mark(
                1, "Out", "End the loop or the punch at the playhead", "right-to-bracket", "o"
            ),
            "unmark": mark(None, "Clear In and Out", "Clear In and Out", "xmark"),
            "punch": switch(workspace, parameters.PUNCH, "Punch", punching, icon="scissors"),
            "metronome": switch(workspace, parameters.METRONOME, "Click", clicking, icon="drum"),
            "half-speed": switch(
                workspace, parameters.HALF_SPEED, "Half speed", slowing, icon="gauge"
            ),
        }

    def _is_idle(self) -> bool:
        return not self._tracks.recording

    def _play(self) -> None:
        self._tracks.stop()
        self._playback.toggle(self._seat.performer)

    def _flatten(self) -> None:
        tracks, performer = self._tracks, self._seat.performer or 0
        keep = partial(self._palette.add, label="flatten a mix")
        operations.flatten(self._scene, tracks.mixer, tracks.director, performer, keep)

    def _list_tracks(self, unasked: list[TrackTools], found: list[NewTrack]) -> None:
        """Each instrument is asked in turn, since one may need a job to answer."""
        if unasked:
            unasked[0].list_tracks(lambda more: self._list_tracks(unasked[1:], found + more))
            return
        stage = ShotLane(0, "Stage", STAGE, 0)
        found = [
            *found,
            NewTrack(STAGE, "Whatever is on stage", _STAGE_HINT, partial(self._add, stage)),
            NewTrack(VOICE, "A voice", _VOICE_HINT, partial(self._add, VOICE_TRACK)),
        ]
        adders = {new.name: new.add for new in found}
        labels = {new.name: new.label for new in found}
        hints = {new.name: new.hint for new in found}
        title = "What will the new track play?"
        picker = Picker(title, labels, "", lambda name: adders[name](), hints)
        picker.icon, picker.size = "plus", (PICKER_WIDTH, picker.size[1])
        self._toolbox.show(picker)

    def _add(self, track: ShotLane) -> None:
        if (performer := self._seat.performer) is not None:
            track = track._replace(owner=performer)
            operations.add_track(self._tracks.mixer, track, then=self._seat_tracks.arm)
