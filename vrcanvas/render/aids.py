"""What helps an animator in the room: onion skins, hung poses and wires.

Of the wires, an audience sees only marionettes' strings and bars.
"""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.app.studio import Studio
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.records import FIGURES
from vrcanvas.instruments.canvas.tools.fields import ROOM
from vrcanvas.instruments.canvas.tools.hanging import HEIGHT
from vrcanvas.instruments.puppet.tools import tubes
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.render import nodes, performers, theme
from vrcanvas.render.backdrop import BackdropView
from vrcanvas.render.doubles import Doubles
from vrcanvas.render.wires import attach, show, show_rigging

GHOSTS, WIRES = 3, 5  # drawing order: after the floor, before the board


class Aids:
    """Draws the animator's visual aids in the room: onion skins, hung poses and wires."""

    def __init__(self, room: Any, floor: Any) -> None:
        self._ghosts = performers.ghostly(floor, GHOSTS)
        self._doubles, self._backdrop = Doubles(room, GHOSTS), BackdropView(room)
        self._ages: list[int] = []
        self._hung, self._cast = performers.wooden(room, on_stage=False), Cast()
        self._places: Array = np.zeros((0, 3))
        self._seen: object = None
        self._wires = attach(room, "wires", WIRES)
        self._wires.set_depth_test(False)  # a handle lies inside the body
        self._rigging = attach(floor, "strings and bars", WIRES - 1)
        for path in (self._ghosts.root, self._hung.root, self._wires):
            path.hide(nodes.STAGE_MASK)

    def update(self, studio: Studio) -> None:
        stage, project = studio.stage, studio.workspace.project
        self._ghosts.update(stage.ghosts)
        if stage.ghost_ages != self._ages:
            self._ages = stage.ghost_ages
            for slot, age in zip(self._ghosts.slots, self._ages, strict=True):
                tint = (theme.PAST if age < 0 else theme.FUTURE)[:3]
                slot.set_shader_input("ghost", p3d.LVecBase4(*tint, 0.62 - 0.14 * abs(age)))
        if (seen := (project, project.revisions[FIGURES.name])) != self._seen:
            self._seen = seen
            self._hang(studio)
        if len(self._places):
            nodes.place(self._hung.root, studio.space)
        marked = studio.dialog.wires(stage, studio.floor) if studio.dialog else []
        marked += tubes.wires(studio.workspace, stage, studio.tracks, studio.floor)
        marked += studio.tracks.marionettes.marks(studio.floor)
        instruments = studio.instruments.values()
        marked += [wire for instrument in instruments for wire in instrument.wires]
        self._doubles.show([double for instrument in instruments for double in instrument.doubles])
        self._backdrop.show(studio.instrument.backdrop if studio.instrument else None)
        show_rigging(self._rigging, studio.tracks.marionettes.rigging)
        wires = [*studio.room_tools.wires, *marked]
        if len(self._places):  # a bubble shows that a pose hangs near, and does not stand far
            wires.insert(0, Wire(studio.space, self._places, 0.68 * HEIGHT, "bubble"))
        show(self._wires, wires)

    def _hang(self, studio: Studio) -> None:
        hung, cast = list(studio.easel.fields.members(ROOM).values()), self._cast
        cast.pose([Showing(figure.act, 0.0, Stance(heading=0.6)) for figure in hung])
        self._hung.update(cast)
        self._places = np.array([figure.at for figure in hung])
        for slot, figure, root in zip(
            self._hung.slots, hung, cast.places[cast.middles], strict=True
        ):
            scale = HEIGHT / max(figure.act.clip.skeleton.size, 1e-3)
            slot.set_pos_hpr_scale(tuple(figure.at - scale * root), (0, 0, 0), (scale,) * 3)
