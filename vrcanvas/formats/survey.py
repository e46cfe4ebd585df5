"""Work out what a file leaves unsaid: its rest pose, up axis, units and floor."""

import math
from dataclasses import replace

import numpy as np

from vrcanvas.formats import life_size, up_axis
from vrcanvas.formats.conventions import AXES, Overrides
from vrcanvas.formats.life_size import LIFE_SIZE
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, quaternions
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import Pose, Skeleton

OFF_THE_FLOOR = 0.03  # of the character's height; a floor nearer than this is the file's own
UPRIGHT = math.cos(math.radians(45))
TURNED_AT_ONCE = 2**16  # vectors, which bounds memory


def normalise(clip: Clip, overrides: Overrides) -> Clip:
    """A clip in its file's units and axes becomes one in metres, with Z up.

    Its arrays are changed in place, so that a long capture is never in memory twice.
    """
    leads = leads_with_rest(clip)
    played = clip[1:] if leads else clip
    sample = played.spread(120)
    points = sample.points()
    is_person = life_size.is_person(clip.skeleton, points)
    up = overrides.up or up_axis.guess(clip.skeleton, points, leads, is_person)
    rest = clip.pose(0) if leads else _rest_pose(clip, sample, points, np.array(AXES[up][2]))
    skeleton, warnings = replace(clip.skeleton, rest=rest), list(clip.warnings)
    scale = overrides.metres_per_unit
    if scale is None:
        scale, doubt = life_size.guess(skeleton, is_person)
        warnings += [doubt] if doubt else []

    result = _converted(played, skeleton, up, scale)
    if lift := _depth_under_floor(result):
        result.root[:, 2] += lift
        skeleton = result.skeleton
        if leads or skeleton.rest_points[:, 2].min() < -lift / 2:  # it goes with the motion
            rest = skeleton.rest._replace(root=skeleton.rest.root + np.array([0, 0, lift]))
            skeleton = replace(skeleton, rest=rest)
        skeleton = replace(skeleton, space=replace(skeleton.space, lift=lift))
        result = replace(result, skeleton=skeleton)
        lifted = f"it is mostly under the floor, so it was lifted by {lift:.2f} m"
        remedy = "" if overrides.up or leads else f"; if {up.upper()} is not up, use --source-up"
        warnings.append(lifted + remedy)
    return replace(result, leads_with_rest=leads, warnings=tuple(warnings))


def _depth_under_floor(clip: Clip) -> float:
    """Metres; 0 for a body that is on the floor or above it for half of the time."""
    if clip.skeleton.anatomy is None:
        return 0.0
    usually, half_the_time = np.percentile(contacts.lowest_heights(clip), (20, 50))
    return float(-usually) if half_the_time < -OFF_THE_FLOOR * clip.skeleton.size else 0.0


def _converted(clip: Clip, skeleton: Skeleton, up: str, scale: float) -> Clip:
    """The clip's arrays are changed in place, and the skeleton's are not."""
    axes = np.array(AXES[up], np.float32)
    turns = np.eye(4, dtype=np.float32)
    turns[:3, :3] = axes

    def convert(values: Array, matrix: Array, factor: float) -> Array:
        rows = values.reshape(-1, len(matrix))
        for first in range(0, len(rows), TURNED_AT_ONCE):
            part = rows[first : first + TURNED_AT_ONCE]
            np.multiply(part @ matrix.T, factor, out=part)
        return values

    def pose(root: Array, rotations: Array, offsets: Array) -> Pose:
        return Pose(
            convert(root, axes, scale), convert(rotations, turns, 1), convert(offsets, axes, scale)
        )

    skeleton = replace(
        skeleton,
        offsets=convert(skeleton.offsets.copy(), axes, scale),
        tip_offsets=convert(skeleton.tip_offsets.copy(), axes, scale),
        rest=pose(*(part.copy() for part in skeleton.rest)),
        space=replace(skeleton.space, metres_per_unit=scale, up=up),
    )
    motion = pose(clip.root, clip.rotations, clip.offsets)
    return Clip(clip.name, skeleton, clip.fps, *motion, baked=clip.baked)


def leads_with_rest(clip: Clip) -> bool:
    """Whether frame 0 is a T-pose that was put there, rather than one that the actor held."""
    if clip.frames < 2:
        return False
    points = clip[:12].points()
    steps = np.linalg.norm(np.diff(points - points[:, :1], axis=0), axis=2).mean(axis=1)
    usual = np.median(steps[1:]) if len(steps) > 1 else 0.0
    if steps[0] <= max(4 * usual, 0.012 * clip.skeleton.size):
        return False
    anatomy = clip.skeleton.anatomy
    if anatomy is None:
        return False
    unturned = bool((np.abs(clip.rotations[0, 1:, 3]) > 0.99999).all())
    return unturned or is_t_pose(anatomy, points[0])


def is_t_pose(anatomy: Anatomy, points: Array) -> bool:
    """Straight limbs, with the arms held out to the sides. An A-pose counts."""

    def straight(limb: Limb) -> bool:
        upper, lower = unit(np.diff(points[list(limb[:3])], axis=0))
        return bool(upper @ lower > math.cos(math.radians(30)))

    left, right = anatomy.arms
    across = unit(points[left.upper] - points[right.upper])
    spread = [unit(points[arm.end] - points[arm.upper]) @ across for arm in anatomy.arms]
    held_out = bool(spread[0] > 0.5 and spread[1] < -0.5)
    return held_out and all(map(straight, anatomy.legs + anatomy.arms))


