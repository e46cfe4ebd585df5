"""A character made ready to be played: standing at ease, with its parts and its soles found."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.formats.gltf import expressions
from vrcanvas.kernels import Array
from vrcanvas.motion import naming, quaternions, slots
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.stance import Stance

ARMS_DOWN = math.radians(80)
KNEE, SEAT = 0.07, 0.2  # how far the flesh reaches from each joint, as shares of a leg's length
_NAMED = {
    "jaw": naming.JAW,
    "eyes": naming.EYE,
    "loose parts": r"(sec)?(ear|hair|ponytail|braid|skirt|cape|scarf|antenna).*",
}
Chain = tuple[int, ...]


class Contact(NamedTuple):
    """A point of the body that can touch the ground and must not sink into it."""

    joint: int
    place: Vector  # in that joint's frame
    foot: int
    radius: float = 0.0


class Foot(NamedTuple):
    """One of a doll's feet: its leg, its joint and its toe."""

    limb: Limb
    joint: int
    toe: int | None
    toe_length: float


@dataclass(frozen=True, eq=False)
class Doll:
    """A character prepared for puppetry: its resting pose, playable parts and feet."""

    clip: Clip  # one frame, at the origin and facing −Y
    pose: Array  # the same, as slots
    world: list[Placement]  # of each joint in it
    targets: dict[str, list[Chain]]  # parts of the body, and then every joint, by name
    shapes: dict[str, Array]  # by name in lower case, what each adds to the morphs
    feet: list[Foot]
    contacts: list[Contact]  # each foot's heel and ball, and then whatever else must not sink

    def limb(self, joint: int) -> Limb | None:
        """The arm or leg that a joint is part of."""
        anatomy = self.clip.skeleton.anatomy
        limbs = anatomy.legs + anatomy.arms if anatomy else ()
        return next(
            (limb for limb in limbs if joint in (*limb.chain, _end(self.clip.skeleton, limb))), None
        )

    def reach(self, chain: Chain) -> Vector:
        """From its first joint to whatever hangs from its last."""
        skeleton, last = self.clip.skeleton, self.world[chain[-1]]
        offsets = np.concatenate([skeleton.offsets, skeleton.tip_offsets])
        x, y, z = next(iter(offsets[skeleton.point_parents == chain[-1]].tolist()), (0, 0, 0))
        return space.subtract(last.outward((x, y, z)), self.world[chain[0]].position)

    def turned(self, world: Array, joint: int) -> space.Turn:
        """How far a joint has turned in the world from how it is at ease."""
        return space.multiply(world[joint, :4].tolist(), space.inverse(self.world[joint].rotation))

    def turn(self, pose: Array, world: Array, joint: int, by: space.Turn) -> None:
        """Turn a joint of a pose about the world's axes."""
        above = world[self.clip.skeleton.parents[joint], :4].tolist()
        turn = space.multiply(by, world[joint, :4].tolist())
        pose[joint, :4] = space.normalised(*space.multiply(space.inverse(above), turn))


def at_ease(skeleton: Skeleton) -> Clip:
    """A humanoid stands straight with hanging arms, whatever its rest pose is."""
    clip = posed("mix", skeleton, skeleton.rest)
    if skeleton.anatomy and not skeleton.anatomy.on_all_fours:
        model = figure.skeleton()
        rotations = model.rest.rotations.copy()
        for side, sign in figure.SIDES:
            rotations[model.names.index(f"{side}Arm")] = space.about(
                space.FORWARD, sign * ARMS_DOWN
            )
        standing = posed("mix", model, model.rest._replace(rotations=rotations))
        clip = Retargeting(model, skeleton).of(standing)
    return clip.standing_at(Stance())


def beyond(skeleton: Skeleton, joint: int) -> Chain:
    """A joint, and the longest line of joints that hangs from it."""
    lines: dict[int, Chain] = {joint: (joint,)}
    for child, parent in enumerate(skeleton.parents.tolist()):
        if parent in lines:
            lines[child] = (*lines[parent], child)
    return max(lines.values(), key=len)


def _end(skeleton: Skeleton, limb: Limb) -> int:
    """The joint that turns a hand or a foot."""
    assert skeleton.anatomy
    return skeleton.anatomy.followers.get(limb, (limb.end,))[0]


