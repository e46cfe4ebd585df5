"""Turn rows of channel values into a clip's arrays, a block of rows at a time."""

import math
from collections.abc import Iterable

import numpy as np

from vrcanvas.formats.bvh.header import BvhHeader
from vrcanvas.kernels import Array, kernel

GROWTH = 1.1  # by which room is added: some systems copy an array each time that it grows


def _columns(header: BvhHeader, kind: str) -> Array:
    """Joint, axis and table column of each channel of one kind, (channels, 3), in file order."""
    owners = [(joint, name) for joint, names in enumerate(header.channels) for name in names]
    found = [
        (joint, "XYZ".index(name[0]), column)
        for column, (joint, name) in enumerate(owners)
        if name.endswith(kind)
    ]
    return np.array(found, np.int64).reshape(-1, 3)


@kernel
def _compose(table: Array, channels: Array, out: Array) -> None:
    """Multiply each joint's rotation channels, in degrees, into `out` (frames, joints, 4)."""
    turns = np.empty((out.shape[1], 4))
    for frame in range(len(table)):
        turns[:, :3], turns[:, 3] = 0.0, 1.0
        for channel in range(len(channels)):
            joint, i = channels[channel, 0], channels[channel, 1]
            half = table[frame, channels[channel, 2]] * (math.pi / 360)
            if half != 0:
                sin, cos, j, k = math.sin(half), math.cos(half), (i + 1) % 3, (i + 2) % 3
                a, b, c, w = turns[joint, i], turns[joint, j], turns[joint, k], turns[joint, 3]
                turns[joint, i], turns[joint, 3] = a * cos + w * sin, w * cos - a * sin
                turns[joint, j], turns[joint, k] = b * cos + c * sin, c * cos - b * sin
        for joint in range(len(turns)):
            for part in range(4):
                out[frame, joint, part] = turns[joint, part]


class ChannelMotion:
    """A file's frames in its own units and axes. Those whose rows were not given are zeros."""

    def __init__(self, header: BvhHeader, blocks: Iterable[tuple[Array, Array]], room: int) -> None:
        """Each block has its rows' frames, in order, and their table (rows, channels).

        It begins with `room` for so many frames; `resize` gives it its true length.
        """
        self._bones = np.array(header.offsets)
        joints = len(self._bones)
        self.root = np.zeros((room, 3))
        self.rotations = np.zeros((room, joints, 4), np.float32)
        self.offsets = np.zeros((0, joints, 3), np.float32)  # one frame, until some joint slides
        self.is_scaled = False
        self._filled = 0  # frames, up to the last that was given

        self._turns = _columns(header, "rotation")
        positions = _columns(header, "position")
        self._root_moves = positions[positions[:, 0] == 0]
        self._slides = positions[positions[:, 0] > 0]
        self._scales = _columns(header, "scale")
        for frames, table in blocks:
            self._add(frames, table)
        if len(self.offsets) and len(self._slides) and self._positions_add():
            moves = np.zeros((joints, 3), bool)
            moves[positions[:, 0], positions[:, 1]] = True
            self.root += self._bones[0] * moves[0]
            moves[0] = False
            self.offsets += (self._bones * moves).astype(np.float32)

    def resize(self, frames: int) -> None:
        """In place, since a long capture must not be in memory twice."""
        self.root.resize((frames, 3), refcheck=False)
        self.rotations.resize((frames, *self.rotations.shape[1:]), refcheck=False)
        if len(self.offsets) > 1:
            self.offsets.resize((frames, *self.offsets.shape[1:]), refcheck=False)

    def _add(self, frames: Array, table: Array) -> None:
        self._filled = int(frames[-1]) + 1
        if self._filled > len(self.root):  # the header's count was too low
            self.resize(round(GROWTH * self._filled))
        rotations = np.empty((len(table), *self.rotations.shape[1:]), np.float32)
        _compose(table, self._turns, rotations)
        self.rotations[frames] = rotations

        root = np.tile(self._bones[0], (len(table), 1))
        root[:, self._root_moves[:, 1]] = table[:, self._root_moves[:, 2]]
        self.root[frames] = root
        self._add_offsets(frames, table[:, self._slides[:, 2]].astype(np.float32))
        if not np.allclose(table[:, self._scales[:, 2]], 1, atol=1e-3):
            self.is_scaled = True

    def _add_offsets(self, frames: Array, positions: Array) -> None:
        joints, axes, _ = self._slides.T
        if not len(self.offsets):
            self.offsets = self._bones[None].astype(np.float32)
            self.offsets[0, joints, axes] = positions[0]
        if len(self.offsets) == 1:
            if (positions == self.offsets[0, joints, axes]).all():
                return
            still, self.offsets = self.offsets, np.zeros((len(self.root), *self._bones.shape), "f")
            self.offsets[: frames[0]] = still
        offsets = np.tile(self._bones.astype(np.float32), (len(frames), 1, 1))
        offsets[:, joints, axes] = positions
        self.offsets[frames] = offsets

    def _positions_add(self) -> bool:
        """Whether position channels are changes to the OFFSETs rather than whole positions.

        Bones keep their length, so values stay near the offsets in one kind of file and near zero
        in the other. The root cannot tell, since it goes anywhere.
        """
        joints, axes, _ = self._slides.T
        sample = self.offsets[: self._filled : self._filled // 50 + 1]
        values = np.median(sample[:, joints, axes], axis=0)
        return bool(np.abs(values).sum() < 0.5 * np.abs(values - self._bones[joints, axes]).sum())
