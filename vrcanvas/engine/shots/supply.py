"""Keeps every strip's motion made, by jobs. Strips that play the same thing share one."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from vrcanvas.engine.casting import Casting
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.shots import motions, walks
from vrcanvas.engine.shots.lanes import TAKE, Strip
from vrcanvas.engine.shots.motions import LAP, ONCE, STRIDE, StripMotion
from vrcanvas.engine.shots.records import ONLY, OPEN_STRIP
from vrcanvas.engine.shots.strip_maker import StripMaker
from vrcanvas.engine.shots.walks import Walk
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane


class MotionNeed(NamedTuple):
    """A source on a body, in the form that a strip needs."""

    source: MotionOrder | Take
    rig: Rig
    form: str
    mirrored: bool


def made(need: MotionNeed) -> StripMotion:
    source, rig, form, mirrored = need
    if isinstance(source, Take):
        return motions.of_take(source, rig, form, mirrored)
    return motions.of_order(source, rig, form, mirrored)


def needs_finishing(strip: Strip) -> bool:
    return strip.route is not None or strip.bars is not None


class StripSupply:
    """While a job makes a strip's motion again, the strip keeps the one that it had."""

    def __init__(self, workspace: Workspace, casting: Casting) -> None:
        self._workspace, self._casting = workspace, casting
        self.shaped = Derived(workspace, made, Lane.QUICK)  # by need
        self.finished = Derived(workspace, walks.finished, Lane.QUICK)  # by strip
        self._needs: dict[int, MotionNeed] = {}
        self._last: dict[int, tuple[Hashable, StripMotion]] = {}
        self._is_untidy = False

    def maker(self, strip: Strip) -> StripMaker | None:
        source = self._casting.sources.get(strip.kind)
        return source.strips if source else None

    def editions(self, kinds: Collection[str]) -> list[object]:
        makers = (
            self._casting.sources[kind].strips for kind in kinds if kind in self._casting.sources
        )
        return [(maker, maker.edition()) for maker in makers if maker]

    def need_of(self, key: int, strip: Strip, rig: Rig) -> MotionNeed | None:
        document, maker = self._workspace.document, self.maker(strip)
        source: MotionOrder | Take | None = None
        if strip.kind == TAKE:
            source = document[TAKES].get(strip.key)
        elif maker:
            source = maker.order(strip, rig, document[OPEN_STRIP].get(ONLY) == key)
        form = STRIDE if strip.route else LAP if strip.repeats else ONCE
        return None if source is None else MotionNeed(source, rig, form, strip.mirrored)

    def motion(self, key: int, strip: Strip, rig: Rig, is_alone: bool) -> StripMotion | None:
        """A plain take that `is_alone` on its lane plays as it is, with no job."""
        need, was = self.need_of(key, strip, rig), self._needs.pop(key, None)
        plain = None
        if need and isinstance(need.source, Take) and need.form == ONCE and not need.mirrored:
            plain = motions.as_recorded(rig, need.source)
            if not needs_finishing(strip) and (is_alone or need.source.layout.joints[:1] != (0,)):
                need = None
        self._is_untidy = self._is_untidy or need != was
        found = None
        if need:
            self._needs[key] = need
            self.shaped.want(need, need)
            found = self.shaped.latest(need)
        if needs_finishing(strip):
            done = self.finished.latest(key)
            is_fit = done and self.finished.made_from(key)[1] is rig
            found = done if is_fit else None if strip.route else found
        elif self.finished.latest(key) or self.finished.pending(key):
            self._is_untidy = True
        kind = (rig, strip.kind, strip.route is None)
        if found := found or plain:
            self._last[key] = (kind, found)
        elif self.problem(key, strip) or self._last.get(key, (None,))[0] != kind:
            self._last.pop(key, None)
        return self._last[key][1] if key in self._last else None

    def source_motion(self, key: int) -> StripMotion | None:
        """Of a strip, before any route or correction."""
        return self.shaped.latest(self._needs[key]) if key in self._needs else None

    def finish(self, key: int, strip: Strip, walk: Walk | None) -> None:
        if motion := self.source_motion(key):
            self.finished.want(key, motion, self._needs[key].rig, walk, strip.bars)

    def problem(self, key: int, strip: Strip) -> str:
        """Why a strip cannot play, if it is not just waiting for a job."""
        if strip.kind != TAKE and (maker := self.maker(strip)) is None:
            return f"the instrument '{strip.kind}' is not installed"
        if strip.kind != TAKE and maker and (missing := maker.lacks(strip)):
            return f"it has lost {missing}"
        need = self._needs.get(key)
        has_failed = need and not (self.shaped.pending(need) or self.shaped.latest(need))
        return "its motion could not be made" if has_failed else ""

    def drop(self, key: int) -> None:
        self._needs.pop(key, None)
        self._last.pop(key, None)
        self._is_untidy = True

    def tidy(self, finishing: Collection[int]) -> None:
        """Let go of what no strip plays now."""
        if self._is_untidy:
            self._is_untidy = False
            self.finished.keep(finishing)
            self.shaped.keep(set(self._needs.values()))
