"""When the bones that follow a body's limbs are brought along. Doing it is slow, so seldom."""

from vrcanvas.motion import soles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import volumes
from vrcanvas.motion.flesh import for_each_body
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.skeleton import Skeleton


@for_each_body
def are_measured(skeleton: Skeleton) -> bool:
    """Whether any carries a sole or a part of the body, and so must follow after every step.

    Others, such as IK targets, are brought along once at the end.
    """
    anatomy = skeleton.anatomy
    assert anatomy
    joints = {joint for sole in soles.of(skeleton) for joint in sole.mounts.joints.tolist()}
    if not anatomy.on_all_fours:
        _, parts, hands = volumes.of(skeleton)
        ends = [part.point for part in parts] + [hand.joint for hand in hands]
        joints.update(joint for end in ends for joint in skeleton.line_to(end))
    return bool(anatomy.links or anatomy.followers or joints & anatomy.helpers.keys())


def caught_up(fitted: Clip, before: Clip) -> Clip:
    """At the end, for a rig whose followers have been left where they were `before`."""
    return fitted if are_measured(fitted.skeleton) else brought_along(fitted, before)
