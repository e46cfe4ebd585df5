"""The keys of one animated number, and its values between and beyond them."""

from functools import cached_property

import numpy as np

from vrcanvas.formats.fbx import splines
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import FbxError
from vrcanvas.formats.fbx.splines import ON_A_KEY
from vrcanvas.kernels import Array


class KeyTimes:
    """The times of a curve's keys. A baked take has thousands of curves that share them."""

    def __init__(self, seconds: Array) -> None:
        if len(seconds) > 1 and (seconds[1:] < seconds[:-1]).any():
            raise FbxError("a curve's times run backwards")
        self.seconds, self.first, self.last = seconds, float(seconds[0]), float(seconds[-1])
        # The spans of its curves, by their stored form, since those too are mostly alike.
        self.spans: dict[tuple[bytes | str, ...], tuple[Array, Array]] = {}
        self._asked: Array | None = None
        self._keys: Array | None = None

    def keys_at(self, moments: Array) -> Array | None:
        """The key that is at each moment, or None if a moment may lie between two."""
        if moments is not self._asked:
            self._asked, self._keys = moments, None
            if len(self.seconds) >= len(moments):
                keys = np.searchsorted(self.seconds, moments + ON_A_KEY) - 1
                if np.abs(moments - self.seconds[keys]).max() < ON_A_KEY:
                    self._keys = keys
        return self._keys


class FbxCurve:
    """An animation curve, with at least one key."""

    def __init__(self, element: Element, times: KeyTimes, values: Array) -> None:
        if len(times.seconds) != len(values):
            raise FbxError("a curve has more or fewer values than times")
        self._element, self.times, self._values = element, times, values

    @cached_property
    def spans(self) -> tuple[Array, Array]:
        """The flags and the data of each key, as `splines` takes them."""
        parts = self._element.children()
        label = tuple(part.stored() for part in parts if part.name.startswith("KeyAttr"))
        if label not in self.times.spans:
            self.times.spans[label] = self._read_spans()
        return self.times.spans[label]

    def _read_spans(self) -> tuple[Array, Array]:
        flags, runs = map(self._element.integers, ("KeyAttrFlags", "KeyAttrRefCount"))
        table = self._element.find("KeyAttrDataFloat")
        stored = table.float_bits() if table else np.zeros(0, np.float32)
        if not len(flags):
            flags, runs, stored = np.array([splines.LINEAR]), np.ones(1, int), np.zeros(4, "f4")
        if not len(flags) == len(runs) == len(stored) / 4:
            raise FbxError("a curve's tangents do not match its keys")
        # Copies, since a kernel would be compiled again for arrays that cannot be written to.
        copies = runs.copy(), flags.copy(), stored.reshape(-1, 4).copy()
        return splines.spans_of_keys(len(self._values), *copies)

    @property
    def _keys(self) -> tuple[Array, ...]:
        return self.times.seconds, self._values.astype(float), *self.spans

    def _beyond(self, rule: Element, seconds: Array, is_after: bool) -> Array:
        """At times after its last key, or else before its first."""
        mode, most = rule.value("Type", "C"), rule.value("Repetition", -1)
        mode = chr(mode) if isinstance(mode, int) else mode
        edge, period = len(self._values) - 1 if is_after else 0, self.times.last - self.times.first
        past = seconds - self.times.seconds[edge]
        if mode == "K":  # it keeps its slope
            return self._values[edge] + past * splines.slope(*self._keys, edge, not is_after)
        if mode not in ("R", "A", "M") or period < ON_A_KEY:
            return np.full(len(seconds), self._values[edge])
        cycles = np.abs(past) / period
        whole = np.floor(cycles + ON_A_KEY)
        if most >= 0:
            cycles, whole = cycles.clip(max=most), whole.clip(max=most - 1)
        share = cycles - whole if is_after else 1 - (cycles - whole)
        if mode == "M":  # every other cycle is mirrored
            share = np.where(whole % 2 == 0, 1 - share, share)
        values = splines.sampled(*self._keys, self.times.first + share * period)
        if mode == "A":  # each cycle adds to the last
            values += np.sign(past) * (whole + 1) * (self._values[-1] - self._values[0])
        return values

    def at(self, moments: Array) -> Array:
        """Its values at some rising times, or its one value (1,) if it has one key."""
        if len(self._values) == 1:
            return self._values
        if (keys := self.times.keys_at(moments)) is not None:
            return self._values[keys]
        result = splines.sampled(*self._keys, moments)
        if moments[0] < self.times.first and (rule := self._element.find("Pre-Extrapolation")):
            early = moments < self.times.first - ON_A_KEY
            result[early] = self._beyond(rule, moments[early], is_after=False)
        if moments[-1] > self.times.last and (rule := self._element.find("Post-Extrapolation")):
            late = moments > self.times.last + ON_A_KEY
            result[late] = self._beyond(rule, moments[late], is_after=True)
        return result


class CurveReader:
    """Reads the curves of an FBX 7 file, and each list of times only once."""

    def __init__(self, ticks_in_a_second: int) -> None:
        self._ticks_in_a_second = ticks_in_a_second
        self._times: dict[bytes | str, KeyTimes | None] = {}

    def curve(self, element: Element) -> FbxCurve | None:
        """None if it has no keys."""
        ticks, values = element.find("KeyTime"), element.find("KeyValueFloat")
        if ticks is None or values is None:
            return None
        if (stored := ticks.stored()) not in self._times:
            seconds = ticks.array(int) / self._ticks_in_a_second
            self._times[stored] = KeyTimes(seconds) if len(seconds) else None
        times = self._times[stored]
        return FbxCurve(element, times, values.array(float)) if times else None
