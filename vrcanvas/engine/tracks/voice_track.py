"""An armed voice track."""

from vrcanvas.engine.live_voice import LiveVoice
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.live import LiveInput, LiveTrack
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout, LiveSample


class LiveVoiceTrack(LiveTrack):
    """It plays no joint, so its takes are only a voice, and a phone's face if there is one."""

    takes_hands = False

    def __init__(self, voice: LiveVoice, rig: Rig) -> None:
        super().__init__(rig)
        self._voice, self._sample = voice, LiveSample(*mix.at_ease(rig))

    @property
    def layout(self) -> Layout:
        return Layout()

    def excludes(self, other: object) -> bool:
        """There is one microphone."""
        return isinstance(other, LiveVoiceTrack)

    def problem(self) -> str | None:
        return None if self._voice.is_on else "Press the microphone, beside Record, to turn it on."

    def play(self, given: LiveInput, beneath: Beneath) -> LiveSample:
        self._voice.performer = given.track.owner
        return self._sample
