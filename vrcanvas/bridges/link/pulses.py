"""The datagrams that a peer and the host send each other in every frame."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from vrcanvas.bridges.link import frames
from vrcanvas.controls import player_input
from vrcanvas.document.tables import require
from vrcanvas.engine.player_card import PlayerCard
from vrcanvas.kernels import Array

REPEATED = 4  # samples in each pulse, so that three in a row may be lost
LARGEST_PULSE = 2048  # bytes
_Seconds = Annotated[float, Meta(ge=-1e9, le=1e9)]


class PlayedMoments(Struct, array_like=True):
    """A player's last few moments."""

    times: Annotated[list[_Seconds], Meta(min_length=1, max_length=REPEATED)]  # by their clock
    rows: Array
    talk: Array


class Pulse(Struct, array_like=True):
    """From a peer."""

    echo: _Seconds  # the time in the last bulletin that it had
    held: _Seconds  # and how long ago that came
    loss: Annotated[float, Meta(ge=0, le=1)]  # the share of bulletins that it has missed lately
    trouble: Annotated[str, Meta(max_length=200)]  # that the operator should know of
    playing: PlayedMoments | None = None


class Bulletin(Struct, array_like=True):
    """From the host."""

    time: _Seconds  # by its own clock
    frame: msgspec.Raw  # as `frames.packed` makes it, once for all who see the same
    card: PlayerCard | None = None


_PULSES = frames.decoder_of(Pulse)
BULLETINS = frames.decoder_of(Bulletin)


def pulse_in(data: bytes) -> Pulse:
    """Raises ValueError unless the engine can use every number of it."""
    pulse: Pulse = _PULSES.decode(data)
    if playing := pulse.playing:
        require(playing.rows.shape[:-2] == (len(playing.times),), "its samples are miscounted")
        require(player_input.are_usable(playing.rows), "a hand is out of range")
        require(player_input.is_usable_talk(playing.talk), "a face is out of range")
    return pulse


class LossMeter:
    """The share of the last few hundred messages that never came, or came after a later one."""

    def __init__(self) -> None:
        self.share, self._last = 0.0, 0

    def note(self, count: int) -> None:
        """With the count of each that does come."""
        missed, self._last = min(count - self._last - 1, 1000) if self._last else 0, count
        kept = 0.995**missed
        self.share = 0.995 * (1 - kept + kept * self.share)
