"""Pose every character on the stage in one batch."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.body import Body, Stretching
from vrcanvas.engine.footing import Footing
from vrcanvas.engine.live_faces import FaceLayer
from vrcanvas.engine.poses import Poses
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import blending, kinematics
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.face import AskedFace
from vrcanvas.motion.stance import Stance

FLOATS_PER_BONE = 12  # a 3 by 4 matrix
_NO_MORPHS = np.zeros(0, np.float32)


class Showing(NamedTuple):
    """What one character shows in this frame: which act, at what time, and where."""

    act: Act
    time: float
    mark: Stance
    footing: Footing | None = None  # on scenery
    morphs: Array | None = None  # added to the clip's own

    @property
    def rise(self) -> float:
        """By how much the scenery raises their hips."""
        return self.footing.rise if self.footing else 0.0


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


@functools.lru_cache(maxsize=1024)
def _array_of(*indices: int) -> Array:
    return np.array(indices)


class Cast:
    """Characters' joints lie end to end in flat arrays; `starts` says where each begins."""

    def __init__(self) -> None:
        self.acts: list[Act] = []
        self.bodies: list[Body] = []
        # Edits `rotations`, once everyone is in place and before their skins are posed.
        self.add_springs: Callable[[Cast], None] | None = None
        self.faces: dict[int, FaceLayer] = {}  # phones' faces, by their characters' indices
        # Each edits one character's root, rotations and offsets, and their morphs, before that.
        self.touches: dict[int, Callable[[tuple[Array, ...], Array], None]] = {}
        self._unsprung: Array | None = None
        self._lay_out([])
        self._group([])

    def _lay_out(self, acts: list[Act]) -> None:
        self.bodies, skeletons = [act.body for act in acts], [act.clip.skeleton for act in acts]
        self.starts = np.cumsum([0] + [len(skeleton.names) for skeleton in skeletons])
        rows = int(self.starts[-1])
        self.roots, self.places = np.zeros((len(acts), 3)), np.zeros((rows, 3), np.float32)
        self.rotations, self._frames = np.zeros((rows, 4), np.float32), np.zeros(len(acts))
        self.offsets = np.zeros((rows, 3), np.float32)
        self._parents, self._places = np.zeros(rows, np.int32), np.zeros((len(acts), 6))
        self._placed: Sequence[object] = [None] * len(acts)
        # A character's morphs follow its bones in one buffer, twelve to the room of a bone.
        sizes = [
            len(body.joints) + math.ceil(len(skeleton.morphs) / FLOATS_PER_BONE)
            for body, skeleton in zip(self.bodies, skeletons, strict=True)
        ]
        self.first_bones = np.cumsum([0, *sizes])
        self.bones = np.zeros((self.first_bones[-1], 3, 4), np.float32)
        self._binds, self._carriers = self.bones.copy(), np.full(len(self.bones), -1, np.int32)
        self._keys = tuple(body.key for body in self.bodies)
        self._morph_spans: dict[int, slice] = {}
        self._asked: dict[int, AskedFace] = {}
        self.morphs: dict[int, Array] = {}  # views of `bones`, for each character that has any
        self._stretching = {
            index: body.stretching for index, body in enumerate(self.bodies) if body.stretching
        }
        self.middles = self.starts[:-1] + np.array(
            [s.anatomy.pelvis if s.anatomy else 0 for s in skeletons], int
        )
        for index, (body, skeleton) in enumerate(zip(self.bodies, skeletons, strict=True)):
            bone_rows = slice(self.first_bones[index], self.first_bones[index] + len(body.joints))
            self._parents[self.rows(index)] = skeleton.parents
            self._binds[bone_rows], self._carriers[bone_rows] = (
                body.binds,
                self.starts[index] + body.joints,
            )
            if skeleton.morphs:
                first = int(bone_rows.stop) * FLOATS_PER_BONE
                self._morph_spans[index] = slice(first, first + len(skeleton.morphs))
                self.morphs[index] = self.bones.reshape(-1)[self._morph_spans[index]]

    def _turn_morphs(self, index: int, showing: Showing) -> None:
        act, morphs = showing.act, self.morphs[index]
        if showing.morphs is not None:
            morphs += showing.morphs
        if (face := act.body.face.rig) and morphs[face.first :].any():
            rotations = self.rotations[self.rows(index)]
            self._asked[index] = face.asked(morphs, rotations)
            face.show(morphs[None], rotations[None])

    def _stretch(self, index: int, stretching: Stretching) -> None:
        """Build this pose's squash and stretch into a character's binds."""
        rotations, joints = self.rotations[None, self.rows(index)], self.bodies[index].joints
        growth = np.ones((1, rotations.shape[1], 3))
        if len(stretching.morphs):
            growth.reshape(-1)[stretching.places] += self.morphs[index][stretching.morphs]
        stretches = stretching.scaling.stretches(rotations, growth)[0]
        bones = slice(self.first_bones[index], self.first_bones[index] + len(joints))
        self._binds[bones] = stretches[joints] @ stretching.unscaled_binds

    def _group(self, acts: list[Act]) -> None:
        """All who play one clip are sampled in one call."""
        self.acts = acts
        players: dict[Clip, list[int]] = {}
        for index, act in enumerate(acts):
            players.setdefault(act.clip, []).append(index)
        self._samples = [
            (clip.root, clip.rotations, clip.offsets, _array_of(*indices))
            for clip, indices in players.items()
        ]
        self._rates = np.array([act.clip.fps for act in acts])

    def _note_places(self, acts: Sequence[Act], marks: Sequence[Stance]) -> None:
        """Only the rows that have changed are written, since most stand where they stood."""
        placed = [(act.centre, act.heading, at) for act, at in zip(acts, marks, strict=True)]
        if placed != self._placed:
            for index, (centre, heading, at) in enumerate(placed):
                if placed[index] != self._placed[index]:
                    self._places[index] = (*centre, at.x, at.y, at.heading - heading)
            self._placed = placed

    def pose(self, showings: list[Showing]) -> None:
        if not showings:
            self._lay_out([])
            self._group([])
            return
        acts, times, marks, footings, _ = zip(*showings, strict=True)
        if list(acts) != self.acts:
            if [act.body for act in acts] != self.bodies:
                self._lay_out(list(acts))
            self._group(list(acts))
        self._note_places(acts, marks)
        np.multiply(times, self._rates, out=self._frames)
        for arrays in self._samples:
            blending.sample_for(
                *arrays, self._frames, self.starts, self.roots, self.rotations, self.offsets
            )
        self._asked = {}
        for index, morphs in self.morphs.items():
            morphs[:] = acts[index].clip.morphs_at(self._frames[index : index + 1])[0]
        for index, touch in self.touches.items():
            rows = self.rows(index)
            joints = (self.roots[index], self.rotations[rows], self.offsets[rows])
            touch(joints, self.morphs.get(index, _NO_MORPHS))
        for index, lay_face in self.faces.items():
            rows = self.rows(index)
            lay_face(self.rotations[rows], self.offsets[rows], self.morphs.get(index))
        for index in self.morphs:
            self._turn_morphs(index, showings[index])
        for index, stretching in self._stretching.items():
            self._stretch(index, stretching)
        _place(self.starts, self._places, self.roots, self.rotations)
        for index, footing in enumerate(footings if any(footings) else ()):
            if footing:
                rows = self.rows(index)
                footing.fit(self.roots[index], self.rotations[rows], self.offsets[rows])
        self._unsprung = None
        if self.add_springs:
            self._unsprung = self.rotations.copy()
            self.add_springs(self)
        self.places = np.empty_like(self.places)
        kinematics.pose_characters(
            self.starts,
            self._parents,
            self.offsets,
            self.roots,
            self.rotations,
            self._carriers,
            self._binds,
            self.bones,
            self.places,
        )

    def rows(self, character: int) -> slice:
        return slice(self.starts[character], self.starts[character + 1])

    def snapshot(self) -> Poses:
        """As they are now. Posing writes most of the arrays in place, so those are copied."""
        return Poses(
            self._keys,
            self.starts,
            self.middles,
            self.roots.copy(),
            self.rotations.copy(),
            self.offsets.copy(),
            self.places,
            self.first_bones,
            self.bones.copy(),
            self._morph_spans,
            unsprung=self._unsprung,
            asked_faces=self._asked,
        )

    def wardrobe(self) -> Wardrobe:
        return Wardrobe(
            {body.key: body for body in self.bodies},
            {act.body.key: act.clip.skeleton for act in self.acts},
        )
