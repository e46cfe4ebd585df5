"""What comes after an edit, and moves with it."""

from collections.abc import Collection, Iterable

from vrcanvas.document.tables import Change
from vrcanvas.engine.shots.curves import with_keys
from vrcanvas.engine.shots.lanes import SLACK, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import CHANNELS, LANES, SHOTS, STRIPS, lanes_in

OFF, OWNER, SHOT = "off", "performer", "shot"  # how far a ripple reaches
BRIEFEST = 1 / 240  # seconds


def _can_go_on(strip: Strip) -> bool:
    """An aim can, and so can a cycle, unless its path or its leader says where it ends."""
    is_cycle = strip.repeats and not (strip.route and not strip.leader)
    return not strip.to_end and (is_cycle or not strip.is_motion)


class Ripple:
    """Remembers the strips, keys and markers from some time on, as they were before an edit."""

    def __init__(
        self,
        mixer: Mixer,
        edited: Collection[int],
        since: float,
        reach: str,
        on: Iterable[int] = (),
    ) -> None:
        """The `edited` strips are left out. Their lanes, and any it is `on`, say whose it moves."""
        document, self.since = mixer.project.document, since
        touched = {*on, *(mixer.strips[key].lane for key in edited)}
        owners = {document[LANES][lane].owner for lane in touched} if reach == OWNER else set()
        lanes = [
            key for key, lane in lanes_in(document).items() if reach == SHOT or lane.owner in owners
        ]
        self.strips = {
            key: document[STRIPS][key]
            for lane in lanes
            for key, strip in mixer.strips_on(lane).items()
            if key not in edited and strip.start >= since - SLACK
        }
        # What others are in the middle of lasts that much longer, if it can.
        self._spanning = {
            key: strip
            for lane in {*lanes} - touched
            for key, strip in mixer.strips_on(lane).items()
            if strip.start < since - SLACK and since + SLACK < strip.end and _can_go_on(strip)
        }
        self._channels = {
            key: channel
            for lane in lanes
            for key, channel in mixer.curves(lane).channels.items()
            if channel.keys and channel.keys[-1].time >= since - SLACK
        }
        self._shot = (mixer.shot_key, mixer.shot) if reach == SHOT else None

    @staticmethod
    def after(mixer: Mixer, keys: Collection[int], reach: str) -> "Ripple":
        """From the end of some strips, or from the start of any that blends out of the last."""
        last = max((mixer.strips[key] for key in keys), key=lambda strip: strip.end)
        others = (strip for key, strip in mixer.strips_on(last.lane).items() if key not in keys)
        blending = [s.start for s in others if last.start < s.start < last.end < s.end]
        return Ripple(mixer, keys, min([last.end, *blending]), reach)

    def _moved(self, time: float, seconds: float) -> float:
        return time + seconds if time >= self.since - SLACK else time

    def shifted(self, seconds: float) -> list[Change]:
        changes = [
            STRIPS.change(key, strip._replace(start=strip.start + seconds))
            for key, strip in self.strips.items()
        ]
        changes += [
            STRIPS.change(key, strip._replace(seconds=max(strip.seconds + seconds, BRIEFEST)))
            for key, strip in self._spanning.items()
        ]
        for number, channel in self._channels.items():
            keys = [key._replace(time=self._moved(key.time, seconds)) for key in channel.keys]
            changes.append(CHANNELS.change(number, channel._replace(keys=with_keys((), keys))))
        if self._shot:
            key, shot = self._shot
            markers = tuple(m._replace(time=self._moved(m.time, seconds)) for m in shot.markers)
            last = shot.last and max(self._moved(shot.last, seconds), shot.first + BRIEFEST)
            changes.append(SHOTS.change(key, shot._replace(markers=markers, last=last)))
        return changes
