"""What an instrument says of a drill, and what it does while one is played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.drills.scoring import Aspect, Rubric
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array

MOUSE, GAMEPAD, CONTROLLERS = "mouse", "gamepad", "controllers"
GHOST_RATE = 45.0  # frames a second
STATURE = 1.7  # metres: every body is played at about this size


class DrillFrame(NamedTuple):
    """One moment of a drill, the ghost's or the user's. In a `Demonstration`, all of them."""

    pose: Array  # as slots, at the character's own size
    values: Array  # one for each of the drill's aspects
    controls: Array  # whatever its instrument needs to draw the hands or the bars


class Demonstration(NamedTuple):
    """A drill as ideal hands play it, at `GHOST_RATE`."""

    device: str
    tempo: float  # a share of full speed
    frames: DrillFrame
    scale: float  # from the character's own size to the one that it is played at
    heading: float  # radians from facing the user, towards their right
    apart: float  # metres from the user's puppet to the ghost, which is on their right
    room: tuple[float, float, float]  # metres that the two need to their left, right and above
    kit: object = None  # whatever was slow to make, and a `Practice` needs too
    problem: str = ""  # why even ideal hands cannot make this body do it

    def at(self, time: float) -> DrillFrame:
        index = min(max(round(time * GHOST_RATE), 0), len(self.frames.pose) - 1)
        return DrillFrame(*(part[index] for part in self.frames))


def stacked(frames: Sequence[DrillFrame]) -> DrillFrame:
    return DrillFrame(*(np.array(part, np.float32) for part in zip(*frames, strict=True)))


class Practice:
    """A puppet of the drill's own, in the user's hands. It is no part of the project."""

    def play(self, given: ToolInput, place: Placement) -> DrillFrame:
        """`place` is from where the puppet stands to the room."""
        raise NotImplementedError

    def get_set(self) -> None:
        """The count has reached its last beat."""

    def press(self, key: str) -> None:
        """One that the drill itself has no use for."""

    def wires(
        self, own: DrillFrame, ghost: DrillFrame, place: Placement, ghost_place: Placement
    ) -> list[Wire]:
        """What the user's hands are doing, and what the ghost's are."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Drill:
    """The base of each instrument's drills."""

    name: str  # that its best score is kept under
    title: str
    about: str
    instructions: Mapping[str, str]  # by the inputs that can play it
    aspects: tuple[Aspect, ...]
    beat: float  # seconds, at full speed
    beats: int
    beat_name: str = "beat"
    opposite: str = ""  # the advice for someone who is a whole beat out, if it alternates
    delay: float = 0.0  # seconds by which the instrument itself follows the hands
    # By input, the same aspects with other advice.
    reworded: Mapping[str, tuple[Aspect, ...]] = field(default_factory=dict)

    def rubric(self, device: str, tempo: float) -> Rubric:
        aspects, beat = self.reworded.get(device, self.aspects), self.beat / tempo
        return Rubric(aspects, GHOST_RATE, beat, self.beat_name, self.opposite, self.delay)

    def seconds(self, tempo: float) -> float:
        return self.beats * self.beat / tempo

    def times(self, tempo: float) -> list[float]:
        """Of a demonstration's frames."""
        return [frame / GHOST_RATE for frame in range(round(self.seconds(tempo) * GHOST_RATE) + 1)]

    def problem(self, rig: Rig) -> str | None:
        """Why this body cannot do it."""
        return None

    def demonstrate(self, rig: Rig, device: str, tempo: float) -> Demonstration:
        """Play it with ideal hands, doing only what that input can. It is run as a job."""
        raise NotImplementedError

    def practice(self, context: ToolContext, rig: Rig, shown: Demonstration) -> Practice:
        raise NotImplementedError


class DrillCourse(NamedTuple):
    """One instrument's drills, in the order to learn them."""

    title: str
    icon: str
    drills: tuple[Drill, ...]


class Teacher:
    """Tools that bring drills."""

    course: DrillCourse
