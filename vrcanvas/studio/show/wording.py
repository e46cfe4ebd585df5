"""Cues and their deeds in words, and what they name that the project no longer has."""

import itertools
from collections.abc import Iterable

from vrcanvas.controls import parameters
from vrcanvas.show import cue as deeds
from vrcanvas.show.cue import Cue, Deed
from vrcanvas.studio.workspace import Workspace

HANDED = {
    "guide": "the guide",
    "gait": "the gait",
    "sketch": "their sketch",
    "roam": "roaming the canvas",
    "body": "a tracked body",
}


def _named(deed: Deed) -> dict[str, Iterable[int]]:
    """The keys that it cannot do without, by table."""
    match deed:
        case deeds.Play(_, clip):
            return {"clips": [clip]}
        case deeds.Mix(_, tracks):
            return {"tracks": tracks}
        case deeds.Overdub(_, track) | deeds.Hand(_, "track", track):
            return {"tracks": [track]}
        case deeds.Hand(_, "roam", curve):
            return {"curves": [curve]}
        case deeds.Sound(sound):
            return {"audio": [sound]}
    return {}


def edition(workspace: Workspace) -> object:
    """It changes whenever any cue's words may."""
    tables = ("cues", "clips", "tracks", "curves", "audio", "marks")
    return [workspace.project.revisions[table] for table in tables], len(
        workspace.document.performers
    )


def performers_of(deed: Deed) -> tuple[int, ...]:
    if isinstance(deed, deeds.Mix | deeds.Overdub):
        return (deed.performer,)
    return deed.performers if isinstance(deed, deeds.Play | deeds.Hand) else ()


def has_sketch(performer: int, workspace: Workspace) -> bool:
    return any(mark.performer == performer for mark in workspace.document.marks.values())


def lacking(deed: Deed, workspace: Workspace) -> str:
    document = workspace.document
    if (performers := performers_of(deed)) and not any(
        key in document.performers for key in performers
    ):
        return "a performer"
    for table, keys in _named(deed).items():
        if any(key not in getattr(document, table) for key in keys):
            return (
                "a sound"
                if table == "audio"
                else f"a {table[:-1]} of {_who(performers, workspace)}"
            )
    if (
        isinstance(deed, deeds.Hand)
        and deed.to == "sketch"
        and not has_sketch(performers[0], workspace)
    ):
        return f"the sketch of {_who(performers, workspace)}"
    return ""


def _who(performers: Iterable[int], workspace: Workspace) -> str:
    keys = sorted(workspace.document.performers)
    numbers, runs = sorted(keys.index(key) + 1 for key in performers if key in keys), []
    for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        labels = [str(number) for _, number in run]
        runs += [f"{labels[0]}–{labels[-1]}"] if len(labels) > 2 else labels
    noun = "performers" if len(numbers) > 1 else "performer"
    return f"{noun} {', '.join(runs)}" if numbers else "nobody"


def of_deed(deed: Deed, workspace: Workspace) -> str:
    document, who = workspace.document, _who(performers_of(deed), workspace)
    if missing := lacking(deed, workspace):
        return f"Cannot be done: {missing} is gone"
    match deed:
        case deeds.Cast(marks):
            return f"Cast: {_who(dict(marks), workspace)}"
        case deeds.Scenery(marks):
            props = workspace.project.owned("props")
            names = [props[key].act.clip.name for key, _ in marks if key in props]
            return f"Scenery: {', '.join(names) or 'none'}"
        case deeds.Values(((address, value),)):
            label = parameters.at(address).label
            return f"Set {label} to {value:g}" if type(value) is float else f"Set {label}: {value}"
        case deeds.Values(values):
            groups = dict.fromkeys(address.split("/")[1] for address, _ in values)
            backdrop = dict(values).get(parameters.BACKDROP.address)
            return "Set " + ", ".join(f"{backdrop} backdrop" if g == "stage" else g for g in groups)
        case deeds.Play(_, clip, loop):
            return f"{'Loop' if loop else 'Play'} {document.clips[clip].clip.name} on {who}"
        case deeds.Mix(_, tracks):
            return f"Play {', '.join(document.tracks[key].name for key in tracks)} on {who}"
        case deeds.Hand(_, to, key, understudy):
            act = document.clips.get(understudy)
            spare = f"; understudy {act.clip.name}" if act else ""
            return f"Hand {who} to {HANDED.get(to) or document.tracks[key].name}{spare}"
        case deeds.Overdub(_, track, seconds):
            return f"Overdub {document.tracks[track].name} on {who} for {seconds:g} s"
        case deeds.Sound(sound, how):
            return (
                f"{'Play' if how == 'once' else how.title()} the sound {document.audio[sound].name}"
            )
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
