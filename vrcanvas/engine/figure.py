"""A pose as a thing of its own: on the canvas, keyed on a curve, or hung in the room."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from vrcanvas.engine.act import Act
from vrcanvas.engine.body import Body
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance


class Pin(NamedTuple):
    """What makes a pose a key."""

    curve: int
    share: float
    falloff: float  # seconds


@dataclass(frozen=True, eq=False)
class Figure:
    """Its one frame stands at the origin, or as far from it as it was posed away from there."""

    act: Act
    at: tuple[float, ...] = ()  # two numbers on the canvas, three in the room, else none
    pin: Pin | None = None

    @property
    def on_stage(self) -> bool:
        """Whether it is still being made, and has been put nowhere."""
        return not self.at and not self.pin


def still(pose: Clip, body: Body) -> Act:
    """Quick enough for a frame, unlike `prepare`."""
    return Act(pose, body, (0.0, 0.0, 0.0), 0.0)


def pose_of(act: Act, time: float) -> Act:
    clip = act.clip
    frame = min(round(time * clip.fps), clip.frames - 1)
    pose = clip[frame : frame + 1].standing_at(Stance(), 0, -act.centre[2])
    return still(replace(pose, name=f"{clip.name} {frame + 1}"), act.body)
