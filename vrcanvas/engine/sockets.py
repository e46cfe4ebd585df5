"""Where on a body a prop goes, and which point of the prop goes there.

A socket's Z is up and its −Y forwards, as the character stands at rest. In a hand they are as if
it were held out with the thumb up: Z runs through the fist, and −Y along the fingers.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.act import Act
from vrcanvas.engine.body import Body, probe
from vrcanvas.engine.outfits import Fixing
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import SCENE, Skeleton

RIGHT_HAND, LEFT_HAND, HEAD = PARTS = ("right hand", "left hand", "head")
PALM, GRASP = 0.5, 0.12  # of a hand's length: from the wrist to a grip, and from the bone to it
HAND = 0.7  # its usual length, as a share of the forearm's
SUNK = 0.25  # of a hat's least side: how far it comes down over the crown
FEW = 8  # points of skin, which are too few to tell a shape by
LONG = 2.0  # times its width, from which a prop is held in the fist and not on the palm
POLE = 1.1  # metres; anything longer is held near its middle, and not near its end
_FOR_PROPS = re.compile(r"(?i)slot|socket|weapon|prop|attach")
_INDEX, _LITTLE = re.compile(r"(?i)index"), re.compile(r"(?i)pinky|little")


class Socket(NamedTuple):
    """A place on a body for a prop."""

    joint: int
    place: Placement  # in that joint's frame
    part: str  # of `PARTS`, or empty


def _vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def _arm(skeleton: Skeleton, part: str) -> Limb:
    assert skeleton.anatomy
    return skeleton.anatomy.arms[part == RIGHT_HAND]


def joints_of_parts(skeleton: Skeleton) -> dict[str, int]:
    """The joint that carries each of the `PARTS` that it has."""
    anatomy = skeleton.anatomy
    if anatomy is None:
        return {}
    arms = {part: _arm(skeleton, part) for part in (RIGHT_HAND, LEFT_HAND)}
    points = {part: anatomy.followers.get(arm, (arm.end,))[0] for part, arm in arms.items()}
    if anatomy.head is not None:
        points[HEAD] = anatomy.head
    return {
        part: point if point < len(skeleton.names) else int(skeleton.point_parents[point])
        for part, point in points.items()
    }


def part_of(skeleton: Skeleton, joint: int) -> str:
    """The one of `PARTS` that a joint is or goes along with; empty if there is none."""
    tops = joints_of_parts(skeleton).items()
    return next((part for part, top in tops if skeleton.moved_by([top])[joint]), "")


def free_joints(skeleton: Skeleton) -> list[int]:
    """Those that can carry a prop. One that stands for a model's whole scene has no node."""
    nodes = skeleton.model.nodes if skeleton.model else range(len(skeleton.names))
    return [joint for joint, node in enumerate(nodes) if node != SCENE]


def _below(skeleton: Skeleton, top: int) -> list[int]:
    """A joint, and then all that go along with it."""
    others = np.flatnonzero(skeleton.moved_by([top])).tolist()
    return [top, *(joint for joint in others if joint != top)]


def _flesh(skeleton: Skeleton, body: Body, joints: Sequence[int]) -> Array:
    """Points (n, 3) of the skin that some joints carry, at rest."""
    places = skeleton.rest_points[None, : len(skeleton.names)]
    return probe(body, places, skeleton.rest_turns[None])[0][np.isin(body.probes[:, 0], joints)]


def _upright(skeleton: Skeleton) -> space.Turn:
    return space.about(space.UP, skeleton.heading(skeleton.rest.rotations))


def _named(skeleton: Skeleton, joints: list[int], pattern: re.Pattern[str]) -> list[int]:
    return [joint for joint in joints if pattern.search(skeleton.names[joint])]


def _slots(skeleton: Skeleton, hand: int) -> list[int]:
    """Joints that a rig's maker has put in a hand, for it to hold things by."""
    return _named(skeleton, _below(skeleton, hand)[1:], _FOR_PROPS)


def _palm(skeleton: Skeleton, body: Body, arm: Limb, hand: int) -> tuple[Array, Array, float]:
    """At rest: a hand's middle, the way that its fingers point, and its length."""
    points, slots = skeleton.rest_points, _slots(skeleton, hand)
    wrist, forearm = points[arm.end], points[arm.end] - points[arm.middle]
    fingers, reach = unit(forearm), float(np.linalg.norm(forearm))
    skin = _flesh(skeleton, body, [joint for joint in _below(skeleton, hand) if joint not in slots])
    if hand == arm.middle and len(skin):  # with no wrist, the hand is the far end of the arm's skin
        fingers = unit(skin.mean(axis=0) - points[hand])
        along = skin @ fingers
        length = HAND * float(np.ptp(along)) / 2
        end = skin[along >= along.max() - length]
        return (end.min(axis=0) + end.max(axis=0)) / 2, fingers, length
    # What is far from the wrist is something that the hand already holds.
    along = (skin - wrist)[np.linalg.norm(skin - wrist, axis=1) < 1.5 * reach] @ fingers
    length = float(np.percentile(along, 95)) if len(along) > FEW else HAND * reach
    return wrist + PALM * length * fingers, fingers, length


def full_hands(act: Act) -> set[str]:
    """Those that carry a mesh which is too far from the wrist to be the hand's own."""
    skeleton, full = act.clip.skeleton, set()
    for part, hand in joints_of_parts(skeleton).items():
        if part != HEAD and hand == (arm := _arm(skeleton, part)).end:
            shoulder, wrist = skeleton.rest_points[[arm.upper, arm.end]]
            skin = _flesh(skeleton, act.body, _below(skeleton, hand))
            if (np.linalg.norm(skin - wrist, axis=1) > np.linalg.norm(wrist - shoulder)).any():
                full.add(part)
    return full


