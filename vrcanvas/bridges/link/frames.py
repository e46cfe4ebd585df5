"""A frame as it is sent: only what is needed to draw it."""

import math
from typing import Any

import msgspec
import numpy as np

from vrcanvas.document.tables import require
from vrcanvas.engine.cast import FLOATS_PER_BONE
from vrcanvas.engine.frame import DisplayVolume, Frame
from vrcanvas.engine.poses import Poses
from vrcanvas.engine.screen import PATTERNS
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array

STRING_TINTS = ("cord", "wood", "brass")
_KINDS = (np.dtype("<f4"), np.dtype("<i4"))
_NOTHING = np.zeros(0, np.float32)


def _plain(value: Any) -> Any:
    """An array is whether it holds whole numbers, its shape and its bytes."""
    if isinstance(value, np.generic):
        return value.item()
    is_whole = value.dtype.kind in "iu"
    return is_whole, value.shape, value.astype(_KINDS[is_whole], copy=False).tobytes()


def _array(_: Any, value: Any) -> Array:
    is_whole, shape, data = msgspec.convert(value, tuple[bool, tuple[int, ...], bytes])
    require(min(shape, default=0) >= 0, "an array has a bad shape")
    return np.frombuffer(data, _KINDS[is_whole]).reshape(shape).copy()


ENCODER = msgspec.msgpack.Encoder(enc_hook=_plain)


def decoder_of(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    """For a type that may hold arrays."""
    return msgspec.msgpack.Decoder(kind, dec_hook=_array)


_DECODER = decoder_of(Frame)


def packed(frame: Frame) -> bytes:
    """Each character keeps its bones and one place, which is its middle."""
    poses, count = frame.poses, len(frame.poses.bodies)
    rows = (np.arange(count + 1), np.arange(count), _NOTHING, _NOTHING, _NOTHING)
    drawn = Poses(
        poses.bodies, *rows, poses.places[poses.middles], poses.first_bones, poses.bones, {}
    )
    return ENCODER.encode(frame._replace(poses=drawn, volume=DisplayVolume(), cameras={}))


def _is_finite(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


def _is_drawable(wire: Wire) -> bool:
    is_a_line = wire.points.ndim == 2 and wire.points.shape[1] == 3
    return is_a_line and wire.tint in STRING_TINTS and _is_finite(wire)


def unpacked(data: bytes | msgspec.Raw) -> Frame:
    """Raises ValueError unless its parts agree, since what draws it checks nothing."""
    frame: Frame = _DECODER.decode(data)
    poses, count = frame.poses, len(frame.performers) + len(frame.props)
    firsts = poses.first_bones
    require(len(poses.bodies) == count and poses.places.shape == (count, 3), "its cast is wrong")
    require(firsts.shape == (count + 1,) and firsts.dtype.kind == "i", "its bones are wrong")
    require(firsts[0] == 0 and (np.diff(firsts) >= 0).all(), "its bones are out of order")
    require(poses.bones.shape == (firsts[-1], 3, 4), "its bones are wrong")
    require(poses.bones.dtype.kind == "f", "its bones are wrong")
    require(all(map(_is_drawable, frame.strings)), "a string is wrong")
    require(_is_finite((frame.time, frame.look, frame.camera, frame.output)), "a number is wrong")
    require(len(frame.look.backdrop) == len(Frame._field_defaults["look"].backdrop), "bad light")
    require(frame.output.pattern in PATTERNS and 0 < frame.camera.view < 180, "its view is wrong")
    rows = np.arange(count + 1)
    return frame._replace(poses=poses._replace(starts=rows, middles=rows[:-1], morph_spans={}))


def can_be_drawn(frame: Frame, wardrobe: Wardrobe) -> bool:
    """Whether each of its bodies has come, and has all of its bones and morphs there."""
    rooms = np.diff(frame.poses.first_bones).tolist()
    return all(
        (body := wardrobe.bodies.get(key)) is not None
        and room >= len(body.joints) + len(wardrobe.skeletons[key].morphs) / FLOATS_PER_BONE
        for key, room in zip(frame.poses.bodies, rooms, strict=True)
    )
