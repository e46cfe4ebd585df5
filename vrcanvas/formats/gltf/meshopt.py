"""Decode the buffer views of EXT_meshopt_compression and KHR_meshopt_compression.

Each kernel returns where it stopped reading, which is where its stream's tail begins unless the
stream is damaged. Streams are given with `_SLACK` after them, so that no step can read past that.
"""

from collections.abc import Callable, Container

import numpy as np

from vrcanvas.kernels import Array, inline, kernel

_SLACK = 64  # bytes; more than one group of deltas, or one triangle, can take
_GROUP = 16  # deltas that share a number of bits
_DAMAGED = -1
# The bits of each delta, by a group's two header bits: in version 0, and then in version 1 with a
# control of 0 and of 1.
_BITS = np.array([[0, 2, 4, 8], [0, 1, 2, 4], [1, 2, 4, 8]])
_ALL_ZERO, _LITERAL = 2, 3  # the other controls of version 1
_QUEUE = 16  # recent edges, and recent vertices, that a triangle can refer to


@inline
def _two_bits(data: Array, start: int, number: int) -> np.int64:
    return (np.int64(data[start + number // 4]) >> (2 * (number % 4))) & 3


@kernel
def _read_group(data: Array, at: int, bits: int, deltas: Array) -> int:
    """A delta whose bits are all set stands for a whole byte, which follows the group."""
    if bits == 0:
        return at
    largest, after = (1 << bits) - 1, at + _GROUP * bits // 8
    for number in range(_GROUP):
        first_bit = number * bits % 8
        shift = first_bit if bits == 1 else 8 - bits - first_bit
        delta = (np.int64(data[at + number * bits // 8]) >> shift) & largest
        if delta == largest and bits < 8:
            delta, after = np.int64(data[after]), after + 1
        if number < len(deltas):
            deltas[number] = delta
    return after


@kernel
def _read_deltas(data: Array, end: int, version: int, deltas: Array) -> int:
    """Fill `deltas` (stride, count), which are zero. They are stored in blocks, byte by byte."""
    stride, count = deltas.shape
    block, at = min(8192 // stride // _GROUP * _GROUP, 256), 1
    for first in range(0, count, block):
        size, controls = min(block, count - first), at
        groups = (size + _GROUP - 1) // _GROUP
        at += version * stride // 4
        for byte in range(stride):
            if at > end:
                return _DAMAGED
            control, row = _two_bits(data, controls, byte) if version else 0, deltas[byte, first:]
            if control == _LITERAL:
                if at + size > end:
                    return _DAMAGED
                for number in range(size):
                    row[number] = data[at + number]
                at += size
            elif control != _ALL_ZERO:
                header, at = at, at + (groups + 3) // 4
                for group in range(groups):
                    if at > end:
                        return _DAMAGED
                    bits = _BITS[version + control, _two_bits(data, header, group)]
                    at = _read_group(data, at, bits, row[group * _GROUP :])
    return at


@inline
def _read_number(data: Array, at: int) -> tuple[int, int]:
    """Seven bits to a byte, the lowest first. Returns it, and the place after it."""
    number = 0
    for shift in range(0, 35, 7):
        byte, at = data[at], at + 1
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number, at


@inline
def _signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


@kernel
def _read_triangles(data: Array, end: int, version: int, triangles: Array) -> int:
    """Each has a code: an edge that was used lately and one corner, or else three corners.

    A corner is 0 for the next new vertex, 15 for one that is spelt out, or else a recent one.
    """
    edges, vertices = np.zeros((_QUEUE, 2), np.int64), np.zeros(_QUEUE, np.int64)
    edge_count = vertex_count = fresh = last = 0
    kinds, corners, at = np.zeros(3, np.int64), np.zeros(3, np.int64), 1 + len(triangles)
    for number in range(len(triangles)):
        if at > end:
            return _DAMAGED
        edge, code = np.int64(data[1 + number]) >> 4, np.int64(data[1 + number]) & 15
        has_edge = edge < 15
        if has_edge:
            shared = edges[(edge_count - 1 - edge) % _QUEUE]
            corners[0], corners[1], kinds[2] = shared[0], shared[1], code
        else:
            pair = np.int64(data[end + code])  # the commonest pairs are in a table at the end
            if code >= 14:
                pair, at = np.int64(data[at]), at + 1
                fresh = fresh if pair else 0
            kinds[0], kinds[1], kinds[2] = 15 if code == 15 else 0, pair >> 4, pair & 15
        recent, pushed = vertex_count - has_edge, 0
        for corner in range(2 * has_edge, 3):
            kind = kinds[corner]
            if kind == 0:
                corners[corner], fresh = fresh, fresh + 1
            elif kind == 15:
                step, at = _read_number(data, at)
                corners[corner] = last = last + _signed(step)
            elif has_edge and version and kind >= 13:
                corners[corner] = last = last + (1 if kind == 14 else -1)
            else:
                corners[corner] = vertices[(recent - kind) % _QUEUE]
                continue
            pushed |= 1 << corner
        for corner in range(3):
            triangles[number, corner] = corners[corner]
            if pushed >> corner & 1:
                vertices[vertex_count % _QUEUE], vertex_count = corners[corner], vertex_count + 1
            if corner or not has_edge:
                row, edge_count = edge_count % _QUEUE, edge_count + 1
                edges[row, 0], edges[row, 1] = corners[(corner + 1) % 3], corners[corner]
    return at


@kernel
def _read_sequence(data: Array, end: int, indices: Array) -> int:
    """Each index is a step from one of two earlier ones; its lowest bit says which."""
    earlier, at = np.zeros(2, np.int64), 1
    for number in range(len(indices)):
        if at > end:
            return _DAMAGED
        code, at = _read_number(data, at)
        earlier[code & 1] += _signed(code >> 1)
        indices[number] = earlier[code & 1]
    return at


def _require(holds: object, problem: str = "its data is damaged") -> None:
    if not holds:
        raise ValueError(problem)


def _summed(deltas: Array, start: Array, channel: int) -> Array:
    """Four bytes (count, 4) of each element, from their changes. `channel` says how they change."""
    _require(channel & 3 < 3)
    kind = ("u1", "<u2", "<u4")[channel & 3]
    steps, first = np.ascontiguousarray(deltas).view(kind), start.view(kind)
    if kind == "<u4":  # bits that flip, rotated
        turn = channel >> 4
        flips = steps >> turn | steps << (32 - turn) % 32
        return (np.bitwise_xor.accumulate(flips) ^ first).view("u1")
    return (np.cumsum(steps >> 1 ^ -(steps & 1), axis=0, dtype=kind) + first).view("u1")


def _attributes(data: Array, size: int, count: int, stride: int) -> Array:
    _require(data[0] in (0xA0, 0xA1), "its data is damaged, or of a newer version")
    version = int(data[0]) & 1
    tail = stride + version * stride // 4  # the element before the first, and then the channels
    end, deltas = size - max(tail, 24 if version else 32), np.zeros((stride, count), np.uint8)
    _require(end > 0 and _read_deltas(data, end, version, deltas) == end)
    start, elements = data[size - tail :], np.empty((count, stride), np.uint8)
    for first in range(0, stride, 4):
        four, channel = slice(first, first + 4), version * int(start[stride + first // 4])
        elements[:, four] = _summed(deltas[four].T, start[four], channel)
    return elements


def _indices(data: Array, size: int, count: int, stride: int, are_triangles: bool) -> Array:
    _require(stride in (2, 4), f"its stride cannot be {stride}")
    headers, end = ((0xE0, 0xE1), size - 16) if are_triangles else ((0xD0, 0xD1), size - 4)
    _require(data[0] in headers, "its data is damaged, or of a newer version")
    _require(0 < count <= 3 * end and not (are_triangles and count % 3))
    indices = np.zeros(count, np.uint32)
    if are_triangles:
        _require(_read_triangles(data, end, int(data[0]) & 1, indices.reshape(-1, 3)) == end)
    else:
        _require(_read_sequence(data, end, indices) == end)
    return indices.astype(f"<u{stride}", copy=False)


def _octahedral(elements: Array) -> Array:
    """Unit vectors, from points on an octahedron that is folded flat. The third number is one."""
    values = elements.view(f"<i{elements.shape[1] // 4}")
    x, y, one = values[:, :3].astype(np.float32).T
    z = one - np.abs(x) - np.abs(y)
    fold = np.minimum(z, 0)
    vectors = np.column_stack(
        [x + np.where(x < 0, -fold, fold), y + np.where(y < 0, -fold, fold), z]
    )
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    values[:, :3] = np.rint(vectors * (np.iinfo(values.dtype).max / lengths))
    return values


def _quaternions(elements: Array) -> Array:
    """From their three smallest parts. The last number is their scale, and which part is left."""
    values = elements.view("<i2")
    small = (values[:, :3] / (values[:, 3:] | 3) / np.sqrt(2)).clip(-1, 1)
    largest = np.sqrt(np.maximum(1 - (small * small).sum(axis=1), 0))
    places = ((values[:, 3:] & 3) + np.arange(4)) % 4
    np.put_along_axis(values, places, np.rint(32767 * np.column_stack([largest, small])), axis=1)
    return values


def _exponential(elements: Array) -> Array:
    """Floats, from a power of two in the top byte and a whole number in the rest."""
    values = elements.view("<i4")
    with np.errstate(over="ignore"):  # infinities are refused as the accessor is read
        return np.ldexp((values << 8 >> 8).astype("<f4"), values >> 24)


def _colours(elements: Array) -> Array:
    """RGBA, from luma, two chromas, and an alpha whose top bit says how many bits each has."""
    width = elements.shape[1] // 4
    values = elements.view(f"<u{width}")
    luma, alpha = values[:, 0].astype(int), values[:, 3].astype(int)
    orange, green = elements.view(f"<i{width}")[:, 1:3].astype(int).T
    full = (1 << np.frexp(np.maximum(alpha, 1))[1]) - 1
    alpha = (alpha << 1 & full) | alpha & 1
    rgba = np.column_stack([luma + orange - green, luma + green, luma - orange - green, alpha])
    most = np.iinfo(values.dtype).max
    return np.rint(rgba * (most / full[:, None])).clip(0, most).astype(values.dtype)


_FILTERS: dict[
    str, tuple[Callable[[Array], Array], Container[int]]
] = {  # and the strides that each allows
    "NONE": (np.asarray, range(4, 257, 4)),
    "OCTAHEDRAL": (_octahedral, (4, 8)),
    "QUATERNION": (_quaternions, (8,)),
    "EXPONENTIAL": (_exponential, range(4, 257, 4)),
    "COLOR": (_colours, (4, 8)),
}


def decoded(packed: memoryview, count: int, stride: int, mode: str, filter_name: str) -> Array:
    """`count` elements of `stride` bytes. Raises ValueError, which says what is wrong."""
    data = np.pad(np.frombuffer(packed, np.uint8), (0, _SLACK))
    if mode in ("TRIANGLES", "INDICES"):
        return _indices(data, len(packed), count, stride, mode == "TRIANGLES")
    _require(mode == "ATTRIBUTES", f"its mode, '{mode}', is unknown")
    _require(filter_name in _FILTERS, f"its filter, '{filter_name}', is unknown")
    unfilter, strides = _FILTERS[filter_name]
    _require(stride in strides, f"its stride cannot be {stride}")
    return unfilter(_attributes(data, len(packed), count, stride))
