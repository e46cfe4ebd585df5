"""A person's trunk, head and thighs as convex hulls, and their hands as ellipsoids.

Weapons, capes, packs and hair are told from the body by shape: a piece of the mesh is a part's own
if it lies around that part's bone, or close upon a piece that does.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, proportions, quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.fitting.hulls import PARTS, Hulls
from vrcanvas.motion.flesh import Flesh, for_each_body
from vrcanvas.motion.mounts import JointMount, Mounts, joint_of
from vrcanvas.motion.quaternions import Z, unit
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.skin import Skin

SLABS = (
    -0.3,
    0.3,
    0.65,
    1.3,
)  # where the trunk is cut, as shares of the way from hips to shoulders
OVERLAP = 0.06  # of that way
CLOSE = 1.15  # times a part's own size, within which other pieces count as its clothes
SAMPLES = 6000  # places on a part's triangles, which stand for a low-poly surface between corners
HAND_VERTICES = 300
POSES = 4  # from which a hand's usual shape is taken
BULGE = 0.02  # of a hull's radius: how far its flat faces stand out from a round part, on average
# The hulls' normals. Bodies are met mostly from the side, so there are more around the middle.
_AROUND = np.radians([angle for angle in range(0, 360, 15) if angle % 90])
_FACES = np.vstack(
    [
        proportions.spread_directions(70),
        np.column_stack([np.cos(_AROUND), np.sin(_AROUND), 0 * _AROUND]),
    ]
)
_LINEAR_FIT = np.linalg.pinv(_FACES)
_QUADRATIC_FIT = np.linalg.pinv(np.einsum("fi,fj->fij", _FACES, _FACES).reshape(-1, 9))


class HandSkin(NamedTuple):
    """Some of a hand's vertices, and the joint that turns it."""

    skin: Skin
    joint: int


class Volumes(NamedTuple):
    """What hands are kept out of, and may touch."""

    hulls: Hulls
    # The middle of each hull, from the root at rest. Its axes are the body's left, back and up.
    parts: list[JointMount]
    hands: tuple[HandSkin, HandSkin]


class _Cloud(NamedTuple):
    """Places on a surface."""

    places: Array  # (n, 3), along the body's left, back and up
    vertices: Array  # (n,): the nearest corner to each

    def where(self, wanted: Array) -> "_Cloud":
        return _Cloud(self.places[wanted], self.vertices[wanted])


def _cloud(flesh: Flesh, wanted: Array, axes: Array) -> _Cloud:
    """Some vertices, and places between them."""
    rows = np.flatnonzero(wanted)
    triangles = flesh.skin.triangles[wanted[flesh.skin.triangles].all(axis=1)]
    corners = flesh.vertices[triangles]
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    if not areas.sum() > 0:
        return _Cloud(flesh.vertices[rows] @ axes.T, rows)
    generator = np.random.default_rng(0)
    picks = generator.choice(len(areas), SAMPLES, p=areas / areas.sum())
    shares = generator.dirichlet((1, 1, 1), SAMPLES)
    between = np.einsum("nc,nca->na", shares, corners[picks])
    places = np.concatenate([flesh.vertices[rows], between]) @ axes.T
    return _Cloud(places, np.concatenate([rows, triangles[picks, shares.argmax(axis=1)]]))


def _boxes(places: Array, groups: Array) -> tuple[Array, Array]:
    """For each place, the lowest and the highest corner of the box around its group."""
    _, rows = np.unique(groups, return_inverse=True)
    low, high = np.full((2, rows.max() + 1, places.shape[1]), np.inf) * [[[1]], [[-1]]]
    np.minimum.at(low, rows, places)
    np.maximum.at(high, rows, places)
    return low[rows], high[rows]


def _own(flesh: Flesh, cloud: _Cloud, inside: Array, rigid: Array | bool = True) -> _Cloud:
    """Without what is only carried. `inside` is a place within the part, in two axes or three.

    Only `rigid` places can show how large the part is.
    """
    low, high = _boxes(cloud.places, flesh.pieces[cloud.vertices])
    spans = (low[:, : len(inside)] <= inside) & (inside <= high[:, : len(inside)])
    around, level = np.asarray(spans.all(axis=1) & rigid), cloud.places[:, :2]
    if not around.any():  # it is made of panels
        return cloud.where(rigid | around)
    least, most = level[around].min(axis=0), level[around].max(axis=0)

    def is_close(places: Array) -> Array:
        return (np.abs(2 * places[:, :2] - least - most) <= CLOSE * (most - least)).all(axis=1)

    # A hat counts as far as its brim; a belt's pouch counts whole, and a cape not at all.
    is_worn = np.where(spans[:, :2].all(axis=1), is_close(level), is_close(low) & is_close(high))
    return cloud.where(is_worn)


