"""Find the strides in tracks of an animal's joints, wherever the animal or the camera goes."""

from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.instruments.gait.build import build_of
from vrcanvas.instruments.gait.sample import left_first
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.clip import Clip

BODY = ("back", "withers", "head", "nose", "tail base", "tail tip")
LEAST_SWING = 0.12  # of the hips' height: how far a toe must go to and fro
FLICKER = 0.12  # seconds: a shorter swing is only a heel that rolls
ALIKE = (0.22, 0.1)  # strides of one gait differ by less: in period, and in any footfall


class Footage(NamedTuple):
    """As the animal faces: X to its left, Y behind it and Z up, in any unit. NaN is not tracked."""

    name: str
    fps: float
    legs: Array  # (frames, 4, 5, 3): each leg's top, knee, hock or wrist, fetlock and toe
    body: Array  # (frames, len(BODY), 3)
    travel: Array  # (frames,): the speed of the hips over the ground
    metres: float | None = 1.0  # in a unit, if that is known
    loop: int = 0  # the frames after which it repeats, if it has been laid end to end

    @property
    def height(self) -> float:
        """Of the hips."""
        drop = self.legs[:, :2, 0, 2] - self.legs[:, :2, 4, 2]
        return float(np.nanpercentile(drop, 85))

    def paw(self, leg: int) -> Array:
        """The fetlock, as rigs' toes often end far below the ground; or else the toe."""
        fetlock, toe = self.legs[:, leg, 3], self.legs[:, leg, 4]
        return toe if np.isnan(fetlock).any() else fetlock


class Stride(NamedTuple):
    """One gait cycle found in an animal's tracked joints."""

    tracks: Footage
    first: int
    last: int  # the frame after it
    footfalls: Array  # NaN for a leg that is not tracked
    duty: Array
    speed: float  # units a second

    @property
    def seconds(self) -> float:
        return (self.last - self.first) / self.tracks.fps


