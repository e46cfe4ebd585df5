"""Retiming a curve by hand: tapping its beats, moving one, or stroking along it.

Tapping follows Terra and Metoyer's "Performance Timing for Keyframe Animation".
"""

import math

import numpy as np

from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.curve import Point, nearest
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.operations.reworking import rework_curve
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.selection import STICKINESS, frame_at
from vrcanvas.instruments.canvas.tools.easel import Easel, Gesture, Tool
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion import timing


def _retime_curve(easel: Easel, curve: int, times: tuple[Array, Array]) -> None:
    rework_curve(easel.motions, curve, "retimed", easel.viewport.zoom, times)


class Tapping:
    """The motion plays to each beat and waits there for its tap. An early tap hurries it on."""

    def __init__(self, easel: Easel, curve: int) -> None:
        self._easel, self._curve, self._act = easel, curve, easel.motions.plain(curve)
        self._taps: list[float] = []
        self._began = easel.workspace.time
        clip, keys = self._act.clip, easel.motions.keys(curve)
        self.beats = sorted({frame_at(clip, pin.share) for _, _, pin in keys})
        if len(self.beats) < 2:
            self.beats = []
            easel.workspace.start(timing.beats, clip, then=self.beats.extend, lane=Lane.QUICK)

    @property
    def over(self) -> bool:
        curves = self._easel.document[CURVES]
        changed = (
            self._curve not in curves or self._easel.motions.plain(self._curve) is not self._act
        )
        return changed or 0 < len(self.beats) == len(self._taps)

    def press(self, at: Point) -> None:
        """On the canvas."""
        self.tap()

    def tap(self) -> None:
        if self.beats and not self.over:
            self._taps.append(self._easel.workspace.time)
            if self.over:
                self._retime()

    def finish(self) -> None:
        """Keep the taps so far. The rest of the motion keeps its own pace."""
        if not self.over:
            self._retime()

    def _retime(self) -> None:
        if len(self._taps) < 2:
            self._easel.workspace.tell("Nothing was retimed: that takes two beats or more.")
            return
        times = (np.array(self.beats[: len(self._taps)], float), np.array(self._taps))
        _retime_curve(self._easel, self._curve, times)

    def show(self) -> None:
        easel, clip, done = self._easel, self._act.clip, len(self._taps)
        if not self.beats:
            easel.say("Finding the beats…")
            return
        since = easel.workspace.time - (self._taps[-1] if done else self._began)
        frame = min((self.beats[done - 1] if done else 0) + since * clip.fps, self.beats[done])
        last = max(clip.frames - 1, 1)
        easel.marks.hover = Spot(self._curve, frame / last)
        act = easel.motions.played(self._curve)
        easel.marks.preview = Playhead(act, min(frame / clip.fps, act.clip.duration))
        easel.marks.beats = [
            (Spot(self._curve, beat / last), index < done) for index, beat in enumerate(self.beats)
        ]
        button = "the play button" if self._easel.seat.in_air else "Space"
        easel.say(
            f"Tap the sheet, or {button}, when beat {done + 1} of {len(self.beats)} should land."
        )


class Nudging(Tapping):
    """Beats are moved by whole frames. The others, and the motion's ends, stay where they are."""

    def __init__(self, easel: Easel, curve: int) -> None:
        super().__init__(easel, curve)
        self.chosen = 0
        self._moves: dict[int, int] = {}

    @property
    def _landings(self) -> list[int]:
        return [beat + self._moves.get(index, 0) for index, beat in enumerate(self.beats)]

    def _spots(self) -> list[Spot]:
        last = max(self._act.clip.frames - 1, 1)
        return [Spot(self._curve, frame / last) for frame in self._landings]

    def press(self, at: Point) -> None:
        if self.beats and not self.over:
            curve = self._easel.document[CURVES][self._curve]
            gaps = [math.dist(curve.at(spot.share)[0], at) for spot in self._spots()]
            self.chosen = gaps.index(min(gaps))

    def tap(self) -> None:
        self.chosen = (self.chosen + 1) % max(len(self.beats), 1)

    def nudge(self, frames: int) -> None:
        bounds, last = [0, *self._landings], self._act.clip.frames - 1
        if self.beats and 0 < self.beats[self.chosen] < last:
            before, at, after = (*bounds, last)[self.chosen :][:3]
            if before < at + frames < after:
                self._moves[self.chosen] = self._moves.get(self.chosen, 0) + frames

    @property
    def text(self) -> str:
        if not self.beats:
            return "Finding the beats…"
        move, frame = self._moves.get(self.chosen, 0), self.beats[self.chosen] + 1
        text = f"Beat {self.chosen + 1}: frame {frame}"
        return f"{text} → {frame + move} ({move:+})" if move else text

    def _retime(self) -> None:
        if any(self._moves.values()):
            clip = self._act.clip
            pairs = {0: 0, clip.frames - 1: clip.frames - 1}
            pairs |= zip(self.beats, self._landings, strict=True)
            frames, landings = np.array(sorted(pairs.items()), float).T
            times = (frames, landings / clip.fps)
            _retime_curve(self._easel, self._curve, times)

    def show(self) -> None:
        easel, spots = self._easel, self._spots()
        movers = "Earlier and Later, or the stick," if easel.seat.in_air else "The arrow keys"
        easel.say(f"{easel.verbs.click} near a beat to choose it. {movers} move it by a frame.")
        if spots:
            easel.marks.hover, act = spots[self.chosen], easel.motions.played(self._curve)
            easel.marks.preview = Playhead(act, self.beats[self.chosen] / act.clip.fps)
            easel.marks.beats = [(spot, bool(self._moves.get(i))) for i, spot in enumerate(spots)]


def _hover_pace(easel: Easel) -> None:
    easel.scrub(easel.curve_under())
    easel.say(f"{easel.verbs.drag} along a curve, towards its arrow, at the pace it should play.")


def _press_pace(easel: Easel) -> Gesture:
    if (spot := easel.marks.hover) is None:
        return
    key, share, rows = spot.curve, spot.share, []
    curve, clip = easel.document[CURVES][key], easel.motions.plain(key).clip
    for at in easel.drag():
        share = nearest(curve.points, *at, share, STICKINESS * curve.length)[0]
        rows.append((share * (clip.frames - 1), easel.workspace.time))
        easel.scrub(Spot(key, share))
        easel.say("Let go to give the motion this timing.")
        yield
    frames, seconds = np.array(rows).T
    if not easel.dragged or frames.max() - frames[0] < 2 or seconds[-1] - seconds[0] < 0.05:
        easel.workspace.tell("Nothing was retimed: drag forwards along the curve.")
        return
    _retime_curve(easel, key, timing.paced(frames, seconds))
    easel.mode = "draw"


PACE = Tool("Pace", "", "Retime it by the speed of a drag along it", _hover_pace, _press_pace)
