"""The packets of iFacialMocap and Live Link Face. docs/gear.md says what each sign rests on."""

import functools
import math
import struct
from typing import NamedTuple

import numpy as np

from vrcanvas.bridges.osc.packets import Rejected
from vrcanvas.controls import arkit, space
from vrcanvas.controls.space import Turn
from vrcanvas.kernels import Array

IFACIALMOCAP, LIVE_LINK = "iFacialMocap", "Live Link Face"
REQUEST = b"iFacialMocap_sahuasouryya9218sauhuiayeta91555dy3719"  # has that app start sending
MOST_BYTES, MOST_FIELDS, LONGEST_NAME = 4096, 128, 256
LIVE_LINK_VERSION = 6
_FRAME_TIME = 16  # bytes: a frame, a part of one, and the rate as a fraction
_VALUES = struct.Struct(">B61f")  # their count; the shapes; yaw, pitch and roll of head and eyes
_HUGE = 1e9


class PhoneFrame(NamedTuple):
    """One moment of a face, by its owner's own left and right."""

    app: str
    device: bytes  # empty if the app does not say which it is on
    shapes: Array  # (52,), from 0 to 1, in the order of `arkit.SHAPES`
    head: Turn  # from facing the phone; +Y is ahead and Z up


def _head(left: float, up: float, tilt_right: float) -> Turn:
    """Radians of yaw, of pitch after that, and of roll last."""
    aim = space.multiply(space.about(space.UP, left), space.about(space.RIGHT, up))
    return space.multiply(aim, space.about(space.FORWARD, tilt_right))


def _require_usable(numbers: Array) -> None:
    if not (np.abs(numbers) <= _HUGE).all():
        raise Rejected("NaN or huge")


@functools.lru_cache(maxsize=256)
def _row_of(name: bytes) -> int | None:
    return arkit.row_of(name.decode("ascii", "replace").strip())


def _ifacialmocap(data: bytes) -> PhoneFrame:
    """As "jawOpen-12|eyeBlink_L-7|=head#x,y,z,…|rightEye#x,y,z|leftEye#x,y,z|", or with & for -."""
    listed, _, poses = data.partition(b"=")
    fields, percents = listed.split(b"|"), np.zeros(len(arkit.SHAPES))
    label, _, angles = poses.partition(b"|")[0].partition(b"#")
    if label.strip() != b"head" or len(fields) > MOST_FIELDS:
        raise Rejected("not a phone's face")
    try:
        for field in fields:
            name, _, number = field.partition(b"&" if b"&" in field else b"-")
            if len(name) <= LONGEST_NAME and (row := _row_of(name)) is not None:
                percents[row] = float(number)
        down, right, tilt_left = map(float, angles.split(b",", 3)[:3])
    except ValueError:
        raise Rejected("not a phone's face") from None
    _require_usable(np.append(percents, (down, right, tilt_left)))
    head = _head(-math.radians(right), -math.radians(down), -math.radians(tilt_left))
    # It passes on ARKit's own names, which are those of the face in a mirror.
    return PhoneFrame(IFACIALMOCAP, b"", np.clip(percents[arkit.MIRRORED] / 100, 0, 1), head)


def _text(data: bytes, start: int) -> tuple[bytes, int]:
    """One that follows its length, and where it ends."""
    length = int.from_bytes(data[start : start + 4])
    if length > LONGEST_NAME or (end := start + 4 + length) > len(data):
        raise Rejected("not a phone's face")
    return data[start + 4 : end], end


def _live_link(data: bytes) -> PhoneFrame | None:
    device, end = _text(data, 1)
    start = _text(data, end)[1] + _FRAME_TIME  # after the subject's name
    if len(data) == start:
        return None
    if len(data) != start + _VALUES.size or data[start] != 61:
        raise Rejected("not a phone's face")
    values = np.array(_VALUES.unpack_from(data, start)[1:])
    _require_usable(values)
    count = len(arkit.SHAPES)
    head = _head(*values[count : count + 3].tolist())
    return PhoneFrame(LIVE_LINK, device, np.clip(values[:count], 0, 1), head)


def read(data: bytes) -> PhoneFrame | None:
    """None if Live Link Face sees no face. Raises `Rejected`, and nothing else."""
    if not 0 < len(data) <= MOST_BYTES:
        raise Rejected("not a phone's face")
    return _live_link(data) if data[0] == LIVE_LINK_VERSION else _ifacialmocap(data)
