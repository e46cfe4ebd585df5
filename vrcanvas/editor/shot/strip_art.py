"""Paints the strips of a lane, and finds the one under the pointer."""

import bisect
import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from vrcanvas.editor.shot import ruler, wording
from vrcanvas.editor.shot.axis import TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter, Painting
from vrcanvas.editor.ui.theme import Metrics
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import VOICES
from vrcanvas.engine.shots.lanes import CUT, SLACK, TAKE, Strip

NARROWEST = 1.6  # lines' heights: strips that are narrower are drawn together, as one run
MOST_REPEATS, MOST_LOSSES = 24, 40  # that a strip shows
EDGE = {False: 0.45, True: 0.8}  # lines' heights at each end that trim it; by `is_floating`
START, BODY, END = "start", "body", "end"
_AIM = theme.packed(0xA8622A)
_COLOURS = {
    "clip": theme.packed(0x3468C7),
    "selection": theme.packed(0x2A7F9E),
    "sketch": theme.packed(0x7D55BD),
    "gait": theme.packed(0x2F8752),
    "guide": theme.packed(0x9A4A94),
    TAKE: theme.packed(0x4F5FB8),
}
_CUTS = (theme.packed(0x5B6470), theme.packed(0x74675A), theme.packed(0x566E63))
_SEAM, _BLEND = theme.faded(theme.BAR, 0.55), theme.faded(theme.WHITE, 0.16)
_VOICE = theme.faded(theme.WHITE, 0.25)


_LaneLook = tuple[Rect, bool, bool]  # its place, whether it is heard, and whether they stand on it


class _Listed(NamedTuple):
    """A lane's strips, in order."""

    keys: list[int]
    starts: list[float]
    ends: list[float]  # a cut lasts until the next
    ended_by: list[float]  # the latest end so far


class StripHit(NamedTuple):
    """The part of a strip that is pointed at."""

    key: int
    where: str


def _end_of(strip: Strip, axis: TimeAxis) -> float:
    """An aim that goes on to the end of the shot is shown so."""
    return max(strip.end, axis.whole) if strip.holds and not strip.is_motion else strip.end


