"""Deeds that would put the stage back as it stands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from vrcanvas.controls import parameters as p
from vrcanvas.document.tables import Change
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS
from vrcanvas.show import cue as deeds
from vrcanvas.show.cue import CueAction
from vrcanvas.show.scene import Role

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio
    from vrcanvas.engine.workspace import Workspace

CAPTURED = (deeds.SetCast, deeds.SetScenery, deeds.PlayClip, deeds.PlayTracks, deeds.HandOver)


def values(workspace: Workspace, chosen: Iterable[p.Parameter]) -> deeds.SetValues:
    pairs = ((parameter, workspace.value(parameter)) for parameter in chosen)
    return deeds.SetValues(
        tuple((parameter.address, float(v) if parameter.range else v) for parameter, v in pairs)
    )


def cast(studio: Studio) -> deeds.SetCast:
    off, marks = studio.booth.runner.staging.offstage, studio.workspace.document[PERFORMERS]
    on = tuple((key, mark) for key, mark in sorted(marks.items()) if key not in off)
    return deeds.SetCast(on, studio.stage.active or 0)


def scenery(workspace: Workspace) -> deeds.SetScenery:
    return deeds.SetScenery(
        tuple((k, prop.mark) for k, prop in sorted(workspace.document[PROPS].items()))
    )


def _role(studio: Studio, key: int, clips: list[Change]) -> Role:
    """A selection on the canvas is kept as a clip, so that later edits do not change the show."""
    workspace, staging, part = (
        studio.workspace,
        studio.booth.runner.staging,
        studio.casting.parts[key],
    )
    tracks = studio.tracks.mixer.tracks.get(key, {})
    armed = next((k for k in tracks if k in studio.tracks.armed and tracks[k].source != "stage"), 0)
    if key in staging.roles and (staging.roles[key].key == armed or not armed):
        return staging.roles[key]
    layers = tuple(k for k in tracks if k in studio.tracks.mixer.heard and k != armed)
    number = staging.number(key)
    if armed:
        return Role("track", armed, layers=layers)
    if any(body.number == number and not body.lost for body in studio.gear.bodies.all.values()):
        return Role("body", understudy=part.clip)
    if part.roams:
        return Role("roam", part.spans[0].curve)
    if part.instrument in deeds.INSTRUMENTS:
        return Role(part.instrument)
    if layers:
        return Role("track", layers=layers)
    if part.spans or part.clip not in workspace.document[CLIPS]:
        act = studio.stage.performers[key].act
        same = (
            k
            for k, known in workspace.document[CLIPS].items()
            if known.body is act.body and known.clip.root is act.clip.root
        )
        if not (clip := next(same, 0)):
            clips += workspace.new_clips([act])
        return Role("clip", clip or int(clips[-1].key), workspace.value(p.LOOP))
    return Role("clip", part.clip, workspace.value(p.LOOP))


def everything(studio: Studio) -> tuple[tuple[CueAction, ...], list[Change]]:
    """And the clips that they need on the palette."""
    workspace, on, clips = studio.workspace, cast(studio), list[Change]()
    alike: dict[Role, list[int]] = {}
    for key, _ in on.marks:
        alike.setdefault(_role(studio, key, clips), []).append(key)
    found: list[CueAction] = []
    for role, keys in alike.items():
        if role.source == "clip":
            found.append(deeds.PlayClip(tuple(keys), role.key, role.loop))
            continue
        if role.layers:
            found.append(deeds.PlayTracks(keys[0], role.layers))
        if role.source != "track" or role.key:
            found.append(deeds.HandOver(tuple(keys), role.source, role.key, role.understudy))
    if any(role.source == "gait" for role in alike):
        found.append(values(workspace, (*p.DESIGN, p.STEER)))
    return (*found, on, scenery(workspace), values(workspace, p.LOOK)), clips
