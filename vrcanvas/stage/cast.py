"""Pose every character on the stage in one batch."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import blending, kinematics
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance
from vrcanvas.stage.act import Act
from vrcanvas.stage.body import Body


class Showing(NamedTuple):
    act: Act
    time: float
    mark: Stance


@kernel
def _place(starts: Array, places: Array, roots: Array, rotations: Array) -> None:
    """Move each root from its clip to its mark. A row of `places` is centre, mark and turn."""
    for character in range(len(roots)):
        root, place, turn = roots[character], places[character], rotations[starts[character]]
        sin, cos = math.sin(place[5]), math.cos(place[5])
        x, y = root[0] - place[0], root[1] - place[1]
        root[0], root[1] = place[3] + cos * x - sin * y, place[4] + sin * x + cos * y
        root[2] -= place[2]
        sin, cos = math.sin(place[5] / 2), math.cos(place[5] / 2)
        x, y, z, w = turn[0], turn[1], turn[2], turn[3]
        turn[0], turn[1] = cos * x - sin * y, cos * y + sin * x
        turn[2], turn[3] = cos * z + sin * w, cos * w - sin * z


class Cast:
    """Characters' joints lie end to end in flat arrays; `starts` says where each begins."""

    def __init__(self) -> None:
        self.acts: list[Act] = []
        self.bodies: list[Body] = []
        self._lay_out([])
        self._group([])

    def _lay_out(self, acts: list[Act]) -> None:
        self.bodies = [act.body for act in acts]
        self.starts = np.cumsum([0] + [len(body.binds) for body in self.bodies])
        rows = int(self.starts[-1])
        self.roots = np.zeros((len(acts), 3))
        self.rotations = np.zeros((rows, 4), np.float32)
        self.offsets = np.zeros((rows, 3), np.float32)
        self.bones = np.zeros((rows, 3, 4), np.float32)
        self._parents = np.zeros(rows, np.int32)
        self._binds = np.zeros((rows, 7), np.float32)
        self._frames = np.zeros(len(acts))
        for index, act in enumerate(acts):
            own = self.rows(index)
            self._parents[own], self._binds[own] = act.clip.skeleton.parents, act.body.binds

    def _group(self, acts: list[Act]) -> None:
        """All who play one clip are sampled in one call."""
        self.acts = acts
        players: dict[Clip, list[int]] = {}
        for index, act in enumerate(acts):
            players.setdefault(act.clip, []).append(index)
        self._samples = [
            (clip.root, clip.rotations, clip.offsets, np.array(own))
            for clip, own in players.items()
        ]
        self._rates = np.array([act.clip.fps for act in acts])
        self._marks: tuple[Stance, ...] = ()

    def pose(self, showings: list[Showing]) -> None:
        if not showings:
            self._lay_out([])
            self._group([])
            return
        acts, times, marks = zip(*showings, strict=True)
        if list(acts) != self.acts:
            if [act.body for act in acts] != self.bodies:
                self._lay_out(list(acts))
            self._group(list(acts))
        if marks != self._marks:
            self._marks = marks
            self._places = np.array(
                [(*act.centre, at.x, at.y, at.heading - act.heading) for act, _, at in showings]
            )
        np.multiply(times, self._rates, out=self._frames)
        for arrays in self._samples:
            blending.sample_for(
                *arrays, self._frames, self.starts, self.roots, self.rotations, self.offsets
            )
        _place(self.starts, self._places, self.roots, self.rotations)
        kinematics.pose_characters(
            self.starts,
            self._parents,
            self.offsets,
            self.roots,
            self.rotations,
            self._binds,
            self.bones,
        )

    def rows(self, character: int) -> slice:
        return slice(self.starts[character], self.starts[character + 1])