def _trunk(flesh: Flesh, axes: Array) -> list[_Cloud]:
    anatomy, points = flesh.anatomy, flesh.skeleton.rest_points @ axes.T
    hips = anatomy.middle(points, anatomy.legs, "upper")
    torso = anatomy.middle(points, anatomy.arms, "upper") - hips
    limbs = anatomy.legs + anatomy.arms
    girdles = [joint for limb in limbs for joint in limb.chain[: limb.chain.index(limb.upper)]]
    whole, slabs = _cloud(flesh, flesh.on([*anatomy.trunk, *girdles]), axes), []
    shares = (whole.places[:, 2] - hips[2]) / max(torso[2], 1e-9)
    for bottom, top in pairwise(SLABS):
        slab = whole.where((shares >= bottom - OVERLAP) & (shares <= top + OVERLAP))
        inside = hips + torso * (bottom + top) / 2
        slabs.append(_own(flesh, slab, inside[:2]) if len(slab.places) else slab)
    return slabs


def _head(flesh: Flesh, axes: Array) -> _Cloud:
    anatomy, points = flesh.anatomy, flesh.skeleton.rest_points @ axes.T
    top = anatomy.neck[0] if anatomy.head is None and anatomy.neck else anatomy.head
    if top is None:
        return _cloud(flesh, flesh.on([]), axes)
    head = _cloud(flesh, flesh.beyond(top), axes)
    # Long hair may move with the head, but is not what a hand must go round.
    head = head.where(head.places[:, 2] >= anatomy.middle(points, anatomy.arms, "upper")[2])
    if not len(head.places):
        return head
    # Ears and hair have joints of their own; but so has all of a face that is rigged with bones.
    skull = flesh.on([top])[head.vertices]
    skull = skull if skull.mean() > 0.3 else np.ones_like(skull)
    inside = (points[top] + np.median(head.places[skull], axis=0)) / 2
    inside[2] = np.percentile(head.places[skull, 2], 25)
    return _own(flesh, head, inside, skull)


def _thigh(flesh: Flesh, leg: Limb, axes: Array) -> _Cloud:
    hip, knee = flesh.skeleton.rest_points[list(leg[:2])] @ axes.T
    joints = leg.chain[leg.chain.index(leg.upper) : leg.chain.index(leg.middle)] or leg[:1]
    thigh = _cloud(flesh, flesh.on(joints), axes)
    return _own(flesh, thigh, (hip + knee)[:2] / 2) if len(thigh.places) else thigh


def _hand_vertices(flesh: Flesh, arm: Limb) -> Array:
    points, vertices = flesh.skeleton.rest_points, flesh.vertices
    shoulder, elbow, wrist = points[list(arm[:3])]
    length = np.linalg.norm(elbow - shoulder) + np.linalg.norm(wrist - elbow)
    forearm, along = flesh.beyond(arm.middle), (vertices - wrist) @ unit(wrist - elbow)
    hand = flesh.beyond(arm.end) | (forearm & (along > 0))
    if not hand.any():  # an arm that ends short of its last point
        hand = forearm & (along >= along.max(where=forearm, initial=-np.inf) - 0.25 * length)
    rows = np.flatnonzero(hand)
    if not len(rows) or not flesh.is_modelled:
        return rows
    distances = np.linalg.norm(vertices[rows] - wrist, axis=1)[:, None]
    pieces, surfaces = flesh.pieces[rows], flesh.skin.surfaces[rows]
    # What is held reaches farther than a hand does. A mesh that is all in the hand counts as one.
    is_apart = ~np.isin(surfaces, flesh.skin.surfaces[~hand])
    reaches = np.where(is_apart, _boxes(distances, surfaces)[1].T, _boxes(distances, pieces)[1].T)[
        0
    ]
    on_the_arm = reaches[np.isin(pieces, flesh.pieces[forearm & ~hand])]
    farthest = max(0.55 * length, 1.15 * on_the_arm.max(initial=reaches.min()))
    return rows[(reaches <= farthest) & (distances[:, 0] <= max(length, np.median(distances)))]


