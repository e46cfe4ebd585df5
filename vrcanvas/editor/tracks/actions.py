"""What buttons and keys do while the Tracks tab shows."""

from collections.abc import Callable, Mapping
from functools import partial

from vrcanvas.controls import parameters
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.tracks.ruler import Ruler
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.editor.tracks.track_tools import NewTrack, TrackKind, TrackTools
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.track import STAGE, Track

ZOOM = 1.5  # for each press
PICKER_WIDTH = 45  # lines' heights, which hold a mapping's whole description
_CLIP_HINT = "It plays under the other tracks, which replace parts of it"
_STAGE_HINT = "Record whatever else moves the performer: the canvas, a clip, a VMC body"


def track_tools(toolbox: Toolbox) -> list[TrackTools]:
    return [tools for tools in toolbox.all.values() if isinstance(tools, TrackTools)]


def tools_of(toolbox: Toolbox, track: Track) -> TrackTools | None:
    """Those that play it. A clip track and a stage track have none."""
    return next((each for each in track_tools(toolbox) if each.source_name == track.source), None)


def kind_of(toolbox: Toolbox, track: Track) -> TrackKind:
    if tools := tools_of(toolbox, track):
        return tools.kind
    return TrackKind("Stage", "video") if track.source == STAGE else TrackKind("Clip", "film")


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
            | self._for_the_chosen_track()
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
                hint="Put this performer's mix in the library as a clip, from In to Out if marked",
                icon="layer-group",
                do=self._flatten,
                enabled=lambda: self._tracks.mixer.heard_of(self._seat.performer),
            ),
            "delete": common["delete"]._replace(
                label="Delete track",
                hint="Delete the chosen track and its takes",
                do=self._delete,
                enabled=lambda: self._seat_tracks.chosen and self._is_idle(),
                kind="danger",
            ),
            "next-performer": common["next-performer"]._replace(
                hint="Show the next performer's tracks", keys=("p",)
            ),
        }

    def _for_the_timeline(self) -> dict[str, Action]:
        return {
            "add-track": Action(
                "Add track…",
                "Add a layer to the chosen performer",
                partial(self._list_tracks, track_tools(self._toolbox), []),
                ("a",),
                lambda: self._seat.playhead and self._is_idle(),
                icon="plus",
            ),
            "keep-motion": Action(
                "Add their motion as a track",
                "Keep the motion that was chosen for them playing, under the other tracks",
                self._add_their_motion,
                enabled=lambda: self._their_motion() and self._is_idle(),
                icon="film",
            ),
            "sound": Action(
                "Sound…",
                "Choose music or dialogue to play along to",
                self._filing.open_sound,
                icon="music",
            ),
        }

    def _for_the_chosen_track(self) -> dict[str, Action]:
        seat_tracks, project = self._seat_tracks, self._workspace.project

        def move(label: str, hint: str, places: int, icon: str) -> Action:
            def is_possible() -> bool:
                keys, key = list(seat_tracks.shown), seat_tracks.chosen
                return key is not None and 0 <= keys.index(key) + places < len(keys)

            def do() -> None:
                operations.move_track(project, self._tracks.mixer, seat_tracks.chosen or 0, places)

            return Action(label, hint, do, enabled=is_possible, icon=icon)

        def has_recorded_take() -> bool:
            track = seat_tracks.shown.get(seat_tracks.chosen or 0)
            return bool(track and track.take and self._tracks.can_arm(track) and self._is_idle())

        raising = "Move the track up the list, so that the one above it has the say"
        lowering = "Move the track down the list, so that it has the say over the next"
        return {
            "raise": move("Move track up", raising, -1, "arrow-up"),
            "lower": move("Move track down", lowering, 1, "arrow-down"),
            "delete-take": Action(
                "Delete take",
                "Delete the take that this track plays, and keep its others",
                self._delete_take,
                enabled=has_recorded_take,
                icon="trash",
                kind="danger",
            ),
        }

    def _for_recording(self) -> dict[str, Action]:
        workspace, transport = self._workspace, self._scene.transport

        def mark(which: int | None, label: str, hint: str, icon: str, *keys: str) -> Action:
            return Action(
                label,
                hint,
                lambda: transport.mark(which, self._tracks.mixer.seconds),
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

    def _delete(self) -> None:
        if (key := self._seat_tracks.chosen) is None:
            return
        mixer, track = self._tracks.mixer, self._seat_tracks.shown[key]
        count = len(mixer.takes.get(key, ())) if self._tracks.can_arm(track) else 0
        takes = {0: "", 1: " and its take"}.get(count, f" and its {count} takes")
        operations.delete_track(self._workspace.project, mixer, key)
        self._workspace.tell(f"Deleted track {track.name}{takes}. Undo brings it back.")

    def _delete_take(self) -> None:
        if (key := self._seat_tracks.chosen) is None:
            return
        mixer, track = self._tracks.mixer, self._seat_tracks.shown[key]
        number = mixer.takes[key].index(track.take or 0) + 1
        operations.delete_take(self._workspace.project, mixer, key)
        self._workspace.tell(f"Deleted take {number} of {track.name}. Undo brings it back.")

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
            NewTrack("clip", "A clip from the library…", _CLIP_HINT, self._choose_clip),
            NewTrack(STAGE, "Whatever is on stage", _STAGE_HINT, self._add_stage_track),
        ]
        if motion := self._their_motion():
            hint = f"Keep {motion.name} playing, under the other tracks"
            keep = partial(self._add_clip_track, motion)
            found.append(NewTrack("motion", "The motion chosen for them", hint, keep))
        adders = {new.name: new.add for new in found}
        labels = {new.name: new.label for new in found}
        hints = {new.name: new.hint for new in found}
        title = "What will the new track play?"
        picker = Picker(title, labels, "", lambda name: adders[name](), hints)
        picker.icon, picker.size = "plus", (PICKER_WIDTH, picker.size[1])
        self._toolbox.show(picker)

    def _their_motion(self) -> Act | None:
        return self._scene.casting.motion(self._seat.performer)

    def _add_their_motion(self) -> None:
        if motion := self._their_motion():
            self._add_clip_track(motion)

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
