"""Reads what a seat's tools have to show, and makes one plain overlay of it."""

from vrcanvas.app.editor import Editor
from vrcanvas.editor import desk
from vrcanvas.engine import doubles
from vrcanvas.engine.doubles import DoublePoser
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import FloorRing, Overlay, ShownHand
from vrcanvas.engine.panels import PanelsPicture
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.viewpoint import Viewpoint
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools
from vrcanvas.instruments.canvas.tools.painter import CanvasPainter, HungPoses

# A picture from a recorded headset is this much wider than a desk's view.
_HEADSET_VIEW = (2.6 * desk.ROOM_VIEW[0], 2.6 * desk.ROOM_VIEW[1])
_PROP_RING = 2.8  # times the radius of a performer's
_MONITOR = Screen("", "")  # it shows the frame's own camera


class OverlayMaker:
    """Makes a seat's overlay in each frame that is drawn, and keeps what lasts between them."""

    def __init__(self) -> None:
        self._canvas, self._hung = CanvasPainter(), HungPoses()
        self._ghosts, self._models = DoublePoser(), DoublePoser()

    def make(self, editor: Editor, frame: Frame) -> Overlay:
        seat, around, every_tools = editor.seat, editor.surroundings, editor.toolbox.all.values()
        canvas, skins = editor.toolbox.of(CanvasTools), editor.onion_skins
        stand_ins = [double for tools in every_tools for double in tools.doubles]
        hung_poses, wires = self._hung.shown(canvas.easel, around.space)
        wires = wires + [wire for tools in every_tools for wire in tools.wires]
        enlargement = editor.context.engine.stage.enlargement(seat.performer)
        if page := editor.toolbox.page:
            wires += page.wires(editor.context.engine.stage, around.floor)
        return Overlay(
            viewpoint=_viewpoint(editor),
            stage=around.stage,
            scroll=around.scroll,
            panels=panels_picture(editor),
            canvas=self._canvas.picture(canvas.easel, canvas.sheet, bool(around.sheet)),
            monitor=_MONITOR,
            hands={
                side: ShownHand(
                    pointer.shown,
                    pointer.reach,
                    pointer.down,
                    pointer.near,
                    pointer is seat.pointer,
                )
                for side, pointer in seat.pointers.items()
            },
            hidden=frame.offstage.union(*(tools.hidden for tools in every_tools)),
            rings=_rings(editor, frame),
            onion_skins=doubles.onion_skins(
                skins.cast, skins.ages, around.floor.carrying(enlargement)
            ),
            ghosts=self._ghosts.pose([double for double in stand_ins if double.tint]),
            models=self._models.pose([double for double in stand_ins if not double.tint]),
            hung_poses=hung_poses,
            wires=wires,
            captions=[caption for tools in every_tools for caption in tools.captions],
            labels=editor.hand_buttons.captions(),
            monitored=editor.shot.viewfinder.camera,
            picture=editor.toolbox.current.backdrop,
        )

    def settled(self, editor: Editor, frame: Frame) -> Overlay:
        """With nothing left for later frames, as a still picture needs."""
        while not (overlay := self.make(editor, frame)).canvas.complete:
            pass
        return overlay


def panels_picture(editor: Editor) -> PanelsPicture:
    around, ui = editor.surroundings, editor.interface.ui
    pictures = (ui.surface.mesh, ui.surface.glyphs, ui.surface.thumbnails.pixels)
    return PanelsPicture(around.panels, *pictures, around.sheet, ui.monitor)


def _viewpoint(editor: Editor) -> Viewpoint:
    seat, around = editor.seat, editor.surroundings
    if seat.in_vr:
        return Viewpoint(seat.head, _HEADSET_VIEW, in_vr=True)
    if around.arrangement.is_floating:
        return Viewpoint(seat.head, desk.ROOM_VIEW)
    return Viewpoint(
        seat.head, around.desk.stage_view, False, around.desk.window, around.desk.stage_part
    )


def _rings(editor: Editor, frame: Frame) -> tuple[FloorRing, FloorRing]:
    """Round what is chosen, unless it is the only performer, and round what is pointed at."""
    placing, props = editor.placing, editor.context.engine.stage.props

    def ring(key: int | None, radius: float, opacity: float) -> FloorRing:
        if key in props and key in frame.carried:
            return FloorRing()
        if key in props:
            return FloorRing(*props[key].mark[:2], _PROP_RING * radius, opacity)
        if key in frame.performers:
            return FloorRing(*frame.place_of(key)[:2], radius, opacity)
        return FloorRing()

    chosen = editor.seat.performer if len(frame.performers) > 1 else None
    if placing.chosen_prop in props:
        chosen = placing.chosen_prop
    return ring(chosen, 0.45, 0.9), ring(placing.hover, 0.52, 0.5)
