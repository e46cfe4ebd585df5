"""Whole frames from the chunks of an OSC volume stream."""

import numpy as np

from vrcanvas.bridges.osc import packets as osc
from vrcanvas.bridges.volume.packets import ADDRESS
from vrcanvas.engine.voxels import Size
from vrcanvas.kernels import Array

MOST_CHUNKS, MOST_FRAMES, MOST_BYTES = 4096, 4, 4_000_000
LATE = 100  # frames; one that is older than this is of a sender that has started again


class Receiver:
    """Reassembles whole voxel frames from the chunks of an OSC volume stream."""

    def __init__(self) -> None:
        self._frames: dict[tuple[int, ...], dict[int, bytes]] = {}
        self._shown = -1

    def feed(self, data: bytes) -> tuple[Size, Array] | None:
        """The frame that this completes: its size and its records. Anything else is passed over."""
        if len(data) % 4:
            return None
        try:
            address, tags, arguments = osc.message(data, 0, len(data))
        except osc.Rejected:
            return None
        if (address, tags.lstrip(",")) != (ADDRESS, "iiiiiib"):
            return None
        frame, index, count, x, y, z, blob = arguments
        fits = 0 <= index < count <= MOST_CHUNKS and 0 < min(x, y, z) <= max(x, y, z) <= 256
        if (
            not fits
            or len(blob) % 4
            or len(blob) * count > MOST_BYTES
            or 0 < self._shown - frame < LATE
        ):
            return None
        chunks = self._frames.setdefault(key := (frame, count, x, y, z), {})
        chunks[index] = bytes(blob)
        if len(chunks) < count:
            if len(self._frames) > MOST_FRAMES:
                del self._frames[next(iter(self._frames))]
            return None
        del self._frames[key]
        self._shown = frame
        records = np.frombuffer(b"".join(chunks[i] for i in range(count)), np.uint8).reshape(-1, 4)
        return (x, y, z), records[(records[:, :3] < (x, y, z)).all(axis=1)]
