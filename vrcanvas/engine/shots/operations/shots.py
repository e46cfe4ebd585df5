"""Edits of whole shots: which there are, their rates, ranges, markers and sound."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from vrcanvas import files
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine.casting import UNCHOSEN
from vrcanvas.engine.records import CHOICES, PERFORMERS, PROPS, SOUNDS, TAKES
from vrcanvas.engine.shots.lanes import CAMERA, CUT, LONGEST, TAKE
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.records import (
    CHANNELS,
    CURRENT_SHOT,
    LANES,
    ONLY,
    RATES,
    SHOTS,
    STRIPS,
    USUAL_FPS,
    Marker,
    Shot,
    current_key,
    current_shot,
    lanes_in,
    shots_of,
)
from vrcanvas.engine.tracks.roles import ROLES
from vrcanvas.engine.tracks.talking import Talk
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.formats import sound
from vrcanvas.motion.stance import Stance


def named(document: Document, name: str) -> int:
    """The key of a shot. Capitals count only between two that are otherwise alike."""
    shots = shots_of(document)
    for fold in (str, str.casefold):
        if found := [key for key, shot in shots.items() if fold(shot.name) == fold(name.strip())]:
            return found[0]
    known = ", ".join(f"'{shot.name}'" for shot in shots.values())
    raise UserError(f"there is no shot '{name}'; choose one of {known}")


def _edit(project: Project, label: str, group: object = None, **fields: Any) -> None:
    shot = current_shot(project.document)
    if (changed := shot._replace(**fields)) != shot:
        project.command(label, [SHOTS.change(current_key(project.document), changed)], group)


def _marks(document: Document) -> tuple[tuple[int, Stance], ...]:
    props = ((key, prop.mark) for key, prop in document[PROPS].items())
    return tuple(sorted((*document[PERFORMERS].items(), *props)))


def _leaving(document: Document) -> Change:
    return SHOTS.change(
        current_key(document), current_shot(document)._replace(marks=_marks(document))
    )


def _entering(document: Document, key: int) -> list[Change]:
    """Everyone goes to their marks, and plays their lanes."""
    changes = [CURRENT_SHOT.change(ONLY, key)]
    for who, mark in shots_of(document)[key].marks:
        if (prop := document[PROPS].get(who)) and prop.mark != mark:
            changes.append(PROPS.change(who, prop._replace(mark=mark)))
        elif document[PERFORMERS].get(who, mark) != mark:
            changes.append(PERFORMERS.change(who, mark))
    for owner in {lane.owner for lane in lanes_in(document, key).values() if lane.is_a_performers}:
        if not (choice := document[CHOICES].get(owner, UNCHOSEN)).takes:
            changes.append(CHOICES.change(owner, choice._replace(takes=True)))
    return changes


def go_to_shot(project: Project, key: int) -> None:
    """For the current one, this only has everyone play their lanes."""
    document = project.document
    if key == current_key(document):
        changes = [change for change in _entering(document, key) if change.table == CHOICES.name]
    else:
        changes = [_leaving(document), *_entering(document, key)]
        project.set_state("span", None)
    if changes:
        project.command("go to a shot", changes)


def _free_name(document: Document, name: str, own: int | None = None) -> str:
    return files.unused(name, {shot.name for key, shot in shots_of(document).items() if key != own})


def add_shot(project: Project, name: str = "") -> int:
    """An empty one at the current one's rate, which becomes the current one."""
    document, key = project.document, project.new_id()
    name = _free_name(document, name.strip() or f"Shot {len(shots_of(document)) + 1}")
    shot = Shot(name, current_shot(document).fps or USUAL_FPS)
    project.set_state("span", None)
    changes = [_leaving(document), SHOTS.change(key, shot), CURRENT_SHOT.change(ONLY, key)]
    project.command("add a shot", changes)
    return key


def duplicate_shot(mixer: Mixer) -> int:
    """The current one, with all that is in it. The copy becomes the current one."""
    project, document = mixer.project, mixer.project.document
    key, shot, originals = project.new_id(), current_shot(document), lanes_in(document)
    takes = {number: take for number, take in document[TAKES].items() if take.track in originals}
    new = {old: project.new_id() for old in (*originals, *takes)}
    copy = shot._replace(name=_free_name(document, shot.name))
    changes = [_leaving(document), SHOTS.change(key, copy), CURRENT_SHOT.change(ONLY, key)]
    for old, lane in originals.items():
        owner = new[old] if lane.source == CAMERA else lane.owner
        changes.append(
            LANES.change(
                new[old],
                lane._replace(shot=key, owner=owner, speaks_for=new.get(lane.speaks_for, 0)),
            )
        )
        if old in document[ROLES]:
            changes.append(ROLES.change(new[old], document[ROLES][old]))
        if source := mixer.sources.get(lane.source):
            changes.append(source.setups.change(new[old], document[source.setups].get(old)))
    changes += [TAKES.change(new[old], replace(t, track=new[t.track])) for old, t in takes.items()]
    changes += [change for old in takes for change in Talk.of(document, old).given_to(new[old])]
    for channel in document[CHANNELS].values():
        if channel.lane in originals:
            changes.append(
                CHANNELS.change(project.new_id(), channel._replace(lane=new[channel.lane]))
            )
    for strip in (strip for strip in document[STRIPS].values() if strip.lane in originals):
        played = new.get(strip.key, strip.key) if strip.kind in (TAKE, CUT) else strip.key
        target = strip.target and strip.target._replace(
            key=new.get(strip.target.key, strip.target.key)
        )
        copied = strip._replace(lane=new[strip.lane], key=played, target=target)
        changes.append(STRIPS.change(project.new_id(), copied))
    project.command("duplicate a shot", changes)
    return key


