"""Record: on tracks if any are in use, and otherwise straight to a clip."""

from vrcanvas.editor.clip_recorder import ClipRecorder
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.engine.workspace import Workspace


class RecordButton:
    """Starts and stops a seat's recording, of whichever kind."""

    def __init__(
        self, seat: Seat, workspace: Workspace, seat_tracks: SeatTracks, clips: ClipRecorder
    ) -> None:
        self._seat, self._workspace = seat, workspace
        self._seat_tracks, self._tracks, self.clips = seat_tracks, seat_tracks.tracks, clips

    @property
    def is_on(self) -> bool:
        return bool(self.clips.take) or self._tracks.recording

    def toggle(self) -> None:
        tracks, on_their_tab = self._tracks, self._seat.tab == SHOT_TAB
        is_overdub = tracks.recording and tracks.recorder.overdubbing
        if is_overdub or (tracks.cued and not on_their_tab):
            self._workspace.tell("The show has the tracks. Record on them with an Overdub cue.")
        elif tracks.recording:
            tracks.end_recording()
        elif (on_their_tab or self._seat_tracks.armed) and not self.clips.take:
            self._seat_tracks.start_recording()
        else:
            self.clips.toggle()

    def stop(self) -> None:
        """At once."""
        self.clips.stop()
        self._tracks.stop()
