"""Read a BVH file as a clip."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np

from vrcanvas import files
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import survey
from vrcanvas.formats.bvh import header as headers
from vrcanvas.formats.bvh.channels import ChannelMotion
from vrcanvas.formats.bvh.header import BvhError, BvhHeader
from vrcanvas.formats.bvh.rows import Rows
from vrcanvas.formats.conventions import Overrides
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import FileSpace, Pose, Skeleton

MAX_BYTES = 4 * 2**30
BRIDGED_AT_ONCE = 4096  # frames, which bounds memory


def read(path: Path, overrides: Overrides) -> Clip:
    try:
        if not path.is_file():
            raise UserError(f"{path}: not an ordinary file; name a BVH file")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise BvhError(1, f"the file is over {MAX_BYTES // 2**30} GB, the limit; split it")
        with files.open_text(path) as stream:
            clip = _as_written(files.printable(path.stem), stream, size)
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check its access") from error
    except BvhError as error:
        raise UserError(f"{path}: {error}") from None
    return survey.normalise(clip, overrides)


def _header(stream: TextIO) -> BvhHeader:
    start = stream.read(headers.MAX_HEADER_BYTES)
    if not start or start.isspace():
        raise BvhError(1, "the file is empty; export or copy it again")
    return headers.parse(start)


def _at_first_row(stream: TextIO, header: BvhHeader) -> TextIO:
    stream.seek(0)
    stream.read(header.body_start)
    return stream


def _as_written(name: str, stream: TextIO, size: int) -> Clip:
    """The clip in the file's own units and axes. `size` is the file's, in bytes."""
    header = _header(stream)
    rows = Rows(header)
    room = rows.expected(size)
    motion = ChannelMotion(header, rows.by_line(_at_first_row(stream, header)), room)
    warnings: list[str] = []
    if rows.are_wrapped():
        del motion  # before the next is made
        motion = ChannelMotion(header, rows.unwrapped(_at_first_row(stream, header)), room)
        whole = np.ones(header.frames, bool)
    else:
        whole, warnings = rows.checked()
    motion.resize(len(whole))

    if motion.is_scaled:
        warnings.append("scale channels were left out; apply the scale before exporting")
    if twice := [name for name, count in Counter(header.names).items() if count > 1]:
        warnings.append(f"more than one joint is named '{twice[0]}'")
    if garbled := [name for name in header.names if "\N{REPLACEMENT CHARACTER}" in name]:
        warnings.append(
            f"the name '{garbled[0]}' is in an unknown encoding; save the file as UTF-8"
        )

    first = int(whole.argmax())
    offsets = motion.offsets[min(first, len(motion.offsets) - 1)]
    rest = Pose(motion.root[first].copy(), motion.rotations[first].copy(), offsets.copy())
    skeleton = _skeleton(name, header, rest)
    clip = Clip(name, skeleton, header.fps, motion.root, motion.rotations, motion.offsets)
    if not whole.all():
        _bridge(clip, whole)
    return replace(clip, warnings=tuple(warnings), baked=tuple(header.baked))


def _skeleton(name: str, header: BvhHeader, rest: Pose) -> Skeleton:
    channels = tuple(
        tuple(channel for channel in names if not channel.endswith("scale"))
        for names in header.channels
    )
    return Skeleton(
        header.names,
        np.array(header.parents, np.int32),
        np.array(header.offsets, np.float32),
        np.array([parent for parent, _ in header.tips], np.int32),
        np.array([offset for _, offset in header.tips], np.float32).reshape(-1, 3),
        rest,
        FileSpace(1.0, "z", 0.0, channels, name),
    )


def _bridge(clip: Clip, whole: Array) -> None:
    """Fill each frame that is not `whole` from the whole ones on either side, in place.

    None of a damaged row's own numbers is used, since nothing says which of them is missing.
    """
    known, missing = np.flatnonzero(whole), np.flatnonzero(~whole)
    if whole[0] and survey.leads_with_rest(clip[known[:12]]):
        known = known[1:]  # a T-pose is no part of the motion
    for first in range(0, len(missing), BRIDGED_AT_ONCE):
        frames = missing[first : first + BRIDGED_AT_ONCE]
        places = np.interp(frames, known, np.arange(len(known)))  # counted in known frames
        neighbours = np.unique([np.floor(places), np.ceil(places)]).astype(int)
        among_neighbours = np.interp(places, neighbours, np.arange(len(neighbours)))
        bridged = clip[known[neighbours]].sampled(among_neighbours)
        clip.root[frames], clip.rotations[frames] = bridged.root, bridged.rotations
        if len(clip.offsets) > 1:
            clip.offsets[frames] = bridged.offsets
