"""Edits of cameras, props and the light. Each is keyed at the playhead once it has any key."""

import math
from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LIGHTS, SHOT
from vrcanvas.controls.space import Placement
from vrcanvas.engine import operations
from vrcanvas.engine.records import PROPS
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.curves import SMOOTH, WEIGHT, KeyedChannel, Trait
from vrcanvas.engine.shots.lanes import CAMERA, LIGHT, PROP, ShotLane
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import keys, lanes
from vrcanvas.engine.shots.plan import Instant, ShotPlan
from vrcanvas.engine.shots.records import CHANNELS
from vrcanvas.engine.shots.things import FOCAL, SIZE, address_on
from vrcanvas.motion.stance import Stance


def add_camera(mixer: Mixer, place: Placement, focal: float, name: str = "") -> int:
    """Returns its key."""
    project, key = mixer.project, mixer.project.new_id()
    changes = lanes.new_lane(mixer, key, ShotLane(key, name or lanes.NAMES[CAMERA], CAMERA, 0.0))
    for trait, value in (things.values_of(place, {}) | {FOCAL: focal}).items():
        changes.append(CHANNELS.change(project.new_id(), KeyedChannel(key, trait, (), value)))
    project.command("add a camera", changes)
    mixer.casting.sync()
    return key


def _unkeyed(mixer: Mixer, owner: int, kind: str) -> dict[Trait, float]:
    """What each of its channels is until it is set."""
    workspace = mixer.workspace
    if kind == LIGHT:
        return {Trait("", each.address): workspace.value(each) for each in LIGHTS}
    if kind == PROP:
        mark = space.standing(*workspace.document[PROPS][owner].mark)
        height = mixer.stage.keeper.rests.get(owner, mark).position[2]  # of what it stands on
        return things.values_of(mark, {}) | {things.PLACE[2]: height, SIZE: 1.0}
    return {}


def lane_of(mixer: Mixer, owner: int, kind: str) -> int | None:
    return owner if kind == CAMERA else lanes.find_lane(mixer, owner, kind)


def values_of(mixer: Mixer, owner: int, kind: str, time: float) -> dict[Trait, float]:
    """Of a CAMERA, a PROP or the LIGHT, by its keys alone."""
    curves = mixer.curves(lane_of(mixer, owner, kind) or 0)
    return _unkeyed(mixer, owner, kind) | curves.values(time)


def is_keyed(mixer: Mixer, owner: int, kind: str) -> bool:
    return bool(mixer.curves(lane_of(mixer, owner, kind) or 0).times)


def _on_its_mark(
    mixer: Mixer, prop: int, values: Mapping[Trait, float], group: object
) -> dict[Trait, float]:
    """A prop that has no keys goes over the floor by its mark, where feet will find it.

    Returns the values that a mark cannot give.
    """
    wanted, usual = values_of(mixer, prop, PROP, 0.0) | dict(values), _unkeyed(mixer, prop, PROP)
    on_floor = (*things.PLACE[:2], things.PAN)
    operations.move_mark(mixer.workspace, prop, Stance(*(wanted[t] for t in on_floor)), group)
    channels = mixer.curves(lane_of(mixer, prop, PROP) or 0)
    rest = {
        trait: value
        for trait, value in wanted.items()
        if trait not in (*on_floor, WEIGHT) and not math.isclose(value, usual[trait], abs_tol=1e-6)
    }
    if spent := [key for trait, key in channels.key_of.items() if trait not in (*rest, WEIGHT)]:
        mixer.project.command("move a prop", [CHANNELS.change(key, None) for key in spent], group)
    mixer.casting.sync()
    return rest


def set_thing(
    mixer: Mixer,
    owner: int,
    kind: str,
    values: Mapping[Trait, float],
    time: float,
    *,
    keyed: bool = False,
    ease: str = SMOOTH,
    group: object = None,
) -> None:
    """It is given a key at that time if it has any already, or if it is to be `keyed`."""
    group, usual = group or object(), _unkeyed(mixer, owner, kind)
    keyed = keyed or is_keyed(mixer, owner, kind)
    if keyed:
        values = values_of(mixer, owner, kind, time) | dict(values)
        values.pop(WEIGHT, None)
    elif kind == PROP and not (values := _on_its_mark(mixer, owner, values, group)):
        return

    def put(lane: int) -> None:
        keys.set_values(
            mixer, lane, values, time if keyed else None, usual=usual, ease=ease, group=group
        )

    if kind == CAMERA:
        for parameter in SHOT:  # a fader lets go, as it does of any value that is edited
            mixer.workspace.overrides.pop(address_on(owner, parameter), None)
        put(owner)
    else:
        lanes.with_lane(mixer, owner, kind, put, group)


def keep_held_prop(mixer: Mixer, plan: ShotPlan, prop: int, time: float, group: object) -> None:
    """Before a prop is moved at some time, key it where hands take it up and put it down.

    Or else that edit would also move it before it was picked up.
    """
    if not (holds := plan.holds.get(prop)) or is_keyed(mixer, prop, PROP):
        return
    if time <= holds[0][1].start:
        return
    let_go = max(
        (strip.end for _, strip, _ in holds if strip.end < time and not strip.holds), default=None
    )
    moments = [holds[0][1].start - 1 / mixer.fps, *([] if let_go is None else [let_go])]
    for moment, place in [(moment, Instant(plan, moment).prop(prop)) for moment in moments]:
        values = things.values_of(place, {})
        set_thing(mixer, prop, PROP, values, max(moment, 0.0), keyed=True, group=group)
