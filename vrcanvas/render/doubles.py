"""Models and ghosts of characters, which no audience sees."""

from collections.abc import Sequence

from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.engine.overlay import PosedDoubles
from vrcanvas.render import nodes, theme
from vrcanvas.render.performers import Troupe


class DoublesView:
    """Draws one group of an overlay's doubles."""

    def __init__(self, troupe: Troupe) -> None:
        self._troupe = troupe
        self._shown: PosedDoubles | None = None
        self._frames: Sequence[Placement] = ()
        self._tints: Sequence[tuple[str, float]] = ()
        troupe.root.hide(nodes.STAGE_MASK)

    def show(self, doubles: PosedDoubles | None) -> None:
        if doubles is self._shown:
            return
        self._shown, slots = doubles, self._troupe.slots
        if doubles is None:
            self._troupe.dismiss()
            self._frames = self._tints = ()
            return
        self._troupe.update(doubles.poses, doubles.bodies)
        if doubles.frames != self._frames:
            for slot, frame in zip(slots, doubles.frames, strict=True):
                nodes.place(slot, frame)
        if doubles.tints and doubles.tints != self._tints:
            for slot, (tint, opacity) in zip(slots, doubles.tints, strict=True):
                slot.set_shader_input("ghost", p3d.LVecBase4(*theme.WIRES[tint][:3], opacity))
        self._frames, self._tints = doubles.frames, doubles.tints
