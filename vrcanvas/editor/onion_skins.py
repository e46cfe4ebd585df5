"""Ghosts of a performer before and after a moment."""

from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.playhead import Playhead
from vrcanvas.motion.stance import Stance

AGES, STEP = (-3, 3, -2, 2, -1, 1), 0.15  # faintest first; seconds apart


class OnionSkins:
    """Poses the ghosts that one seat sees."""

    def __init__(self) -> None:
        self.cast = Cast()
        self.ages: list[int] = []  # steps after the present; negative before it

    def show(self, around: Playhead | None, mark: Stance | None) -> None:
        ghosts, self.ages = [], []
        if around and mark:
            for age in AGES:
                time = around.time + age * STEP
                if 0 <= time <= around.act.clip.duration:
                    ghosts.append(Showing(around.act, time, mark.then(around.shift)))
                    self.ages.append(age)
        if ghosts or self.cast.acts:
            self.cast.pose(ghosts)
