"""What a microphone sends to the studio, and the parameters of the live voice."""

from typing import NamedTuple

from vrcanvas.controls.parameters import Parameter, Scope

VOICE_RATE, BLOCK_SAMPLES = 48000, 480
BLOCK_SECONDS = BLOCK_SAMPLES / VOICE_RATE

MUTE = Parameter("/voice/mute", "Mute the microphone", Scope.PROJECT)
SPEAKER = Parameter(
    "/voice/performer", "The voice's performer", Scope.PROJECT, (0, 16, 1)
)  # by number; 0 for whoever is chosen
DELAY = Parameter("/voice/delay", "Extra delay", Scope.PERSON, (-100, 500, 1), "ms")


class VoiceBlock(NamedTuple):
    """A hundredth of a second from the microphone, and what was made of it."""

    time: float  # at which it began to reach the microphone, by the studio's clock
    mouth: tuple[float, ...]  # the weight of each viseme
    level: float  # decibels of full scale
    noise: float  # the room's level
    samples: bytes = b""  # mono int16; they are sent only while a take is recorded


class MicrophoneState(NamedTuple):
    """Which microphone is open, or why none is."""

    device: str = ""
    problem: str = ""
    devices: tuple[str, ...] = ()  # that there are to choose from
    output_delay: float = 0.0  # seconds, as the sound card reports it


class MicrophoneSwitch(NamedTuple):
    """Turns the microphone on or off, as the flag --microphone does."""

    is_on: bool


VoiceSignal = VoiceBlock | MicrophoneState | MicrophoneSwitch
