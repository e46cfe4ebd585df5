"""A stage's cameras, their zooms and their cuts, as glTF keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.curves import KeyCurve
from vrcanvas.kernels import Array

# Frames before a cut between which a camera jumps. Nothing looks there: no frame of the usual
# rates, and no half-frame shutter that is centred on a frame or opens at one.
JUMP = (0.46, 0.43)


class CameraCut(NamedTuple):
    """The frame, from 0, at which a camera becomes the live one."""

    frame: int
    camera: str


class CameraPath(NamedTuple):
    """A camera that looks along its own +Y, with a place and a turn for each frame."""

    places: Array
    turns: Array
    fps: float
    half_view: tuple[float, float]  # of its first picture, across and up, one metre away
    views: Array | None = None  # radians from the picture's bottom to its top, if it zooms
    name: str = "Camera"
    cuts: Sequence[CameraCut] = ()  # if it takes the place of one camera after another

    def shaped(self, aspect: float) -> "CameraPath":
        """For a picture that is so many times as wide as it is high."""
        return self._replace(half_view=(self.half_view[1] * aspect, self.half_view[1]))


def with_jumps(curve: KeyCurve, path: CameraPath) -> KeyCurve:
    """It has a key on each frame, or keeps still. It no longer glides from camera to camera."""
    frames = np.array([cut.frame for cut in path.cuts if cut.frame], int)
    if curve.is_constant or not len(frames):
        return curve
    before = np.repeat(frames, 2)
    times = (frames[:, None] - JUMP).ravel() / path.fps
    values = curve.values[(frames[:, None] - (1, 0)).ravel()]
    return curve._replace(
        times=np.insert(curve.times, before, times),
        values=np.insert(curve.values, before, values, axis=0),
    )


def cut_list(path: CameraPath) -> list[Json]:
    return [{"frame": frame, "time": frame / path.fps, "camera": name} for frame, name in path.cuts]


def for_blender(path: CameraPath) -> Json:
    """What `to_fbx.py` needs of a camera, and would not get from Blender's importer."""
    views = np.array([2 * np.arctan(path.half_view[1])]) if path.views is None else path.views
    aspect = path.half_view[0] / path.half_view[1]
    return {"aspect": aspect, "views": views.tolist(), "cuts": cut_list(path), "jump": JUMP}
