"""What buttons and keys do while the Tracks tab shows."""

from collections.abc import Callable, Mapping
from functools import partial

from vrcanvas.controls import parameters
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.parameter_page import ParameterPage
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.tracks.ruler import Ruler
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.editor.tracks.track_tools import NewTrack, TrackTools
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.track import STAGE, Track

ZOOM = 1.5  # for each press
_STAGE_HINT = "Record whatever else moves the performer: the canvas, a clip, a VMC body"


def track_tools(toolbox: Toolbox) -> list[TrackTools]:
    return [tools for tools in toolbox.all.values() if isinstance(tools, TrackTools)]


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
        "rest": Action("Rest", hint, rest, ("h",), lambda: seat_tracks.in_hand),
        "steer-left": Action("", "", each(lambda tools: tools.steer(1)), (",",)),
        "steer-right": Action("", "", each(lambda tools: tools.steer(-1)), (".",)),
        "left-trigger": Action("", "", each(lambda tools: tools.trigger("left")), ("q",)),
        "right-trigger": Action("", "", each(lambda tools: tools.trigger("right")), ("e",)),
    }


class TrackActions:
    """Makes the Tracks tab's actions for one seat."""

    def __init__(self, context: ToolContext, ruler: Ruler) -> None:
        self._seat, self._seat_tracks, self._ruler = context.seat, context.seat_tracks, ruler
        self._toolbox, self._palette = context.toolbox, context.palette
        self._filing, engine = context.filing, context.engine
        self._scene, self._tracks, self._playback = engine.scene, engine.tracks, engine.playback
        self._workspace = engine.workspace

    def over(self, common: Mapping[str, Action]) -> dict[str, Action]:
        added = {
            name: action
            for tools in track_tools(self._toolbox)
            for name, action in tools.track_actions().items()
        }
        playing = playing_actions(self._toolbox, self._seat_tracks)
        return (
            self._in_place_of(common)
            | self._for_the_timeline()
            | self._for_recording()
            | added
            | playing
        )

    def _in_place_of(self, common: Mapping[str, Action]) -> dict[str, Action]:
        def zoom(name: str, factor: float) -> Action:
            return common[name]._replace(
                do=partial(self._ruler.magnify, factor), enabled=lambda: True
            )

        return {
            "play": common["play"]._replace(do=self._play),
            "record": common["record"]._replace(
                hint="Record the armed track while the others play"
            ),
            "zoom-in": zoom("zoom-in", ZOOM),
            "zoom-out": zoom("zoom-out", 1 / ZOOM),
            "fit": zoom("fit", 0.0),
            "keep": common["keep"]._replace(
                label="Flatten",
                hint="Put this performer's mix on the palette as a clip, from In to Out if marked",
                do=self._flatten,
                enabled=lambda: self._tracks.mixer.heard_of(self._seat.performer),
            ),
            "delete": common["delete"]._replace(
                hint="Delete the chosen track and its takes",
                do=self._delete,
                enabled=lambda: self._seat_tracks.chosen and self._is_idle(),
            ),
        }

    def _for_the_timeline(self) -> dict[str, Action]:
        seat, stage = self._seat, self._scene.stage
        return {
            "add-track": Action(
                "+ Track",
                "Add a layer to the chosen performer",
                partial(self._list_tracks, track_tools(self._toolbox), []),
                ("a",),
                lambda: seat.playhead and self._is_idle(),
            ),
            "rewind": Action(
                "|←", "Go to In, or to the start", self._playback.rewind, ("home",), self._is_idle
            ),
            "sound": Action(
                "Sound…", "Choose music or dialogue to play along to", self._filing.open_sound
            ),
            "options": Action(
                "Options…", "Tempo, count-in, gain, viscosity, springs and leaps", self._options
            ),
            "next-performer": Action(
                lambda: f"Cast {stage.number(seat.performer)} / {len(stage.performers)}",
                "Show the next performer's tracks",
                seat.choose_next,
                ("p",),
                lambda: len(stage.performers) > 1,
            ),
        }

    def _for_recording(self) -> dict[str, Action]:
        workspace, transport = self._workspace, self._scene.transport

        def mark(which: int | None, label: str, hint: str, *keys: str) -> Action:
            return Action(
                label,
                hint,
                lambda: transport.mark(which, self._tracks.mixer.seconds),
                keys,
                lambda: self._is_idle() and (which is not None or transport.span),
            )

        punching = "Record into the chosen take, between In and Out or from now"
        clicking = "Sound the metronome; its tempo is in Options"
        slowing = "Record with everything at half speed"
        return {
            "mark-in": mark(0, "In", "Begin the loop or the punch at the playhead", "i"),
            "mark-out": mark(1, "Out", "End the loop or the punch at the playhead", "o"),
            "unmark": mark(None, "×", "Clear In and Out"),
            "punch": switch(workspace, parameters.PUNCH, "Punch", punching),
            "metronome": switch(workspace, parameters.METRONOME, "Click", clicking),
            "half-speed": switch(workspace, parameters.HALF_SPEED, "Half speed", slowing),
        }

    def _is_idle(self) -> bool:
        return not self._tracks.recording

    def _play(self) -> None:
        self._tracks.stop()
        self._playback.toggle(self._seat.performer)

    def _options(self) -> None:
        hint = "Springs add follow-through at the joints. Leaps let a push-off leave the ground."
        theirs = (parameter for tools in track_tools(self._toolbox) for parameter in tools.options)
        self._toolbox.show(ParameterPage("Recording", hint, (*parameters.RECORDING, *theirs)))

    def _delete(self) -> None:
        if (key := self._seat_tracks.chosen) is not None:
            operations.delete_track(self._workspace.project, self._tracks.mixer, key)

    def _flatten(self) -> None:
        heard = list(self._tracks.mixer.heard_of(self._seat.performer).values())
        operations.flatten(self._scene, heard, lambda act: self._palette.add(act, "flatten a mix"))

    def _list_tracks(self, unasked: list[TrackTools], found: list[NewTrack]) -> None:
        """Each instrument is asked in turn, since one may need a job to answer."""
        if unasked:
            unasked[0].list_tracks(lambda more: self._list_tracks(unasked[1:], found + more))
            return
        found = [
            *found,
            NewTrack("clip", "A clip from the palette…", "", self._choose_clip),
            NewTrack(STAGE, "Whatever is on stage", _STAGE_HINT, self._add_stage_track),
        ]
        if motion := self._scene.casting.motion(self._seat.performer):
            hint = f"Keep {motion.name} playing, under the other tracks"
            keep = partial(self._add_clip_track, motion)
            found.append(NewTrack("motion", "The motion chosen for them", hint, keep))
        adders = {new.name: new.add for new in found}
        labels = {new.name: new.label for new in found}
        hints = {new.name: new.hint for new in found}
        title = "What will the new track play?"
        self._toolbox.show(Picker(title, labels, "", lambda name: adders[name](), hints))

    def _add_stage_track(self) -> None:
        if (performer := self._seat.performer) is not None:
            track = Track(performer, "Stage", STAGE, 0)
            operations.add_track(self._scene, track, then=self._seat_tracks.arm)

    def _add_clip_track(self, act: Act) -> None:
        if (performer := self._seat.performer) is not None:
            choose = partial(setattr, self._seat, "track")
            operations.add_clip_track(self._scene, performer, act, choose)

    def _choose_clip(self) -> None:
        clips = self._workspace.document[CLIPS]
        keys = {act.name: key for key, act in sorted(clips.items())}

        def add(name: str) -> None:
            if keys[name] in clips:
                self._add_clip_track(clips[keys[name]])

        self._toolbox.show(Picker("Which clip?", {name: name for name in keys}, "", add))
