"""Springs for a motion that has no known past: one that hands, strings or a sensor are making."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.springs import posing, stepping
from vrcanvas.motion.springs.rig import RATE, SpringRig
from vrcanvas.motion.springs.stepping import FRESH, MOVE
from vrcanvas.motion.springs.vectors import (
    added,
    mixed,
    put_turn,
    put_vector,
    times,
    turn_at,
    vector_at,
)

LAST, NOW, BETWEEN = range(3)  # poses: the last frame's, this frame's, and a step's


@kernel
def _follow(
    tables: tuple[Array, ...],
    size: float,
    floor: float,
    mark: tuple[float, float, float],
    root: Array,
    rotations: Array,
    offsets: Array,
    poses: tuple[Array, ...],
    state: tuple[Array, ...],
    bends: Array,
    ahead: float,
    steps: float,
    wait: int,
    is_cut: bool,
) -> int:
    """Take each step that falls in this frame, which began `ahead` of a step and lasts `steps`.

    `bends` has those of the last two steps. Returns the wait of the next.
    """
    roots, turns, bones = poses
    posing.copy_rows(rotations, turns[NOW])
    posing.copy_rows(offsets, bones[NOW])
    x, y, sin, cos = root[0] - mark[0], root[1] - mark[1], math.sin(mark[2]), math.cos(mark[2])
    put_vector(roots, NOW, 0, (cos * x + sin * y, cos * y - sin * x, root[2]))
    back = (0.0, 0.0, -math.sin(mark[2] / 2), math.cos(mark[2] / 2))
    put_turn(turns[NOW], 0, times(back, turn_at(rotations, 0)))

    last, now, between = turns[LAST], turns[NOW], turns[BETWEEN]
    for number in range(1, 2 if is_cut else int(ahead + steps) + 1):
        share = 1.0 if is_cut else (number - ahead) / steps
        for joint in range(len(now)):
            put_turn(between, joint, mixed(turn_at(last, joint), turn_at(now, joint), share))
            for axis in range(3):
                start = bones[LAST, joint, axis]
                bones[BETWEEN, joint, axis] = start + share * (bones[NOW, joint, axis] - start)
        move = added(vector_at(roots, NOW, 0), vector_at(roots, LAST, 0), -1.0)
        pose = (added(vector_at(roots, LAST, 0), move, share), between, bones[BETWEEN])
        posing.copy_rows(bends[1], bends[0])
        wait = stepping.step(tables, size, floor, *pose, state, bends[1], wait, is_cut)
    put_vector(roots, LAST, 0, vector_at(roots, NOW, 0))
    posing.copy_rows(now, last)
    posing.copy_rows(bones[NOW], bones[LAST])
    return wait


class LiveSprings:
    """Steps a rig at its own fixed rate, through poses that lie between those of the frames.

    It works as seen from the performer's mark, so moving the mark moves nothing on them.
    """

    def __init__(self, rig: SpringRig, bends: Array) -> None:
        """It carries on from `bends`."""
        self.rig, joints = rig, len(rig.parents)
        self._state = stepping.start(joints, len(rig.springs), len(rig.colliders))
        turns = np.tile(np.array([0, 0, 0, 1], np.float32), (3, joints, 1))
        self._poses = (np.zeros((2, 3)), turns, np.zeros((3, joints, 3), np.float32))
        self._bends = np.stack([bends, bends])
        self.cut(bends)

    def cut(self, bends: Array) -> None:
        """The next pose does not follow from the last, and has these bends."""
        self._bends[:], self._state[1][:, MOVE:] = bends, 0.0
        self._ahead, self._wait, self._is_cut = 0.0, FRESH, True

    def advance(
        self,
        seconds: float,
        mark: tuple[float, float, float],
        floor: float,
        pose: tuple[Array, Array, Array],
        out: Array,
    ) -> None:
        """On to a pose on the stage. Its bends go in `out`, a step late, so as to be smooth."""
        rig, steps = self.rig, 0.0 if self._is_cut else seconds * RATE
        given = (rig.tables, rig.size, floor, mark, *pose, self._poses, self._state, self._bends)
        self._wait = _follow(*given, self._ahead, steps, self._wait, self._is_cut)
        self._ahead, self._is_cut = (self._ahead + steps) % 1, False
        posing.bends_at(self._bends, self._ahead, out)
