"""All that fades in a show: parameters, the backdrop, sounds, and the master."""

import contextlib
from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Value
from vrcanvas.engine import look
from vrcanvas.engine.look import BACKDROPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.show.cue import PlaySound
from vrcanvas.show.fade import Fade
from vrcanvas.show.records import AUDIO

FULL = Fade(1.0, 1.0)


class PlayingSound(NamedTuple):
    """One of the cues' sounds, while it plays."""

    serial: int  # new each time that it starts
    loops: bool
    until: float
    gain: Fade


class Levels:
    """Sets and fades what cues ask for. A value that is set by hand is left alone."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.master = FULL
        self.voices: dict[int, PlayingSound] = {}  # by sound
        self.fades: dict[str, Fade] = {}
        self._held: dict[str, Value] = {}  # where fades that were stopped had been going
        self._written: dict[str, Value] = {}  # what cues last gave each parameter
        self._leaving, self._change = BACKDROPS["curtain"], FULL
        self._serial = 0

    def _backdrop(self) -> look.Backdrop:
        wanted = BACKDROPS[self._workspace.value(parameters.BACKDROP)]
        if (share := self._change.at(self._workspace.time)) == 1:
            return wanted
        return tuple(a + share * (b - a) for a, b in zip(self._leaving, wanted, strict=True))

    @property
    def fading_backdrop(self) -> look.Backdrop | None:
        """None unless it is between two."""
        return None if self._change.at(self._workspace.time) == 1 else self._backdrop()

    def set(self, values: Mapping[str, Value], seconds: float) -> None:
        """Numbers fade, and so does the backdrop. Fades that were stopped go on."""
        workspace, time = self._workspace, self._workspace.time
        values, self._held = {**self.held, **values}, {}
        if self._change.end < 1:
            self._change = self._change.towards(1.0, time, seconds)
        for address, value in values.items():
            parameter = self._workspace.parameters.at(address)
            self.fades.pop(address, None)
            if parameter is parameters.BACKDROP and value != workspace.value(parameter):
                self._leaving, self._change = self._backdrop(), Fade(0.0, 1.0, time, seconds)
            if parameter.range and seconds and value != workspace.value(parameter):
                start, end = workspace.value(parameter), float(value)
                if parameter is parameters.HUE:  # the short way round
                    start += 360 * round((end - start) / 360)
                self.fades[address] = Fade(start, end, time, seconds)
                self._put(address, start)
            else:
                self._put(address, value)

    def _put(self, address: str, value: Value) -> None:
        parameter = self._workspace.parameters.at(address)
        value = float(value) % 360 if parameter is parameters.HUE and value != 360 else value
        counts = parameter.range and parameter.range[2] == 1
        self._written[address] = round(float(value)) if counts else value
        self._workspace.override(parameter, self._written[address])

    def _is_ours(self, address: str) -> bool:
        """Whether nobody has set it by hand since a cue did."""
        return self._workspace.overrides.get(address) == self._written.get(address)

    @property
    def held(self) -> dict[str, Value]:
        return {address: end for address, end in self._held.items() if self._is_ours(address)}

    @property
    def off_book(self) -> dict[str, Value]:
        """The values that the cues do not account for: set by hand, or stopped on their way."""
        return {
            address: value
            for address, value in self._workspace.overrides.items()
            if address in self._held or not self._is_ours(address)
        }

    @property
    def held_backdrop(self) -> list[float]:
        return list(self._backdrop()) if self._change.end < 1 else []

    def _usable(self, values: Mapping[str, Value]) -> dict[str, Value]:
        """Of values that were saved, those that this studio's parameters can take."""
        usable = {}
        for address, value in values.items():
            with contextlib.suppress(KeyError, UserError):
                usable[address] = self._workspace.parameters.at(address).parse(str(value))
        return usable

    def restore(
        self, off_book: Mapping[str, Value], held: Mapping[str, Value], backdrop: list[float]
    ) -> None:
        off_book, self._held = self._usable(off_book), self._usable(held)
        if backdrop:
            self._leaving, self._change = tuple(backdrop), Fade(0.0, 0.0)
        for address, value in off_book.items():
            if address in held:
                self._put(address, value)
            else:
                self._workspace.override(self._workspace.parameters.at(address), value)

    def release(self) -> None:
        """Every parameter has its saved value again."""
        for address in self._written:
            self._workspace.override(self._workspace.parameters.at(address), None)
        self._written, self.fades, self._held, self._change = {}, {}, {}, FULL

    def sound(self, action: PlaySound, seconds: float) -> None:
        time, voice = self._workspace.time, self.voices.get(action.sound)
        if action.how == "stop":
            if voice:
                gain = voice.gain.towards(0.0, time, seconds)
                self.voices[action.sound] = voice._replace(until=time + seconds, gain=gain)
        elif not (voice and voice.loops and action.how == "loop" and voice.gain.end):
            loops, self._serial = action.how == "loop", self._serial + 1
            length = (
                float("inf") if loops else self._workspace.document[AUDIO][action.sound].seconds
            )
            gain = Fade(0.0, 1.0, time, seconds if loops else 0.0)
            self.voices[action.sound] = PlayingSound(self._serial, loops, time + length, gain)

    def owe(self, values: Mapping[str, Value]) -> None:
        """They stay as they are until the next `set`, which takes them to these values."""
        for address, value in values.items():
            self.fades.pop(address, None)
            self._put(address, self._workspace.value(self._workspace.parameters.at(address)))
            self._held[address] = value

    def hold(self) -> None:
        """Stop every fade but a panic's, until the next `set`."""
        time = self._workspace.time
        self._held |= {address: fade.end for address, fade in self.fades.items()}
        self.fades, self._change = {}, self._change.stopped(time)
        if self.master.end:
            self.master = self.master.stopped(time)

    def step(self) -> None:
        time = self._workspace.time
        for address, fade in list(self.fades.items()):
            is_ours = self._is_ours(address)
            if is_ours:
                self._put(address, fade.at(time))
            if fade.over(time) or not is_ours:
                del self.fades[address]
        if self._change is not FULL and not self._is_ours(parameters.BACKDROP.address):
            self._change = FULL
        if self.voices:
            self.voices = {key: voice for key, voice in self.voices.items() if voice.until > time}

    @property
    def master_gain(self) -> float:
        """Of all that a show plays."""
        return self.master.at(self._workspace.time) * self._workspace.value(parameters.LOUDNESS)

    def gain(self, voice: PlayingSound) -> float:
        return voice.gain.at(self._workspace.time) * self.master_gain
