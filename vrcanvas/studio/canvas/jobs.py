"""The canvas's slow work. It runs in the worker process, and takes and returns plain data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas import handles
from vrcanvas.instruments.canvas.field import PoseField
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.kernels import Array
from vrcanvas.motion import layering, matching, mirror, resting, splice, timing, warp
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.splice import Blend, Entry
from vrcanvas.motion.stance import Stance
from vrcanvas.stage.act import Act, prepare
from vrcanvas.stage.body import Body
from vrcanvas.stage.figure import still


class Keyed(NamedTuple):
    act: Act
    keys: tuple[tuple[float, Clip, float], ...] = ()  # share, pose and falloff


class Dressed(NamedTuple):
    plain: Act
    keyed: Act
    played: Act  # with layers too


def _keyed(act: Act, keys: Sequence[tuple[float, Clip, float]]) -> Act:
    frames = [
        warp.Keyframe(frame_at(act.clip, share), pose.carried(Stance(), act.centre[2]), falloff)
        for share, pose, falloff in keys
    ]
    return replace(act, clip=warp.warped(act.clip, frames)) if frames else act


def with_layers(base: Keyed, layers: Sequence[tuple[Keyed, float, str]], alone: bool) -> Dressed:
    """If `alone`, the result is the one layer's: just the stretch of the base that it covers."""
    under, tops = _keyed(*base), [_keyed(*top) for top, _, _ in layers]
    clip = under.clip
    for top, (_, share, part) in zip(tops, layers, strict=True):
        clip = layering.layered(clip, top.clip, part, frame_at(clip, share))
    if not alone:
        return Dressed(base.act, under, replace(under, clip=clip) if layers else under)
    covered = frame_at(clip, layers[0][1]) + np.arange(round(tops[0].clip.duration * clip.fps) + 1)
    clip = replace(clip[np.minimum(covered, clip.frames - 1)], name=tops[0].clip.name)
    return Dressed(layers[0][0].act, tops[0], replace(under, clip=clip))


class Cut(NamedTuple):
    """What a selection is made from."""

    parts: tuple[Clip, ...]
    blends: tuple[Blend, ...]  # as many as the parts for a cycle, and otherwise one fewer
    name: str
    floor: float


class Joined(NamedTuple):
    act: Act
    entries: tuple[Entry, ...]
    staged: Act  # the act, or the act from and to a rest pose


def join(cut: Cut) -> Joined:
    parts, closed = list(cut.parts), len(cut.blends) == len(cut.parts)
    joined = splice.cycle(parts, cut.blends) if closed else splice.splice(parts, cut.blends)
    loops = joined.clip.loops or (len(parts) == 1 and parts[0].loops)
    act = prepare(replace(joined.clip, name=cut.name, loops=loops))
    act = replace(act, centre=(*act.centre[:2], cut.floor))
    return Joined(act, joined.entries, act)


def join_from_rest(cut: Cut, like: Clip, rest: Clip | None) -> Joined:
    """The performer keeps the body of `like`, if the motion fits it."""
    joined = join(cut)
    clip = joined.act.clip.carried(Stance(), -cut.floor)
    if like.skeleton.joint_order(clip.skeleton):
        clip = conform(clip, like)
    fits = rest is not None and clip.skeleton.joint_order(rest.skeleton)
    pose = conform(rest, clip) if rest is not None and fits else resting.at_ease(clip)
    staged = prepare(replace(resting.from_rest(clip, pose), name=cut.name))
    return joined._replace(staged=replace(staged, centre=(0.0, 0.0, 0.0)))


class Bridge(NamedTuple):
    leave: float  # seconds into the outgoing motion
    enter: float  # seconds into the incoming one at which `onward` begins
    onward: Act


def bridge(like: Act, outgoing: Act, incoming: Act, blend: Blend) -> Bridge:
    """The way from the second half of one motion into the first of another, in `like`'s body."""
    a, b = (
        conform(act.clip.carried(Stance(), -act.centre[2]), like.clip)
        for act in (outgoing, incoming)
    )
    step = splice.transition(a, b, blend, splice.halves(a)[1], splice.halves(b)[0])
    # The next bridge leaves from the incoming clip's own height, so ease back to it.
    root, settled = step.onward.root.copy(), max(b.frames // 2 - step.enter, 1)
    root[:, 2] += (b.root[-1, 2] - root[-1, 2]) * np.minimum(np.arange(len(root)) / settled, 1)
    onward = replace(step.onward, root=root, name=b.name)
    return Bridge(step.leave / a.fps, step.enter / a.fps, still(onward, like.body))


def mismatch(outgoing: Act, incoming: Act) -> float:
    a, b = outgoing.clip, incoming.clip
    return matching.mismatch(a[-round(3 * a.fps) - 1 :], b[: round(3 * b.fps) + 1])


def good_places(along: Act, other: Act) -> tuple[matching.Places, matching.Places]:
    return matching.good_places(along.clip, other.clip)


class Reworked(NamedTuple):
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
        looped = splice.cycle([old], [detail])
        clip = looped.clip
        frames = looped.entries[0].own * old.fps + np.arange(clip.frames)
    else:
        frames = timing.time_map(old, *detail)
        clip = old.sampled(frames)
    undone = how in ("mirrored", "reversed") and old.name.endswith(f" {how}")
    name = old.name.removesuffix(f" {how}") + ("" if undone else f" {how}")
    made = prepare(replace(clip, name=name))
    made = replace(made, centre=(*made.centre[:2], act.centre[2]))
    return Reworked(made, frames / max(old.frames - 1, 1), poses)


class Field(NamedTuple):
    poses: PoseField
    body: Body


def field(
    places: tuple[tuple[float, ...], ...], poses: tuple[Act, ...], method: str, power: float
) -> Field:
    """Poses of another hierarchy than the first's are left out."""
    first = poses[0].clip.skeleton
    kin = [index for index, pose in enumerate(poses) if first.joint_order(pose.clip.skeleton)]
    blended = PoseField(np.array(places)[kin], [poses[index].clip for index in kin], method, power)
    return Field(blended, poses[0].body)


def performance(field: Field, rows: list[tuple[float, ...]]) -> Act:
    """Each row is a time and a place in the field."""
    table = np.array(rows)
    return prepare(replace(field.poses.performed(table[:, 0], table[:, 1:]), name="performance"))


def trail(clip: Clip, name: str) -> tuple[Clip, handles.Handle, Array]:
    for handle in handles.handles(clip.skeleton):
        if handle.name == name:
            return clip, handle, clip.points()[:, handle.point]
    raise UserError(f"no {name} was found in {clip.name}; show the trail of its root")


def follow_trail(act: Act, handle: handles.Handle, targets: Array) -> Act:
    return replace(act, clip=handles.pulled(act.clip, handle, targets, travelling=True))
