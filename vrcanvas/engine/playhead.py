"""One character's place in its motion, and on the floor."""

import math
from dataclasses import dataclass, field

from vrcanvas.engine.act import Act
from vrcanvas.motion.stance import Stance

RANGE = 1.8  # metres from their mark at which travellers begin to turn back
TURNING_RADIUS = 1.2
AT_THE_MARK = Stance()


@dataclass
class Playhead:
    """A character on the stage: what it plays, how far it has got, and what comes next."""

    act: Act
    time: float = 0.0
    shift: Stance = AT_THE_MARK  # how far motions have carried them from it
    queue: list[Act] = field(default_factory=list)  # to carry on with, in turn
    leave: float | None = None  # when to go on to the next, if before the end
    carries_on: bool = False  # its motions go from and to a rest pose, each after the last
    waits: bool = False  # at the end, for something to carry on with, even while looping

    @property
    def frame(self) -> int:
        return round(self.time * self.act.clip.fps)

    @property
    def stance(self) -> Stance:
        """Where they are now, as seen from their mark."""
        return self.shift.then(self.act.stance(self.time))

    def carry_on(self, act: Act, time: float = 0.0) -> None:
        """Begin another motion from where they stand and face."""
        self.shift = self.stance.then(act.stance(0.0).inverse())
        self.act, self.time, self.leave = act, min(time, act.clip.duration), None

    def follow_with(self, act: Act) -> None:
        """Carry on with a motion: after those that were given so, or else at once."""
        if self.carries_on:
            self.queue.append(act)
        else:
            self.queue.clear()
            self.carry_on(act)
        self.carries_on = self.waits = True

    def seek(self, time: float, loop: bool) -> None:
        """From the mark."""
        duration, time = self.act.clip.duration, max(time, 0.0)
        self.shift = AT_THE_MARK
        self.time = time % duration if loop and duration else min(time, duration)

    def run(self, seconds: float, loop: bool) -> None:
        time, clip = self.time + seconds, self.act.clip
        duration = clip.duration
        end = duration if self.leave is None else max(self.leave, self.time)
        repeats = loop and duration > 0 and not self.waits
        if time >= end and (self.queue or (repeats and clip.loops)):
            self.time = end
            self.carry_on(self.queue.pop(0) if self.queue else self.act, time - end)
        elif repeats:
            self.time = time % duration
        else:
            self.time = min(max(time, 0.0), duration)

    def turn_back(self, seconds: float) -> None:
        """Bend a traveller's path towards the mark, about where they stand."""
        clip = self.act.clip
        if not (self.waits or clip.loops) or self.time >= clip.duration:
            return
        here = self.stance
        beyond = min(math.hypot(here.x, here.y) / RANGE - 1, 0.25) * 4
        if beyond > 0:
            ahead = self.shift.then(self.act.stance(self.time + 0.25))
            dx, dy = ahead.x - here.x, ahead.y - here.y
            off = math.remainder(math.atan2(-here.y, -here.x) - math.atan2(dy, dx), math.tau)
            most = beyond * seconds * max(math.hypot(dx, dy) / 0.25 - 0.2, 0) / TURNING_RADIUS
            turned = here._replace(heading=here.heading + min(max(off, -most), most))
            self.shift = turned.then(here.inverse()).then(self.shift)
