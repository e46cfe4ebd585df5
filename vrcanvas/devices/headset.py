"""What OpenVR and OpenXR have in common. Neither library is imported until it is wanted."""

import importlib
import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Buzz, Eye, Hand
from vrcanvas.errors import UserError, reason

BACKENDS = {"openvr": "OpenVR", "openxr": "OpenXR"}  # in the order that `auto` tries them


class HeadsetError(UserError):
    """VR cannot start, or cannot go on."""


class Frame(NamedTuple):
    head: Placement | None = None
    eyes: tuple[Eye, Eye] | None = None  # None when nothing should be drawn
    left: Hand = Hand()
    right: Hand = Hand()


class Headset(Protocol):
    backend: str
    runtime: str
    eye_size: tuple[int, int]
    frames: int  # submitted so far

    def start(self) -> None:
        """Begin a session on the GL context that is current."""

    def begin_frame(self) -> Frame:
        """Wait for the runtime's next frame."""

    def end_frame(self, textures: Sequence[int] | None) -> None:
        """Hand over each eye's GL texture (sRGB values in RGBA8), or nothing."""

    def buzz(self, buzz: Buzz) -> None: ...

    def close(self) -> None: ...


def connect(choice: str) -> Headset:
    """Reach a runtime and its headset, or say for each backend why not."""
    problems = []
    for backend in BACKENDS if choice == "auto" else [choice]:
        try:
            module = importlib.import_module(f"vrcanvas.devices.{backend}_headset")
        except Exception as error:  # the bindings raise all sorts where their library cannot load
            problems.append(f"{BACKENDS[backend]}: it does not load here ({reason(error)})")
            continue
        try:
            return module.connect()
        except HeadsetError as error:
            problems.append(str(error))
    raise HeadsetError(". ".join(problems))


def from_y_up(position: Sequence[float], rotation: Sequence[float]) -> Placement | None:
    """A runtime's pose (Y up, −Z forward) in the room, or None if its numbers are not a pose."""
    (x, y, z), (i, j, k, w) = position, rotation
    if not math.isfinite(x + y + z) or not 0.5 < math.hypot(i, j, k, w) < 2:
        return None
    return Placement((x, -z, y), space.normalised(i, -k, j, w))


def stick_or_pad(
    stick: tuple[float, float], pad: tuple[float, float], clicked: bool
) -> tuple[float, float]:
    """A thumb rests on a trackpad, so it counts only while pressed, and then at full tilt."""
    size = math.hypot(*pad)
    return (pad[0] / size, pad[1] / size) if clicked and size > 0.3 else stick
