"""Record what a performer does, frame by frame, and turn it into a clip."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Pose

FPS = 60.0
CHUNK = 0.4  # seconds of poses that are handed on for saving at a time


class ClipRecording:
    """Rows of time, root, rotations, offsets and morphs, gathered into chunks."""

    def __init__(self, like: Clip, start: float) -> None:
        self.like = like  # gives the take its skeleton and name
        self.start = start
        self.seconds = 0.0
        self._rows: list[Array] = []

    def add(self, time: float, pose: Pose, morphs: Array) -> Array | None:
        """Append a pose. Returns a chunk whenever one fills."""
        self.seconds = time - self.start
        parts = ((self.seconds,), pose.root, pose.rotations.ravel(), pose.offsets.ravel(), morphs)
        self._rows.append(np.concatenate(parts, dtype=np.float32))
        return self.flush() if self.seconds - self._rows[0][0] >= CHUNK else None

    def flush(self) -> Array | None:
        if not self._rows:
            return None
        chunk, self._rows = np.array(self._rows), []
        return chunk


def width(like: Clip) -> int:
    """Of a row."""
    return 4 + 7 * len(like.skeleton.names) + len(like.skeleton.morphs)


def to_clip(like: Clip, chunks: list[Array]) -> Clip:
    """The recorded poses at an even rate, whatever the frame rate was."""
    rows, joints = np.concatenate(chunks), len(like.skeleton.names)
    times, root, rotations, offsets, morphs = np.split(
        rows, [1, 4, 4 + 4 * joints, 4 + 7 * joints], axis=1
    )
    offsets = offsets.reshape(-1, joints, 3)
    if (offsets == offsets[0]).all():
        offsets = offsets[:1]
    motion = (root, rotations.reshape(-1, joints, 4), offsets, morphs)
    uneven = Clip(like.name, like.skeleton, FPS, *motion, baked=like.baked)
    even = times[0, 0] + np.arange(int(np.ptp(times) * FPS + 1e-3) + 1) / FPS
    return uneven.sampled(np.interp(even, times[:, 0], np.arange(len(rows))))
