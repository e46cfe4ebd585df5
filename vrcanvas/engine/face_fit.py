"""Lays a tracked face on one pose of a character: its morphs, neck, head, eyes and jaw."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import arkit, space
from vrcanvas.controls.space import Placement, Turn
from vrcanvas.engine import face_shapes
from vrcanvas.engine.act import Act
from vrcanvas.formats.gltf import humanoid
from vrcanvas.kernels import Array
from vrcanvas.motion import followers, naming, slots
from vrcanvas.motion.skeleton import Skeleton

NECK_SHARE = 0.4  # of the head's turn
WIDEST_JAW = math.radians(25)
UNTURNED: Turn = (0.0, 0.0, 0.0, 1.0)


class FaceSample(NamedTuple):
    """A face as it is to be shown in this frame."""

    shapes: Array  # (52,), in the order of `arkit.SHAPES`
    head: Turn  # +Y is ahead and Z up
    weight: float  # below 1, what the performer plays shows through


class _Turned(NamedTuple):
    """A joint that a face turns against its `base`."""

    joint: int
    base: int
    from_base: Turn  # from the base's axes to a face's, at rest
    to_joint: Turn  # and from those to the joint's


def _turned(skeleton: Skeleton, joint: int, base: int) -> _Turned:
    # A face's +Y is ahead, where a character with no heading faces −Y.
    facing = space.about(space.UP, skeleton.heading(skeleton.rest.rotations) + math.pi)
    base_turn, joint_turn = skeleton.rest_turns[[base, joint]].tolist()
    from_base = space.multiply(space.inverse(base_turn), facing)
    return _Turned(joint, base, from_base, space.multiply(space.inverse(facing), joint_turn))


def _head_of(skeleton: Skeleton, names: list[str]) -> int | None:
    """None if it has none that turns without its body. A bust's is found by its name."""
    if anatomy := skeleton.anatomy:
        return None if anatomy.head in anatomy.trunk else anatomy.head
    heads = (joint for joint, name in enumerate(names) if naming.is_head(naming.parse(name)))
    return next(heads, None) or None


def _neck_and_head(skeleton: Skeleton, head: int) -> list[tuple[_Turned, float]]:
    """Each with its share of the turn. An animal carries its neck as it was doing."""
    anatomy = skeleton.anatomy
    if not anatomy or anatomy.on_all_fours or head not in anatomy.neck:
        return [(_turned(skeleton, head, int(skeleton.body_parents[head])), 1.0)]
    chest = anatomy.trunk[-1]
    neck = [joint for joint in anatomy.neck[: anatomy.neck.index(head)] if joint != chest]
    shares = {joint: NECK_SHARE * number / len(neck) for number, joint in enumerate(neck, start=1)}
    shares[head] = 1.0
    return [(_turned(skeleton, joint, chest), share) for joint, share in shares.items()]


def _between(start: Turn, end: Turn, share: float) -> Turn:
    if share == 1:
        return end
    return space.towards(Placement(rotation=start), Placement(rotation=end), 0.0, share).rotation


class FaceFit:
    """What one character has to show a tracked face with. Joints stand in for shapes it lacks."""

    def __init__(self, act: Act) -> None:
        self._skeleton = skeleton = act.clip.skeleton
        self._parents = skeleton.parents.tolist()
        self._shapes = face_shapes.fit(act.body.face, len(skeleton.morphs))
        self._has_gaze = ("gaze", "left") in act.body.face.controls
        names = humanoid.joint_names(skeleton)
        head = _head_of(skeleton, names)
        self._neck = _neck_and_head(skeleton, head) if head else []
        wanted = set() if {"jawOpen", "aa"} & {*self._shapes.names} else {"jaw"}
        if not (self._has_gaze or "eyeLookInLeft" in self._shapes.names):
            wanted |= {"left eye", "right eye"}
        self._parts: dict[str, _Turned] = {}
        for joint, name in enumerate(names):  # of several alike, the topmost
            if joint and (part := naming.face_part(name)) and part in wanted - self._parts.keys():
                self._parts[part] = _turned(skeleton, joint, int(skeleton.body_parents[joint]))

    @property
    def joints(self) -> list[int]:
        """Those that it turns."""
        return [each.joint for each in (*(each for each, _ in self._neck), *self._parts.values())]

    @property
    def morphs(self) -> list[int]:
        """And those that it sets. The last two are the gaze."""
        count = len(self._skeleton.morphs)
        return [*self._shapes.columns.tolist(), *((count - 2, count - 1) if self._has_gaze else ())]

    @cached_property
    def summary(self) -> str:
        """What it moves, in words."""
        own = sum(name in arkit.ROWS for name in self._shapes.names)
        presets = len(self._shapes.names) - own
        has_eyes = self._has_gaze or "left eye" in self._parts
        moved = {
            f"{own} of ARKit's shapes": own,
            f"{presets} of VRM's presets": presets,
            "the jaw": "jaw" in self._parts,
            "the eyes": has_eyes,
            "the head": self._neck,
        }
        return ", ".join(words for words, has in moved.items() if has) or "nothing"

    def _turns(self, face: FaceSample, gaze: list[float]) -> list[tuple[_Turned, Turn]]:
        turns = [(turned, _between(UNTURNED, face.head, share)) for turned, share in self._neck]
        for part, turned in self._parts.items():
            if part == "jaw":
                opening = face.shapes[arkit.ROWS["jawOpen"]] - face.shapes[arkit.ROWS["mouthClose"]]
                left, up = 0.0, -WIDEST_JAW * max(float(opening), 0.0)
            else:
                left, up = gaze[0::2] if part == "left eye" else gaze[1::2]
            turn = space.multiply(space.about(space.UP, left), space.about(space.RIGHT, up))
            turns.append((turned, turn))
        return turns

    def _in_world(self, joint: int, rotations: Array, known: dict[int, Turn]) -> Turn:
        if joint not in known:
            above = self._in_world(self._parents[joint], rotations, known)
            known[joint] = space.multiply(above, rotations[joint].tolist())
        return known[joint]

    def lay(self, face: FaceSample, rotations: Array, offsets: Array, morphs: Array | None) -> None:
        """Change one pose, (joints, 4) and (joints, 3), and its morphs as a clip holds them."""
        gaze = arkit.gaze_of(face.shapes).tolist()
        if morphs is not None:
            columns = self._shapes.columns
            morphs[columns] += face.weight * (self._shapes.morphs(face.shapes) - morphs[columns])
            if self._has_gaze:
                both_eyes = ((gaze[0] + gaze[1]) / 2, (gaze[2] + gaze[3]) / 2)
                morphs[-2:] += face.weight * (both_eyes - morphs[-2:])
        has_followers = followers.following(self._skeleton) is not None
        before = np.hstack([rotations, offsets]) if has_followers else None
        known = {-1: UNTURNED}
        for turned, turn in self._turns(face, gaze):
            base = space.multiply(self._in_world(turned.base, rotations, known), turned.from_base)
            wanted = space.multiply(space.multiply(base, turn), turned.to_joint)
            above = self._in_world(self._parents[turned.joint], rotations, known)
            local = space.multiply(space.inverse(above), wanted)
            rotations[turned.joint] = _between(rotations[turned.joint].tolist(), local, face.weight)
        if before is not None:
            pose = np.hstack([rotations, offsets])
            followers.bring_along(self._skeleton, pose, before)
            rotations[:], offsets[:] = pose[:, slots.TURN], pose[:, slots.PLACE]
