"""Hands the pointer to the chosen tool, and sees each drag through."""

import math

from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.choice import Span
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.tools import (
    annotating,
    arranging,
    deleting,
    drawing,
    figures,
    regions,
    retiming,
    windows,
)
from vrcanvas.instruments.canvas.tools.dropping import ClipDrop
from vrcanvas.instruments.canvas.tools.easel import Easel, Gesture, Marks

TOOLS = {
    "draw": drawing.DRAW,
    "move": arranging.MOVE,
    "shape": arranging.SHAPE,
    "cut": arranging.CUT,
    "layer": drawing.LAYER,
    "pose": figures.POSE,
    "region": regions.REGION,
    "ink": annotating.INK,
    "note": annotating.NOTE,
    "erase": arranging.ERASE,
    "pace": retiming.PACE,
}
# Millimetres on the sheet.
CLICK = {False: 5.0, True: 12.0}  # a press that travels less is a click; hands shake more in VR
REST = {False: 25.0, True: 45.0}  # to move after a drag, before hovering interrupts the playing


class Sheet:
    """Passes the pointer's hovers, presses and drags to the chosen canvas tool."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self.tapping: retiming.Tapping | None = None
        self.right_clicked: Thing | None = None  # which its context menu is about
        self._drop = ClipDrop(easel)
        self._gesture: Gesture | None = None
        self._by_grip = self._over = False
        self._pressed_at: Point = (0.0, 0.0)
        self._resting_at: Point | None = None

    @property
    def busy(self) -> bool:
        return self._gesture is not None

    @property
    def spans(self) -> tuple[Span, ...]:
        dragged = self._easel.marks.spans
        return self._easel.spans if dragged is None else dragged

    @property
    def preview(self) -> Playhead | None:
        """A performer who is being played live is not interrupted by a passing hand."""
        easel = self._easel
        live = easel.seat.playhead and easel.seat.playhead.waits and not self.tapping
        return None if live and easel.mode == "draw" else easel.marks.preview

    @property
    def playheads(self) -> list[Spot]:
        easel = self._easel
        visitors = [Spot(*at) for at in easel.motions.visitors if at[0] in easel.document[CURVES]]
        spots = [*easel.roaming.spots().values(), *visitors]
        scrubbed = easel.marks.hover if easel.marks.preview else None
        for spot in (
            scrubbed,
            None if scrubbed and self.preview else easel.selections.spot(easel.seat.performer),
        ):
            if spot and spot.curve in easel.document[CURVES]:
                spots.append(spot)
        return spots

    def choose(self, mode: str) -> None:
        self.cancel()
        self._easel.mode = mode
        if mode == "layer":
            self._easel.attend(None, opening=True)

    def cancel(self) -> None:
        """Drop a drag, and take back what it has done so far."""
        easel = self._easel
        if self._gesture:
            self._gesture.close()
            easel.workspace.project.abandon(easel.group)
        self._gesture = self.tapping = None
        easel.marks, easel.held = Marks(), False

    @property
    def chosen(self) -> list[Thing]:
        """What the Inspector shows, or else the selected curves."""
        easel, focus = self._easel, self._easel.focus
        if (
            focus
            and focus.table in deleting.NOUNS
            and not (focus.table == "curves" and easel.spans)
        ):
            return [focus]
        return [Thing("curves", span.curve) for span in easel.spans]

    def _pointed(self) -> Thing | None:
        window = windows.under(self._easel)
        return Thing("windows", window[0]) if window else self._easel.under()

    def delete(self, thing: Thing | None = None) -> None:
        """That; or else what is under the pointer; or else what is chosen."""
        self.cancel()
        thing = thing or (self._pointed() if self._over else None)
        deleting.delete(self._easel, [thing] if thing else self.chosen)

    def take_clip(self, clip: int, spot: Point | None, is_dropped: bool) -> None:
        """In the place of `update`, while a clip is dragged. `spot` is None off the sheet."""
        easel, self._over = self._easel, False
        easel.before, easel.marks = easel.marks, Marks()
        if spot is None or clip not in easel.document[CLIPS]:
            self._drop.forget()
        elif is_dropped:
            self._drop.drop(clip)
            self._resting_at = spot
        else:
            easel.at = easel.viewport.to_canvas(spot)
            self._drop.carry(clip)
            if easel.marks.lit and not easel.before.lit:
                easel.seat.buzz(easel.seat.pointer.side, 0.3)

    def update(self, pointer: Pointer, spot: Point | None, scroll: float, free: bool) -> None:
        """`spot` is on the sheet. `free` is false while the pointer is busy with something else."""
        easel = self._easel
        easel.before, easel.marks = easel.marks, Marks()
        self._over = free and easel.viewport.sheet.holds(spot)
        if self.tapping:
            if self._over and spot and pointer.pressed:
                self.tapping.press(easel.viewport.to_canvas(spot))
                self._easel.seat.buzz(pointer.side, 0.6)
            if self.tapping.over:
                self.tapping = None
            else:
                self.tapping.show()
        elif self._gesture:
            self._continue(self._gesture, pointer, spot)
        elif self._over and spot:
            self._hover(pointer, spot, scroll)
        if len(easel.marks.lit) > len(easel.before.lit):
            self._easel.seat.buzz(pointer.side, 0.3)

    def _hover(self, pointer: Pointer, spot: Point, scroll: float) -> None:
        easel = self._easel
        if self._resting_at and math.dist(spot, self._resting_at) > REST[easel.seat.in_air]:
            self._resting_at = None
        easel.at, easel.resting = easel.viewport.to_canvas(spot), self._resting_at is not None
        window, tool = windows.under(easel), TOOLS[easel.mode]
        if scroll and window:
            windows.zoom(easel, window[0], scroll)
        elif scroll:
            easel.viewport.magnify(1.2**scroll, spot)
        if window:
            easel.say(windows.HINTS[window[1]].format(easel.verbs))
        else:
            tool.hover(easel)
        self._by_grip = pointer.gripped and not self._easel.seat.in_vr
        if not (pointer.pressed or self._by_grip):
            return
        self.right_clicked = self._pointed() if self._by_grip else None
        self._pressed_at, easel.held, easel.dragged, easel.group = spot, True, False, object()
        self._easel.seat.buzz(pointer.side, 0.4)
        if window:
            self._gesture = windows.press(easel, window[0], "orbit" if self._by_grip else window[1])
        else:
            self._gesture = arranging.pan(easel) if self._by_grip else tool.press(easel)
        if self._gesture is None or next(self._gesture, True):
            self._gesture, easel.held, easel.marks = None, False, Marks()

    def _continue(self, gesture: Gesture, pointer: Pointer, spot: Point | None) -> None:
        easel = self._easel
        easel.held = pointer.gripping if self._by_grip else pointer.down
        # Letting go of a trigger jerks the ray; letting go of a mouse button does not.
        if spot is not None and (easel.held or not self._easel.seat.in_air):
            if math.dist(spot, self._pressed_at) >= CLICK[self._easel.seat.in_air]:
                easel.dragged = True
            x, y, width, height = easel.viewport.sheet
            if not self._by_grip:  # nothing is dropped out of sight
                spot = (min(max(spot[0], x), x + width), min(max(spot[1], y), y + height))
            easel.at, self._resting_at = easel.viewport.to_canvas(spot), spot
        if easel.held:
            self._gesture = None if next(gesture, True) else gesture
            return
        self._gesture = None
        for _ in gesture:
            pass
        easel.marks = Marks()
