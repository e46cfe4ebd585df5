"""What the cues so far add up to. Playing them and jumping past them both come here."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from vrcanvas.controls.parameters import Value
from vrcanvas.engine.choice import CLIP
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import (
    Cue,
    CueAction,
    GiveRole,
    HandOver,
    Overdub,
    PlayClip,
    PlaySound,
    PlayTracks,
    SetCast,
    SetScenery,
    SetValues,
)

TRACK, BODY = "track", "body"  # the roles that are played live, as cues store them


class Role(NamedTuple):
    """What the cues have a performer play: a clip, recorded tracks or an instrument."""

    source: str  # CLIP, TRACK, BODY, or the name of a source
    key: int = 0  # the clip, the curve, or the track that is played live
    loop: bool = True
    layers: tuple[int, ...] = ()  # tracks whose takes play
    understudy: int = 0
    also: tuple[int, ...] = ()  # more tracks that are played live

    @property
    def live_tracks(self) -> tuple[int, ...]:
        return (self.key, *self.also) if self.source == TRACK and self.key else ()


class CueState(NamedTuple):
    """The state of the stage that a run of cues adds up to."""

    cast: Mapping[int, Stance] | None = None  # None leaves it as the project has it
    scenery: Mapping[int, Stance] | None = None
    roles: Mapping[int, Role] = {}
    lead: int = 0
    values: Mapping[str, Value] = {}
    loops: frozenset[int] = frozenset()  # sounds
    players: Mapping[tuple[int, str], str] = {}  # by track and part

    @property
    def live_tracks(self) -> set[int]:
        return {track for role in self.roles.values() for track in role.live_tracks}

    def _given(self, performers: Iterable[int], role: Role) -> "CueState":
        return self._replace(roles={**self.roles, **dict.fromkeys(performers, role)})

    def _layers(self, performer: int) -> tuple[int, ...]:
        return self.roles[performer].layers if performer in self.roles else ()

    def after_action(self, action: CueAction) -> "CueState":
        match action:
            case SetCast(marks, lead):
                return self._replace(cast=dict(marks), lead=lead or self.lead)
            case SetScenery(marks):
                return self._replace(scenery=dict(marks))
            case SetValues(values):
                return self._replace(values={**self.values, **dict(values)})
            case PlayClip(performers, clip, loop):
                return self._given(performers, Role(CLIP, clip, loop))
            case PlayTracks(performer, tracks):
                return self._given([performer], Role(TRACK, layers=tracks))
            case HandOver((first, *_) as performers, to, key, understudy, also):
                layers = self._layers(first) if to == TRACK else ()
                role = Role(to, key, layers=layers, understudy=understudy, also=also)
                return self._given(performers, role)._replace(lead=first)
            case GiveRole(_, track, player, part):
                return self._replace(players={**self.players, (track, part): player})
            case Overdub(performer, track):
                layers = tuple(dict.fromkeys((*self._layers(performer), track)))
                role = Role(TRACK, layers=layers)
                return self._given([performer], role)._replace(lead=performer)
            case PlaySound(sound, how):
                loops = self.loops | {sound} if how == "loop" else self.loops - {sound}
                return self._replace(loops=loops)
        return self

    def after(self, cues: Iterable[Cue]) -> "CueState":
        return reduce(
            CueState.after_action, (action for cue in cues for action in cue.actions), self
        )
