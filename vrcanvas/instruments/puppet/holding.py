"""When a puppet's hands close on a prop, and when they let go."""

from collections.abc import Mapping

from vrcanvas.engine.props.hands import Grasp, GraspKind

CLOSES, OPENS = 0.6, 0.35  # of a control's travel


class Holding:
    """Turns controls into grasps. Only a change counts, so arming a track drops nothing."""

    def __init__(self) -> None:
        self._closed: dict[int, bool] = {}  # by joint

    def grasps(self, hands: Mapping[int, float]) -> list[Grasp]:
        """`hands` has how far each joint's control is closed."""
        before = self._closed
        self._closed = {
            joint: shut > (OPENS if before.get(joint) else CLOSES) for joint, shut in hands.items()
        }
        return [
            Grasp(joint, GraspKind.CLOSE if is_closed else GraspKind.OPEN)
            for joint, is_closed in sorted(self._closed.items())
            if is_closed != before.get(joint, False)
        ]
