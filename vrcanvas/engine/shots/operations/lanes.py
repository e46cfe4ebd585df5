"""Edits of lanes."""

from collections.abc import Callable, Collection
from typing import Any

from vrcanvas import files
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine.records import RIGS, TAKES
from vrcanvas.engine.shots.lanes import (
    AIMS,
    CAMERA,
    CUT,
    CUTS,
    KEYS,
    LIGHT,
    MOTION,
    PROP,
    WHOLE,
    ShotLane,
)
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import CHANNELS, LANES, STRIPS, current_key, lanes_in
from vrcanvas.engine.tracks import talking
from vrcanvas.engine.tracks.rig import Rig, rig_for
from vrcanvas.engine.tracks.roles import ROLES
from vrcanvas.jobs import Lane

NAMES = {
    MOTION: "Motion",
    KEYS: "Keys",
    AIMS: "Aims",
    PROP: "Prop",
    CAMERA: "Camera",
    LIGHT: "Light",
    CUTS: "Cuts",
}


def _edit(project: Project, key: int, label: str, group: object = None, **fields: Any) -> None:
    lane = project.document[LANES][key]
    if (changed := lane._replace(**fields)) != lane:
        project.command(label, [LANES.change(key, changed)], group)


def mute_lane(project: Project, key: int, on: bool) -> None:
    _edit(project, key, "mute a lane", mute=on)


def solo_lane(project: Project, key: int, on: bool) -> None:
    _edit(project, key, "solo a lane", solo=on)


def weight_lane(project: Project, key: int, weight: float, group: object = None) -> None:
    _edit(project, key, "weight a lane", group, weight=weight)


def make_additive(project: Project, key: int, on: bool) -> None:
    _edit(project, key, "change how a lane mixes", additive=on)


def limit_lane(project: Project, key: int, part: str) -> None:
    """To one of the parts of its performer's rig."""
    _edit(project, key, "limit a lane", part=part)


def _free_name(project: Project, lane: ShotLane, own: int) -> str:
    """No two of one owner's lanes have the same name, and no two cameras."""
    taken = {
        other.name
        for key, other in lanes_in(project.document).items()
        if key != own and (other.owner == lane.owner or other.source == lane.source == CAMERA)
    }
    return files.unused(lane.name, taken)


def rename_lane(project: Project, key: int, name: str) -> None:
    if name.strip():
        lane = project.document[LANES][key]._replace(name=name.strip())
        _edit(project, key, "rename a lane", name=_free_name(project, lane, key))


def with_rig(mixer: Mixer, performer: int, then: Callable[[Rig], object]) -> None:
    """At once, or after a job. A performer's lanes keep the body that they had at the first."""
    workspace, stage = mixer.workspace, mixer.stage
    if any(lane.owner == performer for lane in workspace.document[LANES].values()):
        then(workspace.document[RIGS][performer])
    elif performer in stage.driven:
        workspace.start(rig_for, stage.stacked[performer].act, then=then, lane=Lane.QUICK)
    elif performer in stage.performers:
        act = mixer.casting.costume(performer) or stage.performers[performer].act
        workspace.start(rig_for, act, then=then, lane=Lane.QUICK)


def new_lane(
    mixer: Mixer, key: int, lane: ShotLane, rig: Rig | None = None, at_the_bottom: bool = False
) -> list[Change]:
    """The changes that add it to the current shot. A performer then plays their lanes."""
    project, document = mixer.project, mixer.project.document
    own = [other for other in document[LANES].values() if other.owner == lane.owner]
    orders = [other.order for other in own] or [0.0]
    order = min(orders) - 1 if at_the_bottom else max(orders) + 1
    lane = lane._replace(
        name=_free_name(project, lane, key), order=order, shot=current_key(document)
    )
    changes = [LANES.change(key, lane)]
    if lane.is_a_performers:
        changes += [] if own else [RIGS.change(lane.owner, rig)]
        changes += mixer.casting.with_takes(lane.owner)
    return changes


def usual_lane(owner: int, source: str) -> ShotLane:
    return ShotLane(owner, NAMES[source], source, 0.0, additive=source == KEYS)


