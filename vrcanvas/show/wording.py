"""Cues and their actions in words, and what they name that the project no longer has."""

import itertools
from collections.abc import Iterable
from typing import Any

from vrcanvas.controls import parameters
from vrcanvas.document.tables import Table
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.labels import label_of
from vrcanvas.engine.records import CLIPS, LABELS, PERFORMERS, PROPS
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.workspace import Workspace
from vrcanvas.show.cue import (
    Cue,
    CueAction,
    GiveRole,
    HandOver,
    Overdub,
    PlayClip,
    PlaySound,
    PlayTracks,
    Send,
    SetCast,
    SetScenery,
    SetValues,
)
from vrcanvas.show.records import AUDIO, CUES


def performers_of(action: CueAction) -> tuple[int, ...]:
    if isinstance(action, PlayTracks | Overdub | GiveRole):
        return (action.performer,)
    return action.performers if isinstance(action, PlayClip | HandOver) else ()


def timing(cue: Cue) -> str:
    parts = [] if cue.armed else ["disarmed"]
    if cue.wait:
        parts.append(f"wait {cue.wait:g} s")
    if cue.fade:
        parts.append(f"fade {cue.fade:g} s")
    if cue.follow:
        delay = f" + {cue.after:g} s" if cue.after else ""
        parts.append(f"next at {cue.follow}{delay}")
    return " · ".join(parts)


class Wording:
    """Says what each of a project's cue actions does, or why it cannot be done."""

    def __init__(self, workspace: Workspace, casting: Casting) -> None:
        self._parameters = workspace.parameters
        self._project, self._document = workspace.project, workspace.document
        self._casting = casting

    def edition(self) -> object:
        """It changes whenever any cue's words may."""
        tables: list[Table[Any, Any]] = [CUES, CLIPS, LANES, AUDIO, LABELS]
        tables += [table for source in self._casting.sources.values() for table in source.tables]
        revisions = [self._project.revisions[table.name] for table in tables]
        return revisions, len(self._document[PERFORMERS])

    def lacking(self, action: CueAction) -> str:
        """What it cannot do without, if that is gone."""
        document, performers = self._document, performers_of(action)
        if performers and not any(key in document[PERFORMERS] for key in performers):
            return "a performer"
        missing = ""
        match action:
            case PlaySound(sound) if sound not in document[AUDIO]:
                return "a sound"
            case PlayClip(_, clip) if clip not in document[CLIPS]:
                missing = "a clip"
            case PlayTracks(_, tracks) if not document[LANES].keys() >= set(tracks):
                missing = "a track"
            case Overdub(_, track) | GiveRole(_, track):
                missing = "" if track in document[LANES] else "a track"
            case HandOver(_, "track", track, _, also):
                missing = "" if document[LANES].keys() >= {track, *also} else "a track"
            case HandOver(_, to, key):
                if (source := self._casting.sources.get(to)) is None:
                    return f"the instrument '{to}'"
                missing = source.lacks(performers[0], key)
        return f"{missing} of {self._who(performers)}" if missing else ""

    def prop_name(self, key: int, prop: Prop) -> str:
        """Whether or not it is on stage."""
        return label_of(self._document, key).name or prop.act.name

    def _who(self, performers: Iterable[int]) -> str:
        """By the names that they were given, or else by number.

        A character's name will not do. It changes as cues run, and a cue's words must not.
        """
        keys = sorted(self._document[PERFORMERS])
        names = {
            key: label_of(self._document, key).name for key in sorted(performers) if key in keys
        }
        numbers, runs = [keys.index(key) + 1 for key, name in names.items() if not name], []
        for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            labels = [str(number) for _, number in run]
            runs += [f"{labels[0]}–{labels[-1]}"] if len(labels) > 2 else labels
        noun = "performers" if len(numbers) > 1 else "performer"
        numbered = f"{noun} {', '.join(runs)}" if numbers else ""
        return ", ".join(filter(None, (*names.values(), numbered))) or "nobody"

    def of_role(self, track: int, part: str = "") -> str:
        lane = self._document[LANES][track]
        source = self._casting.sources.get(lane.source)
        parts = source.parts_of(track) if part and isinstance(source, TrackSource) else {}
        return f"{parts.get(part, part) or lane.name} of {self._who([lane.owner])}"

    def of_action(self, action: CueAction) -> str:
        document, who = self._document, self._who(performers_of(action))
        if missing := self.lacking(action):
            return f"Cannot be done: {missing} is gone"
        match action:
            case SetCast(marks):
                return f"Cast: {self._who(dict(marks))}"
            case SetScenery(marks):
                props = self._project.owned(PROPS.name)
                names = [self.prop_name(key, props[key]) for key, _ in marks if key in props]
                return f"Scenery: {', '.join(names) or 'none'}"
            case SetValues(((address, value),)):
                label = self._parameters.at(address).label
                return (
                    f"Set {label} to {value:g}" if type(value) is float else f"Set {label}: {value}"
                )
            case SetValues(values):
                groups = dict.fromkeys(address.split("/")[1] for address, _ in values)
                backdrop = f"{dict(values).get(parameters.BACKDROP.address)} backdrop"
                return "Set " + ", ".join(
                    backdrop if group == "stage" else group for group in groups
                )
            case PlayClip(_, clip, loop):
                return f"{'Loop' if loop else 'Play'} {document[CLIPS][clip].name} on {who}"
            case PlayTracks(_, tracks):
                return f"Play {', '.join(document[LANES][key].name for key in tracks)} on {who}"
            case HandOver(_, to, key, understudy, also):
                act = document[CLIPS].get(understudy)
                spare = f"; understudy {act.name}" if act else ""
                if to == "track":
                    name = ", ".join(document[LANES][track].name for track in (key, *also))
                else:
                    name = self._casting.sources[to].label
                return f"Hand {who} to {name}{spare}"
            case GiveRole(_, track, player, part):
                usual = "its track's player" if part else "the host"
                return f"Give {self.of_role(track, part)} to {player or usual}"
            case Overdub(_, track, seconds):
                return f"Overdub {document[LANES][track].name} on {who} for {seconds:g} s"
            case PlaySound(sound, how):
                verb = "Play" if how == "once" else how.title()
                return f"{verb} the sound {document[AUDIO][sound].name}"
            case Send(to, address, arguments):
                return " ".join(("Send", to, address, *map(str, arguments)))
