"""Stand up a character whose nodes were saved in the middle of a motion.

Retargeting takes a rest pose to be a plain stand. Many exporters leave the nodes as some frame had
them, but the pose in which the skin was bound is still in the file.
"""

from dataclasses import replace

import numpy as np

from vrcanvas.formats.gltf import rig
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.nodes import decompose
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.skeleton import Pose, Skeleton

LOPSIDED = 0.03  # of its stature: how far a standing body may be from its own mirror image
LEANING = 0.9  # the cosine of the most that its legs may slant


def _askew(skeleton: Skeleton) -> float:
    """Below 1 for a body that stands upright, and alike on both sides."""
    anatomy, points = skeleton.anatomy, skeleton.rest_points
    if anatomy is None:
        return np.inf
    lefts, rights = (
        points[[point for pair in (anatomy.legs, anatomy.arms) for point in pair[side][:3]]]
        for side in (0, 1)
    )
    across = quaternions.unit((lefts[0] - rights[0]) * (1, 1, 0))
    middle = (lefts[0] + rights[0]) / 2
    mirrored = rights - 2 * np.outer((rights - middle) @ across, across)
    centre_line = points[[*anatomy.spine, *anatomy.neck[:1], *filter(None, [anatomy.head])]]
    gaps = [
        *np.linalg.norm(lefts - mirrored, axis=1),
        *(2 * np.abs((centre_line - middle) @ across)),
    ]
    slant = 1 - _up_the_legs(skeleton)[2]
    return max(max(gaps) / (LOPSIDED * anatomy.stature), slant / (1 - LEANING))


def _up_the_legs(skeleton: Skeleton) -> Array:
    assert skeleton.anatomy
    runs = [skeleton.anatomy.long_bones[leg] for leg in skeleton.anatomy.feet]
    points = skeleton.rest_points
    return quaternions.unit(sum((points[run[0]] - points[run[-1]] for run in runs), np.zeros(3)))


def _bound(asset: Asset, skeleton: Skeleton) -> dict[int, tuple[Array, Array]]:
    """The place and the turn of each joint of the largest skin, in its mesh's own space."""
    assert skeleton.model and skeleton.skin_samples
    skins = [skin for skin in asset.all("skins") if "inverseBindMatrices" in skin]
    if not skins:
        return {}
    skin, found = max(skins, key=lambda skin: len(skin["joints"])), {}
    binds = asset.numbers(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
    joint_of = {node: joint for joint, node in enumerate(skeleton.model.nodes)}
    for node, bind in zip(skin["joints"], binds.astype(float), strict=False):
        if node not in joint_of or abs(np.linalg.det(bind)) < 1e-18:
            continue
        # Some exporters give no bind to a joint that carries no skin.
        if skeleton.skin_samples.shares[joint_of[node]] or not np.allclose(bind, np.eye(4)):
            place, turn, _ = decompose(np.linalg.inv(bind))
            found[joint_of[node]] = rig.TO_OURS @ place, np.append(rig.TO_OURS @ turn[:3], turn[3])
    return found


def _posed(skeleton: Skeleton, bound: dict[int, tuple[Array, Array]], turn: Array) -> Skeleton:
    """With the `bound` joints as they are there, all turned by `turn`, and on the floor."""
    assert skeleton.skin_samples
    parents, rest = skeleton.parents.tolist(), skeleton.rest
    bones = [(joint, parents[joint]) for joint in bound if parents[joint] in bound]
    ours, theirs = (
        np.array([np.linalg.norm(places[a] - places[b]) for a, b in bones])
        for places in (skeleton.rest_points, {joint: place for joint, (place, _) in bound.items()})
    )
    is_long = (theirs > 1e-3 * theirs.max()) & (ours > 0)
    scale = float(np.median(ours[is_long] / theirs[is_long]))

    places, turns = skeleton.rest_points[: len(parents)].copy(), skeleton.rest_turns.copy()
    is_placed = np.zeros(len(parents), bool)
    for joint, parent in enumerate(parents):
        if joint in bound:
            places[joint] = quaternions.rotate(turn, scale * bound[joint][0])
            turns[joint], is_placed[joint] = quaternions.multiply(turn, bound[joint][1]), True
        elif joint and is_placed[parent]:
            places[joint] = places[parent] + quaternions.rotate(turns[parent], rest.offsets[joint])
            turns[joint] = quaternions.multiply(turns[parent], rest.rotations[joint])
            is_placed[joint] = True
    # A mesh's own space may have its origin anywhere: a quantised one has it in a corner.
    places[is_placed, :2] += (skeleton.rest_points[min(bound)] - places[min(bound)])[:2]
    if skin := skeleton.skin:
        carried = skin.only(is_placed[skin.joints[:, 0]])
        places[is_placed, 2] -= carried.posed(places, turns)[:, 2].min()
    above = quaternions.inverse(turns[parents])
    rotations, offsets = (
        quaternions.multiply(above, turns),
        quaternions.rotate(above, places - places[parents]),
    )
    rotations[0], offsets[0] = turns[0], rest.offsets[0]
    # A bone keeps its own length exactly, so that a motion does not seem to slide it.
    is_same = np.linalg.norm(offsets - rest.offsets, axis=1) < 1e-3 * skeleton.size
    offsets[is_same] = rest.offsets[is_same]
    arrays = (np.ascontiguousarray(part, np.float32) for part in (rotations, offsets))
    return replace(skeleton, rest=Pose(places[0], *arrays))


def standing(asset: Asset, skeleton: Skeleton) -> Skeleton:
    """Resting in its bind pose, if that is a plain stand and its nodes' own pose is not."""
    if skeleton.roles or skeleton.skin_samples is None or _askew(skeleton) < 1:
        return skeleton
    bound, parents = _bound(asset, skeleton), skeleton.parents
    gaps = [
        np.linalg.norm(bound[j][0] - bound[parents[j]][0]) for j in bound if parents[j] in bound
    ]
    if np.count_nonzero(gaps) < 2 or not skeleton.skin_samples.shares[list(bound)].sum() > 0.5:
        return skeleton
    candidate = _posed(skeleton, bound, quaternions.IDENTITY)
    if candidate.anatomy:  # a mesh's own space may have any of its axes up
        up = _up_the_legs(candidate)
        axis = np.where(np.abs(up) == np.abs(up).max(), np.sign(up), 0.0)
        if axis[2] != 1:
            candidate = _posed(skeleton, bound, quaternions.between(axis, quaternions.Z))
    return candidate if _askew(candidate) < min(_askew(skeleton) / 2, 2) else skeleton
