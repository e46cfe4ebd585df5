"""A track's take: one float32 row for each frame that was performed, with that frame's time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions, slots
from vrcanvas.motion.clip import Clip

# A row begins with whole seconds, their fraction (float32 alone would blur an hour), and "lost".
LOST, HEAD = 2, 3
PROP = slots.WIDTH + 2  # a slot, the holder, and since when
NOBODY, NEVER = -1, -1e9  # holds a prop, and has held it
SETTLE = 0.3  # seconds in which a difference of height is made up after a punch
NO_RIGGING = np.zeros(0)
RiggingRows = tuple[Array, Array, float]  # before and after a time, and the share of the way


class Carried(NamedTuple):
    """Of all who have touched a prop, the last to take it has the say."""

    place: Placement = Placement()  # in its holder's frame, or else on the stage
    holder: int = NOBODY  # a joint
    since: float = NEVER  # seconds


class Layout(NamedTuple):
    """What a row holds after its head: joints, morphs, a camera, rigging, and then props."""

    joints: tuple[int, ...] = ()
    morphs: tuple[int, ...] = ()
    camera: bool = False
    props: tuple[int, ...] = ()
    rigging: int = 0  # numbers for its strings and bars, which only its track's source can read

    @property
    def after_morphs(self) -> int:
        return HEAD + slots.WIDTH * len(self.joints) + len(self.morphs)

    @property
    def after_camera(self) -> int:
        return self.after_morphs + slots.WIDTH if self.camera else self.after_morphs

    @property
    def after_rigging(self) -> int:
        return self.after_camera + self.rigging

    @property
    def width(self) -> int:
        return self.after_rigging + PROP * len(self.props)


class LiveSample(NamedTuple):
    """What an instrument gives in one frame."""

    pose: Array  # as slots
    morphs: Array
    lost: bool = False
    camera: Placement = Placement()
    props: Mapping[int, Carried] = {}
    rigging: Array = NO_RIGGING  # it is cut or filled to the layout's length


def whole(clip: Clip) -> Layout:
    return Layout(tuple(range(len(clip.skeleton.names))), tuple(range(len(clip.skeleton.morphs))))


def row_of(layout: Layout, time: float, sample: LiveSample) -> Array:
    camera = (*sample.camera.rotation, *sample.camera.position) if layout.camera else ()
    rigging, rest = np.zeros(layout.rigging), list[float]()
    rigging[: len(sample.rigging)] = sample.rigging[: layout.rigging]
    for key in layout.props:
        place, holder, since = sample.props.get(key, Carried())
        rest += (*place.rotation, *place.position, holder, since)
    body = (sample.pose.take(layout.joints, axis=0).ravel(), sample.morphs.take(layout.morphs))
    return np.concatenate(
        ((*divmod(time, 1), sample.lost), *body, camera, rigging, rest), dtype=np.float32
    )


@dataclass(frozen=True, eq=False)
class Take:
    """One recorded take of a track, as a row of numbers for each frame."""

    track: int
    layout: Layout
    rows: Array  # (samples, width); none while it is being recorded
    over: int | None = None  # the take that it is being punched into

    @cached_property
    def times(self) -> Array:
        return self.rows[:, 0].astype(float) + self.rows[:, 1]

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.times[0]), float(self.times[-1])

    @cached_property
    def losses(self) -> list[tuple[float, float]]:
        """From when to when a hand was lost."""
        edges = np.flatnonzero(np.diff(self.rows[:, LOST] > 0, prepend=False, append=False))
        ends = self.times[np.minimum(edges, len(self.rows) - 1)].tolist()
        return list(zip(ends[::2], ends[1::2], strict=True))

    def around(self, time: float) -> tuple[Array, Array, float]:
        """The rows before and after a time, and the share of the way between them."""
        times = self.times
        after = min(int(times.searchsorted(time, "right")), len(times) - 1)
        before = max(after - 1, 0) if times[after] > time else after
        gap = float(times[after] - times[before])
        return (
            self.rows[before],
            self.rows[after],
            (time - float(times[before])) / gap if gap else 0.0,
        )

    def camera(self, time: float) -> Placement:
        a, b, share = self.around(time)
        first = self.layout.after_morphs
        ends = (space.of_slot(row[first:].tolist()) for row in (a, b))
        return space.towards(next(ends), next(ends), share, share)

    def rigging(self, time: float) -> RiggingRows:
        (a, b, share), columns = (
            self.around(time),
            slice(self.layout.after_camera, self.layout.after_rigging),
        )
        return a[columns], b[columns], share

    def props(self, time: float) -> dict[int, Carried]:
        (a, b, share), found = self.around(time), {}
        first = self.layout.after_rigging
        pairs = zip(*(row[first:].reshape(-1, PROP).tolist() for row in (a, b)), strict=True)
        for key, (now, then) in zip(self.layout.props, pairs, strict=True):
            moved = share if now[slots.WIDTH :] == then[slots.WIDTH :] else 0.0
            place = space.towards(space.of_slot(now), space.of_slot(then), moved, moved)
            found[key] = Carried(place, round(now[-2]), now[-1])
        return found


def ready(take: Take) -> Take:
    """With what frames ask of it worked out beforehand."""
    _ = take.span, take.losses
    return take


def of_clip(track: int, clip: Clip, layout: Layout | None = None) -> Take:
    """All of its joints and morphs, or those of a layout."""
    times, layout = np.arange(clip.frames) / clip.fps, layout or whole(clip)
    poses = slots.pack(clip)[:, list(layout.joints)].reshape(clip.frames, -1)
    parts = (*np.divmod(times, 1), 0 * times, poses, clip.morphs[:, list(layout.morphs)])
    return ready(Take(track, layout, np.column_stack(parts).astype(np.float32)))


def with_rigging(take: Take, recorded: Take, start: float) -> Take:
    """A take of joints and morphs alone, with the rigging that another has from a time on."""
    nearest = recorded.times.searchsorted(start + take.times).clip(0, len(recorded.rows) - 1)
    rigging = recorded.rows[nearest, recorded.layout.after_camera : recorded.layout.after_rigging]
    layout = take.layout._replace(rigging=recorded.layout.rigging)
    return ready(replace(take, layout=layout, rows=np.hstack([take.rows, rigging])))


def finished(draft: Take, chunks: list[Array], old: Take | None) -> Take:
    """After a punch the old take goes on from wherever the new one has walked to."""
    new = replace(draft, rows=np.concatenate(chunks), over=None)
    if old is None:
        return ready(new)
    began, ended = new.span
    after = old.rows[old.times > ended]
    if len(after) and draft.layout.joints[:1] == (0,):
        root, (a, b, share) = slice(HEAD, HEAD + slots.WIDTH), old.around(ended)
        was = space.towards(
            space.of_slot(a[root].tolist()), space.of_slot(b[root].tolist()), share, share
        )
        now = space.of_slot(new.rows[-1, root].tolist())
        _, _, z, w = space.multiply(now.rotation, space.inverse(was.rotation))
        turn, roots = quaternions.about(quaternions.Z, 2 * math.atan2(z, w)), after[:, root]
        roots[:, slots.TURN] = quaternions.multiply(turn, roots[:, slots.TURN])
        roots[:, slots.PLACE] = (
            quaternions.rotate(turn, roots[:, slots.PLACE] - was.position) + now.position
        )
        since = old.times[old.times > ended] - ended
        roots[:, -1] -= (now.position[2] - was.position[2]) * np.minimum(since / SETTLE, 1)
    return ready(replace(new, rows=np.concatenate([old.rows[old.times < began], new.rows, after])))
