"""The tracks as one seat has them: those that it is looking at, and those in its hands."""

from vrcanvas.editor.seat import Seat
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.engine.shots.lanes import STAGE, ShotLane
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.live import ArmedLane, LiveTrack
from vrcanvas.engine.tracks.tracks import Tracks


class SeatTracks:
    """Chooses and arms tracks for one seat."""

    def __init__(self, seat: Seat, tracks: Tracks) -> None:
        self._seat, self.tracks = seat, tracks

    @property
    def shown(self) -> dict[int, ShotLane]:
        """The chosen performer's."""
        return self.tracks.mixer.of(self._seat.performer)

    @property
    def chosen(self) -> int | None:
        shown = self.shown
        return self._seat.track if self._seat.track in shown else next(reversed(shown), None)

    @property
    def armed(self) -> dict[int, ArmedLane]:
        return self.tracks.armed_by(self._seat.number)

    @property
    def in_hand(self) -> dict[int, LiveTrack]:
        """On another instrument's tab the hands are that one's, unless they are performing."""
        tracks = self.tracks
        if tracks.armed and (self._seat.tab == SHOT_TAB or tracks.recording or tracks.cued):
            armed = self.armed.items()
            return {
                key: live for key, live in armed if isinstance(live, LiveTrack) and live.takes_hands
            }
        return {}

    @property
    def is_standing_by(self) -> bool:
        """Whether a fresh grip would arm what they have just recorded."""
        return self._seat.number in self.tracks.standing_by.values()

    def arm(self, key: int) -> None:
        """It takes the track's performer back from any cue."""
        mixer = self.tracks.mixer
        if (lane := mixer.project.document[LANES][key]).is_a_performers:
            self._seat.track = key
            mixer.casting.release(lane.owner)
            self._seat.choose(
                lane.owner
            )  # until a guest has chosen, they go wherever the host does
        self.tracks.arm(key, self._seat.number)

    def start_recording(self, from_now: bool = False) -> None:
        if self._seat.performer is not None:
            self.tracks.mixer.casting.release(self._seat.performer)
        self.tracks.start_recording(self.chosen, self._seat.number, from_now)

    def record_here(self) -> None:
        """From the playhead. With nothing armed, it takes whatever is moving the performer."""
        mixer, performer = self.tracks.mixer, self._seat.performer

        def begin(key: int | None) -> None:
            if key is not None:
                self.arm(key)
            self.start_recording(from_now=True)

        chosen = self.shown.get(self.chosen or 0)
        is_own = chosen and self._seat.tab == SHOT_TAB and self.tracks.can_arm(chosen)
        if self.armed or is_own or performer is None:
            begin(None)
        elif (key := lanes.find_lane(mixer, performer, STAGE)) is not None:
            begin(key)
        else:
            operations.add_track(mixer, ShotLane(performer, "Stage", STAGE, 0), then=begin)
