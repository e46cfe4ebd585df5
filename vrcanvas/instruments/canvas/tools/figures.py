"""Pose: pulling poses off curves, carrying them, and dropping them as keys."""

import math

from vrcanvas.engine.choice import Span
from vrcanvas.engine.figure import Figure, pose_of
from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.operations.poses import add_pose, move_pose, set_key
from vrcanvas.instruments.canvas.parameters import FALLOFF
from vrcanvas.instruments.canvas.records import FIGURES, REGIONS
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.instruments.canvas.tools.easel import (
    FIGURE_HEIGHT,
    KEY_LIFT,
    Easel,
    Gesture,
    Tool,
)


def free_point(easel: Easel) -> Point:
    """A spot on the visible sheet, as far as can be from what is there."""
    left, top, right, bottom = easel.viewport.visible
    taken = [
        at for figure in easel.document[FIGURES].values() if (at := easel.figure_point(figure))
    ]
    room = FIGURE_HEIGHT * easel.viewport.sign_size * 0.8
    points = [
        (left + (right - left) * (column + 0.7) / 7.4, top + (bottom - top) * row)
        for row in (0.85, 0.62, 0.38, 0.15)
        for column in range(7)
    ]

    def clear(point: Point) -> bool:
        crowded = easel.graph.pick(point, room * 0.7) or any(
            math.dist(point, at) < room for at in taken
        )
        return not crowded and not any(
            region.holds([point])[0] for region in easel.document[REGIONS].values()
        )

    return next(filter(clear, points), points[0])


def _hover(easel: Easel) -> None:
    if (key := easel.figure_under()) is not None:
        easel.marks.glow = Thing("figures", key)
        easel.marks.preview = Playhead(easel.document[FIGURES][key].act)
        easel.say(f"{easel.verbs.drag} this pose into a region, or onto a curve as a key.")
    else:
        easel.scrub(easel.curve_under())
        easel.say(f"{easel.verbs.drag} from a curve to pull that frame off it as a pose.")


def _press(easel: Easel) -> Gesture:
    if thing := easel.marks.glow:
        yield from carry(easel, thing.key)
    elif spot := easel.marks.hover:
        act, (x, y) = easel.motions.played(spot.curve), easel.at
        pose = pose_of(act, spot.share * act.clip.duration)
        key = add_pose(easel.project, pose, (x, y - easel.key_lift), easel.group)
        yield from carry(easel, key, fresh=True)


def carry(easel: Easel, key: int, fresh: bool = False) -> Gesture:
    figure, start, target = easel.document[FIGURES][key], easel.at, None
    easel.attend(Thing("figures", key))
    for at in easel.drag():
        easel.marks.preview = Playhead(figure.act)
        if easel.dragged:
            target = easel.curve_under()
            fresh = fresh and math.dist(at, start) < easel.reach(KEY_LIFT / 2)
            easel.marks.hover = target = None if fresh else target
            lift = easel.key_lift if target else 0.0
            x, y = easel.point_of(target) if target else at
            move_pose(easel.project, key, (x, y - lift), easel.group)
            easel.say("Let go to make it a key here." if target else "Let go to put it down.")
        yield
    if target:
        _pin(easel, key, figure, target)
    elif not easel.dragged and not fresh:
        easel.attend(Thing("figures", key), opening=True)
    elif (region := easel.region_under()) is not None:
        check_region(easel, region)


def _pin(easel: Easel, key: int, figure: Figure, spot: Spot) -> None:
    act = easel.motions.plain(spot.curve)
    if not easel.fit(act, figure.act):
        return
    frame = frame_at(act.clip, spot.share)
    falloff = figure.pin.falloff if figure.pin else easel.workspace.value(FALLOFF)
    set_key(easel.motions, key, spot, falloff, free_point(easel), easel.group)
    easel.attend(Thing("figures", key), opening=True)
    easel.select((Span(spot.curve, 0.0, 1.0),), frame / act.clip.fps, easel.group)


def check_region(easel: Easel, region: int) -> None:
    """Say which pose, if any, is left out of a region's blend."""
    poses = [figure.act for figure in easel.fields.members(region).values()]
    for pose in poses[1:]:
        if not easel.fit(poses[0], pose):
            return


POSE = Tool("Pose", "p", "Pull poses off curves, and drop them as keys", _hover, _press)
