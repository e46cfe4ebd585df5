"""Posed characters, as plain arrays."""

from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.kernels import Array
from vrcanvas.motion.face import AskedFace


class Poses(NamedTuple):
    """Some characters at one moment, in the stage's coordinates. Their joints lie end to end."""

    bodies: tuple[bytes, ...]  # keys of a wardrobe; the same object until the characters change
    starts: Array  # (characters + 1,): where each one's joints begin
    middles: Array  # (characters,): the row of each one's pelvis, or else of its root
    roots: Array  # (characters, 3)
    rotations: Array  # (joints, 4), each against its parent
    offsets: Array  # (joints, 3), likewise
    places: Array  # (joints, 3), on the stage
    first_bones: Array  # (characters + 1,): where each one's bones begin
    bones: Array  # (bones, 3, 4), for skinning. A character's morphs follow its bones.
    morph_spans: Mapping[int, slice]  # of the flattened bones, for each character that has morphs
    unsprung: Array | None = None  # `rotations` before springs and constraints, if anyone has them
    asked_faces: Mapping[int, AskedFace] = {}  # of each avatar that shows an expression or a gaze

    def rows(self, character: int) -> slice:
        return slice(self.starts[character], self.starts[character + 1])

    def morphs(self, character: int) -> Array:
        return self.bones.reshape(-1)[self.morph_spans.get(character, slice(0))]
