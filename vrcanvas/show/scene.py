"""What the cues so far add up to. Playing them and jumping past them both come here."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from vrcanvas.controls.parameters import Value
from vrcanvas.motion.stance import Stance
from vrcanvas.show import cue as deeds
from vrcanvas.show.cue import Cue, CueAction


class Role(NamedTuple):
    """What drives a performer in a scene: a clip, recorded tracks or an instrument."""

    source: str  # "clip", "track", or the name of a source
    key: int = 0  # the clip, the curve, or the track that is played live
    loop: bool = True
    layers: tuple[int, ...] = ()  # tracks whose takes play
    understudy: int = 0


class CueState(NamedTuple):
    """The state of the stage that a run of cues adds up to."""

    cast: Mapping[int, Stance] | None = None  # None leaves it as the project has it
    scenery: Mapping[int, Stance] | None = None
    roles: Mapping[int, Role] = {}
    lead: int = 0
    values: Mapping[str, Value] = {}
    loops: frozenset[int] = frozenset()  # sounds

    def _given(self, performers: Iterable[int], role: Role) -> "CueState":
        return self._replace(roles={**self.roles, **dict.fromkeys(performers, role)})

    def _layers(self, performer: int) -> tuple[int, ...]:
        return self.roles[performer].layers if performer in self.roles else ()

    def after_deed(self, deed: CueAction) -> "CueState":
        match deed:
            case deeds.SetCast(marks, lead):
                return self._replace(cast=dict(marks), lead=lead or self.lead)
            case deeds.SetScenery(marks):
                return self._replace(scenery=dict(marks))
            case deeds.SetValues(values):
                return self._replace(values={**self.values, **dict(values)})
            case deeds.PlayClip(performers, clip, loop):
                return self._given(performers, Role("clip", clip, loop))
            case deeds.PlayTracks(performer, tracks):
                return self._given([performer], Role("track", layers=tracks))
            case deeds.HandOver((first, *_) as performers, to, key, understudy):
                layers = self._layers(first) if to == "track" else ()
                role = Role(to, key, layers=layers, understudy=understudy)
                return self._given(performers, role)._replace(lead=first)
            case deeds.Overdub(performer, track):
                layers = tuple(dict.fromkeys((*self._layers(performer), track)))
                return self._given([performer], Role("track", layers=layers))._replace(
                    lead=performer
                )
            case deeds.PlaySound(sound, how):
                loops = self.loops | {sound} if how == "loop" else self.loops - {sound}
                return self._replace(loops=loops)
        return self

    def after(self, cues: Iterable[Cue]) -> "CueState":
        return reduce(CueState.after_deed, (deed for cue in cues for deed in cue.deeds), self)