def add_lane(
    mixer: Mixer,
    lane: ShotLane,
    then: Callable[[int], object] = lambda _: None,
    group: object = None,
) -> None:
    """Over its owner's others. `then` is given its key, after a job if a rig must be made."""

    def add(rig: Rig | None) -> None:
        key = mixer.project.new_id()
        mixer.project.command("add a lane", new_lane(mixer, key, lane, rig), group)
        mixer.casting.sync()
        then(key)

    if lane.is_a_performers:
        with_rig(mixer, lane.owner, add)
    else:
        add(None)


def find_lane(mixer: Mixer, owner: int, source: str) -> int | None:
    """Of a kind, in the current shot: the lowest for a whole body's motion, or else the highest."""
    own = [(key, lane) for key, lane in mixer.of(owner).items() if lane.source == source]
    if source == MOTION:
        return next((key for key, lane in own if lane.part == WHOLE and not lane.additive), None)
    return own[-1][0] if own else None


def with_lane(
    mixer: Mixer, owner: int, source: str, then: Callable[[int], object], group: object = None
) -> None:
    """Give `then` that lane, after adding it if there is none."""
    mixer.casting.sync()

    def add(rig: Rig | None) -> None:
        if (key := find_lane(mixer, owner, source)) is None:  # or two quick edits would add two
            key, lane = mixer.project.new_id(), usual_lane(owner, source)
            changes = new_lane(mixer, key, lane, rig, at_the_bottom=source == MOTION)
            mixer.project.command("add to the shot", changes, group)
            mixer.casting.sync()
        then(key)

    if usual_lane(owner, source).is_a_performers:
        with_rig(mixer, owner, add)
    else:
        add(None)


def move_lane(mixer: Mixer, key: int, places: int) -> None:
    """Swap it with the lane that lies so many places over it."""
    lanes = mixer.of(mixer.project.document[LANES][key].owner)
    keys = list(lanes)
    if 0 <= (index := keys.index(key) + places) < len(keys):
        other = keys[index]
        changes = [
            LANES.change(key, lanes[key]._replace(order=lanes[other].order)),
            LANES.change(other, lanes[other]._replace(order=lanes[key].order)),
        ]
        mixer.project.command("move a lane", changes)


def without(mixer: Mixer, keys: Collection[int]) -> list[Change]:
    """The changes that delete lanes, with all that is on them and any cut to them."""
    document = mixer.project.document
    changes = [LANES.change(key, None) for key in keys]
    changes += [
        STRIPS.change(key, None)
        for key, strip in document[STRIPS].items()
        if strip.lane in keys or (strip.kind == CUT and strip.key in keys)
    ]
    changes += [
        CHANNELS.change(k, None) for k, each in document[CHANNELS].items() if each.lane in keys
    ]
    for key in (key for key, take in document[TAKES].items() if take.track in keys):
        changes += [TAKES.change(key, None), *talking.without(document, key)]
    changes += [ROLES.change(key, None) for key in keys if key in document[ROLES]]
    going = [document[LANES][key] for key in keys]
    for key, lane in zip(keys, going, strict=True):
        if source := mixer.sources.get(lane.source):
            changes.append(source.setups.change(key, None))
    staying = {lane.owner for key, lane in document[LANES].items() if key not in keys}
    unplayed = {lane.owner for lane in going if lane.is_a_performers} - staying
    return changes + [RIGS.change(performer, None) for performer in unplayed]


def delete_lane(mixer: Mixer, key: int) -> None:
    """With any keys that were made from its voice."""
    lanes = mixer.project.document[LANES].items()
    keys = [key, *(other for other, lane in lanes if lane.speaks_for == key)]
    mixer.project.command("delete a lane", without(mixer, keys))


def play_lanes(mixer: Mixer, performer: int, group: object = None) -> None:
    """Have a performer play their lanes, in place of their source."""
    if changes := mixer.casting.with_takes(performer):
        mixer.project.command("change what a performer plays", changes, group)
    mixer.casting.release(performer)