def _parts(skeleton: Skeleton) -> Iterator[tuple[str, list[Chain]]]:
    if anatomy := skeleton.anatomy:
        roles = iter(naming.LIMB_ROLES)
        for limb in anatomy.arms + anatomy.legs:
            yield next(roles), [(limb.upper,)]
            yield next(roles), [] if limb.is_one_bone else [(limb.middle,)]
            yield next(roles), [(_end(skeleton, limb),)]
        neck = anatomy.neck
        yield "back", [anatomy.spine]
        yield "neck", [neck[: neck.index(anatomy.head)] if anatomy.head in neck else neck]
        yield "head", [] if anatomy.head is None else [(anatomy.head,)]
    words = [naming.parse(name).part for name in skeleton.names]
    for part, pattern in (_NAMED | {"tail": "tail.*"}).items():
        named = [joint for joint, word in enumerate(words) if joint and re.fullmatch(pattern, word)]
        tops = [joint for joint in named if skeleton.parents[joint] not in named]
        chains = [(top,) if part in ("jaw", "eyes") else beyond(skeleton, top) for top in tops]
        yield part, chains or ([anatomy.tail] if anatomy and part == "tail" else [])


def _targets(skeleton: Skeleton) -> dict[str, list[Chain]]:
    found = {}
    for part, chains in _parts(skeleton):
        jointed = [tuple(j for j in chain if j < len(skeleton.names)) for chain in chains]
        if any(jointed):
            found[part] = [chain for chain in jointed if chain]
    return found | {name: [(j,)] for j, name in enumerate(skeleton.names) if name not in found}


def _soles(
    clip: Clip, world: list[Placement], flesh: Array, owners: Array
) -> tuple[list[Foot], list[Contact]]:
    skeleton, feet, soles, others = clip.skeleton, [], [], []
    anatomy, count = skeleton.anatomy, len(skeleton.names)
    if anatomy is None:
        return [], []
    for index, limb in enumerate(anatomy.feet):
        joint = end if (end := _end(skeleton, limb)) < count else int(skeleton.point_parents[end])
        below = np.flatnonzero(skeleton.moved_by([joint]))
        x, y, _ = world[joint].position
        sole = flesh[np.isin(owners, below) & (flesh[:, 2] < 0.15 * anatomy.leg_length)]
        back, front = (float(sole[:, 1].max()), float(sole[:, 1].min())) if len(sole) else (y, y)
        toe = limb.ball if joint < limb.ball < count and not anatomy.on_all_fours else None
        across, ball = (x, front) if toe is None else world[toe].position[:2]
        feet.append(Foot(limb, joint, toe, max(ball - front, 0.01)))
        tread = joint if toe is None else toe
        heel, under, tip = (x, back, 0.0), (across, ball, 0.0), (across, front, 0.002)
        soles += [
            Contact(carrier, world[carrier].inward(at), index)
            for carrier, at in ((joint, heel), (tread, under))
        ]
        others.append(Contact(tread, world[tread].inward(tip), index))
        others.append(Contact(limb.middle, (0.0, 0.0, 0.0), index, KNEE * anatomy.leg_length))
    others.append(Contact(anatomy.pelvis, (0.0, 0.0, 0.0), 0, SEAT * anatomy.leg_length))
    # A stubby creature's knees may be nearer the floor than that, even when it stands.
    clear = [
        contact
        for contact in others
        if contact.radius < world[contact.joint].position[2] or not contact.radius
    ]
    return feet, soles + clear


def doll_of(clip: Clip, flesh: Array, owners: Array) -> Doll:
    """It stands on the floor. `flesh` is points of its skin (n, 3), and `owners` their joints."""
    skeleton, pose = clip.skeleton, slots.pack(clip)[0]
    pose[:, slots.TURN] = quaternions.unit(pose[:, slots.TURN])
    world = [space.of_slot(slot) for slot in slots.in_world(skeleton.parents, pose).tolist()]
    shapes = expressions.of(skeleton)
    shapes |= {
        f"shape {number}": adds for number, adds in enumerate(list(shapes.values())[:4], start=1)
    }
    return Doll(clip, pose, world, _targets(skeleton), shapes, *_soles(clip, world, flesh, owners))
