"""Pose: pulling poses off curves, carrying them, and dropping them as keys."""

import math
from dataclasses import replace

from vrcanvas.engine.choice import Span
from vrcanvas.engine.figure import Figure, Pin, pose_of
from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.parameters import FALLOFF
from vrcanvas.instruments.canvas.records import FIGURES, REGIONS
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.instruments.canvas.tools.easel import (
    FIGURE_HEIGHT,
    KEY_LIFT,
    Easel,
    Gesture,
    Thing,
    Tool,
)


def free_point(easel: Easel) -> Point:
    """A spot on the visible sheet, as far as can be from what is there."""
    left, top, right, bottom = easel.viewport.visible
    taken = [at for f in easel.document[FIGURES].values() if (at := easel.figure_point(f))]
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
            r.holds([point])[0] for r in easel.document[REGIONS].values()
        )

    return next(filter(clear, points), points[0])


def _hover(easel: Easel) -> None:
    if (key := easel.figure_under()) is not None:
        easel.marks.glow = Thing("figures", key)
        easel.marks.preview = Playhead(easel.document[FIGURES][key].act)
        easel.say("Drag this pose into a region, or onto a curve to make it a key there.")
    else:
        easel.scrub(easel.curve_under())
        easel.say("Drag from a curve to pull that frame off it as a pose.")


def _press(easel: Easel) -> Gesture:
    if thing := easel.marks.glow:
        yield from carry(easel, thing.key)
    elif spot := easel.marks.hover:
        act, key, (x, y) = (
            easel.motions.played(spot.curve),
            easel.workspace.project.new_id(),
            easel.at,
        )
        pose = pose_of(act, spot.share * act.clip.duration)
        above = (x, y - KEY_LIFT * easel.viewport.sign_size)
        easel.edit("pull a pose", FIGURES.change(key, Figure(pose, above)))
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
            lift = KEY_LIFT * easel.viewport.sign_size if target else 0.0
            x, y = easel.point_of(target) if target else at
            easel.edit("move a pose", FIGURES.change(key, Figure(figure.act, (x, y - lift))))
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
    for other, rival, pin in easel.motions.keys(spot.curve):
        if frame_at(act.clip, pin.share) == frame:  # it gives way, and is left beside the curve
            easel.edit("set a key", FIGURES.change(other, Figure(rival.act, free_point(easel))))
    falloff = figure.pin.falloff if figure.pin else easel.workspace.value(FALLOFF)
    pin = Pin(spot.curve, frame / max(act.clip.frames - 1, 1), falloff)
    easel.edit("set a key", FIGURES.change(key, replace(figure, at=(), pin=pin)))
    easel.attend(Thing("figures", key), opening=True)
    easel.select((Span(spot.curve, 0.0, 1.0),), frame / act.clip.fps, easel.group)


def check_region(easel: Easel, region: int) -> None:
    """Say which pose, if any, is left out of a region's blend."""
    poses = [figure.act for figure in easel.fields.members(region).values()]
    all(easel.fit(poses[0], pose) for pose in poses[1:])


POSE = Tool("Pose", "p", "Pull poses off curves, and drop them as keys", _hover, _press)
