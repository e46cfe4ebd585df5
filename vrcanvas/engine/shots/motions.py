"""A strip's motion on its performer's body. Making one is slow, so it is done in a job."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.tracks import bounce, mix, takes
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout, Take
from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import laps, mirror, path, plants, slots, splice, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform, obstacle
from vrcanvas.motion.plants import FootBar
from vrcanvas.motion.stance import Stance

ONCE, LAP, STRIDE = "once", "lap", "stride"  # as it is; made to repeat; or to follow a route
STEADY = 0.25  # seconds over which the sway of the hips is taken out of a course
SHORT_LAP = 2.5  # seconds; a course goes straight through a lap that is shorter
ASKEW = math.radians(45)  # by which hips may be turned from the way that a motion is meant to face
STILL = 0.15  # metres a second
ALIKE = 0.08  # of a body's size, by which two poses may differ
LANDING = 0.04  # seconds in which a foot becomes firm


@dataclass(frozen=True, eq=False)
class StripMotion:
    """What a strip plays. Its times are its own, from its first frame."""

    rig: Rig
    take: Take  # its rows, as they are laid on a pose
    clip: Clip | None = None  # the same, evenly sampled; a take that needs no joins has none
    course: Array | None = None  # (frames, 3): x, y and heading, without the sway of the hips
    feet: Array | None = None  # (frames, feet, 3): the x and y of each ball, and how firm it is
    bars: tuple[FootBar, ...] = ()
    loops: bool = False
    notes: Any = None  # that its source made on it
    unmirroring: mirror.Unmirroring | None = None  # if it is mirrored, and its rigging is not

    @cached_property
    def seconds(self) -> float:
        return self.take.span[1]

    @cached_property
    def lap(self) -> Stance:
        """The move over the floor from one repeat to the next."""
        assert self.clip
        x, y, heading = self.clip.stance(-1).then(self.clip.stance(0).inverse())
        return Stance(x, y, math.remainder(heading, math.tau))

    @cached_property
    def pace(self) -> float:
        """Metres a second."""
        if self.course is None or not self.seconds:
            return 0.0
        return float(path.lengths_along(self.course[:, :2])[-1]) / self.seconds

    @cached_property
    def is_cyclic(self) -> bool:
        """Whether it could sensibly go on: it ends as it began, or is still upright and going."""
        if self.clip is None or self.take.track or not self.seconds:
            return False
        first, last = (
            self.clip[np.array([frame])].standing_at(Stance()).points()[0] for frame in (0, -1)
        )
        changes = np.abs(last - first) / self.clip.skeleton.size
        return bool(changes.max() < ALIKE or (self.pace > STILL and changes[:, 2].mean() < ALIKE))

    def within(self, time: float) -> tuple[float, Stance]:
        """Where in it a time falls, and how far the repeats before have carried it."""
        if not (self.loops and self.seconds):
            return min(max(time, 0.0), self.seconds), _NOWHERE
        count, time = divmod(time, self.seconds)
        x, y, heading = self.lap
        turn = cmath.rect(1, heading)
        steps = count if abs(heading) < 1e-7 else (cmath.rect(1, count * heading) - 1) / (turn - 1)
        gone = complex(x, y) * steps
        return time, Stance(gone.real, gone.imag, count * heading)

    def _row(self, table: Array, time: float) -> Array:
        assert self.clip
        frame = time * self.clip.fps
        before = min(int(frame), len(table) - 1)
        after = min(before + 1, len(table) - 1)
        return table[before] + (frame - before) * (table[after] - table[before])

    def stance(self, time: float) -> Stance:
        time, gone = self.within(time)
        if self.course is None:
            return _stance_in(self.take, self.rig, time)
        return gone.then(Stance(*self._row(self.course, time).tolist()))

    def firmness(self, times: Array) -> Array:
        """Of each foot, (times, feet)."""
        assert self.clip and self.feet is not None
        times = times % self.seconds if self.loops and self.seconds else times
        frames = (times * self.clip.fps + 0.5).astype(int).clip(0, len(self.feet) - 1)
        return self.feet[frames, :, 2]

    def ball(self, foot: int, time: float) -> Stance:
        """Where a foot is. The heading means nothing."""
        assert self.feet is not None
        time, gone = self.within(time)
        return gone.then(Stance(*self._row(self.feet, time)[foot, :2].tolist()))


_NOWHERE = Stance()


def _stance_in(take: Take, rig: Rig, time: float) -> Stance:
    pose = mix.at_ease(rig)
    mix.MixedTake(rig, take).lay(time, *pose)
    x, y, _ = pose[0][0, slots.PLACE].tolist()
    return Stance(x, y, rig.act.clip.skeleton.heading(pose[0][:, slots.TURN]))


def _facing(clip: Clip) -> Array:
    """The heading of the hips in each frame, unwrapped."""
    return np.unwrap([clip.skeleton.heading(rotations) for rotations in clip.rotations])


def _course(clip: Clip, loops: bool) -> Array:
    """Hips sway in a walk, and stand askew in many an idle, so they are only a guide."""
    course = np.column_stack([clip.root[:, :2], _facing(clip)])
    if clip.frames < 3:
        return course
    if loops and clip.duration < SHORT_LAP:
        line = np.linspace(course[0], course[-1], clip.frames)
        course = line + (course - line)[:-1].mean(axis=0)
    else:
        course = path.rounded(course, STEADY * clip.fps)
    (dx, dy, turned), meant = course[-1] - course[0], 0.0
    if math.hypot(dx, dy) > STILL * clip.duration:
        meant = math.atan2(dx, -dy)
    elif clip.skeleton.model is None or clip.authored is None:
        return course
    offs = np.remainder(course[:, 2] - meant + math.pi, math.tau) - math.pi
    if np.abs(offs).max() < ASKEW and abs(turned) < (1e-3 if loops else ASKEW / 4):
        course[:, 2] -= offs
    return course


def _feet(clip: Clip, bars: tuple[FootBar, ...], loops: bool) -> Array | None:
    if (anatomy := clip.skeleton.anatomy) is None:
        return None
    feet, times = np.zeros((clip.frames, len(anatomy.feet), 3)), np.arange(clip.frames) / clip.fps
    for foot, limb in enumerate(anatomy.feet):
        feet[:, foot, :2] = clip.points_on_line((limb.ball,))[0][:, :2]
    for foot, first, last in bars:
        if foot < len(anatomy.feet):
            outside = np.maximum(first - times, times - last)
            feet[:, foot, 2] = np.maximum(feet[:, foot, 2], np.clip(1 - outside / LANDING, 0, 1))
    return feet


def as_recorded(rig: Rig, take: Take) -> StripMotion:
    """It is quick, but can only be played where it was performed."""
    return StripMotion(rig, take)


def studied(
    rig: Rig, clip: Clip, loops: bool = False, bars: tuple[FootBar, ...] | None = None
) -> StripMotion:
    """With all that joining it to another needs."""
    bars = plants.bars_of(clip) if bars is None else bars
    course, feet = _course(clip, loops), _feet(clip, bars, loops)
    return StripMotion(rig, takes.of_clip(0, clip), clip, course, feet, bars, loops)


def _shaped(clip: Clip, form: str, mirrored: bool) -> Clip:
    if form == ONCE:
        shaped = travel.with_travel(clip)
    else:
        shaped = laps.lap_of(clip) if form == LAP else laps.stride_of(clip)
    if mirrored:
        shaped = mirror.mirrored(shaped, Stance(*_course(shaped, form != ONCE)[0]))
    return replace(shaped, authored=clip.authored)


def of_order(order: MotionOrder, rig: Rig, form: str, mirrored: bool) -> StripMotion:
    """It begins on the mark, facing as that does."""
    act, notes = order.make(order.given) if order.make else (order.like, None)
    if problem := obstacle(rig.act.clip, act.clip):
        raise UserError(f"{act.clip.title} cannot be played in this shot: {problem}")
    clip = act.clip.carried(Stance(), -act.centre[2])
    if skipped := splice.false_start(clip):
        clip = clip[skipped:]
    clip = conform(clip, replace(rig.act.clip, fps=clip.fps))
    clip = replace(clip, loops=act.clip.loops, floor=0.0)
    clip = _shaped(clip, form, mirrored)
    start = Stance(*_course(clip, form != ONCE)[0].tolist())
    motion = studied(rig, clip.carried(start.inverse()), form != ONCE)
    # Turning it has hidden the way that its maker faced it, so the course is the one found before.
    course = np.array([start.inverse().then(Stance(*row)) for row in _course(clip, form != ONCE)])
    return replace(motion, course=course, notes=notes if form == ONCE or act.clip.loops else None)


def _mirrored_layout(layout: Layout, rig: Rig) -> Layout:
    partners = mirror.partners(rig.act.clip.skeleton)
    return layout._replace(joints=tuple(sorted(partners[joint] for joint in layout.joints)))


def _start_in(clip: Clip, lap: Clip) -> float:
    """Seconds into a clip at which a lap of it begins. Its middle is least changed by its seam."""
    middle = lap.frames // 2
    likeness = np.abs((clip.rotations[:, 1:] * lap.rotations[middle, 1:]).sum(axis=2)).sum(axis=1)
    starts = likeness[middle:][: max(clip.frames - lap.frames, 0) + 1]
    return int(starts.argmax()) / clip.fps if len(starts) else 0.0


def of_take(take: Take, rig: Rig, form: str, mirrored: bool) -> StripMotion:
    """Where it was performed. Unless it repeats or is mirrored, it keeps every sample."""
    clip = bounce.as_clip(rig, take)
    if form == ONCE and not mirrored:
        return replace(studied(rig, clip), take=take)
    clip = mirror.mirrored(clip, Stance()) if mirrored else clip
    motion = studied(rig, clip if form == ONCE else _shaped(clip, form, False), form != ONCE)
    assert motion.clip
    layout = _mirrored_layout(take.layout, rig) if mirrored else take.layout
    shaped = takes.of_clip(0, motion.clip, Layout(layout.joints, layout.morphs))
    if layout.rigging and form != STRIDE:
        shaped = takes.with_rigging(shaped, take, _start_in(clip, motion.clip))
        motion = replace(
            motion, unmirroring=mirror.unmirroring(clip.skeleton) if mirrored else None
        )
    return replace(motion, take=shaped)
