"""Where one performer's eyes have been sent, and how they pass from one thing to the next."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.parameters import AT_A_PERFORMER, AT_A_POINT, AT_THE_CAMERA
from vrcanvas.controls.space import Vector
from vrcanvas.engine.life.manner import EyeLine
from vrcanvas.engine.life.records import EyeTargets
from vrcanvas.engine.stage import Stage

TURNING = 0.35  # seconds in which a look comes, goes, or passes to something else
NEARER = 0.8  # how much nearer another performer must come, to be looked at instead


def face_of(stage: Stage, performer: int) -> Vector:
    """As it was last posed."""
    anatomy, joints = stage.shown[performer].act.clip.skeleton.anatomy, stage.joints_of(performer)
    is_found = anatomy and anatomy.head is not None and anatomy.head < len(joints)
    x, y, z = joints[anatomy.head if anatomy and is_found else joints[:, 2].argmax()].tolist()
    return x, y, z


class Looking:
    """Follows one performer's choice from frame to frame."""

    def __init__(self, stage: Stage, performer: int) -> None:
        self._stage, self._performer = stage, performer
        self._at: tuple[str, int] | None = None  # the choice, and whom it came to
        self._last: EyeLine | None = None
        self._from: EyeLine | None = None
        self._age = TURNING

    def _whom(self, wanted: int) -> int:
        """0 if they are not there."""
        stage = self._stage
        others = stage.shown.keys() - stage.offstage - stage.absent - {self._performer}
        if wanted or not others or self._performer not in stage.shown:
            return wanted if wanted in others else 0
        here, kept = stage.place_of(self._performer), self._at[1] if self._at else 0
        return min(
            sorted(others),
            key=lambda other: math.dist(here, stage.place_of(other)) * NEARER ** (other == kept),
        )

    def step(
        self, choice: str, targets: EyeTargets, camera: Vector, head: float, seconds: float
    ) -> EyeLine | None:
        """With no `seconds`, as for the first frame of an export, they are there at once."""
        whom = self._whom(targets.performer) if choice == AT_A_PERFORMER else 0
        point = {AT_THE_CAMERA: camera, AT_A_POINT: targets.point}.get(choice)
        point = face_of(self._stage, whom) if whom else point
        if (choice, whom) != self._at:
            self._at, self._from, self._age = (choice, whom), self._last, 0.0
        self._age = self._age + seconds if seconds else TURNING
        share, was = space.eased(self._age / TURNING), self._from
        if point is None:
            self._last = (
                was._replace(weight=was.weight * (1 - share)) if was and share < 1 else None
            )
        elif was is None:
            self._last = EyeLine(point, share, head)
        else:
            between = space.add(was.point, space.subtract(point, was.point), share)
            self._last = EyeLine(between, was.weight + share * (1 - was.weight), head)
        return self._last
