"""A strip's motion carried along its route, with its feet corrected. It is done in a job."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.shots import motions
from vrcanvas.engine.shots.lanes import Route
from vrcanvas.engine.shots.motion_lane import LaneExcerpt
from vrcanvas.engine.shots.motions import StripMotion
from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout
from vrcanvas.kernels import Array
from vrcanvas.motion import course_walking, plants, routes
from vrcanvas.motion.plants import FootBar
from vrcanvas.motion.stance import Stance


class Leader(NamedTuple):
    """The one whom a walk keeps beside."""

    lane: LaneExcerpt | None  # None if they stand on their mark
    mark: Stance
    scale: float
    first: float  # the time at which the walk begins


class Walk(NamedTuple):
    """All that decides the course of a walk."""

    route: Route
    scale: float  # of the walker. The course is on the stage, shrunk to their own size.
    start: Stance | None  # where they are on that as it begins, if they carry on from there
    leader: Leader | None = None


def _course_of_leader(leader: Leader, seconds: float) -> Array:
    """On the stage."""
    stances, lane = [], leader.lane.played() if leader.lane else None
    for frame in range(max(round(seconds * FPS), 1) + 1):
        x, y, heading = lane.stance(leader.first + frame / FPS) if lane else Stance()
        stances.append(leader.mark.then(Stance(leader.scale * x, leader.scale * y, heading)))
    course = np.array(stances)
    course[:, 2] = np.unwrap(course[:, 2])
    return course


def _course(walk: Walk) -> Array:
    route, scale, start, leader = walk
    if leader:
        course = _course_of_leader(leader, route.seconds) / (scale, scale, 1)
        return routes.beside(course, FPS, (route.offset[0] / scale, route.offset[1] / scale), start)
    points = np.array(route.points) / scale
    if start:
        points[0] = start[:2]
    facing = start.heading if start else route.facing
    return routes.along(points, route.seconds, FPS, facing, route.from_standing, route.to_standing)


def finished(
    motion: StripMotion, rig: Rig, walk: Walk | None, bars: tuple[FootBar, ...] | None
) -> StripMotion:
    clip, course, loops = motion.clip, motion.course, motion.loops
    assert clip
    if walk:
        course, loops = _course(walk), False
        clip = course_walking.walked(clip, rig.act.clip, course, FPS)
    if bars is not None:
        feet = len(clip.skeleton.anatomy.feet) if clip.skeleton.anatomy else 0
        bars = tuple(bar for bar in bars if bar.foot < feet)
        clip = plants.planted(clip, bars, loops)
    layout = Layout(motion.take.layout.joints, motion.take.layout.morphs)
    take = takes.of_clip(0, clip, layout)
    return replace(
        motions.studied(rig, clip, loops, bars),
        take=take,
        course=course,
        notes=None if walk else motion.notes,
    )
