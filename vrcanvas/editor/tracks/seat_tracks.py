"""The tracks as one seat has them: those that it is looking at, and those in its hands."""

from vrcanvas.editor.seat import Seat
from vrcanvas.editor.toolbox import TRACKS_TAB
from vrcanvas.engine.tracks.live import LiveTrack
from vrcanvas.engine.tracks.track import Track
from vrcanvas.engine.tracks.tracks import Tracks


class SeatTracks:
    """Chooses and arms tracks for one seat."""

    def __init__(self, seat: Seat, tracks: Tracks) -> None:
        self._seat, self.tracks = seat, tracks

    @property
    def shown(self) -> dict[int, Track]:
        """The chosen performer's."""
        return self.tracks.mixer.of(self._seat.performer)

    @property
    def chosen(self) -> int | None:
        shown = self.shown
        return self._seat.track if self._seat.track in shown else next(reversed(shown), None)

    @property
    def armed(self) -> dict[int, LiveTrack]:
        return self.tracks.armed_by(self._seat.number)

    @property
    def in_hand(self) -> dict[int, LiveTrack]:
        """On another instrument's tab the hands are that one's, unless they are performing."""
        tracks = self.tracks
        if tracks.armed and (self._seat.tab == TRACKS_TAB or tracks.recording or tracks.cued):
            return {key: live for key, live in self.armed.items() if live.takes_hands}
        return {}

    @property
    def is_standing_by(self) -> bool:
        """Whether a fresh grip would arm what they have just recorded."""
        return self._seat.number in self.tracks.standing_by.values()

    def arm(self, key: int) -> None:
        """It takes the track's performer back from any cue."""
        mixer = self.tracks.mixer
        self._seat.track = key
        performer = next(performer for performer in mixer.tracks if key in mixer.of(performer))
        mixer.casting.release(performer)
        self._seat.choose(performer)  # until a guest has chosen, they go wherever the host does
        self.tracks.arm(key, self._seat.number)

    def start_recording(self) -> None:
        if self._seat.performer is not None:
            self.tracks.mixer.casting.release(self._seat.performer)
        self.tracks.start_recording(self.chosen, self._seat.number)
