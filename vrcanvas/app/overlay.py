"""Reads what the studio's tools have to show, and makes one plain overlay of it."""

import functools
import math

from vrcanvas.app.studio import Studio
from vrcanvas.controls.space import Placement
from vrcanvas.editor import desk
from vrcanvas.engine import doubles
from vrcanvas.engine.doubles import DoublePoser
from vrcanvas.engine.filming import HALF_HEIGHT
from vrcanvas.engine.overlay import FloorRing, Overlay, ShownHand
from vrcanvas.engine.screen import Framing, Screen
from vrcanvas.engine.viewpoint import Viewpoint
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.tools.painter import CanvasPainter, HungPoses
from vrcanvas.instruments.puppet.tools import tubes

# A picture from a recorded headset is this much wider than a desk's view.
_HEADSET_VIEW = (2.6 * desk.HALF_VIEW[0], 2.6 * desk.HALF_VIEW[1])
_PROP_RING = 2.8  # times the radius of a performer's
_TRACKS_SHOT = Framing(0.0, 1.45, 5.2, aim=0.95, view=math.degrees(2 * math.atan(HALF_HEIGHT)))


class OverlayMaker:
    """Makes a seat's overlay in each frame that is drawn, and keeps what lasts between them."""

    def __init__(self) -> None:
        self._canvas, self._hung = CanvasPainter(), HungPoses()
        self._ghosts, self._models = DoublePoser(), DoublePoser()

    def make(self, studio: Studio) -> Overlay:
        stage, floor, instruments = studio.stage, studio.floor, studio.instruments.values()
        chosen = studio.instrument
        stand_ins = [double for instrument in instruments for double in instrument.doubles]
        hung_poses, bubbles = self._hung.shown(studio.easel, studio.space)
        return Overlay(
            viewpoint=_viewpoint(studio),
            stage=studio.stage_place,
            scroll=stage.scroll,
            panel=studio.panel,
            canvas=self._canvas.picture(studio.easel, studio.sheet, bool(studio.panel.sheet)),
            monitor=_monitor(studio),
            hands={
                side: ShownHand(
                    pointer.hand,
                    pointer.reach,
                    pointer.down,
                    pointer.near,
                    pointer is studio.pointer,
                )
                for side, pointer in studio.pointers.items()
            },
            hidden=frozenset(stage.unseen),
            rings=_rings(studio),
            onion_skins=doubles.onion_skins(stage.ghosts, stage.ghost_ages, floor),
            ghosts=self._ghosts.pose([double for double in stand_ins if double.tint]),
            models=self._models.pose([double for double in stand_ins if not double.tint]),
            hung_poses=hung_poses,
            wires=bubbles + _wires(studio, floor),
            captions=[caption for instrument in instruments for caption in instrument.captions],
            labels=studio.hand_buttons.captions(),
            picture=chosen.backdrop if chosen else None,
        )

    def settled(self, studio: Studio) -> Overlay:
        """With nothing left for later frames, as a still picture needs."""
        while not (overlay := self.make(studio)).canvas.complete:
            pass
        return overlay


def _viewpoint(studio: Studio) -> Viewpoint:
    if studio.workspace.in_vr:
        return Viewpoint(studio.head, _HEADSET_VIEW, in_vr=True)
    frame, side_camera = studio.frame, None
    if studio.desk.view == "canvas" and frame.lead in frame.performers:
        (x, y, _), (scroll_x, scroll_y) = frame.place_of(frame.lead), studio.stage.scroll
        side_camera = studio.desk.watching((x - scroll_x, y - scroll_y), 6.0, 0.95)
    return Viewpoint(studio.head, desk.HALF_VIEW, side_camera=side_camera)


@functools.lru_cache(maxsize=8)
def _screen(camera: str, across: float = 0.0, upstage: float = 0.0) -> Screen:
    """The same object each time, as a monitor is fitted anew to any other."""
    return Screen("", "", camera=camera, shot=_TRACKS_SHOT._replace(across=across, upstage=upstage))


def _monitor(studio: Studio) -> Screen:
    frame = studio.frame
    if not studio.tracks.showing:
        return _screen("cues")
    if studio.tracks.camera:
        return _screen("hand")
    if studio.easel.follows and frame.lead in frame.performers:
        mark = frame.marks[frame.lead]  # as on the stage, the lead stays where their mark is
        return _screen("following", -mark.x, -mark.y)
    return _screen("fixed")


def _wires(studio: Studio, floor: Placement) -> list[Wire]:
    wires = list(studio.room_tools.wires)
    if studio.dialog:
        wires += studio.dialog.wires(studio.stage, floor)
    wires += tubes.wires(studio.workspace, studio.stage, studio.tracks, floor)
    wires += studio.tracks.marionettes.marks(floor)
    for instrument in studio.instruments.values():
        wires += instrument.wires
    return wires


def _rings(studio: Studio) -> tuple[FloorRing, FloorRing]:
    """Round what is chosen, unless it is the only performer, and round what is pointed at."""
    frame, placing, props = studio.frame, studio.room_tools.placing, studio.stage.props

    def ring(key: int | None, radius: float, opacity: float) -> FloorRing:
        if key in props:
            return FloorRing(*props[key].mark[:2], _PROP_RING * radius, opacity)
        if key in frame.performers:
            return FloorRing(*frame.place_of(key)[:2], radius, opacity)
        return FloorRing()

    chosen = frame.lead if len(frame.performers) > 1 else None
    if placing.chosen_prop in props:
        chosen = placing.chosen_prop
    return ring(chosen, 0.45, 0.9), ring(placing.hover, 0.52, 0.5)
