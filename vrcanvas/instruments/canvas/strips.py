"""Strips that refer to selections on the canvas."""

from collections.abc import Callable
from dataclasses import replace

from vrcanvas.controls.space import clamp
from vrcanvas.document.tables import Change
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.records import act_of
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.shots.strip_maker import StripEdit, StripMaker
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.instruments.canvas import selection
from vrcanvas.instruments.canvas.composing import SpliceNotes
from vrcanvas.instruments.canvas.motions import SELECTION, Motions
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS
from vrcanvas.motion import titles


class SelectionStrips(StripMaker):
    """Whatever is done to their curves, keys and joins, the shot follows."""

    label, icon, tab = "Selection", "bezier-curve", "clips"

    def __init__(
        self, motions: Motions, order: Callable[[SourceChoice], MotionOrder | None]
    ) -> None:
        self._motions, self._order, self._workspace = motions, order, motions.workspace

    def edition(self) -> object:
        workspace, motions = self._workspace, self._motions
        return workspace.project.revisions[JOINS.name], motions.revision, motions.blend_length

    def lacks(self, strip: Strip) -> str:
        return "" if self._motions.are_joined(strip.spans) else "its curves, or a join between them"

    def order(self, strip: Strip, rig: Rig, is_open: bool) -> MotionOrder | None:
        return None if self.lacks(strip) else self._order(SourceChoice(SELECTION, 0, strip.spans))

    def name(self, strip: Strip) -> str:
        document = self._workspace.document
        if self.lacks(strip):
            return self.label
        clips = (document[CURVES][span.curve].clip for span in strip.spans)
        return titles.joined([act_of(document, clip).name for clip in clips])

    def of_performer(self, performer: int, choice: SourceChoice) -> StripEdit:
        return StripEdit(Strip(0, SELECTION, 0.0, 0.0, spans=choice.spans))

    def opened(self, strip: Strip, choice: SourceChoice) -> tuple[StripEdit, SourceChoice]:
        return StripEdit(strip), SourceChoice(SELECTION, choice.clip, strip.spans, takes=True)

    def closed(self, strip: Strip, choice: SourceChoice) -> StripEdit:
        """With whatever is selected now."""
        if choice.source != SELECTION or choice.spans == strip.spans:
            return StripEdit(strip)
        return StripEdit(strip._replace(spans=choice.spans, bars=None))

    def keys(self, strip: Strip, notes: SpliceNotes) -> dict[int, float]:
        found = {}
        for span, duration, entry in zip(notes.spans, notes.durations, notes.entries, strict=False):
            for key, _, pin in self._motions.keys(span.curve):
                if span.first <= pin.share <= span.last:
                    found[key] = entry.at + (pin.share - span.first) * duration - entry.in_part
        return found

    def with_key_at(self, strip: Strip, notes: SpliceNotes, key: int, time: float) -> list[Change]:
        figure = self._workspace.document[FIGURES][key]
        curve, share = selection.spot_at(notes.spans, notes.durations, notes.entries, time)
        if figure.pin is None or curve not in self._workspace.document[CURVES]:
            return []
        pin = figure.pin._replace(curve=curve, share=clamp(share, 0.0, 1.0))
        return [FIGURES.change(key, replace(figure, pin=pin))]
