"""Work out what a file leaves unsaid: its rest pose, up axis, units and floor."""

import math
from dataclasses import replace

import numpy as np

from vrcanvas.formats.conventions import AXES, UNITS, Overrides
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import Pose, Skeleton

LIFE_SIZE = 1.7  # metres
HUMAN_SIZES = (1.35, 2.15)
OTHER_SIZES = (0.25, 4.0)
OFF_THE_FLOOR = 0.03  # of the character's height; a floor nearer than this is the file's own


def normalise(clip: Clip, overrides: Overrides) -> Clip:
    """A clip in its file's units and axes becomes one in metres, Z up and on the floor."""
    leads = _leads_with_rest(clip)
    played = clip[1:] if leads else clip
    sample = played.spread(120)
    points = sample.points()
    anatomy = clip.skeleton.anatomy
    up = overrides.up or _guess_up(clip.skeleton, points, leads)
    rest = clip.pose(0)
    if anatomy and not leads and anatomy.on_all_fours:
        rest = _average_stand(sample, anatomy, points @ AXES[up][2])
    elif anatomy and not leads:
        rest = sample.pose(_most_upright(anatomy, points, np.array(AXES[up][2])))
        rest = _as_built(clip, anatomy, np.array(AXES[up][2])) or rest
    skeleton = replace(clip.skeleton, rest=rest)
    scale = overrides.metres_per_unit or _guess_scale(skeleton)

    lift = 0.0
    if skeleton.anatomy:
        lowest = contacts.lowest_heights(_converted(sample, skeleton, up, scale, 0.0))
        rarely, usually = np.percentile(lowest, (2, 20))
        margin = OFF_THE_FLOOR * skeleton.size * scale
        lift = float(-usually if usually < -margin else -rarely if rarely > margin else 0.0)
    result = _converted(played, skeleton, up, scale, lift)
    return replace(result, leads_with_rest=leads, warnings=clip.warnings)


def _converted(clip: Clip, skeleton: Skeleton, up: str, scale: float, lift: float) -> Clip:
    axes = np.array(AXES[up], np.float32)
    turns = np.eye(4, dtype=np.float32)
    turns[:3, :3] = axes

    def vectors(values: Array) -> Array:
        return ((values.reshape(-1, 3) @ axes.T) * scale).reshape(values.shape)

    def pose(root: Array, rotations: Array, offsets: Array) -> Pose:
        rotations = (rotations.reshape(-1, 4) @ turns.T).reshape(rotations.shape)
        return Pose(vectors(root) + np.array([0, 0, lift]), rotations, vectors(offsets))

    skeleton = replace(
        skeleton,
        offsets=vectors(skeleton.offsets),
        tip_offsets=vectors(skeleton.tip_offsets),
        rest=pose(*skeleton.rest),
        space=replace(skeleton.space, metres_per_unit=scale, up=up, lift=lift),
    )
    return Clip(clip.name, skeleton, clip.fps, *pose(clip.root, clip.rotations, clip.offsets))


def _leads_with_rest(clip: Clip) -> bool:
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
    return unturned or _is_t_pose(anatomy, points[0])


def _is_t_pose(anatomy: Anatomy, points: Array) -> bool:
    """Straight limbs, with the arms held out to the sides. An A-pose counts."""

    def straight(limb: Limb) -> bool:
        upper, lower = unit(np.diff(points[list(limb[:3])], axis=0))
        return bool(upper @ lower > math.cos(math.radians(30)))

    left, right = anatomy.arms
    across = unit(points[left.upper] - points[right.upper])
    spread = [unit(points[arm.end] - points[arm.upper]) @ across for arm in anatomy.arms]
    held_out = bool(spread[0] > 0.5 and spread[1] < -0.5)
    return held_out and all(map(straight, anatomy.legs + anatomy.arms))


def _guess_up(skeleton: Skeleton, points: Array, leads_with_rest: bool) -> str:
    anatomy = skeleton.anatomy
    if anatomy is None:
        return "y"

    def standing_axis(poses: Array) -> str:
        top = anatomy.legs if anatomy.on_all_fours else anatomy.arms
        body = anatomy.middle(poses, top, "upper") - anatomy.middle(poses, anatomy.legs, "end")
        direction = unit(body).mean(axis=0)
        return max(AXES, key=lambda axis: float(direction @ AXES[axis][2]))

    def rests_on_floor(axis: str) -> bool:
        lowest = (points @ AXES[axis][2]).min(axis=1)
        return bool(np.median(np.abs(lowest)) < 0.06 * skeleton.size)

    standing = standing_axis(points)
    if rests_on_floor(standing):
        return standing
    # Someone who lies or crawls throughout: believe the floor, if the rig was built on it too.
    built = skeleton.rest_points[None]
    if not leads_with_rest:
        unturned = np.zeros_like(skeleton.rest.rotations[None])
        unturned[..., 3] = 1
        built = skeleton.points(np.zeros((1, 3)), unturned, skeleton.offsets[None])
    axis = standing_axis(built)
    return axis if axis in ("y", "z") and rests_on_floor(axis) else standing


def _as_built(clip: Clip, anatomy: Anatomy, up: Array) -> Pose | None:
    """The pose with no joint turned, if that is an upright T or A. It stands on the floor."""
    skeleton, unturned = clip.skeleton, np.zeros_like(clip.rotations[0])
    unturned[:, 3] = 1
    points = skeleton.points(np.zeros((1, 3)), unturned[None], skeleton.offsets[None])[0]
    trunk = anatomy.middle(points, anatomy.arms, "upper") - anatomy.middle(
        points, anatomy.legs, "end"
    )
    fixed = np.allclose(clip.offsets[:, 1:], skeleton.offsets[1:], atol=0.01 * skeleton.size)
    if not (fixed and _is_t_pose(anatomy, points) and unit(trunk) @ up > 0.98):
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


def _guess_scale(skeleton: Skeleton) -> float:
    size = skeleton.size
    if size < 1e-6:
        return UNITS["cm"]
    if skeleton.anatomy and not skeleton.anatomy.on_all_fours:
        best = min(UNITS.values(), key=lambda scale: abs(math.log(size * scale / LIFE_SIZE)))
        fits = HUMAN_SIZES[0] <= size * best <= HUMAN_SIZES[1]
        return best if fits else float(f"{LIFE_SIZE / size:.3g}")
    usual = (UNITS[name] for name in ("cm", "m", "mm", "dm"))
    fitting = (scale for scale in usual if OTHER_SIZES[0] <= size * scale <= OTHER_SIZES[1])
    return next(fitting, float(f"{1 / size:.3g}"))


def scale_for_stage(skeleton: Skeleton, extent: Array) -> float:
    """Metres per unit for a model of this size: its own, unless it is a giant or a speck."""
    size, anatomy = max(float(extent.max()), 1e-9), skeleton.anatomy
    if anatomy and not anatomy.on_all_fours:
        return 1.0 if 0.8 <= extent[2] <= 2.6 else float(f"{LIFE_SIZE / max(extent[2], 1e-9):.3g}")
    if anatomy:
        return 1.0 if 0.3 <= size <= 3 else float(f"{1.8 / size:.3g}")
    largest = 3 if skeleton.model and skeleton.model.rigged else 40  # scenery is large
    return 1.0 if 0.02 <= size <= largest else float(f"{2 / size:.3g}")
