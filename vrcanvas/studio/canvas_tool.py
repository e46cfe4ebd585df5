"""Drawing, scrubbing, selecting and erasing on the sheet."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.curve import Curve, Point, smoothed
from vrcanvas.instruments.canvas.graph import Graph, Spot
from vrcanvas.instruments.canvas.selection import Drag, Span, frame_at
from vrcanvas.kernels import Array
from vrcanvas.motion.conform import require_same_skeleton
from vrcanvas.project.document import Change
from vrcanvas.stage.act import Act
from vrcanvas.stage.stage import Performer, Stage
from vrcanvas.studio.casting import Casting, Part
from vrcanvas.studio.palette import Palette
from vrcanvas.studio.pointer import Pointer
from vrcanvas.studio.viewport import Viewport
from vrcanvas.studio.widgets import Rect
from vrcanvas.studio.workspace import Workspace

# Millimetres on the panel, whatever the zoom.
CURVE_REACH = 18.0
ARROW_REACH = 26.0
CLICK = {False: 5.0, True: 12.0}  # a press that travels less is a click; hands shake more in VR
CLING = 1.7
STEP = 3.0  # between the samples of a stroke
SNAP = 10.0  # of a selection to a curve's end
REST = 25.0  # that the pointer must move after a selection before hovering interrupts its playing


@dataclass
class _Stroke:
    points: list[Point]
    after: int | None  # the curve whose arrowhead it began on


@dataclass
class _Pan:
    point: Point
    by_grip: bool


class CanvasTool:
    def __init__(
        self, workspace: Workspace, stage: Stage, casting: Casting, palette: Palette, sheet: Rect
    ) -> None:
        self._workspace, self._stage = workspace, stage
        self._casting, self._palette = casting, palette
        self.viewport = Viewport(workspace.project, sheet)
        self.mode = "draw"  # or "pan" or "erase"
        self.hover: Spot | None = None
        self.lit: int | None = None  # the curve whose arrowhead a stroke would begin on
        self.stroke: Array | None = None  # the curve being drawn
        self._gesture: _Stroke | Drag | _Pan | None = None
        self._pressed_at: Point = (0.0, 0.0)
        self._travel, self._was_over = 0.0, False
        self._resting_at: Point | None = None
        self._graph, self._revision = Graph({}), -1
        self._erasure = object()

    @property
    def graph(self) -> Graph:
        revision = self._workspace.project.revisions["curves"]
        if revision != self._revision:
            self._graph, self._revision = Graph(self._workspace.document.curves), revision
        return self._graph

    @property
    def busy(self) -> bool:
        return self._gesture is not None

    @property
    def spans(self) -> tuple[Span, ...]:
        if isinstance(self._gesture, Drag) and self._dragged:
            return self._gesture.spans(SNAP / self.viewport.zoom)
        return self._casting.spans

    @property
    def _dragged(self) -> bool:
        return self._travel >= CLICK[self._workspace.in_vr]

    @property
    def playhead(self) -> Spot | None:
        return (self.hover if self.mode != "erase" else None) or self._casting.playhead()

    @property
    def preview(self) -> Performer | None:
        """The frame under the pointer."""
        if self.hover is None:
            return None
        act = self._act(self.hover.curve)
        return Performer(act, frame_at(act.clip, self.hover.share) / act.clip.fps)

    def _act(self, curve: int) -> Act:
        document = self._workspace.document
        return document.clips[document.curves[curve].clip]

    def cancel(self) -> None:
        self._gesture = self.stroke = self.hover = self.lit = None

    def delete(self) -> None:
        """The curve under the pointer, or else the selected ones."""
        self._erase([self.hover.curve] if self.hover else [span.curve for span in self.spans], None)

    def _erase(self, curves: Iterable[int], group: object) -> None:
        if changes := [Change("curves", key, None) for key in curves]:
            self.cancel()
            self._workspace.project.command("delete curves", changes, group)

    def update(self, pointer: Pointer, scroll: float, free: bool) -> None:
        """`free` is false while the pointer is busy with something else."""
        spot = pointer.spot
        if self._gesture is not None:
            self._continue(self._gesture, pointer)
            return
        was_lit, self.hover, self.lit = self.lit, None, None
        if not free or spot is None or not self.viewport.sheet.holds(spot):
            return
        if scroll:
            self.viewport.magnify(1.2**scroll, spot)
        point, zoom = self.viewport.to_canvas(spot), self.viewport.zoom
        # What a shaking hand has found, it keeps until it is clearly elsewhere.
        cling = CLING if self._workspace.in_vr else 1.0
        under = self.graph.pick(point, CURVE_REACH * (cling if self._was_over else 1) / zoom)
        self._was_over = under is not None
        if self._resting_at is None or math.dist(spot, self._resting_at) > REST:
            self.hover, self._resting_at = under, None
        if self.mode == "draw":
            # Zoomed out, arrowheads are drawn smaller and must leave some curve to select.
            reach = ARROW_REACH * clamp(zoom, 0.5, 1) * (1 if was_lit is None else cling)
            self.lit = self.graph.arrowhead(point, reach / zoom)
        if self.lit not in (None, was_lit):
            self._workspace.buzz(pointer.side, 0.3)
        self._workspace.hint = self._hint(under)

        self._pressed_at, self._travel = spot, 0.0
        if pointer.gripped and not self._workspace.in_vr:
            self._gesture = _Pan(point, by_grip=True)
        elif self.mode == "erase":
            self._erasure = object() if pointer.pressed else self._erasure
            if pointer.down and under:
                self._erase([under.curve], self._erasure)
                self._workspace.buzz(pointer.side, 0.5)
        elif pointer.pressed:
            self._workspace.buzz(pointer.side, 0.4)
            self._gesture = self._begin(point, under)

    def _hint(self, under: Spot | None) -> str:
        brush = self._palette.brush
        name = self._workspace.document.clips[brush].clip.name if brush else ""
        if self.mode == "pan":
            return "Drag to move the sheet."
        if self.mode == "erase":
            return "Press a curve to delete it. Undo brings it back."
        if self.lit is not None:
            return f"Draw from this arrowhead to join {name} to it."
        if under:
            return "Move along it to scrub. Drag to select, across joins too, or click for it all."
        return f"Drag to draw {name} as a curve." if name else "Open some motions to draw with."

    def _begin(self, point: Point, under: Spot | None) -> _Stroke | Drag | _Pan | None:
        if self.mode == "pan":
            return _Pan(point, by_grip=False)
        if self.lit is not None:
            return _Stroke([self.graph.curves[self.lit].at(1.0)[0]], self.lit)
        if under:
            return Drag(self.graph, under)
        return _Stroke([point], None) if self._palette.brush else None

    def _continue(self, gesture: _Stroke | Drag | _Pan, pointer: Pointer) -> None:
        spot, sheet = pointer.spot, self.viewport.sheet
        held = pointer.gripping if isinstance(gesture, _Pan) and gesture.by_grip else pointer.down
        # Letting go of a trigger jerks the ray; letting go of a mouse button does not.
        if spot is not None and (held or not self._workspace.in_vr):
            self._travel = max(self._travel, math.dist(spot, self._pressed_at))
            if isinstance(gesture, _Pan):
                self.viewport.pin(gesture.point, spot)
            elif isinstance(gesture, Drag):
                gesture.follow(self.viewport.to_canvas(spot))
                self.hover, self._resting_at = gesture.head, spot
                self._workspace.hint = "Let go to play the selection."
            else:
                x = clamp(spot[0], sheet.x + 8, sheet.x + sheet.width - 8)
                self._extend(gesture, (x, clamp(spot[1], sheet.y + 8, sheet.y + sheet.height - 8)))
        if not held:
            self.cancel()
            if isinstance(gesture, _Stroke):
                self._finish_stroke(gesture)
            elif isinstance(gesture, Drag):
                self._finish_drag(gesture)

    def _extend(self, stroke: _Stroke, spot: Point) -> None:
        self.hover, self._resting_at = None, spot
        self._workspace.hint = "Let go to finish. A curve of any length holds the whole motion."
        point, zoom = self.viewport.to_canvas(spot), self.viewport.zoom
        if self._dragged and math.dist(point, stroke.points[-1]) * zoom >= STEP:
            stroke.points.append(point)
            if len(stroke.points) > 1000:  # keeps an endless scribble quick
                stroke.points[1:-1] = stroke.points[1:-1:2]
            self.stroke = smoothed(np.array(stroke.points), zoom)

    def _finish_stroke(self, stroke: _Stroke) -> None:
        workspace, brush = self._workspace, self._palette.brush
        if len(stroke.points) < 2 or brush is None:
            if stroke.after is None:
                self._casting.deselect()
            else:
                self._select((Span(stroke.after, 0.0, 1.0),))
            return
        start = workspace.project.new_id()
        if stroke.after is not None:
            try:
                require_same_skeleton(
                    self._act(stroke.after).clip, workspace.document.clips[brush].clip
                )
                start = self.graph.curves[stroke.after].end
            except UserError as error:
                workspace.tell(str(error), is_error=True)
                return
        key = workspace.project.new_id()
        curve = Curve(brush, smoothed(np.array(stroke.points), self.viewport.zoom), start, key)
        if curve.length > 0:
            workspace.project.command("draw a curve", [Change("curves", key, curve)])

    def _finish_drag(self, drag: Drag) -> None:
        spans = drag.spans(SNAP / self.viewport.zoom)
        if self._dragged and spans:
            self._select(spans)
            self._stage.playing = True
        else:
            clip = self._act(drag.head.curve).clip
            self._select(
                (Span(drag.head.curve, 0.0, 1.0),), frame_at(clip, drag.head.share) / clip.fps
            )

    def _select(self, spans: tuple[Span, ...], start_at: float = 0.0) -> None:
        self._casting.assign(Part(self.graph.curves[spans[0].curve].clip, spans), start_at=start_at)
