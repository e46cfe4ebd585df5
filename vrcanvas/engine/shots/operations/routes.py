"""Edits of where a strip's walk goes, and of when its feet are down."""

from collections.abc import Sequence

import numpy as np

from vrcanvas.engine.shots.lanes import FloorPoint, Route, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.motions import STILL
from vrcanvas.engine.shots.operations import strips, timing
from vrcanvas.engine.shots.operations.ripple import OFF, Ripple
from vrcanvas.engine.shots.records import LANES
from vrcanvas.errors import UserError
from vrcanvas.motion import path, routes
from vrcanvas.motion.plants import FootBar

EASING = 0.35  # seconds that a start from standing adds to a walk, as does a stop
SHORTEST_PATH = 0.05  # metres


def _owner(mixer: Mixer, key: int) -> int:
    return mixer.project.document[LANES][mixer.strips[key].lane].owner


def points_of(mixer: Mixer, key: int) -> tuple[FloorPoint, ...]:
    """Of a strip's path as it is walked: it begins wherever the strip before has left them."""
    route, scale = mixer.strips[key].route, mixer.scale_of(_owner(mixer, key))
    if route is None or route.leader:
        return ()
    start = mixer.start_of(key)
    return ((scale * start.x, scale * start.y), *route.points[1:]) if start else route.points


def length_of(points: Sequence[FloorPoint]) -> float:
    return float(path.lengths_along(routes.curve_through(np.array(points)))[-1])


def own_pace(mixer: Mixer, key: int) -> float:
    """Of a strip's source on the stage, in metres a second. Raises a UserError if it has none."""
    motion = mixer.supply.source_motion(key) or (key in mixer.timed and mixer.timed[key].motion)
    if not motion:
        raise UserError("This strip's motion is not ready; try again in a moment")
    if motion.pace < STILL * min(motion.rig.act.clip.skeleton.size, 1.0):
        raise UserError("This strip's motion does not travel; choose a walk, a run or a gait")
    return motion.pace * mixer.scale_of(_owner(mixer, key))


def natural_seconds(mixer: Mixer, key: int, route: Route, points: Sequence[FloorPoint]) -> float:
    easing = EASING * (route.from_standing + route.to_standing)
    seconds = length_of(points) / own_pace(mixer, key) + easing
    return max(mixer.on_frame(seconds), 1 / mixer.fps)


def _on_route(strip: Strip, route: Route | None, seconds: float) -> Strip:
    return strip._replace(
        route=route, seconds=seconds, slip=0.0, speed=1.0, to_end=False, repeats=True, bars=None
    )


def set_path(
    mixer: Mixer,
    key: int,
    points: Sequence[FloorPoint],
    end: float | None = None,
    reach: str = OFF,
    group: object = None,
) -> None:
    """Have a strip walk through points on the stage. They arrive at `end`, or at its own pace.

    One point is a spot to walk to. A path that follows another strip begins where that ends.
    """
    strip, owner = mixer.strips[key], _owner(mixer, key)
    scale, start = mixer.scale_of(owner), mixer.start_of(key, as_a_path=True)
    here = start or mixer.home(owner)
    origin = (scale * here.x, scale * here.y)
    if len(points) == 1 or (start and length_of([origin, points[0]]) > 0.5):
        points = [origin, *points]
    elif start:
        points = [origin, *points[1:]]
    if length_of(points) < SHORTEST_PATH:
        raise UserError("That path has no length; draw a longer one")
    route = (strip.route or Route(1.0))._replace(points=tuple(points), leader=0, facing=None)
    natural = natural_seconds(mixer, key, route, points)
    seconds = natural if end is None else end - strip.start
    walking = _on_route(strip, route._replace(seconds=seconds), seconds)._replace(carries_on=True)
    later = Ripple.after(mixer, [key], reach).shifted(seconds - strip.seconds)
    strips.put(mixer, "draw a path", {key: walking}, group, later)


def change_route(mixer: Mixer, key: int, group: object = None, **fields: object) -> None:
    """Its points, its offset or its ends. It still takes as long."""
    route = mixer.strips[key].route
    assert route
    changed = route._replace(**fields)  # type: ignore[arg-type]
    strips.edit_strips(mixer, [key], "change a path", group, route=changed, bars=None)


def pace_naturally(mixer: Mixer, key: int, reach: str = OFF) -> None:
    strip = mixer.strips[key]
    assert strip.route
    factor = natural_seconds(mixer, key, strip.route, points_of(mixer, key)) / strip.route.seconds
    timing.retime(mixer, [key], timing.STRETCH_END, strip.seconds * (factor - 1), reach)


def keep_beside(
    mixer: Mixer, key: int, leader: int, offset: FloorPoint | None = None, group: object = None
) -> None:
    """With no offset they keep to their leader's left, with room for both, to the leader's end."""
    strip, owner = mixer.strips[key], _owner(mixer, key)
    if leader == owner or mixer.leads(owner, leader, mixer.shot_key):
        raise UserError("They cannot keep beside one who is keeping beside them")
    own_pace(mixer, key)
    to_end = strip.to_end and strip.leader == leader
    if offset is None:
        sizes = [mixer.stage.extent_of(who) for who in (owner, leader) if who in mixer.stage.shown]
        offset = (round(sum(min(radius, 0.35 * height) for radius, height in sizes), 2), 0.0)
        to_end = all(other.start <= strip.start for other in mixer.strips_on(strip.lane).values())
    walking = _on_route(strip, Route(strip.seconds, leader=leader, offset=offset), strip.seconds)
    strips.put(mixer, "keep beside a performer", {key: walking._replace(to_end=to_end)}, group)


def leave_route(mixer: Mixer, key: int) -> None:
    strip = mixer.strips[key]
    strips.put(mixer, "leave a path", {key: _on_route(strip, None, strip.seconds)})


def set_bars(mixer: Mixer, key: int, bars: Sequence[FootBar] | None, group: object = None) -> None:
    """When a strip's feet are down, by its source's time. With None, that is found again."""
    merged: list[FootBar] = []
    for bar in sorted(bars or ()):
        if merged and merged[-1].foot == bar.foot and bar.first <= merged[-1].last:
            merged[-1] = merged[-1]._replace(last=max(merged[-1].last, bar.last))
        elif bar.last > bar.first:
            merged.append(bar)
    corrected = None if bars is None else tuple(merged)
    strips.edit_strips(mixer, [key], "correct foot contacts", group, bars=corrected)
