"""Selections on the canvas as a source."""

from itertools import pairwise

from vrcanvas.engine.choice import SourceChoice, Span
from vrcanvas.engine.clip_sources import MadeClipSource
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Source
from vrcanvas.instruments.canvas import composing, selection
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import SELECTION, Motions
from vrcanvas.instruments.canvas.records import CURVES, JOINS
from vrcanvas.instruments.canvas.roaming import Roaming
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.instruments.canvas.strips import SelectionStrips
from vrcanvas.motion import titles
from vrcanvas.motion.clip import Clip


class Selections(MadeClipSource):
    """Plays a path along joined curves, which a job splices into one motion."""

    name = SELECTION
    tables = (CURVES,)

    def __init__(self, scene: Scene, motions: Motions) -> None:
        super().__init__(scene)
        self.motions = motions
        self.strips = SelectionStrips(motions, self.order)

    def can_play(self, choice: SourceChoice) -> bool:
        return self.motions.are_joined(choice.spans)

    def keeps_clip(self, clip: int) -> bool:
        return any(curve.clip == clip for curve in self._workspace.document[CURVES].values())

    def sync(self) -> None:
        self.motions.sync()
        super().sync()

    def edition(self) -> object:
        return self._workspace.project.revisions[JOINS.name], self.motions.revision

    def order(self, choice: SourceChoice) -> MotionOrder | None:
        motions, spans = self.motions, choice.spans
        curves = [span.curve for span in spans]
        if any(map(motions.pending, curves)):
            return None
        scores = tuple(
            motions.scores.get(curve)
            or composing.Arrangement(composing.Keyed(motions.played(curve)))
            for curve in curves
        )
        if is_cycle := selection.is_cycle(self._workspace.document[CURVES], spans):
            curves.append(curves[0])
        blends = tuple(motions.blend(a, b) for a, b in pairwise(curves))
        name = _name([score.base.act.clip for score in scores], spans)
        ends = (spans[0].first, spans[-1].last)
        cut = composing.Cut(scores, ends, blends, f"{name} loop" if is_cycle else name, spans)
        return MotionOrder(composing.join, cut, scores[0].base.act)

    def spot(self, performer: int | None) -> Spot | None:
        """Where on the canvas a performer has got to."""
        playhead = self._stage.performers.get(performer or 0)
        if not (performer and playhead and (notes := self.notes(performer))):
            return None
        spot = selection.spot_at(notes.spans, notes.durations, notes.entries, playhead.time)
        return spot if spot.curve in self._workspace.document[CURVES] else None


def _name(clips: list[Clip], spans: tuple[Span, ...]) -> str:
    names = [clip.name for clip in clips]
    first, last = frame_at(clips[0], spans[0].first), frame_at(clips[0], spans[0].last)
    if len(spans) == 1 and (first, last) != (0, clips[0].frames - 1):
        return f"{titles.short(names[0])} {first + 1}-{last + 1}"
    return titles.joined(names)


def sources(scene: Scene) -> list[Source]:
    scene.casting.drawn = motions = Motions(scene.workspace)
    return [Selections(scene, motions), Roaming(scene, motions)]
