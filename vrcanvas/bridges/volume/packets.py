"""A grid of voxels as each kind of display takes it."""

import struct
import zlib
from collections.abc import Iterator

import numpy as np
from pythonosc.osc_message_builder import build_msg

from vrcanvas.bridges.network import MULTIVOX_SIZE
from vrcanvas.engine import voxels
from vrcanvas.kernels import Array

ADDRESS = "/vrcanvas/volume/points"
OSC_POINTS, DDP_PIXELS = 320, 480  # in a packet that Ethernet need not split


def osc(grid: Array, frame: int) -> Iterator[bytes]:
    """A blank frame is one empty chunk."""
    data, size = voxels.records_of(grid).tobytes(), 4 * OSC_POINTS
    chunks = [data[at : at + size] for at in range(0, len(data), size)] or [b""]
    head = build_msg(ADDRESS, []).dgram[:-4] + b",iiiiiib\0\0\0\0"  # python-osc has no empty blob
    for index, chunk in enumerate(chunks):
        numbers = (frame % 2**31, index, len(chunks), *grid.shape, len(chunk))
        yield head + struct.pack(">7i", *numbers) + chunk


def multivox(grid: Array) -> bytes:
    """A grid smaller than the display's stands in the middle of its floor, on its axis."""
    records = voxels.records_of(grid)
    for axis in (0, 1):
        records[:, axis] += (MULTIVOX_SIZE[axis] - grid.shape[axis]) // 2
    data = zlib.compress(records.tobytes(), 1, wbits=31)  # gzip
    return b"\xff\xff\xff\xff" + struct.pack(">I", len(data)) + data


def wired(grid: Array, order: str) -> Array:
    """Its voxels along a cube's wire. `order` has the axes, fastest first.

    One after a minus runs backwards; one in capitals turns round at each end, as a snake does.
    """
    letters = order.replace("-", "")
    grid = np.flip(grid, tuple(i for i, axis in enumerate("xyz") if f"-{axis}" in order.lower()))
    planes = grid.transpose(["xyz".index(axis) for axis in letters.lower()[::-1]]).copy()
    if letters[1].isupper():
        planes[1::2] = planes[1::2, ::-1]
    rows = planes.reshape(-1, planes.shape[2])
    if letters[0].isupper():
        rows[1::2] = rows[1::2, ::-1]
    return rows.ravel()


def ddp(grid: Array, frame: int, order: str) -> Iterator[bytes]:
    data, size = voxels.rgb_of(wired(grid, order)).tobytes(), 3 * DDP_PIXELS
    for offset in range(0, len(data), size):
        part, last = data[offset : offset + size], offset + size >= len(data)
        yield struct.pack(">4BIH", 0x40 + last, frame % 15 + 1, 0x0B, 1, offset, len(part)) + part
