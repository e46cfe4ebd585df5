"""A rest pose for a body that came with no mesh, and so with no pose that it was bound in."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vrcanvas.formats import survey
from vrcanvas.formats.gltf.animations import Animation
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.quaternions import Z
from vrcanvas.motion.skeleton import Pose, Skeleton

_SAME_TURN = 1 - 1e-4  # cos(half the angle between them); under two degrees


def _stands_in_t_pose(skeleton: Skeleton) -> bool:
    anatomy, points = skeleton.anatomy, skeleton.rest_points
    if anatomy is None or not survey.is_t_pose(anatomy, points):
        return False
    shoulders = anatomy.middle(points, anatomy.arms, "upper")
    trunk = shoulders - anatomy.middle(points, anatomy.legs, "end")
    return bool(trunk[2] > 0.95 * np.linalg.norm(trunk))


def _is_a_frame(pose: Pose, clip: Clip) -> bool:
    agreement = np.abs(np.einsum("fja,ja->fj", clip.rotations, pose.rotations))
    return clip.frames > 1 and bool((agreement.min(axis=1) > _SAME_TURN).any())


def _standing(clips: list[Clip], unturned: Callable[[], Animation]) -> Pose | None:
    """None if the pose that its file states will do."""
    skeleton = clips[0].skeleton
    if _stands_in_t_pose(skeleton):
        return None
    # In MotionBuilder and Maya, a skeleton with all its rotations at zero is in its T-pose.
    zeroed = GltfCharacter(skeleton).clip(unturned().by_target(), 1.0, 1).pose(0)
    as_built = replace(skeleton, rest=zeroed._replace(root=np.zeros(3)))
    if _stands_in_t_pose(as_built):
        return zeroed._replace(root=-as_built.rest_points[:, 2].min() * Z)
    shown = next((clip for clip in clips if _is_a_frame(skeleton.rest, clip)), None)
    return survey.standing_pose(shown) if shown and skeleton.anatomy else None


def with_standing_rest(clips: list[Clip], unturned: Callable[[], Animation]) -> list[Clip]:
    """The stated pose may be only the frame that was on the screen, in mid-stride or mid-air."""
    if (rest := _standing(clips, unturned)) is None:
        return clips
    skeleton = replace(clips[0].skeleton, rest=rest)
    return [replace(clip, skeleton=skeleton) for clip in clips]
