"""Cues and their deeds in words, and what they name that the project no longer has."""

import itertools
from collections.abc import Iterable

from vrcanvas.controls import parameters
from vrcanvas.engine.records import CLIPS, PERFORMERS, TRACKS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.show import cue as deeds
from vrcanvas.show.cue import Cue, CueAction
from vrcanvas.show.records import AUDIO

HANDED = {
    "guide": "the guide",
    "gait": "the gait",
    "sketch": "their sketch",
    "roam": "roaming the canvas",
    "body": "a tracked body",
}


def _named(deed: CueAction) -> dict[str, Iterable[int]]:
    """The keys that it cannot do without, by table."""
    match deed:
        case deeds.PlayClip(_, clip):
            return {"clips": [clip]}
        case deeds.PlayTracks(_, tracks):
            return {"tracks": tracks}
        case deeds.Overdub(_, track) | deeds.HandOver(_, "track", track):
            return {"tracks": [track]}
        case deeds.HandOver(_, "roam", curve):
            return {"curves": [curve]}
        case deeds.PlaySound(sound):
            return {"audio": [sound]}
    return {}


def edition(workspace: Workspace) -> object:
    """It changes whenever any cue's words may."""
    tables = ("cues", "clips", "tracks", "curves", "audio", "marks")
    return [workspace.project.revisions[table] for table in tables], len(
        workspace.document[PERFORMERS]
    )


def performers_of(deed: CueAction) -> tuple[int, ...]:
    if isinstance(deed, deeds.PlayTracks | deeds.Overdub):
        return (deed.performer,)
    return deed.performers if isinstance(deed, deeds.PlayClip | deeds.HandOver) else ()


def has_sketch(performer: int, workspace: Workspace) -> bool:
    return any(mark.performer == performer for mark in workspace.document[MARKS].values())


def lacking(deed: CueAction, workspace: Workspace) -> str:
    document = workspace.document
    if (performers := performers_of(deed)) and not any(
        key in document[PERFORMERS] for key in performers
    ):
        return "a performer"
    for table, keys in _named(deed).items():
        if any(key not in document.tables[table] for key in keys):
            return (
                "a sound"
                if table == "audio"
                else f"a {table[:-1]} of {_who(performers, workspace)}"
            )
    if (
        isinstance(deed, deeds.HandOver)
        and deed.to == "sketch"
        and not has_sketch(performers[0], workspace)
    ):
        return f"the sketch of {_who(performers, workspace)}"
    return ""


def _who(performers: Iterable[int], workspace: Workspace) -> str:
    keys = sorted(workspace.document[PERFORMERS])
    numbers, runs = sorted(keys.index(key) + 1 for key in performers if key in keys), []
    for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        labels = [str(number) for _, number in run]
        runs += [f"{labels[0]}–{labels[-1]}"] if len(labels) > 2 else labels
    noun = "performers" if len(numbers) > 1 else "performer"
    return f"{noun} {', '.join(runs)}" if numbers else "nobody"


def of_deed(deed: CueAction, workspace: Workspace) -> str:
    document, who = workspace.document, _who(performers_of(deed), workspace)
    if missing := lacking(deed, workspace):
        return f"Cannot be done: {missing} is gone"
    match deed:
        case deeds.SetCast(marks):
            return f"Cast: {_who(dict(marks), workspace)}"
        case deeds.SetScenery(marks):
            props = workspace.project.owned("props")
            names = [props[key].act.clip.name for key, _ in marks if key in props]
            return f"Scenery: {', '.join(names) or 'none'}"
        case deeds.SetValues(((address, value),)):
            label = parameters.at(address).label
            return f"Set {label} to {value:g}" if type(value) is float else f"Set {label}: {value}"
        case deeds.SetValues(values):
            groups = dict.fromkeys(address.split("/")[1] for address, _ in values)
            backdrop = dict(values).get(parameters.BACKDROP.address)
            return "Set " + ", ".join(f"{backdrop} backdrop" if g == "stage" else g for g in groups)
        case deeds.PlayClip(_, clip, loop):
            return f"{'Loop' if loop else 'Play'} {document[CLIPS][clip].clip.name} on {who}"
        case deeds.PlayTracks(_, tracks):
            return f"Play {', '.join(document[TRACKS][key].name for key in tracks)} on {who}"
        case deeds.HandOver(_, to, key, understudy):
            act = document[CLIPS].get(understudy)
            spare = f"; understudy {act.clip.name}" if act else ""
            return f"Hand {who} to {HANDED.get(to) or document[TRACKS][key].name}{spare}"
        case deeds.Overdub(_, track, seconds):
            return f"Overdub {document[TRACKS][track].name} on {who} for {seconds:g} s"
        case deeds.PlaySound(sound, how):
            verb = "Play" if how == "once" else how.title()
            return f"{verb} the sound {document[AUDIO][sound].name}"
        case deeds.Send(to, address, arguments):
            return " ".join(("Send", to, address, *map(str, arguments)))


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
