"""What a screen and a seat are sent of a frame, with its lasting parts marked for packing."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from vrcanvas.app.packing import Lasting, PartPacker
from vrcanvas.app.pipe_end import FrameBundle
from vrcanvas.app.process_messages import AUDIENCE, SEAT
from vrcanvas.engine.drawing import DrawList
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import CanvasPicture, Overlay, PosedDoubles
from vrcanvas.engine.wardrobe import Wardrobe

# A seat outlives its engine, and must not take the next one's draw lists for those that it has.
_FIRST_REVISION = os.getpid() << 40


class StageView(NamedTuple):
    """What one process draws: the stage, and for a seat its overlay."""

    frame: Frame
    wardrobe: Wardrobe
    overlay: Overlay | None = None


def _lasting(value: object, divide: Any = None) -> Any:
    """Typed as anything, since it takes the place of a field's value."""
    return None if value is None else Lasting(value, divide)


def _each_lasting(mapping: Mapping[Any, Any]) -> dict[Any, Any]:
    return {key: Lasting(value) for key, value in mapping.items()}


def _wardrobe(wardrobe: Wardrobe) -> Wardrobe:
    """Drawing needs no skeletons, each of which holds its model's whole file."""
    expected = [_lasting(body) for body in wardrobe.expected]
    return Wardrobe(_each_lasting(wardrobe.bodies), {}, expected)


def _doubles(doubles: PosedDoubles) -> PosedDoubles:
    return doubles._replace(bodies=_each_lasting(doubles.bodies))


def _draw_list(draw_list: DrawList) -> DrawList:
    return draw_list._replace(
        drawings=_each_lasting(draw_list.drawings),
        revision=_FIRST_REVISION + draw_list.revision,
        since=_FIRST_REVISION + draw_list.since,
    )


def _canvas(canvas: CanvasPicture) -> CanvasPicture:
    return canvas._replace(
        lists={name: _lasting(draw_list, _draw_list) for name, draw_list in canvas.lists.items()},
        windows=[
            window and window._replace(character=_doubles(window.character))
            for window in canvas.windows
        ],
    )


def _overlay(overlay: Overlay) -> Overlay:
    panels, picture = overlay.panels, overlay.picture
    return overlay._replace(
        panels=panels._replace(
            mesh=_lasting(panels.mesh),
            glyphs=_lasting(panels.glyphs),
            thumbnails=_lasting(panels.thumbnails, _each_lasting),
        ),
        canvas=_canvas(overlay.canvas),
        monitor=_lasting(overlay.monitor),
        onion_skins=_lasting(overlay.onion_skins, _doubles),
        ghosts=_lasting(overlay.ghosts, _doubles),
        models=_lasting(overlay.models, _doubles),
        hung_poses=_lasting(overlay.hung_poses, _doubles),
        picture=picture and picture._replace(pixels=_lasting(picture.pixels)),
    )


def _divided(view: StageView) -> StageView:
    frame, wardrobe, overlay = view
    return StageView(_lasting(frame), _lasting(wardrobe, _wardrobe), overlay and _overlay(overlay))


def bundle(
    packer: PartPacker,
    made: float,
    hands_read: float,
    audience: StageView | None,
    seat: StageView | None = None,
) -> FrameBundle:
    views = {name: view for name, view in ((AUDIENCE, audience), (SEAT, seat)) if view}
    packed = packer.pack(*map(_divided, views.values()))
    return FrameBundle(made, hands_read, dict(zip(views, packed, strict=True)))
