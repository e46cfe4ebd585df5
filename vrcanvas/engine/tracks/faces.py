"""A phone's face, as it was recorded with the take of a puppet or a marionette."""

import functools
from dataclasses import dataclass

import numpy as np

from vrcanvas.controls import arkit, space
from vrcanvas.engine.face_fit import FaceFit, FaceSample
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import slots

# The columns of a row, after its time.
SHAPES = slice(0, len(arkit.SHAPES))
HEAD_TURN = slice(SHAPES.stop, SHAPES.stop + 4)
WIDTH = HEAD_TURN.stop + 1  # the last is its weight


@functools.lru_cache(maxsize=32)
def fit_of(rig: Rig) -> FaceFit:
    return FaceFit(rig.act)


def row_of(time: float, face: FaceSample) -> Array:
    return np.concatenate(((time,), face.shapes, face.head, (face.weight,)))


@dataclass(frozen=True, eq=False)
class FaceMotion:
    """What a phone sent through one take. It suits any character."""

    times: Array  # (samples,) of the take
    rows: Array  # (samples, WIDTH) float32

    def at(self, time: float) -> Array:
        """It holds its first row before that, and its last after."""
        after = min(int(self.times.searchsorted(time, "right")), len(self.times) - 1)
        before = max(after - 1, 0)
        gap = self.times[after] - self.times[before]
        share = space.clamp((time - self.times[before]) / gap, 0.0, 1.0) if gap else 1.0
        return _between(self.rows[before], self.rows[after], share)

    def lay(
        self, rig: Rig, time: float, weight: float, mirrored: bool, pose: Array, morphs: Array
    ) -> None:
        """Over a pose as slots, in place."""
        row = self.at(time)
        if not (weight := weight * float(row[-1])):
            return
        shapes, head = row[SHAPES], space.normalised(*row[HEAD_TURN].tolist())
        if mirrored:
            shapes, head = shapes[arkit.MIRRORED], arkit.mirrored_turn(head)
        face = FaceSample(shapes, head, weight)
        fit_of(rig).lay(face, pose[:, slots.TURN], pose[:, slots.PLACE], morphs)


def _between(start: Array, end: Array, share: float) -> Array:
    if start[HEAD_TURN] @ end[HEAD_TURN] < 0:  # the same turn, the shorter way round
        end = end.copy()
        end[HEAD_TURN] *= -1
    return start + share * (end - start)


def finished(chunks: list[Array], old: FaceMotion | None, blend: float) -> FaceMotion | None:
    """A punch blends in and out over so many seconds. If no phone showed, the `old` one stays."""
    if not any(chunk[:, -1].any() for chunk in chunks):
        return old
    timed = np.concatenate(chunks)
    times, rows = timed[:, 0], timed[:, 1:].astype(np.float32)
    if old is None:
        return FaceMotion(times, rows)
    inside = np.minimum(times - times[0], times[-1] - times)
    for index in np.flatnonzero(inside < blend):
        rows[index] = _between(
            old.at(times[index]), rows[index], space.eased(inside[index] / blend)
        )
    before, after = old.times < times[0], old.times > times[-1]
    return FaceMotion(
        np.concatenate([old.times[before], times, old.times[after]]),
        np.concatenate([old.rows[before], rows, old.rows[after]]),
    )


def eased_into(face: FaceMotion, blend: float) -> FaceMotion:
    """For a punch into a take that has no face, which is to have none before it or after."""
    inside = np.minimum(face.times - face.times[0], face.times[-1] - face.times)
    rows = face.rows.copy()
    rows[:, -1] *= [space.eased(seconds / blend) for seconds in inside.tolist()]
    return FaceMotion(face.times, rows)
