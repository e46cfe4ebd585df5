"""The ways in which a real hand falls short: wobble, drift, uneven tempo and dropouts."""

import functools
import itertools
import json
import math

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from tests.support import needs
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES

RATE = 90  # samples a second, in the recordings
POINTING = needs.SHARED / "data" / "controllers" / "laserhands.json"
# Measured on that recording: each axis's deviation, in metres and then radians, and how much of
# the last two samples goes into the next.
DEVIATION, MEMORY = (0.001, 0.0015, 0.0008, 0.0069, 0.0053, 0.0052), (1.05, -0.22)
DROPOUTS = (0.05, 0.4)  # seconds: the shortest and the longest
TEMPO = 0.15  # how much faster or slower a gesture may go
# Degrees and metres, either way. Eyes that watch a ray correct most of its drift.
DRIFT, AIMED_DRIFT = (2.0, 0.008), (0.1, 0.001)
_AIMED_REACH = np.repeat([AIMED_DRIFT[1], math.radians(AIMED_DRIFT[0])], 3)
WATCHED = 0.005  # radians off a target at which a ray looks right: 3 mm on a panel


@functools.cache
def recorded_wobble(path):
    """What is left of a controller's motion without its intended part: (n, 6), shift then turn."""
    recording = json.loads(path.read_text())
    poses = next(
        track["poses"]
        for name, track in recording.items()
        if name != "camera" and track.get("poses")
    )
    places = np.array([[pose["position"][axis] for axis in "xyz"] for pose in poses])
    turns = Rotation.from_euler(
        "YXZ", [[p["rotation"][a] for a in "yxz"] for p in poses], degrees=True
    )
    steps = (turns[:-1].inv() * turns[1:]).as_rotvec()
    motion = np.column_stack([places[1:], np.cumsum(steps, axis=0)])
    # Only while the hand is about still, as it is when it aims.
    intended = gaussian_filter1d(motion, 6, axis=0)
    speed = np.abs(np.gradient(intended, axis=0)).max(axis=1)
    return (motion - intended)[speed < np.percentile(speed, 40)]


@functools.cache
def synthetic_wobble():
    """As large and as quick as that of POINTING, for those who lack the recording."""
    noise = np.random.default_rng(0).normal(size=(10 * RATE, 6))
    shake = lfilter([1.0], [1.0, *np.negative(MEMORY)], noise, axis=0)
    return shake * DEVIATION / shake.std(axis=0)


def pointing_wobble():
    return recorded_wobble(POINTING) if POINTING.exists() else synthetic_wobble()


def _displacement(row):
    x, y, z, *turn = row.tolist()
    return Placement((x, y, z), space.from_vector(turn))


def real_tremor(path):
    """Each sample of a recording's wobble in turn, for ever."""
    return itertools.cycle([_displacement(row) for row in recorded_wobble(path)])


def drift_rates(generator):
    """Radians a second, for three axes of turning and then three of shifting."""
    return generator.uniform(0.3, 1.0, 6) * generator.choice((-1, 1), 6)


class AimError:
    """How far off a hand that points is at each time: wobble at its own speed, and drift."""

    def __init__(self, generator):
        self._wobble, self._rates = pointing_wobble(), drift_rates(generator)
        self._first = int(generator.integers(len(self._wobble)))

    def _row(self, time):
        wobble = self._wobble[(self._first + round(time * RATE)) % len(self._wobble)]
        return wobble + _AIMED_REACH * np.sin(self._rates * time)

    def at(self, time):
        return _displacement(self._row(time))

    def watch(self, times):
        """Pass over the wobble until the ray is about right at the last of these times.

        It stands for the moment that a person takes to see so, and costs no frames.
        """
        for _ in self._wobble:
            errors = np.array([self._row(time)[[3, 5]] for time in times[-4:]])
            if max(math.hypot(*error) for error in (*errors[-3:], np.median(errors, 0))) < WATCHED:
                return
            self._first += 1


def widest_miss(metres):
    """How far from a point so far away an unwatched ray may stray."""
    errors = np.abs(pointing_wobble()) + _AIMED_REACH
    return float(np.hypot(*(errors[:, [0, 2]] + metres * errors[:, [5, 3]]).T).max())


def uneven(time, beat, tempo=TEMPO):
    """How far through a gesture a hand is that hurries and lags, `beat` radians a second."""
    return time + tempo * np.sin(beat * time) / beat


def unsteady(gesture, seed):
    """At an uneven tempo, by hands that each drift slowly from where they mean to be."""
    generator = np.random.default_rng(seed)
    rates = {side: drift_rates(generator) for side in SIDES}
    beat = generator.uniform(1.5, 3.0)

    def played(time, side):
        spin, shift = gesture(uneven(time, beat), side)
        drift = np.sin(rates[side] * time)
        spin, shift = spin + DRIFT[0] * drift[:3], shift + DRIFT[1] * drift[3:]
        return tuple(spin.tolist()), tuple(shift.tolist())

    return played


def dropouts(seed, seconds, length):
    """Whether a hand is untracked at a time of a gesture. Each is, once."""
    times = np.random.default_rng(seed).uniform(0.2, 0.8, 2) * seconds
    return lambda time, side: 0 <= time - times[SIDES.index(side)] < length


def dropout_length(generator):
    """Short ones are the commoner."""
    return float(np.exp(generator.uniform(*np.log(DROPOUTS))))