def _hand(flesh: Flesh, arm: Limb) -> HandSkin:
    skeleton, rows = flesh.skeleton, _hand_vertices(flesh, arm)
    joint = joint_of(skeleton, arm.end)
    if len(rows) > HAND_VERTICES:
        outermost = (flesh.vertices[rows] @ _FACES.T).argmax(axis=0)
        rows = np.union1d(rows[outermost], rows[:: len(rows) // HAND_VERTICES + 1])
    return HandSkin(flesh.skin.only(rows), joint)


@for_each_body
def of(skeleton: Skeleton) -> Volumes:
    """Of a humanoid."""
    flesh = Flesh(skeleton)
    anatomy = flesh.anatomy
    facing = quaternions.about(Z, skeleton.heading(skeleton.rest.rotations))
    axes = quaternions.to_matrix(facing).T
    thighs = [_thigh(flesh, leg, axes) for leg in anatomy.legs]
    hulls = Hulls(np.zeros((PARTS, 4, len(_FACES)), np.float32), np.zeros((PARTS, 3)))
    parts = [JointMount(0, np.zeros(3))] * PARTS
    for part, (places, vertices) in enumerate([*_trunk(flesh, axes), _head(flesh, axes), *thighs]):
        if len(places) < 4:
            continue
        low, high = places.min(axis=0), places.max(axis=0)
        middle, halves = (low + high) / 2, np.maximum((high - low) / 2, 0.005 * skeleton.size)
        reaches = ((places - middle) @ _FACES.T).max(axis=0) - BULGE * halves[:2].mean()
        hulls.faces[part] = np.vstack([_FACES.T, np.maximum(reaches, 0.2 * halves.min())])
        hulls.halves[part] = halves
        carrier = np.bincount(flesh.skin.joints[vertices, 0]).argmax()
        parts[part] = JointMount(int(carrier), middle @ axes - skeleton.rest.root, facing)
    return Volumes(hulls, parts, (_hand(flesh, anatomy.arms[0]), _hand(flesh, anatomy.arms[1])))


def _ellipsoid(
    skeleton: Skeleton, hand: HandSkin, arm: Limb, poses: tuple[Array, Array]
) -> tuple[JointMount, Array]:
    """Around a hand whose fingers are curled as they usually are in some poses."""
    if len(hand.skin.joints) < 4:
        return JointMount(arm.end), np.full(3, 0.02 * skeleton.size)
    positions, turns = poses
    unturn = quaternions.to_matrix(turns[:, hand.joint]).swapaxes(1, 2)[:, None]
    joints, which = np.unique(hand.skin.joints, return_inverse=True)
    # Skinning is linear, so the mean of its shapes is the shape that its joints' means give.
    axes = (unturn @ quaternions.to_matrix(turns[:, joints])).mean(axis=0)
    origins = (unturn @ (positions[:, joints] - positions[:, [hand.joint]])[..., None]).mean(axis=0)
    which = which.reshape(-1, 4)
    places = axes[which] @ hand.skin.places[..., None] + origins[which]
    local = np.einsum("vs,vsa->va", hand.skin.weights, places[..., 0])
    # The ellipsoid whose two sides, along each direction, are nearest to the hand's own.
    along = local @ _FACES.T
    low, high = along.min(axis=0), along.max(axis=0)
    centre = _LINEAR_FIT @ (low + high) / 2
    squares, axes = np.linalg.eigh((_QUADRATIC_FIT @ ((high - low) / 2) ** 2).reshape(3, 3))
    axes = np.array([axes[:, 0], axes[:, 1], np.cross(axes[:, 0], axes[:, 1])])
    radii = np.minimum(np.sqrt(np.abs(squares)), np.ptp(local @ axes.T, axis=0) / 2)
    turn = skeleton.rest_turns[hand.joint]
    middle = skeleton.rest_points[hand.joint] + quaternions.rotate(turn, centre)
    mount = JointMount(hand.joint, middle, quaternions.multiply(turn, quaternions.from_axes(*axes)))
    return mount, np.maximum(radii, 0.004 * skeleton.size)


class Bulk(NamedTuple):
    """A person's volumes, ready to be followed through a clip."""

    hulls: Hulls
    radii: Array  # (2, 3): of the hands
    mounts: Mounts  # in the order that `hulls` names


@for_each_body
def bulk_at_rest(skeleton: Skeleton) -> Bulk:
    return _bulk(posed("rest", skeleton, skeleton.rest))


def bulk_of(clip: Clip) -> Bulk:
    """With its hands in the shape that they usually have in a clip."""
    skeleton, poses = clip.skeleton, clip.spread(POSES)
    hands = of(skeleton).hands
    fingers = [j for hand in hands for j in np.unique(hand.skin.joints[:, 0]) if j != hand.joint]
    alignment = (poses.rotations[:, fingers] * skeleton.rest.rotations[fingers]).sum(axis=2)
    return bulk_at_rest(skeleton) if (np.abs(alignment) > 0.998).all() else _bulk(poses)


def _bulk(poses: Clip) -> Bulk:
    skeleton = poses.skeleton
    assert skeleton.anatomy
    (hulls, parts, hands), arms = of(skeleton), skeleton.anatomy.arms
    transforms = kinematics.world_transforms(
        skeleton.parents, poses.offsets, poses.root, poses.rotations
    )
    middles, radii = zip(
        *(
            _ellipsoid(skeleton, hand, arm, transforms)
            for hand, arm in zip(hands, arms, strict=True)
        ),
        strict=True,
    )
    parts = [part._replace(place=skeleton.rest.root + part.place) for part in parts]
    joints = [JointMount(arm[:3][index]) for index in range(3) for arm in arms]
    return Bulk(hulls, np.array(radii), Mounts.on(skeleton, [*parts, *middles, *joints]))
