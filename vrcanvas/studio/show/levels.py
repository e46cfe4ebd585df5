"""All that fades in a show: parameters, the backdrop, sounds, and the master."""

from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.controls import parameters as p
from vrcanvas.controls.parameters import Value
from vrcanvas.show import look
from vrcanvas.show.cue import Sound
from vrcanvas.show.fade import Fade
from vrcanvas.show.look import BACKDROPS, Look
from vrcanvas.studio.workspace import Workspace

FULL = Fade(1.0, 1.0)


class Voice(NamedTuple):
    serial: int  # new each time that it starts
    loops: bool
    until: float
    gain: Fade


class Levels:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.master = FULL
        self.voices: dict[int, Voice] = {}  # by sound
        self.fades: dict[str, Fade] = {}
        self._held: dict[str, float] = {}  # where fades that were stopped had been going
        self._set: set[str] = set()
        self._leaving, self._change = BACKDROPS["curtain"], FULL
        self._serial = 0
        self._look: tuple[object, Look] = (None, Look())

    def _backdrop(self) -> look.Backdrop:
        wanted = BACKDROPS[self._workspace.value(p.BACKDROP)]
        if (share := self._change.at(self._workspace.time)) == 1:
            return wanted
        return tuple(a + share * (b - a) for a, b in zip(self._leaving, wanted, strict=True))

    @property
    def look(self) -> Look:
        value = self._workspace.value
        if (seen := (*map(value, p.LIGHTS), self._backdrop())) != self._look[0]:
            self._look = (seen, look.look_of(value, seen[-1]))
        return self._look[1]

    def set(self, values: Mapping[str, Value], seconds: float) -> None:
        """Numbers fade, and so does the backdrop. Fades that were stopped go on."""
        workspace, time = self._workspace, self._workspace.time
        values, self._held = {**self._held, **values}, {}
        for address, value in values.items():
            parameter = p.at(address)
            self._set.add(address)
            self.fades.pop(address, None)
            if parameter is p.BACKDROP and value != workspace.value(parameter):
                self._leaving, self._change = self._backdrop(), Fade(0.0, 1.0, time, seconds)
            if parameter.range and seconds and value != workspace.value(parameter):
                start, end = workspace.value(parameter), float(value)
                start += (
                    360 * round((end - start) / 360) * (parameter is p.HUE)
                )  # the short way round
                self.fades[address] = Fade(start, end, time, seconds)
            else:
                self._put(address, value)

    def _put(self, address: str, value: Value) -> None:
        parameter = p.at(address)
        value = float(value) % 360 if parameter is p.HUE and value != 360 else value
        counts = parameter.range and parameter.range[2] == 1
        self._workspace.override(parameter, round(float(value)) if counts else value)

    def release(self) -> None:
        """Every parameter has its saved value again."""
        for address in self._set:
            self._workspace.override(p.at(address), None)
        self._set, self.fades, self._held, self._change = set(), {}, {}, FULL

    def sound(self, deed: Sound, seconds: float) -> None:
        time, voice = self._workspace.time, self.voices.get(deed.sound)
        if deed.how == "stop":
            if voice:
                gain = voice.gain.towards(0.0, time, seconds)
                self.voices[deed.sound] = voice._replace(until=time + seconds, gain=gain)
        elif not (voice and voice.loops and deed.how == "loop" and voice.gain.end):
            loops, self._serial = deed.how == "loop", self._serial + 1
            length = float("inf") if loops else self._workspace.document.audio[deed.sound].seconds
            gain = Fade(0.0, 1.0, time, seconds * loops)
            self.voices[deed.sound] = Voice(self._serial, loops, time + length, gain)

    def hold(self) -> None:
        self._held |= {address: fade.end for address, fade in self.fades.items()}
        self.fades = {}

    def step(self) -> None:
        time = self._workspace.time
        for address, fade in list(self.fades.items()):
            self._put(address, fade.at(time))
            if fade.over(time):
                del self.fades[address]
        if self.voices:
            self.voices = {key: own for key, own in self.voices.items() if own.until > time}

    def gain(self, voice: Voice) -> float:
        time = self._workspace.time
        return voice.gain.at(time) * self.master.at(time) * self._workspace.value(p.LOUDNESS)
