"""Instruments' models and ghosts of characters, which no audience sees."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.engine.cast import Cast
from vrcanvas.engine.overlay import Double
from vrcanvas.render import nodes, performers, theme


class _Group:
    def __init__(self, troupe: performers.Troupe) -> None:
        self._troupe, self._cast = troupe, Cast()
        self._looks: list[tuple[Placement, str]] = []
        troupe.root.hide(nodes.STAGE_MASK)

    def show(self, doubles: list[Double]) -> None:
        if not (doubles or self._looks):
            return
        self._cast.pose([double.showing for double in doubles])
        self._troupe.update(self._cast)
        looks = [(double.frame, double.tint) for double in doubles]
        for index, (slot, look) in enumerate(zip(self._troupe.slots, looks, strict=True)):
            if self._looks[index : index + 1] != [look]:
                nodes.place(slot, look[0])
                if look[1]:
                    slot.set_shader_input("ghost", p3d.LVecBase4(*theme.WIRES[look[1]][:3], 0.75))
        self._looks = looks


class Doubles:
    """Draws the extra copies of characters that instruments show, solid or as ghosts."""

    def __init__(self, room: Any, order: int) -> None:
        self._models = _Group(performers.wooden(room, on_stage=False))
        self._ghosts = _Group(performers.ghostly(room, order))

    def show(self, doubles: list[Double]) -> None:
        self._models.show([double for double in doubles if not double.tint])
        self._ghosts.show([double for double in doubles if double.tint])