class StripArt:
    """However many strips a lane has, it paints only as many shapes as there is room for."""

    def __init__(self, bench: Bench, axis: TimeAxis) -> None:
        self._bench, self._axis = bench, axis
        self._listed: dict[int, tuple[object, _Listed]] = {}
        self._painted: dict[int, tuple[object, Painting, Rect]] = {}  # by strip
        self._painted_from: object = None

    def listed(self, lane: int) -> _Listed:
        mixer = self._bench.mixer
        strips, edition = mixer.strips_on(lane), (mixer.editions[lane], self._axis.whole)
        if lane not in self._listed or self._listed[lane][0] != edition:
            ordered = sorted((strip.start, key) for key, strip in strips.items())
            starts, keys = [start for start, _ in ordered], [key for _, key in ordered]
            ends = [_end_of(strips[key], self._axis) for key in keys]
            if keys and strips[keys[0]].kind == CUT:
                ends = [*starts[1:], max(self._axis.whole, starts[-1] + 1)]
            self._listed[lane] = (
                edition,
                _Listed(keys, starts, ends, list(itertools.accumulate(ends, max))),
            )
        return self._listed[lane][1]

    def within(self, lane: int, first: float, last: float) -> list[int]:
        keys, starts, ends, ended_by = self.listed(lane)
        near = range(bisect.bisect_left(ended_by, first), bisect.bisect_right(starts, last))
        return [keys[index] for index in near if ends[index] >= first]

    def hit(self, ui: Ui, lane: int, across: float) -> StripHit | None:
        """Where two overlap, an end is found before a body, and a chosen strip before another."""
        axis, mixer = self._axis, self._bench.mixer
        time, edge = axis.time_at(across), EDGE[ui.is_floating] * ui.metrics.font / axis.scale
        found = []
        for key in self.within(lane, time - edge / 2, time + edge / 2):
            strip = mixer.strips[key]
            strip = strip._replace(seconds=_end_of(strip, axis) - strip.start)
            has_an_end = strip.kind != CUT and (strip.is_motion or not strip.holds)
            reach, where, miss = min(edge, strip.seconds / 3), BODY, edge
            if strip.kind != CUT and time - strip.start < reach:
                where, miss = START, abs(time - strip.start)
            elif has_an_end and strip.end - time < reach:
                where, miss = END, abs(strip.end - time)
            is_outside = time < strip.start or (time > strip.end and strip.kind != CUT)
            rank = (where == BODY, key not in self._bench.strips, is_outside, miss, -strip.start)
            found.append((rank, StripHit(key, where)))
        return min(found)[1] if found else None

    def _label(self, key: int) -> str:
        bench, strip = self._bench, self._bench.mixer.strips[key]
        words, signs = wording.name_of_strip(bench, key), []
        if strip.leader:
            words += f" beside {wording.name_of_thing(bench, strip.leader)}"
        elif strip.route:
            signs.append("route")
        signs += ["left-right"] * strip.mirrored + ["pause"] * (not strip.speed)
        if strip.kind == TAKE and strip.key in bench.workspace.document[VOICES]:
            signs.append("microphone")
        speed = f" ×{strip.speed:.2g}" if strip.speed not in (0, 1) else ""
        if key in bench.mixer.timed and bench.mixer.timed[key].motion.take.losses:
            words += " · a hand was lost"
        if problem := strip.is_motion and bench.mixer.supply.problem(key, strip):
            words, signs = f"{words} · {problem}", ["triangle-exclamation"]
        return " ".join([*map(fonts.icon, signs), words + speed])

    def begin(self, ui: Ui) -> None:
        """Before the lanes are painted: forget how strips looked, if all may look different."""
        axis, mixer, revisions = self._axis, self._bench.mixer, self._bench.project.revisions
        edits = revisions.total() - revisions["strips"] - revisions["channels"]
        view = (axis.start, axis.length, axis.rect, ui.metrics.font)
        if (state := (edits, mixer.supply.shaped.revision, view)) != self._painted_from:
            self._painted_from, self._painted = state, {}

    def paint(self, ui: Ui, lane: int, row: Rect, is_heard: bool) -> None:
        axis, chosen, painter = self._axis, self._bench.strips, Painter()
        keys, starts, ends, ended_by = listed = self.listed(lane)
        is_base = getattr(self._bench.mixer.heard.get(lane), "is_base", False)
        line, least = row.inset(0, 2), NARROWEST * ui.metrics.font / axis.scale
        index = bisect.bisect_left(ended_by, axis.start)
        stop = bisect.bisect_right(starts, axis.end)
        while index < stop:
            # Those that begin within the next few narrow widths are one run, if they are many.
            after = min(bisect.bisect_left(starts, starts[index] + 4 * least), stop)
            if after - index <= 4:
                self._show_strip(ui, painter, listed, index, (line, is_heard, is_base))
                index += 1
                continue
            block = axis.between(
                starts[index], min(ended_by[after - 1], *starts[after:][:1], axis.end), line
            )
            colour = self._colour(self._bench.mixer.strips[keys[index]], is_heard)
            painter.box(block.inset(0.5, 0), theme.faded(colour, 0.6))
            index = after
        for key in chosen if len(chosen) < 200 else ():
            if key in self._bench.mixer.strips_on(lane):
                index = keys.index(key)
                block = axis.between(starts[index], ends[index], line)
                if ends[index] >= axis.start and starts[index] <= axis.end:
                    painter.outline(block, theme.SELECTION, ui.metrics.rounding, 2.0)

    def _colour(self, strip: Strip, is_heard: bool) -> int:
        if strip.mute or not is_heard:
            return theme.EDGE
        if strip.kind == CUT:
            cameras = list(self._bench.director.plan.cameras)
            return _CUTS[cameras.index(strip.key) % len(_CUTS) if strip.key in cameras else 0]
        return _COLOURS.get(strip.kind, _COLOURS["clip"]) if strip.is_motion else _AIM

    def _show_strip(
        self, ui: Ui, painter: Painter, listed: _Listed, index: int, look: _LaneLook
    ) -> None:
        mixer, key = self._bench.mixer, listed.keys[index]
        around = (listed.ended_by[index - 1] if index else 0, listed.starts[index + 1 : index + 2])
        state = (mixer.strips[key], mixer.timed.get(key), listed.ends[index], around, look)
        if key not in self._painted or self._painted[key][0] != state:
            painting = Painting()
            block = self._paint_strip(painting, ui.metrics, listed, index, look)
            self._painted[key] = (state, painting, block)
        _, painting, block = self._painted[key]
        painting.show(painter)
        if ui.is_listing:
            is_chosen = key in self._bench.strips
            ui.list_item("strip", self._label(key), f"strip:{key}", is_chosen, rect=block)
            for gap in self._losses(key, block):
                ui.list_item("loss", rect=gap)

    def _paint_strip(
        self, painter: Painter, metrics: Metrics, listed: _Listed, index: int, look: _LaneLook
    ) -> Rect:
        bench, axis, font, (line, is_heard, is_base) = self._bench, self._axis, metrics.font, look
        key, start, end = listed.keys[index], listed.starts[index], listed.ends[index]
        strip, block = bench.mixer.strips[key], axis.between(start, end, line)
        block = block._replace(width=max(block.width - 1, 3))
        painter.box(block, self._colour(strip, is_heard), metrics.rounding)
        left, overlap = block.x, min(listed.ended_by[index - 1], end) if index else start
        if strip.is_motion and overlap > start + SLACK:  # a cross, where two blend
            blend = axis.between(start, overlap, line)
            painter.box(blend, _BLEND)
            painter.line((blend.x, blend.y), (blend.right, blend.bottom), _SEAM)
            painter.line((blend.x, blend.bottom), (blend.right, blend.y), _SEAM)
            left = blend.right if blend.width < block.width / 2 else left
        if block.width > NARROWEST * font:
            self._paint_detail(painter, key, block, is_base)
            right = min(
                block.right,
                *map(axis.across, listed.starts[index + 1 : index + 2]),
                axis.rect.right,
            )
            right = min(max(right, left + 3 * font), block.right)
            words = Rect(left + font / 3, line.y, right - left - font / 2, line.height)
            colour = theme.TEXT if is_heard and not strip.mute else theme.QUIET
            painter.clipped_text(words, self._label(key), colour)
        return block

    def _paint_detail(self, painter: Painter, key: int, block: Rect, is_base: bool) -> None:
        """Its fades, where it repeats or has run out, and where a hand was lost."""
        bench, axis, strip = self._bench, self._axis, self._bench.mixer.strips[key]
        shown = functools.partial(axis.between, line=block)
        if strip.kind != CUT and not (strip.holds or is_base):
            rise = shown(strip.start, strip.start + strip.fade_in)
            fall = shown(strip.end - strip.fade_out, strip.end)
            painter.triangle((rise.x, rise.y), (rise.right, rise.y), (rise.x, rise.bottom), _SEAM)
            painter.triangle(
                (fall.x, fall.y), (fall.right, fall.y), (fall.right, fall.bottom), _SEAM
            )
        if not ((timed := bench.mixer.timed.get(key)) and timed.motion.seconds and strip.speed):
            return
        if strip.kind == TAKE and (voice := bench.workspace.document[VOICES].get(strip.key)):
            first, last = max(strip.start, axis.start), min(strip.end, axis.end)
            part = (timed.source_time(first) - voice.mouth.start, (last - first) * strip.speed)
            line = ruler.waveform(voice.sound, *part, shown(first, last).inset(0, 1))
            painter.path(line, _VOICE)
        motion, lap = timed.motion, timed.motion.seconds / strip.speed
        if motion.loops and lap * axis.scale * MOST_REPEATS > block.width:
            first = max(strip.start, axis.start)
            seam = first + (-timed.source_time(first) % motion.seconds) / strip.speed
            while seam < min(strip.end, axis.end):
                painter.box(Rect(axis.across(seam), block.bottom - 5, 1, 5), _SEAM)
                seam += lap
        elif not motion.loops and (over := timed.shot_time(motion.seconds)) < strip.end - SLACK:
            painter.box(shown(max(over, strip.start), strip.end), _SEAM)
        for gap in self._losses(key, block):
            painter.box(gap, theme.SELECTION)

    def _losses(self, key: int, block: Rect) -> Iterator[Rect]:
        """Bars along a take's bottom edge, where a hand was lost."""
        timed, height = self._bench.mixer.timed.get(key), block.height / 5
        line = Rect(block.x, block.bottom - height, block.width, height)
        for lost, found in timed.motion.take.losses[:MOST_LOSSES] if timed else ():
            assert timed
            first, last = timed.shot_time(lost), timed.shot_time(found)
            gap = self._axis.between(max(first, timed.start), min(last, timed.end), line)
            if gap.width > 0:
                yield gap