def standing_pose(clip: Clip) -> Pose:
    """A rest pose for a clip that has Z up, from its own frames."""
    sample = clip.spread(120)
    return _rest_pose(clip, sample, sample.points(), quaternions.Z)


def _rest_pose(clip: Clip, sample: Clip, points: Array, up: Array) -> Pose:
    """For a file with no T-pose frame. `points` are those of `sample`, some of its frames."""
    anatomy = clip.skeleton.anatomy
    if anatomy is None:
        return clip.pose(0)
    if anatomy.on_all_fours:
        return _on_the_floor(clip.skeleton, _average_stand(sample, anatomy, points @ up), up)
    if built := _as_built(clip, anatomy, up):
        return built
    frame = _most_upright(anatomy, points, up)
    pose = sample.pose(frame)
    standing = up_axis.standing_direction(anatomy, points[frame], is_person=True)
    if standing @ up < UPRIGHT and life_size.is_person(clip.skeleton, points):
        # They lie down or are upside down throughout, and a rest pose stands.
        turn = quaternions.between(standing, up.astype(float))
        pose.rotations[0] = quaternions.multiply(turn, pose.rotations[0])
    return _on_the_floor(clip.skeleton, pose, up)


def _on_the_floor(skeleton: Skeleton, rest: Pose, up: Array) -> Pose:
    """The motion may be on a platform or in the air, but its rest pose is not."""
    assert skeleton.anatomy
    points = skeleton.points(*(part[None] for part in rest))[0]
    height = float((points[contacts.foot_points(skeleton.anatomy)] @ up).min())
    if abs(height) < 2 * OFF_THE_FLOOR * skeleton.size:
        return rest
    return rest._replace(root=rest.root - height * up)


def _as_built(clip: Clip, anatomy: Anatomy, up: Array) -> Pose | None:
    """The pose with no joint turned, if that is an upright T or A. It stands on the floor."""
    skeleton, unturned = clip.skeleton, np.zeros_like(clip.rotations[0])
    unturned[:, 3] = 1
    points = skeleton.points(np.zeros((1, 3)), unturned[None], skeleton.offsets[None])[0]
    trunk = anatomy.middle(points, anatomy.arms, "upper") - anatomy.middle(
        points, anatomy.legs, "end"
    )
    fixed = np.allclose(clip.offsets[:, 1:], skeleton.offsets[1:], atol=0.01 * skeleton.size)
    if not (fixed and is_t_pose(anatomy, points) and unit(trunk) @ up > 0.98):
        return None
    return Pose(-(points @ up).min() * up, unturned, skeleton.offsets)


def _most_upright(anatomy: Anatomy, points: Array, up: Array) -> int:
    """The pose with the shoulders highest above the higher foot, and the feet flattest."""
    heights = points @ up
    ankles = heights[:, [leg.end for leg in anatomy.legs]]
    toes = heights[:, [leg.chain[-1] for leg in anatomy.legs]]
    shoulders = heights[:, [arm.upper for arm in anatomy.arms]].min(axis=1)
    raised = sum(np.abs(part - np.percentile(part, 25)).sum(axis=1) for part in (ankles, toes))
    return int(np.argmax(shoulders - ankles.max(axis=1) - 2 * raised))


def _average_stand(clip: Clip, anatomy: Anatomy, heights: Array) -> Pose:
    """No one frame of an animal stands square, but the mean of its taller ones does."""
    back = heights[:, [limb.upper for limb in anatomy.feet]].min(axis=1)
    tall = clip[np.flatnonzero(back >= np.median(back))]
    turns = tall.rotations.astype(float)
    mean = np.linalg.eigh(np.einsum("fja,fjb->jab", turns, turns))[1][..., -1].astype(
        np.float32, order="C"
    )
    level = np.abs(
        np.diff(heights[back >= np.median(back)][:, [leg.upper for leg in anatomy.legs]], axis=1)
    )[:, 0]
    tilt = heights[back >= np.median(back)][:, [anatomy.trunk[0], anatomy.trunk[-1]]] @ (1, -1)
    rest = tall.pose(int(np.argmin(level + np.abs(tilt - np.median(tilt)))))
    mean[0] = rest.rotations[0]  # the root turns every way, so it is taken from a level frame
    return rest._replace(rotations=mean)


def scale_for_stage(skeleton: Skeleton, extent: Array) -> float:
    """Metres per unit for a model of this size: its own, unless it is a giant or a speck."""
    size, anatomy = max(float(extent.max()), 1e-9), skeleton.anatomy
    if anatomy and not anatomy.on_all_fours:
        return 1.0 if 0.8 <= extent[2] <= 2.6 else float(f"{LIFE_SIZE / max(extent[2], 1e-9):.3g}")
    if anatomy:
        return 1.0 if 0.3 <= size <= 3 else float(f"{1.8 / size:.3g}")
    largest = 3 if skeleton.model and skeleton.model.rigged else 40  # scenery is large
    return 1.0 if 0.02 <= size <= largest else float(f"{2 / size:.3g}")
