"""The actions that set keys, ease them, and go from one to the next."""

import bisect
from functools import partial

from vrcanvas.editor.actions import Action
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.poses import PoseEdits
from vrcanvas.engine.shots.curves import LINEAR, SMOOTH, STEPPED
from vrcanvas.engine.shots.lanes import SLACK
from vrcanvas.engine.shots.operations import keys
from vrcanvas.engine.shots.operations import things as thing_edits

_EASES = {
    "smooth": (
        SMOOTH,
        "Smooth",
        "An easy curve through them, which never overshoots",
        "bezier-curve",
    ),
    "flat": (SMOOTH, "Flat", "Come to rest on each", "minus"),
    "linear": (LINEAR, "Linear", "A straight line to the next key", "chart-line"),
    "stepped": (STEPPED, "Stepped", "Hold each until the next, for blocking", "signal"),
}


class KeyActions:
    """Makes those actions for one seat."""

    def __init__(self, bench: Bench, poses: PoseEdits) -> None:
        self._bench, self._poses = bench, poses

    def actions(self) -> dict[str, Action]:
        bench, action = self._bench, self._bench.edit_action

        def ease(name: str) -> None:
            keys.set_ease(bench.mixer, bench.keys, _EASES[name][0], flat=name == "flat")

        eases = {
            f"ease:{name}": action(label, hint, partial(ease, name), icon, lambda: bench.keys)
            for name, (_, label, hint, icon) in _EASES.items()
        }
        keying = "Key the chosen camera, prop or light, or else the pose, at the playhead"
        zeroing = "Key the motion beneath as it is, so that a pose begins or ends here"
        return eases | {
            "set-key": action(
                "Key", keying, self._key, "key", lambda: bench.thing or bench.seat.playhead, "k"
            ),
            "zero-key": action(
                "Zero key",
                zeroing,
                self._poses.key_zero,
                "eraser",
                lambda: bench.seat.playhead,
                "shift+k",
            ),
            "key-before": action(
                "Previous key",
                "Or marker, or end of a strip",
                partial(self._jump, -1),
                "angles-left",
                lambda: True,
                "arrow_up",
            ),
            "key-after": action(
                "Next key",
                "Or marker, or end of a strip",
                partial(self._jump, 1),
                "angles-right",
                lambda: True,
                "arrow_down",
            ),
        }

    def _key(self) -> None:
        bench = self._bench
        if thing := bench.thing:
            bench.stop_at(bench.now)
            thing_edits.set_thing(bench.mixer, *thing, {}, bench.now, keyed=True, ease=bench.ease)
        else:
            self._poses.key_all()

    def _jump(self, way: int) -> None:
        bench, mixer, lane = self._bench, self._bench.mixer, self._bench.lane or 0
        ends = (
            time for strip in mixer.strips_on(lane).values() for time in (strip.start, strip.end)
        )
        marked = (marker.time for marker in mixer.shot.markers)
        times = sorted({*map(mixer.on_frame, (*mixer.curves(lane).times, *ends, *marked))})
        index = bisect.bisect(times, bench.now + way * SLACK) - (way < 0)
        if 0 <= index < len(times):
            bench.stop_at(times[index])
