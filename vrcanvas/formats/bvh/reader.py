"""Read a BVH file as a clip."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from vrcanvas import files
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import survey
from vrcanvas.formats.bvh import header as headers
from vrcanvas.formats.bvh import rows
from vrcanvas.formats.bvh.header import BvhError, Header
from vrcanvas.formats.conventions import Overrides
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import FileSpace, Pose, Skeleton

MAX_BYTES = 512 * 2**20


def read(path: Path, overrides: Overrides) -> Clip:
    try:
        if not path.is_file():
            raise UserError(f"{path}: not an ordinary file; name a BVH file")
        if path.stat().st_size > MAX_BYTES:
            raise BvhError(1, f"the file is over {MAX_BYTES // 2**20} MB, the limit; split it")
        data = files.to_utf8(path.read_bytes())
        if not data or data.isspace():
            raise BvhError(1, "the file is empty; export or copy it again")
        header = headers.parse(data)
        table, warnings = rows.parse(data, header)
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check its access") from error
    except BvhError as error:
        raise UserError(f"{path}: {error}") from None
    return survey.normalise(
        _as_written(files.printable(path.stem), header, table, warnings), overrides
    )


def _columns(header: Header, kind: str) -> Array:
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


def _positions_add(offsets: Array, table: Array, channels: Array) -> bool:
    """Whether position channels are changes to the OFFSETs rather than whole positions.

    Bones keep their length, so values stay near the offsets in one kind of file and near zero in
    the other. The root cannot tell: it goes anywhere, and is put on the floor either way.
    """
    joints, axes, columns = channels[channels[:, 0] > 0].T
    values = np.median(table[:: len(table) // 50 + 1, columns], axis=0)
    return bool(np.abs(values).sum() < 0.5 * np.abs(values - offsets[joints, axes]).sum())


def _as_written(name: str, header: Header, table: Array, warnings: list[str]) -> Clip:
    """The clip in the file's own units and axes."""
    bones = np.array(header.offsets)
    rotations = np.empty((len(table), len(bones), 4), np.float32)
    _compose(table, _columns(header, "rotation"), rotations)

    channels = _columns(header, "position")
    joints, axes, columns = channels.T
    positions = table[:, columns]
    if _positions_add(bones, table, channels):
        positions = positions + bones[joints, axes]
    root = np.tile(bones[0], (len(table), 1))
    root[:, axes[joints == 0]] = positions[:, joints == 0]
    joints, axes, positions = joints[joints > 0], axes[joints > 0], positions[:, joints > 0]
    if (positions == positions[0]).all():
        positions = positions[:1]
    offsets = np.tile(bones.astype(np.float32), (len(positions), 1, 1))
    offsets[:, joints, axes] = positions

    if not np.allclose(table[:, _columns(header, "scale")[:, 2]], 1, atol=1e-3):
        warnings.append("scale channels were left out; apply the scale before exporting")
    if twice := [name for name, count in Counter(header.names).items() if count > 1]:
        warnings.append(f"more than one joint is named '{twice[0]}'")
    kept = tuple(tuple(c for c in names if not c.endswith("scale")) for names in header.channels)
    skeleton = Skeleton(
        header.names,
        np.array(header.parents, np.int32),
        bones.astype(np.float32),
        np.array([parent for parent, _ in header.tips], np.int32),
        np.array([offset for _, offset in header.tips], np.float32).reshape(-1, 3),
        Pose(root[0], rotations[0], offsets[0]),
        FileSpace(1.0, "z", 0.0, kept, name),
    )
    clip = Clip(name, skeleton, header.fps, root, rotations, offsets)
    return replace(clip, warnings=tuple(warnings))
