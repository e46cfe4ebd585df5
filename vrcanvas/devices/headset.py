"""What OpenVR and OpenXR have in common."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from vrcanvas.controls import fingers, space
from vrcanvas.controls.signals import Fingers, Signal, Tracker
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Buzz, Eye, Hand
from vrcanvas.editor import pointer
from vrcanvas.errors import UserError
from vrcanvas.kernels import Array

BACKENDS = {"openvr": "OpenVR", "openxr": "OpenXR"}  # in the order that `auto` tries them
# Shares of the range of an Index's grip force, of which 0.7 is already a painful squeeze.
FORCE_PRESS, FORCE_RELEASE = 0.35, 0.1


class HeadsetError(UserError):
    """VR cannot start, or cannot go on."""


class HeadsetFrame(NamedTuple):
    """What a headset reports for one frame: the head, eyes, hands and trackers."""

    head: Placement | None = None
    eyes: tuple[Eye, Eye] | None = None  # None when nothing should be drawn
    left: Hand = Hand()
    right: Hand = Hand()
    signals: tuple[Signal, ...] = ()  # of trackers, and of hands' fingers


class Headset(Protocol):
    """What the studio needs from a VR runtime, whether OpenVR or OpenXR."""

    backend: str
    runtime: str
    eye_size: tuple[int, int]
    minimum_gl: tuple[int, int]  # the oldest OpenGL that the runtime takes
    frames: int  # submitted so far

    def start(self) -> None:
        """Begin a session on the GL context that is current."""

    def begin_frame(self) -> HeadsetFrame:
        """Wait for the runtime's next frame."""

    def end_frame(self, textures: Sequence[int] | None) -> None:
        """Hand over each eye's GL texture (sRGB values in RGBA8), or nothing."""

    def buzz(self, buzz: Buzz) -> None: ...

    def close(self) -> None: ...


class TrackerSystem(Protocol):
    """A source of tracker poses that works without a headset."""

    def poll(self) -> tuple[Signal, ...]: ...

    def close(self) -> None: ...


def require_gl(headset: Headset, version: tuple[int, int]) -> None:
    """Raises HeadsetError if a context of this OpenGL version is too old for the runtime."""
    if version < headset.minimum_gl:
        major, minor = headset.minimum_gl
        raise HeadsetError(
            f"{BACKENDS[headset.backend]}: {headset.runtime} needs OpenGL {major}.{minor}, which "
            "the graphics driver does not have; update the driver, or use another graphics card"
        )


def from_y_up(position: Sequence[float], rotation: Sequence[float]) -> Placement | None:
    """A runtime's pose (Y up, −Z forward) in the room, or None if its numbers are not a pose."""
    (x, y, z), (i, j, k, w) = position, rotation
    if not math.isfinite(x + y + z) or not 0.5 < math.hypot(i, j, k, w) < 2:
        return None
    return Placement((x, -z, y), space.normalised(i, -k, j, w))


def hand_signals(side: str, joints: Array, frame: Placement | None = None) -> tuple[Signal, ...]:
    """From a runtime's 25 joint positions (Y up), which are in `frame` or else in the room."""
    if not (np.abs(joints) < 1e3).all() or not np.ptp(joints, axis=0).max() > 0.02:
        return ()
    wrist, points = fingers.about_the_wrist(joints[:, [0, 2, 1]] * (1.0, -1.0, 1.0), side)
    wrist, name = frame.carrying(wrist) if frame else wrist, f"headset/{side}"
    return Tracker(name, *wrist[:2]), Fingers(name, side, points)


def squeeze_of(travel: float, force: float) -> float:
    """A grip's value, 0 to 1, from how far it is pulled or how hard its force sensor is pressed."""
    forces, travels = (0, FORCE_RELEASE, FORCE_PRESS, 1), (0, pointer.RELEASE, pointer.PRESS, 1)
    return max(travel, float(np.interp(force, forces, travels)))


def stick_or_pad(
    stick: tuple[float, float], pad: tuple[float, float], clicked: bool
) -> tuple[float, float]:
    """A thumb rests on a trackpad, so it counts only while pressed, and then at full tilt."""
    size = math.hypot(*pad)
    return (pad[0] / size, pad[1] / size) if clicked and size > 0.3 else stick