def delete_shot(mixer: Mixer) -> None:
    """The current one, with all that is in it, unless it is the only one."""
    document = mixer.project.document
    key, shots = current_key(document), shots_of(document)
    if other := [number for number in shots if number != key]:
        changes = [SHOTS.change(key, None), *lanes.without(mixer, lanes_in(document))]
        changes += _unheard(document) + _entering(document, other[-1])
        mixer.project.command("delete a shot", changes)


def rename_shot(project: Project, name: str) -> None:
    if name.strip():
        document = project.document
        _edit(
            project, "rename a shot", name=_free_name(document, name.strip(), current_key(document))
        )


def set_rate(project: Project, fps: float) -> None:
    """Everything keeps its time in seconds."""
    if not RATES[0] <= fps <= RATES[1]:
        raise UserError(f"a rate cannot be {fps:g}; use {RATES[0]:g} to {RATES[1]:g} a second")
    _edit(project, "change a shot's rate", fps=fps)


def set_range(project: Project, first: float, last: float | None, group: object = None) -> None:
    """In seconds. With no `last`, it ends with its last strip, key or sound."""
    if not 0 <= first < (LONGEST if last is None else last) <= LONGEST:
        raise UserError("a shot must end after it begins, between 0 and 24 hours")
    _edit(project, "change a shot's range", group, first=first, last=last)


def set_absent(project: Project, performer: int, is_absent: bool) -> None:
    others = set(current_shot(project.document).absent) - {performer}
    absent = tuple(sorted(others | {performer} if is_absent else others))
    _edit(project, "change who is in a shot", absent=absent)


def add_marker(project: Project, time: float, name: str = "") -> None:
    markers = current_shot(project.document).markers
    if all(marker.time != time for marker in markers):
        name = name or files.unused("Marker", {marker.name for marker in markers})
        _edit(project, "add a marker", markers=(*markers, Marker(time, name)))


def change_marker(
    project: Project, index: int, marker: Marker | None, group: object = None
) -> None:
    """None deletes it."""
    markers = list(current_shot(project.document).markers)
    markers[index : index + 1] = [marker] if marker else []
    _edit(
        project, "change a marker" if marker else "delete a marker", group, markers=tuple(markers)
    )


def _unheard(document: Document) -> list[Change]:
    """Takes out the current shot's sound, unless another shot has it too."""
    key, own = current_key(document), current_shot(document).sound
    is_shared = any(shot.sound == own for other, shot in shots_of(document).items() if other != key)
    return [] if own is None or is_shared else [SOUNDS.change(own, None)]


def set_sound(project: Project, new: sound.Sound | None) -> None:
    document, key = project.document, project.new_id() if new else None
    shot = current_shot(document)._replace(sound=key)
    added = [SOUNDS.change(key, new)] if key else []
    changes = [*_unheard(document), *added, SHOTS.change(current_key(document), shot)]
    project.command("change the sound", changes)


def change_sound(workspace: Workspace, path: Path | None) -> None:
    """Have a job read it. It replaces any other; None only removes that."""
    if path:
        project, label = workspace.project, f"Opening {path.name}"
        workspace.start(sound.read, path, then=lambda new: set_sound(project, new), label=label)
    elif current_shot(workspace.document).sound:
        set_sound(workspace.project, None)


def move_sound(project: Project, start: float, group: object = None) -> None:
    """The keys that were made from it go with it."""
    document = project.document
    shot = current_shot(document)
    if not (shift := start - shot.sound_start):
        return
    following = {key for key, lane in lanes_in(document).items() if lane.follows_sound}
    changes = [SHOTS.change(current_key(document), shot._replace(sound_start=start))]
    for number, channel in document[CHANNELS].items():
        if channel.lane in following:
            keys = tuple(key._replace(time=key.time + shift) for key in channel.keys)
            changes.append(CHANNELS.change(number, channel._replace(keys=keys)))
    project.command("move the sound", changes, group)
