"""Who plays what after each cue, and whose hands a cue would claim twice."""

import itertools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from vrcanvas.engine.engine import Engine
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.live import ArmedLane
from vrcanvas.engine.tracks.roles import HOSTS_NAME, ROLES, WHOLE_TRACK
from vrcanvas.show.conductor import Conductor
from vrcanvas.show.cue import Cue, Overdub
from vrcanvas.show.cue_state import CueState
from vrcanvas.show.runner import Runner
from vrcanvas.show.wording import Wording

TrackPart = tuple[int, str]


class Call(NamedTuple):
    """The live roles once one cue has been fired."""

    roles: Mapping[str, frozenset[TrackPart]]  # by player's name, the host's among them
    clashes: tuple[str, ...]  # in words


class CallSheet:
    """Works the calls out for every cue, and again after an edit."""

    def __init__(self, engine: Engine, runner: Runner, wording: Wording) -> None:
        self._workspace, self._tracks = engine.workspace, engine.tracks
        self._runner, self._wording = runner, wording
        self._calls: dict[str, Call] = {}  # by cue's number
        self._trials: dict[int, ArmedLane] = {}  # by track; they are never played
        self._edition: object = None

    @property
    def _conductor(self) -> Conductor:
        return self._runner.conductor

    def of(self, cue: Cue) -> Call:
        project, sources = self._workspace.project, self._tracks.mixer.sources.values()
        setups = [project.revisions[source.setups.name] for source in sources]
        edition = (self._wording.edition(), setups, project.owned(ROLES.name))
        if edition != self._edition or cue.number not in self._calls:
            self._edition = edition
            self._work_out()
        return self._calls.get(cue.number, Call({}, ()))

    def _work_out(self) -> None:
        self._runner.sync()
        self._calls, self._trials, state = {}, {}, CueState()
        for cue in self._conductor.cues:
            playable = self._runner.playable(cue)
            state = state.after([playable])
            overdubs = [action.track for action in playable.actions if isinstance(action, Overdub)]
            self._calls[cue.number] = self._call(state, sorted({*state.live_tracks, *overdubs}))

    def _call(self, state: CueState, tracks: list[int]) -> Call:
        own, roles = self._workspace.project.owned(ROLES.name), dict[str, set[TrackPart]]()
        for track in tracks:
            names = {WHOLE_TRACK: HOSTS_NAME} | (own[track].names if track in own else {})
            names |= {part: name for (key, part), name in state.players.items() if key == track}
            for part, name in names.items():
                if name := name or (HOSTS_NAME if part == WHOLE_TRACK else ""):
                    known = next(
                        (each for each in roles if each.casefold() == name.casefold()), name
                    )
                    roles.setdefault(known, set()).add((track, part))
        clashes = (self._clashes(name, held) for name, held in roles.items())
        held_by = {name: frozenset(held) for name, held in roles.items()}
        return Call(held_by, tuple(itertools.chain(*clashes)))

    def _clashes(self, name: str, held: Iterable[TrackPart]) -> list[str]:
        whole, whose = sorted(track for track, part in held if part == WHOLE_TRACK), f"{name}'s"
        return [
            f"{self.in_words([(one, ''), (other, '')])} both need "
            f"{'the host’s' if name == HOSTS_NAME else whose} hands; give one to another player"
            for one, other in itertools.combinations(whole, 2)
            if (lives := (self._trial(one), self._trial(other)))[0].excludes(lives[1])
        ]

    def _trial(self, track: int) -> ArmedLane:
        if track not in self._trials:
            document = self._workspace.document
            source = self._tracks.mixer.sources.get(document[LANES][track].source)
            rig = document[RIGS][document[LANES][track].owner]
            self._trials[track] = source.arm(track, rig) if source else ArmedLane()
        return self._trials[track]

    def in_words(self, held: Iterable[TrackPart]) -> str:
        return " and ".join(self._wording.of_role(track, part) for track, part in sorted(held))

    def next_for(self, name: str) -> tuple[str, bool]:
        """The next change in a player's roles, in words, and whether its cue stands by."""
        conductor, folded = self._conductor, name.casefold()

        def held(cue: Cue) -> frozenset[TrackPart]:
            roles = self._calls[cue.number].roles.items()
            return next((parts for who, parts in roles if who.casefold() == folded), frozenset())

        if (standby := conductor.standby) is None:
            return "", False
        self.of(standby)
        before = conductor.before(standby)
        now = held(before[-1]) if before and self._runner.running else frozenset()
        for cue in conductor.cues[conductor.standby_index :]:
            if (then := held(cue)) != now:
                return f"Cue {cue.title}: {self.in_words(then) or 'you are off'}", cue is standby
        return "", False