def _in_hand(skeleton: Skeleton, body: Body, part: str, hand: int) -> Placement:
    """In the world, at rest."""
    points, joints = skeleton.rest_points, _below(skeleton, hand)
    middle, fingers, length = _palm(skeleton, body, _arm(skeleton, part), hand)
    index, little = (_named(skeleton, joints, finger) for finger in (_INDEX, _LITTLE))
    guesses = [points[index[0]] - points[little[0]]] if index and little else []
    guesses += [np.array(space.rotate(_upright(skeleton), (0.0, -1.0, 0.0))), quaternions.Z]
    crosswise = (np.cross(np.cross(fingers, unit(guess)), fingers) for guess in guesses)
    thumb = unit(next((way for way in crosswise if way @ way > 0.25), quaternions.X))
    across = np.cross(thumb, fingers)

    grip = middle + GRASP * length * _palm_side(part) * across
    turn = space.from_matrix(np.column_stack([across, -fingers, thumb]).tolist())
    return Placement(_vector(grip), turn)


def _palm_side(part: str) -> float:
    """The sign of a socket's X on the side that the palm faces."""
    return 1.0 if part == RIGHT_HAND else -1.0


def _on_head(skeleton: Skeleton, body: Body, head: int) -> Placement:
    """Its crown in the world, at rest. Hair counts; ears and horns, which stand aside, do not."""
    joint, whole = skeleton.rest_points[head], _flesh(skeleton, body, range(len(skeleton.names)))
    guesses = (_flesh(skeleton, body, [head]), _flesh(skeleton, body, _below(skeleton, head)))
    skin = next((found for found in guesses if len(found) > FEW), whole[whole[:, 2] > joint[2]])
    if not len(skin):
        return Placement(_vector(joint), _upright(skeleton))
    upper = skin[skin[:, 2] >= (skin[:, 2].min() + skin[:, 2].max()) / 2, :2]
    middle = (upper.min(axis=0) + upper.max(axis=0)) / 2
    apart = np.linalg.norm(upper - middle, axis=1)
    # A boxy head has no vertex near its middle.
    reach = max(apart.max() / 2, 1.2 * apart.min())
    crown = whole[np.linalg.norm(whole[:, :2] - middle, axis=1) <= reach, 2].max()
    return Placement(_vector(np.append(middle, crown)), _upright(skeleton))


def joint_for(skeleton: Skeleton, fixing: Fixing) -> int:
    """The one of that name; or else its part's, or the slot in that hand; or else the hips."""
    if fixing.joint in skeleton.names:
        return skeleton.names.index(fixing.joint)
    if (top := joints_of_parts(skeleton).get(fixing.part)) is not None:
        return top if fixing.part == HEAD else next(iter(_slots(skeleton, top)), top)
    middle = skeleton.anatomy.pelvis if skeleton.anatomy else 0
    return next((joint for joint in free_joints(skeleton) if joint >= middle), 0)


def socket_for(act: Act, shown: Body, fixing: Fixing) -> Socket:
    """`shown` is the body less its hidden meshes: a hat goes on a helmet only if that is there."""
    skeleton = act.clip.skeleton
    joint = joint_for(skeleton, fixing)
    part, at = part_of(skeleton, joint), _vector(skeleton.rest_points[joint])
    place = Placement(at, _upright(skeleton))
    if part:
        top = joints_of_parts(skeleton)[part]
        usual = (
            _on_head(skeleton, shown, top)
            if part == HEAD
            else _in_hand(skeleton, act.body, part, top)
        )
        place = usual if joint == top else usual._replace(position=at)
    frame = Placement(at, space.normalised(*skeleton.rest_turns[joint].tolist()))
    return Socket(joint, frame.relative(place), part)


def box_of(prop: Act) -> tuple[Array, Array]:
    """Two opposite corners, in its model's coordinates."""
    return prop.body.probes[:, 1:].min(axis=0), prop.body.probes[:, 1:].max(axis=0)


def handle_of(prop: Act, part: str) -> Placement:
    """What goes in a socket on that part, in the prop's model's coordinates."""
    low, high = box_of(prop)
    point, size = (low + high) / 2, high - low
    axis = int(size.argmax())
    if part == HEAD:
        return Placement(_vector(np.append(point[:2], low[2] + SUNK * size.min())))
    if not part:
        return Placement(_vector(point))
    if size[axis] < LONG * np.sort(size)[1]:
        return Placement(_vector(point - (_palm_side(part) * 0.4 * size[0], 0, 0)))

    # Makers put a weapon's origin at its grip, and scenery's at its foot.
    way = 1.0 if high[axis] >= -low[axis] else -1.0
    butt = low[axis] if way > 0 else high[axis]
    if (low <= 0).all() and (high >= 0).all() and abs(butt) > 0.03 * size[axis]:
        point = np.zeros(3)
    else:
        point[axis] = butt + way * size[axis] * (0.45 if size[axis] > POLE else 0.15)
    along = _vector(way * np.eye(3)[axis])
    is_upside_down = along[2] < 0
    turn = space.about(space.RIGHT, np.pi) if is_upside_down else space.between(space.UP, along)
    return Placement(_vector(point), turn)


def placing(socket: Socket, prop: Act, fixing: Fixing) -> Placement:
    """From a prop's model's coordinates to its joint's frame."""
    tilt, roll, spin = map(space.about, (space.RIGHT, space.FORWARD, space.UP), fixing.turn)
    turn = space.multiply(roll, space.multiply(tilt, spin))
    to_handle = handle_of(prop, socket.part).relative(Placement())
    return socket.place.carrying(Placement(fixing.offset, turn, fixing.size)).carrying(to_handle)
