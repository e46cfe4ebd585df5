"""Moving, trimming, stretching and slipping strips, as one drag does it."""

from collections.abc import Collection

from vrcanvas.controls.space import clamp
from vrcanvas.engine.shots.lanes import SLACK, TAKE, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import strips
from vrcanvas.engine.shots.operations.ripple import OFF, Ripple
from vrcanvas.engine.shots.records import SPEEDS

MOVE, SLIP = "move", "slip"
TRIM_START, TRIM_END = "trim the start of", "trim the end of"
STRETCH_START, STRETCH_END = "stretch the start of", "stretch the end of"


def stretched(strip: Strip, seconds: float) -> Strip:
    """It plays what it did, in so many seconds. A walk on a path is paced afresh."""
    if not (strip.is_motion and strip.speed and strip.seconds) or strip.leader:
        return strip._replace(seconds=seconds, to_end=False, holds=strip.holds and strip.is_motion)
    factor = seconds / strip.seconds
    if route := strip.route:
        bars = strip.bars and tuple(
            b._replace(first=b.first * factor, last=b.last * factor) for b in strip.bars
        )
        route = route._replace(seconds=route.seconds * factor)
        return strip._replace(seconds=seconds, slip=strip.slip * factor, route=route, bars=bars)
    speed = clamp(strip.speed / factor, 1 / SPEEDS[1], SPEEDS[1])
    return strip._replace(seconds=strip.seconds * strip.speed / speed, speed=speed)


def _is_whole_path(strip: Strip) -> bool:
    route = strip.route
    return bool(
        route and not (strip.slip or route.leader) and abs(route.seconds - strip.seconds) < SLACK
    )


class Retiming:
    """One change to some strips' timing. However often it is applied, it is one undo step."""

    def __init__(self, mixer: Mixer, keys: Collection[int], how: str, reach: str = OFF) -> None:
        """`reach` is that of its ripple."""
        mixer.casting.sync()
        self._mixer, self._how, self.group = mixer, how, object()
        self._before = {key: mixer.strips[key] for key in keys}
        timed = (mixer.timed.get(key) for key in keys)
        self._cyclic = {each.key for each in timed if each and each.motion.is_cyclic}
        self._earliest = min(strip.start for strip in self._before.values())
        self._ripple = None
        if reach != OFF and how == MOVE:
            self._ripple = Ripple(mixer, keys, self._earliest, reach)
        elif reach != OFF and how in (TRIM_END, STRETCH_END):
            self._ripple = Ripple.after(mixer, keys, reach)
        self._applied: tuple[float, int | None] = (0.0, None)

    @property
    def rippled(self) -> Collection[int]:
        """The other strips that it moves."""
        return self._ripple.strips if self._ripple else ()

    def _limited(self, seconds: float) -> float:
        """No strip but a take comes to begin before zero, and none to last less than a frame."""
        frame, how = 1 / self._mixer.fps, self._how
        spare = max(min(strip.seconds for strip in self._before.values()) - frame, 0.0)
        are_takes = all(strip.kind == TAKE for strip in self._before.values())
        if how == MOVE and are_takes and self._ripple is None:
            # Most takes begin at zero, and one that was played late must still be made earlier.
            first_end = min(strip.end for strip in self._before.values())
            seconds = max(seconds, min(frame - first_end, 0.0))
        elif how in (MOVE, TRIM_START, STRETCH_START):
            seconds = max(seconds, min(-self._earliest, 0.0))
        if how in (TRIM_START, STRETCH_START):
            return min(seconds, spare)
        return max(seconds, -spare) if how in (TRIM_END, STRETCH_END) else seconds

    def _changed(self, key: int, strip: Strip, seconds: float) -> Strip:
        how = self._how
        if _is_whole_path(strip):  # to trim it would leave them short of its end
            how = {TRIM_START: STRETCH_START, TRIM_END: STRETCH_END}.get(how, how)
        if how == MOVE:
            return strip._replace(start=strip.start + seconds)
        if how == SLIP:
            slip = strip.slip - seconds * (strip.speed or 1.0)
            return strip._replace(slip=slip, in_step=False, to_end=False)
        if how == TRIM_START:
            return strip.from_time(strip.start + seconds)
        if how == STRETCH_START:
            longer = stretched(strip, strip.seconds - seconds)
            return longer._replace(start=strip.end - longer.seconds)
        if how == STRETCH_END:
            return stretched(strip, strip.seconds + seconds)
        trimmed = strip._replace(seconds=strip.seconds + seconds, to_end=False)
        if not strip.is_motion:
            return trimmed._replace(holds=False)
        if strip.to_end and seconds > SLACK and key in self._cyclic:
            return trimmed._replace(repeats=True)  # a walk goes on walking; a fall stays down
        return trimmed

    def apply(self, seconds: float, lane: int | None = None) -> None:
        """By so many seconds from where they were. A move may also take them to another lane."""
        mixer, seconds = self._mixer, self._limited(seconds)
        if (seconds, lane) == self._applied:
            return
        self._applied = (seconds, lane)
        edited = {
            key: self._changed(key, strip, seconds) if seconds else strip
            for key, strip in self._before.items()
            if key in mixer.strips
        }
        if lane and all(strips.can_go_on(mixer, strip, lane) for strip in edited.values()):
            edited = {key: strip._replace(lane=lane) for key, strip in edited.items()}
        later = self._ripple.shifted(seconds) if self._ripple else []
        strips.put(mixer, f"{self._how} strips", edited, self.group, later)

    def finish(self) -> None:
        if self._applied != (0.0, None):
            strips.match_steps(self._mixer, self._before, self.group)

    def abandon(self) -> None:
        self._mixer.project.abandon(self.group)


def retime(mixer: Mixer, keys: Collection[int], how: str, seconds: float, reach: str = OFF) -> None:
    """At once, as when a number is typed."""
    retiming = Retiming(mixer, keys, how, reach)
    retiming.apply(seconds)
    retiming.finish()


def set_speed(mixer: Mixer, key: int, speed: float, reach: str = OFF, group: object = None) -> None:
    """It plays what it did, in more time or less."""
    strip = mixer.strips[key]
    changed = stretched(strip, strip.seconds * strip.speed / speed)
    later = Ripple.after(mixer, [key], reach).shifted(changed.seconds - strip.seconds)
    strips.put(mixer, "change a strip's speed", {key: changed}, group, later)
