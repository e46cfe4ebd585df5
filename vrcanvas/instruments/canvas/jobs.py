"""The rest of the canvas's slow work. It runs in the worker process, on plain data."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.body import Body
from vrcanvas.engine.figure import still
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.field import PoseField
from vrcanvas.kernels import Array
from vrcanvas.motion import footlock, handles, matching, mirror, splice, timing, titles, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform, obstacle
from vrcanvas.motion.splice import Blend
from vrcanvas.motion.stance import Stance


class Crossing(NamedTuple):
    """The transition that takes a roaming performer from one motion into the next."""

    leave: float  # seconds into the outgoing motion
    enter: float  # seconds into the incoming one at which `onward` begins
    onward: Act


def bridge(like: Act, outgoing: Act, incoming: Act, blend: Blend) -> Crossing:
    """The way from the second half of one motion into the first of another, in `like`'s body."""
    a, b = (
        replace(
            conform(travel.with_travel(act.clip.carried(Stance(), -act.centre[2])), like.clip),
            floor=0.0,
        )
        for act in (outgoing, incoming)
    )
    step = splice.transition(a, b, blend, splice.halves(a)[1], splice.halves(b)[0])
    # The next bridge leaves from the incoming clip's own height, so ease back to it.
    root, settled = step.onward.root.copy(), max(b.frames // 2 - step.enter, 1)
    root[:, 2] += (b.root[-1, 2] - root[-1, 2]) * np.minimum(np.arange(len(root)) / settled, 1)
    onward = replace(step.onward, root=root, name=b.name)
    return Crossing(step.leave / a.fps, step.enter / a.fps, still(onward, like.body))


def mismatch(outgoing: Act, incoming: Act) -> float:
    a, b = outgoing.clip, incoming.clip
    return matching.mismatch(a[-round(3 * a.fps) - 1 :], b[: round(3 * b.fps) + 1])


def good_places(along: Act, other: Act) -> tuple[matching.Places, matching.Places]:
    return matching.good_places(along.clip, other.clip)


class Reworked(NamedTuple):
    """A motion after it has been mirrored, reversed, looped or retimed."""

    act: Act
    sources: Array  # the share of the old motion that each frame of the new one shows
    poses: list[Clip]  # of its keys


def rework(act: Act, poses: list[Clip], how: str, detail: tuple[Array, Array] | Blend) -> Reworked:
    """`how` is "mirrored", "reversed", "looped" with a blend, or "retimed" with a timing."""
    old = act.clip
    frames = np.arange(old.frames, dtype=float)
    if how == "mirrored":
        clip = replace(mirror.mirrored(old), loops=old.loops)
        poses = [mirror.mirrored(pose, about=Stance()) for pose in poses]
    elif how == "reversed":
        clip, frames = replace(old[::-1], loops=old.loops), frames[::-1]
    elif isinstance(detail, Blend):
        looped = splice.looped(old, detail)
        clip = looped.clip
        frames = looped.entries[0].in_part * old.fps + np.arange(clip.frames)
        at, part_time = looped.entries[-1]  # from here on it is the start again
        frames[round(at * old.fps) :] += (part_time - at - looped.entries[0].in_part) * old.fps
    else:
        frames = timing.time_map(old, *detail)
        clip = replace(old.sampled(frames), loops=old.loops)
    undone = how in ("mirrored", "reversed") and old.name.endswith(f" {how}")
    name = titles.short(old.name).removesuffix(f" {how}") + ("" if undone else f" {how}")
    made = prepare(replace(clip, name=name), floor=act.centre[2])
    return Reworked(made, frames / max(old.frames - 1, 1), poses)


class BodyField(NamedTuple):
    """Poses that can be blended by position, and the body to show the blend on."""

    poses: PoseField
    body: Body


def field(
    places: tuple[tuple[float, ...], ...], poses: tuple[Act, ...], method: str, power: float
) -> BodyField:
    """Poses that cannot be put on the first's skeleton are left out."""
    kin = [index for index, pose in enumerate(poses) if not obstacle(poses[0].clip, pose.clip)]
    blended = PoseField(np.array(places)[kin], [poses[index].clip for index in kin], method, power)
    return BodyField(blended, poses[0].body)


def performance(field: BodyField, rows: list[tuple[float, ...]], walks: bool, name: str) -> Act:
    """Each row is a time and a place in the field."""
    table = np.array(rows)
    clip = field.poses.performed(table[:, 0], table[:, 1:])
    return prepare(replace(travel.carried_by_feet(clip) if walks else clip, name=name), floor=0.0)


def trail(clip: Clip, name: str) -> tuple[handles.Handle, Array]:
    for handle in handles.handles(clip.skeleton):
        if handle.name == name:
            return handle, clip.points()[:, handle.point]
    raise UserError(f"no {name} was found in {clip.name}; show the trail of its root")


def follow_trail(act: Act, handle: handles.Handle, targets: Array) -> Act:
    clip = handles.pulled(act.clip, handle, targets, travelling=True)
    if handle.limb is None:  # a pull on a limb moves no other foot, and its own must obey
        moved = np.abs(targets - act.clip.points()[:, handle.point]).max(axis=1) > 1e-3
        clip = footlock.locked(clip, moved, like=act.clip)
    return replace(act, clip=replace(clip, loops=act.clip.loops, floor=act.centre[2]))
