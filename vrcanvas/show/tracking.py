"""Whether whoever plays a live role can still be seen."""

from vrcanvas.controls.state import SIDES, Controls

LOST_AFTER, BACK_AFTER = 0.3, 1.0  # seconds


class Watch:
    """A flicker neither sends an understudy on, nor calls them off."""

    def __init__(self) -> None:
        self.lost = False
        self._agreed: float | None = None  # when what is seen last agreed with `lost`

    def changed(self, missing: bool, time: float) -> bool:
        if missing == self.lost or self._agreed is None:
            self._agreed = time
        elif time - self._agreed >= (BACK_AFTER if self.lost else LOST_AFTER):
            self.lost, self._agreed = missing, time
            return True
        return False


class Presence:
    """Notices when the live performer's headset or one of their hands is not tracked."""

    def __init__(self) -> None:
        self._had_headset = False
        self._hands: set[str] = set()  # that have been seen since the role began

    def begin(self) -> None:
        self._hands.clear()

    def missing(self, controls: Controls) -> str:
        """What of theirs is not tracked, if anything. A mouse is never missed."""
        if controls.in_vr:
            self._had_headset = True
        if self._had_headset and not (controls.in_vr and controls.head):
            return "The headset"
        hands = {side: controls.hand(side) for side in SIDES}
        self._hands |= {
            side for side, hand in hands.items() if hand.tracked and (controls.in_vr or hand.in_air)
        }
        if controls.in_vr and not self._hands:
            return "Each controller"
        gone = [side for side in sorted(self._hands) if hands[side].lost or not hands[side].tracked]
        return f"The {gone[0]} hand" if gone else ""