def of_clip(clip: Clip) -> Footage:
    try:
        build = build_of(clip.skeleton)
    except UserError as error:
        raise UserError(f"{clip.name}: {error}") from None
    anatomy, points = clip.skeleton.anatomy, clip.points()
    assert anatomy
    neck, tail = anatomy.neck or anatomy.trunk[-1:], anatomy.tail
    head = anatomy.head if anatomy.head in neck else neck[-1]
    body = (
        anatomy.trunk[len(anatomy.trunk) // 2],
        anatomy.trunk[-1],
        head,
        neck[-1],
        tail[0],
        tail[-1],
    )
    ground = points[..., 0] + 1j * points[..., 1]
    hips, shoulders = (ground[:, build.points[pair, 0]].mean(axis=1) for pair in ([0, 1], [2, 3]))
    ahead = contacts.smooth(np.column_stack([hips, shoulders - hips]), 0.1 * clip.fps)[:, 1]
    seen = (ground - hips[:, None]) * (-1j * np.exp(-1j * np.angle(ahead)))[:, None]
    points = np.stack([seen.real, seen.imag, points[..., 2]], axis=-1)
    legs = points[:, build.points]
    legs[:, :, 2:4][:, build.points[:, 2:4] == build.points[:, 3:]] = np.nan  # bones that it lacks
    travel = np.abs(np.diff(hips, append=hips[-1:])) * clip.fps
    return Footage(clip.name, clip.fps, legs, points[:, body], travel)


def _repeated(tracks: Footage) -> Footage:
    """A short motion that ends as it began is one cycle, and is laid end to end."""
    toes = tracks.legs[:, :, 4] - tracks.legs[:, :, 0]
    step = np.nanmax(np.abs(np.diff(toes, axis=0)), initial=0.0)
    gap = np.nanmax(np.abs(toes[-1] - toes[0]))
    if len(toes) > 3 * tracks.fps or gap > 1.2 * step:
        return tracks
    ends_on_first_frame = gap < 0.3 * step
    repeated = np.tile(np.arange(len(toes) - 1 if ends_on_first_frame else len(toes)), 4)
    return tracks._replace(
        legs=tracks.legs[repeated],
        body=tracks.body[repeated],
        travel=tracks.travel[repeated],
        loop=len(repeated) // 4,
    )


def _stance(tracks: Footage, leg: int) -> tuple[Array, Array]:
    """In which frames a toe is down, and how fast it goes back under the body in each."""
    from scipy.ndimage import maximum_filter1d, minimum_filter1d  # on demand: it is slow to load

    top, toe, second = tracks.legs[:, leg, 0], tracks.paw(leg), max(round(0.8 * tracks.fps), 3)
    back = contacts.smooth(np.gradient(toe[:, 1] - top[:, 1]), 0.012 * tracks.fps) * tracks.fps
    lift = toe[:, 2] - minimum_filter1d(toe[:, 2], second)
    low = lift < np.maximum(0.55 * maximum_filter1d(lift, second), 0.06 * tracks.height)
    usual = maximum_filter1d(contacts.smooth(back * low, 0.04 * tracks.fps), second * 2 // 3)
    down = contacts.smooth(1.0 * (low & (back > 0.4 * usual)), max(0.015 * tracks.fps, 0.9)) > 0.5
    gap = 2 * round(FLICKER * tracks.fps / 2) + 1
    return minimum_filter1d(maximum_filter1d(down, gap), gap), back


def found(tracks: Footage) -> list[Stride]:
    """Those in which every tracked foot lands once."""
    if len(tracks.legs) < 6 or not tracks.height > 0:
        return []
    tracks = _repeated(tracks)
    tracked = [leg for leg in range(4) if np.isfinite(tracks.legs[:, leg, 4]).all()]
    downs, speeds = zip(*(_stance(tracks, leg) for leg in tracked), strict=True)
    landings, strides = [np.flatnonzero(down[1:] & ~down[:-1]) + 1 for down in downs], []
    for first, last in zip(landings[0].tolist(), landings[0][1:].tolist(), strict=False):
        count, window = last - first, slice(first, last)
        # A foot that lands with the first may be a frame early or late.
        early = 0.06 * count
        falls = [at[(at >= first - early) & (at < last - early)] for at in landings]
        swings = np.ptp(
            tracks.legs[window, tracked, 4, 1] - tracks.legs[window, tracked, 0, 1], axis=0
        )
        footfalls, duty = np.full(4, np.nan), np.full(4, np.nan)
        duty[tracked] = [down[window].mean() for down in downs]
        if (
            count < 5
            or any(len(at) != 1 for at in falls)
            or swings.min() < LEAST_SWING * tracks.height
        ):
            continue
        if np.nanmin(duty) > 0.1 and np.nanmax(duty) < 0.9:
            footfalls[tracked] = [(at[0] - first) / count % 1 for at in falls]
            if np.nanmax(np.abs((footfalls + 0.5) % 1 - 0.5)) < 0.06:
                continue  # a lunge over planted feet, which all seem to go back together
            speed = np.percentile(
                np.concatenate([v[window][d[window]] for v, d in zip(speeds, downs, strict=True)]),
                70,
            )
            # A rolling foot goes back slower than the ground, so real travel is better.
            speed = travel if (travel := np.median(tracks.travel[window])) > speed / 2 else speed
            strides.append(Stride(tracks, first, last, footfalls, duty, float(speed)))
    return strides


def pattern(stride: Stride) -> tuple[float, ...]:
    """Its footfalls. A side that was not tracked is taken to follow the other as is usual."""
    falls, shift = stride.footfalls.copy(), 0.5 if np.nanmean(stride.duty) > 0.34 else 0.1
    for left, right in ((0, 1), (2, 3)):
        if np.isnan(falls[right]):
            falls[right] = falls[left] + shift
        elif np.isnan(falls[left]):
            falls[left] = falls[right] - shift
    return left_first(((falls - falls[0]) % 1).tolist())


def commonest(strides: list[Stride]) -> list[Stride]:
    """The most that are of one gait."""
    falls, periods = (
        np.array(list(map(pattern, strides))),
        np.log([stride.seconds for stride in strides]),
    )
    apart = np.abs((falls[:, None] - falls + 0.5) % 1 - 0.5).max(axis=2)
    alike = (apart < ALIKE[1]) & (np.abs(periods[:, None] - periods) < ALIKE[0])
    return [
        stride
        for stride, kept in zip(strides, alike[alike.sum(axis=1).argmax()], strict=True)
        if kept
    ]
